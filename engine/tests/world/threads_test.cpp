// A world starts no more threads than there are cores, so these tests run the shared structures directly, on many more
// threads.
#include "core/thread_pool.hpp"
#include "core/union_find.hpp"
#include "support/worlds.hpp"

#include <numeric>

namespace mulli::test {
namespace {

TEST(Threads, EachTaskRunsOnceInEachStage) {
  ThreadPool pool(8);
  std::vector<std::uint32_t> runs(200, 0);
  for (std::uint32_t count = 0; count < runs.size(); ++count)
    pool.run(count, [&](std::uint32_t index, int) { ++runs[index]; });
  for (std::uint32_t index = 0; index < runs.size(); ++index) EXPECT_EQ(runs[index], runs.size() - 1 - index);
}

TEST(Threads, MirroredTasksAreAllTheTasksWithEachWorkersBackwards) {
  const ThreadPool pool(3);
  std::vector<std::uint32_t> order(8);
  for (std::uint32_t task = 0; task < order.size(); ++task) order[task] = pool.mirrored(task, 8);
  EXPECT_EQ(order, (std::vector<std::uint32_t>{1, 0, 4, 3, 2, 7, 6, 5}));
}

TEST(Threads, SetsJoinedAtOnceAreThoseOfAPlainSearch) {
  constexpr int kNodes = 2000;
  ThreadPool pool(8);
  for_seeds(10, [&](TestRng& rng) {
    std::vector<glm::uvec2> pairs(rng.integer(500, 3000));
    for (glm::uvec2& pair : pairs) pair = {rng.integer(0, kNodes - 1), rng.integer(0, kNodes - 1)};
    UnionFind sets;
    sets.reset(kNodes, kNodes);
    pool.run(count_of(pairs), [&](std::uint32_t index, int) { sets.unite(pairs[index].x, pairs[index].y); });
    std::vector<std::uint32_t> lowest(kNodes);
    std::iota(lowest.begin(), lowest.end(), 0);
    for (std::vector<std::uint32_t> before; before != lowest;) {
      before = lowest;
      for (const glm::uvec2& pair : pairs) lowest[pair.x] = lowest[pair.y] = std::min(lowest[pair.x], lowest[pair.y]);
    }
    for (std::uint32_t node = 0; node < kNodes; ++node) {
      std::uint32_t root = node;
      while (sets.parent(root) != root) root = sets.parent(root);
      ASSERT_EQ(root, lowest[node]);
    }
  });
}

}  // namespace
}  // namespace mulli::test
