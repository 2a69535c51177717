#pragma once

#include <mulli/fields.hpp>

#include <type_traits>

namespace mulli::scene {

/// As `World::get` for a handle of any kind, but without copying a body's shape.
template <class IdType>
auto definition_of(const World& world, IdType id) {
  return world.get(id);
}

inline BodyDef definition_of(const World& world, BodyId id) { return world.get_shared(id); }

/// Translates a definition. Its double-precision vectors are exactly its positions in the world.
template <class Def>
void move_by(Def& def, const glm::dvec3& offset) {
  for (const Field& field : fields(def)) {
    if (glm::dvec3* const* place = std::get_if<glm::dvec3*>(&field.value)) **place += offset;
  }
  if constexpr (std::is_same_v<Def, JointDef>) {
    if (def.frames && !def.b) def.frames->b.position += offset;
  }
  if constexpr (std::is_same_v<Def, LinkDef>) {
    for (CableGuide& guide : def.via) {
      if (!guide.body && !guide.wheel) guide.position += offset;
    }
  }
}

}  // namespace mulli::scene
