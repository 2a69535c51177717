#include "document/arrange/pattern.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transfer.hpp"
#include "document/edit/transform.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

glm::quat turn_by(float heading) { return glm::angleAxis(heading, glm::vec3(0, 1, 0)); }
float heading_of(const glm::dvec3& direction) { return static_cast<float>(std::atan2(-direction.z, direction.x)); }
double level_length(const glm::dvec3& vector) { return std::hypot(vector.x, vector.z); }

void move_all(Scene& scene, const Transform& transform) {
  apply_edit(scene, transformed(scene.world, top_level_things(scene.world, all_things(scene.world)), transform, ""));
}

Bounds bounds_of_all(const World& world) { return bounds_of(world, all_things(world)); }

/// Returns the heading of the first body's most level axis, or 0 if there is no body.
float own_heading(const World& world) {
  const std::vector<BodyId> bodies = world.all<BodyId>();
  if (bodies.empty()) return 0;
  const glm::mat3 axes = glm::mat3_cast(world.rotation(bodies.front()));
  return heading_of(std::abs(axes[0].y) <= std::abs(axes[2].y) ? axes[0] : axes[2]);
}

}  // namespace

Motif::Motif(const Scene& part) { take(copy_scene(part.world.snapshot(), {.controls = part.info.controls}), 0); }

Motif::Motif(const Scene& scene, const std::set<Thing>& selection) {
  Scene things = extract_things(scene, selection);
  const Bounds bounds = bounds_of_all(things.world);
  if (bounds.empty()) throw Error("Joints and links are repeated with the things that they connect. Select those");
  const glm::dvec3 foot(bounds.centre().x, bounds.min.y - 1e-3, bounds.centre().z);
  take(std::move(things), surface_below(scene.world, foot).value_or(bounds.min.y));
}

void Motif::take(Scene things, double ground) {
  const World& world = things.world;
  if (world.all<JointId>().empty()) move_all(things, {.rotation = turn_by(-own_heading(world))});
  if (const glm::dvec3 size = bounds_of_all(world).size(); size.z < 0.9 * size.x)
    move_all(things, {.rotation = turn_by(std::numbers::pi_v<float> / 2)});
  const Bounds bounds = bounds_of_all(world);
  const glm::dvec3 base(bounds.centre().x, is_loose(world) ? bounds.min.y : ground, bounds.centre().z);
  move_all(things, {.translation = -base});
  size_ = bounds.size();
  text_ = write_scene(things);
}

AddScene Motif::copies(const std::vector<Placement>& placements) const {
  const Scene original = load_scene({"", text_});
  const Snapshot upright = original.world.snapshot();
  Scene all;
  for (const auto& [position, heading] : placements) {
    Scene copy = copy_scene(upright, original.info);
    if (heading != 0) move_all(copy, {.rotation = turn_by(heading)});
    apply_edit(all, AddScene{{"", write_scene(copy)}, position});
  }
  return {{std::to_string(placements.size()) + " copies", write_scene(all)}};
}

/// The path is sampled evenly and then averaged with its neighbours, which approaches a Gaussian blur.
std::vector<glm::dvec3> smoothed(const std::vector<glm::dvec3>& path, double reach) {
  constexpr int kPasses = 8;
  std::vector<glm::dvec3> points;
  for (const Placement& placement : along_path(path, reach / 2)) points.push_back(placement.position);
  points.push_back(path.back());
  for (int pass = 0; pass < kPasses; ++pass) {
    const std::vector<glm::dvec3> old = points;
    for (std::size_t i = 1; i + 1 < old.size(); ++i) {
      const glm::dvec3 mean = (old[i - 1] + 2.0 * old[i] + old[i + 1]) / 4.0;
      points[i] = {mean.x, old[i].y, mean.z};
    }
  }
  return points;
}

std::vector<Placement> along_path(const std::vector<glm::dvec3>& path, double spacing) {
  std::vector<Placement> placements;
  double ahead = 0;  // from the start of the segment to the next placement, m
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    const glm::dvec3 way = path[i + 1] - path[i];
    const double length = level_length(way);
    while (length > 0 && ahead <= length && placements.size() < kMaxCopies) {
      placements.push_back({path[i] + way * (ahead / length), heading_of(way)});
      ahead += spacing;
    }
    ahead -= length;
  }
  if (placements.empty() && !path.empty()) placements.push_back({path.front()});
  return placements;
}

std::vector<Placement> on_circle(const glm::dvec3& centre, const glm::dvec3& start, double spacing) {
  const double radius = level_length(start - centre);
  const auto count = static_cast<int>(std::clamp(2 * std::numbers::pi * radius / spacing, 1.0, double{kMaxCopies}));
  std::vector<Placement> placements;
  for (int i = 0; i < count; ++i) {
    const double angle = heading_of(start - centre) + 2 * std::numbers::pi * i / count;
    placements.push_back({centre + radius * glm::dvec3(std::cos(angle), 0, -std::sin(angle)),
                          static_cast<float>(angle + std::numbers::pi / 2)});
  }
  return placements;
}

std::vector<Placement> in_grid(const glm::dvec3& from, const glm::dvec3& to, const glm::dvec2& spacing) {
  const glm::dvec3 way = to - from;
  const glm::dvec2 span(way.x, way.z);
  const glm::ivec2 counts(glm::min(glm::abs(span) / spacing + 1.0, double{kMaxCopies}));
  const glm::dvec2 step = glm::sign(span) * spacing;
  std::vector<Placement> placements;
  for (int i = 0; i < counts.x * counts.y && placements.size() < kMaxCopies; ++i) {
    const glm::dvec2 offset = step * glm::dvec2(glm::ivec2(i % counts.x, i / counts.x));
    placements.push_back({from + glm::dvec3(offset.x, 0, offset.y)});
  }
  return placements;
}

}  // namespace mulli::app
