// The parts that every kind of constraint row shares.
#if defined(MULLI_SOLVER_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_SOLVER_ROWS_INL
#undef MULLI_SOLVER_ROWS_INL
#else
#define MULLI_SOLVER_ROWS_INL
#endif

#include "core/transpose-inl.hpp"
#include "solver/kernels.hpp"

#define MULLI_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

using End = std::uint32_t RowRef::*;

template <class Record>
HWY_INLINE Records<const Record> bodies_at(const Record* bodies, const RowRef* refs, End end) {
  Records<const Record> records;
  MULLI_UNROLL
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) records[lane] = bodies + refs[lane].*end;
  return records;
}

/// Writes to the fixed body go to `sink`, because other threads are reading it.
HWY_INLINE Records<Motion> writable_bodies_at(Motion* motions, const RowRef* refs, End end, Motion& sink) {
  Records<Motion> records;
  MULLI_UNROLL
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    records[lane] = refs[lane].*end != 0 ? motions + refs[lane].*end : &sink;
  }
  return records;
}

/// Lanes that pad a bundle repeat the record of its first lane when reading, and write to `sink`.
template <class Record>
HWY_INLINE Records<Record> records_of(const RowRef* refs, Record* sink = nullptr) {
  Records<Record> records;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const bool padding = refs[lane].a == 0 && refs[lane].b == 0;
    records[lane] = padding && sink != nullptr ? sink : static_cast<Record*>(refs[lane].record);
  }
  return records;
}

/// A velocity with its inverse mass, or a displacement.
struct Twist {
  Wide3 linear;
  Wide inverse_mass;
  Wide3 angular;
};

HWY_INLINE Twist load_velocity(const Sweep& sweep, const RowRef* refs, End end) {
  const auto motions = bodies_at(sweep.motions, refs, end);
  const Wide4 linear = gather(motions, &Motion::velocity);
  return {linear.xyz, linear.w, gather(motions, &Motion::angular_velocity).xyz};
}

HWY_INLINE Twist load_displacement(const Sweep& sweep, const RowRef* refs, End end) {
  const auto motions = bodies_at(sweep.motions, refs, end);
  return {gather(motions, &Motion::travel).xyz, 0.0F, gather(motions, &Motion::turn).xyz};
}

HWY_INLINE void store_velocity(const Twist& twist, const Sweep& sweep, const RowRef* refs, End end, Motion& sink) {
  const auto motions = writable_bodies_at(sweep.motions, refs, end, sink);
  scatter({twist.linear, twist.inverse_mass}, motions, &Motion::velocity);
  scatter({twist.angular, 0.0F}, motions, &Motion::angular_velocity);
}

HWY_INLINE WideSymmetric load_inverse_inertia(const Sweep& sweep, const RowRef* refs, End end) {
  const auto attitudes = bodies_at(sweep.attitudes, refs, end);
  return {gather(attitudes, &Attitude::inverse_inertia_diagonal).xyz,
          gather(attitudes, &Attitude::inverse_inertia_off).xyz};
}

#include "solver/push.inc"

template <class Bundle, Pass kPass>
HWY_FLATTEN void run_pass(const Sweep& shared, const Bundles& bundles) {
  const Sweep sweep = shared;  // a copy, which the stores to the bodies cannot alias
  auto* bundle = reinterpret_cast<Bundle*>(bundles.data);
  Motion sink;
  for (std::uint32_t index = 0; index < bundles.count; ++index, ++bundle) {
    const RowRef* refs = bundles.refs + index * kLanes;
    if constexpr (kPass == Pass::Prepare) {
      bundle->prepare(sweep, refs);
    } else if constexpr (kPass == Pass::Store) {
      bundle->store(sweep, refs);
    } else {
      bundle->template sweep_once<kPass>(sweep, refs, sink);
    }
  }
}

template <class Bundle>
void set_kernel(Kernels& kernels, RowKind kind) {
  kernels.rows[static_cast<std::size_t>(kind)] = {
      sizeof(Bundle),
      {&run_pass<Bundle, Pass::Prepare>, &run_pass<Bundle, Pass::WarmStart>, &run_pass<Bundle, Pass::Solve>,
       &run_pass<Bundle, Pass::Relax>, &run_pass<Bundle, Pass::Store>}};
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
