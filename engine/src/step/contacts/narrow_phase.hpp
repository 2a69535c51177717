#pragma once

#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

#include <functional>

namespace mulli {

/// Sends a pair's end event if it was touching, and lets the pair search create it again. The caller removes the
/// record.
void end_pair(WorldState& state, Pair& pair);

/// Ends and removes the pairs for which `should_drop(pair)` is true.
template <class Record, class Test>
void drop_pairs(WorldState& state, std::vector<Record>& pairs, const Test& should_drop) {
  for (std::size_t index = pairs.size(); index-- > 0;) {
    if (!should_drop(pairs[index])) continue;
    end_pair(state, pairs[index]);
    remove_at(pairs, index);
  }
}

/// Updates the manifolds of the pairs in the contact table, and reports their begin, end and hit events.
class NarrowPhase {
 public:
  void begin_step();

  /// Updates the pairs that have not been updated in this step, and wakes the islands that they touch. `meanwhile` runs
  /// on one of the threads at the same time.
  void measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile = {});

  /// Appends an edge of the constraint graph for each contact that has a point. No contact may be added after this.
  void list_edges(EdgeRuns& runs);
  [[nodiscard]] std::uint32_t count() const;

  /// Reports begin, end and hit events. It must run after the solver.
  void report(WorldState& state, ThreadPool& pool);

 private:
  /// The results of this step for one bucket. The lists of numbers hold indices into the bucket's contacts.
  struct alignas(64) BucketResults {
    glm::uvec2 updated{0};  ///< how many of its contacts, and of its other pairs, are up to date
    std::vector<Edge> edges;
    std::vector<PairKey> removed;         ///< the keys of the pairs that were removed
    std::vector<std::uint32_t> sleepers;  ///< the contacts with a sleeping body
    std::vector<std::uint32_t> eventful;  ///< the contacts that have an event to report
    bool active = false;
  };

  static void update_bucket(const WorldState& state, ContactTable::Bucket& bucket, BucketResults& results);

  std::vector<BucketResults> results_;  ///< by bucket
  std::vector<std::uint32_t> active_;   ///< the buckets that have been updated in this step
  std::vector<std::uint32_t> due_;      ///< the buckets that the current call has to update
};

}  // namespace mulli
