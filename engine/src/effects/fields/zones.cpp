#include "effects/fields/zones.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Newton's method, starting from x^(5/16). std::cbrt is avoided because its last bit differs between systems.
float cube_root(float x) {
  if (x < 1e-9F) return 0;
  float root = std::sqrt(std::sqrt(x));
  root *= std::sqrt(std::sqrt(root));
  for (int step = 0; step < 4; ++step) root = (2 * root + x / (root * root)) / 3;
  return root;
}

SurfacePoint sample_box(const vec3& half, Rng& rng) {
  vec3 unit;
  for (int axis = 0; axis < 3; ++axis) unit[axis] = rng.signed_unit();
  return {unit * half, half.y == 0 ? vec3(0, 1, 0) : normalize_or(unit * half, vec3(0, 1, 0))};
}

}  // namespace

SurfaceSampler::SurfaceSampler(std::shared_ptr<const Geometry> geometry) : geometry_(std::move(geometry)) {
  double area = 0;
  for (std::size_t index = 0; index < geometry_->part_count(); ++index) {
    const Convex convex = geometry_->part(index).convex;
    for (const SurfacePiece& piece : kind_of(convex).surface_pieces(convex))
      pieces_.push_back({area += piece.area, index, piece});
  }
}

SurfacePoint SurfaceSampler::sample(Rng& rng) const {
  const double area = rng.unit() * pieces_.back().area_so_far;
  const Piece& piece = *std::ranges::upper_bound(pieces_.begin(), pieces_.end() - 1, area, {}, &Piece::area_so_far);
  const Part part = geometry_->part(piece.part);
  const SurfacePoint sampled = piece.surface.sample(part.convex, piece.surface, rng);
  return {part.pose.apply(sampled.point), part.pose.rotation * sampled.normal};
}

Region::Region(const Zone& zone, const EffectFrame& frame) : pose{zone.position, glm::normalize(zone.rotation)} {
  const float skin = zone.thickness / 2;
  const auto set = [&](Form solid, float from, float to, float height) {
    form = solid;
    inner = std::max(from, 0.0F);
    outer = to;
    half.y = height;
  };
  switch (zone.type) {
    case ZoneType::Point: set(Form::Ball, 0, skin, 0); break;
    case ZoneType::Line: set(Form::Tube, 0, skin, zone.length / 2); break;
    case ZoneType::Disc: set(Form::Tube, 0, zone.radius, skin); break;
    case ZoneType::Ring: set(Form::Tube, zone.radius - skin, zone.radius + skin, skin); break;
    case ZoneType::Sphere: set(Form::Ball, 0, zone.radius, 0); break;
    case ZoneType::Shell: set(Form::Ball, zone.radius - skin, zone.radius + skin, 0); break;
    case ZoneType::Cone: set(Form::Cone, 0, zone.radius, zone.length); break;
    case ZoneType::Cylinder: set(Form::Tube, 0, zone.radius, zone.length / 2); break;
    case ZoneType::Rectangle:
    case ZoneType::Box:
      half = zone.size / 2.0F;
      set(Form::Box, 0, 0, zone.type == ZoneType::Box ? half.y : skin);
      break;
    case ZoneType::Surface:
      set(Form::Body, 0, skin, 0);
      pose = {-frame.anchor};
      geometry = frame.geometry;
      break;
  }
}

Region::Region(const Zone& zone, const EffectFrame& frame, const dvec3& origin) : Region(zone, frame) {
  pose = Pose{frame.position - origin, frame.rotation} * pose;
}

// Radii are sampled by inverting the cumulative volume: a cube root in a ball or cone, and a square root in a disc.
SurfacePoint Region::sample(Rng& rng, const SurfaceSampler* surface) const {
  SurfacePoint sampled;
  const float hollow = outer > 0 ? inner / outer : 0;
  if (form == Form::Ball) {
    sampled.normal = draw_direction(rng);
    sampled.point = sampled.normal * (outer * cube_root(glm::mix(hollow * hollow * hollow, 1.0F, rng.unit())));
  } else if (form == Form::Tube) {
    sampled.normal = draw_heading(rng);
    sampled.point = sampled.normal * (outer * std::sqrt(glm::mix(hollow * hollow, 1.0F, rng.unit())));
    sampled.point.y = half.y * rng.signed_unit();
  } else if (form == Form::Cone) {
    const vec3 heading = draw_heading(rng);
    const vec3 on_base = heading * (outer * std::sqrt(rng.unit())) + vec3(0, half.y, 0);
    sampled = {on_base * cube_root(rng.unit()), normalize_or(on_base, vec3(0, 1, 0))};
  } else if (form == Form::Box) {
    sampled = sample_box(half, rng);
  } else {
    sampled = surface->sample(rng);
    sampled.point += sampled.normal * (outer * rng.unit());
  }
  return {pose.apply(sampled.point), pose.rotation * sampled.normal};
}

bool Region::hit_by_segment(const vec3& start, const vec3& end) const {
  const vec3 from = pose.to_local(start);
  const vec3 to = pose.to_local(end);
  return contains(to) ||
         ((from.y < 0) != (to.y < 0) && contains(glm::mix(from, to, from.y / (from.y - to.y)) * vec3(1, 0, 1)));
}

bool Region::contains(const vec3& local) const {
  const float across = glm::length(vec2(local.x, local.z));
  switch (form) {
    case Form::Ball: return glm::length(local) >= inner && glm::length(local) <= outer;
    case Form::Tube: return across >= inner && across <= outer && std::abs(local.y) <= half.y;
    case Form::Cone: return local.y >= 0 && local.y <= half.y && across * half.y <= local.y * outer;
    case Form::Box: return max_component(glm::abs(local) - half) <= 0;
    case Form::Body: break;
  }
  if (length_squared(local) > square(geometry->outer_radius + outer)) return false;
  bool near = false;
  geometry->each_part_in(grown({local, local}, outer), [&](const Part& part) {
    near = near || distance_to(part.convex, part.pose.to_local(local)).distance <= outer;
  });
  return near;
}

}  // namespace mulli
