#pragma once

#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

#include <functional>

namespace mulli {

/// Reports the end of its touch, and lets the broad phase find it again. The caller removes it.
void end_pair(WorldState& state, Pair& pair);

template <class Record, class Test>
void drop_pairs(WorldState& state, std::vector<Record>& pairs, const Test& goes) {
  for (std::size_t index = pairs.size(); index-- > 0;) {
    if (!goes(pairs[index])) continue;
    end_pair(state, pairs[index]);
    remove_at(pairs, index);
  }
}

/// Keeps the patches of the pairs in the table up to date, and reports their touches.
class NarrowPhase {
 public:
  void begin_step();

  /// Measures the pairs that this step has not, and wakes the islands that they touch.
  void measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile = {});

  /// One for each contact that has a point. No contact may be added after this.
  void list_edges(EdgeRuns& runs) const;
  [[nodiscard]] std::uint32_t count() const;

  /// After the solver: reports touches and hits.
  void report(WorldState& state, ThreadPool& pool);

 private:
  /// What this step has found in one bucket. The lists are of indices among its contacts.
  struct alignas(64) Findings {
    glm::uvec2 measured{0};  ///< of its contacts, and of its pairs that are apart
    std::vector<Edge> edges;
    std::vector<std::uint64_t> parted;    ///< the keys of the pairs that were removed
    std::vector<std::uint32_t> sleepers;  ///< that touch something that sleeps
    std::vector<std::uint32_t> news;      ///< that have begun or ended a touch, or were hit
    bool busy = false;
  };

  static void measure_bucket(const WorldState& state, ContactTable::Bucket& bucket, Findings& findings);

  std::vector<Findings> findings_;   ///< by bucket
  std::vector<std::uint32_t> busy_;  ///< the buckets that this step has measured
  std::vector<std::uint32_t> due_;
};

}  // namespace mulli
