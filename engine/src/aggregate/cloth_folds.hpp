#pragma once

#include "aggregate/cloth_kernels.hpp"
#include "core/thread_pool.hpp"
#include "particles/grid.hpp"

#include <span>

namespace mulli {

/// Contacts of cloth with cloth, its own or another's: each point is kept on the side of each triangle near it that
/// it starts the step on.
class ClothFolds {
 public:
  void prepare(std::span<Sheet> sheets, float dt, ThreadPool& pool);
  void solve(std::span<Sheet> sheets, float time) const;

 private:
  /// A point, or the cell that has it as its first corner.
  struct Item {
    vec3 start{0};
    float radius = 0;  ///< of the cell, or of the point's thickness, m
    vec3 travel{0};
    std::uint32_t sheet = 0;
    std::uint32_t place = 0;
    glm::ivec2 point{0};
    bool cell = false;
  };

  struct Fold {
    std::uint32_t point_sheet = 0;
    std::uint32_t place = 0;
    std::uint32_t face_sheet = 0;
    glm::uvec3 corners{0};
    vec3 weights{0};
    vec3 normal{0};    ///< toward the point
    float gap = 0;     ///< at the start of the step, less the offset of the two origins, m
    float wanted = 0;  ///< likewise, m
    float friction = 0;
  };

  void list_items(std::span<Sheet> sheets, float dt);
  static void meet(const Item& point, const Item& cell, std::span<Sheet> sheets, float dt, std::vector<Fold>& folds);

  std::vector<Item> items_;
  std::vector<GridBall> balls_;
  CellGrid grid_;
  ChunkResults<Fold> found_;
};

}  // namespace mulli
