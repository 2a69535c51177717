#pragma once

#include <string>
#include <string_view>

namespace mulli::app {

/// Excel reads a CSV file as UTF-8 only if it starts with this.
inline constexpr const char* kByteOrderMark = "\xEF\xBB\xBF";

/// Returns the text in double quotes, escaped as RFC 4180 specifies.
std::string csv_quoted(std::string_view text);
/// Returns the text as a CSV cell, quoted only if necessary.
std::string csv_cell(std::string_view text);

/// Inserts an apostrophe before each character that a spreadsheet would take for the start of a formula.
std::string escape_spreadsheet_formulas(std::string_view text);

}  // namespace mulli::app
