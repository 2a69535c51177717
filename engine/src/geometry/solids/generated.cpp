#include "geometry/solids/generated.hpp"

#include <mulli/internal/solids.hpp>

#include "core/math.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/solids/capsule_fit.hpp"

#include <numbers>

namespace mulli {
namespace {

constexpr int kSides = 48;
constexpr double kPiPrecise = std::numbers::pi;

using Outline = std::vector<vec2>;

/// An outline that is spun about y, or pulled along z, with the convex cells that cover it. m
struct Profile {
  Outline outline;
  std::vector<Outline> cells;
  float depth = 0;  ///< 0 for one that is spun
};

void check_size(const char* name, float value, float least = 1e-4F, float most = kLongestShape) {
  if (!(value >= least && value <= most))
    throw Error(fmt::format("shape.{}", name), fmt::format("must be from {:g} to {:g}, not {:g}", least, most, value));
}

void check_size(const vec3& size) {
  for (int axis = 0; axis < 3; ++axis) check_size("size", size[axis], 1e-3F * max_component(size) + 1e-4F);
}

/// A wall that is under a thousandth of the shape's size would be lost in the rounding of a hull.
void check_wall(float wall, float smallest_size, float largest_size) {
  check_size("wall", wall, 1e-3F * largest_size, 0.9F * smallest_size);
}

/// Makes the wall between two lines with equal numbers of points. The first has the material on its left.
Profile wall_between(const Outline& outer, const Outline& inner, float depth = 0) {
  Profile profile{outer, {}, depth};
  profile.outline.insert(profile.outline.end(), inner.rbegin(), inner.rend());
  for (std::size_t i = 1; i < outer.size(); ++i)
    profile.cells.push_back({outer[i - 1], outer[i], inner[i], inner[i - 1]});
  return profile;
}

Profile profile_of(const Cone& cone) {
  check_size("radius", cone.radius);
  check_size("length", cone.length, 1e-3F * cone.radius, 1e3F * cone.radius);
  const Outline outline{{0, -cone.length / 2}, {cone.radius, -cone.length / 2}, {0, cone.length / 2}};
  return {outline, {outline}};
}

Profile profile_of(const Wedge& wedge) {
  check_size("length", wedge.length);
  check_size("width", wedge.width, 1e-3F * wedge.length, 1e3F * wedge.length);
  check_size("angle", wedge.angle, 0.005F, 1.55F);
  const vec2 slope(cos_sin(wedge.angle));
  const vec2 half = vec2(1, slope.y / slope.x) * (wedge.length / 2);
  const Outline outline{-half, {half.x, -half.y}, half};
  return {outline, {outline}, wedge.width};
}

Profile profile_of(const Bowl& bowl) {
  constexpr int kBands = 5;
  constexpr double kFoot = 0.35;  // the angle from the axis at which the spheroid meets the foot, rad
  check_size("radius", bowl.radius);
  check_size("height", bowl.height);
  check_wall(bowl.wall, std::min(bowl.radius, bowl.height), std::max(bowl.radius, bowl.height));
  const auto line = [&](float inset) {
    Outline points{{0, inset - bowl.height / 2}};
    for (int band = 0; band <= kBands; ++band) {
      const glm::dvec2 way = cos_sin(kFoot + (kPiPrecise / 2 - kFoot) * band / kBands);
      points.emplace_back((bowl.radius - inset) * way.y,
                          bowl.height / 2 - (bowl.height - inset) * way.x / cos_sin(kFoot).x);
    }
    return points;
  };
  return wall_between(line(0), line(bowl.wall));
}

Profile profile_of(const Cup& cup) {
  check_size("radius", cup.radius);
  check_size("foot_radius", cup.foot_radius);
  check_size("height", cup.height);
  const auto [smallest, largest] = std::minmax({cup.radius, cup.foot_radius, cup.height});
  check_wall(cup.wall, smallest, largest);
  const float top = cup.height / 2;
  const float floor_radius = glm::mix(cup.foot_radius, cup.radius, cup.wall / cup.height) - cup.wall;
  return wall_between({{0, -top}, {cup.foot_radius, -top}, {cup.radius, top}},
                      {{0, cup.wall - top}, {floor_radius, cup.wall - top}, {cup.radius - cup.wall, top}});
}

Profile profile_of(const Funnel& funnel) {
  check_size("radius", funnel.radius);
  check_size("spout_radius", funnel.spout_radius, 1e-2F * funnel.radius, funnel.radius);
  check_size("height", funnel.height);
  check_wall(funnel.wall, funnel.height / 4, std::max(funnel.radius, funnel.height));
  const float top = funnel.height / 2;
  const float spout = funnel.spout_radius;
  return wall_between({{spout + funnel.wall, -top},
                       {spout + funnel.wall, -top / 2 - funnel.wall},
                       {funnel.radius + funnel.wall, top - funnel.wall}},
                      {{spout, -top}, {spout, -top / 2}, {funnel.radius, top}});
}

Profile profile_of(const Ring& ring) {
  constexpr int kAround = 24;
  check_size("radius", ring.radius);
  check_size("thickness", ring.thickness, 2e-3F * ring.radius, 1.9F * ring.radius);
  Profile profile;
  for (int i = 0; i < kAround; ++i) {
    profile.outline.push_back(vec2(ring.radius, 0) +
                              vec2(cos_sin(2 * kPiPrecise * i / kAround)) * (ring.thickness / 2));
  }
  return profile;
}

Profile profile_of(const Tube& tube) {
  check_size("radius", tube.radius);
  check_size("length", tube.length, 1e-3F * tube.radius);
  check_wall(tube.wall, tube.radius, std::max(tube.radius, tube.length));
  const float top = tube.length / 2;
  return wall_between({{tube.radius, -top}, {tube.radius, top}},
                      {{tube.radius - tube.wall, -top}, {tube.radius - tube.wall, top}});
}

Profile profile_of(const Arch& arch) {
  constexpr int kBlocks = 16;
  check_size(arch.size);
  check_wall(arch.wall, std::min(arch.size.x / 2, arch.size.y), max_component(arch.size));
  const auto line = [&](float inset) {
    Outline points;
    for (int i = 0; i <= kBlocks; ++i)
      points.push_back(vec2(cos_sin(kPiPrecise * i / kBlocks)) * (vec2(arch.size.x / 2, arch.size.y) - inset) -
                       vec2(0, arch.size.y / 2));
    return points;
  };
  return wall_between(line(0), line(arch.wall), arch.size.z);
}

Profile profile_of(const Stairs& stairs) {
  check_size(stairs.size);
  check_size("steps", static_cast<float>(stairs.steps), 1, 100);
  const auto at = [&](int x, int y) {
    return vec2(stairs.size) * (vec2(x, y) / static_cast<float>(stairs.steps) - 0.5F);
  };
  Profile profile{{at(0, 0), at(stairs.steps, 0)}, {}, stairs.size.z};
  for (int step = stairs.steps; step > 0; --step) {
    profile.outline.insert(profile.outline.end(), {at(step, step), at(step - 1, step)});
    profile.cells.push_back({at(step - 1, 0), at(step, 0), at(step, step), at(step - 1, step)});
  }
  return profile;
}

Mesh mesh_of(const HeightField& field) {
  constexpr float kMostPoints = 1024;  // along each side
  for (int axis = 0; axis < 3; ++axis) check_size("size", field.size[axis]);
  for (int axis = 0; axis < 2; ++axis)
    check_size("resolution", static_cast<float>(field.resolution[axis]), 2, kMostPoints);
  const glm::uvec2 points(field.resolution);
  if (!field.heights.empty() && field.heights.size() != std::size_t{points.x} * points.y) {
    throw Error("shape.heights", fmt::format("has {} numbers, but the resolution asks for {}", field.heights.size(),
                                             points.x * points.y));
  }
  Mesh mesh;
  for (std::uint32_t index = 0; index < points.x * points.y; ++index) {
    const vec2 across = vec2(glm::uvec2(index % points.x, index / points.x)) / vec2(points - 1U) - 0.5F;
    mesh.vertices.push_back(field.size * vec3(across.x, field.heights.empty() ? 0 : field.heights[index], across.y));
    check_vertex(mesh.vertices.back(), "shape.heights", index);
    if (index % points.x == 0 || index < points.x) continue;
    const std::uint32_t behind = index - points.x;
    mesh.triangles.insert(mesh.triangles.end(), {{behind - 1, index - 1, index}, {behind - 1, index, behind}});
  }
  return mesh;
}

std::optional<Profile> find_profile(const Shape& shape) {
  const auto of = [](const auto& given) -> std::optional<Profile> {
    if constexpr (requires { profile_of(given); }) return profile_of(given);
    return std::nullopt;
  };
  return std::visit(of, shape);
}

/// A cell that reaches the axis spins into one convex piece, and any other into a ring of them.
void add_spun_pieces(const Outline& cell, std::vector<CompoundPart>& pieces) {
  if (std::ranges::count(cell, 0.0F, &vec2::x) > 0)
    return pieces.push_back({Hull{internal::revolved(cell, kSides).vertices}});
  const std::vector<vec3> points = internal::revolved(cell, kSides / 2).vertices;
  for (std::size_t first = 0; first < points.size(); first += cell.size()) {
    Hull piece;
    for (std::size_t i = 0; i < 2 * cell.size(); ++i) piece.points.push_back(points[(first + i) % points.size()]);
    pieces.push_back({piece});
  }
}

/// The corners lie so far out that the capsules are as much outside the circle as inside it.
std::vector<CompoundPart> capsules_of(const Ring& ring) {
  constexpr int kCapsules = kSides / 2;
  const double radius = 2 * ring.radius / (1 + cos_sin(kPiPrecise / kCapsules).x);
  const auto corner = [&](int index) {
    const glm::dvec2 way = cos_sin(2 * kPiPrecise * index / kCapsules);
    return radius * dvec3(way.x, 0, way.y);
  };
  std::vector<CompoundPart> capsules;
  capsules.reserve(kCapsules);
  for (int i = 0; i < kCapsules; ++i) capsules.push_back(capsule_between(corner(i), corner(i + 1), ring.thickness / 2));
  return capsules;
}

}  // namespace

Mesh internal::generated_mesh(const Shape& shape) {
  if (const auto* field = std::get_if<HeightField>(&shape)) return mesh_of(*field);
  const std::optional<Profile> profile = find_profile(shape);
  if (!profile) throw Error("shape", "is not made from its sizes");
  return profile->depth > 0 ? extruded(profile->outline, profile->depth) : revolved(profile->outline, kSides);
}

std::vector<CompoundPart> generated_pieces(const Shape& shape) {
  if (const auto* ring = std::get_if<Ring>(&shape)) return capsules_of(*ring);
  std::vector<CompoundPart> pieces;
  const Profile profile = find_profile(shape).value_or(Profile{});
  for (const Outline& cell : profile.cells)
    profile.depth > 0 ? pieces.push_back({Hull{internal::extruded(cell, profile.depth).vertices}})
                      : add_spun_pieces(cell, pieces);
  return pieces;
}

}  // namespace mulli
