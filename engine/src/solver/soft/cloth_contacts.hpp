#pragma once

#include "soft/cloth/cloth_kernels.hpp"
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
  void prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const Sheet& sheet,
               const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool);
  void solve(Sheet& sheet, BatchBodies& bodies, ThreadPool& pool);
  void list_touches(Sheet& sheet) const;

 private:
  /// Triangles keep this share of the distance that points keep from a solid.
  static constexpr float kFaceThickness = 0.5F;

  /// In the cloth's frame.
  struct ContactShape : ClothSolid {
    Pose local;  ///< in the principal axes of its body, or for a fixed one as it stands
    vec3 body_start{0};
    Aabb box;         ///< through the step
    float sweep = 0;  ///< how far its surface can move in the step, m
    std::uint32_t slot = 0;
    std::uint32_t index = 0;  ///< in the batch
    bool yields = false;
    bool bulges = false;  ///< enough to need contacts with triangles
    vec3 body_centre{0};  ///< as the sub-step starts, like the pose

    void place(const BatchBodies& bodies);
  };

  /// Keeps the tangent plane from where the point was last measured, in the solid's axes.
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

  /// A few runs of points, one above the other, whose contacts one thread finds.
  struct alignas(64) Tile {
    std::vector<PointContact> yielding;
    std::vector<FaceContact> faces;
    // Tiles can solve these side by side.
    std::vector<PointContact> driven;  ///< with solids that move but do not yield
    std::vector<PointContact> fixed;   ///< with solids that are not plain
    std::vector<RunContact> runs;
  };

  static constexpr glm::uvec2 kTile{kMaxLanes, 8};

  /// The points of a tile, with the next column and row where there are any, and a solid's surface from them.
  struct Survey {
    glm::uvec2 first{0};
    glm::uvec2 last{0};
    float near = 0;  ///< m
    std::array<RunSurface, kTile.y + 1> rows;
  };

  static bool bulges(const Convex& convex, const Cloth& cloth);
  void find_surface(Cloth& cloth, const ContactShape& solid, Survey& survey) const;
  void find_points(const Cloth& cloth, std::uint32_t index, const Survey& survey, Tile& tile) const;
  void find_faces(const Cloth& cloth, std::uint32_t index, const Survey& survey, Tile& tile) const;
  void search_tile(const WorldState& state, Cloth& cloth, const glm::uvec2& first, Tile& tile) const;
  void push_back(const ContactShape& solid, const vec3& arm, const vec3& impulse, BatchBodies& bodies) const;
  void solve_point(PointContact& contact, Sheet& sheet, BatchBodies& bodies) const;

  void solve_face(FaceContact& contact, Sheet& sheet, BatchBodies& bodies) const;

  const ClothKernels* kernels_ = nullptr;
  std::vector<ContactShape> solids_;
  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> busy_;  ///< the tiles that have contacts
  float thickness_ = 0;              ///< m
  float hysteresis_ = 0;             ///< s/m
  float spacing_ = 0;                ///< m
};

}  // namespace mulli
