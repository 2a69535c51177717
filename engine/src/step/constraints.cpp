#include "step/constraints.hpp"

#include "core/prefetch.hpp"
#include "state/attachments.hpp"
#include "step/lattices.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunkSize = 256;

// The layout is asked first, which spares a plain ball joint a cache line.
bool has_spring(const Joint& joint) { return joint.layout().driven() && joint.record.free[0].stiffness > 0; }

// While both bodies are awake, a joint's arms and frames stay valid until an edit, so only its offset is updated.
void prepare_joint(const WorldState& state, Joint& joint) {
  const std::uint32_t a = joint.a;
  const std::uint32_t b = joint.b;
  const bool both_move = b != kNone && state.is_awake(a) && state.is_awake(b);
  if (std::exchange(joint.frames_cached, both_move) && both_move) {
    joint.record.offset = state.bodies[a].position - state.bodies[b].position;
    if (!joint.machine && !has_spring(joint)) return;
  }
  const auto [first, second] = frames_of(state, joint);
  set_frames(joint.record, first, second);
  if (joint.machine) return prepare_machine_rows(joint, first, second, state.settings.planar);
  if (has_spring(joint)) set_spring_response(joint, first, second, state.settings.planar);
}

void prepare_link(const WorldState& state, Link& link) {
  const auto [first, second] = frames_of(state, link);
  set_frames(link.record, first, second);
  link.record.length = link.rest_length(0);
  link.record.length_rate = (link.rest_length(state.dt()) - link.record.length) / state.dt();
}

void update_turns(const WorldState& state, Joint& hinge) {
  const auto [first, second] = frames_of(state, hinge);
  const vec3 spin = second.body.angular_velocity - first.body.angular_velocity;
  const float angle = joint_coordinate(hinge, first, second);
  if (!std::isfinite(angle)) return;  // one of its bodies is about to be frozen
  hinge.def.turns = count_turns(hinge, angle, glm::dot(spin, second.world_rotation() * vec3(1, 0, 0)) * state.dt());
  hinge.angle = angle;
}

void add_edge(std::vector<Edge>& edges, JointRecord& record, std::uint32_t a, std::uint32_t b, RowKind kind,
              bool direct) {
  ensure_capacity(edges, edges.size() + 1);
  Edge& edge = edges.emplace_back();
  edge.record = &record;
  edge.a = a;
  edge.b = b;
  edge.kind = kind;
  edge.direct = direct;
}

/// Reaching a body's joints takes three dependent loads: its details, its list of joints, and the joints. Each is
/// prefetched one prefetch distance before the next one needs it.
void prefetch_joints(const WorldState& state, std::uint32_t node) {
  if (node + 3 * kPrefetchDistance >= state.awake.size()) return;
  const auto body = [&](std::uint32_t distances) { return state.awake[node + distances * kPrefetchDistance]; };
  prefetch<2 * kCacheLine>(&state.bodies[body(3)]);
  if (!state.links.empty()) {
    prefetch(&state.details[body(3)].links);
    prefetch(state.details[body(2)].links.data());
    for (const std::uint32_t slot : state.details[body(1)].links) {
      prefetch<2 * kCacheLine>(&state.links[slot].record);
      prefetch<sizeof(LinkDef)>(&state.links[slot].def.type);
    }
  }
  if (state.joints.empty()) return;
  prefetch(&state.details[body(3)].joints);
  prefetch(state.details[body(2)].joints.data());
  for (const std::uint32_t slot : state.details[body(1)].joints) {
    prefetch(&state.joints[slot].record);
    prefetch(&state.joints[slot].a);
  }
}

}  // namespace

// Each joint and link is gathered once, by its first dynamic end, so those of sleeping bodies are never visited.
void Constraints::gather_from(WorldState& state, std::uint32_t body, Chunk& chunk) {
  if (state.bodies[body].attachments == 0 || !state.bodies[body].dynamic()) return;
  const auto owns = [&](std::uint32_t first) { return first == body || !state.bodies[first].dynamic(); };
  if (const std::uint32_t slot = state.details[body].lock; slot != kNone) {
    AxisLock& lock = state.locks[slot];
    lock.record.offset = state.bodies[body].position - lock.position;
    chunk.locked_bodies.push_back(body);
    add_edge(chunk.edges, lock.record, kNone, body, kKindOf<PositionLock>, true);
  }
  for (const std::uint32_t slot : state.details[body].joints) {
    Joint& joint = state.joints[slot];
    if (!owns(joint.a)) continue;
    prepare_joint(state, joint);
    if (joint.kind == kKindOf<HingeJoint> || joint.kind == kKindOf<GeneralJoint>) chunk.hinges.push_back(slot);
    if (joint.breakable) chunk.joints.push_back(slot);
    add_edge(chunk.edges, joint.record, joint.b, joint.a, joint.kind, !joint.lattice || joint.machine);
  }
  for (const std::uint32_t slot : state.details[body].links) {
    Link& link = state.links[slot];
    if (link.route != kNone || !owns(link.a)) continue;
    prepare_link(state, link);
    if (link.def.break_force != kUnlimited || link.def.muscle_amplitude != 0) chunk.links.push_back(slot);
    add_edge(chunk.edges, link.record, link.a, link.b, link.kind(), !link.lattice && link.def.type != LinkType::Spring);
  }
}

void Constraints::gather(WorldState& state, ThreadPool& pool) {
  mark_lattices(state);
  const std::uint32_t count =
      state.joints.empty() && state.links.empty() && state.locks.empty() ? 0 : count_of(state.awake);
  used_ = (count + kChunkSize - 1) / kChunkSize;
  if (chunks_.size() < used_) chunks_.resize(used_);
  pool.run_ranges(count, kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    Chunk& chunk = chunks_[begin / kChunkSize];
    chunk.edges.clear();
    chunk.hinges.clear();
    chunk.joints.clear();
    chunk.links.clear();
    chunk.locked_bodies.clear();
    for (; begin < end; ++begin) {
      prefetch_joints(state, begin);
      gather_from(state, state.awake[begin], chunk);
    }
  });
}

void Constraints::list_edges(EdgeRuns& runs) {
  for (Chunk& chunk : std::span(chunks_).first(used_)) runs.emplace_back(chunk.edges);
}

void Constraints::finish_step(WorldState& state) const {
  for (const Chunk& chunk : std::span(chunks_).first(used_)) {
    // The solver leaves a trace of velocity along a locked axis.
    for (const std::uint32_t slot : chunk.locked_bodies) state.remove_forbidden_motion(slot);
    for (const std::uint32_t slot : chunk.hinges) update_turns(state, state.joints[slot]);
    for (const std::uint32_t slot : chunk.joints) {
      const JointDef& def = state.joints[slot].def;
      const JointReaction load = reaction_of(state, state.joints[slot], JointLoads::Holding);
      if (glm::length(load.force) <= def.break_force && glm::length(load.torque) <= def.break_torque) continue;
      state.events.broken_joints.push_back(state.joints.id<JointId>(slot));
      remove_joint(state, slot);
    }
    for (const std::uint32_t slot : chunk.links) {
      LinkDef& def = state.links[slot].def;
      if (def.muscle_amplitude != 0)
        def.muscle_phase = glm::fract(def.muscle_phase + double{def.muscle_frequency} * state.dt());
      if (std::abs(state.links[slot].tension()) <= def.break_force) continue;
      state.events.broken_links.push_back(state.links.id<LinkId>(slot));
      remove_link(state, slot);
    }
  }
}

}  // namespace mulli
