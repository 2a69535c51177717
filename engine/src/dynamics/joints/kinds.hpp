#pragma once

// Every kind of joint and link, as an assembly of parts.

#include <mulli/joint.hpp>

#include "dynamics/joints/freedoms.hpp"
#include "dynamics/joints/layout.hpp"

#include <cstddef>
#include <type_traits>

namespace mulli {

struct SpringLink : Assembly<Sprung<DistancePart>> {};
struct RodLink : Assembly<Locked<DistancePart>> {};
struct CableLink : Assembly<UpperLimit<DistancePart>> {};

/// Holds a body's centre of mass along some of the world's axes: a row is locked by giving it equal limits.
struct PositionLock : Assembly<Limited<AxisPart<0>>, Limited<AxisPart<1>>, Limited<AxisPart<2>>> {};

struct BallJoint : Assembly<Locked<PointPart>> {
  static bool suits(const JointDef& def) {
    return def.type == JointType::Ball && !def.limits && !def.cone && def.friction == 0;
  }
};

struct LimitedBallJoint : Assembly<Locked<PointPart>, Limited<TwistPart>, UpperLimit<ConePart>> {
  static bool suits(const JointDef& def) { return def.type == JointType::Ball; }
};

struct HingeJoint : Assembly<Locked<PointPart>, Locked<ParallelAxesPart>, Driven<HingeAnglePart>> {
  static bool suits(const JointDef& def) { return def.type == JointType::Hinge; }
};

struct SliderJoint : Assembly<Locked<AxisPart<1>>, Locked<AxisPart<2>>, Locked<RotationPart>, Driven<AxisPart<0>>> {
  static bool suits(const JointDef& def) { return def.type == JointType::Slider; }
};

struct WeldJoint : Assembly<Locked<PointPart>, Locked<RotationPart>> {
  static bool suits(const JointDef& def) { return def.type == JointType::Weld; }
};

/// A row of these is locked by giving it equal limits.
template <class Angles>
using SixFreedoms = Assembly<Driven<AxisPart<0>>, Driven<AxisPart<1>>, Driven<AxisPart<2>>, Driven<Angles>>;

struct CrossJoint : SixFreedoms<CrossPart> {
  static bool suits(const JointDef& def) { return is_general(def.type) && !has_freedom(def, Freedom::TurnX); }
};

struct GeneralJoint : SixFreedoms<CardanPart> {
  static bool suits(const JointDef& def) { return is_general(def.type); }
};

/// The most free rows of a kind that the iterative solver has a kernel for.
inline constexpr int kMaxSweptFreeRows = 3;

template <class... Kinds>
struct KindList {
  static constexpr std::size_t kCount = sizeof...(Kinds);
  static constexpr std::array<JointLayout, kCount> kLayouts{Kinds::kLayout...};

  /// The index of the first kind for which `test.operator()<Kind>()` is true, or kCount.
  template <class Test>
  static constexpr std::size_t find(const Test& test) {
    std::size_t index = 0;
    static_cast<void>(((test.template operator()<Kinds>() || (++index, false)) || ...));
    return index;
  }
};

/// A joint's definition takes the first of these kinds that suits it.
using JointKinds = KindList<SpringLink, RodLink, CableLink, BallJoint, LimitedBallJoint, HingeJoint, SliderJoint,
                            WeldJoint, PositionLock, CrossJoint, GeneralJoint>;

/// What a constraint is, and so which kernel solves it. The values below Transmission are indices in JointKinds.
enum class RowKind : std::uint8_t {
  Transmission = JointKinds::kCount,  ///< a gear or a routed cable, which only the direct solver takes
  Grain,
  Point,           ///< a contact with one point
  Manifold,        ///< a contact with two to four
  Conveyor,        ///< a contact with any number, whose surfaces slide by themselves
  LinkContact,     ///< has no SIMD kernel, because it has up to four bodies: see LinkRows
  LiquidBoundary,  ///< has no SIMD kernel: see LiquidSolver
};

/// No kind from this one on has a SIMD kernel.
inline constexpr auto kRowKinds = static_cast<std::size_t>(RowKind::LinkContact);

template <class Kind>
inline constexpr auto kKindOf = static_cast<RowKind>(JointKinds::find([]<class Other>() {
  return std::is_same_v<Kind, Other>;
}));

/// Whether the kind is that of a joint or link, whose record is a JointRecord.
constexpr bool is_joint(RowKind kind) { return kind < RowKind::Transmission; }

constexpr const JointLayout& layout_of(RowKind kind) { return JointKinds::kLayouts[static_cast<std::size_t>(kind)]; }

/// The result is not a joint's kind when the definition's type is unknown.
inline RowKind kind_of(const JointDef& def) {
  return static_cast<RowKind>(JointKinds::find([&]<class Kind>() {
    if constexpr (requires { Kind::suits(def); }) return Kind::suits(def);
    return false;
  }));
}

/// The layout of a type of joint when it has every limit that it can take.
/// An unknown type gets that of a weld, which reads the fewest fields.
inline const JointLayout& layout_of(JointType type) {
  const RowKind kind = kind_of({.type = type, .limits = Range{}});
  return layout_of(is_joint(kind) ? kind : kKindOf<WeldJoint>);
}

}  // namespace mulli
