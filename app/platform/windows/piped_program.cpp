#include "platform/piped_program.hpp"

#include <windows.h>

#include <filesystem>
#include <system_error>

namespace mulli::app {
namespace {

/// Quotes a word for the C runtime's parser of command lines, to which backslashes are special only before a quote.
std::string quoted_argument(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

PipedProgram::PipedProgram(std::vector<std::string> words) {
  std::string line;
  for (const std::string& word : words) line += quoted_argument(word) + ' ';
  std::wstring wide = std::filesystem::path(line).native();
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (::CreatePipe(&reading, &writing, nullptr, 1U << 20U) == 0)
    throw std::system_error(static_cast<int>(::GetLastError()), std::system_category());
  ::SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = reading,
                     .hStdError = ::GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  const DWORD flags = ::GetConsoleWindow() == nullptr ? CREATE_NO_WINDOW : 0;
  const bool runs =
      ::CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr, &start, &started) != 0;
  const auto cause = static_cast<int>(::GetLastError());
  ::CloseHandle(reading);
  ::CloseHandle(runs ? started.hThread : writing);
  if (!runs) throw std::system_error(cause, std::system_category());
  input_ = reinterpret_cast<std::intptr_t>(writing);
  process_ = reinterpret_cast<std::intptr_t>(started.hProcess);
}

bool PipedProgram::write(std::span<const std::uint8_t> bytes) const {
  DWORD count = 0;
  const auto size = static_cast<DWORD>(bytes.size());
  return ::WriteFile(reinterpret_cast<HANDLE>(input_), bytes.data(), size, &count, nullptr) != 0 && count == size;
}

bool PipedProgram::finish() const {
  auto* const process = reinterpret_cast<HANDLE>(process_);
  ::CloseHandle(reinterpret_cast<HANDLE>(input_));
  ::WaitForSingleObject(process, INFINITE);
  DWORD status = 1;
  ::GetExitCodeProcess(process, &status);
  ::CloseHandle(process);
  return status == 0;
}

}  // namespace mulli::app
