#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

namespace mulli {

/// Runs stages that last microseconds. Between them workers spin, then yield, then sleep.
///
/// Each worker starts on its own share of the tasks, so that it meets the same data from stage to stage, and then
/// takes from the others. A stage never waits for a worker that has not taken a task.
class ThreadPool {
 public:
  explicit ThreadPool(int threads = 1);
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  /// Sums over the stages that a pool has shared out, s.
  struct Meter {
    int cores = 1;
    double work = 0;
    double span = 0;  ///< how long they would take on that many cores
  };

  /// While there is a meter, the calling thread runs every task itself and times it.
  void set_meter(Meter* meter) { meter_ = meter; }

  /// Calls `task(index, worker)` for each index below `count`. Tasks must not throw, or use this pool.
  template <class Task>
  void run(std::uint32_t count, const Task& task) {
    if ((size_ == 1 && meter_ == nullptr) || count < 2) {
      for (std::uint32_t index = 0; index < count; ++index) task(index, 0);
      return;
    }
    share(count, &task, [](const void* erased, std::uint32_t index, int worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    });
  }

  /// Calls `task(begin, end)` for runs of `grain` indices below `count`.
  template <class Task>
  void run_ranges(std::uint32_t count, std::uint32_t grain, const Task& task) {
    run((count + grain - 1) / grain,
        [&](std::uint32_t index, int) { task(index * grain, std::min(count, (index + 1) * grain)); });
  }

  /// The task that is as far from the end of its worker's share as this one is from the start.
  [[nodiscard]] std::uint32_t mirrored(std::uint32_t index, std::uint32_t count) const;

 private:
  using Call = void (*)(const void*, std::uint32_t, int);

  /// The tasks that are left of one worker's share: the next in the low half, the end in the high half.
  struct alignas(64) Share {
    std::atomic<std::uint64_t> range{0};
  };

  void share(std::uint32_t count, const void* task, Call call);
  void measure(std::uint32_t count, const void* task, Call call);
  void take_tasks(int worker);
  void serve(int worker);

  int size_;
  Meter* meter_ = nullptr;
  std::vector<Share> shares_;
  alignas(64) std::atomic<std::uint32_t> stage_{0};
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::atomic<bool> stopping_{false};
  alignas(64) std::atomic<std::uint32_t> unfinished_{0};
  std::vector<std::jthread> workers_;
};

/// Results of a parallel loop, kept by chunk so that their order does not depend on the threads.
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

/// The cores that this process may use.
int available_cores();

}  // namespace mulli
