#pragma once

#include "aggregate/cloth_kernels.hpp"
#include "solver/batch_bodies.hpp"
#include "solver/soft/cloth_neighbours.hpp"

namespace mulli {

/// A cloth's contacts with bodies and particles.
///
/// Each point is kept out of each solid near it. Where the solid curves too sharply for that to hold, as at a corner
/// or on a small ball, the triangles are kept out too. Sides are judged from where a sub-step starts, so nothing
/// crosses however thin it is. The bodies get the opposite impulses at once, in a fixed order.
class ClothContacts {
 public:
  void prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const Sheet& sheet, BatchBodies& bodies,
               ThreadPool& pool);
  void solve(Sheet& sheet, BatchBodies& bodies, ThreadPool& pool);
  void list_touches(Sheet& sheet) const;

 private:
  /// In the cloth's frame.
  struct Solid {
    Convex convex;
    Pose local;  ///< in the principal axes of its body, or for a fixed one as it stands
    vec3 body_start{0};
    Aabb box;         ///< through the step
    float sweep = 0;  ///< how far its surface can move in the step, m
    float friction = 0;
    std::uint32_t slot = 0;
    std::uint32_t index = 0;  ///< in the batch
    bool yields = false;
    // As the sub-step starts.
    vec3 body_centre{0};
    Pose pose;
    mat3 axes{1};

    void place(const BatchBodies& bodies);
  };

  /// Keeps the tangent plane from where the point was last measured, in the solid's axes, or for a fixed solid in
  /// the cloth's frame.
  struct PointContact {
    vec3 measured_at{0};
    std::uint32_t place = 0;
    SurfaceDistance surface;
    std::uint32_t solid = 0;
    float push = 0;  ///< in the last sub-step, kg·m
  };

  /// Keeps a plane that last lay between the two, in the solid's axes.
  struct FaceContact {
    glm::uvec3 places{0};
    std::uint32_t solid = 0;
    vec3 normal{0};
    float offset = 0;
  };

  /// A square of points whose contacts one thread finds.
  struct alignas(64) Tile {
    // Tiles can solve the first two kinds side by side.
    std::vector<PointContact> fixed;
    std::vector<PointContact> driven;  ///< with solids that move but do not yield
    std::vector<PointContact> yielding;
    std::vector<FaceContact> faces;
  };

  static void search(const Cloth& cloth, const glm::uvec2& first, const glm::uvec2& last, float reach,
                     const Solid& solid, std::uint32_t index, Tile& tile);
  void search_tile(const WorldState& state, const Cloth& cloth, const glm::uvec2& first, Tile& tile) const;
  void push_back(const Solid& solid, const vec3& arm, const vec3& impulse, BatchBodies& bodies) const;
  void solve_point(PointContact& contact, Sheet& sheet, BatchBodies& bodies) const;
  void solve_fixed(std::vector<PointContact>& contacts, Sheet& sheet) const;
  void solve_face(FaceContact& contact, Sheet& sheet, BatchBodies& bodies) const;

  std::vector<Solid> solids_;
  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> busy_;  ///< the tiles that have contacts
  float thickness_ = 0;              ///< m
  float hysteresis_ = 0;             ///< s/m
  float spacing_ = 0;                ///< m
};

}  // namespace mulli
