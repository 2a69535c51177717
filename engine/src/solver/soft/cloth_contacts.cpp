#include "solver/soft/cloth_contacts.hpp"

#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/triangle.hpp"
#include "soft/nearest.hpp"
#include "solver/springs.hpp"

namespace mulli {
namespace {

/// How far a point may move before its tangent plane is measured again, as a fraction of the spacing.
constexpr float kPlaneRange = 0.05F;

struct Nearest {
  vec3 weights;
  SurfaceDistance surface;
};

/// The closest points of a solid and a triangle, which is given in the solid's axes.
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
  const Separation found = separate_convex({convex, origin, flat, centre, kHuge}, guess);
  const vec3 near = found.deepest ? found.deepest->position : support(convex, found.normal);
  return {nearest_on_triangle(corners, near), {found.distance, found.normal}};
}

float body_response(const BatchBodies& bodies, std::uint32_t index, const vec3& arm) {
  return point_response(bodies.states[index].inverse_mass, bodies.rotations[index].inverse_moments, arm);
}

}  // namespace

void ClothContacts::Solid::update_pose(const BatchBodies& bodies) {
  body_centre = body_start + bodies.states[index].travel;
  pose = Pose{body_centre, bodies.rotations[index].rotation} * local;
  axes = glm::mat3_cast(pose.rotation);
}

// Real threads return less energy than they store, which is modelled by Hunt-Crossley damping, proportional to the
// force. The lost impulse goes into the pins, so a free cloth, which must conserve momentum, gets no such damping.
void ClothContacts::apply_reaction(const Solid& solid, const vec3& arm, const vec3& impulse,
                                   BatchBodies& bodies) const {
  float share = 1;
  if (hysteresis_ > 0) {
    const float recoil_speed = glm::dot(bodies.velocity_at(solid.index, arm), normalize_or(impulse, vec3(0)));
    share = std::clamp(1 - hysteresis_ * recoil_speed, 0.0F, 1.0F);
  }
  bodies.apply_impulse(solid.index, arm, impulse * share);
}

void ClothContacts::solve_point(PointContact& contact, SolverCloth& sheet, BatchBodies& bodies) const {
  const Solid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const vec3 start = cloth.position[contact.vertex];
  const vec3 arm = start - solid.body_centre;
  const vec3 motion = sheet.next[contact.vertex] - start - bodies.velocity_at(solid.index, arm) * sheet.h;
  const vec3 local = (start - solid.pose.position) * solid.axes;
  const auto measure = [&](vec3& normal) {
    const float gap = contact.surface.distance + glm::dot(contact.surface.normal, local - contact.measured_at);
    normal = solid.axes * contact.surface.normal;
    return std::min(thickness_ - gap, kClothPushOutSpeed * sheet.h) - glm::dot(motion, normal);
  };
  // A convex solid lies behind all its tangent planes, so a cached plane is enough to rule a contact out.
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
  if (!solid.dynamic) {
    contact.push = depth * cloth.point_mass();
    return sheet.next.add(contact.vertex, move);
  }
  const float mass = 1 / (cloth.inverse_mass[contact.vertex] + body_response(bodies, solid.index, arm));
  contact.push = depth * mass;
  sheet.next.add(contact.vertex, move * (mass * cloth.inverse_mass[contact.vertex]));
  apply_reaction(solid, arm, move * (-mass / sheet.h), bodies);
}

void ClothContacts::solve_face(FaceContact& contact, SolverCloth& sheet, BatchBodies& bodies) const {
  const Solid& solid = solids_[contact.solid];
  const Cloth& cloth = *sheet.cloth;
  const glm::uvec3& at = contact.vertices;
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
  const float depth = std::min(thickness - surface.distance, kClothPushOutSpeed * sheet.h) - glm::dot(motion, normal);
  const vec3 shares = weights * vec3(cloth.inverse_mass[at.x], cloth.inverse_mass[at.y], cloth.inverse_mass[at.z]);
  const float response = glm::dot(shares, weights) + (solid.dynamic ? body_response(bodies, solid.index, arm) : 0);
  // Next to a pin, a small correction of the contact point would need a huge one of the free corners.
  if (depth <= 0 || (!solid.dynamic && response * cloth.point_mass() < 0.05F)) return;
  const vec3 push = contact_move(motion, normal, depth, solid.friction) / response;
  for (int corner = 0; corner < 3; ++corner) sheet.next.add(at[corner], push * shares[corner]);
  if (solid.dynamic) apply_reaction(solid, arm, -push / sheet.h, bodies);
}

// Static and kinematic solids are solved last, so a pinched cloth ends up against the floor, not under it.
void ClothContacts::solve(SolverCloth& sheet, BatchBodies& bodies, ThreadPool& pool) {
  for (Solid& solid : solids_) {
    if (solid.index != 0) solid.update_pose(bodies);
  }
  for (const std::uint32_t tile : active_tiles_) {
    for (PointContact& contact : tiles_[tile].dynamic) solve_point(contact, sheet, bodies);
    for (FaceContact& contact : tiles_[tile].faces) solve_face(contact, sheet, bodies);
  }
  pool.run_ranges(count_of(active_tiles_), 8, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) {
      Tile& tile = tiles_[active_tiles_[begin]];
      for (PointContact& contact : tile.kinematic) solve_point(contact, sheet, bodies);
      for (PointContact& contact : tile.fixed) solve_point(contact, sheet, bodies);
      for (RunContact& run : tile.runs) kernels_->solve_run(sheet, solids_[run.solid], thickness_, run);
    }
  });
}

void ClothContacts::store_contact_forces(SolverCloth& sheet) const {
  Cloth& cloth = *sheet.cloth;
  cloth.touches.clear();
  const float to_newtons = 1 / square(sheet.h);
  for (const std::uint32_t index : active_tiles_) {
    const Tile& tile = tiles_[index];
    for (const std::vector<PointContact>* contacts : {&tile.fixed, &tile.kinematic, &tile.dynamic}) {
      for (const PointContact& contact : *contacts) {
        const Solid& solid = solids_[contact.solid];
        if (contact.push == 0) continue;
        cloth.touches.push_back({cloth.index_at(contact.vertex), solid.slot, solid.axes * contact.surface.normal,
                                 contact.push * to_newtons});
      }
    }
    for (const RunContact& run : tile.runs) {
      if (run.depth == RunContact{}.depth) continue;
      const Solid& solid = solids_[run.solid];
      const std::uint32_t first = cloth.index_at(run.vertex);
      const float stiffness = cloth.point_mass() * to_newtons;
      RunSurface surface;
      kernels_->find_surface(cloth, solid, run.vertex, surface);
      for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) {
        if (run.depth[lane] == 0) continue;
        cloth.touches.push_back(
            {first + lane, solid.slot, solid.axes * surface.normal(lane), run.depth[lane] * stiffness});
      }
    }
  }
}

}  // namespace mulli
