#pragma once

#include <string_view>

namespace mulli::fuzz {

// Each takes the bytes of an Input, returns whether the reader accepted them, and throws if its property fails.

/// Checks that a scene that loads can be saved, and that the saved text loads and saves again to the same bytes.
bool read_target(std::string_view bytes);

/// Checks that a scene that loads can be stepped, stays finite, and then passes the same round trip.
bool step_target(std::string_view bytes);

}  // namespace mulli::fuzz
