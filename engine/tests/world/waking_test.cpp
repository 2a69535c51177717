#include "core/thread_pool.hpp"

#include <gtest/gtest.h>

namespace mulli {
namespace {

// A lost wake-up makes the pool's destructor hang. The delays pass over the moment at which a worker falls asleep.
TEST(ThreadPoolSleep, APoolEndsWheneverItsWorkerFallsAsleep) {
  for (int yields = 0; yields < 1500; yields += 25) {
    const ThreadPool pool(2);
    for (int left = yields; left > 0; --left) std::this_thread::yield();
    EXPECT_EQ(pool.size(), 2);
  }
}

}  // namespace
}  // namespace mulli
