#pragma once

// A transmission is a gear, or a cable that has guides or a winch. Each of its rows is a sum of angles and lengths over
// any number of bodies. A gear has one row, which is held at its value. A cable has one for each span, from an end or a
// wheel to the next, which may not grow past the cable that is in it.

#include <mulli/gear.hpp>

#include "core/pool.hpp"
#include "dynamics/records.hpp"

#include <span>
#include <vector>

namespace mulli {

/// A cable goes no further than this round one wheel, rad.
inline constexpr double kMaxWrap = 1000;

/// Where one of a transmission's bodies is.
struct BodyPose {
  dvec3 position{0};  ///< of the centre of mass, m
  quat rotation = kNoRotation;
  vec3 turn{0};  ///< the integral of its angular velocity since the earlier measurement, rad
};

/// A frame on one of a transmission's bodies, from its centre of mass and in its own axes.
struct Mount {
  std::uint32_t body = 0;  ///< its index in the transmission's `bodies`
  dvec3 arm{0};            ///< m
  quat rotation = kNoRotation;
};

/// One joint of a gear. Its coordinate is that of the second mount against the first.
struct GearedJoint {
  Mount first;
  Mount second;
  bool slides = false;
  double factor = 0;  ///< over the largest of the gear's
};

/// An end, an eyelet or a wheel of a cable. A wheel's axis is the y axis of its body.
struct Waypoint {
  Mount mount;
  double radius = 0;  ///< 0 unless it is a wheel, m
  double side = 1;    ///< as in CableGuide
  double wrap = 0;    ///< an estimate that settles the whole turns, rad
};

/// A transmission's rows at one instant, in world axes.
struct Measurement {
  /// A row's value changes at the sum over its terms of linear·v + angular·ω.
  struct Term {
    std::uint32_t row = 0;
    std::uint32_t body = 0;
    vec3 linear{0};
    vec3 angular{0};
  };

  /// The straight part of a cable from one waypoint to the next.
  struct Strand {
    std::uint32_t row = 0;
    dvec3 from{0};  ///< m
    dvec3 to{0};    ///< m
  };

  std::vector<double> values;  ///< by row, m or rad; those of a cable add up to the length of its path
  /// With whole turns, rad. A gear has the coordinate of each joint. A cable has two for each waypoint: where it
  /// arrives and where it leaves, in the wheel's own axes and in the direction in which the cable goes round it.
  std::vector<double> angles;
  std::vector<Term> terms;
  std::vector<Strand> strands;

  /// Returns how far a cable goes round a waypoint, rad.
  [[nodiscard]] double wrap(std::size_t waypoint) const { return angles[2 * waypoint + 1] - angles[2 * waypoint]; }
  [[nodiscard]] double total() const;
};

struct TransmissionRow {
  double error = 0;  ///< at the start of the step, m or rad; a cable's is minus its slack
  float load = 0;    ///< the mean over the last step, which pushes the value up when positive, N or N·m
};

/// What the solver reads and writes of a transmission.
struct Transmission {
  std::vector<std::uint32_t> bodies;  ///< slots, each once; none for the world
  std::vector<GearedJoint> joints;    ///< empty for a cable
  std::vector<Waypoint> path;         ///< empty for a gear
  std::vector<TransmissionRow> rows;
  Measurement start;                               ///< at the start of the last step
  std::vector<double> solved_angles;               ///< those of the solver's last measurement, rad
  std::vector<std::array<Flywheel, 3>> flywheels;  ///< by strand, along the world's axes
  float winch_speed = 0;                           ///< as in LinkDef, m/s
  float winch_force = 0;                           ///< N
  double reeled = 0;                               ///< by the winch in the last step, m
  float demand = 0;                                ///< as in JointRecord
  float turn_rate = 0;                             ///< as in JointRecord, rad/s
  ConstraintWork work;

  [[nodiscard]] bool is_cable() const { return !path.empty(); }
  /// Returns a body's index in `bodies`, where it is added if it is new.
  std::uint32_t index_of(std::uint32_t slot);
  /// Forgets all that earlier steps have left.
  void clear_loads();

  /// `poses` is by index in `bodies`. The angles go on from the `earlier` ones, if there are any, which must not be
  /// those of `out`.
  void measure(std::span<const BodyPose> poses, std::span<const double> earlier, Measurement& out) const;
};

void measure_gear(std::span<const GearedJoint> joints, std::span<const BodyPose> poses, std::span<const double> earlier,
                  Measurement& out);
void measure_cable(std::span<const Waypoint> path, std::span<const BodyPose> poses, std::span<const double> earlier,
                   Measurement& out);

/// Returns the points of a cable that has been measured, with an arc round each wheel, m.
std::vector<dvec3> cable_points(std::span<const Waypoint> path, std::span<const BodyPose> poses,
                                const Measurement& measured);

inline dvec3 position_of(const Mount& mount, std::span<const BodyPose> poses) {
  return poses[mount.body].position + glm::dquat(poses[mount.body].rotation) * mount.arm;
}

/// Returns the mount's x, y and z axes in the world.
inline glm::dmat3 axes_of(const Mount& mount, std::span<const BodyPose> poses) {
  return glm::mat3_cast(glm::normalize(glm::dquat(poses[mount.body].rotation) * glm::dquat(mount.rotation)));
}

/// Returns the term of a row whose value grows as a point of a body moves along a vector.
inline Measurement::Term term_at(std::uint32_t row, std::uint32_t body, std::span<const BodyPose> poses,
                                 const dvec3& point, const dvec3& along) {
  return {row, body, along, glm::cross(point - poses[body].position, along)};
}

struct Gear {
  GearDef def;
  Transmission record;
};

/// What a link needs besides its own record when it is a transmission.
struct CableRoute {
  std::uint32_t link = kNone;
  double length = 0;  ///< the link's, without the rounding that would stop a slow winch, m
  Transmission record;
};

}  // namespace mulli
