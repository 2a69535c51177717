#pragma once

#include "support/worlds.hpp"

namespace mulli::test {

/// Adds a wall of 600 touching boxes on the plane y = 0, which runs along z from `at`.
inline void add_long_wall(World& world, const dvec3& at) {
  for (int index = 0; index < 600; ++index) {
    const glm::ivec2 place(index % 3, index / 3);
    const dvec3 offset(0, 0.05 + 0.1 * place.x, 0.1 * place.y + 0.05 * (place.x % 2));
    world.add(BodyDef{.shape = Box{vec3(0.1F)}, .position = at + offset, .mass = 0.05F});
  }
}

/// The corners of a circle about the origin in the plane y = 0, and the first again.
inline std::vector<vec3> circle_of(float radius, const vec3& centre, int corners = 48) {
  std::vector<vec3> points;
  for (int corner = 0; corner <= corners; ++corner) {
    const vec2 way(cos_sin(2 * glm::pi<double>() * (corner % corners) / corners));
    points.push_back(centre + radius * vec3(way.x, 0, way.y));
  }
  return points;
}

/// A cloth that is the surface of a cube about its origin, or all but the top. Each face has its own vertices.
inline ClothDef cloth_cube(float side, std::uint32_t cells, bool open = false) {
  ClothDef def;
  for (int face = 0; face < 6; ++face) {
    if (open && face == 1) continue;
    const vec3 out = mat3(face < 3 ? 1.0F : -1.0F)[face % 3];
    const vec3 first = mat3(1)[(face + (face < 3 ? 2 : 1)) % 3];
    const vec3 second = mat3(1)[(face + (face < 3 ? 1 : 2)) % 3];
    const Mesh flat = flat_mesh(cells, 1);
    const auto base = static_cast<std::uint32_t>(def.vertices.size());
    for (const vec3& at : flat.vertices)
      def.vertices.push_back((out * (static_cast<float>(cells) / 2) + first * at.x + second * at.z) *
                             (side / static_cast<float>(cells)));
    for (const glm::uvec3& corners : flat.triangles) def.triangles.push_back(corners + base);
  }
  return def;
}

inline std::vector<dvec3> effect_points(const World& world, EmitterId id) {
  const EffectView view = world.effects(id);
  std::vector<dvec3> points(view.x.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = view.origin + dvec3(view.x[i], view.y[i], view.z[i]);
  return points;
}

inline dvec3 centre_of(const std::vector<dvec3>& points) {
  dvec3 sum(0);
  for (const dvec3& point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

/// The number of edges of one cloth that pass through a triangle of another.
inline int piercings(const World& world, ClothId one, ClothId other) {
  const std::vector<dvec3> ends = world.points(one);
  const std::vector<dvec3> points = world.points(other);
  const std::vector<glm::uvec3> faces = world.triangles(other);
  int count = 0;
  for (const glm::uvec3& own : world.triangles(one)) {
    for (int side = 0; side < 3; ++side) {
      const dvec3& from = ends[own[side]];
      const dvec3 span = from - ends[own[(side + 1) % 3]];
      for (const glm::uvec3& face : faces) {
        const dvec3& corner = points[face.x];
        const dvec3 at =
            glm::inverse(glm::dmat3(points[face.y] - corner, points[face.z] - corner, span)) * (from - corner);
        count += at.x > 0 && at.y > 0 && at.x + at.y < 1 && at.z > 0 && at.z < 1 ? 1 : 0;
      }
    }
  }
  return count;
}

}  // namespace mulli::test
