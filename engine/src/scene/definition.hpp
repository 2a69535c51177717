#pragma once

#include <mulli/world.hpp>

namespace mulli::scene {

/// As `World::get` for a handle of any kind, but without copying a body's shape.
template <class IdType>
auto definition_of(const World& world, IdType id) {
  return world.get(id);
}

inline BodyDef definition_of(const World& world, BodyId id) { return world.get_shared(id); }

}  // namespace mulli::scene
