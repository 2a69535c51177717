#include "solver/soft/cloth_contacts.hpp"

#include "aggregate/nearest.hpp"
#include "collision/float4.hpp"
#include "collision/pairs.hpp"
#include "collision/triangle.hpp"
#include "solver/springs.hpp"

#include <bit>

namespace mulli {
namespace {

/// How far a point may move before its tangent plane is measured again, as a share of the spacing.
constexpr float kPlaneRange = 0.05F;

/// At a `damping` of 1, a pinned cloth lets go of a body that it throws back faster than 1 over this, s/m.
constexpr float kHysteresis = 4;

/// Triangles keep this share of the distance that points keep from a solid.
constexpr float kFaceThickness = 0.5F;

/// Whether a solid can reach a triangle whose corners are kept off it. A chord c dips into a ball by c²/8R.
bool bulges(const Convex& convex, const Cloth& cloth) {
  if (convex.type != ConvexType::Sphere && convex.type != ConvexType::Capsule) return true;
  const float chord = std::max(cloth.rest_length({1, 1}), cloth.rest_length({-1, 1}));
  return square(chord) > 8 * convex.radius * (1 - kFaceThickness) * cloth.thickness();
}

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

void ClothContacts::find_surface(Cloth& cloth, const Solid& solid, Survey& survey) const {
  for (std::uint32_t j = survey.first.y; j <= survey.last.y; ++j) {
    RunSurface& run = survey.rows[j - survey.first.y];
    const std::uint32_t place = cloth.place_of({survey.first.x, j});
    if (solid.is_plain()) kernels_->find_surface(cloth, solid, place, run);
    for (std::uint32_t lane = solid.is_plain() ? kMaxLanes : 0; lane <= survey.last.x - survey.first.x; ++lane) {
      const auto [distance, normal] =
          distance_to(solid.convex, (cloth.position[place + lane] - solid.pose.position) * solid.axes);
      std::tie(run.distance[lane], run.x[lane], run.y[lane], run.z[lane]) =
          std::tie(distance, normal.x, normal.y, normal.z);
    }
  }
}

void ClothContacts::find_points(const Cloth& cloth, std::uint32_t index, const Survey& survey, Tile& tile) const {
  const Solid& solid = solids_[index];
  const glm::uvec2 own = glm::min(survey.last - survey.first + 1U, kTile);
  for (std::uint32_t j = 0; j < own.y; ++j) {
    const RunSurface& run = survey.rows[j];
    const std::uint32_t first = cloth.place_of(survey.first + glm::uvec2(0, j));
    for (std::uint32_t lane = 0; lane < own.x; ++lane) {
      const std::uint32_t place = first + lane;
      if (run.distance[lane] > survey.near || (cloth.inverse_mass[place] == 0 && !solid.yields)) continue;
      if (solid.index == 0 && solid.is_plain()) {
        tile.runs.push_back({first, index});
        break;
      }
      const vec3 local = (cloth.position[place] - solid.pose.position) * solid.axes;
      auto& contacts = solid.yields ? tile.yielding : solid.index == 0 ? tile.fixed : tile.driven;
      contacts.push_back({local, place, {run.distance[lane], run.normal(lane)}, index});
    }
  }
}

// Between points whose normals differ by θ, a solid bulges by up to about θ/4 of their spacing.
void ClothContacts::find_faces(const Cloth& cloth, std::uint32_t index, const Survey& survey, Tile& tile) const {
  const Solid& solid = solids_[index];
  const bool may_turn_sharp =
      solid.sweep > 0.25F * spacing_ && solid.convex.outer_radius < 2 * (spacing_ + solid.sweep);
  const Float4 flat = splat(may_turn_sharp ? kFar : 1 - square(2 * thickness_ / spacing_) / 2);
  const Float4 near = splat(survey.near + 0.25F * spacing_);
  const glm::uvec2 cells = survey.last - survey.first;
  for (std::uint32_t j = 0; j < cells.y; ++j) {
    const RunSurface& low = survey.rows[j];
    const RunSurface& high = survey.rows[j + 1];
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
      const std::uint32_t cell = cloth.place_of(survey.first + glm::uvec2(i, j));
      if (cloth.woven->cells[cell] == 0) continue;
      const vec3 normal = low.normal(i);
      const float offset = glm::dot(normal, support(solid.convex, normal));
      for (const glm::uvec3& places : cloth.triangles_of(cell)) tile.faces.push_back({places, index, normal, offset});
    }
  }
}

void ClothContacts::search_tile(const WorldState& state, Cloth& cloth, const glm::uvec2& first, Tile& tile) const {
  for (std::vector<PointContact>* contacts : {&tile.yielding, &tile.driven, &tile.fixed}) contacts->clear();
  tile.faces.clear();
  tile.runs.clear();
  Survey survey{first, glm::min(first + kTile, glm::uvec2(cloth.def.resolution - 1))};
  const ClothExtent extent = cloth.extent(survey.first, survey.last);
  const float reach = cloth.reach(extent.speed, state.dt(), state.contact_settings().fall);
  const Aabb box = grown(extent.bounds, reach);
  for (std::uint32_t index = 0; index < solids_.size(); ++index) {
    if (!overlaps(box, solids_[index].box)) continue;
    survey.near = reach + solids_[index].sweep;
    find_surface(cloth, solids_[index], survey);
    find_points(cloth, index, survey, tile);
    if (solids_[index].bulges) find_faces(cloth, index, survey, tile);
  }
}

void ClothContacts::prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const Sheet& sheet,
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
        body.particle ? Collider{.part = {make_sphere(body.size)}} : state.colliders[obstacle.collider];
    Solid& solid = solids_.emplace_back();
    solid.convex = collider.part.convex;
    solid.slot = obstacle.body;
    solid.index = bodies.index_of(state, obstacle.body);
    solid.local = Pose{vec3(0), frame_of(body, solid.index)} * collider.part.pose;
    solid.body_start = body.position - cloth.origin;
    solid.yields = body.dynamic();
    solid.bulges = bulges(solid.convex, cloth);
    solid.friction = std::sqrt(body.friction * cloth.def.friction);
    solid.place(bodies);
    const float swing = glm::length(body.angular_velocity) * collider.lever * state.dt();
    solid.sweep = glm::length(body.velocity) * state.dt() + swing;
    solid.box = swept(grown(bounds(solid.convex, solid.pose), swing), body.velocity * state.dt());
  }
  busy_.clear();
  if (solids_.empty()) return;
  const glm::uvec2 count = (glm::uvec2(cloth.def.resolution) + (kTile - 1U)) / kTile;
  if (tiles_.size() < count.x * count.y) tiles_.resize(count.x * count.y);
  pool.run(count.x * count.y, [&](std::uint32_t index, int) {
    search_tile(state, cloth, glm::uvec2(index % count.x, index / count.x) * kTile, tiles_[index]);
  });
  for (std::uint32_t index = 0; index < count.x * count.y; ++index) {
    const Tile& tile = tiles_[index];
    if (tile.fixed.size() + tile.driven.size() + tile.yielding.size() + tile.faces.size() + tile.runs.size() > 0)
      busy_.push_back(index);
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
    return std::min(thickness_ - gap, kClothPushOut * sheet.h) - glm::dot(motion, normal);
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

void ClothContacts::solve_face(FaceContact& contact, Sheet& sheet, BatchBodies& bodies) const {
  const Solid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const glm::uvec3& at = contact.places;
  const mat3 start(cloth.position[at.x], cloth.position[at.y], cloth.position[at.z]);
  const mat3 next(sheet.next[at.x], sheet.next[at.y], sheet.next[at.z]);
  const float thickness = kFaceThickness * thickness_;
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
  const float depth = std::min(thickness - surface.distance, kClothPushOut * sheet.h) - glm::dot(motion, normal);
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
      Tile& tile = tiles_[busy_[begin]];
      for (PointContact& contact : tile.driven) solve_point(contact, sheet, bodies);
      for (PointContact& contact : tile.fixed) solve_point(contact, sheet, bodies);
      for (RunContact& run : tile.runs) kernels_->keep_out(sheet, solids_[run.solid], thickness_, run);
    }
  });
}

void ClothContacts::list_touches(Sheet& sheet) const {
  Cloth& cloth = *sheet.cloth;
  cloth.touches.clear();
  const float to_newtons = 1 / square(sheet.h);
  for (const std::uint32_t index : busy_) {
    const Tile& tile = tiles_[index];
    for (const std::vector<PointContact>* contacts : {&tile.fixed, &tile.driven, &tile.yielding}) {
      for (const PointContact& contact : *contacts) {
        const Solid& solid = solids_[contact.solid];
        if (contact.push == 0) continue;
        cloth.touches.push_back({cloth.index_at(contact.place), solid.slot, solid.axes * contact.surface.normal,
                                 contact.push * to_newtons});
      }
    }
    for (const RunContact& run : tile.runs) {
      if (run.depth == RunContact{}.depth) continue;
      const Solid& solid = solids_[run.solid];
      const std::uint32_t first = cloth.index_at(run.place);
      const float stiffness = cloth.point_mass() * to_newtons;
      RunSurface surface;
      kernels_->find_surface(cloth, solid, run.place, surface);
      for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) {
        if (run.depth[lane] == 0) continue;
        cloth.touches.push_back(
            {first + lane, solid.slot, solid.axes * surface.normal(lane), run.depth[lane] * stiffness});
      }
    }
  }
}

}  // namespace mulli
