#include "scene/io/text.hpp"

#include <mulli/internal/printable.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace mulli::scene {
namespace {

constexpr std::size_t kLongestQuote = 60;
/// More known words than this are not searched, so that a refusal stays quick.
constexpr std::size_t kMostSuggestions = 100'000;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Levenshtein's distance, one row of the table at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (lower(c) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  if (known.empty()) return "";
  word = word.substr(0, kLongestQuote);
  std::string_view nearest;
  std::size_t least = kLongestQuote + 1;
  for (const std::string_view other : known.first(std::min(known.size(), kMostSuggestions))) {
    const std::size_t distance = edit_distance(word, other.substr(0, kLongestQuote));
    if (distance >= least) continue;
    least = distance;
    nearest = other;
  }
  if (2 * least <= nearest.size()) return ". Did you mean " + quote(nearest) + "?";
  return known.size() > kMostSuggestions ? "" : ". The nearest is " + quote(nearest);
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  return suggest(word, std::vector<std::string_view>(known.begin(), known.end()));
}

std::string excerpt(std::string_view text) {
  std::size_t end = std::min(text.size(), kLongestQuote);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;  // not in the middle of a character
  return internal::printable(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::string quote(std::string_view text) { return '"' + excerpt(text) + '"'; }

}  // namespace mulli::scene
