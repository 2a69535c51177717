#pragma once

#include "collision/broad_phase/cell_grid.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// Contacts between the hair and the cloth of a batch. Each point of a strand is kept on the side of each triangle
/// near it that it starts the step on, by equal and opposite impulses before the two move.
class HairOnCloth {
 public:
  void prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, ThreadPool& pool);
  void solve(const BatchBodies& bodies, float h) const;

 private:
  struct Meeting {
    Hair* hair = nullptr;
    Cloth* cloth = nullptr;
    std::uint32_t body = 0;  ///< the hair's, in the batch
    vec3 body_start{0};      ///< in the cloth's frame, m
    quat frame;              ///< from the body's axes to those that the batch turns

    [[nodiscard]] vec3 point(const BatchBodies& bodies, std::uint32_t strand, std::uint32_t place) const {
      return body_start + bodies.states[body].travel + bodies.rotations[body].rotation * (frame * hair->root[strand]) +
             hair->offset[place];
    }
  };

  struct Touch {
    std::uint32_t meeting = 0;
    std::uint32_t strand = 0;
    std::uint32_t place = 0;
    glm::uvec3 corners{0};
    vec3 weights{0};
    vec3 normal{0};  ///< toward the hair
  };

  void list_balls(const Meeting& meeting, const BatchBodies& bodies, float dt);
  void find_touches(std::uint32_t index, const BatchBodies& bodies, float dt, ThreadPool& pool);

  std::vector<Meeting> meetings_;
  std::vector<GridBall> balls_;  ///< a hair's points by place, then a cloth's cells by place after those
  CellGrid grid_;
  ChunkResults<Touch> found_;
  std::vector<Touch> touches_;
};

}  // namespace mulli
