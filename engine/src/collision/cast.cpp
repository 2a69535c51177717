#include "collision/cast.hpp"

#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/support.hpp"

namespace mulli {
namespace {

/// The part of a line origin + t·travel that is inside every region that has cut it.
class Chord {
 public:
  Chord(const dvec3& origin, const dvec3& travel) : origin_(origin), travel_(travel) {}

  [[nodiscard]] bool hits() const { return enter_ >= 0 && enter_ <= glm::min(leave_, 1.0); }
  [[nodiscard]] double enter() const { return enter_; }
  [[nodiscard]] const dvec3& normal() const { return normal_; }

  void cut_by_plane(const dvec3& normal, double offset) {
    const double height = glm::dot(normal, origin_) - offset;
    const double rate = glm::dot(normal, travel_);
    if (rate < 0) {
      raise(-height / rate, normal);
    } else if (rate > 0 || height > 0) {
      leave_ = glm::min(leave_, rate > 0 ? -height / rate : -1);
    }
  }

  /// By a ball, or by an endless tube along y when `mask` is (1, 0, 1).
  void cut_by_round(const dvec3& centre, double radius, const dvec3& mask) {
    const dvec3 start = (origin_ - centre) * mask;
    const dvec3 step = travel_ * mask;
    const double speed_squared = glm::dot(step, step);
    const double middle = speed_squared > 0 ? -glm::dot(start, step) / speed_squared : 0;
    const dvec3 nearest = start + middle * step;
    const double room = radius * radius - glm::dot(nearest, nearest);
    if (room < 0) {
      leave_ = -1;
    } else if (speed_squared > 0) {
      const double half = std::sqrt(room / speed_squared);
      raise(middle - half, (nearest - half * step) / radius);
      leave_ = glm::min(leave_, middle + half);
    }
  }

  void cut_by_cylinder(const Convex& convex) {
    cut_by_round(dvec3(0), convex.radius, {1, 0, 1});
    cut_by_plane({0, 1, 0}, convex.half.y);
    cut_by_plane({0, -1, 0}, convex.half.y);
  }

 private:
  void raise(double enter, const dvec3& normal) {
    if (enter > enter_) enter_ = enter, normal_ = normal;
  }

  dvec3 origin_;
  dvec3 travel_;
  double enter_ = -kEndless;
  double leave_ = kEndless;
  dvec3 normal_{0};
};

Chord through_capsule(const Chord& line, const Convex& capsule) {
  Chord first = line;
  for (const float end : {-1.0F, 1.0F}) {
    Chord cap = line;
    cap.cut_by_round(end * capsule.half, capsule.radius, dvec3(1));
    if (cap.hits() && (!first.hits() || cap.enter() < first.enter())) first = cap;
  }
  Chord tube = line;
  tube.cut_by_cylinder(capsule);
  return tube.hits() && (!first.hits() || tube.enter() < first.enter()) ? tube : first;
}

Chord through_polytope(Chord chord, const Convex& convex) {
  const Facets facets(convex);
  for (const Polytope::Face& face : facets.faces) {
    // A triangle is widened by its rounding, so that no ray slips between two of them.
    chord.cut_by_plane(face.normal, face.offset + (face.count == 2 ? 1e-5 * convex.outer_radius : 0));
  }
  return chord;
}

}  // namespace

std::optional<ConvexHit> cast_ray(const vec3& origin, const vec3& travel, const Convex& target, const Pose& pose) {
  const glm::dquat to_local = glm::normalize(glm::dquat(glm::conjugate(pose.rotation)));
  const dvec3 start = to_local * (dvec3(origin) - dvec3(pose.position));
  Chord chord(start, to_local * dvec3(travel));
  if (target.type == ConvexType::Sphere) {
    chord.cut_by_round(dvec3(0), target.radius, dvec3(1));
  } else if (target.type == ConvexType::Cylinder) {
    chord.cut_by_cylinder(target);
  } else if (is_polytope(target)) {
    chord = through_polytope(chord, target);
  } else if (distance_to(target, start).distance >= 0) {
    chord = through_capsule(chord, target);
  }
  if (!chord.hits()) return std::nullopt;
  return ConvexHit{static_cast<float>(chord.enter()), vec3(dvec3(origin) + chord.enter() * dvec3(travel)),
                   pose.rotation * vec3(chord.normal())};
}

// The solids cannot touch before the gap along a separating axis has closed, so step to there and look again.
std::optional<ConvexHit> cast_convex(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                                     const Pose& pose) {
  constexpr int kMostSteps = 32;
  Pose now = start;
  const ConvexPair pair{target, pose, moving, now, kUnlimited};
  vec3 normal = normalize_or(start.position - pose.position, vec3(0, 1, 0));
  float fraction = 0;
  for (int step = 0;; ++step) {
    const Separation separation = separate_convex(pair, normal);
    normal = separation.normal;
    const float approach = -glm::dot(travel, normal);
    if (separation.distance >= 0 && approach <= 0) return std::nullopt;
    const float next = separation.distance > 0 ? fraction + separation.distance / approach : fraction;
    if (next > 1) return std::nullopt;
    if (separation.distance < 0.05F * pair.slack() || next == fraction || step == kMostSteps) {
      return ConvexHit{fraction, separation.deepest->position - normal * (0.5F * separation.distance), normal};
    }
    fraction = next;
    now.position = start.position + fraction * travel;
  }
}

}  // namespace mulli
