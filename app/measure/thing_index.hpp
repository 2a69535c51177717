#pragma once

#include "document/edit/things.hpp"

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace mulli::app {

/// Finds a world's things by name and by place. It lists them when first asked, so that any number of look-ups
/// costs one pass over the world. An edit makes it stale.
class ThingIndex {
 public:
  /// A world stands for its directory where there is only one formula to look up.
  ThingIndex(const World& things) : world(things) {}

  [[nodiscard]] std::optional<Thing> named(const std::string& name) const;
  /// In the list of the same kind as `like`.
  [[nodiscard]] std::optional<Thing> at(const Thing& like, std::size_t place) const;
  /// Of a thing that exists.
  [[nodiscard]] std::size_t place_of(const Thing& thing) const;

  const World& world;

 private:
  /// By kind, and within one in the order of its list.
  const std::vector<Thing>& things() const;
  [[nodiscard]] std::size_t start_of_list(const Thing& like) const;

  mutable std::vector<Thing> things_;
  mutable std::optional<std::unordered_map<std::string, Thing>> by_name_;
  mutable std::map<Thing, std::size_t> places_;  ///< in things_
};

}  // namespace mulli::app
