#include "fuzz/mutator.hpp"

#include "fuzz/input.hpp"
#include "fuzz/values.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace mulli::fuzz {
namespace {

namespace fs = std::filesystem;
using scene::Json;
using Kind = Json::Kind;

constexpr int kAttempts = 16;
constexpr std::size_t kLongestList = 12;
constexpr const char* kFloor =
    R"({"mulli": 1, "bodies": [{"type": "static", "shape": {"type": "box", "size": [9, 1, 9]}, "position": [0, -1, 0]}]})";

Json& member(Json& object, std::string_view key, Kind kind) {
  auto found = std::ranges::find(object.items, key, &Json::key);
  if (found != object.items.end()) return *found;
  object.add(key, {.kind = kind});
  return object.items.back();
}

void put(Json& object, std::string_view key, Json value) {
  value.key = key;
  member(object, key, value.kind) = value;
}

void lower(Json& value, double most) {
  value.number = std::min(value.number, most);
  for (Json& item : value.items) lower(item, most);
}

/// Shrinks an object from a preset until it is within the fuzzers' limits.
void shrink(std::string_view list, Json& thing) {
  if (list == "emitters" || list == "matter") put(thing, "cap", {.kind = Kind::Number, .number = 200});
  if (list == "hair") put(thing, "strands", {.kind = Kind::Number, .number = 17});
  if (list == "matter") put(thing, "radius", {.kind = Kind::Number, .number = 0.05});
  for (Json& item : thing.items) {
    if (list == "aggregates" && (item.key == "count" || item.key == "cells")) lower(item, item.key == "count" ? 6 : 2);
    if (list == "cloths" && item.key == "resolution") lower(item, 7);
    if (list == "cloths" && (item.key == "pins" || item.key == "clips")) lower(item, 6);
    if (list == "matter" && item.key == "size") lower(item, 0.45);
  }
}

void gather(Json& value, std::vector<Json*>& all, Kind kind) {
  if (value.kind == kind && value.key != "mulli") all.push_back(&value);
  for (Json& item : value.items) gather(item, all, kind);
}

/// One top-level list of a scene file, such as "bodies".
struct Section {
  std::string_view key;
  std::function<void(const std::function<void(const std::vector<Field>&)>&)> with_fields;

  template <class Def>
  static Section of(std::string_view key) {
    return {key, [](const auto& use) {
              Def def;
              use(fields(def));
            }};
  }
};

/// Applies random structural mutations to the JSON of one scene.
class SceneMutator {
 public:
  SceneMutator(Json& root, Values& values, const std::vector<Json>& donors)
      : root_(root), values_(values), donors_(donors) {
    for_each_list([&]<class List>(List list) { sections_.push_back(Section::of<typename List::Def>(list.key)); });
    sections_.push_back(Section::of<ControlDef>("controls"));
    sections_.insert(sections_.end(), 2, sections_.front());  // bodies get triple weight: most objects need one
  }

  void mutate_once() {
    using S = SceneMutator;
    constexpr std::array kOperations{&S::splice,         &S::splice,     &S::generate,   &S::generate,
                                     &S::set_field,      &S::set_field,  &S::set_field,  &S::set_field,
                                     &S::set_world,      &S::set_number, &S::set_number, &S::set_number,
                                     &S::repeat_or_drop, &S::set_info,   &S::merge,      &S::merge};
    constexpr std::array kWildOperations{&S::set_field, &S::set_field, &S::set_field, &S::set_number, &S::set_world};
    (this->*(values_.wild() ? values_.pick(kWildOperations) : values_.pick(kOperations)))();
  }

 private:
  Json* any(Json& within, Kind kind) {
    std::vector<Json*> all;
    gather(within, all, kind);
    return all.empty() ? nullptr : values_.pick(all);
  }

  void append(std::string_view key, Json thing) {
    Json& list = member(root_, key, Kind::List);
    if (list.items.size() < kLongestList) list.items.push_back(std::move(thing));
  }

  /// Copies an object from a preset. It redraws the object's references, so that they point into this scene, and its
  /// position, so that it is likely to collide.
  void splice() {
    const Section& section = values_.pick(sections_);
    const Json* list = nullptr;
    for (int tries = 0; tries < 50 && list == nullptr; ++tries) list = values_.pick(donors_).find(section.key);
    if (list == nullptr || list->items.empty()) return;
    Json thing = values_.pick(list->items);
    std::erase_if(thing.items, [](const Json& item) { return item.key == "name"; });
    section.with_fields([&](const std::vector<Field>& known) {
      for (const Field& field : known) {
        const Json* given = thing.find(field.key);
        const bool refers = given != nullptr && given->kind == Kind::Text && !field.is(Field::kColor) &&
                            !std::holds_alternative<Choice>(field.value);
        if (refers || std::holds_alternative<glm::dvec3*>(field.value)) put(thing, field.key, values_.of(field));
      }
    });
    append(section.key, std::move(thing));
  }

  /// Appends all the objects of a preset, with their references to each other.
  void merge() {
    const Json& donor = values_.pick(donors_);
    for (const Json& list : donor.items) {
      if (list.kind != Kind::List) continue;
      for (const Json& thing : list.items) append(list.key, thing);
    }
  }

  void generate() {
    const Section& section = values_.pick(sections_);
    section.with_fields([&](const std::vector<Field>& known) {
      Json thing = values_.object(known);
      shrink(section.key, thing);
      append(section.key, std::move(thing));
    });
  }

  void set_one_of(Json& object, const std::vector<Field>& known) {
    const Field& field = values_.pick(known);
    if (object.kind == Kind::Object) put(object, field.key, values_.of(field));
  }

  void set_field() {
    for (int tries = 0; tries < 20; ++tries) {
      const Section& section = values_.pick(sections_);
      const auto list = std::ranges::find(root_.items, section.key, &Json::key);
      if (list == root_.items.end() || list->items.empty()) continue;
      return section.with_fields([&](const auto& known) { set_one_of(values_.pick(list->items), known); });
    }
  }

  void set_world() {
    WorldDef def;
    set_one_of(member(root_, "world", Kind::Object), fields(def));
  }

  void set_info() {
    SceneInfo info;
    values_.one_in(4) ? set_one_of(root_, fields(info)) : set_world();
  }

  void set_number() {
    Json* number = any(root_, Kind::Number);
    if (number == nullptr) return;
    const double changed = values_.one_in(3) ? number->number * values_.between(0, 3) : values_.extreme();
    if (std::isfinite(changed)) number->number = changed;
  }

  void repeat_or_drop() {
    Json* holder = any(root_, values_.one_in(2) ? Kind::List : Kind::Object);
    if (holder == nullptr || holder->items.empty()) return;
    const auto at = holder->items.begin() + static_cast<std::ptrdiff_t>(values_.below(holder->items.size()));
    if (holder->kind == Kind::List && values_.one_in(2)) {
      holder->items.push_back(Json(*at));
    } else if (at->key != "mulli") {
      holder->items.erase(at);
    }
  }

  Json& root_;
  Values& values_;
  const std::vector<Json>& donors_;
  std::vector<Section> sections_;
};

std::optional<Json> parse_scene(const std::string& text) {
  try {
    Json root = scene::parse_json(text, "");
    if (root.kind == Kind::Object && root.find("mulli") != nullptr) return root;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Mutator::Mutator() {
  std::set<fs::path> files;  // sorted, so that a seed gives the same mutation on every system
  for (const auto& entry : fs::recursive_directory_iterator(MULLI_SOURCE_DIR "/assets")) {
    if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  for (const fs::path& file : files) {
    Json& donor = donors_.emplace_back(scene::parse_json(read_scene_file(file).text, file));
    for (Json& list : donor.items) {
      if (list.kind != Kind::List) continue;
      list.items.resize(std::min(list.items.size(), 2 * kLongestList));
      for (Json& thing : list.items) shrink(list.key, thing);
    }
  }
}

std::string Mutator::mutate(std::string_view bytes, unsigned seed, bool wild) const {
  Values values(seed, wild);
  Input input(bytes);
  std::optional<Json> root = parse_scene(input.scene);
  if (!root || values.one_in(200)) root = values.one_in(2) ? values.pick(donors_) : parse_scene(kFloor);
  SceneMutator scene_mutator(*root, values, donors_);
  for (std::size_t count = wild ? 1 : 1 + values.below(1 + values.below(4)); count > 0; --count)
    scene_mutator.mutate_once();
  input.scene = scene::print_json(*root);
  if (input.scene.find(".obj") == std::string::npos) {
    input.obj.clear();
  } else if (input.obj.empty() || values.one_in(10)) {
    input.obj = values.obj();
  }
  constexpr std::array kOverrides{"world.gravity.x=3", "bodies.*.friction=0", "bodies[0].shape.size=null", "name=a",
                                  "particles.a.position[1]=2"};
  input.overrides = values.one_in(30) ? values.pick(kOverrides) : "";
  return input.bytes();
}

std::string Mutator::mutate_valid(std::string_view bytes, unsigned seed) const {
  // Coverage guidance does not reward an extreme value, so a fault that needs several of them is found only if one
  // mutation sets them all.
  const bool wild = seed % 3 == 0;
  std::string valid;
  for (int attempt = 0; attempt < kAttempts && (wild || valid.empty()); ++attempt) {
    std::string changed = mutate(valid.empty() ? bytes : valid, seed * kAttempts + attempt, wild);
    if (Input(changed).load()) valid = std::move(changed);
  }
  return valid.empty() ? mutate("", seed) : valid;
}

std::string corrupt_bytes(std::string bytes, unsigned seed) {
  Values values(seed);
  constexpr std::array kPieces{",",  "]",    "}",       "[",       "{",        "\"",          "\\",  "/*",
                               "*/", "//",   "\n",      "\r",      "null",     "-",           "e99", ".",
                               "0",  ":",    "\xFF",    "\xC3",    "nan",      "/",           "f ",  "v ",
                               "*",  "\\\n", "\\ud800", "\\u0000", "\xFF\xFE", "\xEF\xBB\xBF"};
  for (std::size_t count = 1 + values.below(3); count > 0; --count) {
    const std::size_t at = values.below(bytes.size() + 1);
    const std::size_t length = values.one_in(20) ? bytes.size() : values.below(4);
    bytes.replace(at, length, values.one_in(4) ? "" : values.pick(kPieces));
  }
  return bytes;
}

}  // namespace mulli::fuzz
