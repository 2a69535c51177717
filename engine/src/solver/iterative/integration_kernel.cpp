// Moves bodies with no forces on them.
//
// The energy of a free body splits as |L|²/2I₂ + L₁²(1/I₁ − 1/I₂)/2 + L₃²(1/I₃ − 1/I₂)/2, and the motion under each
// term is a plain rotation: about L, and about the first and third principal axes (the splitting of McLachlan and
// Reich). Composing them keeps L exactly, and the error of the energy stays bounded for ever.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/iterative/integration_kernel.cpp"
#include <hwy/foreach_target.h>

#include "solver/iterative/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// tan(θ/2)/θ from θ², by a Padé approximant. Past about 2.4 rad in a sub-step, a body turns less than it should.
HWY_INLINE Wide half_tangent_ratio(Wide angle_squared) {
  const Wide x = min(angle_squared, 6.0F);
  return (30.0F - x * 0.5F) / (60.0F - x * 6.0F);
}

HWY_INLINE Wide4 turned(const Wide4& q, const Wide3& turn) {
  return normalize(Wide4{turn * half_tangent_ratio(dot(turn, turn)), 1.0F} * q);
}

/// Turns the body about one of its axes, and so its momentum (first, second), as seen from the body, the other way.
/// Returns tan(angle/2).
HWY_INLINE Wide turn_momentum(Wide& first, Wide& second, Wide angle) {
  const Wide t = angle * half_tangent_ratio(angle * angle);
  const Wide sine = 2.0F * t / (1.0F + t * t);
  // Three shears: unlike a matrix of rounded sines and cosines, they have no bias toward growing or shrinking.
  first += t * second;
  second -= sine * first;
  first += t * second;
  return t;
}

HWY_INLINE void tumble(Wide4& q, Wide3& spin, const Wide3& inverse_moments, float h) {
  const Wide3& w = inverse_moments;
  const Wide3 local = rotate(conjugate(q), spin);
  const Wide3 before{local.x * inverse_or_zero(w.x), local.y * inverse_or_zero(w.y), local.z * inverse_or_zero(w.z)};
  Wide3 momentum = before;
  const Wide first = turn_momentum(momentum.x, momentum.y, momentum.z * (w.z - w.y) * (h / 2));
  const Wide second = turn_momentum(momentum.y, momentum.z, momentum.x * (w.x - w.y) * h);
  const Wide third = turn_momentum(momentum.x, momentum.y, momentum.z * (w.z - w.y) * (h / 2));
  const Wide4 own{{second * (1.0F + first * third), second * (first - third), first + third}, 1.0F - first * third};
  q = turned(q * own, rotate(q, before) * (w.y * h));
  spin = rotate(q, {momentum.x * w.x, momentum.y * w.y, momentum.z * w.z});
}

HWY_INLINE WideSymmetric to_world(const Wide4& q, const Wide3& diagonal) {
  const WideAxes r = axes_of(q);
  const Wide3 row_x{r.x.x, r.y.x, r.z.x}, row_y{r.x.y, r.y.y, r.z.y}, row_z{r.x.z, r.y.z, r.z.z};
  const WideSymmetric scale{diagonal, zero3()};
  const Wide3 x = scale * row_x, y = scale * row_y;
  return {{dot(x, row_x), dot(y, row_y), dot(scale * row_z, row_z)}, {dot(x, row_y), dot(x, row_z), dot(y, row_z)}};
}

HWY_INLINE void store_inertia(const Records<SolverRotation>& rotations, Mask changed, const WideSymmetric& inertia) {
  const Wide3 diagonal = gather(rotations, &SolverRotation::inverse_inertia_diagonal).xyz;
  const Wide3 off = gather(rotations, &SolverRotation::inverse_inertia_off).xyz;
  scatter({select(changed, inertia.diagonal, diagonal), 0.0F}, rotations, &SolverRotation::inverse_inertia_diagonal);
  scatter({select(changed, inertia.off, off), 0.0F}, rotations, &SolverRotation::inverse_inertia_off);
}

/// As `tumble`, for a spin that is kept as Swing describes.
HWY_INLINE void tumble_needles(Wide4& q, Wide3& spin, const Wide3& inverse_moments, float h, Mask needles,
                               const Records<Swing>& swings) {
  const Wide4 swing = gather(swings, &Swing::rotation);
  const Wide3 from = axes_of(q).x;
  spin = select(needles, rotate(swing, spin), spin);
  tumble(q, spin, inverse_moments, h);
  const Wide3 to = axes_of(q).x;
  const Wide4 swung = normalize(Wide4{cross(from, to), 1.0F + dot(from, to)} * swing);
  spin = select(needles, rotate(conjugate(swung), spin), spin);
  scatter(select(needles, swung, swing), swings, &Swing::rotation);
}

/// Takes the place of body 0, which other threads are reading.
struct StandIn {
  SolverBody motion;
  SolverRotation attitude;
};

template <class Record>
HWY_INLINE Records<Record> movable(Record* bodies, std::uint32_t first, Record& stand_in) {
  Records<Record> records = consecutive(bodies + first);
  if (first == 0) records[0] = &stand_in;
  return records;
}

HWY_INLINE void turn_bodies(const SolverContext& context, std::uint32_t first, StandIn& stand_in) {
  const Records<SolverBody> states = movable(context.states, first, stand_in.motion);
  const Wide3 spin = gather(states, &SolverBody::angular_velocity).xyz;
  const Mask spins = dot(spin, spin) > 0.0F;
  if (!any(spins)) return;
  const Records<SolverRotation> rotations = movable(context.rotations, first, stand_in.attitude);
  scatter({gather(states, &SolverBody::turn).xyz + spin * context.h, 0.0F}, states, &SolverBody::turn);

  const Wide4 before = gather(rotations, &SolverRotation::rotation);
  const Wide4 moments = gather(rotations, &SolverRotation::inverse_moments);
  const Mask tumbles = both(spins, moments.w > 0.5F);
  Wide4 after = turned(before, spin * context.h);
  if (any(tumbles)) {
    Wide4 q = before;
    Wide3 new_spin = spin;
    const Mask needles = both(spins, moments.w > 1.5F);
    if (any(needles)) {
      tumble_needles(q, new_spin, moments.xyz, context.h, needles, consecutive(context.swings + first));
    } else {
      tumble(q, new_spin, moments.xyz, context.h);
    }
    after = select(tumbles, q, after);
    scatter({select(tumbles, new_spin, spin), 0.0F}, states, &SolverBody::angular_velocity);
    store_inertia(rotations, both(tumbles, moments.w < 1.5F), to_world(q, moments.xyz));
  }
  scatter(select(spins, after, before), rotations, &SolverRotation::rotation);
}

HWY_FLATTEN void drift(const SolverContext& shared, std::uint32_t begin, std::uint32_t end) {
  const SolverContext context = shared;
  StandIn stand_in;
  for (std::uint32_t first = begin; first < end; first += kLanes) turn_bodies(context, first, stand_in);
  for (std::uint32_t index = std::max(begin, 1U); index < end; ++index)
    context.states[index].travel += context.states[index].velocity * context.h;
}

}  // namespace

void set_drift_kernel(Kernels& kernels) {
  kernels.lanes = kLanes;
  kernels.drift = &drift;
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_drift_kernel);

Kernels choose_kernels(SimdTargets targets) {
  Kernels kernels{targets};
  MULLI_DISPATCH(set_drift_kernel, targets)(kernels);
  add_contact_kernels(kernels, targets);
  add_joint_kernels(kernels, targets);
  return kernels;
}

}  // namespace mulli
#endif
