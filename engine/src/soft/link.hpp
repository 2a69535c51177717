#pragma once

#include <mulli/link.hpp>

#include "dynamics/records.hpp"

namespace mulli {

struct Link {
  JointRecord record;
  LinkDef def;  ///< always with a length
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  bool collide_connected = false;

  [[nodiscard]] RowKind kind() const {
    if (def.type == LinkType::Spring) return RowKind::StiffSpring;
    if (def.length == 0) return RowKind::Ball;  // with no length it has no direction to push in
    return def.type == LinkType::Rod ? RowKind::Rod : RowKind::Cable;
  }

  /// N. A rod has one locked row; a cable's is the upper limit of a free row, and a spring's follows the limits.
  [[nodiscard]] float tension() const {
    if (def.type == LinkType::Spring) return -record.loads_low[2];
    if (def.length == 0) return glm::length(vec3(record.loads_low[0], record.loads_low[1], record.loads_low[2]));
    return def.type == LinkType::Rod ? -record.loads_low[0] : record.loads_low[1];
  }

  /// Over the last step. With many sub-steps, rounding alone shakes the load of a single one. N
  [[nodiscard]] float mean_tension() const {
    return kind() == RowKind::Rod || kind() == RowKind::Cable ? -record.mean_load : tension();
  }

  /// The rest length after some time, m.
  [[nodiscard]] float rest_length(float later) const {
    const float length = def.length.value_or(0);
    if (def.muscle_amplitude == 0) return length;
    const double phase = def.muscle_phase + double{def.muscle_frequency} * later;
    return length * (1 + def.muscle_amplitude * static_cast<float>(cos_sin(2 * glm::pi<double>() * phase).y));
  }
};

}  // namespace mulli
