#pragma once

#include "collision/broad_phase/cell_grid.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// Contacts between the hair and the cloth of a batch. Equal and opposite impulses, applied before either moves, keep
/// each point of a strand on the side of each nearby triangle on which it starts the step.
class HairOnCloth {
 public:
  void prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, ThreadPool& pool);
  void solve(const BatchBodies& bodies, float h) const;

 private:
  struct HairClothPair {
    Hair* hair = nullptr;
    Cloth* cloth = nullptr;
    std::uint32_t body = 0;  ///< the batch index of the hair's body
    vec3 body_start{0};      ///< in the cloth's frame, m
    quat frame;              ///< from the body's axes to those that the batch integrates

    [[nodiscard]] vec3 point(const BatchBodies& bodies, std::uint32_t strand, std::uint32_t vertex) const {
      return body_start + bodies.states[body].travel + bodies.rotations[body].rotation * (frame * hair->root[strand]) +
             hair->offset[vertex];
    }
  };

  struct PointContact {
    std::uint32_t pair = 0;
    std::uint32_t strand = 0;
    std::uint32_t vertex = 0;
    glm::uvec3 corners{0};
    vec3 weights{0};
    vec3 normal{0};  ///< toward the hair
  };

  void list_balls(const HairClothPair& pair, const BatchBodies& bodies, float dt);
  void find_contacts(std::uint32_t index, const BatchBodies& bodies, float dt, ThreadPool& pool);

  std::vector<HairClothPair> pairs_;
  std::vector<GridBall> balls_;  ///< item: a hair vertex, or their count plus a cloth cell's vertex
  CellGrid grid_;
  ChunkResults<PointContact> found_;
  std::vector<PointContact> contacts_;
};

}  // namespace mulli
