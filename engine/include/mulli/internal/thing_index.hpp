#pragma once

#include <mulli/internal/things.hpp>

#include <map>
#include <optional>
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

  [[nodiscard]] std::optional<Thing> named(const std::string& name) const;
  /// Returns the thing at an index in the list of the same kind as `like`.
  [[nodiscard]] std::optional<Thing> at(const Thing& like, std::size_t place) const;
  /// Returns a thing's index in its list. The thing must exist.
  [[nodiscard]] std::size_t place_of(const Thing& thing) const;

  const World& world;

 private:
  /// Returns all things, sorted by kind and then by handle.
  const std::vector<Thing>& things() const;
  [[nodiscard]] std::size_t start_of_list(const Thing& like) const;

  mutable std::vector<Thing> things_;
  mutable std::optional<std::unordered_map<std::string, Thing>> by_name_;
  mutable std::map<Thing, std::size_t> places_;  ///< each thing's index in things_
};

}  // namespace mulli::internal
