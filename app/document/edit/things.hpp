#pragma once

#include "document/edit/definitions.hpp"

#include <any>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

using internal::all_things;
using internal::contains;
using internal::find_field;
using internal::is_one_of;
using internal::name_of;
using internal::noun_of;
using internal::Overloaded;
using internal::with_fields;

/// Returns the handles of one kind from a collection of Things.
template <class IdType, class Things>
std::vector<IdType> only(const Things& things) {
  std::vector<IdType> ids;
  for (const Thing& thing : things) {
    if (const IdType* id = std::get_if<IdType>(&thing)) ids.push_back(*id);
  }
  return ids;
}

/// Returns the thing that a target belongs to: the cloth for a cloth point, and otherwise the target itself.
Thing owner(const Target& target);

/// Returns the aggregate that a particle belongs to, or else the thing itself.
Thing top_level(const World& world, const Thing& thing);
/// Applies top_level() to each thing, and leaves out joints and links.
std::set<Thing> top_level_things(const World& world, const std::vector<Thing>& things);
/// Returns the body that a thruster, emitter, force field or hair is attached to, or null if there is none.
BodyId parent_body(const World& world, const Thing& thing);
/// Returns the things that a control acts on.
std::vector<Thing> driven_by(const ControlDef& control);
/// Returns an aggregate's particles, then the links between them. Aggregates with equal definitions list their parts in
/// the same order.
std::vector<Thing> parts_of(const World& world, AggregateId id);
/// Returns the things, sorted, with each aggregate replaced by its particles.
std::vector<Thing> with_particles(const World& world, const std::set<Thing>& things);

/// Finds a thing by its name. Returns nothing if no thing has that name.
std::optional<Thing> thing_named(const World& world, const std::string& name);
/// Returns a word such as "hinge" or "sphere": the thing's type or shape if it has one, or else its noun.
std::string kind_of(const World& world, const Thing& thing);
/// Returns the thing's name, or its kind and index if it has no name.
std::string label_of(const World& world, const Thing& thing);

/// Returns a warning for each thing that the last step froze because it flew out of range.
std::vector<std::string> runaway_warnings(const World& world);

/// Returns a warning for each moving body whose mesh is open, and so is simulated as a thin shell.
std::vector<std::string> shell_warnings(const World& world);

/// Returns the field that holds the thing's position, or null if there is none.
const Field* position_field(const std::vector<Field>& among);

/// Returns a copy of the field's value, typed as SetField expects it.
std::any value_of(const Field& field);
/// Assigns a value to the field with this key. Returns false if there is no such field, or if the type differs.
bool assign(const std::vector<Field>& among, const std::string& key, const std::any& value);

/// Builds an independent scene from a snapshot.
Scene copy_scene(const Snapshot& world, const SceneInfo& info);

/// Estimates the size of a snapshot of the world, in bytes.
std::size_t snapshot_bytes(const World& world);

}  // namespace mulli::app
