#pragma once

#include <mulli/world.hpp>

#include <glm/gtc/quaternion.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace mulli::app {

struct Pose {
  glm::dvec3 position{0};  ///< the shape's origin in world space, m
  glm::quat rotation = kNoRotation;

  [[nodiscard]] glm::dvec3 apply(const glm::dvec3& local) const;
};

Pose pose_of(const World& world, BodyId id);
/// Returns a body's centre of mass in its local space, m.
glm::vec3 local_centre(const World& world, BodyId id);

/// A body with its cached local_centre().
struct BodyCentre {
  BodyId id;
  glm::vec3 centre{0};
};

/// The positions of everything at one step, indexed by handle index.
struct StepPoses {
  /// Reads the poses from a world. `all` lists the world's bodies in order of index.
  void read(const World& world, const std::vector<BodyCentre>& all);

  std::optional<std::uint64_t> step;
  std::vector<Pose> bodies;
  std::vector<glm::dvec3> particles;
  std::vector<std::vector<glm::dvec3>> cloths;
  std::vector<std::vector<glm::dvec3>> hair;
};

/// Interpolates poses between two steps. A `blend` of 0 gives the earlier step, and 1 the later.
struct Poses {
  [[nodiscard]] Pose body(BodyId id) const {
    const Pose& to = later.bodies[id.index];
    if (blend == 1) return to;
    const Pose& from = earlier.bodies[id.index];
    const float nearer = glm::dot(to.rotation, from.rotation) < 0 ? blend - 1 : 1 - blend;
    return {mix(from.position, to.position), glm::normalize(to.rotation * blend + from.rotation * nearer)};
  }
  [[nodiscard]] glm::dvec3 particle(ParticleId id) const {
    return blend == 1 ? later.particles[id.index] : mix(earlier.particles[id.index], later.particles[id.index]);
  }
  [[nodiscard]] std::vector<glm::dvec3> points(ClothId id) const { return mix(&StepPoses::cloths, id.index); }
  [[nodiscard]] std::vector<glm::dvec3> points(HairId id) const { return mix(&StepPoses::hair, id.index); }

  const StepPoses& earlier;  ///< is not read if `blend` is 1
  const StepPoses& later;
  float blend = 1;

 private:
  using PointLists = std::vector<std::vector<glm::dvec3>> StepPoses::*;

  [[nodiscard]] glm::dvec3 mix(const glm::dvec3& from, const glm::dvec3& to) const {
    return from + (to - from) * double{blend};
  }
  [[nodiscard]] std::vector<glm::dvec3> mix(PointLists lists, std::uint32_t index) const;
};

}  // namespace mulli::app
