#include "dynamics/contacts/contact.hpp"

#include "core/float4.hpp"
#include "dynamics/contacts/coherence.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A manifold is reused while the shapes have moved and turned by less than these.
constexpr float kRecycleDistance = 0.01F;  // over the smaller inner radius; it equals the least slop
constexpr float kRecycleAngle = 0.004F;    // rad

/// Returns the squares of how far a pair has moved since it was measured (m) and will move in this step (m), and of how
/// far each body has turned and will turn (rad). Two unit quaternions differ by half the small angle between them.
[[gnu::always_inline]] inline Float4 squared_motions(const Pair& pair, const Body& a, const Body& b, float dt) {
  const auto squares = [](Float4 lanes) { return lanes * lanes; };
  const auto lanes_of = [](const quat& q) { return Float4{q.x, q.y, q.z, q.w}; };
  const auto turn = [&](const Body& body, const quat& measured) {
    return squares(2 * (lanes_of(body.rotation) - lanes_of(measured))) + squares(to_lanes(body.angular_velocity) * dt);
  };
  return lane_sums(squares(to_lanes(vec3(a.position - b.position)) - to_lanes(pair.measured_offset)),
                   squares((to_lanes(a.velocity) - to_lanes(b.velocity)) * dt), turn(a, pair.measured_a),
                   turn(b, pair.measured_b));
}

/// Projects a manifold into the plane of a planar world, where nothing can separate along z. A normal that is nearly
/// along z would need a huge push in the plane, so it gives no contact.
void project_to_plane(Manifold& manifold) {
  const float in_plane = glm::length(vec2(manifold.normal));
  if (in_plane < 0.3F) {
    manifold.count = 0;
    return;
  }
  manifold.normal = vec3(vec2(manifold.normal) / in_plane, 0);
  for (ManifoldPoint& point : manifold.points) point.separation /= in_plane;
}

/// Snaps a normal that is nearly one of a static box's face normals to that normal. A body that lies across the edge of
/// a floor tile sinks unevenly, so its own face can win the separating axis test, and that tilt would push it along a
/// flat floor.
void snap_to_face(Manifold& manifold, const quat& box_rotation) {
  constexpr float kSinkingTilt = 0.003F;  // rad
  const vec3 local = glm::conjugate(box_rotation) * manifold.normal;
  const vec3 face = glm::round(local);
  if (length_squared(local - face) < square(kSinkingTilt)) manifold.normal = box_rotation * face;
}

/// The centre of the manifold. Points more than one slop farther off than the nearest count for less, and from two for
/// nothing, so that friction acts where the load will be.
vec3 centre_of(const Manifold& manifold, float slop) {
  float nearest = kHuge;
  for (int i = 0; i < manifold.count; ++i) nearest = std::min(nearest, manifold.points[i].separation);
  vec3 sum(0);
  float total = 0;
  for (int i = 0; i < manifold.count; ++i) {
    const float weight = std::clamp(2 - (manifold.points[i].separation - std::max(nearest, 0.0F)) / slop, 0.0F, 1.0F);
    sum += weight * manifold.points[i].position;
    total += weight;
  }
  return sum / total;
}

/// Warm starting: each earlier point passes its force to the nearest new one, so the total survives any change of
/// points. Nothing is passed on if the normal has turned by over 45°.
void warm_start(Contact& contact, const ContactConstraint& earlier, const Manifold& manifold, float size,
                std::uint32_t step) {
  const std::array<std::uint32_t, 4> found = contact.found;
  contact.found.fill(step);
  if (earlier.count == 0 || glm::dot(earlier.normal, manifold.normal) < 0.7F) return;
  for (int old = 0; old < earlier.count; ++old) {
    const vec3 place = earlier.arm_b + earlier.offset(old);
    const auto away = [&](int i) { return length_squared(manifold.points[i].position - place); };
    int nearest = 0;
    for (int i = 1; i < manifold.count; ++i) nearest = away(i) < away(nearest) ? i : nearest;
    contact.force[nearest] += earlier.force[old];
    if (away(nearest) < square(0.5F * size)) contact.found[nearest] = std::min(contact.found[nearest], found[old]);
  }
  contact.friction_force = earlier.friction_force;
  contact.twist_torque = earlier.twist_torque;
  contact.rolling_torque = earlier.rolling_torque;
}

/// Copies a manifold into the constraint, with each separation taken back to the start of the step. Returns whether any
/// point can come within the margin in this step.
bool place_points(Contact& contact, const Manifold& manifold, const TimeOfImpact& impact, float dt) {
  const vec3 centre = centre_of(manifold, impact.slop());
  contact.normal = manifold.normal;
  contact.tangent = perpendicular(manifold.normal);
  contact.arm_a = centre - impact.body_a().position;
  contact.arm_b = centre;
  const vec3 bitangent = glm::cross(contact.normal, contact.tangent);
  bool near = false;
  for (int i = 0; i < manifold.count; ++i) {
    const ManifoldPoint& point = manifold.points[i];
    const float closing = impact.closing_speed(point.position, manifold.normal);
    contact.u[i] = glm::dot(point.position - centre, contact.tangent);
    contact.v[i] = glm::dot(point.position - centre, bitangent);
    contact.separation[i] = point.separation + closing * impact.time();
    near = near || contact.separation[i] - std::max(closing, 0.0F) * dt < impact.margin();
    if (contact.force[i] == 0) contact.approach = std::max(contact.approach, closing);
  }
  return near;
}

/// Whether a cylinder stands on its rim, and turns so that the rim's lowest point leaves the path of the contact, whose
/// arm is fixed for a step. Lifting the rim back would add energy. With c the cosine between the axis and the normal,
/// the rim reaches down by s = r·√(1 − c²) + h·|c|, and the contact misses s″·dt²/2 of that.
bool wobbles(const ContactShape& shape, const Contact& contact, float dt) {
  constexpr float kMaxError = 2e-4F;  // over the size
  const Convex& cylinder = shape.part.convex;
  if (cylinder.type != ConvexType::Cylinder) return false;
  const vec3& spin = shape.body.angular_velocity;
  const vec3 axis = shape.body.rotation * (shape.part.pose.rotation * vec3(0, 1, 0));
  const float cosine = glm::dot(axis, contact.normal);
  const float sine = glm::length(glm::cross(axis, contact.normal));
  if (2 * std::min(std::abs(cosine) * cylinder.half.y, sine * cylinder.radius) < contact.slop) return false;
  const vec3 axis_rate = glm::cross(spin, axis);
  const float slope = std::copysign(cylinder.half.y, cosine) - cylinder.radius * cosine / sine;
  const float acceleration = slope * glm::dot(glm::cross(spin, axis_rate), contact.normal) -
                             cylinder.radius * square(glm::dot(axis_rate, contact.normal)) / (sine * sine * sine);
  return std::abs(acceleration) * dt * dt / 2 > kMaxError * contact.size;
}

/// Whether a one-way body lets the other shape through. It stops only a shape that meets its top and has not sunk in,
/// and goes on stopping it from then on. `outward` is the normal that points out of the body.
bool lets_through(const Body& body, const vec3& outward, const TimeOfImpact& impact, bool was_stopped) {
  if (!body.one_way) return false;
  return glm::dot(outward, body.rotation * vec3(0, 1, 0)) < kOneWayCosine ||
         (!was_stopped && impact.manifold().distance < -impact.margin());
}

float rolling_radius(const ContactShape& shape) {
  return shape.body.dynamic() && !shape.body.particle ? shape.part.convex.inner_radius : 0;
}

/// Returns nothing if both modes are the default.
std::optional<float> combined(float a, Combine mode_a, float b, Combine mode_b) {
  const Combine first = std::min(mode_a, mode_b);
  switch (first == Combine::Default ? std::max(mode_a, mode_b) : first) {
    case Combine::Average: return (a + b) / 2;
    case Combine::Minimum: return std::min(a, b);
    case Combine::Maximum: return std::max(a, b);
    case Combine::Multiply: return a * b;
    case Combine::Default: break;
  }
  return std::nullopt;
}

void combine_surfaces(Contact& contact, const ContactShape& a, const ContactShape& b) {
  const vec2 grip(friction_of(a.part, a.body), friction_of(b.part, b.body));
  const vec2 bounce(restitution_of(a.part, a.body), restitution_of(b.part, b.body));
  contact.friction =
      combined(grip.x, a.body.friction_combine, grip.y, b.body.friction_combine).value_or(std::sqrt(grip.x * grip.y));
  contact.restitution = combined(bounce.x, a.body.restitution_combine, bounce.y, b.body.restitution_combine)
                            .value_or(std::max(bounce.x, bounce.y));
  if (a.body.sticky || b.body.sticky) contact.restitution = 0;
  const float radius = b.body.dynamic() ? rolling_radius(b) : rolling_radius(a);
  contact.rolling_arm = std::max(rolling_resistance_of(a.part, a.body), rolling_resistance_of(b.part, b.body)) * radius;
}

}  // namespace

// The angle so far plus that of this step, a + b, is at most √(2(a² + b²)).
bool stays_apart(const Pair& pair, const Body& a, const Body& b, const ContactSettings& settings) {
  if (pair.clearance == 0 || (settings.any_edited && (a.edited || b.edited))) return false;
  const Float4 moves =
      sqrt4(squared_motions(pair, a, b, settings.dt) * Float4{1, 1, 2, 2}) * Float4{1, 1, pair.lever_a, pair.lever_b};
  return (moves[0] + moves[1]) + (moves[2] + moves[3]) < pair.clearance;
}

bool can_recycle(const Pair& pair, const Body& a, const Body& b, const ContactSettings& settings) {
  if (settings.any_edited && (a.edited || b.edited)) return false;
  const Float4 squares = squared_motions(pair, a, b, settings.dt);
  const float limit = square(pair.recycle_distance);
  const auto steady = [&](float turned, float lever) {
    return lever == 0 || (turned < square(kRecycleAngle) && turned * square(lever) < limit);
  };
  return squares[0] + squares[1] < limit && steady(squares[2], pair.lever_a) && steady(squares[3], pair.lever_b);
}

SurfaceDistance distance_after(const ContactShape& shape, const Body& particle, float time) {
  const Body& solid = shape.body;
  const Pose pose =
      Pose{solid.velocity * time, rotation_by(solid.angular_velocity * time) * solid.rotation} * shape.part.pose;
  const vec3 centre = vec3(particle.position - solid.position) + particle.velocity * time;
  const SurfaceDistance surface = distance_to(shape.part.convex, pose.to_local(centre));
  return {surface.distance, pose.rotation * surface.normal};
}

void measure(Contact& contact, const ContactShape& a, const ContactShape& b, const ContactSettings& settings) {
  const bool coherent = settings.mode == ContactMode::Coherent;
  const bool loaded = contact.load() > 0;
  contact.approach = 0;
  contact.struck = 0;
  TimeOfImpact impact(a, b, settings, contact.axis);
  const bool apart = impact.manifold().count == 0 && !contact.sensor;
  contact.clearance = apart ? std::max(impact.manifold().distance - impact.margin(), 0.0F) : 0;
  if (!loaded) impact.advance();
  contact.slop = impact.slop();
  contact.recycle_distance = coherent || contact.sensor ? 0 : kRecycleDistance * impact.size();
  contact.measured_a = a.body.rotation;
  contact.measured_b = b.body.rotation;
  contact.measured_offset = a.body.position - b.body.position;
  contact.lever_a = a.lever;
  contact.lever_b = b.lever;
  contact.round_a = a.part.convex.type == ConvexType::Sphere;
  contact.round_b = b.part.convex.type == ConvexType::Sphere;
  if (contact.sensor) {
    contact.sensed = impact.manifold().distance <= 0.1F * impact.slop();
    return;
  }
  if (contact.count == 0 && impact.manifold().count == 0) return;

  Manifold manifold = coherent ? accumulate_points(contact, impact) : impact.manifold();
  if (!a.body.dynamic() && a.part.convex.type == ConvexType::Box)
    snap_to_face(manifold, impact.body_a().rotation * a.part.pose.rotation);
  if (settings.planar) project_to_plane(manifold);
  const ContactConstraint earlier = contact;
  static_cast<ContactConstraint&>(contact) = ContactConstraint{};
  if (manifold.count == 0 || lets_through(a.body, manifold.normal, impact, earlier.count > 0) ||
      lets_through(b.body, -manifold.normal, impact, earlier.count > 0))
    return;
  warm_start(contact, earlier, manifold, impact.size(), settings.step);
  if (!place_points(contact, manifold, impact, settings.dt) || (!loaded && impact.is_ghost_collision())) {
    contact.force = {};
    return;
  }
  contact.count = manifold.count;
  contact.clearance = 0;
  contact.size = impact.size();
  contact.wobbles = loaded && (wobbles(a, contact, settings.dt) || wobbles(b, contact, settings.dt));
  combine_surfaces(contact, a, b);
}

}  // namespace mulli
