#pragma once

namespace mulli {

/// Returns the number of cores that this process may run on.
int available_cores();

}  // namespace mulli
