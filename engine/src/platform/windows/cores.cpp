#include "platform/cores.hpp"

#include <algorithm>
#include <thread>

namespace mulli {

int available_cores() { return static_cast<int>(std::max(1U, std::thread::hardware_concurrency())); }

}  // namespace mulli
