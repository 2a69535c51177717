#pragma once

#include <gtest/gtest.h>
#include <mulli/world.hpp>

#include <algorithm>
#include <string>

namespace mulli::app {

/// Finds a thing by its name. Returns a null handle if there is none.
template <class IdType = BodyId>
IdType find_named(const World& world, const std::string& name) {
  for (const IdType id : world.all<IdType>()) {
    if (world.get(id).name == name) return id;
  }
  return {};
}

/// Names a parameterised test after its preset.
inline std::string name_after_preset(const testing::TestParamInfo<std::string>& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace mulli::app
