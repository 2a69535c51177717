#pragma once

#include "geometry/geometry.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>

namespace mulli {

/// Equal shapes have equal hashes.
std::uint64_t hash_of(const Hull& hull);
std::uint64_t hash_of(const Mesh& mesh);

/// Lets the bodies of a world that have equal shapes share one Geometry. It keeps none of them alive, and which
/// Geometry a body gets has no effect on any result.
class GeometryCache {
 public:
  /// Takes the arguments of `build_geometry`, and throws as it does.
  std::shared_ptr<const Geometry> get(const Shape& shape, float density);

 private:
  using Entry = std::weak_ptr<const Geometry>;

  Entry& entry_for(const Shape& shape, float density);

  /// An entry for every box or sphere would cost as much as it saves, so these have a small direct-mapped table.
  std::array<Entry, 256> primitives_;
  std::unordered_map<std::uint64_t, Entry> others_;  ///< by hash
  std::size_t prune_at_ = 0;                         ///< the size of `others_` at which expired entries are dropped
};

}  // namespace mulli
