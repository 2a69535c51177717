#include "document/history/versioned_scene.hpp"

#include "document/edit/edits.hpp"

#include <utility>

namespace mulli::app {
namespace {

using Full = SceneVersion::Full;
using Delta = SceneVersion::Delta;

std::vector<Thing> apply_to_own_values(Scene& scene, const Edit& edit, Runtime& runtime) {
  runtime.suspend(scene);
  std::vector<Thing> added = apply_edit(scene, edit);
  runtime.apply(scene);
  return added;
}

/// Brings a scene from the state `current`, which is null if it is unknown, to `target`. Returns whether that took a
/// copy of a snapshot. The recursion is at most kMaxDeltas deep.
bool replay(Scene& scene, const SceneVersion* current, const SceneVersion& target) {
  if (current == &target) return false;
  if (const auto* full = std::get_if<Full>(&target.content)) {
    scene.world.restore(full->world);
    scene.info = full->info;
    return true;
  }
  const auto& delta = std::get<Delta>(target.content);
  const bool copied = replay(scene, current, *delta.parent);
  Runtime runtime = delta.runtime;
  apply_to_own_values(scene, delta.edit, runtime);
  return copied;
}

}  // namespace

const SceneVersion& SceneVersion::base() const {
  const auto* delta = std::get_if<Delta>(&content);
  return delta != nullptr ? *delta->base : *this;
}

Scene build_scene(const SceneVersion& version) {
  Scene scene;
  replay(scene, nullptr, version);
  return scene;
}

void VersionMemory::add(const SceneVersion& version) {
  std::size_t& counted = chain_bytes_[&version.base()];
  const std::size_t needed = version.base_bytes + version.delta_bytes;
  if (needed > counted) bytes_ += needed - std::exchange(counted, needed);
}

Scene& VersionedScene::modify() {
  version_.reset();
  return scene_;
}

std::vector<Thing> VersionedScene::edit(const Edit& edit, Runtime& runtime) {
  const VersionHandle parent = version();
  const Runtime runtime_before = runtime;
  std::vector<Thing> added = apply_to_own_values(modify(), edit, runtime);
  // A chain also ends once its edits are as large as a snapshot. A new snapshot then at most doubles their memory, and
  // it is quicker to restore.
  const std::size_t delta_bytes = parent->delta_bytes + edit_bytes(edit);
  if (parent->deltas < kMaxDeltas && delta_bytes <= parent->base_bytes) {
    version_ = std::make_shared<SceneVersion>(SceneVersion{Delta{parent, &parent->base(), edit, runtime_before},
                                                           parent->base_bytes, delta_bytes, parent->deltas + 1});
  }
  return added;
}

const VersionHandle& VersionedScene::version() const {
  if (version_) return version_;
  ++world_copies_;
  version_ = std::make_shared<SceneVersion>(
      SceneVersion{Full{scene_.world.snapshot(), scene_.info}, snapshot_bytes(scene_.world)});
  return version_;
}

void VersionedScene::restore(VersionHandle target) {
  const VersionHandle current = std::exchange(version_, nullptr);
  if (replay(scene_, current.get(), *target)) ++world_copies_;
  version_ = std::move(target);
}

}  // namespace mulli::app
