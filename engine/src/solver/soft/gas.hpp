#pragma once

#include "soft/aggregates/aggregate.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// The volume of a blob, m³, and how it grows with each point's position. The sums run in a fixed order.
float blob_volume(const Aggregate& blob, const std::vector<vec3>& points, std::vector<vec3>& gradient);

/// The gas in the blobs of a batch, as a plain force like that of the springs.
class Gas {
 public:
  void prepare(const WorldState& state, const Batch& batch, BatchBodies& bodies);
  void kick(BatchBodies& bodies, float time);

 private:
  struct Member {
    std::uint32_t index = 0;  ///< in the batch
    vec3 start{0};            ///< from the blob's first particle, m
  };

  std::vector<const Aggregate*> blobs_;
  std::vector<Member> members_;  ///< blob after blob
  std::vector<vec3> points_;
  std::vector<vec3> gradient_;
};

}  // namespace mulli
