#pragma once

#include <string>
#include <string_view>

namespace mulli::app {

/// Converts UTF-8 text to lower case, whatever the user's locale is. Bytes that are not valid UTF-8 are kept.
std::string fold_case(const std::string& text);

std::string to_base64(std::string_view bytes);
std::string from_base64(const char* text);

}  // namespace mulli::app
