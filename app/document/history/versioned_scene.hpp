#pragma once

// Undo and rewinding need many past states of a scene, and a snapshot of a large world takes megabytes. A past state is
// therefore stored as the edits since an earlier snapshot, and is restored by replaying them. The engine is
// deterministic, so the replay gives the same bits and the same handles.

#include "document/edit/action.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <variant>
#include <vector>

namespace mulli::app {

struct SceneVersion;
using VersionHandle = std::shared_ptr<const SceneVersion>;

/// An immutable state of a scene: either a full snapshot, or one edit on top of another version.
struct SceneVersion {
  struct Full {
    Snapshot world;
    SceneInfo info;
  };
  struct Delta {
    VersionHandle parent;
    const SceneVersion* base = nullptr;  ///< the full version at the start of the chain, which `parent` keeps alive
    Edit edit;
    Runtime runtime;  ///< its state before the edit, which tells the replay what the controls were overriding
  };

  /// Returns the full version that this one's chain of deltas starts from.
  [[nodiscard]] const SceneVersion& base() const;

  std::variant<Full, Delta> content;
  std::size_t base_bytes = 0;   ///< the estimated size of the base's snapshot
  std::size_t delta_bytes = 0;  ///< the estimated size of all deltas since the base
  int deltas = 0;               ///< the number of deltas since the base
};

/// Builds an independent scene in the state of a version.
Scene build_scene(const SceneVersion& version);

/// Estimates the memory that a set of versions keeps alive, counting each shared snapshot and chain of deltas once.
class VersionMemory {
 public:
  void add(const SceneVersion& version);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::map<const SceneVersion*, std::size_t> chain_bytes_;  ///< for each base, its size with its longest chain
  std::size_t bytes_ = 0;
};

/// A live scene that can return its current state as a version, usually without copying the world.
class VersionedScene {
 public:
  /// A chain has at most this many deltas. That bounds the replay in one undo, and makes the amortised cost of an edit
  /// this fraction of a snapshot.
  static constexpr int kMaxDeltas = 64;

  explicit VersionedScene(Scene scene = {}) : scene_(std::move(scene)) {}

  [[nodiscard]] const Scene& scene() const { return scene_; }
  /// Gives access for a change that is not an edit, such as a step. The next version() then takes a snapshot.
  Scene& modify();
  /// Applies an edit to the scene's own values, with the controls of `runtime` suspended, and returns the things that
  /// it added. If it throws Error the scene may be partly changed, and the caller has to restore an earlier version.
  std::vector<Thing> edit(const Edit& edit, Runtime& runtime);

  /// Returns the current state. The handle stays the same until the scene changes.
  [[nodiscard]] const VersionHandle& version() const;
  /// Puts the scene into the state of a version. That copies the world, unless the version is the current one or is
  /// reached from it by deltas, as in a redo.
  void restore(VersionHandle target);

  /// Returns how often the whole world has been copied to or from a snapshot.
  [[nodiscard]] std::uint64_t world_copies() const { return world_copies_; }

 private:
  Scene scene_;
  mutable VersionHandle version_;  ///< null if no version describes the scene yet
  mutable std::uint64_t world_copies_ = 0;
};

}  // namespace mulli::app
