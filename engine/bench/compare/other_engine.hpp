#pragma once

#include <mulli/world.hpp>

#include <algorithm>
#include <memory>

namespace mulli::bench {

/// Another engine at its own default settings, with a copy of a world's bodies but for compounds, its particles,
/// its ball joints and hinges, and its cloth. Nothing sleeps and nothing is damped.
class OtherEngine {
 public:
  virtual ~OtherEngine() = default;
  virtual void step() = 0;
  /// The mean height of everything that moves, m. It shows whether two engines reached the same state.
  [[nodiscard]] virtual double mean_height() const = 0;
};

/// Whether a world has none of the matter, links and joint limits that the copies leave out.
inline bool can_copy(const World& world) {
  const auto is_moving_mesh = [&](BodyId id) {
    const BodyDef body = world.get_shared(id);
    return body.type != BodyType::Static && std::holds_alternative<Mesh>(*body.shared_shape);
  };
  return std::ranges::none_of(world.all<BodyId>(), is_moving_mesh) && world.all<MatterId>().empty() &&
         world.all<LinkId>().empty() &&
         std::ranges::none_of(world.all<JointId>(), [&](JointId id) { return world.get(id).limits.has_value(); });
}

/// Each returns null for a world that the engine cannot represent.
std::unique_ptr<OtherEngine> make_jolt(const World& world, int threads);
std::unique_ptr<OtherEngine> make_bullet(const World& world);

/// A particle as a ball.
inline BodyDef as_body(const ParticleDef& particle) {
  return {.shape = Sphere{particle.radius},
          .position = particle.position,
          .velocity = particle.velocity,
          .mass = particle.mass};
}

}  // namespace mulli::bench
