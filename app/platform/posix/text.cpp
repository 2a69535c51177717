#include "platform/text.hpp"

#include <glib.h>

#include <array>
#include <memory>

namespace mulli::app {

std::string fold_case(const std::string& text) {
  std::string folded;
  for (const char *at = text.data(), *end = at + text.size(); at < end;) {
    const gunichar letter = g_utf8_get_char_validated(at, end - at);
    if (g_unichar_validate(letter) == 0) {
      folded += *at++;
      continue;
    }
    std::array<char, 6> bytes{};
    folded.append(bytes.data(), g_unichar_to_utf8(g_unichar_tolower(letter), bytes.data()));
    at += g_unichar_to_utf8(letter, nullptr);
  }
  return folded;
}

std::string to_base64(std::string_view bytes) {
  const std::unique_ptr<gchar, void (*)(void*)> text(
      g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()), g_free);
  return text.get();
}

std::string from_base64(const char* text) {
  gsize size = 0;
  const std::unique_ptr<guchar, void (*)(void*)> bytes(g_base64_decode(text, &size), g_free);
  return {reinterpret_cast<const char*>(bytes.get()), size};
}

}  // namespace mulli::app
