// The parts that every kind of constraint row shares.
#if defined(MULLI_SOLVER_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_SOLVER_ROWS_INL
#undef MULLI_SOLVER_ROWS_INL
#else
#define MULLI_SOLVER_ROWS_INL
#endif

#include "core/prefetch.hpp"
#include "core/transpose-inl.hpp"
#include "solver/iterative/kernels.hpp"

#define MULLI_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

static_assert(sizeof(SolverBody) == sizeof(SolverRotation), "one offset serves for both");

template <class Part>
struct Absent {};

/// A sweep over a large island is bound by memory, so a kind has only the parts that it reads.
template <bool kNeeded, class Part>
using If = std::conditional_t<kNeeded, Part, Absent<Part>>;

/// Of one bundle: see Bundles.
struct Refs {
  const std::uint32_t* a;
  const std::uint32_t* b;
  void* const* records;
};

using End = const std::uint32_t* Refs::*;

template <class Record>
HWY_INLINE RecordsAt<const Record> bodies_at(const Record* bodies, const Refs& refs, End end) {
  return {bodies, refs.*end};
}

/// Writes to the fixed body go to `sink`, because other threads are reading it.
HWY_INLINE Records<SolverBody> diverted(const RecordsAt<SolverBody>& states, SolverBody& sink) {
  Records<SolverBody> records;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const std::array<SolverBody*, 2> choice{&sink, states[lane]};  // with no branch to mispredict
    records[lane] = choice[states.offsets[lane] != 0];
  }
  return records;
}

/// Lanes that pad a bundle write to `sink`.
template <class Record>
HWY_INLINE Records<Record> records_of(const Refs& refs, Record* sink = nullptr) {
  Records<Record> records;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const bool padding = (refs.a[lane] | refs.b[lane]) == 0;
    records[lane] = padding && sink != nullptr ? sink : static_cast<Record*>(refs.records[lane]);
  }
  return records;
}

/// A velocity with its inverse mass, or a displacement.
struct Twist {
  Wide3 linear;
  Wide inverse_mass;
  Wide3 angular;
};

HWY_INLINE Twist load_velocity(const SolverContext& context, const Refs& refs, End end) {
  const auto states = bodies_at(context.states, refs, end);
  const Wide4 linear = gather(states, &SolverBody::velocity);
  return {linear.xyz, linear.w, gather(states, &SolverBody::angular_velocity).xyz};
}

HWY_INLINE Twist load_displacement(const SolverContext& context, const Refs& refs, End end) {
  const auto states = bodies_at(context.states, refs, end);
  return {gather(states, &SolverBody::travel).xyz, 0.0F, gather(states, &SolverBody::turn).xyz};
}

template <bool kTurns, class Places>
HWY_INLINE void scatter_velocity(const Twist& twist, const Places& states) {
  scatter({twist.linear, twist.inverse_mass}, states, &SolverBody::velocity);
  if constexpr (kTurns) scatter({twist.angular, 0.0F}, states, &SolverBody::angular_velocity);
}

template <bool kTurns = true>
HWY_INLINE void store_velocity(const Twist& twist, const SolverContext& context, const Refs& refs, End end,
                               SolverBody& sink) {
  const RecordsAt<SolverBody> states{context.states, refs.*end};
  const hn::RebindToUnsigned<Tag> tag;
  if (hn::AllFalse(tag, hn::Eq(hn::LoadU(tag, refs.*end), hn::Zero(tag))))
    return scatter_velocity<kTurns>(twist, states);
  scatter_velocity<kTurns>(twist, diverted(states, sink));
}

HWY_INLINE WideSymmetric load_inverse_inertia(const SolverContext& context, const Refs& refs, End end) {
  const auto rotations = bodies_at(context.rotations, refs, end);
  return {gather(rotations, &SolverRotation::inverse_inertia_diagonal).xyz,
          gather(rotations, &SolverRotation::inverse_inertia_off).xyz};
}

#include "solver/iterative/unilateral.inc"

template <class Bundle, Pass kPass>
HWY_FLATTEN void run_pass(const SolverContext& shared, const Bundles& given) {
  const Bundles bundles = given;
  const SolverContext context = shared;  // a copy, which the stores to the bodies cannot alias
  auto* bundle = reinterpret_cast<Bundle*>(bundles.data);
  SolverBody sink;
  for (std::uint32_t index = 0; index < bundles.count; ++index, ++bundle) {
    const std::uint32_t* ends = bundles.ends + 2 * index * kLanes;
    const Refs refs{ends, ends + kLanes, bundles.records + index * kLanes};
    if ((kPass == Pass::Prepare || kPass == Pass::Store) && index + 1 < bundles.count) {
      for (std::uint32_t lane = kLanes; lane < 2 * kLanes; ++lane) prefetch<Bundle::kRecordBytes>(refs.records[lane]);
    }
    if (context.cold && index + 1 < bundles.count) prefetch<sizeof(Bundle)>(bundle + 1);
    if constexpr (kPass == Pass::Prepare) {
      bundle->prepare(context, refs);
    } else if constexpr (kPass == Pass::Store) {
      bundle->store(context, refs);
    } else {
      bundle->template run<kPass>(context, refs, sink);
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
