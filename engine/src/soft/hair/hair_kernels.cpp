// A sub-step of hair, with one strand in each lane and direct solves along it.
//
// Bending, and the transverse force of the last sub-step's tension, are linear in the positions. One implicit solve
// handles both, so a strand is stable however stiff or taut (the geometric stiffness of Tournier et al. 2015). After
// the contacts, a second solve restores all the lengths at once and corrects the tension.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/hair/hair_kernels.cpp"
#include <hwy/foreach_target.h>

#include "soft/hair/hair_kernels.hpp"
#include "soft/points-inl.hpp"
#include "soft/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

constexpr float kEarthGravity = 9.81F;   // m/s²
constexpr float kLinearDrag = 2;         // 1/s
constexpr float kQuadraticDrag = 0.8F;   // 1/m; with kLinearDrag, the terminal speed is 2.5 m/s
constexpr float kLengthwiseDrag = 0.3F;  // as a fraction of the drag across a strand
/// The wind is sampled as if the roots were this many times farther apart, so that each lock flutters by itself.
constexpr float kRootNoiseScale = 6;
constexpr float kPushOutSpeed = 0.5F;  // the top speed at which hair is pushed out of a solid, m/s
constexpr float kRelaxation = 0.04F;   // the bending damping over the bending stiffness, s
/// The warm-start tension (times h²) is capped and decays in each sub-step, so that a snagged strand comes free.
/// Compression is not carried over at all: a sub-step late, it would keep a buckled strand thrashing.
constexpr float kMaxTension = 20;
constexpr float kTensionDecay = 0.98F;

template <class T>
using PerSegment = std::array<T, kMaxHairPoints + 1>;

/// The working data of the strands in one SIMD vector.
struct Strands {
  std::uint32_t lane;    ///< the first strand's index in the hair
  std::uint32_t vertex;  ///< the vertex of its first segment
  int count;             ///< the number of segments
  Wide3 root;            ///< from the centre of mass, m
  Wide3 root_velocity;   ///< m/s
  Wide weight;
  Wide remaining;            ///< as in Hair
  PerSegment<Wide3> offset;  ///< relative to the root at the start of the sub-step, m
  PerSegment<Wide3> free;    ///< what `move` would be under gravity, air and other bodies alone, m
  PerSegment<Wide3> move;    ///< the displacement in this sub-step, relative to the root's, m
  PerSegment<Wide> tension;  ///< Hair::tension times h²

  [[nodiscard]] std::uint32_t at(int j) const { return vertex + j * kStrandsPerBlock; }

  [[nodiscard]] HWY_INLINE Wide3 start_segment(int j) const { return j == 0 ? offset[0] : offset[j] - offset[j - 1]; }

  /// Segment j after `move`. The differences are taken first, to keep the precision of small moves.
  [[nodiscard]] HWY_INLINE Wide3 segment(int j) const {
    return start_segment(j) + (j == 0 ? move[0] : move[j] - move[j - 1]);
  }
};

HWY_INLINE void predict(const HairSubStep& step, Strands& s) {
  Hair& hair = *step.hair;
  const Lanes3 offset(hair.offset);
  const Lanes3 velocity(hair.velocity);
  const bool windy = step.wind.mean != vec3(0);
  for (int j = 0; j < s.count; ++j) {
    s.offset[j] = offset[s.at(j)];
    s.tension[j] = clamp(load(hair.tension.data() + s.at(j)) * square(step.h), 0.0F, kMaxTension);
    const Wide3 own = velocity[s.at(j)];
    const Wide3 air =
        (windy ? wind_at(step.wind, (s.root * kRootNoiseScale + s.offset[j]) * kGustScale) : zero3()) - own;
    const Wide3 along = s.start_segment(j);
    const Wide3 felt = air - along * (dot(along, air) * (1 - kLengthwiseDrag) * inverse_or_zero(dot(along, along)));
    const Wide rate = (length(air) * kQuadraticDrag + kLinearDrag) * (hair.def.air_drag * step.h);
    s.move[j] = s.free[j] =
        (own - s.root_velocity + splat(step.gravity * step.h) + felt * (rate / (1.0F + rate))) * step.h;
  }
  s.tension[s.count] = 0.0F;
}

/// Solves bending implicitly. Its energy is the squared difference between adjacent segments, less that of the rest
/// shape. The root is clamped half a segment from the first segment's middle, so its joint is twice as stiff. The
/// matrix is pentadiagonal.
HWY_INLINE void bend(const HairSubStep& step, Strands& s) {
  Hair& hair = *step.hair;
  // A beam holds up a length ℓ against its weight w when EI = w·ℓ³.
  const float held = hair.def.stiffness * static_cast<float>(s.count);
  const float damping_fraction = kRelaxation / (kRelaxation + step.h);
  const float uncut = step.h * (step.h + kRelaxation) * kEarthGravity * held * held * held / hair.spacing();
  // A cut strand has shorter and lighter segments. Beyond the cap it is rigid anyway, and would only lose precision.
  const Wide shortness = s.remaining * s.remaining;
  const Wide stiffness = min(uncut / (shortness * shortness), std::max(uncut, 1e3F));
  const auto joint = [&](int j) HWY_ATTR { return j == 0 ? stiffness * 2.0F : j < s.count ? stiffness : Wide(0.0F); };
  const Lanes3 rest(hair.rest);
  const mat3 rest_axes = step.next_axes - step.axes * damping_fraction;

  PerSegment<Wide3> force;  // in each segment
  Wide3 strain = zero3();
  for (int j = 0; j < s.count; ++j) {
    const Wide3 segment = s.segment(j);
    const Wide3 last = strain;
    // Implicit damping acts as a stiffer spring toward a fraction of the strain at the start of the sub-step.
    strain = segment - s.start_segment(j) * damping_fraction - times(rest_axes, rest[s.at(j)]);
    const Wide3 moment = (strain - last) * joint(j);
    force[j] = moment + segment * s.tension[j];
    if (j > 0) force[j - 1] -= moment;
  }
  force[s.count] = zero3();

  // Gaussian elimination runs down the strand. `done` holds what earlier rows subtract from the next row's diagonal,
  // from its first off-diagonal entry, and from the diagonal of the row after. `passed` is the same for their loads.
  PerSegment<Wide> first;
  PerSegment<Wide> second;
  std::array<Wide, 3> done{0.0F, 0.0F, 0.0F};
  std::array<Wide3, 2> passed{zero3(), zero3()};
  for (int j = 0; j < s.count; ++j) {
    const Wide diagonal =
        (1.0F + joint(j) + 4.0F * joint(j + 1) + joint(j + 2)) + s.tension[j] + s.tension[j + 1] - done[0];
    const Wide beside = -2.0F * (joint(j + 1) + joint(j + 2)) - s.tension[j + 1] - done[1];
    const Wide inverse = 1.0F / diagonal;
    first[j] = beside * inverse;
    second[j] = joint(j + 2) * inverse;
    done = {done[2] + first[j] * beside, second[j] * beside, second[j] * joint(j + 2)};
    const Wide3 load = force[j + 1] - force[j] - passed[0];
    passed = {passed[1] + load * first[j], load * second[j]};
    force[j] = load * inverse;
  }
  std::array<Wide3, 2> beyond{zero3(), zero3()};
  for (int j = s.count - 1; j >= 0; --j) {
    beyond = {force[j] - beyond[0] * first[j] - beyond[1] * second[j], beyond[0]};
    s.move[j] += beyond[0];
  }
}

/// The contact plane is taken at the start of the sub-step, so no point tunnels through a solid, however thin. It adds
/// to the strands' sums if `again` is set, and returns the strands that it has pushed.
HWY_INLINE Mask collide(const HairSubStep& step, Strands& s, HairContact& contact, bool again) {
  const HairSolid& solid = step.solids[contact.solid];
  const Wide thickness = load(step.hair->thickness.data() + s.lane);
  Wide3 linear = zero3();
  Wide3 angular = zero3();
  Wide pushed = 0.0F;
  for (int j = 0; j < s.count; ++j) {
    const Wide3 arm = s.root + s.offset[j];
    const Wide3 motion = s.move[j] + (s.root_velocity - splat(solid.velocity) - cross(splat(solid.spin), arm)) * step.h;
    const Wide reach = thickness + abs(motion.x) + abs(motion.y) + abs(motion.z);
    const WideSurface surface = surface_of(solid.convex, times(arm - splat(solid.centre), solid.axes), reach);
    if (!any(surface.distance < reach)) continue;
    const Wide3 normal = times(solid.axes, surface.normal);
    const Wide rise = dot(motion, normal);
    const Wide depth = min(thickness - surface.distance, kPushOutSpeed * step.h) - rise;
    const Mask touching = both(depth > 0.0F, surface.distance < reach);
    const Wide3 slip = motion - normal * rise;
    const Wide3 push = select(
        touching,
        (normal * depth - slip * length_clamp_factor(depth * solid.friction, dot(slip, slip))) * solid.mass_scale,
        zero3());
    s.move[j] += push;
    if (solid.own) continue;
    s.free[j] += push;
    linear += push;
    angular += cross(arm, push);
    pushed += select(touching, 1.0F, 0.0F);
  }
  const std::array<Wide, 7> sums{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, pushed};
  for (std::size_t k = 0; k < sums.size(); ++k) {
    float* kept = contact.lanes[k].data() + s.lane % kStrandsPerBlock;
    store(sums[k] * s.weight + (again ? load(kept) : Wide(0.0F)), kept);
  }
  return pushed > 0.0F;
}

/// Takes one Newton step on all the length constraints. Adjacent segments share a point, so the matrix is tridiagonal
/// and the Thomas algorithm solves it.
HWY_INLINE void solve_lengths(const HairSubStep& step, Strands& s) {
  const Wide spacing = s.remaining * step.hair->spacing();
  const Wide inverse_spacing = 1.0F / spacing;
  PerSegment<Wide3> direction;
  PerSegment<Wide> ratio;
  PerSegment<Wide> pull;
  Wide inverse = 0.0F;
  for (int j = 0; j < s.count; ++j) {
    const Wide3 segment = s.segment(j);
    const Wide size = length(segment);
    direction[j] = segment * inverse_or_zero(size);
    Wide diagonal = j == 0 ? 1.0F : 2.0F;
    Wide excess = size - spacing;
    if (j > 0) {
      const Wide cosine = dot(direction[j - 1], direction[j]);
      ratio[j - 1] = cosine * inverse;
      diagonal -= cosine * ratio[j - 1];
      excess += cosine * pull[j - 1];
    }
    inverse = 1.0F / diagonal;
    pull[j] = excess * inverse;
  }
  Wide3 outer = zero3();
  for (int j = s.count - 1; j >= 0; --j) {
    if (j < s.count - 1) pull[j] += ratio[j] * pull[j + 1];
    const Wide3 own = direction[j] * pull[j];
    s.move[j] += outer - own;
    outer = own;
    store((s.tension[j] + pull[j] * inverse_spacing) * (kTensionDecay / square(step.h)),
          step.hair->tension.data() + s.at(j));
  }
}

/// The five vectors of a StrandBlockResult, for each strand of a block.
using StrandSums = std::array<std::array<float, kStrandsPerBlock>, 15>;

/// Stores the new state. The remaining length error is removed from the root outward, without changing velocities.
/// That is done gradually where it could push points through what has `blocked` them.
HWY_INLINE void finish(const HairSubStep& step, const Strands& s, Mask blocked, StrandSums& sums) {
  Hair& hair = *step.hair;
  const Lanes3 offset(hair.offset);
  const Lanes3 velocity(hair.velocity);
  const Wide3 next_root = times(step.next_axes, Lanes3(hair.root)[s.lane]);
  std::array<Wide3, 5> totals{zero3(), zero3(), zero3(), zero3(), zero3()};
  Wide3 reached = zero3();
  for (int j = 0; j < s.count; ++j) {
    const Wide3 segment = s.segment(j);
    const Wide scale = s.remaining * hair.spacing() * inverse_or_zero(length(segment));
    reached += segment * select(blocked, clamp(scale, 0.999F, 1.001F), min(scale, 1.005F));
    offset.set(s.at(j), reached);
    velocity.set(s.at(j), s.root_velocity + s.move[j] * (1 / step.h));
    const Wide3 gained = s.move[j] - s.free[j];
    const Wide3 arm = next_root + reached;
    totals[0] += gained;
    totals[1] += cross(s.root + s.offset[j], gained);
    totals[2] += arm;
    totals[3] += Wide3{arm.x * arm.x, arm.y * arm.y, arm.z * arm.z};
    totals[4] += Wide3{arm.x * arm.y, arm.x * arm.z, arm.y * arm.z};
  }
  for (std::size_t k = 0; k < totals.size(); ++k) {
    store(totals[k].x * s.weight, sums[3 * k].data() + s.lane % kStrandsPerBlock);
    store(totals[k].y * s.weight, sums[3 * k + 1].data() + s.lane % kStrandsPerBlock);
    store(totals[k].z * s.weight, sums[3 * k + 2].data() + s.lane % kStrandsPerBlock);
  }
}

/// Sums in an order that does not depend on the SIMD width.
HWY_INLINE float total(const std::array<float, kStrandsPerBlock>& values) {
  std::array<float, 4> partial{};
  for (std::uint32_t i = 0; i < kStrandsPerBlock; i += 4) {
    for (std::uint32_t k = 0; k < 4; ++k) partial[k] += values[i + k];
  }
  return (partial[0] + partial[1]) + (partial[2] + partial[3]);
}

void advance(const HairSubStep& step, std::uint32_t block, StrandBlockResult& result) {
  Hair& hair = *step.hair;
  StrandSums sums;
  Strands s;
  s.count = static_cast<int>(hair.segments());
  for (s.lane = block * kStrandsPerBlock; s.lane < (block + 1) * kStrandsPerBlock; s.lane += kLanes) {
    s.vertex = hair.vertex_of(s.lane, 0);
    s.root = times(step.axes, Lanes3(hair.root)[s.lane]);
    s.root_velocity = splat(step.velocity) + cross(splat(step.spin), s.root);
    s.weight = load(hair.weight.data() + s.lane);
    s.remaining = load(hair.remaining.data() + s.lane);
    predict(step, s);
    bend(step, s);
    // Restoring the lengths would push a strand that meets something end on through it, so that is tested again.
    Mask touching = hn::FirstN(Tag(), 0);
    for (HairContact& contact : result.contacts) touching = hn::Or(touching, collide(step, s, contact, false));
    solve_lengths(step, s);
    for (HairContact& contact : result.contacts) {
      if (!step.solids[contact.solid].own) touching = hn::Or(touching, collide(step, s, contact, true));
    }
    finish(step, s, touching, sums);
  }
  const auto vector = [](const auto& rows, std::size_t k)
                          HWY_ATTR { return vec3(total(rows[k]), total(rows[k + 1]), total(rows[k + 2])); };
  result.from_body = {vector(sums, 0) / step.h, vector(sums, 3) / step.h};
  result.first = vector(sums, 6);
  result.squares = vector(sums, 9);
  result.products = vector(sums, 12);
  for (HairContact& contact : result.contacts) {
    contact.impulse = {vector(contact.lanes, 0) / step.h, vector(contact.lanes, 3) / step.h};
    contact.points = total(contact.lanes[6]);
  }
}

void add_rigid_velocity(const HairSubStep& step, std::uint32_t block, const vec3& velocity, const vec3& spin) {
  Hair& hair = *step.hair;
  const Lanes3 offsets(hair.offset);
  const Lanes3 velocities(hair.velocity);
  for (std::uint32_t lane = block * kStrandsPerBlock; lane < (block + 1) * kStrandsPerBlock; lane += kLanes) {
    const Wide3 root = times(step.next_axes, Lanes3(hair.root)[lane]);
    for (std::uint32_t j = 0; j < hair.segments(); ++j) {
      const std::uint32_t vertex = hair.vertex_of(lane, j);
      velocities.set(vertex, velocities[vertex] + (splat(velocity) + cross(splat(spin), root + offsets[vertex])));
    }
  }
}

void set_hair_kernels(HairKernels& kernels) { kernels = {&advance, &add_rigid_velocity}; }

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_hair_kernels);

HairKernels choose_hair_kernels(SimdTargets targets) {
  HairKernels kernels;
  MULLI_DISPATCH(set_hair_kernels, targets)(kernels);
  return kernels;
}

}  // namespace mulli
#endif
