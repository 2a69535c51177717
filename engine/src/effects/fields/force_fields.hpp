#pragma once

#include <mulli/force_field.hpp>

#include "core/simd.hpp"
#include "effects/fields/zones.hpp"

#include <array>
#include <span>

namespace mulli {

/// Points that fields act on, as arrays.
struct FieldPoints {
  bool ForceFieldDef::*kind = &ForceFieldDef::effects;  ///< the switch that a field must have on
  dvec3 origin{0};                                      ///< m
  std::uint32_t count = 0;
  std::array<const float*, 3> position{};  ///< from the origin, m
  std::array<float*, 3> velocity{};        ///< m/s
  float mass = 1;                          ///< of each, kg
  std::uint32_t groups = 1;
  std::uint64_t salt = 0;  ///< tells these points from others, so that they drift their own way

  // Each may be left null.
  const float* masses = nullptr;               ///< in place of `mass`
  const std::uint32_t* each_groups = nullptr;  ///< in place of `groups`
  const std::uint32_t* bodies = nullptr;       ///< slots, so that a field spares the one it rides on
};

/// What the fields do to a run of points: each is accelerated by push − drag × velocity. Drag is kept apart so that a
/// step can be exact, however strong it is.
struct Pull {
  static constexpr std::uint32_t kMost = 2048;
  using Column = std::array<float, kMost>;

  std::array<Column, 3> push;  ///< m/s²
  Column drag;                 ///< 1/s
  Column limit;                ///< on the speed, m/s

  [[nodiscard]] vec3 push_on(std::uint32_t i) const { return {push[0][i], push[1][i], push[2][i]}; }
  /// What the fields add to a velocity over `dt` s, when `gravity` is added besides.
  [[nodiscard]] vec3 kick(std::uint32_t i, const vec3& velocity, const vec3& gravity, float dt) const;
};

/// A field that acts in this step.
struct LiveField {
  const ForceFieldDef* def = nullptr;
  Seat seat;
  vec3 axis{0, 1, 0};  ///< its direction in world axes, of length 1
};

/// Adds one field to a pull. It is read `ahead` s along each point's way.
using FieldKernel = void (*)(const LiveField& field, const FieldPoints& points, float ahead, float dt, Pull& pull);

FieldKernel choose_field_kernel(SimdTargets targets);

/// The world's fields as they are in one step. It keeps only scratch space.
class ForceFields {
 public:
  explicit ForceFields(SimdTargets targets) : kernel_(choose_field_kernel(targets)) {}

  /// Finds those that act in a step of `dt` s, and moves their clocks on. What it finds holds until the step ends.
  void begin_step(Pool<ForceFieldDef>& fields, const Pool<Body>& bodies, const std::vector<BodyDetails>& details,
                  double dt, bool planar);

  [[nodiscard]] bool act_on(bool ForceFieldDef::*kind, std::uint32_t groups = kAllGroups) const;

  /// For at most Pull::kMost points, whose arrays are padded to a multiple of kMaxLanes.
  void sum(const FieldPoints& points, float ahead, Pull& pull) const;

 private:
  FieldKernel kernel_;
  std::vector<LiveField> live_;
  float dt_ = 0;  ///< s
  bool planar_ = false;
};

}  // namespace mulli
