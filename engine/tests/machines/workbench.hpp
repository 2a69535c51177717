#pragma once

#include <mulli/energy.hpp>

#include "support/errors.hpp"
#include "support/worlds.hpp"

#include <gmock/gmock.h>

namespace mulli::test {

inline constexpr vec3 kX{1, 0, 0};

/// Returns a disc whose axis is along z, and which touches nothing. Its moment of inertia is mass × radius²/2.
inline BodyDef disc(const dvec3& at, float radius, float mass) {
  return {.shape = Cylinder{radius, 0.02F},
          .position = at,
          .rotation = rotation_by(kX * (kPi / 2)),
          .mass = mass,
          .collide = false};
}

/// Returns a cube of 0.1 m that touches nothing. Its moment of inertia is mass/600.
inline BodyDef weight(const dvec3& at, float mass) {
  return {.shape = Box{vec3(0.1F)}, .position = at, .mass = mass, .collide = false};
}

/// Runs a world, and returns the energy account of that time.
inline EnergyAccount account_of(World& world, float seconds) {
  EnergyAccount account = open_account(world);
  Bookkeeper bookkeeper;
  bookkeeper.before_step(world, account);
  worst(world, seconds, [&] {
    bookkeeper.after_step(world, account);
    return 0;
  });
  return account;
}

/// A machine is mounted on `base`. That is either the world, or a heavy plate that shares an island with a pyramid of
/// 1,015 boxes. The plate's top is at y = −1.2.
class Workbench : public testing::TestWithParam<bool> {
 protected:
  Workbench() {
    if (!GetParam()) return;
    world.add(floor_def({0, -2.2, 0}));
    base = world.add(BodyDef{.shape = Box{{60, 1, 30}}, .position = {0, -1.7, 0}, .mass = 1e6F});
    for (int layer = 0, side = 14; side > 0; ++layer, --side) {
      for (int i = 0; i < side * side; ++i) {
        const glm::dvec2 place = (glm::dvec2(i % side, i / side) - side / 2.0) * 0.55;
        world.add(BodyDef{.shape = Box{vec3(0.5F)}, .position = {place.x - 20, -0.95 + 0.5 * layer, place.y}});
      }
    }
    run(world, 0.5F);
  }

  void TearDown() override { EXPECT_TRUE(!GetParam() || world.stats().islands == 1); }

  /// Adds a joint from a body to the base, at the body's centre and along z unless `axis` is given.
  JointId mount(BodyId body, JointDef def, const vec3& axis = kZ) {
    def.a = body;
    def.b = base;
    def.anchor = world.position(body);
    def.axis = axis;
    return world.add(def);
  }

  [[nodiscard]] CableGuide eyelet(const dvec3& at) const {
    if (!base) return {.position = at};
    return {.body = base, .anchor = glm::conjugate(world.rotation(base)) * vec3(at - world.position(base))};
  }

  World world = make_world();
  BodyId base;
};

inline std::string bench_name(const testing::TestParamInfo<bool>& info) {
  return info.param ? "InALargeIsland" : "Alone";
}

}  // namespace mulli::test
