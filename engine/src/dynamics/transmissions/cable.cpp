// The path of a cable, and its rows. The value of a span is the length of its strands, plus the arcs from where it
// meets its wheels to a mark that is fixed on each. A wheel that turns thus takes cable from one span and gives it to
// the next.
#include "dynamics/transmissions/transmission.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A point of contact that is off by a small angle tilts the strand by only the square of that angle, so the common
/// tangent of two wheels is found to double precision within this many passes.
constexpr int kTangentPasses = 5;

/// A waypoint in the world. An end or an eyelet is a wheel with no radius.
struct Wheel {
  Wheel(const Waypoint& point, std::span<const BodyPose> poses)
      : body(point.mount.body), radius(point.radius), centre(position_of(point.mount, poses)) {
    if (radius == 0) return;
    const glm::dmat3 axes = axes_of(point.mount, poses);
    axis = axes[1] * point.side;
    mark = axes[2];
  }

  /// Returns the unit vector from the centre to where a strand from `far` arrives (`sense` is 1), or where one to `far`
  /// leaves (−1). A point within the rim has no tangent, and gets the nearest point of the rim.
  [[nodiscard]] dvec3 tangent_normal(const dvec3& far, double sense) const {
    if (radius == 0) return dvec3(0);
    const dvec3 level = far - centre - axis * glm::dot(far - centre, axis);
    const double distance = glm::length(level);
    if (distance < 1e-9 * radius) return mark;
    const double cosine = std::min(radius / distance, 1.0);
    return (level * cosine + glm::cross(axis, level) * (sense * std::sqrt(1 - cosine * cosine))) / distance;
  }

  [[nodiscard]] dvec3 rim(const dvec3& normal) const { return centre + radius * normal; }

  [[nodiscard]] double angle_of(const dvec3& normal) const {
    return arc_tangent(glm::dot(normal, glm::cross(axis, mark)), glm::dot(normal, mark));
  }

  [[nodiscard]] dvec3 normal_at(double angle) const {
    const glm::dvec2 unit = cos_sin(angle);
    return mark * unit.x + glm::cross(axis, mark) * unit.y;
  }

  std::uint32_t body;
  double radius;  ///< m
  dvec3 centre;   ///< m
  dvec3 axis{0};  ///< about which the cable goes anticlockwise
  dvec3 mark{0};  ///< the direction from which angles are measured
};

/// A strand may meet a wheel at a fleet angle α out of its plane. As the point of contact then moves by ds along the
/// rim, the arc changes by ds and the strand by only ds·cos α. The point moves by r·(n·w)/l, with w the velocity of the
/// far end against the wheel, n the normal at the point, and l the strand's length within the plane.
void add_fleet_terms(const Wheel& wheel, const dvec3& normal, std::uint32_t far_body, const dvec3& far,
                     std::span<const BodyPose> poses, Measurement& out) {
  if (wheel.radius == 0) return;
  const dvec3 strand = far - wheel.rim(normal);
  const double in_plane = std::abs(glm::dot(strand, glm::cross(wheel.axis, normal)));
  if (in_plane < 0.01 * wheel.radius) return;
  const dvec3 along = normal * ((1 - in_plane / glm::length(strand)) * wheel.radius / in_plane);
  const std::uint32_t row = count_of(out.values) - 1;
  out.terms.push_back(term_at(row, wheel.body, poses, far, along));
  out.terms.push_back(term_at(row, far_body, poses, far, -along));
}

/// Adds the strand between two waypoints to the last row. Returns the normals at which it leaves and arrives.
std::pair<dvec3, dvec3> add_strand(const Wheel& from, const Wheel& to, std::span<const BodyPose> poses,
                                   Measurement& out) {
  dvec3 leaving(0);
  dvec3 arriving(0);
  for (int pass = from.radius > 0 && to.radius > 0 ? kTangentPasses : 1; pass > 0; --pass) {
    leaving = from.tangent_normal(to.rim(arriving), -1);
    arriving = to.tangent_normal(from.rim(leaving), 1);
  }
  const Measurement::Strand strand{count_of(out.values) - 1, from.rim(leaving), to.rim(arriving)};
  const double length = glm::distance(strand.from, strand.to);
  const dvec3 direction = length > 1e-9 ? (strand.to - strand.from) / length : dvec3(0);
  out.strands.push_back(strand);
  out.values.back() += length;
  out.terms.push_back(term_at(strand.row, from.body, poses, strand.from, -direction));
  out.terms.push_back(term_at(strand.row, to.body, poses, strand.to, direction));
  add_fleet_terms(from, leaving, to.body, strand.to, poses, out);
  add_fleet_terms(to, arriving, from.body, strand.from, poses, out);
  return {leaving, arriving};
}

}  // namespace

void measure_cable(std::span<const Waypoint> path, std::span<const BodyPose> poses, std::span<const double> earlier,
                   Measurement& out) {
  out.angles.assign(2 * path.size(), 0);
  Wheel from(path[0], poses);
  for (std::size_t index = 1; index < path.size(); ++index) {
    const Wheel to(path[index], poses);
    const auto [leaving, arriving] = add_strand(from, to, poses, out);
    const std::size_t arrival = 2 * index;
    if (from.radius > 0) {
      const double wrap = earlier.empty() ? path[index - 1].wrap : earlier[arrival - 1] - earlier[arrival - 2];
      out.angles[arrival - 1] = unwrapped(from.angle_of(leaving), out.angles[arrival - 2] + wrap);
      out.values.back() += from.radius * out.angles[arrival - 1];
    }
    if (to.radius > 0) {
      const double estimate = earlier.empty() ? 0 : earlier[arrival] - glm::dot(dvec3(poses[to.body].turn), to.axis);
      out.angles[arrival] = unwrapped(to.angle_of(arriving), estimate);
      out.values.back() -= to.radius * out.angles[arrival];
      out.values.push_back(0);
    }
    from = to;
  }
}

std::vector<dvec3> cable_points(std::span<const Waypoint> path, std::span<const BodyPose> poses,
                                const Measurement& measured) {
  constexpr double kLongestPiece = glm::pi<double>() / 18;  // rad
  std::vector<dvec3> points{measured.strands[0].from};
  for (std::size_t index = 1; index < path.size(); ++index) {
    points.push_back(measured.strands[index - 1].to);
    const Wheel wheel(path[index], poses);
    const double wrap = measured.wrap(index);
    const auto pieces = static_cast<int>(std::ceil(std::abs(wrap) / kLongestPiece));
    for (int piece = 1; piece <= pieces; ++piece)
      points.push_back(wheel.rim(wheel.normal_at(measured.angles[2 * index] + wrap * piece / pieces)));
  }
  return points;
}

}  // namespace mulli
