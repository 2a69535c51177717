// A quasi-steady model of the air on a convex part. The part is cut into elements, as a blade is in blade element
// theory, and each element meets the air at its own velocity. Along each of the part's axes there is the drag of a
// bluff body. A thin part also has the normal force of a flat wing, until it stalls.
#include "dynamics/bodies/aerodynamics.hpp"

#include "geometry/mass.hpp"
#include "geometry/polytope.hpp"

#include <algorithm>

namespace mulli {
namespace {

// These are drag coefficients on the frontal area, at the Reynolds numbers of everyday things.
constexpr float kFlatDrag = 1.1F;
constexpr float kRoundDrag = 0.47F;
/// The skin friction of the two faces of a thin part, on the area of one.
constexpr float kSkinFriction = 0.01F;
/// Half of the lift is lost at an angle of attack with this sine, which is 16°.
constexpr float kStallSine = 0.28F;

/// The strips along a part's longest axis, as offsets and shares of its length. They are the two-point Gauss rule on
/// each half, which is exact for the cubic moment of a blade that turns about its middle or its end.
constexpr std::array kStrips{-0.39433757F, -0.10566243F, 0.10566243F, 0.39433757F};
constexpr float kStripShare = 0.25F;
/// The two elements across a strip lie this share of its width from the middle, by the same rule.
constexpr float kAcross = 0.28867513F;

/// Returns the drag coefficient times the frontal area along each of a convex shape's axes, m².
vec3 drag_areas(const Convex& convex, const vec3& size) {
  const vec3 faces(size.y * size.z, size.z * size.x, size.x * size.y);
  const float disc = kPi * square(convex.radius);
  const float side = kFlatDrag * 4 * convex.radius * convex.half.y;
  if (kind_of(convex).rounded) return kRoundDrag * disc + vec3(side, 0, side);
  if (convex.type == ConvexType::Cylinder) return {side, kFlatDrag * disc, side};
  if (convex.type == ConvexType::Box) return kFlatDrag * faces;
  vec3 projected(0);
  const PolytopeView polytope(convex);
  for (const Polytope::Face& face : polytope.faces) {
    vec3 twice_area(0);
    for (std::uint32_t i = 0; i < face.count; ++i)
      twice_area += glm::cross(polytope.corner(face, i), polytope.corner(face, (i + 1) % face.count));
    projected += glm::abs(twice_area) / 4.0F;  // Half of the faces look each way.
  }
  return kFlatDrag * projected;
}

/// Adds the load on one convex part.
class PartInAir {
 public:
  PartInAir(const Part& part, float density, const vec3& velocity, const vec3& spin, AirLoad& load)
      : part_(part),
        axes_(glm::mat3_cast(part.pose.rotation)),
        half_density_(density / 2),
        velocity_(velocity),
        spin_(spin),
        load_(load) {
    const Aabb box = bounds(part.convex, Pose{});
    size_ = box.upper - box.lower;
    std::ranges::stable_sort(order_, {}, [&](int axis) { return size_[axis]; });
    drag_areas_ = drag_areas(part.convex, size_);
    // A part that is under a quarter as thick as it is wide is a wing, and one that is over half as thick is none.
    thinness_ = std::clamp(2 - 4 * size_[order_[0]] / size_[order_[1]], 0.0F, 1.0F);
    area_ = drag_areas_[order_[0]] / kFlatDrag;
    for (const int axis : {order_[1], order_[2]}) drag_areas_[axis] += kSkinFriction * thinness_ * area_;
  }

  void add() {
    if (part_.convex.type == ConvexType::Sphere) return add_drag(part_.pose.position, 1);
    const vec3 across = axes_[order_[1]] * (kAcross * size_[order_[1]]);
    for (const float offset : kStrips) {
      const vec3 centre = part_.pose.position + axes_[order_[2]] * (offset * size_[order_[2]]);
      add_drag(centre - across, kStripShare / 2);
      add_drag(centre + across, kStripShare / 2);
      if (thinness_ > 0) add_lift(centre);
    }
  }

 private:
  [[nodiscard]] vec3 velocity_at(const vec3& point) const { return velocity_ + glm::cross(spin_, point); }

  /// Resists the velocity of a point along a direction, with `resistance` in N·s/m. The force acts `shift` away (m).
  void resist(const vec3& point, const vec3& direction, float resistance, const vec3& shift) {
    const vec3 force = direction * (-resistance * glm::dot(velocity_at(point), direction));
    load_.force += force;
    load_.torque += glm::cross(point + shift, force);
    const vec3 lever = glm::cross(point, direction);
    const Spatial row{direction.x, direction.y, direction.z, lever.x, lever.y, lever.z};
    for (int i = 0; i < 6; ++i) {
      for (int j = 0; j < 6; ++j) load_.resistance[i][j] += resistance * row[i] * row[j];
    }
  }

  void add_drag(const vec3& point, float share) {
    const float flux = half_density_ * glm::length(velocity_at(point)) * share;
    for (int axis = 0; axis < 3; ++axis) resist(point, axes_[axis], flux * drag_areas_[axis], vec3(0));
  }

  // The normal force is ½ρv²·S·a·sin α·cos α, with Helmbold's slope a for the aspect ratio, and acts at the quarter
  // chord. The drag across the part has already given kFlatDrag·sin α of that at the middle of the chord.
  void add_lift(const vec3& centre) {
    const vec3& normal = axes_[order_[0]];
    const vec3 velocity = velocity_at(centre);
    const vec3 level = velocity - normal * glm::dot(velocity, normal);
    const float level_speed = glm::length(level);
    if (level_speed < 1e-6F) return;
    const vec3 forward = level / level_speed;
    const float span = std::abs(glm::dot(forward, axes_[order_[1]])) * size_[order_[2]] +
                       std::abs(glm::dot(forward, axes_[order_[2]])) * size_[order_[1]];
    const float aspect = span * span / area_;
    const float slope = 2 * kPi * aspect / (2 + std::sqrt(aspect * aspect + 4));  // 1/rad
    const float speed = glm::length(velocity);
    const float stall = square(glm::dot(velocity, normal) / (speed * kStallSine));
    const float attached = thinness_ / (1 + stall * stall * stall);
    const float whole = attached * half_density_ * area_ * kStripShare * slope * level_speed;
    const float added = whole * (1 - kFlatDrag * speed / (slope * level_speed));
    if (added <= 0) return;
    const vec3 to_quarter_chord = forward * (area_ / span / 4);
    resist(centre, normal, added, to_quarter_chord);
    load_.torque += glm::cross(to_quarter_chord, normal * ((added - whole) * glm::dot(velocity, normal)));
  }

  const Part& part_;
  mat3 axes_;
  float half_density_;  ///< kg/m³
  vec3 velocity_;       ///< of the body's centre of mass, m/s
  vec3 spin_;           ///< rad/s
  AirLoad& load_;
  vec3 size_{0};                       ///< along the part's axes, m
  std::array<int, 3> order_{0, 1, 2};  ///< its axes, from the shortest to the longest
  vec3 drag_areas_{0};                 ///< m²
  float thinness_ = 0;
  float area_ = 0;  ///< of its planform, m²
};

}  // namespace

AirLoad air_load(const Geometry& geometry, float density, const vec3& velocity, const vec3& spin) {
  AirLoad load;
  for (const Part& part : geometry.parts) PartInAir(part, density, velocity, spin, load).add();
  return load;
}

Displacement displacement_of(const Geometry& geometry) {
  double volume = 0;
  dvec3 moment(0);
  for (const Part& part : geometry.parts) {
    const double own = kind_of(part.convex).mass(part.convex).volume;
    volume += own;
    moment += own * dvec3(part.pose.position);
  }
  // The pieces of a mesh may overlap, and its own volume is known.
  return {geometry.fixed != nullptr ? geometry.volume : static_cast<float>(volume),
          volume > 0 ? moment / volume : moment};
}

}  // namespace mulli
