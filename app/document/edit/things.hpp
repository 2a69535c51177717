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

/// A visitor made of lambdas.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

template <class... Kinds, class Variant>
bool is_one_of(const Variant& value) {
  return (std::holds_alternative<Kinds>(value) || ...);
}

/// The handles of one kind.
template <class IdType, class Things>
std::vector<IdType> only(const Things& things) {
  std::vector<IdType> ids;
  for (const Thing& thing : things) {
    if (const IdType* id = std::get_if<IdType>(&thing)) ids.push_back(*id);
  }
  return ids;
}

std::vector<Thing> all_things(const World& world);
bool contains(const World& world, const Thing& thing);

/// A cloth's point stands for the cloth.
Thing owner(const Target& target);

/// The aggregate that a particle belongs to; any other thing is a whole itself.
Thing top_level(const World& world, const Thing& thing);
/// The things, with each aggregate in place of its particles, and without joints and links.
std::set<Thing> top_level_things(const World& world, const std::vector<Thing>& things);
/// The body that a thing grows or rides on; null when there is none.
BodyId parent_body(const World& world, const Thing& thing);
/// An aggregate's particles, then the links between them. Two that are built alike give them in the same order.
std::vector<Thing> parts_of(const World& world, AggregateId id);
/// With each aggregate's particles in its stead.
std::vector<Thing> with_particles(const World& world, const std::set<Thing>& things);

std::string name_of(const World& world, const Thing& thing);
/// Nothing when no thing has the name.
std::optional<Thing> thing_named(const World& world, const std::string& name);
std::string_view noun_of(const Thing& thing);

/// Such as "hinge" or "sphere": its type or shape where it has one, else its noun.
std::string kind_of(const World& world, const Thing& thing);
/// Its name, or else its kind and number.
std::string label_of(const World& world, const Thing& thing);

/// A sentence for each thing that the last step froze.
std::vector<std::string> runaway_warnings(const World& world);

/// Calls `use` with the fields of a copy of the thing's definition.
void with_fields(const World& world, const Thing& thing, const std::function<void(const std::vector<Field>&)>& use);

/// Null when there is none.
const Field* find_field(const std::vector<Field>& among, std::string_view key);

/// The field that says where the thing is; null when there is none.
const Field* position_field(const std::vector<Field>& among);

/// A copy of the field's value, as SetField takes it.
std::any value_of(const Field& field);

/// A scene of its own, made from a snapshot.
Scene copy_scene(const Snapshot& world, const SceneInfo& info);

/// Roughly what a snapshot of the world takes.
std::size_t snapshot_bytes(const World& world);

}  // namespace mulli::app
