#pragma once

#include "soft/aggregates/aggregate.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// Returns the volume of a blob (m³), and writes its gradient at each point (m²). The sums run in a fixed order.
float blob_volume(const Aggregate& blob, const std::vector<vec3>& points, std::vector<vec3>& gradient);

/// The gas pressure in the blobs of a batch, applied as an explicit force like that of the springs, and their
/// damping and resistance to rolling.
class Gas {
 public:
  void prepare(const WorldState& state, const Batch& batch, BatchBodies& bodies);
  void kick(BatchBodies& bodies, float time);

 private:
  struct Member {
    std::uint32_t index = 0;  ///< in the batch
    vec3 start{0};            ///< from the blob's first particle, m
  };

  struct Blob {
    const Aggregate* aggregate = nullptr;
    std::uint32_t support = 0;  ///< the batch's index of the body that bears most of it
    float rolling_torque = 0;   ///< the most that resists its rolling on that body, N·m
  };

  static Blob supported(const WorldState& state, const Aggregate& aggregate, BatchBodies& bodies);
  void damp(const Blob& blob, const Member* members, BatchBodies& bodies, float time) const;

  std::vector<Blob> blobs_;
  std::vector<Member> members_;  ///< the members of each blob in turn
  std::vector<vec3> points_;
  std::vector<vec3> gradient_;
};

}  // namespace mulli
