#include "soft/aggregates/blueprint.hpp"

#include "soft/aggregates/rope.hpp"

#include <random>

namespace mulli {
namespace {

/// Makes a frame with a rod between every two corners that are at most `longest` edge lengths apart.
Blueprint make_frame(const AggregateDef& def, const std::vector<vec3>& corners, float longest) {
  Blueprint frame;
  for (const vec3& corner : corners)
    frame.add_particle(corner * def.size, def.mass / static_cast<float>(corners.size()), 0.06F * def.size);
  for (std::uint32_t a = 0; a < corners.size(); ++a) {
    for (std::uint32_t b = a + 1; b < corners.size(); ++b) {
      const float apart = glm::distance(corners[a], corners[b]);
      // Braces cross each other and lie inside the edges, so only the edges collide.
      if (apart <= longest) frame.add_rod(a, b, 0.025F * def.size).collide = apart < 1.1F;
    }
  }
  return frame;
}

std::vector<vec3> box_corners(int dimensions) {
  std::vector<vec3> corners;
  corners.reserve(8);
  for (int bits = 0; bits < 1 << dimensions; ++bits) {
    corners.push_back(vec3(bits & 1, bits >> 1 & 1, bits >> 2) - vec3(0.5F, 0.5F, dimensions == 3 ? 0.5F : 0));
  }
  return corners;
}

Blueprint make_web(const AggregateDef& def, bool planar) {
  Blueprint web;
  std::mt19937 bits(def.seed);  // its output is fixed by the standard, unlike that of the distributions
  for (std::uint32_t index = 0; index < def.count; ++index) {
    vec3 position(0);
    for (int axis = 0; axis < (planar ? 2 : 3); ++axis)
      position[axis] = static_cast<float>(bits() >> 8) / (1 << 23) - 1;
    const auto count = static_cast<float>(def.count);
    web.add_particle(position * def.size, def.mass / count, def.size * std::min(0.05F, 0.3F / std::sqrt(count)));
    for (std::uint32_t other = 0; other < index; ++other) {
      web.add_spring(other, index, def.size, def.stiffness, def.damping).radius = 0.01F * def.size;
    }
  }
  return web;
}

}  // namespace

Blueprint make_blueprint(const AggregateDef& def, bool planar) {
  // 1.5 edge lengths includes the face diagonals (√2) but not a cube's long ones (√3); 1.1 includes only the edges.
  const float longest = def.braced ? 1.5F : 1.1F;
  const float apothem = std::sqrt(3.0F) / 6;
  switch (def.type) {
    case AggregateType::Triangle:
      return make_frame(def, {{-0.5F, -apothem, 0}, {0.5F, -apothem, 0}, {0, 2 * apothem, 0}}, longest);
    case AggregateType::Square: return make_frame(def, box_corners(2), longest);
    case AggregateType::Cube: return make_frame(def, box_corners(3), longest);
    case AggregateType::Web: return make_web(def, planar);
    case AggregateType::StickFigure: return make_stick_figure(def);
    case AggregateType::Rope: return make_rope(def);
    case AggregateType::Blob: return make_blob(def, planar);
    case AggregateType::Jelly: break;
  }
  return make_jelly(def);
}

}  // namespace mulli
