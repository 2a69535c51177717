#include "scene/json/json.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/printable.hpp>
#include "scene/io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

bool find_path(const Json& from, const Json& value, std::string& path) {
  if (&from == &value) return true;
  for (std::size_t i = 0; i < from.items.size(); ++i) {
    if (!find_path(from.items[i], value, path)) continue;
    path.insert(0, from.kind == Kind::List ? "[" + std::to_string(i) + "]" : "." + excerpt(from.items[i].key));
    return true;
  }
  return false;
}

class Printer {
 public:
  explicit Printer(const Json& root) : root_(root) {}

  std::string print() {
    print(root_, 0);
    return std::move(out_) + '\n';
  }

 private:
  void print(const Json& value, int depth) {
    switch (value.kind) {
      case Kind::Null: out_ += "null"; break;
      case Kind::Boolean: out_ += value.number != 0 ? "true" : "false"; break;
      case Kind::Number: print_number(value); break;
      case Kind::Text: print_text(value.text); break;
      case Kind::List:
      case Kind::Object: print_items(value, depth); break;
    }
  }

  void print_items(const Json& value, int depth) {
    const bool object = value.kind == Kind::Object;
    const bool one_a_line = depth == (object ? 0 : 1);
    const std::string line_break = one_a_line ? "\n" + std::string(2 * depth, ' ') : "";
    out_ += object ? '{' : '[';
    for (const Json& item : value.items) {
      if (&item != value.items.data()) out_ += one_a_line ? "," : ", ";
      if (one_a_line) out_.append(line_break).append("  ");
      if (object) {
        print_text(item.key);
        out_ += ": ";
      }
      print(item, depth + 1);
    }
    out_.append(line_break).push_back(object ? '}' : ']');
  }

  void print_number(const Json& value) {
    if (!std::isfinite(value.number)) throw Error(path_of(root_, value), "cannot be saved, as it is not finite");
    const double number = value.number == 0 ? 0 : value.number;  // JSON readers drop the sign of -0
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* const last = first + digits.size();
    if (number == std::trunc(number) && std::abs(number) < 1e15) {
      out_.append(first, std::to_chars(first, last, static_cast<std::int64_t>(number)).ptr);
    } else if (value.single) {
      out_.append(first, std::to_chars(first, last, static_cast<float>(number)).ptr);
    } else {
      out_.append(first, std::to_chars(first, last, number).ptr);
    }
  }

  void print_text(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
      if (c == '"' || c == '\\') escaped += '\\';
      escaped += c;
    }
    out_.append("\"").append(internal::printable(escaped)).push_back('"');
  }

  const Json& root_;
  std::string out_;
};

}  // namespace

const Json* Json::find(std::string_view member) const {
  const auto found = std::ranges::find_if(items, [&](const Json& item) { return same_word(item.key, member); });
  return found == items.end() ? nullptr : &*found;
}

void Json::add(std::string_view member, Json value) {
  value.key = member;
  items.push_back(std::move(value));
}

std::string print_json(const Json& root) { return Printer(root).print(); }

std::string path_of(const Json& root, const Json& value) {
  std::string path;
  find_path(root, value, path);
  return path.starts_with('.') ? path.substr(1) : path;
}

const Json& nearest_at(const Json& root, std::string_view path) {
  const Json* here = &root;
  while (true) {
    path.remove_prefix(std::min(path.find_first_not_of(".[]"), path.size()));
    if (path.empty()) return *here;
    const std::string_view step = path.substr(0, path.find_first_of(".[]"));
    const Json* next = here->find(step);
    std::size_t index = here->items.size();
    std::from_chars(step.data(), step.data() + step.size(), index);
    if (here->kind == Kind::List && index < here->items.size()) next = &here->items[index];
    if (next == nullptr) return *here;
    here = next;
    path.remove_prefix(step.size());
  }
}

}  // namespace mulli::scene
