#pragma once

#include <mulli/world.hpp>

#include "geometry/aabb.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace mulli {

/// A set of boxes, each identified by a proxy: a small integer that the caller chooses.
///
/// Queries give exactly what testing every box would give, once each and in any order. They may run on many
/// threads at once, and need a `commit` after the last change.
class BroadPhase {
 public:
  virtual ~BroadPhase() = default;

  virtual void insert(std::uint32_t proxy, const Aabb& box) = 0;
  virtual void move(std::uint32_t proxy, const Aabb& box) = 0;
  virtual void remove(std::uint32_t proxy) = 0;
  /// Applies the changes. It costs nothing when nothing has changed, and little when little has.
  virtual void commit() = 0;

  /// Appends the proxies that overlap a box.
  virtual void query(const Aabb& box, std::vector<std::uint32_t>& found) const = 0;
  /// Appends at least the proxies that a box meets as it moves by `travel`.
  virtual void cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const = 0;

  using CellVisitor = std::function<void(const Aabb& box, int depth)>;
  /// Visits each node or occupied cell, to be drawn.
  virtual void each_cell(const CellVisitor& visit) const = 0;
};

std::unique_ptr<BroadPhase> make_broad_phase(BroadPhaseType type);

}  // namespace mulli
