// Finds, once a step, the points and triangles of a cloth that may touch each solid.
#include "core/float4.hpp"
#include "solver/soft/cloth_contacts.hpp"

#include <bit>

namespace mulli {
namespace {

/// The Hunt-Crossley coefficient at a `damping` of 1, s/m. A pinned cloth stops pushing a body that it throws back
/// faster than the inverse of this.
constexpr float kHysteresis = 4;

}  // namespace

// Triangles need contacts if the solid can reach one whose corners are kept off it. A chord c dips c²/8R into a ball.
bool ClothContacts::needs_faces(const Convex& convex, const Cloth& cloth) {
  if (!kind_of(convex).rounded) return true;
  const float chord = std::max(cloth.rest_length({1, 1}), cloth.rest_length({-1, 1}));
  return square(chord) > 8 * convex.radius * (1 - kFaceThickness) * cloth.thickness();
}

void ClothContacts::find_surface(Cloth& cloth, const Solid& solid, TileSurface& surface) const {
  for (std::uint32_t j = surface.first.y; j <= surface.last.y; ++j) {
    RunSurface& run = surface.rows[j - surface.first.y];
    const std::uint32_t vertex = cloth.vertex_of({surface.first.x, j});
    if (solid.has_simd_distance()) kernels_->find_surface(cloth, solid, vertex, run);
    for (std::uint32_t lane = solid.has_simd_distance() ? kMaxLanes : 0; lane <= surface.last.x - surface.first.x;
         ++lane) {
      const auto [distance, normal] =
          distance_to(solid.convex, (cloth.position[vertex + lane] - solid.pose.position) * solid.axes);
      std::tie(run.distance[lane], run.x[lane], run.y[lane], run.z[lane]) =
          std::tie(distance, normal.x, normal.y, normal.z);
    }
  }
}

void ClothContacts::find_points(const Cloth& cloth, std::uint32_t index, const TileSurface& surface, Tile& tile) const {
  const Solid& solid = solids_[index];
  const glm::uvec2 own = glm::min(surface.last - surface.first + 1U, kTile);
  for (std::uint32_t j = 0; j < own.y; ++j) {
    const RunSurface& run = surface.rows[j];
    const std::uint32_t first = cloth.vertex_of(surface.first + glm::uvec2(0, j));
    for (std::uint32_t lane = 0; lane < own.x; ++lane) {
      const std::uint32_t vertex = first + lane;
      if (run.distance[lane] > surface.near || (cloth.inverse_mass[vertex] == 0 && !solid.dynamic)) continue;
      if (solid.index == 0 && solid.has_simd_distance()) {
        tile.runs.push_back({first, index});
        break;
      }
      const vec3 local = (cloth.position[vertex] - solid.pose.position) * solid.axes;
      auto& contacts = solid.dynamic ? tile.dynamic : solid.index == 0 ? tile.fixed : tile.kinematic;
      contacts.push_back({local, vertex, {run.distance[lane], run.normal(lane)}, index});
    }
  }
}

// Between points whose normals differ by θ, a solid bulges by up to about θ/4 of their spacing. That reaches half the
// thickness at θ = 2·thickness/spacing, and `flat` is the cosine of this angle, 1 − θ²/2.
void ClothContacts::find_faces(const Cloth& cloth, std::uint32_t index, const TileSurface& surface, Tile& tile) const {
  const Solid& solid = solids_[index];
  const bool may_turn_sharp =
      solid.sweep > 0.25F * spacing_ && solid.convex.outer_radius < 2 * (spacing_ + solid.sweep);
  const Float4 flat = splat(may_turn_sharp ? kHuge : 1 - square(2 * thickness_ / spacing_) / 2);
  const Float4 near = splat(surface.near + 0.25F * spacing_);
  const glm::uvec2 cells = surface.last - surface.first;
  for (std::uint32_t j = 0; j < cells.y; ++j) {
    const RunSurface& low = surface.rows[j];
    const RunSurface& high = surface.rows[j + 1];
    const auto cosine = [&](std::uint32_t a, std::uint32_t b) {
      return load4(&low.x[a]) * load4(&high.x[b]) + load4(&low.y[a]) * load4(&high.y[b]) +
             load4(&low.z[a]) * load4(&high.z[b]);
    };
    unsigned curved = 0;
    for (std::uint32_t i = 0; i < cells.x; i += 4) {
      const Float4 nearest = min4(min4(load4(&low.distance[i]), load4(&low.distance[i + 1])),
                                  min4(load4(&high.distance[i]), load4(&high.distance[i + 1])));
      curved |= lane_bits((nearest <= near) & (min4(cosine(i, i + 1), cosine(i + 1, i)) <= flat)) << i;
    }
    for (curved &= (1U << cells.x) - 1; curved != 0; curved &= curved - 1) {
      const std::uint32_t i = std::countr_zero(curved);
      const std::uint32_t cell = cloth.vertex_of(surface.first + glm::uvec2(i, j));
      if (cloth.topology->cells[cell] == 0) continue;
      const vec3 normal = low.normal(i);
      const float offset = glm::dot(normal, support(solid.convex, normal));
      for (const glm::uvec3& vertices : cloth.triangles_of(cell))
        tile.faces.push_back({vertices, index, normal, offset});
    }
  }
}

void ClothContacts::search_tile(const WorldState& state, Cloth& cloth, const glm::uvec2& first, Tile& tile) const {
  for (std::vector<PointContact>* contacts : {&tile.dynamic, &tile.kinematic, &tile.fixed}) contacts->clear();
  tile.faces.clear();
  tile.runs.clear();
  TileSurface surface{first, glm::min(first + kTile, glm::uvec2(cloth.def.resolution - 1))};
  const ClothExtent extent = cloth.extent(surface.first, surface.last);
  const float reach = cloth.reach(extent.speed, state.dt(), state.contact_settings().fall);
  const Aabb box = grown(extent.bounds, reach);
  for (std::uint32_t index = 0; index < solids_.size(); ++index) {
    if (!overlaps(box, solids_[index].box)) continue;
    surface.near = reach + solids_[index].sweep;
    find_surface(cloth, solids_[index], surface);
    find_points(cloth, index, surface, tile);
    if (solids_[index].needs_faces) find_faces(cloth, index, surface, tile);
  }
}

void ClothContacts::prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const SolverCloth& sheet,
                            const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  kernels_ = &kernels;
  Cloth& cloth = *sheet.cloth;
  thickness_ = cloth.thickness();
  spacing_ = cloth.spacing();
  const bool pinned =
      !cloth.def.pins.empty() || std::any_of(cloth.def.clips.begin(), cloth.def.clips.end(),
                                             [&](const ClothClip& clip) { return !state.is_awake(clip.body.index); });
  hysteresis_ = pinned ? kHysteresis * cloth.def.damping : 0;
  solids_.clear();
  for (const Obstacle& obstacle : obstacles) {
    const Body& body = state.bodies[obstacle.body];
    if (obstacle.collider == kNone && !body.particle) continue;
    const Collider collider =
        body.particle ? Collider{.part = {make_sphere(body.inner_radius)}} : state.colliders[obstacle.collider];
    const Part part = collider.part_at(obstacle.triangle);
    Solid& solid = solids_.emplace_back();
    solid.convex = part.convex;
    solid.slot = obstacle.body;
    solid.index = bodies.index_of(state, obstacle.body);
    solid.local = Pose{vec3(0), frame_of(body, solid.index)} * part.pose;
    solid.body_start = body.position - cloth.origin;
    solid.dynamic = body.dynamic();
    solid.needs_faces = needs_faces(solid.convex, cloth);
    solid.friction = std::sqrt(friction_of(part, body) * cloth.def.friction);
    solid.update_pose(bodies);
    const float swing = glm::length(body.angular_velocity) * collider.lever * state.dt();
    solid.sweep = glm::length(body.velocity) * state.dt() + swing;
    solid.box = swept(grown(bounds(solid.convex, solid.pose), swing), body.velocity * state.dt());
  }
  active_tiles_.clear();
  if (solids_.empty()) return;
  const glm::uvec2 count = (glm::uvec2(cloth.def.resolution) + (kTile - 1U)) / kTile;
  if (tiles_.size() < count.x * count.y) tiles_.resize(count.x * count.y);
  pool.run(count.x * count.y, [&](std::uint32_t index, int) {
    search_tile(state, cloth, glm::uvec2(index % count.x, index / count.x) * kTile, tiles_[index]);
  });
  for (std::uint32_t index = 0; index < count.x * count.y; ++index) {
    const Tile& tile = tiles_[index];
    if (tile.fixed.size() + tile.kinematic.size() + tile.dynamic.size() + tile.faces.size() + tile.runs.size() > 0)
      active_tiles_.push_back(index);
  }
}

}  // namespace mulli
