#pragma once

// The state of a scene's rules, and the class that advances it.

#include <mulli/internal/rules.hpp>
#include <mulli/runtime.hpp>

#include <limits>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace mulli {
namespace internal {

inline constexpr double kNever = -std::numeric_limits<double>::infinity();

struct RuleStatus {
  bool held = false;              ///< whether the condition was true before the last step
  double acted_at = kNever;       ///< s
  std::vector<double> memory;     ///< of the functions in its formulas, such as timer()
  std::string fault;              ///< why it has switched itself off, if it has
  std::vector<std::string> said;  ///< its messages when it last acted
  std::string reported;           ///< the mistake in it that has been warned of
};

}  // namespace internal

struct RuleState {
  /// Matches the state to the rules and variables that a scene has now, and returns whether formulas have to be
  /// compiled again. What has not been edited keeps its state.
  bool conform_to(const SceneInfo& info);

  std::shared_ptr<const std::vector<RuleDef>> rules = std::make_shared<std::vector<RuleDef>>();
  std::vector<internal::RuleStatus> statuses;  ///< one for each of `rules`
  std::vector<VariableDef> variables;
  std::vector<double> values;  ///< one for each of `variables`

  std::uint64_t step = 0;  ///< the world's step count when the state was stored in its scene
  double time = 0;         ///< how long the rules had run by then, s
  std::vector<Thing> spawned;
  double growth = 0;              ///< how much larger the rules have made things, in the units of kSpawnCap
  std::set<std::string> removed;  ///< the things that rules name, and that the run has removed
  Outcome outcome = Outcome::None;
  std::string message;
  double message_at = internal::kNever;  ///< s
};

namespace internal {

struct CompiledRules;

/// A field that a rule has set. Its key lives as long as the runner is not updated.
struct RuleWrite {
  std::optional<Thing> thing;  ///< unset for the world's settings
  std::string_view key;
};

/// Runs the rules of one scene. It is a value: a copy shares the compiled formulas, and has its own state.
class RuleRunner {
 public:
  /// Starts from the state that is stored in the scene, if that belongs to the world's present step.
  explicit RuleRunner(const Scene& scene);

  /// Follows any change to the scene's rules and variables. The names of things are looked up again only then, and
  /// after store().
  void update(const Scene& scene);
  /// Runs each rule once. It updates first after store(), or if a list has changed its length. If `writes` is not null,
  /// it gets the fields that were set.
  RuleEvents run(Scene& scene, KeySet keys, std::vector<RuleWrite>* writes);
  /// Puts a copy of the state into the scene's info, so that it is saved.
  void store(Scene& scene);
  void set_variable(const Scene& scene, std::size_t index, double value);

  // These describe the scene as of the last update.
  [[nodiscard]] bool is_current() const { return compiled_ && !names_stale_; }
  [[nodiscard]] const RuleState& state() const { return state_; }
  /// Returns the mistake that keeps a rule from running, or an empty string.
  [[nodiscard]] const std::string& problem(std::size_t rule) const;
  [[nodiscard]] KeySet keys_used() const;
  /// Returns the value of `time` in rules, s. Unlike a world's time, it goes on from where a saved run left off.
  [[nodiscard]] double time(const World& world) const { return world.time() + time_offset_; }
  /// Returns the rays of the distance sensors, as they would be cast now.
  [[nodiscard]] std::vector<SensorRay> rays(const Scene& scene, KeySet keys) const;
  /// Returns a context in which a formula that is no part of a rule can read the variables, the keys and the outcome.
  [[nodiscard]] FormulaContext context(const Scene& scene, KeySet keys) const;

 private:
  class Pass;

  void note_removed(const World& world);
  void count_copy(const World& world, const Thing& thing);
  void forget_removed_copies(const World& world);

  std::shared_ptr<const CompiledRules> compiled_;
  RuleState state_;
  std::vector<double> spawned_sizes_;  ///< one for each spawned thing, in the units of kSpawnCap
  double spawned_total_ = 0;
  double time_offset_ = 0;  ///< s
  bool names_stale_ = false;
  bool resumed_ = false;       ///< whether the state is from a file, and no step has yet found the world's contacts
  bool problems_new_ = false;  ///< whether the mistakes that compiling has found are still to be reported
  bool cap_reported_ = false;
};

/// Returns the runner of a runtime, which is null until there has been a rule to run or a variable to set.
const RuleRunner* runner_of(const Runtime& runtime);
/// Returns an up-to-date runner for a scene, without changing the runtime.
RuleRunner updated_runner(const Runtime& runtime, const Scene& scene);

}  // namespace internal
}  // namespace mulli
