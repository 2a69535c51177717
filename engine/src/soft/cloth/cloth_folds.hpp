#pragma once

#include "soft/cloth/cloth_patches.hpp"

namespace mulli {

/// Contacts of cloth with cloth, its own or another's: until the next search, each point is kept behind a plane that
/// parts it from each triangle near it.
class ClothFolds {
 public:
  void prepare(std::span<const Sheet> sheets, std::uint32_t sub_steps);
  /// Before the sub-step that starts at `time`. Finds the contacts again if they are due.
  void search(std::span<const Sheet> sheets, float time, const ClothKernels& kernels, ThreadPool& pool);
  /// For the sub-step that ends at `time`.
  void solve(std::span<Sheet> sheets, float time);

 private:
  struct Fold {
    std::uint32_t point_sheet = 0;
    std::uint32_t place = 0;
    std::uint32_t face_sheet = 0;
    glm::uvec3 corners{0};
    vec3 weights{0};      ///< of the foot, the point of the triangle that is met
    vec3 normal{0};       ///< toward the point
    vec3 apart{0};        ///< from the foot to the point as last solved, between the sheets' own coordinates, m
    vec3 foot{0};         ///< at the search, m
    vec3 foot_travel{0};  ///< m
    float distance = 0;   ///< at the search, m
    float thickness = 0;  ///< m
    float gap = 0;        ///< to keep at first, of `apart` along the normal, m
    float parting = 0;    ///< how fast that grows, m/s
    float friction = 0;
  };

  [[nodiscard]] std::optional<Fold> meet(const ClothPatches::Point& point, std::uint32_t sheet,
                                         const glm::uvec3& places) const;
  static void drop_hidden(std::vector<Fold>& folds, std::size_t first);

  float interval_ = 0;  ///< between searches, s
  float searched_ = 0;  ///< when in the step the last one was, s
  ClothPatches patches_;
  std::vector<vec2> fabrics_;  ///< of each sheet, its grain in m and the root of its friction
  ChunkResults<Fold> found_;
  std::vector<Fold> folds_;
};

}  // namespace mulli
