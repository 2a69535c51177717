#pragma once

#include <mulli/internal/things.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace mulli::internal {

/// Looks up a world's things by name or by their index in a list. Its tables are built on first use, so any number of
/// look-ups costs one pass over the world. An edit invalidates it.
class ThingIndex {
 public:
  /// The constructor is implicit, so that a caller with only one look-up can pass the world itself.
  ThingIndex(const World& things) : world(things) {}
  /// With a scene's info, it also knows the variables.
  ThingIndex(const Scene& scene) : world(scene.world), info(&scene.info) {}
  ThingIndex(const World& things, const SceneInfo& of_scene, const std::set<std::string>& removed_names)
      : world(things), info(&of_scene), removed(&removed_names) {}

  [[nodiscard]] std::optional<Thing> named(const std::string& name) const;
  /// Returns the thing at an index in the list of the same kind as `like`.
  [[nodiscard]] std::optional<Thing> at(const Thing& like, std::size_t place) const;
  /// Returns a thing's index in its list. The thing must exist.
  [[nodiscard]] std::size_t place_of(const Thing& thing) const;

  [[nodiscard]] std::optional<std::size_t> variable(const std::string& name) const;
  [[nodiscard]] bool was_removed(const std::string& name) const {
    return removed != nullptr && removed->contains(name);
  }
  /// These return the names of the things, and of the variables, in order.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::string> variable_names() const;

  const World& world;
  const SceneInfo* info = nullptr;
  const std::set<std::string>* removed = nullptr;  ///< names that are no mistake, though their things are gone

 private:
  /// Returns all things, sorted by kind and then by handle.
  const std::vector<Thing>& things() const;
  [[nodiscard]] std::size_t start_of_list(const Thing& like) const;

  mutable std::vector<Thing> things_;
  mutable std::optional<std::unordered_map<std::string, Thing>> by_name_;
  mutable std::unordered_map<std::string, std::size_t> variables_;
  mutable std::map<Thing, std::size_t> places_;  ///< each thing's index in things_
};

}  // namespace mulli::internal
