#include "measure/csv.hpp"

namespace mulli::app {

std::string csv_quoted(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_cell(std::string_view text) {
  return text.find_first_of(",\"\r\n") == std::string_view::npos ? std::string(text) : csv_quoted(text);
}

/// Quoting does not stop a spreadsheet from running a formula. Some also split cells at a semicolon or a tab, even
/// within quotes, so the text after those is escaped too.
std::string escape_spreadsheet_formulas(std::string_view text) {
  constexpr std::string_view kStarts = "=+-@";
  constexpr std::string_view kSplits = ",;\t\r\n";
  std::string safe;
  bool at_start = true;
  for (const char c : text) {
    if (at_start && kStarts.find(c) != std::string_view::npos) safe += '\'';
    at_start = kSplits.find(c) != std::string_view::npos || (at_start && (c == ' ' || c == '"'));
    safe += c;
  }
  return safe;
}

}  // namespace mulli::app
