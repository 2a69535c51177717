// Contact rows. Their geometry is fixed for the step, and separations follow the bodies to first order, which is
// exact for a rolling ball and costs one more use of the same Jacobian.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/iterative/contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "solver/iterative/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

HWY_INLINE std::array<Wide, 4> unpack(const Wide4& group) { return {group.xyz.x, group.xyz.y, group.xyz.z, group.w}; }

/// The normal rows of a manifold span only three freedoms: parting at the centre, and tilting along each tangent. The
/// point at (u, v) moves at (1, u, v) · (those three), so the points are solved in that small space and the bodies
/// are touched once.
template <int kPoints, bool kConveyor = false>
struct ContactBundle {
  static constexpr std::size_t kRecordBytes = sizeof(ContactConstraint);

  struct Point {
    Wide separation, mass, impulse;
  };

  /// What a contact needs only when it has several points.
  struct Spread {
    std::array<Wide, kPoints> u, v, radius;
    WideSymmetric response;  ///< of the three freedoms to impulses in them
    Wide twist, twist_mass;
    Wide twist_u, twist_v;  ///< the slip that a unit of twist causes
    /// The slip along each tangent, and the twisting, that a unit impulse in each tilting freedom causes.
    std::array<Wide3, 2> from_tilts;
    Wide twist_from_parting;
  };
  static constexpr bool kSpread = kPoints > 1;

  Wide3 normal, tangent, arm_a, arm_b;
  WideSymmetric inertia_a, inertia_b;  ///< inverse
  std::array<Point, kPoints> points;
  [[no_unique_address]] If<kSpread, Spread> spread;
  Wide friction, slide_u, slide_v;  ///< the coefficient, and impulses
  Wide3 stick_mass;                 ///< uu, uv and vv of the 2×2 mass for sliding
  Wide slip_mass;
  /// The slip along each tangent that a unit normal impulse causes. With these, friction needs no second pass over the
  /// bodies.
  Wide u_from_parting, v_from_parting;
  /// How far b will have moved across a by the middle of the sub-step, and the most that is counted. If a spins about
  /// the normal, as a turntable does, friction has to take a's surface there, or b would spiral outward.
  Wide shift_u, shift_v, max_shift;
  Wide size;
  Wide total;             ///< normal impulse so far in the step
  Wide total_u, total_v;  ///< the same of friction, less the present impulses
  Wide rolling_arm, rolling_mass;
  Wide3 rolling;
  [[no_unique_address]] If<kConveyor, Wide3> surface_velocity;

  [[nodiscard]] HWY_INLINE Wide3 bitangent() const { return cross(normal, tangent); }

  [[nodiscard]] HWY_INLINE Wide3 relative(const Twist& a, const Twist& b) const {
    return b.linear - a.linear + cross(b.angular, arm_b) - cross(a.angular, arm_a);
  }

  [[nodiscard]] HWY_INLINE Wide3 freedoms(const Twist& a, const Twist& b) const {
    const Wide parting = dot(relative(a, b), normal);
    if constexpr (!kSpread) return {parting, 0.0F, 0.0F};
    const Wide3 spin = b.angular - a.angular;
    return {parting, -dot(spin, bitangent()), dot(spin, tangent)};
  }

  /// The motion of a point, from that of the three freedoms.
  [[nodiscard]] HWY_INLINE Wide at(int point, const Wide3& freedom) const {
    if constexpr (kSpread) return freedom.x + spread.u[point] * freedom.y + spread.v[point] * freedom.z;
    return freedom.x;
  }

  /// The impulses in the three freedoms, from one at a point.
  [[nodiscard]] HWY_INLINE Wide3 from(int point, Wide impulse) const {
    if constexpr (kSpread) return {impulse, impulse * spread.u[point], impulse * spread.v[point]};
    return {impulse, 0.0F, 0.0F};
  }

  [[nodiscard]] HWY_INLINE Wide3 tilting(const Wide3& pushes) const {
    if constexpr (!kSpread) return zero3();
    return tangent * pushes.z - bitangent() * pushes.y;
  }

  HWY_INLINE void apply(Twist& a, Twist& b, const Wide3& impulse, const Wide3& couple, const Wide3& couple_on_a) const {
    a.linear -= impulse * a.inverse_mass;
    b.linear += impulse * b.inverse_mass;
    a.angular -= inertia_a * (cross(arm_a, impulse) + couple_on_a);
    b.angular += inertia_b * (cross(arm_b, impulse) + couple);
  }

  HWY_INLINE void apply(Twist& a, Twist& b, const Wide3& impulse, const Wide3& couple) const {
    apply(a, b, impulse, couple, couple);
  }

  /// The moment of a sliding impulse about the normal, which a gets because it acts at the shifted point.
  [[nodiscard]] HWY_INLINE Wide shift_moment(Wide u, Wide v) const { return shift_u * v - shift_v * u; }

  /// The speed at the centre along `second` from a unit impulse along `first`, due to turning alone.
  [[nodiscard]] HWY_INLINE Wide leverage(const Wide3& first, const Wide3& second) const {
    return dot(cross(arm_a, second), inertia_a * cross(arm_a, first)) +
           dot(cross(arm_b, second), inertia_b * cross(arm_b, first));
  }

  HWY_NOINLINE void compute_masses(const SolverContext& context, const Refs& refs) {
    inertia_a = load_inverse_inertia(context, refs, &Refs::a);
    inertia_b = load_inverse_inertia(context, refs, &Refs::b);
    const Wide inverse_mass =
        load_velocity(context, refs, &Refs::a).inverse_mass + load_velocity(context, refs, &Refs::b).inverse_mass;
    const Wide3 across = bitangent();
    const WideSymmetric sum{inertia_a.diagonal + inertia_b.diagonal, inertia_a.off + inertia_b.off};
    const Wide parting = inverse_mass + leverage(normal, normal);
    if constexpr (kSpread) {
      const Wide3 tilt = inertia_a * cross(arm_a, normal) + inertia_b * cross(arm_b, normal);
      spread.response = {{parting, dot(across, sum * across), dot(tangent, sum * tangent)},
                         {-dot(tilt, across), dot(tilt, tangent), -dot(across, sum * tangent)}};
      MULLI_UNROLL
      for (int i = 0; i < kPoints; ++i) points[i].mass = inverse_or_zero(at(i, spread.response * from(i, 1.0F)));
      spread.twist_mass = inverse_or_zero(dot(normal, sum * normal));
      const Wide3 slip = cross(inertia_a * normal, arm_a) + cross(inertia_b * normal, arm_b);
      spread.twist_u = dot(slip, tangent);
      spread.twist_v = dot(slip, across);
      spread.twist_from_parting = dot(slip, normal);
      const auto spin_from = [&](const Wide3& force) {
        return inertia_a * cross(arm_a, force) + inertia_b * cross(arm_b, force);
      };
      const std::array spins{spin_from(tangent), spin_from(across), sum * normal};
      const auto about = [&](const Wide3& axis) {
        return Wide3{dot(spins[0], axis), dot(spins[1], axis), dot(spins[2], axis)};
      };
      spread.from_tilts = {about(across) * -1.0F, about(tangent)};
    } else {
      points[0].mass = inverse_or_zero(parting);
    }

    const Wide uu = inverse_mass + leverage(tangent, tangent);
    const Wide vv = inverse_mass + leverage(across, across);
    const Wide uv = leverage(tangent, across);
    u_from_parting = leverage(tangent, normal);
    v_from_parting = leverage(across, normal);
    stick_mass = Wide3{vv, -uv, uu} * inverse_or_zero(max(uu * vv - uv * uv, uu * vv * 1e-5F));
    slip_mass = inverse_or_zero((uu + vv + sqrt((uu - vv) * (uu - vv) + 4.0F * uv * uv)) * 0.5F);
    rolling_mass = inverse_or_zero(sum.diagonal.x + sum.diagonal.y + sum.diagonal.z);
  }

  HWY_INLINE void prepare(const SolverContext& context, const Refs& refs) {
    const auto records = records_of<const ContactConstraint>(refs);
    const Wide4 first = gather(records, &ContactConstraint::normal);
    const Wide4 lever = gather(records, &ContactConstraint::arm_a);
    normal = first.xyz;
    friction = first.w;
    tangent = gather(records, &ContactConstraint::tangent).xyz;
    arm_a = lever.xyz;
    rolling_arm = lever.w;
    const Wide4 second_lever = gather(records, &ContactConstraint::arm_b);
    arm_b = second_lever.xyz;
    size = second_lever.w;
    const auto separation = unpack(gather(records, &ContactConstraint::separation));
    const auto force = unpack(gather(records, &ContactConstraint::force));
    MULLI_UNROLL
    for (int i = 0; i < kPoints; ++i) points[i] = {separation[i], 0.0F, force[i] * context.h};
    const Wide4 grip = gather(records, &ContactConstraint::friction_force);
    slide_u = dot(grip.xyz, tangent) * context.h;
    slide_v = dot(grip.xyz, bitangent()) * context.h;
    if constexpr (kSpread) {
      spread.u = unpack(gather(records, &ContactConstraint::u));
      spread.v = unpack(gather(records, &ContactConstraint::v));
      MULLI_UNROLL
      for (int i = 0; i < kPoints; ++i) spread.radius[i] = sqrt(spread.u[i] * spread.u[i] + spread.v[i] * spread.v[i]);
      spread.twist = grip.w * context.h;
    }
    rolling = select(rolling_arm > 0.0F, gather(records, &ContactConstraint::rolling_torque).xyz * context.h, zero3());
    if constexpr (kConveyor) surface_velocity = gather(records, &ContactConstraint::surface_velocity).xyz;
    // The masses ignore the shift. Within a fifth of the arm, they are still right to a factor that the sweeps bear.
    max_shift = 0.2F * length(arm_a);
    shift_u = shift_v = total = 0.0F;
    total_u = -slide_u;
    total_v = -slide_v;
    compute_masses(context, refs);
  }

  HWY_INLINE void warm_start(Twist& a, Twist& b, float weight) {
    Wide3 pushes = zero3();
    MULLI_UNROLL
    for (int i = 0; i < kPoints; ++i) pushes += from(i, points[i].impulse);
    total += pushes.x * weight;
    total_u += slide_u * weight;
    total_v += slide_v * weight;
    Wide3 couple = rolling;
    if constexpr (kSpread) couple += tilting(pushes) + normal * spread.twist;
    apply(a, b, (normal * pushes.x + tangent * slide_u + bitangent() * slide_v) * weight, couple * weight,
          (couple + normal * shift_moment(slide_u, slide_v)) * weight);
  }

  /// Returns the impulses to be added in the three freedoms.
  template <Pass kPass>
  HWY_INLINE Wide3 solve_normal(Wide3 speeds, const Wide3& moved, const SolverContext& context) {
    Wide3 pushes = zero3();
    MULLI_UNROLL
    for (int i = 0; i < kPoints; ++i) {
      Point& point = points[i];
      const Wide gap = point.separation + at(i, moved);
      const Wide3 change = from(
          i, solve_unilateral<kPass>(point.impulse, gap, at(i, speeds), point.mass, size, context.contact, context.h));
      if constexpr (kSpread) speeds += spread.response * change;
      pushes += change;
    }
    total += pushes.x;
    return pushes;
  }

  /// Friction's three freedoms: sliding along each tangent, and twisting about the normal.
  struct Friction {
    Wide u, v, twist;
  };

  /// Returns the impulses that stop the sliding, after the twist has been set.
  [[nodiscard]] HWY_INLINE Friction stick(Friction& speeds, Wide twist) const {
    if constexpr (kSpread) {
      speeds.u += spread.twist_u * (twist - spread.twist);
      speeds.v += spread.twist_v * (twist - spread.twist);
    }
    return {slide_u - stick_mass.x * speeds.u - stick_mass.y * speeds.v,
            slide_v - stick_mass.y * speeds.u - stick_mass.z * speeds.v, twist};
  }

  /// Returns the impulses of a contact that slips. Sliding and twisting share one limit, the ellipsoid of Howe and
  /// Cutkosky. The step toward it uses one mass for all three freedoms, or the force would not end up opposite to the
  /// slip. `limit` is for pure sliding, and `twist_limit` for pure twisting.
  [[nodiscard]] HWY_INLINE Friction slip(Friction speeds, Wide twist, Wide limit, Wide twist_limit) const {
    if constexpr (kSpread) {
      const Wide inverse_radius = limit * inverse_or_zero(twist_limit);
      const Wide mass = min(slip_mass, spread.twist_mass * inverse_radius * inverse_radius);
      const Wide3 trial{slide_u - mass * speeds.u, slide_v - mass * speeds.v,
                        spread.twist * inverse_radius - mass * speeds.twist * inverse_or_zero(inverse_radius)};
      const Wide sliding = trial.x * trial.x + trial.y * trial.y;
      const Wide share = sliding * inverse_or_zero(max(sliding + trial.z * trial.z, limit * limit));
      const Wide most = twist_limit * sqrt(max(1.0F - share, 0.0F));
      twist = clamp(twist, -most, most);
      limit = sqrt(max(limit * limit - twist * twist * inverse_radius * inverse_radius, 0.0F));
    }
    const Friction stuck = stick(speeds, twist);
    const Mask sticks = stuck.u * stuck.u + stuck.v * stuck.v < limit * limit;
    const Wide u = slide_u - slip_mass * speeds.u;
    const Wide v = slide_v - slip_mass * speeds.v;
    const Wide scale = length_clamp_factor(limit, u * u + v * v);
    return {select(sticks, stuck.u, u * scale), select(sticks, stuck.v, v * scale), twist};
  }

  [[nodiscard]] HWY_INLINE Wide load() const {
    Wide sum = 0.0F;
    MULLI_UNROLL
    for (const Point& point : points) sum += point.impulse;
    return sum;
  }

  HWY_INLINE void solve_rolling(Twist& a, Twist& b) {
    const Wide3 wanted = rolling - (b.angular - a.angular) * rolling_mass;
    const Wide3 limited = wanted * length_clamp_factor(rolling_arm * load(), dot(wanted, wanted));
    const Wide3 change = select(rolling_arm > 0.0F, limited - rolling, zero3());
    rolling += change;
    apply(a, b, zero3(), change);
  }

  /// Returns the speeds of friction's freedoms, as they will be once `pushes` has been applied.
  [[nodiscard]] HWY_INLINE Friction slip_after(const Twist& a, const Twist& b, const Wide3& pushes) const {
    Wide3 velocity = relative(a, b);
    if constexpr (kConveyor) velocity += surface_velocity;
    const Wide spin_a = dot(a.angular, normal);
    Wide3 speeds{dot(velocity, tangent) + spin_a * shift_v + u_from_parting * pushes.x,
                 dot(velocity, bitangent()) - spin_a * shift_u + v_from_parting * pushes.x, 0.0F};
    if constexpr (kSpread) {
      speeds.z = dot(b.angular, normal) - spin_a + spread.twist_from_parting * pushes.x;
      speeds += spread.from_tilts[0] * pushes.y + spread.from_tilts[1] * pushes.z;
    }
    return {speeds.x, speeds.y, speeds.z};
  }

  /// Returns the impulses to be added.
  HWY_INLINE Friction solve_friction(const Friction& speeds) {
    const Wide limit = friction * load();
    Friction wanted;
    Wide twist_change = 0.0F;
    if constexpr (kSpread) {
      Wide moment = 0.0F;
      MULLI_UNROLL
      for (int i = 0; i < kPoints; ++i) moment += points[i].impulse * spread.radius[i];
      const Wide twist = spread.twist - spread.twist_mass * speeds.twist;
      Friction after_twist = speeds;
      wanted = stick(after_twist, twist);
      // This is the test against the ellipsoid with its divisions multiplied out, so a stack at rest needs none.
      const Wide twist_limit = friction * moment;
      const Mask holds = (wanted.u * wanted.u + wanted.v * wanted.v) * (twist_limit * twist_limit) <
                         (twist_limit * twist_limit - twist * twist) * (limit * limit);
      wanted = {select(holds, wanted.u, 0.0F), select(holds, wanted.v, 0.0F), select(holds, twist, 0.0F)};
      if (const Mask slips = hn::AndNot(holds, limit > 0.0F); any(slips)) {
        const Friction limited = slip(speeds, twist, limit, twist_limit);
        wanted = {select(slips, limited.u, wanted.u), select(slips, limited.v, wanted.v),
                  select(slips, limited.twist, wanted.twist)};
      }
      twist_change = wanted.twist - spread.twist;
      spread.twist = wanted.twist;
    } else {
      wanted = slip(speeds, 0.0F, limit, 0.0F);
    }
    const Friction change{wanted.u - slide_u, wanted.v - slide_v, twist_change};
    slide_u = wanted.u;
    slide_v = wanted.v;
    return change;
  }

  template <Pass kPass>
  HWY_INLINE void solve(Twist& a, Twist& b, const Wide3& moved, const SolverContext& context) {
    if (any(rolling_arm > 0.0F)) solve_rolling(a, b);
    const Wide3 pushes = solve_normal<kPass>(freedoms(a, b), moved, context);
    const Friction grip = solve_friction(slip_after(a, b, pushes));
    const Wide3 couple = kSpread ? tilting(pushes) + normal * grip.twist : zero3();
    apply(a, b, normal * pushes.x + tangent * grip.u + bitangent() * grip.v, couple,
          couple + normal * shift_moment(grip.u, grip.v));
  }

  [[nodiscard]] HWY_INLINE Wide3 displacement(const SolverContext& context, const Refs& refs) const {
    return freedoms(load_displacement(context, refs, &Refs::a), load_displacement(context, refs, &Refs::b));
  }

  template <Pass kPass>
  HWY_INLINE void run(const SolverContext& context, const Refs& refs, SolverBody& sink) {
    if (kPass == Pass::Relax && context.jointed) compute_masses(context, refs);
    Wide3 moved = zero3();
    Wide3 travel = zero3();
    if constexpr (kPass != Pass::WarmStart) {
      const Twist moved_a = load_displacement(context, refs, &Refs::a);
      const Twist moved_b = load_displacement(context, refs, &Refs::b);
      moved = freedoms(moved_a, moved_b);
      travel = moved_b.linear - moved_a.linear;
    }
    Twist a = load_velocity(context, refs, &Refs::a);
    Twist b = load_velocity(context, refs, &Refs::b);
    if constexpr (kPass == Pass::Solve) {
      travel += (b.linear - a.linear) * (context.h / 2);
      shift_u = clamp(dot(travel, tangent), -max_shift, max_shift);
      shift_v = clamp(dot(travel, bitangent()), -max_shift, max_shift);
    }
    if constexpr (kPass == Pass::WarmStart) {
      warm_start(a, b, context.weight);
    } else {
      solve<kPass>(a, b, moved, context);
    }
    store_velocity(a, context, refs, &Refs::a, sink);
    store_velocity(b, context, refs, &Refs::b, sink);
  }

  HWY_INLINE void store(const SolverContext& context, const Refs& refs) const {
    ContactConstraint sink;
    const auto records = records_of(refs, &sink);
    const Wide3 moved = displacement(context, refs);
    const float rate = 1 / context.h;
    std::array<Wide, 4> separation{kHuge, kHuge, kHuge, kHuge};
    std::array<Wide, 4> force{0.0F, 0.0F, 0.0F, 0.0F};
    MULLI_UNROLL
    for (int i = 0; i < kPoints; ++i) {
      separation[i] = points[i].separation + at(i, moved);
      force[i] = points[i].impulse * rate;
    }
    scatter({{separation[0], separation[1], separation[2]}, separation[3]}, records, &ContactConstraint::separation);
    scatter({{force[0], force[1], force[2]}, force[3]}, records, &ContactConstraint::force);
    Wide twist = 0.0F;
    if constexpr (kSpread) twist = spread.twist;
    scatter({(tangent * slide_u + bitangent() * slide_v) * rate, twist * rate}, records,
            &ContactConstraint::friction_force);
    scatter({rolling * rate, total}, records, &ContactConstraint::rolling_torque);
    scatter({tangent * (total_u + slide_u) + bitangent() * (total_v + slide_v), 0.0F}, records,
            &ContactConstraint::friction_impulse);
  }
};

/// Between two particles nothing turns, which leaves a fraction of the work.
struct GrainBundle {
  static constexpr std::size_t kRecordBytes = sizeof(GrainContact);

  Wide3 normal, slide;
  Wide separation, impulse, friction, size, mass;

  HWY_INLINE void prepare(const SolverContext& context, const Refs& refs) {
    const auto contacts = records_of<const GrainContact>(refs);
    const Wide4 place = gather(contacts, &GrainContact::normal);
    const Wide4 loads = gather(contacts, &GrainContact::friction_force);
    normal = place.xyz;
    separation = place.w;
    slide = (loads.xyz - normal * dot(loads.xyz, normal)) * context.h;
    impulse = loads.w * context.h;
    const Wide3 surface = gather(contacts, &GrainContact::friction).xyz;
    friction = surface.x;
    size = surface.y;
    mass = inverse_or_zero(load_velocity(context, refs, &Refs::a).inverse_mass +
                           load_velocity(context, refs, &Refs::b).inverse_mass);
  }

  template <Pass kPass>
  HWY_INLINE Wide3 solve(const SolverContext& context, const Refs& refs, const Wide3& velocity) {
    const Wide3 moved =
        load_displacement(context, refs, &Refs::b).linear - load_displacement(context, refs, &Refs::a).linear;
    const Wide speed = dot(velocity, normal);
    const Wide change = solve_unilateral<kPass>(impulse, separation + dot(moved, normal), speed, mass, size,
                                                context.contact, context.h);
    const Wide3 wanted = slide - (velocity - normal * speed) * mass;
    const Wide3 grip = wanted * length_clamp_factor(friction * impulse, dot(wanted, wanted)) - slide;
    slide += grip;
    return normal * change + grip;
  }

  template <Pass kPass>
  HWY_INLINE void run(const SolverContext& context, const Refs& refs, SolverBody& sink) {
    const Twist a = load_velocity(context, refs, &Refs::a);
    const Twist b = load_velocity(context, refs, &Refs::b);
    const Wide3 change = kPass == Pass::WarmStart ? (normal * impulse + slide) * context.weight
                                                  : solve<kPass>(context, refs, b.linear - a.linear);
    store_velocity<false>({a.linear - change * a.inverse_mass, a.inverse_mass}, context, refs, &Refs::a, sink);
    store_velocity<false>({b.linear + change * b.inverse_mass, b.inverse_mass}, context, refs, &Refs::b, sink);
  }

  HWY_INLINE void store(const SolverContext& context, const Refs& refs) const {
    GrainContact sink;
    scatter({slide * (1 / context.h), impulse * (1 / context.h)}, records_of(refs, &sink),
            &GrainContact::friction_force);
  }
};

}  // namespace

void set_contact_kernels(Kernels& kernels) {
  set_kernel<ContactBundle<4>>(kernels, RowKind::Manifold);
  set_kernel<ContactBundle<1>>(kernels, RowKind::Point);
  set_kernel<ContactBundle<4, true>>(kernels, RowKind::Conveyor);
  set_kernel<GrainBundle>(kernels, RowKind::Grain);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_contact_kernels);

void add_contact_kernels(Kernels& kernels, SimdTargets targets) {
  MULLI_DISPATCH(set_contact_kernels, targets)(kernels);
}

}  // namespace mulli
#endif
