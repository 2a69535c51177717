#pragma once

// The parts that several workloads are built from.

#include <mulli/world.hpp>

#include <cmath>
#include <random>

namespace mulli::bench {

class Random {
 public:
  explicit Random(unsigned seed) : bits_(seed) {}

  float between(float low, float high) { return std::uniform_real_distribution<float>(low, high)(bits_); }
  float unit() { return between(-1, 1); }
  glm::vec3 in_cube() { return {unit(), unit(), unit()}; }

 private:
  std::mt19937 bits_;
};

/// Returns the side of a lattice in some dimensions that has `scale` times as many places.
inline int scaled(int side, double scale, int dimensions) {
  return std::max(2, static_cast<int>(std::lround(side * std::pow(scale, 1.0 / dimensions))));
}

inline World with_floor(float width = 200) {
  World world({.sleep = false});
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{width, 1, width}}, .position = {0, -0.5, 0}});
  return world;
}

/// A floor, and four walls around a space of this width and depth.
inline World with_bin(const glm::vec2& inside, float height) {
  World world = with_floor();
  for (const float side : {-0.5F, 0.5F}) {
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{{2, height, inside.y}},
                      .position = {side * (inside.x + 2), height / 2, 0}});
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{{inside.x + 4, height, 2}},
                      .position = {0, height / 2, side * (inside.y + 2)}});
  }
  return world;
}

/// Adds a triangular wall of cubes along x.
inline void add_wall(World& world, int base, const glm::dvec3& corner, float size = 1) {
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i)
      world.add(BodyDef{.shape = Box{glm::vec3(size)},
                        .position = corner + double{size} * glm::dvec3(i + row / 2.0, row + 0.5, 0)});
  }
}

/// The position of item `index` in layers of `side` × `side` centred on the y axis, in units of their pitch.
inline glm::dvec3 in_layers(int index, int side) {
  return glm::dvec3(glm::ivec3(index % side, index / (side * side), index / side % side)) -
         glm::dvec3(side - 1, 0, side - 1) / 2.0;
}

}  // namespace mulli::bench
