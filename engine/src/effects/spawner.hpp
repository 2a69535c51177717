#pragma once

#include <mulli/events.hpp>

#include "effects/emitter.hpp"
#include "effects/fields/zones.hpp"

namespace mulli {

/// A particle at its birth.
struct Newborn {
  vec3 position{0};  ///< from the emitter's origin, m
  vec3 velocity{0};  ///< m/s
  float age = 0;     ///< that it will have at the end of the step, s
  float life = 0;    ///< s
  float size = 0;    ///< m
  float mass = 0;    ///< kg
  float spin = 0;    ///< rad/s
  float shade = 0;
};

/// What may set an emitter off in a step.
struct BirthCauses {
  double dt = 0;  ///< s
  bool planar = false;
  Seat seat;  ///< at the end of the step
  const Pool<Body>& bodies;
  std::span<const HitEvent> hits;
  std::span<const EffectEvent> parent_events;
};

/// The particles that an emitter makes in one step.
///
/// They are numbered, and number i is born when the births called for add up to i + ½. Its values are a hash of i and
/// the seed. So they depend on neither the step rate, the threads, nor what has become of the others.
class Births {
 public:
  /// Moves the emitter's clock and tally on, and its origin along. If there is not `room` for all that are due, those
  /// that are born are spread evenly among them.
  void plan(Emitter& emitter, const BirthCauses& causes, std::uint32_t room);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] bool short_of_room() const { return count_ < due_; }
  [[nodiscard]] Newborn newborn(std::uint32_t n) const;

 private:
  /// Births with one cause.
  struct Salvo {
    std::uint64_t due_before = 0;  ///< in this step
    std::uint64_t first = 0;       ///< number
    double oldest = 0;             ///< age, s
    double spacing = 0;            ///< s
    Seat seat;
    vec3 inherited{0};  ///< besides the seat's own velocity, m/s
    vec3 normal{0};     ///< of a surface that was hit
  };

  void add(Salvo salvo, std::uint64_t due);
  /// Those due as the tally goes from one value to another, between two ages.
  void add_evenly(Salvo salvo, double from, double to, double oldest, double youngest);
  /// The same for a rise of the definition's own tally.
  void add_tallied(const Salvo& salvo, double rise, double oldest, double youngest);
  void plan_by_clock(const BirthCauses& causes);
  void plan_impacts(const BirthCauses& causes);
  void plan_offspring(const BirthCauses& causes);

  [[nodiscard]] mat3 axes_about(const vec3& axis) const;
  [[nodiscard]] vec3 in_cone(const mat3& axes, float first, float second) const;
  [[nodiscard]] vec3 aim_at(const SurfacePoint& spot) const;

  EmitterDef* def_ = nullptr;
  const SurfacePieces* surface_ = nullptr;
  dvec3 origin_{0};
  double dt_ = 0;
  bool planar_ = false;
  std::vector<Salvo> salvos_;
  std::uint64_t due_ = 0;
  std::uint32_t count_ = 0;
  Region region_;
  Region velocity_region_;
  mat3 axes_{1};         ///< the first is the emitter's direction
  float cap_depth_ = 0;  ///< 1 − cos(spread)
};

}  // namespace mulli
