#pragma once

#include <mulli/emitter.hpp>

#include "core/math.hpp"
#include "particles/effects_store.hpp"

namespace mulli {

/// The particles that an emitter makes in one step.
///
/// Particle number i is born when the clock reads (i + ½)/rate, and its values are a hash of i and the seed. So they
/// depend on neither the step rate, the threads, nor anything that came before.
class Births {
 public:
  /// `dt` in s. If there is not `room` for all that are due, those that are born are spread evenly among them.
  Births(const EmitterDef& def, double dt, std::uint32_t room, bool planar);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  /// Writes the n-th as it is at birth, but with the age that it will have at the end of the step.
  void write(std::uint32_t n, EffectStore& store, std::uint32_t index) const;

 private:
  [[nodiscard]] vec3 direction(float first, float second) const;

  const EmitterDef& def_;
  double dt_;
  bool planar_;
  std::uint64_t first_;
  std::uint64_t due_;
  std::uint32_t count_;
  mat3 axes_;        ///< the first is the cone's
  float cap_depth_;  ///< 1 − cos(spread)
};

}  // namespace mulli
