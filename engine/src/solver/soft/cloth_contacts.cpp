#include "solver/soft/cloth_contacts.hpp"

#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/nearest.hpp"
#include "geometry/triangle.hpp"
namespace mulli {
namespace {

/// How far a point may move before its tangent plane is measured again, as a fraction of the spacing.
constexpr float kPlaneRange = 0.05F;

/// A cloth that is pressed between two things lifts them apart at this speed, however great the load. m/s
constexpr float kLoadedLiftSpeed = 0.05F;

/// The load that one contact keeps is at most this many times its solid's weight. It would otherwise grow without end
/// between two things that cannot part.
constexpr float kMostLoad = 2;

/// A triangle is moved by at most this share of the spacing in a sub-step. A larger move tilts its neighbours so far
/// that their planes are no guide, and a cloth under a heavy body then flutters and gains energy.
constexpr float kFarthestFaceMove = 0.1F;

struct Nearest {
  vec3 weights;
  SurfaceDistance surface;
};

/// The closest points of a solid and a triangle, which is given in the solid's axes.
Nearest nearest_between(const Convex& convex, const mat3& corners, const vec3& guess) {
  if (kind_of(convex).rounded) {
    const vec3 weights =
        convex.half.y == 0 ? nearest_on_triangle(corners, vec3(0)) : nearest_to_axis(corners, convex.half.y);
    return {weights, distance_to(convex, corners * weights)};
  }
  const Pose centre{corners * vec3(1.0F / 3)};
  Triangle triangle;
  for (int i = 0; i < 3; ++i) triangle.vertices[i] = corners[i] - centre.position;
  const Convex flat{.type = ConvexType::Triangle,
                    .outer_radius = glm::length(corners[1] - corners[0]) + glm::length(corners[2] - corners[0]),
                    .triangle = &triangle};
  const Pose origin;
  const Separation found = separate_convex({convex, origin, flat, centre, kHuge}, guess);
  const vec3 near = found.deepest ? found.deepest->position : support(convex, found.normal);
  return {nearest_on_triangle(corners, near), {found.distance, found.normal}};
}

}  // namespace

// Returns mass × correction of the cloth, and gives the solid the opposite.
//
// A light cloth under a heavy body cannot stop it in one sub-step, and the floor undoes each correction of the cloth.
// So the grip keeps what has been undone. Along the surface that is a spring, up to Coulomb's limit, and the body does
// not creep. The spring is kept less the predicted slip, which the next sub-step replaces by the slip that happened.
// Along the normal it is the load, on top of which an overlap is undone at a limited speed. A damper keeps the body
// from ringing on the cloth. It would be unstable on a point that nothing backs, so it is no stronger than the load or
// the body's weight.
vec3 ClothContacts::resolve(ScalarContact& contact, const Touch& touch, const SolverCloth& sheet, BatchBodies& bodies,
                            ContactWork& work) const {
  const MovingSolid& solid = solids_[contact.solid];
  const vec3& normal = touch.normal;
  ClothGrip& grip = contact.grip;
  float most = kClothPushOutSpeed * sheet.h;
  vec3 stretch(0);
  float damping = 0;
  if (std::exchange(grip.touches, false)) {
    const vec3 moved = touch.last_travel - solid.moved_at(touch.point);
    const float undone = grip.lift - glm::dot(moved, normal);
    const float weight = solid.weight * square(sheet.h) * touch.response;
    most = std::max(most, std::min({undone + kLoadedLiftSpeed * sheet.h, thickness_, kMostLoad * weight}));
    stretch = grip.stretch + moved;
    stretch -= normal * glm::dot(stretch, normal);
    const float strongest = std::min(undone, weight);
    damping = strongest > 0 ? std::clamp(glm::dot(moved, normal) * solid.damping, -strongest, strongest) : 0;
  }
  const float rise = glm::dot(touch.motion, normal);
  const float lift = std::min(std::min(-touch.gap, most) - damping, rise + touch.farthest);
  if (lift <= rise) return vec3(0);
  const float response = touch.response + solid.response_at(bodies, touch.point);
  // Next to a pin or a link's fixed end, a small correction here would need a huge one of whatever is free.
  const float lightest = 1 / sheet.cloth->point_mass();
  if (response < 0.05F * (solid.inverse_mass > 0 ? std::min(lightest, solid.inverse_mass) : lightest)) return vec3(0);
  const vec3 slip = touch.motion - normal * rise;
  const vec3 move = contact_move(stretch + slip, normal, lift - rise, solid.friction);
  grip = {normal * (lift - rise) - move - slip, lift, true};
  const vec3 push = move / response;
  contact.push += push;
  if (solid.inverse_mass == 0) return push;
  const vec3 impulse = push / -sheet.h;
  work = {work.impulse + impulse, work.size - glm::dot(impulse, normal),
          work.work + glm::dot(impulse, solid.velocity_at(bodies, touch.point))};
  solid.apply_impulse(bodies, touch.point, impulse);
  return push;
}

void ClothContacts::solve_point(PointContact& contact, SolverCloth& sheet, BatchBodies& bodies,
                                ContactWork& work) const {
  const MovingSolid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  Touch touch{cloth.position[contact.vertex]};
  touch.motion = sheet.next[contact.vertex] - touch.point - solid.velocity_at(bodies, touch.point) * sheet.h;
  const vec3 local = (touch.point - solid.pose.position) * solid.axes;
  const auto closes = [&] {
    touch.gap = contact.distance + glm::dot(contact.normal, local - contact.measured_at) - thickness_;
    touch.normal = solid.axes * contact.normal;
    return touch.gap + glm::dot(touch.motion, touch.normal) < 0;
  };
  // A convex solid lies behind all its tangent planes, so a cached plane is enough to rule a contact out.
  if (!closes()) {
    contact.grip.touches = false;
    return;
  }
  if (length_squared(local - contact.measured_at) > square(kPlaneRange * spacing_)) {
    const SurfaceDistance surface = distance_to(solid.convex, local);
    std::tie(contact.measured_at, contact.distance, contact.normal) = std::tie(local, surface.distance, surface.normal);
    closes();
  }
  touch.last_travel = sheet.last_travel(contact.vertex);
  touch.response = cloth.inverse_mass[contact.vertex];
  sheet.next.add(contact.vertex, resolve(contact, touch, sheet, bodies, work) * touch.response);
}

void ClothContacts::solve_face(FaceContact& contact, SolverCloth& sheet, BatchBodies& bodies, ContactWork& work) const {
  const MovingSolid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const glm::uvec3& at = contact.vertices;
  const mat3 next = corners_of(sheet.next, at);
  const float thickness = (kind_of(solid.convex).rounded ? kFaceThickness : kFlatFaceThickness) * thickness_;
  const vec3& centre = solid.pose.position;
  const vec3 normal = solid.axes * contact.normal;
  const vec3 carried = solid.moves ? solid.velocity_at(bodies, next[0]) * sheet.h : vec3(0);
  if (min_component(normal * next) - glm::dot(normal, centre + carried) > contact.offset + thickness) {
    contact.grip.touches = false;
    return;
  }
  const mat3 start = corners_of(cloth.position, at);
  const mat3 local = glm::transpose(solid.axes) * (start - mat3(centre, centre, centre));
  const auto [weights, surface] = nearest_between(solid.convex, local, contact.normal);
  contact.normal = surface.normal;
  contact.offset = glm::dot(surface.normal, local * weights) - surface.distance;
  contact.nearest = at[weights.x == max_component(weights) ? 0 : weights.y > weights.z ? 1 : 2];
  const vec3 point = start * weights;
  const vec3 shares = weights * vec3(cloth.inverse_mass[at.x], cloth.inverse_mass[at.y], cloth.inverse_mass[at.z]);
  const vec3 push = resolve(contact,
                            {point, solid.axes * surface.normal, surface.distance - thickness,
                             (next - start) * weights - solid.velocity_at(bodies, point) * sheet.h,
                             mat3(sheet.last_travel(at.x), sheet.last_travel(at.y), sheet.last_travel(at.z)) * weights,
                             glm::dot(shares, weights), kFarthestFaceMove * spacing_},
                            sheet, bodies, work);
  for (int corner = 0; corner < 3; ++corner) sheet.next.add(at[corner], push * shares[corner]);
}

// Static and kinematic solids are solved last, so a pinched cloth ends up against the floor, not under it.
ContactWork ClothContacts::solve(SolverCloth& sheet, BatchBodies& bodies, ThreadPool& pool) {
  if (!std::exchange(first_sub_step_, false)) {
    for (const std::uint32_t solid : moving_solids_) solids_[solid].update_pose(bodies);
  }
  ContactWork work;
  for (const std::uint32_t tile : active_tiles_) {
    for (PointContact& contact : tiles_[tile].dynamic) solve_point(contact, sheet, bodies, work);
    for (FaceContact& contact : tiles_[tile].faces) solve_face(contact, sheet, bodies, work);
  }
  pool.run_ranges(count_of(active_tiles_), 8, [&](std::uint32_t begin, std::uint32_t end) {
    for (ContactWork none; begin < end; ++begin) {
      Tile& tile = tiles_[active_tiles_[begin]];
      for (PointContact& contact : tile.kinematic) solve_point(contact, sheet, bodies, none);
      for (PointContact& contact : tile.fixed) solve_point(contact, sheet, bodies, none);
      for (RunContact& run : tile.runs) kernels_->solve_run(sheet, solids_[run.solid], thickness_, run);
    }
  });
  return work;
}

void ClothContacts::store_runs(SolverCloth& sheet, const Tile& tile) const {
  Cloth& cloth = *sheet.cloth;
  const float stiffness = cloth.point_mass() / square(sheet.h);
  for (const RunContact& run : tile.runs) {
    if (run.depth == RunContact{}.depth) continue;
    const MovingSolid& solid = solids_[run.solid];
    RunSurface surface;
    kernels_->find_surface(cloth, solid, run.vertex, surface);
    const std::uint32_t first = cloth.index_at(run.vertex);
    for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) {
      if (run.depth[lane] == 0) continue;
      cloth.touches.push_back({cloth.mesh ? cloth.index_at(run.vertex + lane) : first + lane, solid.obstacle.body,
                               solid.axes * surface.normal(lane), run.depth[lane] * stiffness});
    }
  }
}

void ClothContacts::store(SolverCloth& sheet, float dt) const {
  Cloth& cloth = *sheet.cloth;
  cloth.touches.clear();
  cloth.grips.clear();
  const auto keep = [&](const auto& contact, std::uint32_t vertex) {
    if (contact.push == vec3(0)) return;
    const MovingSolid& solid = solids_[contact.solid];
    const vec3 normal = solid.axes * contact.normal;
    const vec3 force = contact.push / (sheet.h * dt);
    cloth.touches.push_back({cloth.index_at(vertex), solid.body_at(cloth.position[vertex]), normal,
                             glm::dot(force, normal), force - normal * glm::dot(force, normal)});
    if (solid.moves && contact.grip.touches) cloth.grips.push_back({contact.key(), solid.obstacle, contact.grip});
  };
  for (const std::uint32_t index : active_tiles_) {
    const Tile& tile = tiles_[index];
    for (const std::vector<PointContact>* contacts : {&tile.fixed, &tile.kinematic, &tile.dynamic}) {
      for (const PointContact& contact : *contacts) keep(contact, contact.vertex);
    }
    for (const FaceContact& contact : tile.faces) keep(contact, contact.nearest);
    store_runs(sheet, tile);
  }
  std::ranges::sort(cloth.grips, {}, &KeptGrip::key);
}

}  // namespace mulli
