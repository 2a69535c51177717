#pragma once

#include <mulli/zone.hpp>

#include "core/rng.hpp"
#include "dynamics/bodies/body.hpp"
#include "geometry/surface_sampling.hpp"

#include <array>

namespace mulli {

/// Where an emitter or a field is, and how it moves.
struct Seat {
  dvec3 place{0};  ///< m
  quat rotation = kNoRotation;
  vec3 velocity{0};                    ///< m/s
  vec3 spin{0};                        ///< rad/s
  vec3 anchor{0};                      ///< from the centre of mass of the body that it rides on, in that body's axes, m
  const Geometry* geometry = nullptr;  ///< of that body
};

template <class Def>
Seat seat_of(const Def& def, const Pool<Body>& bodies, const std::vector<BodyDetails>& details) {
  if (!def.body) return {def.position};
  const Body& body = bodies[def.body.index];
  const vec3 arm = body.rotation * def.anchor;
  return {body.position + dvec3(arm), body.rotation, body.velocity_at(arm),
          body.angular_velocity,      def.anchor,    details[def.body.index].geometry.get()};
}

/// The surface of a body in pieces, to draw points evenly from.
class SurfacePieces {
 public:
  explicit SurfacePieces(std::shared_ptr<const Geometry> geometry);

  [[nodiscard]] const Geometry* geometry() const { return geometry_.get(); }
  /// From the centre of mass, in the body's axes.
  [[nodiscard]] SurfacePoint draw(Rng& rng) const;

 private:
  struct Piece {
    double area_so_far = 0;  ///< with this one, m²
    std::size_t part = 0;
    SurfacePiece surface;
  };

  std::shared_ptr<const Geometry> geometry_;
  std::vector<Piece> pieces_;
};

/// Every zone is one of a few solids, some of whose sizes may be nil.
struct Region {
  enum class Form : std::uint8_t { Ball, Tube, Cone, Box, Body };

  Form form = Form::Ball;
  Pose pose;        ///< of its own axes
  vec3 half{0};     ///< a box's edges; for a tube, y is half its length, and for a cone all of it; m
  float outer = 0;  ///< radius; for a body, how far from it; m
  float inner = 0;  ///< m
  const Geometry* geometry = nullptr;

  Region() = default;
  /// In the axes of the seat, from its place.
  Region(const Zone& zone, const Seat& seat);
  /// In world axes, from an origin.
  Region(const Zone& zone, const Seat& seat, const dvec3& origin);

  [[nodiscard]] bool is_point() const { return form == Form::Ball && outer == 0; }
  /// Evenly through it. `surface` is read only for a body.
  [[nodiscard]] SurfacePoint draw(Rng& rng, const SurfacePieces* surface) const;
  /// Whether a straight way ends in it, or crosses its middle plane within it, as it does through a flat one.
  [[nodiscard]] bool catches(const vec3& start, const vec3& end) const;
  /// Of a point in the region's own axes.
  [[nodiscard]] bool holds(const vec3& local) const;
};

}  // namespace mulli
