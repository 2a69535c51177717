#pragma once

#include "document/edit/action.hpp"

namespace mulli::app {

/// As SetField, for a field that a person has changed: it keeps ties seated as `transformed` does.
Edit field_edit(const World& world, const std::vector<Thing>& things, const std::string& key, const std::any& value);

}  // namespace mulli::app
