#pragma once

#include <string_view>

namespace mulli::fuzz {

// Each takes the bytes of an Input, returns whether the reader accepted them, and throws when a promise is broken.

/// What loads can be saved, and what is saved loads, and saves again to the same bytes.
bool read_target(std::string_view bytes);

/// What loads can be stepped, stays finite, and then keeps the reader's promise too.
bool step_target(std::string_view bytes);

}  // namespace mulli::fuzz
