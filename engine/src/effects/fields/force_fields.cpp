#include "effects/fields/force_fields.hpp"

#include "effects/timing.hpp"

namespace mulli {
namespace {

/// Keeps every number finite, whatever the fields are; m/s.
constexpr float kFastest = 1e5F;

bool acts_during(const ForceFieldDef& def, double dt) {
  if (def.type == ForceFieldType::Explosion)
    return beats_before(def.clock + dt, def.start, def.period) > beats_before(def.clock, def.start, def.period);
  const double since = def.clock + dt / 2 - def.start;
  return since >= 0 && std::fmod(since, double{def.period}) < def.duration;
}

bool reaches(const ForceFieldDef& def, bool ForceFieldDef::*kind, std::uint32_t groups) {
  return def.*kind && (def.groups & groups) != 0;
}

/// (1 − e^(−x))/x, by the series for a small enough x and then by doubling it.
float mean_decay(float x) {
  if (x > 16) return 1 / x;
  int doublings = 0;
  for (; x > 0.125F; ++doublings) x /= 2;
  float mean = 1 - x * (0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120))));
  for (; doublings > 0; --doublings, x *= 2) mean *= 1 - mean * x / 2;
  return mean;
}

}  // namespace

vec3 Pull::kick(std::uint32_t i, const vec3& velocity, const vec3& gravity, float dt) const {
  const float mean = mean_decay(drag[i] * dt);
  const vec3 change = (push_on(i) - velocity * drag[i]) * (mean * dt) + gravity * ((mean - 1) * dt);
  const vec3 end = velocity + gravity * dt + change;
  const auto speed = static_cast<float>(glm::length(dvec3(end)));
  return speed > limit[i] ? end * (limit[i] / speed) - velocity - gravity * dt : change;
}

void ForceFields::begin_step(Pool<ForceFieldDef>& fields, const Pool<Body>& bodies,
                             const std::vector<BodyDetails>& details, double dt, bool planar) {
  dt_ = static_cast<float>(dt);
  planar_ = planar;
  live_.clear();
  live_.reserve(fields.count());
  fields.each([&](std::uint32_t slot) {
    ForceFieldDef& def = fields[slot];
    if (!def.enabled) return;
    const Seat seat = seat_of(def, bodies, details);
    if (acts_during(def, dt)) live_.push_back({&def, seat, seat.rotation * glm::normalize(def.direction)});
    def.clock += dt;
  });
}

bool ForceFields::act_on(bool ForceFieldDef::*kind, std::uint32_t groups) const {
  return std::ranges::any_of(live_, [&](const LiveField& field) { return reaches(*field.def, kind, groups); });
}

void ForceFields::sum(const FieldPoints& points, float ahead, Pull& pull) const {
  const std::uint32_t padded = (points.count + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  for (Pull::Column& push : pull.push) std::fill_n(push.begin(), padded, 0.0F);
  std::fill_n(pull.drag.begin(), padded, 0.0F);
  std::fill_n(pull.limit.begin(), padded, kFastest);
  for (const LiveField& field : live_) {
    if (reaches(*field.def, points.kind, points.each_groups != nullptr ? kAllGroups : points.groups))
      kernel_(field, points, ahead, dt_, pull);
  }
  if (planar_) std::fill_n(pull.push[2].begin(), padded, 0.0F);
}

}  // namespace mulli
