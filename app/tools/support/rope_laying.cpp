#include "tools/support/rope_laying.hpp"

#include "document/edit/connections.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

using Polyline = std::vector<glm::dvec3>;

constexpr float kLaidRopeRadius = 0.012F;  ///< of a rope that bends round something, m
constexpr float kRopeClearance = 0.02F;    ///< from a body to the middle of such a rope as it is laid, m

double length_of_line(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += glm::distance(line[i - 1], line[i]);
  return length;
}

/// Returns the part of a line beyond a distance along it, m.
Polyline line_beyond(Polyline line, double distance) {
  while (line.size() > 2 && glm::distance(line[0], line[1]) <= distance) {
    distance -= glm::distance(line[0], line[1]);
    line.erase(line.begin());
  }
  line[0] += glm::normalize(line[1] - line[0]) * distance;
  return line;
}

/// The bodies that a rope must go round: all but floors and those that it is tied to.
class RopeObstacles {
 public:
  RopeObstacles(const World& world, const PickPoint& a, const PickPoint& b) : world_(world) {
    for (const PickPoint* end : {&a, &b}) {
      if (const BodyId* body = end->on<BodyId>()) filter_.ignore.push_back(*body);
    }
  }

  [[nodiscard]] bool block(const glm::dvec3& from, const glm::dvec3& to) const {
    const auto distance = static_cast<float>(glm::distance(from, to));
    const auto is_obstacle = [&](const CastHit& hit) {
      const BodyId* body = std::get_if<BodyId>(&hit.target);
      return body != nullptr && !is_floor(world_.get(*body));
    };
    return distance > 1e-6F && std::ranges::any_of(world_.cast_shape_all(Sphere{kRopeClearance}, kNoRotation,
                                                                         {from, to - from, distance}, filter_),
                                                   is_obstacle);
  }

  /// Extends a line to a point: straight, or else up, across and down if there is room for that.
  void lead_over(Polyline& line, const glm::dvec3& to) const {
    constexpr int kMostLifts = 80;
    const glm::dvec3 from = line.back();
    for (int lifts = block(from, to) ? 1 : kMostLifts; lifts < kMostLifts; ++lifts) {
      const glm::dvec3 up(0, 0.04 * lifts, 0);
      if (block(from + up, to + up)) continue;
      if (!block(from, from + up) && !block(to, to + up)) line.insert(line.end(), {from + up, to + up});
      break;
    }
    line.push_back(to);
  }

  /// Sweeps a straight line from each corner along the rest, and makes the next corner where a body stops it. This is
  /// known as string pulling.
  [[nodiscard]] Polyline pulled(const Polyline& line) const {
    const double stride = std::max(double{kRopeClearance}, length_of_line(line) / 400);
    Polyline corners{line.front()};
    glm::dvec3 last = line.front();
    for (std::size_t i = 1; i < line.size(); ++i) {
      const int strides = 1 + static_cast<int>(glm::distance(line[i - 1], line[i]) / stride);
      for (int k = 1; k <= strides; ++k) {
        const glm::dvec3 next = glm::mix(line[i - 1], line[i], static_cast<double>(k) / strides);
        if (last != corners.back() && block(corners.back(), next) && !block(last, next)) corners.push_back(last);
        last = next;
      }
    }
    corners.push_back(line.back());
    return corners;
  }

  /// Cuts each corner off as deeply as the bodies allow.
  [[nodiscard]] Polyline chamfered(const Polyline& line) const {
    constexpr double kStride = 1.0 / 32;
    Polyline cut{line.front()};
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
      const auto toward = [&](std::size_t other, double share) { return glm::mix(line[i], line[other], share); };
      double share = 0;
      while (share < 0.45 && !block(toward(i - 1, share + kStride), toward(i + 1, share + kStride))) share += kStride;
      if (share > 0) cut.push_back(toward(i - 1, share));
      cut.push_back(toward(i + 1, share));
    }
    cut.push_back(line.back());
    return cut;
  }

 private:
  const World& world_;
  QueryFilter filter_;
};

/// Moves a point toward a target until it is outside its body.
PickPoint clear_of_body(const World& world, PickPoint picked, const glm::dvec3& toward) {
  constexpr float kStride = 0.01F;  // m
  const auto inside = [&] {
    return std::ranges::count(world.overlap(Sphere{kStride / 10}, picked.point, kNoRotation), picked.target.value()) >
           0;
  };
  while (picked.on<BodyId>() != nullptr && glm::distance(picked.point, toward) > kStride && inside()) {
    picked.point += glm::normalize(toward - picked.point) * double{kStride};
  }
  return picked;
}

/// The rope leaves one rod's length free at each end of its line. One that bends has shorter rods.
AggregateDef rope_along(const Polyline& line, float load) {
  const bool bends = line.size() > 2;
  const double length = length_of_line(line);
  if (length < 0.1) throw Error("The ends are too close for a rope");
  const auto rods = static_cast<std::uint32_t>(bends ? std::clamp(length / 0.05, 4.0, 120.0)  //
                                                     : std::clamp(length / 0.12, 4.0, 40.0));
  const Polyline rest = line_beyond(line, length / rods);
  AggregateDef def{.type = AggregateType::Rope,
                   .position = rest[0],
                   .size = static_cast<float>(length * (rods - 2) / rods),
                   .mass = rounded(std::max(0.2 * length, load / 20.0)),
                   .count = rods - 2,
                   .pinned = false};
  if (!bends) def.rotation = glm::quat(glm::vec3(1, 0, 0), glm::normalize(glm::vec3(rest[1] - rest[0])));
  if (!bends) return def;
  def.radius = kLaidRopeRadius;
  for (const glm::dvec3& corner : rest) def.path.emplace_back(corner - rest[0]);
  return def;
}

/// Returns the corners of a taut line from `a` to `b`, which passes each body on the same side as the line through
/// `via` does. Where that one goes through a body, it passes over it. m
///
/// Pulling leaves corners where the line was before. Cutting those off, from either end in turn, draws it in to the
/// bodies.
Polyline taut_path(const World& world, const PickPoint& a, const Polyline& via, const PickPoint& b) {
  constexpr int kPasses = 8;
  const RopeObstacles obstacles(world, a, b);
  Polyline line{a.point};
  for (const glm::dvec3& point : via) {
    if (!obstacles.block(point, point + glm::dvec3(0, 1e-3, 0))) obstacles.lead_over(line, point);
  }
  obstacles.lead_over(line, b.point);
  for (int pass = 0; pass < kPasses; ++pass) {
    line = obstacles.chamfered(obstacles.pulled(line));
    std::ranges::reverse(line);
  }
  return line;
}

}  // namespace

// The pointer is on the near side of the body, so the upright plane through the rope's ends is tried first.
glm::dvec3 crest_of(const World& world, const PickPoint& picked, const glm::dvec3& a, const glm::dvec3& b) {
  if (picked.on<BodyId>() == nullptr) return picked.point;
  const glm::dvec3 across = glm::cross(b - a, glm::dvec3(0, 1, 0));
  const glm::dvec3 in_plane =
      picked.point - across * glm::dot(picked.point - a, across) / std::max(glm::dot(across, across), 1e-12);
  const double top = bounds_of(world, owner(*picked.target)).max.y + 4 * kRopeClearance;
  for (const glm::dvec3& place : {in_plane, picked.point}) {
    const Ray down{{place.x, top, place.z}};
    for (const CastHit& hit : world.cast_shape_all(Sphere{2 * kRopeClearance}, kNoRotation, down)) {
      if (hit.target == picked.target) return down.origin - glm::dvec3(0, hit.distance, 0);
    }
  }
  return picked.point;
}

AggregateId add_rope(Document& document, const PickPoint& first, const Polyline& via, const PickPoint& second,
                     float load) {
  const World& world = document.world();
  Polyline line = taut_path(world, first, via, second);
  const PickPoint a = clear_of_body(world, first, line[1]);
  const PickPoint b = clear_of_body(world, second, line[line.size() - 2]);
  std::tie(line.front(), line.back()) = std::pair(a.point, b.point);
  const AggregateDef def = rope_along(line, load);
  const std::array ends{link_end_at(document, a), link_end_at(document, b)};
  const auto made = std::get<AggregateId>(document.edit(Create{"", {def}}).front());
  const std::vector<ParticleId> particles = world.get(made).particles;
  Create connections;
  for (const int end : {0, 1}) {
    const ParticleId particle = end == 0 ? particles.front() : particles.back();
    LinkDef connection = link_between(world, LinkType::Rod, ends.at(end), (end == 0 ? a : b).point, particle, {});
    connection.radius = 0.9F * world.get(particle).radius;
    connection.collide_connected = false;
    connections.definitions.emplace_back(connection);
  }
  document.edit(connections);
  return made;
}

}  // namespace mulli::app
