#pragma once

// A definition of any kind, and the handles within one.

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

/// In the order of Thing.
using Definition = DefinitionsOf<Thing>::Type;

Definition definition_of(const World& world, const Thing& thing);
std::vector<Field> fields_of(Definition& definition);
Thing create(World& world, const Definition& definition);
void redefine(World& world, const Thing& thing, const Definition& definition);

/// The null handle of the same kind.
Thing null_like(const Thing& thing);

/// Gives a handle of the same kind.
using HandleMap = std::function<Thing(const Thing&)>;
/// Replaces each handle in the fields, or in the value of one field.
void map_references(const std::vector<Field>& among, const HandleMap& map);
void map_references(std::any& value, const HandleMap& map);

}  // namespace mulli::app
