#pragma once

// Functions that treat the definition structs of all kinds of things alike, and remap the handles in them.

#include <mulli/fields.hpp>

#include <any>
#include <functional>
#include <variant>
#include <vector>

namespace mulli::app {

template <class Handles>
struct DefinitionsOf;
template <class... Ids>
struct DefinitionsOf<std::variant<Ids...>> {
  using Type = std::variant<decltype(std::declval<const World&>().get(Ids{}))...>;
};

/// A definition of any kind of thing. Its alternatives are in the same order as those of Thing.
using Definition = DefinitionsOf<Thing>::Type;

Definition definition_of(const World& world, const Thing& thing);
std::vector<Field> fields_of(Definition& definition);
Thing create(World& world, const Definition& definition);
void redefine(World& world, const Thing& thing, const Definition& definition);

/// Returns the null handle of the same kind as `thing`.
Thing null_like(const Thing& thing);

/// Maps a handle to another handle of the same kind.
using HandleMap = std::function<Thing(const Thing&)>;
/// These replace every handle in a list of fields, or in the value of one field, by `map(handle)`.
void map_references(const std::vector<Field>& among, const HandleMap& map);
void map_references(std::any& value, const HandleMap& map);

}  // namespace mulli::app
