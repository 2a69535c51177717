#pragma once

#include "support/worlds.hpp"

#include <mulli/internal/solids.hpp>

#include <gmock/gmock.h>

namespace mulli::test {

/// Returns the triangles of a shape, so that it is decomposed as a model from a file would be.
inline Mesh model_of(const Shape& shape) { return internal::generated_mesh(shape); }

/// Returns the volume of a shape on a body that moves, m³.
inline float volume_of(const Shape& shape) {
  World world;
  return world.mass(world.add(BodyDef{.shape = shape, .density = 1}));
}

/// Adds a floor, and a block of 1,000 boxes on it that shares a plate with whatever is put at the origin.
inline void add_large_scene(World& world) {
  world.add(floor_def({0, -1, 0}));
  world.add(BodyDef{.shape = Box{{40, 1, 40}}, .position = {0, -0.5, 0}, .mass = 1e6F});
  for (int i = 0; i < 1000; ++i)
    world.add(BodyDef{.shape = Box{vec3(0.5F)},
                      .position = dvec3(glm::ivec3(i % 20, i / 400, i / 20 % 20)) * 0.5 + dvec3(6, 0.25, 6)});
}

}  // namespace mulli::test
