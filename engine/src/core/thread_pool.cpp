#include "core/thread_pool.hpp"

#include "core/float_mode.hpp"

#include <chrono>

namespace mulli {
namespace {

// An idle worker spins this many times, then yields this many times, and then sleeps.
constexpr int kSpins = 1500;
constexpr int kYields = 1000;

std::uint32_t share_start(std::uint32_t count, int worker, int workers) {
  return static_cast<std::uint32_t>(std::uint64_t{count} * worker / workers);
}

void back_off(int attempt) {
  if (attempt >= kSpins) return std::this_thread::yield();
#ifdef __SSE__
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

ThreadPool::ThreadPool(int threads) : size_(threads), shares_(threads > 1 ? threads : 0) {
  for (int worker = 1; worker < size_; ++worker) workers_.emplace_back([this, worker] { worker_loop(worker); });
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  begin_stage();
}

// A condition variable serves in place of std::atomic's wait, which in GCC 12 loses wake-ups on Windows. A worker
// counts itself before it looks at the stage, so either it sees the new stage or this sees the worker.
void ThreadPool::begin_stage() {
  ++stage_;
  if (sleepers_ == 0) return;
  const std::scoped_lock lock(sleep_mutex_);
  stage_begun_.notify_all();
}

void ThreadPool::sleep_through(std::uint32_t stage) {
  std::unique_lock lock(sleep_mutex_);
  ++sleepers_;
  stage_begun_.wait(lock, [&] { return stage_ != stage; });
  --sleepers_;
}

std::uint32_t ThreadPool::mirrored(std::uint32_t index, std::uint32_t count) const {
  int worker = 0;
  while (share_start(count, worker + 1, size_) <= index) ++worker;
  return share_start(count, worker, size_) + share_start(count, worker + 1, size_) - 1 - index;
}

void ThreadPool::measure(std::uint32_t count, const void* task, Call call) {
  const auto start = std::chrono::steady_clock::now();
  for (std::uint32_t index = 0; index < count; ++index) call(task, index, 0);
  *meter_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void ThreadPool::run_stage(std::uint32_t count, const void* task, Call call) {
  if (meter_ != nullptr) return measure(count, task, call);
  task_ = task;
  call_ = call;
  unfinished_.store(count, std::memory_order_relaxed);
  for (int worker = 0; worker < size_; ++worker) {
    const std::uint64_t begin = share_start(count, worker, size_);
    const std::uint64_t end = share_start(count, worker + 1, size_);
    shares_[worker].range.store(end << 32 | begin, std::memory_order_release);
  }
  begin_stage();
  take_tasks(0);
  for (int attempt = 0; unfinished_.load(std::memory_order_acquire) > 0; ++attempt) back_off(attempt);
}

// A worker takes tasks from the front of its own share, and steals from the back of the others. It reads `task_` only
// after it has claimed an index, and the stage cannot end before that index is done. So a worker that arrives late
// simply joins whichever stage is under way.
void ThreadPool::take_tasks(int worker) {
  std::uint32_t done = 0;
  for (int turn = 0; turn < size_; ++turn) {
    std::atomic<std::uint64_t>& shared = shares_[(worker + turn) % size_].range;
    std::uint64_t range = shared.load(std::memory_order_relaxed);
    while (static_cast<std::uint32_t>(range) < range >> 32) {
      const bool own = turn == 0;
      const std::uint64_t rest = own ? range + 1 : range - (std::uint64_t{1} << 32);
      if (!shared.compare_exchange_weak(range, rest, std::memory_order_acquire, std::memory_order_relaxed)) continue;
      call_(task_, static_cast<std::uint32_t>(own ? range : rest >> 32), worker);
      ++done;
      range = rest;
    }
  }
  if (done > 0) unfinished_.fetch_sub(done, std::memory_order_release);
}

void ThreadPool::worker_loop(int worker) {
  [[maybe_unused]] const FloatMode mode;
  for (std::uint32_t seen = 0; !stopping_; take_tasks(worker)) {
    for (int attempt = 0; attempt < kSpins + kYields && stage_ == seen; ++attempt) back_off(attempt);
    if (stage_ == seen) sleep_through(seen);
    seen = stage_;
  }
}

}  // namespace mulli
