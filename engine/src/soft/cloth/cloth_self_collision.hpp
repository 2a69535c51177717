#pragma once

#include "soft/cloth/cloth_patches.hpp"

namespace mulli {

/// Point-triangle contacts within a cloth and between cloths. Each search finds a separating plane between a point and
/// each triangle near it, and the point is kept on its side of that plane until the next search.
class ClothSelfCollision {
 public:
  void prepare(std::span<const SolverCloth> sheets, std::uint32_t sub_steps);
  /// Finds the contacts again if a search is due. Call it before the sub-step that starts at `time` (s).
  void search(std::span<const SolverCloth> sheets, float time, const ClothKernels& kernels, ThreadPool& pool);
  /// Solves the contacts for the sub-step that ends at `time` (s).
  void solve(std::span<SolverCloth> sheets, float time);

 private:
  struct TriangleContact {
    std::uint32_t point_sheet = 0;
    std::uint32_t vertex = 0;
    std::uint32_t face_sheet = 0;
    glm::uvec3 corners{0};
    vec3 weights{0};           ///< the barycentric coordinates of the triangle's closest point
    vec3 normal{0};            ///< toward the point
    vec3 apart{0};             ///< the point less the closest point as last solved, each from its sheet's origin, m
    vec3 closest{0};           ///< the closest point at the search, m
    vec3 closest_travel{0};    ///< how far it moves before the next search, m
    float distance = 0;        ///< at the search, m
    float thickness = 0;       ///< m
    float gap = 0;             ///< the initial lower limit of `apart` along the normal, m
    float push_out_speed = 0;  ///< how fast that limit grows, m/s
    float friction = 0;
  };

  [[nodiscard]] std::optional<TriangleContact> make_contact(const ClothPatches::Point& point, std::uint32_t sheet,
                                                            const glm::uvec3& vertices) const;
  static void drop_hidden(std::vector<TriangleContact>& contacts, std::size_t first);

  float interval_ = 0;  ///< the time between searches, s
  float searched_ = 0;  ///< the time of the last search within the step, s
  ClothPatches patches_;
  std::vector<vec2> materials_;  ///< each sheet's cell size (m) and the square root of its friction
  ChunkResults<TriangleContact> found_;
  std::vector<TriangleContact> contacts_;
};

}  // namespace mulli
