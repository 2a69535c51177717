#include "solver/direct/rope_bending.hpp"

namespace mulli {
namespace {

/// The damping of a bend over its stiffness, s.
constexpr float kBendRelaxation = 0.01F;

constexpr std::array<float, 3> kSecondDifference{1, -2, 1};

std::uint32_t other_end(const Link& link, std::uint32_t slot) { return link.a == slot ? link.b : link.a; }

bool is_in_stiff_rope(const WorldState& state, std::uint32_t slot) {
  const std::uint32_t aggregate = state.details[slot].aggregate;
  return aggregate != kNone && state.aggregates[aggregate].def.type == AggregateType::Rope &&
         state.aggregates[aggregate].def.bending > 0;
}

}  // namespace

std::optional<RopeBend> rope_bend_at(const WorldState& state, std::uint32_t slot) {
  if (!is_in_stiff_rope(state, slot)) return std::nullopt;
  const BodyDetails& details = state.details[slot];
  const AggregateDef& def = state.aggregates[details.aggregate].def;
  const float spacing = def.size / static_cast<float>(def.count);
  RopeBend bend{{kNone, slot, kNone}, vec3(0), def.bending / (spacing * spacing * spacing)};
  for (const std::uint32_t link : details.links) {
    const std::uint32_t other = other_end(state.links[link], slot);
    if (state.links[link].def.type != LinkType::Rod || state.details[other].aggregate != details.aggregate) continue;
    bend.slots[bend.slots[0] == kNone ? 0 : 2] = other;
    bend.curve += vec3(state.bodies[other].position - state.bodies[slot].position);
    if (bend.slots[2] != kNone) return bend;
  }
  return std::nullopt;
}

// A bend about a pinned particle belongs to the first of its neighbours that moves. If the other is in a different
// mechanism, the rope is hinged there.
void RopeBending::add(const WorldState& state, std::uint32_t middle, std::uint32_t owner, MechanismBodies& bodies) {
  const std::optional<RopeBend> found = rope_bend_at(state, middle);
  if (!found || (middle != owner && found->slots[0] != owner && state.bodies[found->slots[0]].dynamic())) return;
  Bend bend{*found};
  std::ranges::transform(bend.slots, bend.nodes.begin(), [&](std::uint32_t slot) { return bodies.node_of(slot); });
  if (std::ranges::count(bend.nodes, kNone) == 0) bends_.push_back(bend);
}

void RopeBending::reset(const WorldState& state, MechanismBodies& bodies, std::vector<NodePair>& pairs) {
  bends_.clear();
  for (std::uint32_t node = 1; !state.aggregates.empty() && node <= bodies.count(); ++node) {
    const std::uint32_t slot = bodies.slot(node);
    if (!is_in_stiff_rope(state, slot)) continue;
    add(state, slot, slot, bodies);
    for (const std::uint32_t link : state.details[slot].links) {
      const std::uint32_t other = other_end(state.links[link], slot);
      if (!state.bodies[other].dynamic() && state.details[other].aggregate == state.details[slot].aggregate)
        add(state, other, slot, bodies);
    }
  }
  for (const Bend& bend : bends_) bodies.append_pairs(bend.nodes, pairs);
}

void RopeBending::couple(const BlockMatrix& matrix, const MechanismBodies& bodies) {
  for (Bend& bend : bends_) bend.coupling = bodies.coupling(matrix, bend.nodes);
}

void RopeBending::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step) const {
  for (const Bend& bend : step.force_time > 0 ? std::span(bends_) : std::span<const Bend>()) {
    vec3 curve = bend.curve;
    for (int i = 0; i < 3; ++i) curve += bodies.motion(bend.nodes[i]).travel * kSecondDifference[i];
    const float ahead = step.h + kBendRelaxation;
    for (int axis = 0; axis < 3; ++axis) {
      SystemRow& row = system.add_row(bend.coupling);
      for (int i = 0; i < 3; ++i)
        bodies.add_term(system, row, bend.nodes[i], mat3(kSecondDifference[i])[axis], vec3(0), Purpose::Velocity);
      bodies.make_rigid(system, row, double{bend.stiffness} * step.force_time * ahead);
      row.target = -curve[axis] / ahead;
    }
  }
}

}  // namespace mulli
