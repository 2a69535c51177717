// Times whole steps of the workloads, and prints tables in Markdown. docs/performance.md explains them.
#include "inspect/access.hpp"
#include "other_engine.hpp"
#include "workloads.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <chrono>
#include <cstdlib>
#include <map>
#include <numeric>

namespace mulli::bench {
namespace {

constexpr const char* kUsage =
    R"(Usage: mulli_compare TABLE [WORKLOAD...] [--threads 2] [--repeats 3] [--scale 1] [--seed 1]
  rivals   beside Jolt and Bullet, where the build found them
  phases   the time of each phase of a step
  simd     at each level of vector instructions
  threads  on 1, 2 and 8 threads, with the serial share
  sizes    time and memory as the scene grows tenfold, and asleep
)";

struct Options {
  std::vector<Workload> chosen;
  int threads = 2;
  int repeats = 3;
  double scale = 1;
  unsigned seed = 1;

  [[nodiscard]] World make(const Workload& workload, int thread_count, double times = 1) const {
    World world = workload.make(scale * times, seed);
    world.set_threads(thread_count);
    return world;
  }
};

/// The time of each step, sorted, ms.
struct Times {
  std::vector<double> ms;

  template <class Step>
  Times(int steps, const Step& step) {
    for (; steps > 0; --steps) {
      const auto start = std::chrono::steady_clock::now();
      step();
      ms.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(ms.begin(), ms.end());
  }

  [[nodiscard]] double mean() const {
    return std::accumulate(ms.begin(), ms.end(), 0.0) / static_cast<double>(ms.size());
  }
  [[nodiscard]] double percentile(std::size_t percent) const { return ms[(ms.size() * percent + 99) / 100 - 1]; }
};

double mean_ms(World&& world, int steps) {
  return Times(steps, [&] { world.step(); }).mean();
}

/// The median of each of `count` measurements. They are interleaved, so that a change in load affects all alike.
template <class Measure>
std::vector<double> medians(int count, int repeats, const Measure& measure) {
  std::vector<std::vector<double>> samples(count);
  for (int turn = 0; turn < count * repeats; ++turn) samples[turn % count].push_back(measure(turn % count));
  std::vector<double> middle;
  for (std::vector<double>& values : samples) {
    std::sort(values.begin(), values.end());
    middle.push_back(values[values.size() / 2]);
  }
  return middle;
}

double mean_height(const World& world) {
  glm::dvec2 sum(0);
  const WorldState& state = WorldAccess::state(world);
  state.bodies.each([&](std::uint32_t slot) {
    if (state.bodies[slot].dynamic()) sum += glm::dvec2(state.bodies[slot].position.y, 1);
  });
  for (const ClothId id : world.all<ClothId>()) {
    for (const dvec3& point : world.points(id)) sum += glm::dvec2(point.y, 1);
  }
  return sum.x / sum.y;
}

std::unique_ptr<OtherEngine> make_other_engine(int column, const World& world, [[maybe_unused]] int threads) {
#ifdef MULLI_HAS_JOLT
  if (column == 1) return make_jolt(world, threads);
#endif
  return column == 2 ? make_bullet(world) : nullptr;
}

void compare_rivals(const Options& options) {
  fmt::print(
      "| Workload | Mulli, ms | Jolt, ms | Ratio | Bullet, ms | Ratio | Final mean heights, m "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const Workload& workload : options.chosen) {
    std::array<double, 3> heights{};
    const std::vector<double> ms = medians(3, options.repeats, [&](int column) {
      World world = options.make(workload, options.threads);
      const std::unique_ptr<OtherEngine> rival = make_other_engine(column, world, options.threads);
      if (column > 0 && !rival) return 0.0;
      const Times times(workload.steps, [&] { rival ? rival->step() : world.step(); });
      heights[column] = rival ? rival->mean_height() : mean_height(world);
      return times.mean();
    });
    std::string ends = fmt::format("{:.2f}", heights[0]);
    fmt::print("| `{}` | {:.2f} |", workload.name, ms[0]);
    for (const int column : {1, 2}) {
      ms[column] > 0 ? fmt::print(" {:.1f} | {:.1f} |", ms[column], ms[column] / ms[0]) : fmt::print(" | |");
      if (ms[column] > 0) ends += fmt::format(", {:.2f}", heights[column]);
    }
    fmt::print(" {} |\n", ends);
  }
}

void compare_phases(const Options& options) {
  fmt::print(
      "| Workload | Step, ms | Broad | Narrow | Islands | Solver | p99 / median | Slowest / median "
      "|\n|---|---|---|---|---|---|---|---|\n");
  for (const Workload& workload : options.chosen) {
    std::map<double, std::string> rows;
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
      World world = options.make(workload, options.threads);
      glm::dvec4 phases(0);
      const Times times(workload.steps, [&] {
        world.step();
        const StepStats& stats = world.stats();
        phases += glm::dvec4(stats.broad_phase_ms, stats.narrow_phase_ms, stats.islands_ms,
                             stats.solver_ms - stats.islands_ms);
      });
      phases /= workload.steps;
      rows[times.mean()] =
          fmt::format("| `{}` | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {:.1f} |\n", workload.name,
                      times.mean(), phases.x, phases.y, phases.z, phases.w, times.percentile(99) / times.percentile(50),
                      times.percentile(100) / times.percentile(50));
    }
    fmt::print("{}", std::next(rows.begin(), std::ssize(rows) / 2)->second);
  }
}

void compare_simd(const Options& options) {
  constexpr std::array kLevels{"scalar", "sse4", "avx2", "avx512"};
  const auto cap_at = [&](int level) {
    setenv("MULLI_SIMD", kLevels[level], 1);
    const SimdTargets allowed = allowed_simd_targets();
    return allowed & -allowed;  // the lowest bit is the best
  };
  int levels = std::ssize(kLevels);
  while (levels > 1 && cap_at(levels - 1) == cap_at(levels - 2)) --levels;  // the processor lacks it
  fmt::print("| Workload | Scalar, ms | SSE4 | AVX2 | AVX-512 |\n|---|---|---|---|---|\n");
  for (const Workload& workload : options.chosen) {
    const std::vector<double> ms = medians(levels, options.repeats, [&](int level) {
      cap_at(level);
      return mean_ms(options.make(workload, options.threads), workload.steps);
    });
    fmt::print("| `{}` |", workload.name);
    for (std::size_t level = 0; level < kLevels.size(); ++level)
      level < ms.size() ? fmt::print(" {:.2f} |", ms[level]) : fmt::print(" |");
    fmt::print("\n");
  }
}

void compare_threads(const Options& options) {
  constexpr std::array kThreads{1, 2, 8};
  fmt::print("| Workload | 1 thread, ms | Gain on 2 | 8 over 2 | Serial share |\n|---|---|---|---|---|\n");
  for (const Workload& workload : options.chosen) {
    const std::vector<double> ms = medians(3, options.repeats, [&](int column) {
      return mean_ms(options.make(workload, kThreads[column]), workload.steps);
    });
    World world = options.make(workload, 1);
    double parallel = 0;
    WorldAccess::simulation(world).pool().set_meter(&parallel);
    const double total = mean_ms(std::move(world), workload.steps) * workload.steps / 1000;
    fmt::print("| `{}` | {:.2f} | {:.2f} | {:.2f} | {:.0f}% |\n", workload.name, ms[0], ms[0] / ms[1], ms[2] / ms[1],
               100 * (1 - parallel / total));
  }
}

double heap_bytes() {
  const struct mallinfo2 info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

void compare_sizes(const Options& options) {
  fmt::print(
      "| Workload | Bodies | Step, ms | Over a tenth | Bytes a body | Memory over a tenth | Asleep, ms "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const Workload& workload : options.chosen) {
    std::array<double, 2> bytes{};
    std::uint32_t bodies = 0;
    std::string asleep;
    const std::vector<double> ms = medians(2, options.repeats, [&](int column) {
      const double before = heap_bytes();
      World world = options.make(workload, options.threads, column == 0 ? 1 : 10);
      const Times times(workload.steps, [&] { world.step(); });
      bytes[column] = heap_bytes() - before;
      bodies = WorldAccess::state(world).bodies.count();
      for (const ClothId id : world.all<ClothId>()) bodies += count_of(world.points(id));
      world.set(WorldDef{});
      for (int step = 0; step < 40 && column == 1; ++step) world.step();
      if (WorldAccess::simulation(world).islands().count() == 0)
        asleep = fmt::format("{:.4f}", mean_ms(std::move(world), 100));
      return times.mean();
    });
    fmt::print("| `{}` | {} | {:.1f} | {:.1f} | {:.0f} | {:.1f} | {} |\n", workload.name, bodies, ms[1], ms[1] / ms[0],
               bytes[1] / bodies, bytes[1] / bytes[0], asleep);
  }
}

Options parse(std::span<char*> words) {
  Options options;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string word = words[at];
    const auto named =
        std::find_if(workloads().begin(), workloads().end(), [&](const Workload& w) { return w.name == word; });
    if (named != workloads().end()) {
      options.chosen.push_back(*named);
      continue;
    }
    const double value = ++at < words.size() ? std::strtod(words[at], nullptr) : 0;
    if (word != "--threads" && word != "--repeats" && word != "--scale" && word != "--seed")
      throw Error(word, "is no workload and no option");
    if (!(value >= (word == "--scale" ? 0.01 : 1) && value <= 1e6)) throw Error(word, "needs a number above 0");
    if (word == "--threads") options.threads = static_cast<int>(value);
    if (word == "--repeats") options.repeats = static_cast<int>(value);
    if (word == "--scale") options.scale = value;
    if (word == "--seed") options.seed = static_cast<unsigned>(value);
  }
  if (options.chosen.empty()) options.chosen = workloads();
  return options;
}

}  // namespace
}  // namespace mulli::bench

int main(int argc, char** argv) {
  using namespace mulli::bench;
  const std::map<std::string_view, void (*)(const Options&)> tables{{"rivals", compare_rivals},
                                                                    {"phases", compare_phases},
                                                                    {"simd", compare_simd},
                                                                    {"threads", compare_threads},
                                                                    {"sizes", compare_sizes}};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    if (argc < 2 || !tables.contains(argv[1])) throw mulli::Error("TABLE", "is missing or unknown");
    tables.at(argv[1])(parse({argv + 2, argv + argc}));
  } catch (const mulli::Error& error) {
    fmt::print(stderr, "{}\n{}", error.what(), kUsage);
    return 2;
  }
}
