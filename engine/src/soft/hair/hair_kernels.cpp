// A sub-step of hair, with one strand in each lane and direct solves along it.
//
// Bending, and the sideways pull of the tension that the last sub-step found, are linear in the points. One implicit
// solve takes both, so a strand is stable however stiff or taut (the geometric stiffness of Tournier and others,
// 2015). After the contacts, a second solve restores all the lengths at once and corrects the tension.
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
constexpr float kQuadraticDrag = 0.8F;   // 1/m; a lock falls at 2.5 m/s
constexpr float kLengthwiseDrag = 0.3F;  // as a share of the drag across a strand
constexpr float kRootsApart = 6;      // each lock flutters by itself, as if the roots were this many times as far apart
constexpr float kPushOut = 0.5F;      // the fastest that hair leaves a solid it finds itself in, m/s
constexpr float kRelaxation = 0.04F;  // the damping of bending over its stiffness, s
/// Tension·h² is limited, and fades, to let go of a snagged strand. Compression is not carried over at all: coming a
/// sub-step late, it would keep a buckled strand thrashing.
constexpr float kMostTension = 20;
constexpr float kTensionKept = 0.98F;

template <class T>
using Along = std::array<T, kMostHairPoints + 1>;

/// The strands that the lanes hold.
struct Strands {
  std::uint32_t lane;   ///< of the first, in the hair
  std::uint32_t place;  ///< of its first segment
  int count;            ///< of segments
  Wide3 root;           ///< from the centre of mass, m
  Wide3 root_velocity;  ///< m/s
  Wide weight;
  Along<Wide3> offset;  ///< from the root as the sub-step starts, m
  Along<Wide3> free;    ///< the move from the root that gravity, the air and other bodies alone would give, m
  Along<Wide3> move;    ///< from the root, m
  Along<Wide> tension;  ///< times h²

  [[nodiscard]] std::uint32_t at(int j) const { return place + j * kTuft; }

  [[nodiscard]] HWY_INLINE Wide3 start_segment(int j) const { return j == 0 ? offset[0] : offset[j] - offset[j - 1]; }

  /// As the move would leave it. The differences come first, to keep the precision of the small ones.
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
    s.tension[j] = clamp(load(hair.tension.data() + s.at(j)) * square(step.h), 0.0F, kMostTension);
    const Wide3 own = velocity[s.at(j)];
    const Wide3 air = (windy ? wind_at(step.wind, (s.root * kRootsApart + s.offset[j]) * kEddies) : zero3()) - own;
    const Wide3 along = s.start_segment(j);
    const Wide3 felt = air - along * (dot(along, air) * (1 - kLengthwiseDrag) * inverse_or_zero(dot(along, along)));
    const Wide rate = (length(air) * kQuadraticDrag + kLinearDrag) * (hair.def.air_drag * step.h);
    s.move[j] = s.free[j] =
        (own - s.root_velocity + splat(step.gravity * step.h) + felt * (rate / (1.0F + rate))) * step.h;
  }
  s.tension[s.count] = 0.0F;
}

/// The energy of bending is the squared change from one segment to the next, less that of the rest shape; the root is
/// clamped half a segment from the first one's middle, and so counts double. The matrix has five diagonals.
HWY_INLINE void bend(const HairSubStep& step, Strands& s) {
  Hair& hair = *step.hair;
  // A beam holds up a length ℓ against its weight w when EI = w·ℓ³.
  const float held = hair.def.stiffness * static_cast<float>(s.count);
  const float remembered = kRelaxation / (kRelaxation + step.h);
  const float stiffness = step.h * (step.h + kRelaxation) * kEarthGravity * held * held * held / hair.spacing();
  const auto joint = [&](int j) { return j == 0 ? 2 * stiffness : j < s.count ? stiffness : 0; };
  const Lanes3 rest(hair.rest);
  const mat3 rest_axes = step.next_axes - step.axes * remembered;

  Along<Wide3> force;  // in each segment
  Wide3 strain = zero3();
  for (int j = 0; j < s.count; ++j) {
    const Wide3 segment = s.segment(j);
    const Wide3 last = strain;
    // Damping, taken implicitly, is a stiffer spring toward some of the strain that the sub-step started with.
    strain = segment - s.start_segment(j) * remembered - times(rest_axes, rest[s.at(j)]);
    const Wide3 moment = (strain - last) * joint(j);
    force[j] = moment + segment * s.tension[j];
    if (j > 0) force[j - 1] -= moment;
  }
  force[s.count] = zero3();

  // Gaussian elimination down the strand, keeping what the rows above have done to the next two.
  Along<Wide> first;
  Along<Wide> second;
  std::array<Wide, 3> done{0.0F, 0.0F,
                           0.0F};  // to the next row's diagonal and first entry, and to the one after's diagonal
  std::array<Wide3, 2> passed{zero3(), zero3()};
  for (int j = 0; j < s.count; ++j) {
    const Wide diagonal = (1 + joint(j) + 4 * joint(j + 1) + joint(j + 2)) + s.tension[j] + s.tension[j + 1] - done[0];
    const Wide beside = -2 * (joint(j + 1) + joint(j + 2)) - s.tension[j + 1] - done[1];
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

/// Sides are judged from where the sub-step starts, so no point crosses a solid however thin.
HWY_INLINE void collide(const HairSubStep& step, Strands& s, HairTouch& touch) {
  const HairSolid& solid = step.solids[touch.solid];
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
    const Wide depth = min(thickness - surface.distance, kPushOut * step.h) - rise;
    const Mask touches = both(depth > 0.0F, surface.distance < reach);
    const Wide3 slip = motion - normal * rise;
    const Wide3 push = select(
        touches, (normal * depth - slip * shrink_to(depth * solid.friction, dot(slip, slip))) * solid.give, zero3());
    s.move[j] += push;
    if (solid.own) continue;
    s.free[j] += push;
    linear += push;
    angular += cross(arm, push);
    pushed += select(touches, 1.0F, 0.0F);
  }
  const std::array<Wide, 7> sums{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, pushed};
  for (std::size_t k = 0; k < sums.size(); ++k) store(sums[k] * s.weight, touch.lanes[k].data() + s.lane % kTuft);
}

/// One step of Newton's method for all the lengths. Neighbouring segments share a point, so the matrix has three
/// diagonals (Thomas's algorithm).
HWY_INLINE void keep_lengths(const HairSubStep& step, Strands& s) {
  const float spacing = step.hair->spacing();
  Along<Wide3> direction;
  Along<Wide> ratio;
  Along<Wide> pull;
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
    store((s.tension[j] + pull[j] * (1 / spacing)) * (kTensionKept / square(step.h)),
          step.hair->tension.data() + s.at(j));
  }
}

/// For each strand of a tuft, the five vectors of a TuftReport.
using StrandSums = std::array<std::array<float, kTuft>, 15>;

/// What is left of the error in the lengths goes here, from the root outward, with no change of velocity.
HWY_INLINE void finish(const HairSubStep& step, const Strands& s, StrandSums& sums) {
  Hair& hair = *step.hair;
  const Lanes3 offset(hair.offset);
  const Lanes3 velocity(hair.velocity);
  const Wide3 next_root = times(step.next_axes, Lanes3(hair.root)[s.lane]);
  std::array<Wide3, 5> totals{zero3(), zero3(), zero3(), zero3(), zero3()};
  Wide3 reached = zero3();
  for (int j = 0; j < s.count; ++j) {
    const Wide3 segment = s.segment(j);
    reached += segment * (hair.spacing() * inverse_or_zero(length(segment)));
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
    store(totals[k].x * s.weight, sums[3 * k].data() + s.lane % kTuft);
    store(totals[k].y * s.weight, sums[3 * k + 1].data() + s.lane % kTuft);
    store(totals[k].z * s.weight, sums[3 * k + 2].data() + s.lane % kTuft);
  }
}

/// In an order that does not depend on the number of lanes.
HWY_INLINE float total(const std::array<float, kTuft>& values) {
  std::array<float, 4> partial{};
  for (std::uint32_t i = 0; i < kTuft; i += 4) {
    for (std::uint32_t k = 0; k < 4; ++k) partial[k] += values[i + k];
  }
  return (partial[0] + partial[1]) + (partial[2] + partial[3]);
}

void advance(const HairSubStep& step, std::uint32_t tuft, TuftReport& report) {
  Hair& hair = *step.hair;
  StrandSums sums;
  Strands s;
  s.count = static_cast<int>(hair.segments());
  for (s.lane = tuft * kTuft; s.lane < (tuft + 1) * kTuft; s.lane += kLanes) {
    s.place = hair.place_of(s.lane, 0);
    s.root = times(step.axes, Lanes3(hair.root)[s.lane]);
    s.root_velocity = splat(step.velocity) + cross(splat(step.spin), s.root);
    s.weight = load(hair.weight.data() + s.lane);
    predict(step, s);
    bend(step, s);
    for (HairTouch& touch : report.touches) collide(step, s, touch);
    keep_lengths(step, s);
    finish(step, s, sums);
  }
  const auto vector = [](const auto& rows, std::size_t k)
                          HWY_ATTR { return vec3(total(rows[k]), total(rows[k + 1]), total(rows[k + 2])); };
  report.from_body = {vector(sums, 0) / step.h, vector(sums, 3) / step.h};
  report.first = vector(sums, 6);
  report.squares = vector(sums, 9);
  report.products = vector(sums, 12);
  for (HairTouch& touch : report.touches) {
    touch.impulse = {vector(touch.lanes, 0) / step.h, vector(touch.lanes, 3) / step.h};
    touch.points = total(touch.lanes[6]);
  }
}

void carry(const HairSubStep& step, std::uint32_t tuft, const vec3& velocity, const vec3& spin) {
  Hair& hair = *step.hair;
  const Lanes3 offsets(hair.offset);
  const Lanes3 velocities(hair.velocity);
  for (std::uint32_t lane = tuft * kTuft; lane < (tuft + 1) * kTuft; lane += kLanes) {
    const Wide3 root = times(step.next_axes, Lanes3(hair.root)[lane]);
    for (std::uint32_t j = 0; j < hair.segments(); ++j) {
      const std::uint32_t place = hair.place_of(lane, j);
      velocities.set(place, velocities[place] + (splat(velocity) + cross(splat(spin), root + offsets[place])));
    }
  }
}

void set_hair_kernels(HairKernels& kernels) { kernels = {&advance, &carry}; }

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
