#pragma once

// A joint is assembled from a few parts. Each part measures some coordinates of the second body relative to the first,
// and gives one row of the Jacobian for each (parts-inl.hpp). A mode says what is done with those coordinates.

#include <array>
#include <cstdint>

namespace mulli {

enum class RowMode : std::uint8_t {
  Locked,      ///< The coordinate is held at zero.
  Driven,      ///< It has a motor, a spring and two limits.
  Sprung,      ///< It has a spring only.
  Limited,     ///< It has two limits.
  UpperLimit,  ///< It has an upper limit only.
};

/// What a row's coordinate is.
enum class RowMeasure : std::uint8_t {
  Point,     ///< One of the three components, in world axes, of the gap between the anchors, m.
  Axis,      ///< The gap between the anchors along one axis, m.
  Distance,  ///< The distance between the anchors, less the length of the link, m.
  Angle,     ///< A signed angle about one axis, rad.
  Cone,      ///< The angle between the x axes of the two frames, rad.
};

template <RowMeasure kRowMeasure, int kRowCount = 1>
struct JointPart {
  static constexpr RowMeasure kMeasure = kRowMeasure;
  static constexpr int kRows = kRowCount;
};

/// The two anchors coincide.
struct PointPart : JointPart<RowMeasure::Point, 3> {};
/// The second anchor moves along an axis of the first frame: 0 for x, 1 for y, 2 for z.
template <int kAxis>
struct AxisPart : JointPart<RowMeasure::Axis> {};
struct DistancePart : JointPart<RowMeasure::Distance> {};
/// The x axes of the two frames are parallel.
struct ParallelAxesPart : JointPart<RowMeasure::Angle, 2> {};
/// The two frames have the same rotation.
struct RotationPart : JointPart<RowMeasure::Angle, 3> {};
/// The second frame turns about x, while another part keeps the two x axes parallel.
struct HingeAnglePart : JointPart<RowMeasure::Angle> {};
/// The twist about x in the swing-twist decomposition, for x axes that may point apart.
struct TwistPart : JointPart<RowMeasure::Angle> {};
struct ConePart : JointPart<RowMeasure::Cone> {};
/// The Cardan angles about x, y and z, for turns in the order y, z, x. They are singular where z is a right angle.
struct CardanPart : JointPart<RowMeasure::Angle, 3> {};
/// The same for the order y, x, z, which is that of the cross of a universal joint. While the angle about x is zero,
/// these equal the angles of a CardanPart and are nowhere singular.
struct CrossPart : JointPart<RowMeasure::Angle, 3> {};

template <class PartType, RowMode kRowMode>
struct PartInMode {
  using Part = PartType;
  static constexpr RowMode kMode = kRowMode;
};

template <class Part>
using Locked = PartInMode<Part, RowMode::Locked>;
template <class Part>
using Driven = PartInMode<Part, RowMode::Driven>;
template <class Part>
using Sprung = PartInMode<Part, RowMode::Sprung>;
template <class Part>
using Limited = PartInMode<Part, RowMode::Limited>;
template <class Part>
using UpperLimit = PartInMode<Part, RowMode::UpperLimit>;

inline constexpr int kMaxJointRows = 6;

struct RowLayout {
  RowMeasure measure = RowMeasure::Point;
  RowMode mode = RowMode::Locked;

  [[nodiscard]] constexpr bool linear() const { return measure <= RowMeasure::Distance; }
  [[nodiscard]] constexpr bool has_lower_limit() const { return mode == RowMode::Driven || mode == RowMode::Limited; }
  [[nodiscard]] constexpr bool has_upper_limit() const { return has_lower_limit() || mode == RowMode::UpperLimit; }
  [[nodiscard]] constexpr bool has_spring() const { return mode == RowMode::Driven || mode == RowMode::Sprung; }
  [[nodiscard]] constexpr bool has_motor() const { return mode == RowMode::Driven; }
};

/// The rows of one kind of joint: first the locked ones, then the free ones, of which those with a spring come first.
/// Both solvers, the checks of a definition and the readers of loads work from this description.
struct JointLayout {
  std::array<RowLayout, kMaxJointRows> rows{};
  int count = 0;
  int locked = 0;
  int sprung = 0;

  [[nodiscard]] constexpr int free() const { return count - locked; }
  /// Whether it has one row for each Freedom, in that order.
  [[nodiscard]] constexpr bool is_general() const { return free() == kMaxJointRows; }
  [[nodiscard]] constexpr bool is_link() const { return rows[0].measure == RowMeasure::Distance; }
  /// Whether the first free row, which is the joint's coordinate, is a length and not an angle.
  [[nodiscard]] constexpr bool slides() const { return free() > 0 && rows[locked].linear(); }
  [[nodiscard]] constexpr bool driven() const { return free() > 0 && rows[locked].has_motor(); }
  [[nodiscard]] constexpr bool has_cone() const { return rows[count - 1].measure == RowMeasure::Cone; }

  constexpr void add(RowMeasure measure, RowMode mode, int row_count) {
    for (; row_count > 0; --row_count) {
      rows[count++] = {measure, mode};
      locked += mode == RowMode::Locked ? 1 : 0;
      sprung += rows[count - 1].has_spring() ? 1 : 0;
    }
  }
};

/// A kind of joint, as its parts in the order of RowMode. A PointPart, if there is one, comes first.
template <class... Parts>
struct Assembly {
  static constexpr JointLayout kLayout = [] {
    JointLayout layout;
    (layout.add(Parts::Part::kMeasure, Parts::kMode, Parts::Part::kRows), ...);
    return layout;
  }();
};

}  // namespace mulli
