#pragma once

#include <string>
#include <string_view>

namespace mulli::internal {

/// Converts UTF-8 or UTF-16 to UTF-8 with no byte-order mark and no trailing zeros. Every line end then has an LF.
std::string decode_text(std::string_view bytes);

}  // namespace mulli::internal
