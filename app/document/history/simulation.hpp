#pragma once

#include "document/edit/action.hpp"
#include "document/history/initial_state_sync.hpp"
#include "document/history/versioned_scene.hpp"

#include <mulli/internal/rule_runner.hpp>
#include <mulli/internal/saved_run.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace mulli::app {

using internal::load_run;
using internal::SavedRun;

/// The current scene together with its initial state, which is the same scene at time 0. An edit is applied to both,
/// so that a restart keeps it. An interaction is applied only to the current scene.
class Simulation {
 public:
  /// The state of a simulation apart from the current scene.
  struct Context {
    VersionHandle initial_state;
    InitialHandles initial_handles;
    bool interacted = false;  ///< whether there has been an interaction since time 0
    Runtime runtime;
    std::optional<Thing> tool_effector;
    std::string held_button;
  };

  /// The whole state of a simulation at one moment.
  struct Checkpoint {
    std::uint64_t step = 0;
    VersionHandle scene;
    Context context;
  };

  explicit Simulation(SavedRun run);
  explicit Simulation(const Checkpoint& checkpoint);

  [[nodiscard]] const Scene& scene() const { return current_.scene(); }
  [[nodiscard]] const Runtime& runtime() const { return context_.runtime; }
  [[nodiscard]] const std::optional<Thing>& tool_effector() const { return context_.tool_effector; }
  [[nodiscard]] const std::string& held_button() const { return context_.held_button; }
  /// Returns the state of the rules and variables, which is up to date even before the first step and after an edit.
  /// The reference lasts until the simulation changes.
  [[nodiscard]] const internal::RuleRunner& rules() const;
  /// Returns the initial state. Each edit replaces the handle, so comparing handles tells whether there was an edit.
  [[nodiscard]] const VersionHandle& initial_state() const { return context_.initial_state; }
  /// Returns a number that grows whenever the scene changes other than by a step or a grab, for invalidating caches.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// Returns how often a whole world has been copied to or from a snapshot.
  [[nodiscard]] std::uint64_t world_copies() const { return current_.world_copies() + initial_.world_copies(); }

  /// Takes one step. `prepared` is called once the rules have acted, and before the world moves.
  void step(const std::function<void()>& prepared = {});
  /// Applies an action and returns the things that it added. If it throws Error, nothing has changed.
  std::vector<Thing> apply(const Action& action);
  void restart(const VersionHandle& initial_state);

  /// Returns the current state. It copies the world after a step or an interaction, but rarely after an edit.
  [[nodiscard]] Checkpoint checkpoint() const;
  void restore(const Checkpoint& checkpoint);

  /// Moves the scene out as a file should hold it: with the controls suspended, without the tool's effector, and with
  /// the initial state if it has left that.
  SavedRun take_run() &&;

 private:
  std::vector<Thing> edit(const Edit& edit);
  std::vector<Thing> interact(const Interaction& interaction);
  Thing spawn(const Definition& definition);
  void set_tool_effector(const Definition& definition);
  void remove_tool_effector();
  void cut(const Cut& cut);
  void forget_removed_handles();
  void press(KeySet keys);
  void hold_button(const std::string& variable);

  VersionedScene current_;
  /// A working copy of the initial state. It is filled only when an edit is made after the run has left that state.
  VersionedScene initial_;
  Context context_;
  std::uint64_t revision_ = 0;
  /// An updated copy of the runtime's rules, for this revision. Updating the runtime itself would make a run depend on
  /// when it was looked at.
  mutable std::optional<std::pair<std::uint64_t, internal::RuleRunner>> viewed_rules_;
};

}  // namespace mulli::app
