#pragma once

#include <mulli/ids.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli {

/// Couples the coordinates of two or three hinges, sliders or wheel joints. The sum of factor × coordinate keeps the
/// value that it has when the gear is added or set. Moving a body by an edit changes that value, and turns nothing
/// else.
struct GearDef {
  std::string name;
  std::vector<JointId> joints;  ///< the gear is removed with any of them
  std::vector<double> factors;  ///< one for each joint, and none 0; only their ratios matter
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
