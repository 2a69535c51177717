#pragma once

#include <mulli/force_field.hpp>

#include "core/simd.hpp"
#include "effects/fields/zones.hpp"

#include <array>
#include <span>

namespace mulli {

/// A batch of points that fields act on, as a structure of arrays.
struct FieldPoints {
  bool ForceFieldDef::*kind = &ForceFieldDef::effects;  ///< the flag that a field needs to act on them
  dvec3 origin{0};                                      ///< m
  std::uint32_t count = 0;
  std::array<const float*, 3> position{};  ///< from the origin, m
  std::array<float*, 3> velocity{};        ///< m/s
  float mass = 1;                          ///< the mass of each point, kg
  std::uint32_t groups = 1;
  std::uint64_t salt = 0;  ///< seeds the drift field, so that each batch gets its own random numbers

  // Optional values for each point. Each pointer may be null.
  const float* masses = nullptr;                ///< overrides `mass`, kg
  const std::uint32_t* point_groups = nullptr;  ///< overrides `groups`
  const std::uint32_t* bodies = nullptr;        ///< body slots, so that a field skips the body it is attached to
};

/// The sum of all fields at a batch of points. Each point's total acceleration is `acceleration` − `drag` × velocity.
/// Drag is kept separate so that it can be integrated exactly, however strong it is.
struct FieldSums {
  static constexpr std::uint32_t kCapacity = 2048;
  using Column = std::array<float, kCapacity>;

  std::array<Column, 3> acceleration;  ///< m/s²
  Column drag;                         ///< 1/s
  Column limit;                        ///< the speed limit, m/s

  [[nodiscard]] vec3 acceleration_of(std::uint32_t i) const {
    return {acceleration[0][i], acceleration[1][i], acceleration[2][i]};
  }
  /// The velocity that the fields add over `dt` s, m/s. The caller adds `gravity` × `dt` separately.
  [[nodiscard]] vec3 velocity_change(std::uint32_t i, const vec3& velocity, const vec3& gravity, float dt) const;
};

/// A field that acts in this step.
struct ActiveField {
  const ForceFieldDef* def = nullptr;
  EffectFrame frame;
  vec3 axis{0, 1, 0};  ///< its unit direction in world axes
};

/// Adds one field to `sums`. The field is sampled where each point will be in `ahead` s.
using FieldKernel = void (*)(const ActiveField& field, const FieldPoints& points, float ahead, float dt,
                             FieldSums& sums);

FieldKernel choose_field_kernel(SimdTargets targets);

/// The force fields that are active in one step. It keeps no state between steps, only scratch space.
class ForceFields {
 public:
  explicit ForceFields(SimdTargets targets) : kernel_(choose_field_kernel(targets)) {}

  /// Finds the fields that act in a step of `dt` s, and advances their clocks. The result is valid until the step ends.
  void begin_step(Pool<ForceFieldDef>& fields, const Pool<Body>& bodies, const std::vector<BodyDetails>& details,
                  double dt, bool planar);

  [[nodiscard]] bool any_acts_on(bool ForceFieldDef::*kind, std::uint32_t groups = kAllGroups) const;

  /// Sums the active fields at up to FieldSums::kCapacity points, whose arrays are padded to a multiple of kMaxLanes.
  void sum(const FieldPoints& points, float ahead, FieldSums& sums) const;

 private:
  FieldKernel kernel_;
  std::vector<ActiveField> active_;
  float dt_ = 0;  ///< s
  bool planar_ = false;
};

}  // namespace mulli
