#include "cli/summary.hpp"

#include <mulli/internal/rule_runner.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr std::size_t kMaxSamples = 1U << 17U;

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

/// A variable's name is one word, so it needs no escapes.
std::string summarize_rules(const Scene& scene, const Runtime& runtime) {
  const RuleState state = internal::updated_runner(runtime, scene).state();
  std::string values;
  for (std::size_t i = 0; i < state.values.size(); ++i)
    values += fmt::format(R"({}"{}": {})", i > 0 ? ", " : "", state.variables[i].name, state.values[i]);
  return fmt::format(R"("variables": {{{}}}, "outcome": "{}")", values,
                     internal::kOutcomeWords.at(static_cast<std::size_t>(state.outcome)));
}

}  // namespace

void Summary::add_step(double ms, const StepStats& stats) {
  sums_.total_ms += ms;
  sums_.broad_phase_ms += stats.broad_phase_ms;
  sums_.narrow_phase_ms += stats.narrow_phase_ms;
  sums_.solver_ms += stats.solver_ms;
  sums_.islands_ms += stats.islands_ms;
  sums_.effects_ms += stats.effects_ms;
  for (const auto count :
       {&Approximations::capped_islands, &Approximations::overloaded_contacts, &Approximations::iterated_joints,
        &Approximations::implicit_springs, &Approximations::crowded})
    most_.*count = std::max(most_.*count, stats.approximations.*count);
  longest_ms_ = std::max(longest_ms_, ms);
  if (steps_++ % stride_ == 0) samples_ms_.push_back(ms);
  if (samples_ms_.size() < kMaxSamples) return;
  for (std::size_t i = 0; i < kMaxSamples / 2; ++i) samples_ms_[i] = samples_ms_[2 * i];
  samples_ms_.resize(kMaxSamples / 2);
  stride_ *= 2;
}

double Summary::mean(double sum) const { return sum / static_cast<double>(std::max<std::int64_t>(steps_, 1)); }

std::string Summary::step_times() const {
  std::vector<double> ms = samples_ms_;
  if (ms.empty()) ms.push_back(0);
  std::ranges::sort(ms);
  const auto count = static_cast<double>(ms.size());
  const auto percentile = [&](double share) { return ms[static_cast<std::size_t>(std::ceil(share * count)) - 1]; };
  return fmt::format(R"({{"mean": {:.6f}, "p50": {:.6f}, "p99": {:.6f}, "max": {:.6f}}})", mean(sums_.total_ms),
                     percentile(0.5), percentile(0.99), longest_ms_);
}

std::string Summary::phase_times() const {
  return fmt::format(
      R"({{"broad_phase": {:.6f}, "narrow_phase": {:.6f}, "solver": {:.6f}, "effects": {:.6f}, "islands": {:.6f}}})",
      mean(sums_.broad_phase_ms), mean(sums_.narrow_phase_ms), mean(sums_.solver_ms), mean(sums_.effects_ms),
      mean(sums_.islands_ms));
}

std::string Summary::approximations() const {
  return fmt::format(
      R"({{"capped_islands": {}, "overloaded_contacts": {}, "iterated_joints": {}, "implicit_springs": {}, )"
      R"("crowded": {}}})",
      most_.capped_islands, most_.overloaded_contacts, most_.iterated_joints, most_.implicit_springs, most_.crowded);
}

std::string Summary::json(const Scene& scene, const Runtime& runtime, const EnergyAccount& energy) const {
  const World& world = scene.world;
  const StepStats& last = world.stats();
  return fmt::format(R"({{"steps": {}, "time": {}, "hash": "{:016x}", "step_ms": {}, "phase_ms": {}, )"
                     R"("awake": {}, "contacts": {}, "sub_steps": {}, "energy": {}, "approximations": {}, {}}})",
                     steps_, world.time(), world.hash(), step_times(), phase_times(), last.awake, last.contacts,
                     last.sub_steps, summarize_energy(energy), approximations(), summarize_rules(scene, runtime));
}

}  // namespace mulli::app
