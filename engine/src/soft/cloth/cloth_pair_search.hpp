#pragma once

#include "collision/broad_phase/layered_grid.hpp"
#include "core/thread_pool.hpp"
#include "soft/cloth/cloth_kernels.hpp"

#include <span>

namespace mulli {

/// A contact of a point with a triangle, or of two edges, within a cloth or between two. The sum of its points'
/// positions times their weights runs from one closest point to the other, and is kept on one side of a plane.
struct alignas(16) ClothPairContact {
  Float4 normal{};
  Float4 apart{};  ///< that sum as it was last solved, with each point from its own sheet's origin, m
  Float4 weights{};
  std::array<std::uint32_t, 4> points{};  ///< as ClothPairSearch numbers them
  float gap = 0;                          ///< the initial lower limit of `apart` along the normal, m
  float push_out_speed = 0;               ///< how fast that limit grows, m/s
  float friction = 0;
  float mass = 0;  ///< along the normal, kg
};

/// Finds the contacts within and between the sheets of a batch that have self-collision.
///
/// A grid pairs each point with the quads near it, and a kernel measures those pairs. Two edges can meet with no point
/// near a triangle only if both are borders or creases, so only such edges are paired.
class ClothPairSearch {
 public:
  /// Layers stay this share of the cell size apart, and get contacts within this reach.
  static constexpr float kThickness = 0.35F;
  static constexpr float kReach = 0.5F;

  struct Sheet {
    const Cloth* cloth = nullptr;
    std::uint32_t index = 0;  ///< in the batch
    std::uint32_t shift = 0;  ///< turns a vertex into the number of a point; it may wrap round
    std::uint32_t first_quad = 0;
    vec3 offset{0};       ///< of its origin from the first sheet's, m
    float cell_size = 0;  ///< m
    float grip = 0;       ///< the square root of its friction
  };

  void prepare(std::span<const SolverCloth> sheets);
  /// Finds the contacts for the next `time` s.
  void find(float time, const ClothKernels& kernels, ThreadPool& pool, std::vector<ClothPairContact>& contacts);

  [[nodiscard]] std::span<const Sheet> sheets() const { return sheets_; }
  [[nodiscard]] std::uint32_t point_count() const { return count_of(points_); }

 private:
  /// A triangle near a point.
  struct Candidate {
    vec3 apart{0};       ///< the point less the closest point, m
    float distance = 0;  ///< m
    vec3 travel{0};      ///< of the closest point, m
    vec3 weights{0};
    glm::uvec3 corners{0};
  };

  struct Crease {
    glm::uvec2 ends{0};
    GridBall ball;
  };

  struct alignas(64) Scratch {
    std::vector<std::uint32_t> points, quads;
    std::vector<NearQuad> near;
    std::vector<Candidate> candidates;
  };

  [[nodiscard]] const Sheet& sheet_of(std::uint32_t point) const { return sheets_[points_[point].sheet]; }
  [[nodiscard]] float reach_between(const Sheet& a, const Sheet& b) const;
  void choose_margins(float time);
  void place(std::uint32_t index, float time);
  void list_creases(const Sheet& sheet, std::vector<Crease>& creases) const;
  void pair_points(std::span<const GridBall> probes, const ClothKernels& kernels, Scratch& scratch,
                   std::vector<ClothPairContact>& contacts) const;
  void add_visible(std::uint32_t point, std::vector<Candidate>& candidates,
                   std::vector<ClothPairContact>& contacts) const;
  void pair_edges(const glm::uvec2& first, const glm::uvec2& second, std::vector<ClothPairContact>& contacts) const;
  void add(const glm::uvec4& points, const glm::vec4& weights, const vec3& apart, bool edges,
           std::vector<ClothPairContact>& contacts) const;

  std::vector<Sheet> sheets_;
  float sudden_reach_ = 0;  ///< the reach between two sheets if that is more than usual, m
  vec3 common_travel_{0};   ///< m; it is left out of the points' travel, since it brings no two closer
  std::vector<MovingPoint> points_;
  std::vector<GridBall> point_balls_;
  std::vector<std::uint32_t> first_balls_;  ///< by sheet
  std::vector<MovingQuad> quads_;
  std::vector<glm::uvec4> quad_points_;
  std::vector<GridBall> quad_balls_;
  LayeredGrid quad_grid_;
  ChunkResults<Crease> found_creases_;
  std::vector<Crease> creases_;
  std::vector<GridBall> crease_balls_;
  CellGrid crease_grid_{1};
  std::vector<Scratch> scratch_;  ///< by thread
  ChunkResults<ClothPairContact> found_;
};

}  // namespace mulli
