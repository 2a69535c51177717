#pragma once

#include <string>
#include <string_view>

namespace mulli::app {

/// In double quotes, as RFC 4180 has it.
std::string csv_quoted(std::string_view text);
/// Quoted only when it has to be.
std::string csv_cell(std::string_view text);

/// With an apostrophe before each sign that a spreadsheet would take for the start of a formula.
std::string escape_spreadsheet_formulas(std::string_view text);

}  // namespace mulli::app
