#pragma once

#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

enum class MatterType : std::uint8_t { Grains, Liquid };

/// Grains that heap up, or the drops of a liquid. They have no handles of their own, and queries pass through them.
struct MatterDef {
  std::string name;
  MatterType type = MatterType::Grains;
  glm::dvec3 position{0};     ///< of the middle of the block, m
  glm::vec3 size{0.5F};       ///< of the block that it fills, around any bodies; 0 for matter that is only poured, m
  glm::vec3 velocity{0};      ///< of the block, m/s
  float radius = 0.025F;      ///< of a grain or drop, m
  float density = 1000;       ///< of the liquid, or of a grain's material, kg/m³
  float friction = 0.25F;     ///< of grains
  float viscosity = 0.001F;   ///< of a liquid, Pa·s
  std::uint32_t cap = 30000;  ///< the most grains or drops; pouring stops there
  std::optional<Color> color;

  /// These hold the state: positions relative to `position` (m), and velocities (m/s). If `points` is empty, or
  /// World::set changes the size or radius, the block is filled instead.
  std::vector<glm::vec3> points;
  std::vector<glm::vec3> velocities;
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
