#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace mulli {

/// A work-stealing pool for parallel loops ("stages") that last microseconds. Between stages the workers spin, then
/// yield, then sleep.
///
/// Each worker starts on its own share of the tasks, so that it finds the same data in its cache from stage to stage,
/// and then steals from the others. A stage never waits for a worker that has not taken a task.
class ThreadPool {
 public:
  explicit ThreadPool(int threads = 1);
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  /// While a meter is set, the calling thread runs every task itself, and adds their time to it, s. The rest of a step
  /// is its serial share.
  void set_meter(double* meter) { meter_ = meter; }

  /// Calls `task(index, worker)` for each index below `count`. Tasks must not throw, or use this pool.
  template <class Task>
  void run(std::uint32_t count, const Task& task) {
    if ((size_ == 1 && meter_ == nullptr) || count < 2) {
      for (std::uint32_t index = 0; index < count; ++index) task(index, 0);
      return;
    }
    run_stage(count, &task, [](const void* erased, std::uint32_t index, int worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    });
  }

  /// Calls `task(begin, end)` for runs of `grain` indices below `count`.
  template <class Task>
  void run_ranges(std::uint32_t count, std::uint32_t grain, const Task& task) {
    run((count + grain - 1) / grain,
        [&](std::uint32_t index, int) { task(index * grain, std::min(count, (index + 1) * grain)); });
  }

  /// Returns the task that is as far from the end of its worker's share as `index` is from the start. Mapping a stage's
  /// indices through this makes each worker run its own tasks in reverse order.
  [[nodiscard]] std::uint32_t mirrored(std::uint32_t index, std::uint32_t count) const;

 private:
  using Call = void (*)(const void*, std::uint32_t, int);

  /// The remaining tasks of one worker's share: the next index is in the low 32 bits, and the end in the high 32.
  struct alignas(64) Share {
    std::atomic<std::uint64_t> range{0};
  };

  void run_stage(std::uint32_t count, const void* task, Call call);
  void measure(std::uint32_t count, const void* task, Call call);
  void take_tasks(int worker);
  void begin_stage();
  void sleep_through(std::uint32_t stage);
  void worker_loop(int worker);

  int size_;
  double* meter_ = nullptr;
  std::vector<Share> shares_;
  alignas(64) std::atomic<std::uint32_t> stage_{0};
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::atomic<bool> stopping_{false};
  alignas(64) std::atomic<std::uint32_t> unfinished_{0};
  std::atomic<int> sleepers_{0};
  std::mutex sleep_mutex_;
  std::condition_variable stage_begun_;
  std::vector<std::jthread> workers_;
};

/// Collects the results of a parallel loop. They are kept by chunk, so their order does not depend on the threads.
template <class T>
class ChunkResults {
 public:
  /// Calls `task(begin, end, results, worker)` for runs of `grain` indices from `first` to `last`.
  template <class Task>
  void collect_ranges(ThreadPool& pool, std::uint32_t first, std::uint32_t last, std::uint32_t grain,
                      const Task& task) {
    used_ = (last - first + grain - 1) / grain;
    if (chunks_.size() < used_) chunks_.resize(used_);
    pool.run(used_, [&](std::uint32_t chunk, int worker) {
      const std::uint32_t begin = first + chunk * grain;
      chunks_[chunk].results.clear();
      task(begin, std::min(last, begin + grain), chunks_[chunk].results, worker);
    });
  }

  /// Calls `task(index, results, worker)` for each index.
  template <class Task>
  void collect(ThreadPool& pool, std::uint32_t first, std::uint32_t last, std::uint32_t grain, const Task& task) {
    collect_ranges(pool, first, last, grain,
                   [&](std::uint32_t begin, std::uint32_t end, std::vector<T>& results, int worker) {
                     for (std::uint32_t index = begin; index < end; ++index) task(index, results, worker);
                   });
  }

  template <class Visit>
  void each(Visit&& visit) const {
    for (std::uint32_t chunk = 0; chunk < used_; ++chunk) {
      for (const T& result : chunks_[chunk].results) visit(result);
    }
  }

  void append_to(std::vector<T>& all) const {
    for (std::uint32_t chunk = 0; chunk < used_; ++chunk) {
      all.insert(all.end(), chunks_[chunk].results.begin(), chunks_[chunk].results.end());
    }
  }

 private:
  struct alignas(64) Chunk {
    std::vector<T> results;
  };

  std::vector<Chunk> chunks_;
  std::uint32_t used_ = 0;
};

}  // namespace mulli
