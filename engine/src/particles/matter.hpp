#pragma once

#include <mulli/matter.hpp>

#include "core/math.hpp"

#include <vector>

namespace mulli {

/// Its grains or drops are particles that the public API does not list.
struct Matter {
  MatterDef def;                       ///< without the state
  std::vector<std::uint32_t> members;  ///< body slots, oldest first

  [[nodiscard]] bool liquid() const { return def.type == MatterType::Liquid; }
  [[nodiscard]] float spacing() const { return 2 * def.radius; }  ///< m

  /// A drop stands for a cube of liquid, and a grain is a ball. kg
  [[nodiscard]] float member_mass() const {
    return def.density * spacing() * spacing() * spacing() * (liquid() ? 1 : kPi / 6);
  }
};

}  // namespace mulli
