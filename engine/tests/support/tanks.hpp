#pragma once

#include "support/worlds.hpp"

namespace mulli::test {

/// Four walls and a floor around a space of this size, with the middle of its floor at `at`.
inline void add_tank(World& world, const vec3& inside, float thickness = 0.2F, const dvec3& at = dvec3(0)) {
  for (const vec3& side : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1), -kUp}) {
    const vec3 size = glm::mix(inside + 2 * thickness, vec3(thickness), glm::abs(side));
    const vec3 centre = side * (inside + thickness) / 2.0F + kUp * inside.y / 2.0F;
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{size}, .position = at + dvec3(centre)});
  }
}

inline MatterDef water(const vec3& size, float radius = 0.025F) {
  return {.type = MatterType::Liquid, .position = {0, size.y / 2, 0}, .size = size, .radius = radius};
}

}  // namespace mulli::test
