#include "particles/effects_births.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// The output function of SplitMix64 (Steele, Lea and Flood 2014), with Stafford's constants.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// One particle's own stream of random numbers.
class Dice {
 public:
  Dice(std::uint32_t seed, std::uint64_t number) : state_(scramble(scramble(seed + kGolden) + number)) {}

  float unit() { return static_cast<float>(static_cast<std::int32_t>(scramble(state_ += kGolden) >> 40)) * 0x1p-24F; }
  float within(const Range& range) { return range.min + (range.max - range.min) * unit(); }

 private:
  static constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  std::uint64_t state_;
};

std::uint64_t born_by(double clock, float rate) { return static_cast<std::uint64_t>(std::llround(clock * rate)); }

}  // namespace

Births::Births(const EmitterDef& def, double dt, std::uint32_t room, bool planar)
    : def_(def),
      dt_(dt),
      planar_(planar),
      first_(born_by(def.clock, def.rate)),
      due_(born_by(def.clock + dt, def.rate) - first_),
      count_(static_cast<std::uint32_t>(std::min<std::uint64_t>(due_, room))),
      cap_depth_(2 * square(static_cast<float>(cos_sin(def.spread / 2).y))) {
  const vec3 axis = normalize_or(planar ? vec3(vec2(def.direction), 0) : def.direction, vec3(0, 1, 0));
  const vec3 side = planar ? vec3(-axis.y, axis.x, 0) : perpendicular(axis);
  axes_ = {axis, side, glm::cross(axis, side)};
}

// The area of a cap of a sphere is in proportion to its depth, so an even depth fills the cone evenly.
vec3 Births::direction(float first, float second) const {
  if (planar_) return axes_ * vec3(cos_sin((2 * first - 1) * def_.spread), 0);
  const float depth = first * cap_depth_;
  return axes_ * vec3(1 - depth, vec2(cos_sin(2 * kPi * second)) * std::sqrt(std::max(depth * (2 - depth), 0.0F)));
}

void Births::write(std::uint32_t n, EffectStore& store, std::uint32_t index) const {
  const std::uint64_t number = first_ + (due_ == count_ ? n : n * due_ / count_);
  const double age = def_.clock + dt_ - (static_cast<double>(number) + 0.5) / def_.rate;
  Dice dice(def_.seed, number);
  const float first = dice.unit();
  const float second = dice.unit();
  const vec3 velocity = direction(first, second) * dice.within(def_.speed);
  const std::array<float, EffectStore::kColumns> values{0,
                                                        0,
                                                        0,
                                                        velocity.x,
                                                        velocity.y,
                                                        velocity.z,
                                                        static_cast<float>(std::clamp(age, 0.0, dt_)),
                                                        dice.within(def_.life),
                                                        dice.within(def_.size)};
  for (int column = 0; column < EffectStore::kColumns; ++column) store.data(column)[index] = values[column];
}

}  // namespace mulli
