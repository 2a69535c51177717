#include <mulli/internal/printable.hpp>

#include <fmt/core.h>

namespace mulli::internal {

std::string printable(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool second_set = byte(at) == 0xC2 && byte(at + 1) >= 0x80 && byte(at + 1) < 0xA0;  // U+0080 to U+009F
    if (second_set) ++at;
    if (second_set || byte(at) < 0x20 || byte(at) == 0x7F) {
      out += text[at] == '\n' ? "\\n" : fmt::format("\\u{:04x}", byte(at));
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace mulli::internal
