#pragma once

#include <string>
#include <string_view>

namespace mulli::scene {

/// A file of UTF-8 or UTF-16 as UTF-8, with no byte-order mark, no padding of zeros, and an LF in each line's end.
std::string plain_text(std::string_view bytes);

}  // namespace mulli::scene
