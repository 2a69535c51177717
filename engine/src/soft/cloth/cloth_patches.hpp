#pragma once

#include "collision/broad_phase/cell_grid.hpp"
#include "core/thread_pool.hpp"
#include "soft/cloth/cloth_kernels.hpp"

#include <bit>
#include <span>

namespace mulli {

/// The broad phase of self-collision: finds the triangles that each point of a cloth may come near in a step.
///
/// The sheets are divided into patches of 4 × 4 points and cells. A grid pairs the patches, and a kernel tests a point
/// against all the triangles of one patch at once.
class ClothPatches {
 public:
  /// A point at the start of the step, in the first sheet's frame.
  struct Point {
    vec3 start{0};   ///< m
    vec3 travel{0};  ///< its displacement over the step at constant velocity, m
    std::uint32_t sheet = 0;
    std::uint32_t vertex = 0;
  };

  /// The spacing of the points, m. It is less for cells so thin that a point lies close to the next triangle.
  static float cell_size_of(const Cloth& cloth);

  /// Builds the patches of the sheets that have self-collision. `reach` is the search distance over the cell size.
  void build(std::span<const SolverCloth> sheets, float reach, float dt, const ClothKernels& kernels, ThreadPool& pool);

  [[nodiscard]] std::uint32_t count() const { return count_of(patches_); }

  /// Calls `visit(point)` for the points of a patch. Each point is in one patch.
  template <class Visit>
  void each_point(std::uint32_t patch, const Visit& visit) const {
    const Patch& own = patches_[patch];
    const Cloth& cloth = *sheets_[own.sheet].cloth;
    const glm::ivec2 end = glm::min(own.first + kSide, cloth.def.resolution);
    for (int j = own.first.y; j < end.y; ++j) {
      for (int i = own.first.x; i < end.x; ++i) visit(point_at(own.sheet, cloth.vertex_of(glm::uvec2(i, j))));
    }
  }

  /// Calls `visit(sheet, vertices)` for the triangles that a point of the patch may come near.
  template <class Visit>
  void each_triangle_near(std::uint32_t patch, const Point& point, const Visit& visit) const {
    const Patch& own = patches_[patch];
    const Aabb path = swept({point.start, point.start}, point.travel - common_travel_);
    const Aabb wide_path = grown(path, extra_margin_);
    for (std::uint32_t link = own.neighbours; link != kNone; link = links_[link].next) {
      const Patch& other = patches_[links_[link].patch];
      if (!overlaps(other.sheet == point.sheet ? path : wide_path, other.box)) continue;
      const Cloth& cloth = *sheets_[other.sheet].cloth;
      for (std::uint32_t near = triangles_near(point, links_[link].patch); near != 0; near &= near - 1) {
        const int lane = std::countr_zero(near);
        visit(other.sheet, cloth.triangles_of(cloth.vertex_of(other.first + cell_in_lane(lane)))[lane % 2]);
      }
    }
  }

  [[nodiscard]] Point point_at(std::uint32_t sheet, std::uint32_t vertex) const {
    const Cloth& cloth = *sheets_[sheet].cloth;
    return {cloth.position[vertex] + offsets_[sheet], cloth.velocity[vertex] * dt_, sheet, vertex};
  }

  /// The margin added to the search distance between two different sheets, m.
  [[nodiscard]] float extra_margin(std::uint32_t first, std::uint32_t second) const {
    return first == second ? 0 : extra_margin_;
  }

  /// A sheet's origin relative to the first sheet's, m.
  [[nodiscard]] const vec3& offset(std::uint32_t sheet) const { return offsets_[sheet]; }

 private:
  static constexpr int kSide = 4;
  static_assert(2 * kSide * kSide == TriangleBounds::kCount);

  struct Patch {
    Aabb box;  ///< swept over the step, and grown by the search distance
    std::uint32_t sheet = 0;
    glm::ivec2 first{0};
    std::uint32_t present = 0;         ///< a bit for each triangle
    std::uint32_t neighbours = kNone;  ///< the head of its list in `links_`
  };

  struct Link {
    std::uint32_t patch = 0;
    std::uint32_t next = kNone;
  };

  static glm::ivec2 cell_in_lane(int lane) { return {lane / 2 % kSide, lane / 2 / kSide}; }
  void list_patches();
  void choose_extra_margin();
  void bound(std::uint32_t index, float reach);
  void link_neighbours();
  [[nodiscard]] std::uint32_t triangles_near(const Point& point, std::uint32_t index) const;

  const ClothKernels* kernels_ = nullptr;
  std::span<const SolverCloth> sheets_;
  std::vector<vec3> offsets_;
  float dt_ = 0;            ///< s
  float extra_margin_ = 0;  ///< m
  /// The mean displacement of all the patches, m. The boxes leave it out, since it brings no two closer.
  vec3 common_travel_{0};
  std::vector<Patch> patches_;
  std::vector<TriangleBounds> triangles_;  ///< by patch
  std::vector<Link> links_;
  std::vector<GridBall> balls_;
  CellGrid grid_;
};

}  // namespace mulli
