#include "solver/contact_demand.hpp"

#include "solver/sub_steps.hpp"

namespace mulli {
namespace {

/// A demand falls by this factor in each step, so that a load that comes and goes does not switch solvers each time.
constexpr float kDemandDecay = 0.85F;

/// A fixed body that is more than this many times the size of what moves on it has its seams far apart.
constexpr float kLargestTile = 30;

/// Returns the overlap that a load may cause, m. A body's own weight presses it in by 0.3 mm whatever its size, so
/// twice that is always allowed. A limb or a wheel bears many times its weight as a matter of course, and carries
/// nothing that has to stay in place, so it may sink further.
float allowed_depth(float size, bool attached) {
  return std::clamp(0.004F, 0.008F * size, attached ? 0.2F * size : std::max(0.016F * size, 0.0006F));
}

/// The rows of a contact take a point's arc for its tangent. At half a radian that is an eighth of the arm off. They
/// also keep the inertia of the step's start, which for a tumbling body adds energy from about 0.3 rad. A kinematic
/// body that hits something has to be closer, since its normal decides where that goes.
bool turns_far(const Contact& contact, const Body& body, float lever, bool hit, float dt) {
  constexpr float kKinematicAngle = 0.05F;  // rad
  const float angle_squared = length_squared(body.angular_velocity) * dt * dt;
  if (!body.dynamic()) return hit && lever > 0 && angle_squared > square(kKinematicAngle);
  // Most bodies fail the first test, and their moments of inertia, in another cache line, are never read.
  return angle_squared * square(lever) > square(contact.size) && angle_squared > square(body.tumbles() ? 0.3F : 0.5F);
}

bool slides_far(const Contact& contact, const Body& a, const Body& b, float dt) {
  if (a.dynamic() && b.dynamic()) return false;
  const vec3 velocity = b.velocity - a.velocity;
  return (length_squared(velocity) - square(glm::dot(velocity, contact.normal))) * dt * dt > square(contact.size);
}

}  // namespace

// A soft contact is a spring of stiffness m·ω², with ω = kContactStiffness × sub-steps / dt.
float demand_of_load(const Contact& contact, float inverse_mass, bool attached, float dt) {
  return dt / kContactStiffness * std::sqrt(contact.load() * inverse_mass / allowed_depth(contact.size, attached));
}

void classify_edge(Edge& edge, Contact& contact, const Body& a, const Body& b, float dt) {
  // The slop is about a hundredth of the thinner solid, so an approach of 200 slops in a step would cross it.
  const float advance = contact.approach * dt;
  const bool hit = advance > 2 * contact.slop;
  edge.impact = contact.restitution > 0 || advance > 200 * contact.slop ? ImpactClass::Elastic
                : hit                                                   ? ImpactClass::Inelastic
                                                                        : ImpactClass::None;
  // The direct solver has no rows for the contacts among grains or drops, so it could not hold one of them in place.
  if (a.matter != kNone || b.matter != kNone) return;
  const auto [heavy, light] = std::minmax(a.inverse_mass, b.inverse_mass);
  const bool attached = (a.dynamic() && a.attachments > 0) || (b.dynamic() && b.attachments > 0);
  edge.uneven = attached || (heavy > 0 && light > kUnevenMasses * heavy);
  if (edge.uneven || contact.demand > 0) {
    contact.demand =
        std::max(contact.demand * kDemandDecay, edge.uneven ? demand_of_load(contact, heavy + light, attached, dt) : 0);
    edge.overloaded = contact.demand > kFewestSubSteps;
    contact.demand = edge.overloaded ? contact.demand : 0;
    contact.refused = contact.refused && edge.overloaded;
  }
  edge.hit = edge.impact != ImpactClass::None;
  edge.hooked = are_hooked(a, b, contact.normal);
  edge.turning = contact.curves || turns_far(contact, a, contact.lever_a, hit, dt) ||
                 turns_far(contact, b, contact.lever_b, hit, dt);
  edge.wobbles = contact.wobbles && (heavy == 0 || edge.uneven);
  edge.sliding = slides_far(contact, a, b, dt);
  edge.seams = !a.dynamic() && length_squared(b.velocity - a.velocity) * dt * dt > square(contact.recycle_distance) &&
               (contact.triangle != kNone || a.compound || a.outer_radius < kLargestTile * b.outer_radius);
  contact.plain = edge.is_plain();
}

// A mass M at the speed v presses a spring of stiffness m/h² in by v·h·√(M/m), which may be a quarter of the size.
float demand_of_hit(const Contact& contact, float mass_ratio, float dt) {
  return contact.approach * dt * std::sqrt(mass_ratio) / (0.25F * contact.size);
}

}  // namespace mulli
