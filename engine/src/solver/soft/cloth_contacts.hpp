#pragma once

#include "soft/cloth/cloth_kernels.hpp"
#include "solver/batch_bodies.hpp"
#include "solver/soft/cloth_neighbours.hpp"

namespace mulli {

/// A cloth's contacts with bodies and particles.
///
/// Each point is kept out of each solid near it. Where the solid curves too sharply for that to be enough, as at a
/// corner or on a small ball, the triangles are kept out too. Contact planes are taken at the start of a sub-step, so
/// nothing tunnels however thin it is. The bodies get the opposite impulses immediately, in a fixed order.
class ClothContacts {
 public:
  void prepare(const WorldState& state, const std::vector<Obstacle>& obstacles, const SolverCloth& sheet,
               const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool);
  void solve(SolverCloth& sheet, BatchBodies& bodies, ThreadPool& pool);
  void store_contact_forces(SolverCloth& sheet) const;

 private:
  /// Triangles keep this fraction of the distance that points keep from a solid.
  static constexpr float kFaceThickness = 0.5F;

  /// A solid with its body's data, in the cloth's frame.
  struct Solid : ClothSolid {
    Pose local;  ///< in its body's principal axes, or in world axes for a fixed body
    vec3 body_start{0};
    Aabb box;         ///< swept over the step
    float sweep = 0;  ///< how far its surface can move in the step, m
    std::uint32_t slot = 0;
    std::uint32_t index = 0;  ///< its body's index in the batch
    bool dynamic = false;
    bool needs_faces = false;  ///< whether it curves enough to need contacts with triangles
    vec3 body_centre{0};       ///< at the start of the sub-step, like the pose, m

    void update_pose(const BatchBodies& bodies);
  };

  /// A point's contact. It caches the tangent plane from where the point was last measured, in the solid's axes.
  struct PointContact {
    vec3 measured_at{0};
    std::uint32_t vertex = 0;
    SurfaceDistance surface;
    std::uint32_t solid = 0;
    float push = 0;  ///< mass × correction in the last sub-step, kg·m
  };

  /// A triangle's contact. It caches the last separating plane, in the solid's axes.
  struct FaceContact {
    glm::uvec3 vertices{0};
    std::uint32_t solid = 0;
    vec3 normal{0};
    float offset = 0;
  };

  /// A rectangle of kTile points, whose contacts one thread finds.
  struct alignas(64) Tile {
    std::vector<PointContact> dynamic;
    std::vector<FaceContact> faces;
    // These contacts move no body, so tiles can solve them in parallel.
    std::vector<PointContact> kinematic;  ///< with solids that move but are not dynamic
    std::vector<PointContact> fixed;      ///< with static solids that have no SIMD distance
    std::vector<RunContact> runs;
  };

  static constexpr glm::uvec2 kTile{kMaxLanes, 8};

  /// A solid's distance and normal from each point of a tile, and from the next column and row where they exist.
  struct TileSurface {
    glm::uvec2 first{0};
    glm::uvec2 last{0};
    float near = 0;  ///< the distance within which a point gets a contact, m
    std::array<RunSurface, kTile.y + 1> rows;
  };

  static bool needs_faces(const Convex& convex, const Cloth& cloth);
  void find_surface(Cloth& cloth, const Solid& solid, TileSurface& surface) const;
  void find_points(const Cloth& cloth, std::uint32_t index, const TileSurface& surface, Tile& tile) const;
  void find_faces(const Cloth& cloth, std::uint32_t index, const TileSurface& surface, Tile& tile) const;
  void search_tile(const WorldState& state, Cloth& cloth, const glm::uvec2& first, Tile& tile) const;
  void apply_reaction(const Solid& solid, const vec3& arm, const vec3& impulse, BatchBodies& bodies) const;
  void solve_point(PointContact& contact, SolverCloth& sheet, BatchBodies& bodies) const;

  void solve_face(FaceContact& contact, SolverCloth& sheet, BatchBodies& bodies) const;

  const ClothKernels* kernels_ = nullptr;
  std::vector<Solid> solids_;
  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> active_tiles_;  ///< the tiles that have contacts
  float thickness_ = 0;                      ///< m
  float hysteresis_ = 0;                     ///< s/m
  float spacing_ = 0;                        ///< m
};

}  // namespace mulli
