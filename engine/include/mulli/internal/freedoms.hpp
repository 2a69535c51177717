#pragma once

#include <mulli/joint.hpp>

#include <vector>

namespace mulli::internal {

/// Returns the freedoms that a joint of any type has, with their settings. A ball joint's cone and friction act on
/// several at once, and are not among them.
std::vector<FreedomDef> freedoms_of(const JointDef& def);

}  // namespace mulli::internal
