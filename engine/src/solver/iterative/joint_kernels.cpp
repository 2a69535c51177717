// Joints, rods and cables. All the rows of a joint are solved together, so a light body on a long arm is as stiff as
// any other. The geometry is measured again after every move, which makes the scheme SHAKE and keeps the energy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/iterative/joint_kernels.cpp"
#include <hwy/foreach_target.h>

#include "solver/iterative/joint_rows-inl.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// A joint that has been torn open closes no faster than this, m/s or rad/s.
constexpr float kMaxCorrection = 30;
/// A limit is a contact of things this large, m or rad.
constexpr float kLimitSize = 0.5F;

/// A pull turns with the joint, and so acts on it as a spring of (ωh)² = impulse × h × leverage, which is explicit.
/// The warm start is held to this much of that. A joint that is overloaded for its sub-steps then gives, where it
/// would explode.
constexpr float kMostWhip = 1.5F;

/// A joint's frames, in the principal axes of its bodies.
struct Orientations {
  Wide4 a, b;
  Wide middle;  ///< as in JointRecord
};

/// As in JointRecord.
struct Drive {
  Wide lower, upper, cone, stiffness, damping, motor_force;
};

/// As in JointRecord.
struct Aim {
  Wide rest, speed;
};

template <class Kind>
struct JointBundle {
  static constexpr int kLocked = Kind::kLocked;
  static constexpr int kRows = Kind::kLocked + Kind::kFree;
  static constexpr int kPins = Kind::kPins;
  static constexpr int kSpring = kLocked + 2 * Kind::kFree;
  static constexpr int kMotor = kSpring + 1;
  static constexpr int kImpulses = kSpring + (Kind::kDriven ? 2 : 0);
  static constexpr bool kOriented = !Kind::kIsLink && kRows > kPins;
  static constexpr bool kAimed = Kind::kIsLink || Kind::kDriven;
  static constexpr std::size_t kRecordBytes = kOriented || kAimed ? sizeof(JointRecord) : kCacheLine;
  using Column = std::array<Wide, kRows>;

  Wide3 arm_a, arm_b, offset;
  [[no_unique_address]] If<kOriented, Orientations> orientations;
  [[no_unique_address]] If<(Kind::kFree > 0), Drive> free;
  [[no_unique_address]] If<kAimed, Aim> aim;
  Wide strongest;  ///< warm start, N·s
  // The rows of a pin lie along the world's axes, so the arms are all that they need. Any others then only turn.
  Wide3 lever_a, lever_b;
  std::array<Wide, kPins> pin_errors;
  std::array<Row, kRows - kPins> other_rows;
  Wide inverse_mass;                   ///< of both bodies
  WideSymmetric inertia_a, inertia_b;  ///< inverse
  /// J·M⁻¹·Jᵀ with the locked rows eliminated. Below the diagonal, their columns hold L of LDLᵀ and their diagonal
  /// holds 1/D. What is left in the corner is how the free rows respond while the locked ones hold.
  std::array<Column, kRows> factors;
  std::array<Column, Kind::kFree> coupling;  ///< the free rows of J·M⁻¹·Jᵀ itself
  /// The locked rows; the lower and upper limit of each free row; the spring; the motor.
  std::array<Wide, kImpulses> impulse;
  /// So far in the step, less the present impulses: of the limits of each free row, and of the motor.
  /// A rod has that of its one row.
  std::array<Wide, Kind::kIsLink ? (Kind::kDriven ? 0 : 1) : Kind::kFree + (Kind::kDriven ? 1 : 0)> totals;

  [[nodiscard]] HWY_INLINE const Row& row_at(int i) const { return other_rows[i - kPins]; }

  [[nodiscard]] HWY_INLINE Wide error_of(int i) const {
    if constexpr (kPins > 0) {
      if (i < kPins) return pin_errors[i];
    }
    return row_at(i).value;
  }

  [[nodiscard]] HWY_INLINE Wide present(int total) const {
    if constexpr (Kind::kDriven) {
      if (total == Kind::kFree) return impulse[kMotor];
    }
    if constexpr (Kind::kFree == 0) {
      return impulse[0];
    } else {
      return impulse[kLocked + 2 * total] - impulse[kLocked + 2 * total + 1];
    }
  }

  HWY_INLINE void factorize(const std::array<Row, kRows>& rows) {
    Column smallest;
    MULLI_UNROLL
    for (int i = 0; i < kRows; ++i) {
      const Wide3 turn_a = inertia_a * rows[i].angular_a;
      const Wide3 turn_b = inertia_b * rows[i].angular_b;
      MULLI_UNROLL
      for (int j = 0; j <= i; ++j) {
        factors[i][j] = dot(turn_a, rows[j].angular_a) + dot(turn_b, rows[j].angular_b);
        if (kPins == 0) factors[i][j] += inverse_mass * dot(rows[i].linear, rows[j].linear);
        if (i == j && i < kPins) factors[i][j] += inverse_mass;
      }
      if (i >= kLocked) std::copy_n(factors[i].begin(), kLocked, coupling[i - kLocked].begin());
      smallest[i] = factors[i][i] * 1e-6F;  // below this, a pivot is rounding error
    }
    MULLI_UNROLL
    for (int k = 0; k < kLocked; ++k) {
      factors[k][k] = inverse_or_zero(max(factors[k][k], smallest[k]));
      MULLI_UNROLL
      for (int i = kRows - 1; i > k; --i) {
        const Wide ratio = factors[i][k] * factors[k][k];
        MULLI_UNROLL
        for (int j = k + 1; j <= i; ++j) factors[i][j] -= ratio * factors[j][k];
        factors[i][k] = ratio;
      }
    }
    for (int k = kLocked; k < kRows; ++k) factors[k][k] = max(factors[k][k], smallest[k]);
  }

  HWY_NOINLINE HWY_FLATTEN void measure(const SolverContext& sweep, const Refs& refs) {
    const Wide4 a = gather(bodies_at(sweep.rotations, refs, &Refs::a), &SolverRotation::rotation);
    const Wide4 b = gather(bodies_at(sweep.rotations, refs, &Refs::b), &SolverRotation::rotation);
    const Wide3 moved =
        load_displacement(sweep, refs, &Refs::b).linear - load_displacement(sweep, refs, &Refs::a).linear;
    Frames frames{rotate(a, arm_a), rotate(b, arm_b), zero3(), a, b, 0.0F};
    if constexpr (kOriented) {
      frames.a = a * orientations.a;
      frames.b = b * orientations.b;
      frames.middle = orientations.middle;
    }
    frames.gap = offset + frames.arm_b - frames.arm_a + moved;
    std::array<Row, kRows> rows;
    Kind::build(frames, rows.data());
    if constexpr (Kind::kIsLink) rows[0].value -= aim.rest + aim.speed * sweep.time;
    if constexpr (kPins > 0) {
      lever_a = frames.arm_a;
      lever_b = frames.arm_b;
      pin_errors = {frames.gap.x, frames.gap.y, frames.gap.z};
    }
    MULLI_UNROLL
    for (int i = kPins; i < kRows; ++i) other_rows[i - kPins] = rows[i];
    inertia_a = load_inverse_inertia(sweep, refs, &Refs::a);
    inertia_b = load_inverse_inertia(sweep, refs, &Refs::b);
    factorize(rows);
  }

  /// The arm's length over the mean moment of inertia across it, 1/(kg·m).
  HWY_INLINE static Wide leverage_of(const SolverContext& sweep, const Refs& refs, End end, const Wide3& arm) {
    const Wide3 w = gather(bodies_at(sweep.rotations, refs, end), &SolverRotation::inverse_moments).xyz;
    const Wide3 squares{arm.x * arm.x, arm.y * arm.y, arm.z * arm.z};
    return dot(squares, {w.y + w.z, w.x + w.z, w.x + w.y}) * inverse_or_zero(2.0F * length(arm));
  }

  HWY_INLINE void read_settings(const Records<const JointRecord>& records) {
    const Wide4 a = gather(records, &JointRecord::arm_a);
    const Wide4 b = gather(records, &JointRecord::arm_b);
    const Wide4 between = gather(records, &JointRecord::offset);
    const Wide4 spring = gather(records, &JointRecord::stiffness);
    const Wide3 motor = gather(records, &JointRecord::motor_force).xyz;
    arm_a = a.xyz;
    arm_b = b.xyz;
    offset = between.xyz;
    if constexpr (kOriented)
      orientations = {gather(records, &JointRecord::frame_a), gather(records, &JointRecord::frame_b), motor.y};
    if constexpr (Kind::kFree > 0) free = {a.w, b.w, between.w, spring.xyz.x, spring.xyz.y, motor.x};
    if constexpr (kAimed) aim = {spring.xyz.z, spring.w};
  }

  HWY_INLINE void prepare(const SolverContext& sweep, const Refs& refs) {
    const auto records = records_of<const JointRecord>(refs);
    read_settings(records);
    const Wide4 low = gather(records, &JointRecord::loads_low);
    const Wide4 mid = gather(records, &JointRecord::loads_middle);
    const std::array<Wide, 9> loads{low.xyz.x, low.xyz.y, low.xyz.z,
                                    low.w,     mid.xyz.x, mid.xyz.y,
                                    mid.xyz.z, mid.w,     gather(records, &JointRecord::load_last).xyz.x};
    for (int i = 0; i < kImpulses; ++i) impulse[i] = loads[i] * sweep.h;
    for (int i = 0; i < std::ssize(totals); ++i) totals[i] = -present(i);
    inverse_mass =
        load_velocity(sweep, refs, &Refs::a).inverse_mass + load_velocity(sweep, refs, &Refs::b).inverse_mass;
    measure(sweep, refs);
    Wide leverage = leverage_of(sweep, refs, &Refs::a, arm_a) + leverage_of(sweep, refs, &Refs::b, arm_b);
    if constexpr (Kind::kIsLink) leverage += inverse_mass / max(aim.rest + error_of(0), 1e-6F);
    strongest = min(kMostWhip / max(leverage * sweep.h, 1e-18F), 1e18F);
  }

  HWY_INLINE void store(const SolverContext& sweep, const Refs& refs) const {
    JointRecord sink;
    const auto records = records_of(refs, &sink);
    std::array<Wide, 9> loads;
    for (int i = 0; i < 9; ++i) loads[i] = i < kImpulses ? impulse[i] * (1 / sweep.h) : Wide(0.0F);
    scatter({{loads[0], loads[1], loads[2]}, loads[3]}, records, &JointRecord::loads_low);
    if (kImpulses > 4) scatter({{loads[4], loads[5], loads[6]}, loads[7]}, records, &JointRecord::loads_middle);
    if (kImpulses > 8) scatter({{loads[8], 0.0F, 0.0F}, 0.0F}, records, &JointRecord::load_last);
    if constexpr (Kind::kIsLink && !Kind::kDriven)
      scatter({{0.0F, (totals[0] + present(0)) * (1 / sweep.time), 0.0F}, 0.0F}, records, &JointRecord::load_last);
    if constexpr (!Kind::kIsLink && Kind::kFree > 0) {
      Wide4 whole{zero3(), 0.0F};
      for (int i = 0; i < Kind::kFree; ++i) {
        const Row& row = row_at(kLocked + i);
        whole.xyz += (Kind::kPulls == 2 ? row.linear : row.angular_b) * (totals[i] + present(i));
      }
      if constexpr (Kind::kDriven) whole.w = totals.back() + impulse[kMotor];
      scatter(whole, records, &JointRecord::limit_impulse);
    }
  }

  HWY_INLINE void apply(Twist& a, Twist& b, const Column& amounts) const {
    Wide3 linear = zero3(), angular_a = zero3(), angular_b = zero3();
    if constexpr (kPins > 0) {
      linear = {amounts[0], amounts[1], amounts[2]};
      angular_a = cross(lever_a, linear);
      angular_b = cross(lever_b, linear);
    }
    MULLI_UNROLL
    for (int i = kPins; i < kRows; ++i) {
      if (kPins == 0) linear += row_at(i).linear * amounts[i];
      angular_a += row_at(i).angular_a * amounts[i];
      angular_b += row_at(i).angular_b * amounts[i];
    }
    a.linear -= linear * a.inverse_mass;
    b.linear += linear * b.inverse_mass;
    a.angular -= inertia_a * angular_a;
    b.angular += inertia_b * angular_b;
  }

  HWY_INLINE Column warm_start(float weight) {
    Wide pull = 0.0F;
    MULLI_UNROLL
    for (int i = 0; i < Kind::kPulls; ++i) pull += impulse[i] * impulse[i];
    const Wide share = shrink_to(strongest, pull);
    MULLI_UNROLL
    for (Wide& each : impulse) each = each * share;
    for (int i = 0; i < std::ssize(totals); ++i) totals[i] += present(i) * weight;
    Column amounts;
    MULLI_UNROLL
    for (int i = 0; i < kLocked; ++i) amounts[i] = impulse[i] * weight;
    for (int i = kLocked; i < kRows; ++i)
      amounts[i] = (impulse[2 * i - kLocked] - impulse[2 * i - kLocked + 1]) * weight;
    if constexpr (Kind::kDriven) amounts[kLocked] += (impulse[kSpring] + impulse[kMotor]) * weight;
    return amounts;
  }

  /// The spring is explicit, and so keeps its energy, unless it is too stiff for the sub-step. Damping is implicit.
  template <Pass kPass>
  HWY_INLINE Wide drive(Wide rate, Wide response, float h) {
    Wide change = 0.0F;
    if constexpr (kPass == Pass::Solve) {
      const Wide stretch = Kind::kIsLink ? error_of(kLocked) : error_of(kLocked) - aim.rest;
      const Wide stiff = free.stiffness * (h * h);
      const Wide drag = free.damping * h + (Kind::kIsLink ? stiff : select(stiff * response > 0.5F, stiff, 0.0F));
      change = -(free.stiffness * h * stretch + drag * rate + impulse[kSpring]) / (1.0F + drag * response);
      impulse[kSpring] += change;
    }
    if constexpr (Kind::kIsLink) return change;
    const Wide wanted = impulse[kMotor] + (aim.speed - rate - change * response) * inverse_or_zero(response);
    const Wide motor = clamp(wanted, free.motor_force * -h, free.motor_force * h) - impulse[kMotor];
    impulse[kMotor] += motor;
    return change + motor;
  }

  template <Pass kPass>
  HWY_INLINE Wide solve_free(int row, Wide rate, const SolverContext& sweep) {
    const Wide response = factors[row][row];
    const Wide mass = inverse_or_zero(response);
    const Wide value = error_of(row);
    const bool is_cone = row > kLocked;
    Wide* limits = &impulse[2 * row - kLocked];
    Wide change = 0.0F;
    if constexpr (Kind::kDriven) change = drive<kPass>(rate, response, sweep.h);
    if (!is_cone)
      change += push<kPass>(limits[0], value - free.lower, rate + change * response, mass, Wide(kLimitSize),
                            sweep.joint, sweep.h);
    const Wide room = (is_cone ? free.cone : free.upper) - value;
    return change -
           push<kPass>(limits[1], room, -rate - change * response, mass, Wide(kLimitSize), sweep.joint, sweep.h);
  }

  /// Solves Lᵀx = b for the locked rows, in place, from the first `kKnown` rows.
  template <int kKnown>
  HWY_INLINE void substitute_back(Column& x) const {
    MULLI_UNROLL
    for (int k = kLocked - 1; k >= 0; --k) {
      MULLI_UNROLL
      for (int i = k + 1; i < kKnown; ++i) x[k] -= factors[i][k] * x[i];
    }
  }

  template <Pass kPass>
  HWY_INLINE Column solve_locked(Column rates, const Softness& soft) const {
    Column changes;
    MULLI_UNROLL
    for (int i = 0; i < kLocked; ++i) {
      if (kPass == Pass::Solve) rates[i] += clamp(error_of(i) * soft.bias_rate, -kMaxCorrection, kMaxCorrection);
      MULLI_UNROLL
      for (int k = 0; k < i; ++k) rates[i] -= factors[i][k] * rates[k];
      changes[i] = -rates[i] * factors[i][i];
    }
    substitute_back<kLocked>(changes);
    MULLI_UNROLL
    for (int i = 0; i < kRows; ++i) {
      if (i >= kLocked) changes[i] = 0.0F;
      if (i < kLocked && kPass == Pass::Solve)
        changes[i] = changes[i] * soft.mass_scale - impulse[i] * soft.impulse_scale;
    }
    return changes;
  }

  // The locked rows answer a free row's impulse rigidly. That impulse is sized for the whole swinging mass, and any
  // part of it that softness let through would spin a light body far too fast.
  template <Pass kPass>
  HWY_INLINE Column solve(const Twist& a, const Twist& b, const SolverContext& sweep) {
    Column rates;
    if constexpr (kPins > 0) {
      const Wide3 parting = b.linear - a.linear + cross(b.angular, lever_b) - cross(a.angular, lever_a);
      rates = {parting.x, parting.y, parting.z};
    }
    MULLI_UNROLL
    for (int i = kPins; i < kRows; ++i) {
      rates[i] = dot(row_at(i).angular_b, b.angular) - dot(row_at(i).angular_a, a.angular);
      if (kPins == 0) rates[i] += dot(row_at(i).linear, b.linear - a.linear);
    }
    if constexpr (Kind::kIsLink) rates[0] -= aim.speed;
    Column changes = solve_locked<kPass>(rates, sweep.joint);
    if constexpr (Kind::kFree > 0) {
      Column answer;
      MULLI_UNROLL
      for (int i = 0; i < kRows; ++i) {
        answer[i] = 0.0F;
        if (i < kLocked) continue;
        MULLI_UNROLL
        for (int k = 0; k < kLocked; ++k) rates[i] += coupling[i - kLocked][k] * changes[k];
        if (i > kLocked) rates[i] += factors[i][kLocked] * answer[kLocked];
        answer[i] = solve_free<kPass>(i, rates[i], sweep);
      }
      substitute_back<kRows>(answer);
      MULLI_UNROLL
      for (int i = 0; i < kRows; ++i) changes[i] += answer[i];
    }
    MULLI_UNROLL
    for (int k = 0; k < kLocked; ++k) impulse[k] += changes[k];
    return changes;
  }

  template <Pass kPass>
  HWY_INLINE void sweep_once(const SolverContext& sweep, const Refs& refs, SolverBody& sink) {
    if constexpr (kPass == Pass::Relax) measure(sweep, refs);
    Twist a = load_velocity(sweep, refs, &Refs::a);
    Twist b = load_velocity(sweep, refs, &Refs::b);
    if constexpr (kPass == Pass::WarmStart) {
      apply(a, b, warm_start(sweep.weight));
    } else {
      apply(a, b, solve<kPass>(a, b, sweep));
    }
    store_velocity(a, sweep, refs, &Refs::a, sink);
    store_velocity(b, sweep, refs, &Refs::b, sink);
  }
};

}  // namespace

void set_joint_kernels(Kernels& kernels) {
  set_kernel<JointBundle<DistanceRows<0, 1, true>>>(kernels, RowKind::StiffSpring);
  set_kernel<JointBundle<DistanceRows<1, 0>>>(kernels, RowKind::Rod);
  set_kernel<JointBundle<DistanceRows<0, 1>>>(kernels, RowKind::Cable);
  set_kernel<JointBundle<BallRows>>(kernels, RowKind::Ball);
  set_kernel<JointBundle<LimitedBallRows>>(kernels, RowKind::LimitedBall);
  set_kernel<JointBundle<HingeRows>>(kernels, RowKind::Hinge);
  set_kernel<JointBundle<SliderRows>>(kernels, RowKind::Slider);
  set_kernel<JointBundle<WeldRows>>(kernels, RowKind::Weld);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_joint_kernels);

void add_joint_kernels(Kernels& kernels, SimdTargets targets) { MULLI_DISPATCH(set_joint_kernels, targets)(kernels); }

}  // namespace mulli
#endif
