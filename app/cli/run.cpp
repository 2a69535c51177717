#include "cli/run.hpp"

#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "cli/trace.hpp"
#include "measure/csv.hpp"
#include "platform/signals.hpp"

#include <mulli/internal/rule_runner.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <optional>

namespace mulli::app {
namespace {

using Clock = std::chrono::steady_clock;

/// Shows a step counter on standard error during a long run, if that is a terminal.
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

/// Checks the output folder before the run, so that a typing mistake does not waste a long simulation. Other failures
/// show only when the file is written.
void check_can_save(const std::filesystem::path& path) {
  std::error_code unknown;
  if (path.empty() || std::filesystem::exists(std::filesystem::symlink_status(path, unknown))) return;
  if (::access((path.parent_path() / ".").string().c_str(), W_OK) == 0) return;
  throw Error(path.string() + ": cannot save in that folder: " + std::generic_category().message(errno));
}

void warn_of_unbound_keys(const Scene& scene, const std::vector<KeyHold>& holds) {
  const KeySet in_rules = holds.empty() ? KeySet() : internal::updated_runner({}, scene).keys_used();
  for (const KeyHold& hold : holds) {
    if (std::ranges::count(scene.info.controls, hold.key, &ControlDef::key) == 0 &&
        !in_rules.test(static_cast<std::size_t>(hold.key)))
      report("warning: --hold " + hold.text + ": no control of the scene uses this key");
  }
}

/// The files that a run writes as it goes.
class RunTraces {
 public:
  RunTraces(const World& world, const RunOptions& options, const WatchedFormulas& formulas) : formulas_(formulas) {
    if (!options.trace.empty()) things_.emplace(world, options.trace, options.spreadsheet);
    if (things_ && things_->formula_like()) {
      report(
          fmt::format(R"(warning: {}: a spreadsheet would take the name "{}" for a formula; --spreadsheet stops that)",
                      options.trace, *things_->formula_like()));
    }
    if (!options.value_trace.empty())
      values_.emplace(options.value_trace).write((options.spreadsheet ? kByteOrderMark : "") + formulas.csv_titles());
    if (things_ || values_) interrupt_.emplace();
  }

  /// Writes the present step if it is due, or if the program is about to be interrupted.
  void write(const World& world, bool due) {
    const bool interrupted = interrupt_ && interrupt_->waiting();
    if (things_ && (due || interrupted)) things_->write_rows(world);
    if (values_ && (due || interrupted)) values_->write(formulas_.csv_row(world));
    if (interrupted) interrupt_.reset();
  }

 private:
  const WatchedFormulas& formulas_;
  std::optional<DelayedInterrupts> interrupt_;  ///< delays Ctrl+C until the traces hold a whole step
  std::optional<Trace> things_;
  std::optional<TraceFile> values_;
};

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

}  // namespace

std::string run_scene(internal::SavedRun& run, const RunOptions& options, WatchedFormulas& formulas) {
  Scene& scene = run.moment;
  check_can_save(options.save);
  warn_of_unbound_keys(scene, options.holds);
  World& world = scene.world;
  world.set_threads(options.threads);
  RunTraces traces(world, options, formulas);
  Summary summary;
  Progress progress(options.steps);
  EnergyAccount energy = open_account(world);
  Runtime runtime;
  Bookkeeper bookkeeper;
  bookkeeper.before_step(world, energy);
  formulas.evaluate(scene, runtime, energy);
  traces.write(world, true);
  const double rate = world.settings().rate;  // Hz; a rule may change it
  for (std::int64_t step = 1; step <= options.steps && !formulas.should_stop(); ++step) {
    runtime.set_keys(keys_held(options.holds, step - 1, rate));
    // A rule or a control can change the stored energy, as a tilt does, and the account has to book that as an edit.
    const bool driven = runtime.apply(scene);
    Clock::time_point start = Clock::now();
    const bool ruled = runtime.run_rules(scene).moved;
    const double rules_ms = milliseconds_since(start);
    if (driven || ruled) bookkeeper.before_step(world, energy);
    start = Clock::now();
    runtime.step(scene);
    summary.add_step(rules_ms + milliseconds_since(start), world.stats());
    bookkeeper.after_step(world, energy);
    report_rules(world, runtime.rule_events());
    report_runaways(world);
    formulas.evaluate(scene, runtime, energy);
    traces.write(world, step % options.every == 0 || step == options.steps || formulas.should_stop());
    progress.update(step);
  }
  if (!options.until.empty() && !formulas.should_stop())
    report(fmt::format(R"(warning: --until "{}" did not become true in {} steps)", options.until, options.steps));

  runtime.suspend(scene);  // the file holds the scene's own motors and gravity, not those of a held key
  if (!options.save.empty()) internal::save_run(run, options.save);
  return options.printed.empty() ? summary.json(scene, runtime, energy) : formulas.line();
}

}  // namespace mulli::app
