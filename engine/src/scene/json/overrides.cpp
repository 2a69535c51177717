#include "scene/json/overrides.hpp"

#include <mulli/fields.hpp>
#include "scene/io/text.hpp"

#include <algorithm>
#include <charconv>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

constexpr std::string_view kSeparators = ".[]";
constexpr std::string_view kComponents = "xyzw";
constexpr std::ptrdiff_t kMostSteps = 32;

std::string_view first_step(std::string_view path) { return path.substr(0, path.find_first_of(kSeparators)); }

std::string_view after(std::string_view path, std::size_t length) {
  return path.substr(std::min(path.find_first_not_of(kSeparators, length), path.size()));
}

bool begins_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '#' || static_cast<unsigned char>(c) >= 0x80;
}

std::string_view name_of(const Json& item) {
  const Json* name = item.find("name");
  return name != nullptr ? std::string_view(name->text) : std::string_view();
}

/// A name may hold separators itself.
bool begins_with_name(std::string_view path, std::string_view name) {
  return !name.empty() && path.starts_with(name) && first_step(path.substr(name.size())).empty();
}

/// The default value of a vector field of the world or of an object, so that one component of it can be set. For any
/// other key it is an empty object.
Json default_of(std::string_view owner, std::string_view key) {
  Json found{.kind = Kind::Object};
  const auto look_in = [&](auto def) {
    for (const Field& field : fields(def)) {
      const auto* single = std::get_if<glm::vec3*>(&field.value);
      const auto* place = std::get_if<glm::dvec3*>(&field.value);
      if (!same_word(field.key, key) || (single == nullptr && place == nullptr)) continue;
      found.kind = Kind::List;
      for (int i = 0; i < 3; ++i)
        found.items.push_back({.kind = Kind::Number, .number = single != nullptr ? (**single)[i] : (**place)[i]});
    }
  };
  if (same_word(owner, "world")) look_in(WorldDef{});
  for_each_list([&]<class List>(List list) {
    if (same_word(owner, list.key)) look_in(typename List::Def{});
    if (owner.empty() && same_word(key, list.key)) found.kind = Kind::List;
  });
  return found;
}

/// Applies one override. A key that is missing is added, and the reader then checks it as it does any other.
class Override {
 public:
  Override(const SceneSource& source, std::size_t index)
      : line_(-1 - static_cast<int>(index)), place_(place_of_line(source, line_)) {
    const std::string_view text = source.overrides[index];
    const std::size_t equals = text.find('=');
    path_ = after(text.substr(0, equals), 0);
    if (equals == std::string_view::npos || path_.empty() || equals + 1 == text.size()) {
      fail("expected PATH=JSON, as in world.gravity=[0,-1.6,0]");
    }
    if (std::ranges::count_if(path_, [](char c) { return c == '.' || c == '['; }) > kMostSteps)
      fail("the path is too long");
    value_ = parse_value(text.substr(equals + 1));
  }

  void apply(Json& root) const {
    if (root.kind != Kind::Object) return;
    check_list_is_named(root);
    descend(root, path_, "");
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw Error(place_ + ": " + cause); }

  /// Parses the value. A shell strips the quotes from a word or a colour, so those need none.
  [[nodiscard]] Json parse_value(std::string_view text) const {
    try {
      return parse_json(text, "");
    } catch (const Error& error) {
      if (begins_word(text[0])) return {.kind = Kind::Text, .text = valid_utf8(std::string(text))};
      const std::string_view cause = error.what();
      if (cause.ends_with("cut off?")) fail("the value ends too early");
      fail("in the value" + std::string(cause.substr(cause.find(": "))));
    }
  }

  void set_lines(Json& value) const {
    value.line = line_;
    for (Json& item : value.items) set_lines(item);
  }

  void check_list_is_named(const Json& root) const {
    if (root.find(first_step(path_)) != nullptr || same_word(first_step(path_), "world")) return;
    for (const Json& list : root.items) {
      const auto names_it = [&](const Json& item) { return begins_with_name(path_, name_of(item)); };
      if (list.kind == Kind::List && std::ranges::any_of(list.items, names_it))
        fail("a path begins with its list. Did you mean " + quote(list.key + "." + std::string(path_)) + "?");
    }
  }

  void descend(Json& at, std::string_view path, std::string_view owner) const {
    if (path.empty()) {
      std::string key = std::move(at.key);
      at = value_;
      at.key = std::move(key);
      set_lines(at);
    } else if (at.kind == Kind::List) {
      descend_list(at, path, owner);
    } else if (at.kind == Kind::Object) {
      descend_object(at, path, owner);
    } else {
      fail(quote(at.key) + " is a single value, with no " + quote(first_step(path)) + " in it");
    }
  }

  void descend_object(Json& object, std::string_view path, std::string_view owner) const {
    const std::string_view key = first_step(path);
    const std::string_view rest = after(path, key.size());
    auto member = std::ranges::find_if(object.items, [&](const Json& item) { return same_word(item.key, key); });
    if (rest.empty() && value_.kind == Kind::Null && member != object.items.end()) {
      object.items.erase(member);
      return;
    }
    if (member == object.items.end() && same_word(owner, "variables") && object.line > 0) {
      std::vector<std::string_view> names;
      std::ranges::transform(object.items, std::back_inserter(names),
                             [](const Json& item) { return std::string_view(item.key); });
      fail("there is no variable " + quote(key) + suggest(key, names));
    }
    // A number for a variable that has a slider or a unit is its value.
    if (member != object.items.end() && same_word(owner, "variables") && rest.empty() && member->kind == Kind::Object &&
        value_.kind == Kind::Number)
      return descend(*member, "value", key);
    if (member == object.items.end()) {
      object.add(key, default_of(owner, key));
      member = std::prev(object.items.end());
      set_lines(*member);
    }
    descend(*member, rest, key);
  }

  void descend_list(Json& list, std::string_view path, std::string_view owner) const {
    Json* named = nullptr;
    std::vector<std::string_view> names;
    for (Json& item : list.items) {
      const std::string_view name = name_of(item);
      if (!name.empty()) names.push_back(name);
      if (begins_with_name(path, name) && (named == nullptr || name.size() > name_of(*named).size())) named = &item;
    }
    if (named != nullptr) return descend(*named, after(path, name_of(*named).size()), owner);
    const std::string_view step = first_step(path);
    const std::string_view rest = after(path, step.size());
    if (list.items.empty()) fail("the scene has no " + quote(owner));
    if (step == "*") {
      for (Json& item : list.items) descend(item, rest, owner);
      return;
    }
    std::size_t index = step.size() == 1 && list.items[0].kind == Kind::Number ? kComponents.find(step) : step.npos;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    if (index == step.npos || (error == std::errc() && end != step.data() + step.size())) {
      fail("nothing in " + quote(owner) + " is named " + quote(step) + suggest(step, names));
    }
    if (index >= list.items.size())
      fail(quote(owner) + " holds only " + std::to_string(list.items.size()) + ", counted from 0");
    descend(list.items[index], rest, owner);
  }

  int line_;
  std::string place_;
  std::string_view path_;
  Json value_;
};

}  // namespace

Json parse_with_overrides(const SceneSource& source, const Limits& limits) {
  Json root = parse_json(source.text, source.name, limits);
  for (std::size_t index = 0; index < source.overrides.size(); ++index) Override(source, index).apply(root);
  return root;
}

std::string place_of_line(const SceneSource& source, int line) {
  if (line >= 0) return source.name + ":" + std::to_string(line);
  return source.name + " with " + quote(source.overrides.at(-1 - line));
}

}  // namespace mulli::scene
