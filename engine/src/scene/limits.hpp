#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mulli::scene {

inline constexpr std::size_t kLargestFile = std::size_t{256} << 20U;  // bytes
inline constexpr std::size_t kDeepestNesting = 32;
inline constexpr std::size_t kMostCorners = 10'000;  // of one face in an OBJ file

/// The most that one scene may hold, as docs/scene-format.md states it. Fuzzers lower them to cap their work.
struct Limits {
  std::size_t values = 30'000'000;            ///< numbers, texts, lists and objects
  std::size_t things = 2'000'000;             ///< in each list of simple objects, such as bodies
  std::size_t systems = 10'000;               ///< in each list of objects with many points, such as cloths
  std::size_t obj_elements = 5'000'000;       ///< vertices and triangles, counted each time that their file is named
  std::size_t cloth_points = 4'000'000;       ///< in all cloths
  std::size_t hair_points = 8'000'000;        ///< in all hair
  std::size_t root_searches = 2'000'000'000;  ///< strands times the parts of the body that they grow on
  std::size_t grains = 4'000'000;             ///< and drops, with those that may yet be poured
  std::size_t effect_particles = 50'000'000;  ///< that may live at once
  std::size_t named_shape_uses = 10'000'000;  ///< parts and hull points of named shapes, counted at each use
  bool may_have_parts = true;

  /// The limit on the entries of a list at the top level of a file, by its key.
  [[nodiscard]] std::size_t entries(std::string_view key) const;
};

/// The cause of a refusal, such as "this passes the limit of 10,000 entries in a list".
std::string past_limit(std::size_t limit, std::string_view what);

}  // namespace mulli::scene
