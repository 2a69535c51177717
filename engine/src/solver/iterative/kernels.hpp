#pragma once

#include "core/simd.hpp"
#include "dynamics/joints/record.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulli {

/// An overlap is undone at this many inner radii a second, so within an eighth of a second, but between these speeds.
inline constexpr float kPushOutRate = 8;        // 1/s
inline constexpr float kSlowestPushOut = 0.2F;  // m/s
inline constexpr float kFastestPushOut = 3;     // m/s

/// Velocity Verlet is stable up to ωh = 2. A spring is explicit while an upper bound on its ωh is within this.
inline constexpr float kMaxSpringTurn = 1.7F;

/// A constraint as a stiff, damped spring, solved implicitly (Catto's soft constraints). Its stiffness is the
/// constrained mass times ω².
struct Softness {
  float bias_rate = 0;  ///< 1/s
  float mass_scale = 1;
  float impulse_scale = 0;

  static Softness of(float omega, float damping_ratio, float h) {
    const float lag = 2 * damping_ratio + h * omega;
    const float gain = h * omega * lag;
    return {omega / lag, gain / (1 + gain), 1 / (1 + gain)};
  }
};

/// What a sweep over constraints works on. Body 0 stands for everything that is fixed, and is never written.
struct SolverContext {
  SolverBody* states = nullptr;
  SolverRotation* rotations = nullptr;
  Swing* swings = nullptr;
  float h = 0;       ///< the sub-step, s
  float time = 0;    ///< of the positions, since the start of the step, s
  float weight = 1;  ///< the share of a sub-step that forces act for
  Softness contact;
  Softness joint;
  bool jointed = false;  ///< as in Schedule
  bool cold = false;     ///< the rows have left the cache since their last sweep, so it pays to prefetch them
};

/// One constraint, between two bodies of a batch.
struct RowRef {
  void* record = nullptr;  ///< a ContactConstraint, GrainContact, JointRecord, LinkContact or LiquidBoundary, by kind
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

/// Consecutive bundles of one kind. A bundle holds one constraint in each lane, and no body twice.
struct Bundles {
  std::byte* data = nullptr;
  /// For each bundle, the a of each lane and then the b, as offsets in bytes among the motions. A lane that only pads
  /// its bundle has a = b = 0, and the record of the first.
  const std::uint32_t* ends = nullptr;
  void* const* records = nullptr;
  std::uint32_t count = 0;
};

enum class Pass : std::uint8_t {
  Prepare,
  WarmStart,
  Solve,  ///< before the move: also corrects errors of position
  Relax,  ///< after the move: takes the velocity of that correction out again
  Store,
};

struct RowKernel {
  std::size_t bundle_bytes = 0;
  std::array<void (*)(const SolverContext&, const Bundles&), 5> passes{};
};

struct Kernels {
  SimdTargets targets{};  ///< that they were chosen from
  std::uint32_t lanes = 1;
  std::array<RowKernel, kRowKinds> rows;
  /// Moves and turns bodies by a sub-step. `begin` and `end` are multiples of kMaxLanes.
  void (*drift)(const SolverContext&, std::uint32_t begin, std::uint32_t end) = nullptr;
};

Kernels choose_kernels(SimdTargets targets);
void add_contact_kernels(Kernels& kernels, SimdTargets targets);
void add_joint_kernels(Kernels& kernels, SimdTargets targets);

}  // namespace mulli
