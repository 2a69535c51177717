#include "scene/text.hpp"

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

void append_utf8(std::string& out, unsigned code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  const int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    const unsigned first = static_cast<unsigned char>(bytes[at]);
    const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(out, code);
  }
  return out;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  // Our files begin with an ASCII character, so without a mark its zero byte tells (RFC 4627).
  if (bytes.size() > 2 && (bytes[0] == 0) != (bytes[1] == 0)) return from_utf16(bytes, bytes[0] == 0);
  return std::string(bytes);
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

std::string excerpt(std::string_view text) {
  std::size_t end = std::min(text.size(), kLongestQuote);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;  // not in the middle of a character
  std::string out;
  for (const char c : text.substr(0, end)) append_visibly(out, c);
  return end < text.size() ? out + "..." : out;
}

std::string quote(std::string_view text) { return '"' + excerpt(text) + '"'; }

void append_visibly(std::string& out, char c) {
  if (c == '\n') {
    out += "\\n";
  } else if (static_cast<unsigned char>(c) < 0x20) {
    out.append("\\u00").append(hex_byte(c));
  } else {
    out += c;
  }
}

std::string hex_byte(int value) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {kDigits[(value >> 4) & 15], kDigits[value & 15]};
}

std::string plain_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  text.erase(text.find_last_not_of('\0') + 1);
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace mulli::scene
