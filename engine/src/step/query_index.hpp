#pragma once

#include "collision/broad_phase/bvh.hpp"
#include "state/state.hpp"

#include <vector>

namespace mulli {

/// Trees for what ray casts and overlap queries cannot find through the broad phase.
///
/// The broad phase has no particles or cloth, and a body that was struck in the last step may have left its box there.
/// These trees are built by the first query after a step, so a world that is never queried pays nothing for them.
class QueryIndex {
 public:
  /// A run of a cloth's quads.
  struct ClothTile {
    std::uint32_t cloth = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] std::span<const glm::uvec4> quads(const WorldState& state) const {
      return std::span(state.cloths[cloth].topology->quads).subspan(first, count);
    }
  };

  /// Must be called whenever anything may have moved, other than by the edits below.
  void invalidate() { bodies_valid_ = cloths_valid_ = false; }
  /// Must be called when a particle has been added or moved. An edit of a body updates the broad phase instead.
  void note_edit(std::uint32_t particle);
  /// Must be called when a cloth has been added, changed or removed.
  void note_cloth_edit() { cloths_valid_ = false; }

  /// Gives the slots of at least the particles, and the bodies outside their boxes, that a box meets as it moves by
  /// `travel`. They are in ascending order. Matter is left out.
  std::vector<std::uint32_t> cast_at_bodies(const WorldState& state, const Aabb& box, const vec3& travel);
  /// The same for the tiles of cloths, in order of cloth.
  std::vector<ClothTile> cast_at_cloths(const WorldState& state, const Aabb& box, const vec3& travel);

 private:
  void index_bodies(const WorldState& state);
  void index_cloths(const WorldState& state);

  bool bodies_valid_ = false;
  bool cloths_valid_ = false;
  Bvh bodies_;                         ///< a proxy is a body's slot
  std::vector<std::uint32_t> edited_;  ///< the particles whose boxes in `bodies_` are missing or out of date
  Bvh cloths_;                         ///< a proxy is an index in `tiles_`
  std::vector<ClothTile> tiles_;
};

}  // namespace mulli
