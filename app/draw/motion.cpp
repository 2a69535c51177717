#include "draw/motion.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

template <class IdType, class Read>
auto by_index(const World& world, const Read& read) {
  const std::vector<IdType> ids = world.all<IdType>();
  std::vector<decltype(read(IdType()))> values(ids.empty() ? 0 : ids.back().index + 1);
  for (const IdType id : ids) values[id.index] = read(id);
  return values;
}

void mix_from(glm::dvec3& now, const glm::dvec3& earlier, float blend) { now = glm::mix(earlier, now, double{blend}); }

void mix_from(Placement& now, const Placement& earlier, float blend) {
  mix_from(now.position, earlier.position, blend);
  const float nearer = glm::dot(now.rotation, earlier.rotation) < 0 ? -1 : 1;
  now.rotation = glm::normalize(now.rotation * blend + earlier.rotation * (nearer * (1 - blend)));
}

template <class T>
void mix_from(std::vector<T>& now, const std::vector<T>& earlier, float blend) {
  for (std::size_t i = 0; i < std::min(now.size(), earlier.size()); ++i) mix_from(now[i], earlier[i], blend);
}

}  // namespace

glm::dvec3 Placement::apply(const glm::dvec3& local) const { return position + glm::dquat(rotation) * local; }

Placement placement_of(const World& world, BodyId id) { return {world.transform(id)[3], world.rotation(id)}; }

Poses::Poses(const World& world)
    : step(world.step_count()),
      bodies(by_index<BodyId>(world, [&](BodyId id) { return placement_of(world, id); })),
      particles(by_index<ParticleId>(world, [&](ParticleId id) { return world.position(id); })),
      cloths(by_index<ClothId>(world, [&](ClothId id) { return world.points(id); })),
      hair(by_index<HairId>(world, [&](HairId id) { return world.points(id); })) {}

void Poses::blend_from(const Poses& earlier, float blend) {
  mix_from(bodies, earlier.bodies, blend);
  mix_from(particles, earlier.particles, blend);
  mix_from(cloths, earlier.cloths, blend);
  mix_from(hair, earlier.hair, blend);
}

}  // namespace mulli::app
