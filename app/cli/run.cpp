#include "cli/run.hpp"

#include "cli/trace.hpp"
#include "document/things.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <mulli/energy.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <numeric>
#include <optional>
#include <vector>

namespace mulli::app {
namespace {

using Clock = std::chrono::steady_clock;

/// A line on a terminal that counts the steps of a long run.
class Progress {
 public:
  explicit Progress(std::int64_t steps) : steps_(steps) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  void update(std::int64_t step) {
    if (!terminal_ || Clock::now() - last_ < std::chrono::milliseconds(200)) return;
    fmt::print(stderr, "\rstep {} of {}", step, steps_);
    last_ = Clock::now();
    shown_ = true;
  }

 private:
  std::int64_t steps_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point last_ = Clock::now();
};

/// Holds Ctrl+C back for as long as it lives, in this thread and in those started meanwhile.
class HeldInterrupt {
 public:
  HeldInterrupt() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldInterrupt(const HeldInterrupt&) = delete;
  ~HeldInterrupt() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Whether one has come that will end the program.
  [[nodiscard]] static bool waiting() {
    sigset_t pending;
    sigpending(&pending);
    const auto ends = [&](int signal) {
      struct sigaction action {};
      return sigismember(&pending, signal) == 1 && sigaction(signal, nullptr, &action) == 0 &&
             action.sa_handler == SIG_DFL;
    };
    return ends(SIGINT) || ends(SIGTERM);
  }

 private:
  sigset_t before_{};
};

std::string summarize_times(std::vector<double> ms) {
  if (ms.empty()) ms.push_back(0);
  std::ranges::sort(ms);
  const auto count = static_cast<double>(ms.size());
  const auto percentile = [&](double share) { return ms[static_cast<std::size_t>(std::ceil(share * count)) - 1]; };
  return fmt::format(R"({{"mean": {:.6f}, "p50": {:.6f}, "p99": {:.6f}, "max": {:.6f}}})",
                     std::accumulate(ms.begin(), ms.end(), 0.0) / count, percentile(0.5), percentile(0.99), ms.back());
}

/// Sums over all steps, ms.
struct PhaseTimes {
  double broad = 0;
  double narrow = 0;
  double solver = 0;
  double islands = 0;
  double effects = 0;

  void add(const StepStats& stats) {
    broad += stats.broad_phase_ms;
    narrow += stats.narrow_phase_ms;
    solver += stats.solver_ms;
    islands += stats.islands_ms;
    effects += stats.effects_ms;
  }

  [[nodiscard]] std::string summarize(std::int64_t steps) const {
    const auto count = static_cast<double>(std::max<std::int64_t>(steps, 1));
    return fmt::format(
        R"({{"broad_phase": {:.6f}, "narrow_phase": {:.6f}, "solver": {:.6f}, "effects": {:.6f}, "islands": {:.6f}}})",
        broad / count, narrow / count, solver / count, effects / count, islands / count);
  }
};

std::string summarize_energy(const EnergyAccount& account) {
  const std::initializer_list<std::pair<const char*, double>> entries{{"moving", account.moving},
                                                                      {"turning", account.turning},
                                                                      {"gravitational", account.gravitational},
                                                                      {"elastic", account.elastic},
                                                                      {"opening", account.opening},
                                                                      {"motors", account.motors},
                                                                      {"fields", account.fields},
                                                                      {"hand", account.hand},
                                                                      {"edits", account.edits},
                                                                      {"friction", account.friction},
                                                                      {"impacts", account.impacts},
                                                                      {"damping", account.damping},
                                                                      {"soft", account.soft},
                                                                      {"remainder", account.remainder()}};
  const auto number = [](double value) { return std::isfinite(value) ? fmt::format("{:.9g}", value) : "null"; };
  const auto vector = [&](const glm::dvec3& v) {
    return fmt::format("[{}, {}, {}]", number(v.x), number(v.y), number(v.z));
  };
  std::string text = "{";
  for (const auto& [key, value] : entries) text += fmt::format(R"("{}": {}, )", key, number(value));
  return text + fmt::format(R"("momentum": {}, "angular_momentum": {}}})", vector(account.momentum),
                            vector(account.angular_momentum));
}

}  // namespace

std::string run_scene(Scene& scene, const RunOptions& options) {
  World& world = scene.world;
  world.set_threads(options.threads);
  std::optional<HeldInterrupt> interrupt;  // so that a trace ends with a whole step
  if (!options.trace.empty()) interrupt.emplace();
  std::optional<Trace> trace;
  if (!options.trace.empty()) trace.emplace(world, options.trace).write_rows(world);

  std::vector<double> step_ms;
  PhaseTimes phases;
  Progress progress(options.steps);
  EnergyAccount energy = open_account(world);
  Bookkeeper bookkeeper;
  for (std::int64_t step = 1; step <= options.steps; ++step) {
    bookkeeper.before_step(world, energy);
    const Clock::time_point start = Clock::now();
    world.step();
    step_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    phases.add(world.stats());
    bookkeeper.after_step(world, energy);
    for (const std::string& warning : runaway_warnings(world))
      fmt::print(stderr, "mulli: warning: step {}: {}\n", step, warning);
    const bool interrupted = interrupt && HeldInterrupt::waiting();
    if (trace && (step % options.every == 0 || step == options.steps || interrupted)) trace->write_rows(world);
    if (interrupted) interrupt.reset();
    progress.update(step);
  }

  if (!options.save.empty()) save_scene(scene, options.save);
  const StepStats& last = world.stats();
  return fmt::format(R"({{"steps": {}, "time": {}, "hash": "{:016x}", "step_ms": {}, "phase_ms": {}, )"
                     R"("awake": {}, "contacts": {}, "sub_steps": {}, "energy": {}}})",
                     options.steps, world.time(), world.hash(), summarize_times(std::move(step_ms)),
                     phases.summarize(options.steps), last.awake, last.contacts, last.sub_steps,
                     summarize_energy(energy));
}

}  // namespace mulli::app
