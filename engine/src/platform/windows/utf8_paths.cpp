// Mulli's strings are UTF-8. On Windows, the library of GCC 12.2 turns a string into a std::filesystem::path with
// mbrtowc, which knows no UTF-8 there, so each byte would become a character. The linker sends those calls here.
#include <windows.h>

#include <algorithm>
#include <bit>
#include <cwchar>

/// A character of four bytes is two of UTF-16. The state holds the second, which is then given for the last byte.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* result, const char* text, std::size_t size, std::mbstate_t* state) {
  wchar_t units[2] = {static_cast<wchar_t>(*state), 0};
  int length = 1;
  if (*state == 0) {
    length = std::max(std::countl_one(static_cast<unsigned char>(*text)), 1);
    if (static_cast<std::size_t>(length) > size) return static_cast<std::size_t>(-2);
    if (::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length, units, 2) == 0)
      return static_cast<std::size_t>(-1);
  }
  *state = units[1];
  if (result != nullptr) *result = units[0];
  return units[0] == 0 ? 0 : length - (units[1] != 0 ? 1 : 0);
}
