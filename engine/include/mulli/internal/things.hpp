#pragma once

// Functions that work on a handle or a definition of any kind of thing.

#include <mulli/fields.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mulli::internal {

/// Combines lambdas into one visitor for std::visit.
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
/// Returns whether the thing was there.
bool remove_if_present(World& world, const Thing& thing);

/// Maps a handle to another handle of the same kind.
using HandleMap = std::function<Thing(const Thing&)>;
/// Replaces every handle in a field that is not null by `map(handle)`.
void map_references(const FieldValue& value, const HandleMap& map);

/// Calls `use` with the fields of a copy of the thing's definition.
void with_fields(const World& world, const Thing& thing, const std::function<void(const std::vector<Field>&)>& use);

/// Finds a field by its key. Returns null if there is none.
const Field* find_field(const std::vector<Field>& among, std::string_view key);

std::vector<Thing> all_things(const World& world);
bool contains(const World& world, const Thing& thing);

std::string name_of(const World& world, const Thing& thing);
std::string_view noun_of(const Thing& thing);

/// Returns the null handle of the same kind as `thing`.
Thing null_like(const Thing& thing);

}  // namespace mulli::internal
