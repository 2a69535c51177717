#pragma once

// Functions that treat the definition structs of all kinds of things alike, and remap the handles in them.

#include <mulli/internal/things.hpp>

#include <any>
#include <functional>
#include <variant>
#include <vector>

namespace mulli::app {

using internal::create;
using internal::Definition;
using internal::definition_of;
using internal::fields_of;
using internal::HandleMap;
using internal::null_like;
using internal::redefine;

/// These replace every handle in a list of fields, or in the value of one field, by `map(handle)`.
void map_references(const std::vector<Field>& among, const HandleMap& map);
void map_references(std::any& value, const HandleMap& map);

}  // namespace mulli::app
