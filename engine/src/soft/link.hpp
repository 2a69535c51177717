#pragma once

#include <mulli/link.hpp>

#include "core/pool.hpp"
#include "dynamics/joints/record.hpp"

namespace mulli {

/// A spring, rod or cable between two bodies or particles.
struct Link {
  JointRecord record;
  LinkDef def;          ///< always has a length
  std::uint32_t a = 0;  ///< the slots of its ends
  std::uint32_t b = 0;
  bool collide_connected = false;
  bool lattice = false;         ///< see `mark_lattices`
  std::uint32_t route = kNone;  ///< the slot of its CableRoute, if it is routed

  /// Whether it is a cable with guides or a winch, which is solved as a Transmission.
  [[nodiscard]] bool routed() const {
    return def.type == LinkType::Cable && (!def.via.empty() || def.winch_speed != 0);
  }

  [[nodiscard]] RowKind kind() const {
    if (def.type == LinkType::Spring) return kKindOf<SpringLink>;
    // With no length, a rod or cable has no direction to act in, and holds its ends together as a ball joint does.
    if (def.length == 0 && !routed()) return kKindOf<BallJoint>;
    return def.type == LinkType::Rod ? kKindOf<RodLink> : kKindOf<CableLink>;
  }

  /// The force on the second end of a link that has no length, N.
  [[nodiscard]] vec3 point_force() const {
    return {record.locked_loads[0], record.locked_loads[1], record.locked_loads[2]};
  }

  /// The tension in the last sub-step, N.
  [[nodiscard]] float tension() const {
    if (kind() == kKindOf<BallJoint>) return glm::length(point_force());
    return kind() == kKindOf<RodLink> ? -record.locked_loads[0] : -record.free[0].load();
  }

  /// The mean tension over the last step, N. With many sub-steps, a single one's tension is noisy from rounding.
  [[nodiscard]] float mean_tension() const {
    return kind() == kKindOf<RodLink> || kind() == kKindOf<CableLink> ? -record.mean_load : tension();
  }

  /// The rest length `later` s after the start of the step, m.
  [[nodiscard]] float rest_length(float later) const {
    const float length = def.length.value_or(0);
    if (def.muscle_amplitude == 0) return length;
    const double phase = def.muscle_phase + double{def.muscle_frequency} * later;
    return length * (1 + def.muscle_amplitude * static_cast<float>(cos_sin(2 * glm::pi<double>() * phase).y));
  }
};

}  // namespace mulli
