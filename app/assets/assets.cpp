#include "assets/assets.hpp"

#include <mulli/error.hpp>

#include <string>

namespace mulli::app {

std::string_view asset(std::string_view path) {
  for (const Asset& candidate : assets()) {
    if (candidate.path == path) return candidate.bytes;
  }
  throw Error(std::string(path) + " is not built into the program");
}

}  // namespace mulli::app
