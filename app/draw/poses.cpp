#include "draw/poses.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

template <class IdType, class T, class Read>
void read_by_index(const World& world, std::vector<T>& values, const Read& read) {
  const std::vector<IdType> ids = world.all<IdType>();
  values.resize(ids.empty() ? 0 : ids.back().index + 1);
  for (const IdType id : ids) values[id.index] = read(id);
}

}  // namespace

glm::dvec3 Pose::apply(const glm::dvec3& local) const { return position + glm::dquat(rotation) * local; }

Pose pose_of(const World& world, BodyId id) { return {world.transform(id)[3], world.rotation(id)}; }

glm::vec3 local_centre(const World& world, BodyId id) {
  const Pose pose = pose_of(world, id);
  return glm::conjugate(pose.rotation) * glm::vec3(world.position(id) - pose.position);
}

void StepPoses::read(const World& world, const std::vector<BodyCentre>& all) {
  step = world.step_count();
  bodies.resize(all.empty() ? 0 : all.back().id.index + 1);
  for (const auto& [id, centre] : all) {
    Pose& pose = bodies[id.index];
    pose = {world.position(id), world.rotation(id)};
    if (centre != glm::vec3(0)) pose.position = pose.apply(-centre);
  }
  read_by_index<ParticleId>(world, particles, [&](ParticleId id) { return world.position(id); });
  read_by_index<ClothId>(world, cloths, [&](ClothId id) { return world.points(id); });
  read_by_index<HairId>(world, hair, [&](HairId id) { return world.points(id); });
}

std::vector<glm::dvec3> Poses::mix(PointLists lists, std::uint32_t index) const {
  std::vector<glm::dvec3> points = (later.*lists)[index];
  if (blend == 1) return points;
  const std::vector<glm::dvec3>& from = (earlier.*lists)[index];
  for (std::size_t i = 0; i < std::min(points.size(), from.size()); ++i) points[i] = mix(from[i], points[i]);
  return points;
}

}  // namespace mulli::app
