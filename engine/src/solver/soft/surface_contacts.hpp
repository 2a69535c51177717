#pragma once

#include "solver/batch_bodies.hpp"
#include "solver/soft/soft_neighbours.hpp"

namespace mulli {

/// Contacts of points with triangles that deform: of hair with cloth, and of hair and small things with the skins of
/// blobs and jellies. Equal and opposite impulses, applied before anything moves, keep each point on the side of each
/// nearby triangle on which it starts the step.
class SurfaceContacts {
 public:
  void prepare(WorldState& state, const Batch& batch, const SoftNeighbours& neighbours, BatchBodies& bodies,
               ThreadPool& pool);
  void solve(BatchBodies& bodies, float h) const;

 private:
  /// A point with a mass: of a cloth, of hair, or else a body of the batch. Its place is in the frame of a surface.
  struct Node {
    Cloth* cloth = nullptr;
    Hair* hair = nullptr;
    std::uint32_t vertex = 0;  ///< of the cloth or hair
    std::uint32_t body = 0;    ///< the batch's index of itself, or of the hair's body
    vec3 start{0};             ///< of that body, m
    vec3 root{0};              ///< of the strand, in the axes that the batch integrates, m
    float inverse_mass = 0;    ///< 1/kg
    float radius = 0;          ///< m
    float grip = 0;            ///< the square root of its friction

    [[nodiscard]] vec3 position(const BatchBodies& bodies) const;
    [[nodiscard]] vec3 velocity(const BatchBodies& bodies) const;
    void push(BatchBodies& bodies, const vec3& impulse) const;
  };

  struct PointContact {
    std::uint32_t point = 0;  ///< this and the corners are in `nodes_`
    glm::uvec3 corners{0};
    vec3 weights{0};
    vec3 normal{0};  ///< toward the point
  };

  void add_body(const WorldState& state, std::uint32_t slot, const dvec3& origin, BatchBodies& bodies);
  void add_hair(WorldState& state, std::uint32_t slot, const dvec3& origin, const Aabb& near, BatchBodies& bodies);
  void meet_cloth(WorldState& state, std::uint32_t hair, Cloth& cloth, BatchBodies& bodies, ThreadPool& pool);
  void meet_skin(WorldState& state, const Batch& batch, std::span<const SkinPair> pairs, BatchBodies& bodies,
                 ThreadPool& pool);
  void find_contacts(std::uint32_t first_point, const BatchBodies& bodies, float dt, ThreadPool& pool);
  void try_contact(std::uint32_t point, const glm::uvec3& corners, const BatchBodies& bodies, float dt,
                   std::vector<PointContact>& contacts) const;

  std::vector<Node> nodes_;
  std::vector<glm::uvec3> triangles_;  ///< of the surface that is being searched
  std::vector<GridBall> balls_;
  LayeredGrid grid_;
  ChunkResults<PointContact> found_;
  std::vector<PointContact> contacts_;
};

}  // namespace mulli
