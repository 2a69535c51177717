#include "effects/fields/force_fields.hpp"

#include "effects/timing.hpp"

namespace mulli {
namespace {

/// A speed limit that always applies, so that no field can make a value overflow, m/s.
constexpr float kMaxSpeed = 1e5F;

bool acts_during(const ForceFieldDef& def, double dt) {
  if (def.type == ForceFieldType::Explosion)
    return pulses_before(def.clock + dt, def.start, def.period) > pulses_before(def.clock, def.start, def.period);
  const double since = def.clock + dt / 2 - def.start;
  return since >= 0 && std::fmod(since, double{def.period}) < def.duration;
}

bool applies_to(const ForceFieldDef& def, bool ForceFieldDef::*kind, std::uint32_t groups) {
  return def.*kind && (def.groups & groups) != 0;
}

/// (1 − e^(−x))/x, the mean of e^(−t) from 0 to x. It halves x until the Taylor series is accurate, then doubles it
/// with m(2x) = m·(1 − m·x/2). Above 16, e^(−x) is lost in float rounding.
float mean_decay(float x) {
  if (x > 16) return 1 / x;
  int doublings = 0;
  for (; x > 0.125F; ++doublings) x /= 2;
  float mean = 1 - x * (0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120))));
  for (; doublings > 0; --doublings, x *= 2) mean *= 1 - mean * x / 2;
  return mean;
}

}  // namespace

vec3 FieldSums::velocity_change(std::uint32_t i, const vec3& velocity, const vec3& gravity, float dt) const {
  const float mean = mean_decay(drag[i] * dt);
  const vec3 change = (acceleration_of(i) - velocity * drag[i]) * (mean * dt) + gravity * ((mean - 1) * dt);
  const vec3 end = velocity + gravity * dt + change;
  const auto speed = static_cast<float>(glm::length(dvec3(end)));
  return speed > limit[i] ? end * (limit[i] / speed) - velocity - gravity * dt : change;
}

void ForceFields::begin_step(Pool<ForceFieldDef>& fields, const Pool<Body>& bodies,
                             const std::vector<BodyDetails>& details, double dt, bool planar) {
  dt_ = static_cast<float>(dt);
  planar_ = planar;
  active_.clear();
  active_.reserve(fields.count());
  fields.each([&](std::uint32_t slot) {
    ForceFieldDef& def = fields[slot];
    if (!def.enabled) return;
    const EffectFrame frame = effect_frame(def, bodies, details);
    if (acts_during(def, dt)) active_.push_back({&def, frame, frame.rotation * glm::normalize(def.direction)});
    def.clock += dt;
  });
}

bool ForceFields::any_acts_on(bool ForceFieldDef::*kind, std::uint32_t groups) const {
  return std::ranges::any_of(active_, [&](const ActiveField& field) { return applies_to(*field.def, kind, groups); });
}

void ForceFields::sum(const FieldPoints& points, float ahead, FieldSums& sums) const {
  const std::uint32_t padded = (points.count + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  for (FieldSums::Column& acceleration : sums.acceleration) std::fill_n(acceleration.begin(), padded, 0.0F);
  std::fill_n(sums.drag.begin(), padded, 0.0F);
  std::fill_n(sums.limit.begin(), padded, kMaxSpeed);
  for (const ActiveField& field : active_) {
    if (applies_to(*field.def, points.kind, points.point_groups != nullptr ? kAllGroups : points.groups))
      kernel_(field, points, ahead, dt_, sums);
  }
  if (planar_) std::fill_n(sums.acceleration[2].begin(), padded, 0.0F);
}

}  // namespace mulli
