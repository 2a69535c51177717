#pragma once

#include <mulli/world.hpp>

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace mulli::scene {

/// Finds the hulls and meshes that a world uses more than once, and names them, so that a file holds each once.
class ShapeTable {
 public:
  using Pointer = std::variant<const Hull*, const Mesh*>;

  struct Entry {
    Pointer shape;
    std::size_t uses = 0;
    std::string name;  ///< empty if it is used only once
  };

  /// The table points into the world's shapes, so the world must not change while the table is in use.
  explicit ShapeTable(const World& world);

  /// In the order of first use.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The name of an equal shape, or an empty string.
  [[nodiscard]] std::string name_of(Pointer shape) const;

 private:
  void count(const Shape& shape);
  void count(Pointer shape);
  /// The index of an equal shape, or the number of entries.
  [[nodiscard]] std::size_t find(Pointer shape) const;

  std::vector<Entry> entries_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_hash_;
  std::unordered_map<Pointer, std::size_t> by_address_;  ///< spares hashing a shape that many bodies share
  std::deque<Shape> aggregate_shapes_;                   ///< copies, since an aggregate does not share its shape
};

}  // namespace mulli::scene
