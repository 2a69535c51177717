#include "solver/soft/cloth_contacts.hpp"

#include "aggregate/nearest.hpp"
#include "collision/pairs.hpp"
#include "collision/triangle.hpp"
#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kTile = 8;

/// Cloth that finds itself inside a solid comes out no faster than this, m/s.
constexpr float kPushOut = 0.5F;

/// How far a point may move before its tangent plane is measured again, as a share of the spacing.
constexpr float kPlaneRange = 0.05F;

/// At a `damping` of 1, a pinned cloth lets go of a body that it throws back faster than 1 over this, s/m.
constexpr float kHysteresis = 4;

struct Nearest {
  vec3 weights;
  SurfaceDistance surface;
};

/// Between a solid and a triangle given in its axes.
Nearest nearest_between(const Convex& convex, const mat3& corners, const vec3& guess) {
  if (convex.type == ConvexType::Sphere) {
    const vec3 weights = nearest_on_triangle(corners, vec3(0));
    return {weights, distance_to(convex, corners * weights)};
  }
  const Pose centre{corners * vec3(1.0F / 3)};
  Triangle triangle;
  for (int i = 0; i < 3; ++i) triangle.vertices[i] = corners[i] - centre.position;
  const Convex flat{.type = ConvexType::Triangle,
                    .outer_radius = glm::length(corners[1] - corners[0]) + glm::length(corners[2] - corners[0]),
                    .triangle = &triangle};
  const Pose origin;
  const Separation found = separate_convex({convex, origin, flat, centre, kFar}, guess);
  const vec3 near = found.deepest ? found.deepest->position : support(convex, found.normal);
  return {nearest_on_triangle(corners, near), {found.distance, found.normal}};
}

float body_response(const BatchBodies& bodies, std::uint32_t index, const vec3& arm) {
  return point_response(bodies.motions[index].inverse_mass, bodies.attitudes[index].inverse_moments, arm);
}

}  // namespace

void ClothContacts::Solid::place(const BatchBodies& bodies) {
  body_centre = body_start + bodies.motions[index].travel;
  pose = Pose{body_centre, bodies.attitudes[index].rotation} * local;
  axes = glm::mat3_cast(pose.rotation);
}

void ClothContacts::search(const Cloth& cloth, const glm::uvec2& first, const glm::uvec2& last, float reach,
                           const Solid& solid, std::uint32_t index, Tile& tile) {
  std::array<std::array<SurfaceDistance, kTile + 1>, kTile + 1> surfaces;
  const float near = reach + solid.sweep;
  for (std::uint32_t j = first.y; j <= last.y; ++j) {
    for (std::uint32_t i = first.x; i <= last.x; ++i) {
      const std::uint32_t place = cloth.place_of({i, j});
      const vec3 local = (cloth.position[place] - solid.pose.position) * solid.axes;
      const SurfaceDistance& surface = surfaces[j - first.y][i - first.x] = distance_to(solid.convex, local);
      const bool own = i < first.x + kTile && j < first.y + kTile;
      if (!own || surface.distance > near || (cloth.inverse_mass[place] == 0 && !solid.yields)) continue;
      if (solid.index == 0) {
        tile.fixed.push_back({cloth.position[place], place, {surface.distance, solid.axes * surface.normal}, index});
      } else {
        (solid.yields ? tile.yielding : tile.driven).push_back({local, place, surface, index});
      }
    }
  }
  // Between points whose normals differ by θ, a solid bulges by up to about θ/4 of their spacing.
  const float spacing = cloth.spacing();
  const float flat = 1 - square(2 * cloth.thickness() / spacing) / 2;
  const bool may_turn_sharp = solid.sweep > 0.25F * spacing && solid.convex.outer_radius < 2 * (spacing + solid.sweep);
  for (std::uint32_t j = 0; j < last.y - first.y; ++j) {
    for (std::uint32_t i = 0; i < last.x - first.x; ++i) {
      const std::uint32_t cell = cloth.place_of(first + glm::uvec2(i, j));
      const auto& [low, high] = std::tie(surfaces[j], surfaces[j + 1]);
      const float nearest = std::min({low[i].distance, low[i + 1].distance, high[i].distance, high[i + 1].distance});
      if (nearest > near + 0.25F * spacing || cloth.woven->cells[cell] == 0) continue;
      const float bend =
          std::min(glm::dot(low[i].normal, high[i + 1].normal), glm::dot(low[i + 1].normal, high[i].normal));
      if (bend > flat && !may_turn_sharp) continue;
      for (const glm::uvec3& places : cloth.triangles_of(cell)) {
        tile.faces.push_back(
            {places, index, low[i].normal, glm::dot(low[i].normal, support(solid.convex, low[i].normal))});
      }
    }
  }
}

void ClothContacts::search_tile(const WorldState& state, const Cloth& cloth, const glm::uvec2& first,
                                Tile& tile) const {
  tile.fixed.clear();
  tile.driven.clear();
  tile.yielding.clear();
  tile.faces.clear();
  const glm::uvec2 last = glm::min(first + kTile, glm::uvec2(cloth.def.resolution - 1));
  Aabb box{vec3(kFar), vec3(-kFar)};
  float fastest = 0;
  for (std::uint32_t j = first.y; j <= last.y; ++j) {
    for (std::uint32_t place = cloth.place_of({first.x, j}); place <= cloth.place_of({last.x, j}); ++place) {
      box = merged(box, {cloth.position[place], cloth.position[place]});
      fastest = std::max(fastest, length_squared(cloth.velocity[place]));
    }
  }
  const float reach = cloth.reach(std::sqrt(fastest), state.dt(), state.contact_settings().fall);
  box = grown(box, reach);
  for (std::uint32_t index = 0; index < solids_.size(); ++index) {
    if (overlaps(box, solids_[index].box)) search(cloth, first, last, reach, solids_[index], index, tile);
  }
}

void ClothContacts::prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const Sheet& sheet,
                            BatchBodies& bodies, ThreadPool& pool) {
  const Cloth& cloth = *sheet.cloth;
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
        body.particle ? Collider{.part = {make_sphere(body.size)}} : state.colliders[obstacle.collider];
    Solid& solid = solids_.emplace_back();
    solid.convex = collider.part.convex;
    solid.slot = obstacle.body;
    solid.index = bodies.index_of(state, obstacle.body);
    solid.local = Pose{vec3(0), frame_of(body, solid.index)} * collider.part.pose;
    solid.body_start = body.position - cloth.origin;
    solid.yields = body.dynamic();
    solid.friction = std::sqrt(body.friction * cloth.def.friction);
    solid.place(bodies);
    const float swing = glm::length(body.angular_velocity) * collider.lever * state.dt();
    solid.sweep = glm::length(body.velocity) * state.dt() + swing;
    solid.box = swept(grown(bounds(solid.convex, solid.pose), swing), body.velocity * state.dt());
  }
  busy_.clear();
  if (solids_.empty()) return;
  const glm::uvec2 count = (glm::uvec2(cloth.def.resolution) + (kTile - 1)) / kTile;
  if (tiles_.size() < count.x * count.y) tiles_.resize(count.x * count.y);
  pool.run(count.x * count.y, [&](std::uint32_t index, int) {
    search_tile(state, cloth, glm::uvec2(index % count.x, index / count.x) * kTile, tiles_[index]);
  });
  for (std::uint32_t index = 0; index < count.x * count.y; ++index) {
    const Tile& tile = tiles_[index];
    if (tile.fixed.size() + tile.driven.size() + tile.yielding.size() + tile.faces.size() > 0) busy_.push_back(index);
  }
}

// Real threads give back less than they take (Hunt and Crossley's damping, in proportion to the force). The difference
// goes into the pins, so a loose cloth, which has to keep momentum, has none.
void ClothContacts::push_back(const Solid& solid, const vec3& arm, const vec3& impulse, BatchBodies& bodies) const {
  float share = 1;
  if (hysteresis_ > 0) {
    const float yielding = glm::dot(bodies.velocity_at(solid.index, arm), normalize_or(impulse, vec3(0)));
    share = std::clamp(1 - hysteresis_ * yielding, 0.0F, 1.0F);
  }
  bodies.push(solid.index, arm, impulse * share);
}

void ClothContacts::solve_point(PointContact& contact, Sheet& sheet, BatchBodies& bodies) const {
  const Solid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const vec3 start = cloth.position[contact.place];
  const vec3 arm = start - solid.body_centre;
  const vec3 motion = sheet.next[contact.place] - start - bodies.velocity_at(solid.index, arm) * sheet.h;
  const vec3 local = (start - solid.pose.position) * solid.axes;
  const auto measure = [&](vec3& normal) {
    const float gap = contact.surface.distance + glm::dot(contact.surface.normal, local - contact.measured_at);
    normal = solid.axes * contact.surface.normal;
    return std::min(thickness_ - gap, kPushOut * sheet.h) - glm::dot(motion, normal);
  };
  // A convex solid lies behind any of its tangent planes, so an old one can rule a contact out.
  vec3 normal;
  contact.push = 0;
  float depth = measure(normal);
  if (depth > 0 && length_squared(local - contact.measured_at) > square(kPlaneRange * spacing_)) {
    contact.measured_at = local;
    contact.surface = distance_to(solid.convex, local);
    depth = measure(normal);
  }
  if (depth <= 0) return;
  const vec3 move = contact_move(motion, normal, depth, solid.friction);
  if (!solid.yields) {
    contact.push = depth * cloth.point_mass();
    return sheet.next.add(contact.place, move);
  }
  const float mass = 1 / (cloth.inverse_mass[contact.place] + body_response(bodies, solid.index, arm));
  contact.push = depth * mass;
  sheet.next.add(contact.place, move * (mass * cloth.inverse_mass[contact.place]));
  push_back(solid, arm, move * (-mass / sheet.h), bodies);
}

// As solve_point, without the changes of frame. Most of a cloth's contacts are of this kind.
void ClothContacts::solve_fixed(std::vector<PointContact>& contacts, Sheet& sheet) const {
  const VectorArray& position = sheet.cloth->position;
  const float mass = sheet.cloth->point_mass();
  const float thickness = thickness_;
  const float most = kPushOut * sheet.h;
  const float range_squared = square(kPlaneRange * spacing_);
  for (PointContact& contact : contacts) {
    const vec3 next = sheet.next[contact.place];
    SurfaceDistance& surface = contact.surface;
    contact.push = 0;
    if (surface.distance + glm::dot(surface.normal, next - contact.measured_at) >= thickness) continue;
    const Solid& solid = solids_[contact.solid];
    const vec3 start = position[contact.place];
    if (length_squared(start - contact.measured_at) > range_squared) {
      contact.measured_at = start;
      surface = distance_to(solid.convex, (start - solid.pose.position) * solid.axes);
      surface.normal = solid.axes * surface.normal;
    }
    const float gap = surface.distance + glm::dot(surface.normal, start - contact.measured_at);
    const float depth = std::min(thickness - gap, most) - glm::dot(next - start, surface.normal);
    if (depth <= 0) continue;
    contact.push = depth * mass;
    sheet.next.set(contact.place, next + contact_move(next - start, surface.normal, depth, solid.friction));
  }
}

void ClothContacts::solve_face(FaceContact& contact, Sheet& sheet, BatchBodies& bodies) const {
  const Solid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const glm::uvec3& at = contact.places;
  const mat3 start(cloth.position[at.x], cloth.position[at.y], cloth.position[at.z]);
  const mat3 next(sheet.next[at.x], sheet.next[at.y], sheet.next[at.z]);
  const float thickness = 0.5F * thickness_;
  const vec3 carried = bodies.velocity_at(solid.index, start[0] - solid.body_centre) * sheet.h;
  vec3 normal = solid.axes * contact.normal;
  if (min_component(normal * next) - glm::dot(normal, solid.pose.position + carried) > contact.offset + thickness)
    return;

  const vec3& centre = solid.pose.position;
  const mat3 local = glm::transpose(solid.axes) * (start - mat3(centre, centre, centre));
  const auto [weights, surface] = nearest_between(solid.convex, local, contact.normal);
  contact.normal = surface.normal;
  contact.offset = glm::dot(surface.normal, local * weights) - surface.distance;
  normal = solid.axes * surface.normal;
  const vec3 arm = start * weights - solid.body_centre;
  const vec3 motion = (next - start) * weights - bodies.velocity_at(solid.index, arm) * sheet.h;
  const float depth = std::min(thickness - surface.distance, kPushOut * sheet.h) - glm::dot(motion, normal);
  const vec3 shares = weights * vec3(cloth.inverse_mass[at.x], cloth.inverse_mass[at.y], cloth.inverse_mass[at.z]);
  const float response = glm::dot(shares, weights) + (solid.yields ? body_response(bodies, solid.index, arm) : 0);
  // Beside a pin, the free corners would have to fly far to move the point a little.
  if (depth <= 0 || (!solid.yields && response * cloth.point_mass() < 0.05F)) return;
  const vec3 push = contact_move(motion, normal, depth, solid.friction) / response;
  for (int corner = 0; corner < 3; ++corner) sheet.next.add(at[corner], push * shares[corner]);
  if (solid.yields) push_back(solid, arm, -push / sheet.h, bodies);
}

// What does not yield comes last: a cloth that is pinched ends up against the floor, not under it.
void ClothContacts::solve(Sheet& sheet, BatchBodies& bodies, ThreadPool& pool) {
  for (Solid& solid : solids_) {
    if (solid.index != 0) solid.place(bodies);
  }
  for (const std::uint32_t tile : busy_) {
    for (PointContact& contact : tiles_[tile].yielding) solve_point(contact, sheet, bodies);
    for (FaceContact& contact : tiles_[tile].faces) solve_face(contact, sheet, bodies);
  }
  pool.run_ranges(count_of(busy_), 8, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) {
      for (PointContact& contact : tiles_[busy_[begin]].driven) solve_point(contact, sheet, bodies);
      solve_fixed(tiles_[busy_[begin]].fixed, sheet);
    }
  });
}

void ClothContacts::list_touches(Sheet& sheet) const {
  Cloth& cloth = *sheet.cloth;
  cloth.touches.clear();
  for (const std::uint32_t tile : busy_) {
    for (const std::vector<PointContact>* contacts :
         {&tiles_[tile].fixed, &tiles_[tile].driven, &tiles_[tile].yielding}) {
      for (const PointContact& contact : *contacts) {
        const Solid& solid = solids_[contact.solid];
        if (contact.push == 0) continue;
        const vec3 normal = solid.index == 0 ? contact.surface.normal : solid.axes * contact.surface.normal;
        cloth.touches.push_back({cloth.index_at(contact.place), solid.slot, normal, contact.push / square(sheet.h)});
      }
    }
  }
}

}  // namespace mulli
