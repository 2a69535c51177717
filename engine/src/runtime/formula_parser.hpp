#pragma once

#include <mulli/internal/compiled_formula.hpp>

namespace mulli::internal {

/// The most numbers that the stack holds while a formula is evaluated. The parser refuses one that needs more.
inline constexpr std::size_t kStackSize = 256;

struct ParsedFormula {
  std::vector<Operation> program;  ///< in postfix order; empty after a syntax error
  std::vector<Reference> references;
  std::size_t memory_size = 0;
  FormulaProblem problem;
};

ParsedFormula parse_formula(const std::string& text);

}  // namespace mulli::internal
