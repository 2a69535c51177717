#include "draw/transmissions.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kPressureAngle = kPi / 9;

float involute(float angle) { return std::tan(angle) - angle; }

/// Returns a gear's outline as (radius in m, angle in rad). A tooth reaches one module beyond the pitch circle and 1.25
/// within it, and its flanks are radial below the base circle.
std::vector<glm::vec2> gear_outline(float pitch_radius, int teeth) {
  constexpr float kWidth = 0.47F;  // of a tooth on the pitch circle, as a share of the pitch; the rest is backlash
  const float pitch = 2 * kPi / static_cast<float>(teeth);
  const float module = 2 * pitch_radius / static_cast<float>(teeth);
  const float base = pitch_radius * std::cos(kPressureAngle);
  std::vector<glm::vec2> flank;
  for (const float height : {-1.25F, -0.5F, 0.0F, 0.5F, 1.0F}) {
    const float radius = pitch_radius + height * module;
    const float roll = involute(std::acos(std::min(base / radius, 1.0F)));
    flank.emplace_back(radius, kWidth * pitch / 2 + involute(kPressureAngle) - roll);
  }
  std::vector<glm::vec2> outline;
  for (int tooth = 0; tooth < teeth; ++tooth) {
    const float middle = pitch * static_cast<float>(tooth);
    for (const glm::vec2& point : flank) outline.emplace_back(point.x, middle - point.y);
    for (std::size_t i = flank.size(); i-- > 0;) outline.emplace_back(flank[i].x, middle + flank[i].y);
  }
  return outline;
}

}  // namespace

MeshHandle gear_mesh(const Cylinder& pitch, int teeth) {
  const std::vector<glm::vec2> outline = gear_outline(pitch.radius, teeth);
  const auto count = static_cast<std::uint32_t>(outline.size());
  Mesh mesh{.vertices = {{0, -pitch.length / 2, 0}, {0, pitch.length / 2, 0}}};
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::vec3 out = outline[i].x * glm::vec3(std::cos(outline[i].y), 0, -std::sin(outline[i].y));
    mesh.vertices.insert(mesh.vertices.end(), {out + mesh.vertices[0], out + mesh.vertices[1]});
    const std::uint32_t here = 2 + 2 * i;
    const std::uint32_t next = 2 + 2 * ((i + 1) % count);
    mesh.triangles.insert(
        mesh.triangles.end(),
        {{0, next, here}, {1, here + 1, next + 1}, {here, next, next + 1}, {here, next + 1, here + 1}});
  }
  return faceted_mesh(mesh);
}

std::optional<BeltVisual> belt_of(const World& world, GearId id) {
  const GearDef gear = world.get(id);
  const JointDef first = world.get(gear.joints[0]);
  const JointDef second = world.get(gear.joints[1]);
  const BodyDef a = world.get(first.a);
  const BodyDef b = world.get(second.a);
  const auto* wheel_a = std::get_if<Cylinder>(&a.shape);
  const auto* wheel_b = std::get_if<Cylinder>(&b.shape);
  const bool are_hinged = gear.joints.size() == 2 && first.type == JointType::Hinge && second.type == JointType::Hinge;
  if (!are_hinged || wheel_a == nullptr || wheel_b == nullptr) return std::nullopt;
  const glm::vec3 apart(b.position - a.position);
  const auto is_along_axle = [&](const BodyDef& wheel) {
    return std::abs(glm::dot(wheel.rotation * glm::vec3(0, 1, 0), first.axis)) > 0.99F;
  };
  const bool line_up =
      is_along_axle(a) && is_along_axle(b) && std::abs(glm::dot(apart, first.axis)) < wheel_a->length + wheel_b->length;
  const auto radius_b =
      static_cast<float>(-gear.factors[1] / gear.factors[0]) * glm::dot(first.axis, second.axis) * wheel_a->radius;
  if (!line_up || glm::length(glm::cross(apart, first.axis)) < 1.02F * (wheel_a->radius + wheel_b->radius) ||
      std::abs(std::abs(radius_b) / wheel_b->radius - 1) > 0.02F)
    return std::nullopt;
  return BeltVisual{id,
                    first.a,
                    second.a,
                    wheel_a->radius,
                    std::copysign(wheel_b->radius, radius_b),
                    std::min(wheel_a->length, wheel_b->length) / 2};
}

/// A straight run touches both wheels where their normal makes the angle acos((r₁ − r₂) / d) with the line of centres.
std::vector<glm::dvec3> belt_path(const BeltVisual& belt, const glm::dvec3& a, const glm::dvec3& b,
                                  const glm::dvec3& axis) {
  constexpr int kPieces = 16;
  const glm::dvec3 across = glm::normalize(glm::cross(axis, b - a));
  const glm::dvec3 along = glm::cross(across, axis);
  const double leaves = std::acos(std::clamp((belt.radius_a - belt.radius_b) / glm::dot(b - a, along), -1.0, 1.0));
  std::vector<glm::dvec3> path;
  const auto arc = [&](const glm::dvec3& centre, double radius, double from, double to) {
    for (int piece = 0; piece <= kPieces; ++piece) {
      const double angle = std::lerp(from, to, 1.0 * piece / kPieces);
      path.push_back(centre + radius * (along * std::cos(angle) + across * std::sin(angle)));
    }
  };
  const double turn = 2 * std::numbers::pi;
  arc(a, belt.radius_a, leaves, turn - leaves);
  arc(b, belt.radius_b, belt.radius_b > 0 ? -leaves : turn - leaves, leaves);
  path.push_back(path.front());
  return path;
}

}  // namespace mulli::app
