#include "api/retying.hpp"

#include "soft/aggregates/rope.hpp"

namespace mulli {
namespace {

/// Returns the index of the point that is as far along a row of `count` as `index` is along one of `from`.
std::size_t in_proportion(std::size_t index, std::size_t from, std::size_t count) {
  return (2 * index * (count - 1) + from - 1) / (2 * (from - 1));
}

/// Returns the index of the new particle that lies nearest to where an old one does, each from its own centre.
std::size_t nearest_counterpart(const WorldState& state, const AggregateDef& old, std::size_t index,
                                const Blueprint& blueprint) {
  dvec3 place = state.bodies[old.particles[index].index].position;
  for (const ParticleId id : old.particles)
    place -= state.bodies[id.index].position / static_cast<double>(old.particles.size());
  for (const ParticleDef& particle : blueprint.particles)
    place += particle.position / static_cast<double>(blueprint.particles.size());
  const auto away = [&](const ParticleDef& particle) { return glm::distance(particle.position, place); };
  return std::ranges::min_element(blueprint.particles, {}, away) - blueprint.particles.begin();
}

/// Lays a new rope along an old one. If both its ends are held in place, any new length goes into its bow. Otherwise it
/// starts from the end that is held, and the solver brings along whatever is tied to the other.
void lay_along_old(const WorldState& state, const AggregateDef& old, const AggregateDef& def, const glm::bvec2& fixed,
                   Blueprint& rope) {
  const dvec3 origin = state.bodies[old.particles.front().index].position;
  std::vector<vec3> path;
  path.reserve(old.particles.size());
  for (const ParticleId id : old.particles) path.emplace_back(state.bodies[id.index].position - origin);
  const bool backwards = fixed.y && !fixed.x;
  if (backwards) std::ranges::reverse(path);
  const float spacing = def.size / static_cast<float>(def.count);
  std::vector<vec3> points =
      glm::all(fixed) ? lay_between_ends(path, spacing, def.count, normalize_or(state.gravity(), vec3(0, -1, 0)))
                      : lay_along(path, spacing, def.count);
  if (backwards) std::ranges::reverse(points);
  for (std::size_t index = 0; index < points.size(); ++index) {
    const ParticleId before = old.particles[in_proportion(index, points.size(), path.size())];
    rope.particles[index].position = origin + dvec3(points[index]);
    rope.particles[index].velocity = state.bodies[before.index].velocity;
  }
}

}  // namespace

Retying::Retying(const WorldState& state, std::uint32_t slot, const AggregateDef& def, Blueprint& blueprint) {
  const AggregateDef& old = state.aggregates[slot].def;
  const std::size_t count = blueprint.particles.size();
  const bool rope = old.type == AggregateType::Rope && def.type == AggregateType::Rope;
  const bool stays = rope && def.position == old.position && def.rotation == old.rotation && def.path == old.path;
  std::vector<std::pair<std::size_t, dvec3>> pins;
  glm::bvec2 fixed(def.pinned, false);  // whether each end of a rope is held in place
  for (std::size_t index = 0; index < old.particles.size(); ++index) {
    const std::uint32_t particle = old.particles[index].index;
    const auto counterpart = [&] {
      return rope || (count == old.particles.size() && def.type == old.type)
                 ? in_proportion(index, old.particles.size(), count)
                 : nearest_counterpart(state, old, index, blueprint);
    };
    bool held = !state.bodies[particle].dynamic() && (index > 0 || !old.pinned);
    if (held && stays) pins.emplace_back(counterpart(), state.bodies[particle].position);
    for (const std::uint32_t link : state.details[particle].links) {
      const std::uint32_t other = state.links[link].a == particle ? state.links[link].b : state.links[link].a;
      if (state.details[other].aggregate == slot) continue;
      ties_.push_back({state.links.id<LinkId>(link), old.particles[index], counterpart()});
      held = held || !state.bodies[other].dynamic();
    }
    if (held && (index == 0 || index + 1 == old.particles.size())) fixed[index == 0 ? 0 : 1] = true;
  }
  if (!stays || (ties_.empty() && pins.empty())) return;
  lay_along_old(state, old, def, fixed, blueprint);
  for (const auto& [index, position] : pins) {
    blueprint.particles[index].pinned = true;
    blueprint.particles[index].position = position;
  }
}

void Retying::pass_to(World& world, const std::vector<ParticleId>& particles) const {
  for (const Tie& tie : ties_) {
    LinkDef link = world.get(tie.link);
    (link.a == LinkEnd(tie.from) ? link.a : link.b) = particles[tie.to];
    world.set(tie.link, link);
  }
}

}  // namespace mulli
