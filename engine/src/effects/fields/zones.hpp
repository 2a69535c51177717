#pragma once

#include <mulli/zone.hpp>

#include "core/rng.hpp"
#include "dynamics/bodies/body.hpp"
#include "geometry/surface_sampling.hpp"

#include <array>

namespace mulli {

/// The pose and velocity of an emitter or a field.
struct EffectFrame {
  dvec3 position{0};  ///< m
  quat rotation = kNoRotation;
  vec3 velocity{0};  ///< m/s
  vec3 spin{0};      ///< rad/s
  /// Its offset from the centre of mass of the body that it is attached to, in that body's axes, m.
  vec3 anchor{0};
  const Geometry* geometry = nullptr;  ///< that body's geometry
};

template <class Def>
EffectFrame effect_frame(const Def& def, const Pool<Body>& bodies, const std::vector<BodyDetails>& details) {
  if (!def.body) return {def.position};
  const Body& body = bodies[def.body.index];
  const vec3 arm = body.rotation * def.anchor;
  return {body.position + dvec3(arm), body.rotation, body.velocity_at(arm),
          body.angular_velocity,      def.anchor,    details[def.body.index].geometry.get()};
}

/// Samples points uniformly by area on a body's surface.
class SurfaceSampler {
 public:
  explicit SurfaceSampler(std::shared_ptr<const Geometry> geometry);

  [[nodiscard]] const Geometry* geometry() const { return geometry_.get(); }
  /// A random point, relative to the centre of mass and in the body's axes.
  [[nodiscard]] SurfacePoint sample(Rng& rng) const;

 private:
  struct Piece {
    double area_so_far = 0;  ///< the cumulative area, including this piece, m²
    std::size_t part = 0;
    SurfacePiece surface;
  };

  std::shared_ptr<const Geometry> geometry_;
  std::vector<Piece> pieces_;
};

/// A zone as one of a few solids. Flat and thin zones have a size of zero in some direction.
struct Region {
  enum class Form : std::uint8_t { Ball, Tube, Cone, Box, Body };

  Form form = Form::Ball;
  Pose pose;        ///< the pose of its local frame
  vec3 half{0};     ///< a box's half extents; y is half a tube's length, or all of a cone's; m
  float outer = 0;  ///< the outer radius; for a body, the distance from its surface; m
  float inner = 0;  ///< the inner radius, m
  const Geometry* geometry = nullptr;

  Region() = default;
  /// Builds the region in the local coordinates of `frame`.
  Region(const Zone& zone, const EffectFrame& frame);
  /// Builds the region in world axes, relative to `origin`.
  Region(const Zone& zone, const EffectFrame& frame, const dvec3& origin);

  [[nodiscard]] bool is_point() const { return form == Form::Ball && outer == 0; }
  /// Samples a point uniformly in the region. `surface` is used only for Form::Body.
  [[nodiscard]] SurfacePoint sample(Rng& rng, const SurfaceSampler* surface) const;
  /// Whether a segment ends in the region, or crosses its middle plane inside it. The second test catches a particle
  /// that passes through a flat region.
  [[nodiscard]] bool hit_by_segment(const vec3& start, const vec3& end) const;
  /// Whether the region contains a point that is given in the region's frame.
  [[nodiscard]] bool contains(const vec3& local) const;
};

}  // namespace mulli
