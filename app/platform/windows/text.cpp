#include "platform/text.hpp"

#include <windows.h>

#include <wincrypt.h>

#include <filesystem>

namespace mulli::app {

std::string fold_case(const std::string& text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), 0);
  wide.resize(::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), size, wide.data(), size));
  ::CharLowerBuffW(wide.data(), static_cast<DWORD>(wide.size()));
  return wide.empty() ? text : std::filesystem::path(wide).string();
}

std::string to_base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, 0);
  auto size = static_cast<DWORD>(text.size());
  const bool done =
      ::CryptBinaryToStringA(reinterpret_cast<const BYTE*>(bytes.data()), static_cast<DWORD>(bytes.size()),
                             CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text.data(), &size) != 0;
  text.resize(done ? size : 0);
  return text;
}

std::string from_base64(const char* text) {
  std::string bytes(std::string_view(text).size(), 0);
  auto size = static_cast<DWORD>(bytes.size());
  const bool done = ::CryptStringToBinaryA(text, size, CRYPT_STRING_BASE64, reinterpret_cast<BYTE*>(bytes.data()),
                                           &size, nullptr, nullptr) != 0;
  bytes.resize(done ? size : 0);
  return bytes;
}

}  // namespace mulli::app
