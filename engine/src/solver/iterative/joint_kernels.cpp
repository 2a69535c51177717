// The iterative solver's kernel for joints and links, written once for any assembly of parts.
//
// All the rows of one joint are solved together, so a light body on a long arm is as stiff as any other. The rows are
// evaluated again after every drift, which makes the scheme SHAKE and keeps the energy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/iterative/joint_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/joints/parts-inl.hpp"
#include "solver/iterative/rows-inl.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// A joint that has been torn open closes no faster than this, m/s or rad/s.
constexpr float kMaxCorrection = 30;

/// Joint limits reuse the contact model; this length (m or rad) sets their deepest spring and their push-out speed.
constexpr float kLimitSize = 0.5F;

/// A joint's tension turns with its bodies, and so acts on them as an explicit spring (its geometric stiffness) with
/// (ωh)² = impulse × h × leverage. That is unstable from 4 on, and a body between two joints gets the sum of both. So
/// the warm start of each is held under this value, and a joint that is overloaded for its sub-step stretches instead.
constexpr float kMaxGeometricStiffness = 1.5F;

/// An explicit joint spring is stable up to (ωh)² = 4. Past this value it is solved implicitly.
constexpr float kMaxExplicitStiffness = 0.5F;

/// The rotations of a joint's frames, in the principal axes of its bodies.
struct FrameRotations {
  Wide4 a, b;
  Wide middle;  ///< as in JointRecord
};

/// As in JointRecord.
struct LinkLength {
  Wide start, rate;
};

/// The limits of a free row, as in FreeRow, with their impulses in the present sub-step.
struct Limits {
  Wide lower, upper, lower_impulse, upper_impulse;
  Wide earlier;  ///< the impulse of the step so far, less the present ones

  [[nodiscard]] HWY_INLINE Wide impulse() const { return lower_impulse - upper_impulse; }
};

/// The spring and motor of a free row, as in FreeRow, with their impulses in the present sub-step.
struct Drive {
  Wide stiffness, damping, rest, motor_speed, motor_force, spring_impulse, motor_impulse;
  Wide earlier;  ///< the motor's impulse in the step so far, less the present one
};

template <class Record>
HWY_INLINE auto free_rows_of(const Records<Record>& records, int index) {
  Records<std::remove_reference_t<decltype(records[0]->free[0])>> rows;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) rows[lane] = &records[lane]->free[index];
  return rows;
}

/// The fifth and sixth locked loads, which share their group of four floats with `mean_load`.
struct LastLoads {
  float first;
};

template <class Record>
HWY_INLINE auto last_loads_of(const Records<Record>& records) {
  using Target = std::conditional_t<std::is_const_v<Record>, const LastLoads, LastLoads>;
  Records<Target> loads;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane)
    loads[lane] = reinterpret_cast<Target*>(&records[lane]->locked_loads[4]);
  return loads;
}

template <class Kind>
struct JointBundle {
  static constexpr JointLayout kLayout = Kind::kLayout;
  static constexpr int kRows = kLayout.count;
  static constexpr int kLocked = kLayout.locked;
  static constexpr int kFree = kLayout.free();
  static constexpr int kSprung = kLayout.sprung;
  static constexpr bool kIsLink = kLayout.is_link();
  /// The rows of a locked PointPart lie along the world's axes, so the two arms are all that they need.
  static constexpr int kPointRows = kLayout.rows[0].measure == RowMeasure::Point ? 3 : 0;
  static constexpr bool kOriented = !kIsLink && kRows > kPointRows;
  static constexpr std::size_t kRecordBytes =
      kRows == kPointRows ? kCacheLine : offsetof(JointRecord, free) + kFree * sizeof(FreeRow);
  using Column = std::array<Wide, kRows>;

  Wide3 arm_a, arm_b, offset;
  [[no_unique_address]] If<kOriented, FrameRotations> frame_rotations;
  [[no_unique_address]] If<kIsLink, LinkLength> link_length;
  Wide max_warm_start;     ///< N·s
  Wide3 lever_a, lever_b;  ///< the arms in world axes, for the point rows
  std::array<Wide, kPointRows> point_errors;
  std::array<Row, kRows - kPointRows> other_rows;
  Wide inverse_mass;                   ///< the sum of both bodies'
  WideSymmetric inertia_a, inertia_b;  ///< inverse
  /// J·M⁻¹·Jᵀ with the locked rows eliminated. Their columns hold L of LDLᵀ below the diagonal, and 1/D on it. The
  /// remaining corner is the Schur complement: how the free rows respond while the locked ones hold.
  std::array<Column, kRows> factors;
  std::array<Column, kFree> coupling;  ///< the free rows of J·M⁻¹·Jᵀ itself
  std::array<Wide, kLocked> locked_impulses;
  std::array<Limits, kFree> limits;
  std::array<Drive, kSprung> drives;
  /// A rod's impulse in the step so far, less the present one.
  [[no_unique_address]] If<kIsLink && kLocked == 1, Wide> earlier;

  [[nodiscard]] HWY_INLINE const Row& row_at(int i) const { return other_rows[i - kPointRows]; }

  [[nodiscard]] HWY_INLINE Wide value_of(int i) const {
    if constexpr (kPointRows > 0) {
      if (i < kPointRows) return point_errors[i];
    }
    return row_at(i).value;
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
        if (kPointRows == 0) factors[i][j] += inverse_mass * dot(rows[i].linear, rows[j].linear);
        if (i == j && i < kPointRows) factors[i][j] += inverse_mass;
      }
      if (i >= kLocked) std::copy_n(factors[i].begin(), kLocked, coupling[i - kLocked].begin());
      smallest[i] = factors[i][i] * 1e-6F;  // A smaller pivot is rounding error.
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

  /// Evaluates the rows where the bodies are now, and factorises them.
  HWY_NOINLINE HWY_FLATTEN void evaluate(const SolverContext& context, const Refs& refs) {
    const Wide4 a = gather(bodies_at(context.rotations, refs, &Refs::a), &SolverRotation::rotation);
    const Wide4 b = gather(bodies_at(context.rotations, refs, &Refs::b), &SolverRotation::rotation);
    const Wide3 moved =
        load_displacement(context, refs, &Refs::b).linear - load_displacement(context, refs, &Refs::a).linear;
    Frames frames{rotate(a, arm_a), rotate(b, arm_b), zero3(), a, b, 0.0F};
    if constexpr (kOriented) {
      frames.a = a * frame_rotations.a;
      frames.b = b * frame_rotations.b;
      frames.middle = frame_rotations.middle;
    }
    frames.gap = offset + frames.arm_b - frames.arm_a + moved;
    std::array<Row, kRows> rows;
    build_rows(Kind{}, frames, rows.data());
    if constexpr (kIsLink) rows[0].value -= link_length.start + link_length.rate * context.time;
    if constexpr (kPointRows > 0) {
      lever_a = frames.arm_a;
      lever_b = frames.arm_b;
      point_errors = {frames.gap.x, frames.gap.y, frames.gap.z};
    }
    MULLI_UNROLL
    for (int i = kPointRows; i < kRows; ++i) other_rows[i - kPointRows] = rows[i];
    inertia_a = load_inverse_inertia(context, refs, &Refs::a);
    inertia_b = load_inverse_inertia(context, refs, &Refs::b);
    factorize(rows);
  }

  /// The arm's length over the mean moment of inertia across it, 1/(kg·m).
  HWY_INLINE static Wide leverage_of(const SolverContext& context, const Refs& refs, End end, const Wide3& arm) {
    const Wide3 w = gather(bodies_at(context.rotations, refs, end), &SolverRotation::inverse_moments).xyz;
    const Wide3 squares{arm.x * arm.x, arm.y * arm.y, arm.z * arm.z};
    return dot(squares, {w.y + w.z, w.x + w.z, w.x + w.y}) * inverse_or_zero(2.0F * length(arm));
  }

  HWY_INLINE void read_frames(const Records<const JointRecord>& records) {
    const Wide4 a = gather(records, &JointRecord::arm_a);
    const Wide4 b = gather(records, &JointRecord::arm_b);
    const Wide4 between = gather(records, &JointRecord::offset);
    arm_a = a.xyz;
    arm_b = b.xyz;
    offset = between.xyz;
    if constexpr (kOriented)
      frame_rotations = {gather(records, &JointRecord::frame_a), gather(records, &JointRecord::frame_b), between.w};
    if constexpr (kIsLink) link_length = {a.w, b.w};
  }

  HWY_INLINE void read_free_row(const Records<const FreeRow>& rows, int index, float h) {
    const Wide4 bounds = gather(rows, &FreeRow::lower);
    const Wide4 loads = gather(rows, &FreeRow::lower_load);
    limits[index] = {bounds.xyz.x, bounds.xyz.y, loads.xyz.x * h, loads.xyz.y * h, 0.0F};
    limits[index].earlier = -limits[index].impulse();
    if (index >= kSprung) return;
    const Wide3 motor = gather(rows, &FreeRow::rest).xyz;
    drives[index] = {bounds.xyz.z, bounds.w, motor.x, motor.y, motor.z, loads.xyz.z * h, loads.w * h, -(loads.w * h)};
  }

  HWY_INLINE void prepare(const SolverContext& context, const Refs& refs) {
    const auto records = records_of<const JointRecord>(refs);
    read_frames(records);
    const Wide4 first = gather(records, &JointRecord::locked_loads);
    const Wide4 last = kLocked > 4 ? gather(last_loads_of(records), &LastLoads::first) : first;
    const std::array<Wide, kMaxJointRows> loads{first.xyz.x, first.xyz.y, first.xyz.z, first.w, last.xyz.x, last.xyz.y};
    for (int i = 0; i < kLocked; ++i) locked_impulses[i] = loads[i] * context.h;
    MULLI_UNROLL
    for (int i = 0; i < kFree; ++i) read_free_row(free_rows_of(records, i), i, context.h);
    if constexpr (kIsLink && kLocked == 1) earlier = -locked_impulses[0];
    inverse_mass =
        load_velocity(context, refs, &Refs::a).inverse_mass + load_velocity(context, refs, &Refs::b).inverse_mass;
    evaluate(context, refs);
    Wide leverage = leverage_of(context, refs, &Refs::a, arm_a) + leverage_of(context, refs, &Refs::b, arm_b);
    if constexpr (kIsLink) leverage += inverse_mass / max(link_length.start + value_of(0), 1e-6F);
    max_warm_start = min(kMaxGeometricStiffness / max(leverage * context.h, 1e-18F), 1e18F);
  }

  HWY_INLINE void store_free_row(const Records<FreeRow>& rows, int index, float rate) const {
    Wide4 loads{{limits[index].lower_impulse * rate, limits[index].upper_impulse * rate, 0.0F}, 0.0F};
    Wide4 sums{{limits[index].earlier + limits[index].impulse(), 0.0F, 0.0F}, 0.0F};
    if (index < kSprung) {
      loads.xyz.z = drives[index].spring_impulse * rate;
      loads.w = drives[index].motor_impulse * rate;
      sums.xyz.y = drives[index].earlier + drives[index].motor_impulse;
    }
    scatter(loads, rows, &FreeRow::lower_load);
    scatter(sums, rows, &FreeRow::limit_impulse);
  }

  HWY_INLINE void store(const SolverContext& context, const Refs& refs) const {
    JointRecord sink;
    const auto records = records_of(refs, &sink);
    const float rate = 1 / context.h;
    std::array<Wide, kMaxJointRows> loads;
    for (int i = 0; i < kMaxJointRows; ++i) loads[i] = i < kLocked ? locked_impulses[i] * rate : Wide(0.0F);
    Wide mean_load = 0.0F;
    if constexpr (kIsLink && kLocked == 1) mean_load = (earlier + locked_impulses[0]) * (1 / context.time);
    if constexpr (kIsLink && kLocked == 0) mean_load = (limits[0].earlier + limits[0].impulse()) * (1 / context.time);
    scatter({{loads[0], loads[1], loads[2]}, loads[3]}, records, &JointRecord::locked_loads);
    if (kLocked > 4 || kIsLink)
      scatter({{loads[4], loads[5], mean_load}, 0.0F}, last_loads_of(records), &LastLoads::first);
    MULLI_UNROLL
    for (int i = 0; i < kFree; ++i) store_free_row(free_rows_of(records, i), i, rate);
  }

  HWY_INLINE void apply(Twist& a, Twist& b, const Column& impulses) const {
    Wide3 linear = zero3(), angular_a = zero3(), angular_b = zero3();
    if constexpr (kPointRows > 0) {
      linear = {impulses[0], impulses[1], impulses[2]};
      angular_a = cross(lever_a, linear);
      angular_b = cross(lever_b, linear);
    }
    MULLI_UNROLL
    for (int i = kPointRows; i < kRows; ++i) {
      if (kPointRows == 0) linear += row_at(i).linear * impulses[i];
      angular_a += row_at(i).angular_a * impulses[i];
      angular_b += row_at(i).angular_b * impulses[i];
    }
    a.linear -= linear * a.inverse_mass;
    b.linear += linear * b.inverse_mass;
    a.angular -= inertia_a * angular_a;
    b.angular += inertia_b * angular_b;
  }

  /// Scales all the impulses down until the tension is within `max_warm_start`.
  HWY_INLINE void limit_warm_start() {
    Wide tension_squared = 0.0F;
    MULLI_UNROLL
    for (int i = 0; i < kLocked; ++i) {
      if (kLayout.rows[i].linear()) tension_squared += locked_impulses[i] * locked_impulses[i];
    }
    if constexpr (kIsLink && kLocked == 0) {
      Wide tension = limits[0].upper_impulse;
      if constexpr (kSprung > 0) tension = drives[0].spring_impulse;
      tension_squared = tension * tension;
    }
    const Wide share = length_clamp_factor(max_warm_start, tension_squared);
    MULLI_UNROLL
    for (int i = 0; i < kLocked; ++i) locked_impulses[i] = locked_impulses[i] * share;
    MULLI_UNROLL
    for (int i = 0; i < kFree; ++i) {
      limits[i].lower_impulse = limits[i].lower_impulse * share;
      limits[i].upper_impulse = limits[i].upper_impulse * share;
      if (i >= kSprung) continue;
      drives[i].spring_impulse = drives[i].spring_impulse * share;
      drives[i].motor_impulse = drives[i].motor_impulse * share;
    }
  }

  HWY_INLINE Column warm_start(float weight) {
    limit_warm_start();
    if constexpr (kIsLink && kLocked == 1) earlier += locked_impulses[0] * weight;
    Column impulses;
    MULLI_UNROLL
    for (int i = 0; i < kLocked; ++i) impulses[i] = locked_impulses[i] * weight;
    MULLI_UNROLL
    for (int i = 0; i < kFree; ++i) {
      impulses[kLocked + i] = limits[i].impulse() * weight;
      limits[i].earlier += impulses[kLocked + i];
      if (i >= kSprung) continue;
      drives[i].earlier += drives[i].motor_impulse * weight;
      impulses[kLocked + i] += (drives[i].spring_impulse + drives[i].motor_impulse) * weight;
    }
    return impulses;
  }

  /// Returns the change of the spring's impulse. Damping is implicit. A joint's spring is explicit, and so keeps its
  /// energy, unless it is too stiff for the sub-step. A link's spring comes here only when it is too stiff.
  HWY_INLINE static Wide solve_spring(Drive& drive, Wide value, Wide rate, Wide response, float h) {
    const Wide stretch = kIsLink ? value : value - drive.rest;
    const Wide stiff = drive.stiffness * (h * h);
    const Wide implicit = kIsLink ? stiff : select(stiff * response > kMaxExplicitStiffness, stiff, 0.0F);
    const Wide drag = drive.damping * h + implicit;
    const Wide change =
        -(drive.stiffness * h * stretch + drag * rate + drive.spring_impulse) / (1.0F + drag * response);
    drive.spring_impulse += change;
    return change;
  }

  /// Returns the change of the motor's impulse. `error` is the motor's speed less the row's.
  HWY_INLINE static Wide solve_motor(Drive& drive, Wide error, Wide response, float h) {
    const Wide wanted = drive.motor_impulse + error * inverse_or_zero(response);
    const Wide change = clamp(wanted, drive.motor_force * -h, drive.motor_force * h) - drive.motor_impulse;
    drive.motor_impulse += change;
    return change;
  }

  /// Returns the change of a free row's impulse. The limits come last, so that they overrule the motor and the spring.
  template <Pass kPass>
  HWY_INLINE Wide solve_free(int row, Wide rate, const SolverContext& context) {
    const RowLayout layout = kLayout.rows[row];
    const Wide response = factors[row][row];
    const Wide mass = inverse_or_zero(response);
    const Wide value = value_of(row);
    Limits& limit = limits[row - kLocked];
    Wide change = 0.0F;
    if constexpr (kSprung > 0) {
      Drive& drive = drives[std::min(row - kLocked, kSprung - 1)];
      if (layout.has_spring() && kPass == Pass::Solve) change = solve_spring(drive, value, rate, response, context.h);
      if (layout.has_motor())
        change += solve_motor(drive, drive.motor_speed - rate - change * response, response, context.h);
    }
    const auto solve_limit = [&](Wide& impulse, Wide gap, Wide speed) HWY_ATTR {
      return solve_unilateral<kPass>(impulse, gap, speed, mass, Wide(kLimitSize), context.joint, context.h);
    };
    if (layout.has_lower_limit())
      change += solve_limit(limit.lower_impulse, value - limit.lower, rate + change * response);
    if (layout.has_upper_limit())
      change -= solve_limit(limit.upper_impulse, limit.upper - value, -rate - change * response);
    return change;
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
      if (kPass == Pass::Solve) rates[i] += clamp(value_of(i) * soft.bias_rate, -kMaxCorrection, kMaxCorrection);
      MULLI_UNROLL
      for (int k = 0; k < i; ++k) rates[i] -= factors[i][k] * rates[k];
      changes[i] = -rates[i] * factors[i][i];
    }
    substitute_back<kLocked>(changes);
    MULLI_UNROLL
    for (int i = 0; i < kRows; ++i) {
      if (i >= kLocked) changes[i] = 0.0F;
      if (i < kLocked && kPass == Pass::Solve)
        changes[i] = changes[i] * soft.mass_scale - locked_impulses[i] * soft.impulse_scale;
    }
    return changes;
  }

  [[nodiscard]] HWY_INLINE Column rates_of(const Twist& a, const Twist& b) const {
    Column rates;
    if constexpr (kPointRows > 0) {
      const Wide3 parting = b.linear - a.linear + cross(b.angular, lever_b) - cross(a.angular, lever_a);
      rates = {parting.x, parting.y, parting.z};
    }
    MULLI_UNROLL
    for (int i = kPointRows; i < kRows; ++i) {
      rates[i] = dot(row_at(i).angular_b, b.angular) - dot(row_at(i).angular_a, a.angular);
      if (kPointRows == 0) rates[i] += dot(row_at(i).linear, b.linear - a.linear);
    }
    if constexpr (kIsLink) rates[0] -= link_length.rate;
    return rates;
  }

  // The locked rows react to a free row's impulse rigidly. That impulse is sized for the whole swinging mass, and any
  // part of it that their softness let through would spin a light body far too fast.
  template <Pass kPass>
  HWY_INLINE Column solve(const Twist& a, const Twist& b, const SolverContext& context) {
    Column rates = rates_of(a, b);
    Column changes = solve_locked<kPass>(rates, context.joint);
    if constexpr (kFree > 0) {
      Column reaction;
      MULLI_UNROLL
      for (int i = 0; i < kRows; ++i) {
        reaction[i] = 0.0F;
        if (i < kLocked) continue;
        MULLI_UNROLL
        for (int k = 0; k < kLocked; ++k) rates[i] += coupling[i - kLocked][k] * changes[k];
        MULLI_UNROLL
        for (int k = kLocked; k < i; ++k) rates[i] += factors[i][k] * reaction[k];
        reaction[i] = solve_free<kPass>(i, rates[i], context);
      }
      substitute_back<kRows>(reaction);
      MULLI_UNROLL
      for (int i = 0; i < kRows; ++i) changes[i] += reaction[i];
    }
    MULLI_UNROLL
    for (int k = 0; k < kLocked; ++k) locked_impulses[k] += changes[k];
    return changes;
  }

  template <Pass kPass>
  HWY_INLINE void run(const SolverContext& context, const Refs& refs, SolverBody& sink) {
    if constexpr (kPass == Pass::Relax) evaluate(context, refs);
    Twist a = load_velocity(context, refs, &Refs::a);
    Twist b = load_velocity(context, refs, &Refs::b);
    if constexpr (kPass == Pass::WarmStart) {
      apply(a, b, warm_start(context.weight));
    } else {
      apply(a, b, solve<kPass>(a, b, context));
    }
    store_velocity(a, context, refs, &Refs::a, sink);
    store_velocity(b, context, refs, &Refs::b, sink);
  }
};

template <class Kind>
void set_kernel_if_swept(Kernels& kernels) {
  if constexpr (Kind::kLayout.free() <= kMaxSweptFreeRows) set_kernel<JointBundle<Kind>>(kernels, kKindOf<Kind>);
}

template <class... Kinds>
void set_kernels(Kernels& kernels, KindList<Kinds...>) {
  (set_kernel_if_swept<Kinds>(kernels), ...);
}

}  // namespace

void set_joint_kernels(Kernels& kernels) { set_kernels(kernels, JointKinds{}); }

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_joint_kernels);

void add_joint_kernels(Kernels& kernels, SimdTargets targets) { MULLI_DISPATCH(set_joint_kernels, targets)(kernels); }

}  // namespace mulli
#endif
