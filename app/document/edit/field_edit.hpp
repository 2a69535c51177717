#pragma once

#include "document/edit/action.hpp"

namespace mulli::app {

/// Returns the edit for a field that the user changed in the inspector. Unlike a plain SetField, it also updates the
/// affected joints and links, as transformed() does, so that none is strained.
Edit field_edit(const World& world, const std::vector<Thing>& things, const std::string& key, const std::any& value);

}  // namespace mulli::app
