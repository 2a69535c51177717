#pragma once

#include <mulli/fields.hpp>

namespace mulli::scene {

/// Returns the fields of a joint for its friction, servo, ratchet, freedoms, steering and brake.
std::vector<Field> machine_fields(JointDef& def);

}  // namespace mulli::scene
