#include "scene/shape_table.hpp"

#include "geometry/geometry_cache.hpp"

#include <array>

namespace mulli::scene {
namespace {

std::uint64_t hash_of_contents(ShapeTable::Pointer shape) {
  return std::visit([](const auto* given) { return hash_of(*given); }, shape);
}

bool same_contents(ShapeTable::Pointer a, ShapeTable::Pointer b) {
  return a.index() == b.index() &&
         std::visit([&]<class T>(const T* given) { return *given == *std::get<const T*>(b); }, a);
}

}  // namespace

ShapeTable::ShapeTable(const World& world) {
  for (const BodyId id : world.all<BodyId>()) count(*world.get_shared(id).shared_shape);
  for (const AggregateId id : world.all<AggregateId>()) count(aggregate_shapes_.emplace_back(world.get(id).shape));
  std::array<std::size_t, std::variant_size_v<Pointer>> named{};
  for (Entry& entry : entries_) {
    if (entry.uses == 1) continue;
    const char* word = std::holds_alternative<const Hull*>(entry.shape) ? "hull " : "mesh ";
    entry.name = word + std::to_string(++named.at(entry.shape.index()));
  }
}

void ShapeTable::count(const Shape& shape) {
  if (const auto* hull = std::get_if<Hull>(&shape)) count(Pointer(hull));
  if (const auto* mesh = std::get_if<Mesh>(&shape)) count(Pointer(mesh));
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    for (const CompoundPart& part : compound->parts) {
      if (const auto* hull = std::get_if<Hull>(&part.shape)) count(Pointer(hull));
    }
  }
}

void ShapeTable::count(Pointer shape) {
  const std::size_t index = find(shape);
  if (index == entries_.size()) {
    entries_.push_back({shape});
    by_hash_.emplace(hash_of_contents(shape), index);
  }
  by_address_.emplace(shape, index);
  ++entries_[index].uses;
}

std::size_t ShapeTable::find(Pointer shape) const {
  if (const auto known = by_address_.find(shape); known != by_address_.end()) return known->second;
  for (auto [entry, end] = by_hash_.equal_range(hash_of_contents(shape)); entry != end; ++entry) {
    if (same_contents(entries_[entry->second].shape, shape)) return entry->second;
  }
  return entries_.size();
}

std::string ShapeTable::name_of(Pointer shape) const {
  const std::size_t index = find(shape);
  return index < entries_.size() ? entries_[index].name : std::string();
}

}  // namespace mulli::scene
