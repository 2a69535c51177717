#include "scene/json/value_reader.hpp"

#include "geometry/convex_hull.hpp"
#include "scene/io/text.hpp"
#include "scene/json/overrides.hpp"
#include "scene/models/obj.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

constexpr std::string_view kShapeExample = R"(a shape such as {"type": "sphere", "radius": 0.5})";

std::string describe(const Json& value) {
  switch (value.kind) {
    case Kind::Null: return "null";
    case Kind::Boolean: return value.number != 0 ? "true" : "false";
    case Kind::Number: return "a number";
    case Kind::Text: return "the text " + quote(value.text);
    case Kind::List: return "a list of " + std::to_string(value.items.size());
    case Kind::Object: break;
  }
  return "an object";
}

std::string one_of(std::span<const std::string_view> words) {
  std::string text;
  for (const std::string_view& word : words) {
    text.append(text.empty() ? "" : &word == &words.back() ? " or " : ", ").append(quote(word));
  }
  return text;
}

std::string with_article(std::string_view noun) {
  return (noun.find_first_of("aeiou") == 0 ? "an " : "a ") + std::string(noun);
}

std::size_t index_of(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find_if(words, [&](std::string_view known) { return same_word(known, word); }) - words.begin();
}

/// The line on which a value begins. It is negative if an override wrote a part of the value.
int least_line(const Json& value) {
  int line = value.line;
  for (const Json& item : value.items) line = std::min(line, least_line(item));
  return line;
}

}  // namespace

ValueReader::ValueReader(const SceneSource& source, const Limits& limits, Moment moment)
    : source_(source),
      limits_(limits),
      root_(parse_with_overrides(source, limits)),
      marks_(choose_moment(root_, moment)) {
  if (const Json* fault = marks_.fault) {
    fail(*fault, same_word(fault->key, "gone") ? "expected true or false, found " + describe(*fault)
                                               : "expected an object in { }, or false, found " + describe(*fault));
  }
  for_each_list([&](auto kind) { nouns_.push_back(kind.noun); });
}

void ValueReader::fail(const Json& value, const std::string& cause) const {
  const std::string path = path_of(root_, value);
  throw Error(place_of_line(source_, value.line) + ": " + (path.empty() ? "" : path + ": ") + cause);
}

void ValueReader::fail(const Json& entry, const Error& error) const {
  if (error.field().empty()) fail(entry, error.what());
  const int line = least_line(nearest_at(entry, error.field()));
  const std::string path = path_of(root_, entry);
  throw Error(place_of_line(source_, line) + ": " + (path.empty() ? "" : path + ".") + error.what());
}

void ValueReader::expect(const Json& value, Kind kind, std::string_view wanted) const {
  if (value.kind != kind) fail(value, "expected " + std::string(wanted) + ", found " + describe(value));
}

const std::vector<Json>& ValueReader::list(const Json& value) const {
  expect(value, Kind::List, "a list in [ ]");
  return value.items;
}

std::span<const Json> ValueReader::entries(std::string_view key) const {
  const Json* found = root_.find(key);
  return found != nullptr ? std::span(list(*found)) : std::span<const Json>();
}

std::size_t ValueReader::word(const Json& value, std::span<const std::string_view> words) const {
  const std::size_t index = index_of(words, value.text);
  if (index == words.size()) fail(value, "expected " + one_of(words) + ", found " + describe(value));
  return index;
}

void ValueReader::register_object(const Json& entry, const std::string& name, Thing thing) {
  listed_.at(thing.index()).push_back(thing);
  register_name(entry, name, thing);
}

void ValueReader::register_name(const Json& entry, const std::string& name, Thing thing) {
  if (name.empty()) return;
  const Json& value = nearest_at(entry, "name");
  const auto [first, fresh] = named_.try_emplace(name, Named{thing, value.line});
  if (!fresh)
    fail(value, "the name " + quote(name) + " is also used " +
                    (first->second.line < 0 ? "by " + place_of_line(source_, first->second.line)
                                            : "on line " + std::to_string(first->second.line)));
}

Thing ValueReader::reference(const Json& value) const {
  if (value.kind == Kind::Object && value.items.size() == 1) {
    const Json& place = value.items.front();
    const std::size_t kind = index_of(nouns_, place.key);
    if (kind == nouns_.size()) fail(place, "unknown key" + suggest(place.key, nouns_));
    std::uint32_t index = 0;
    read(place, index);
    const std::vector<Thing>& things = listed_.at(kind);
    if (index >= things.size()) fail(place, "there are only " + std::to_string(things.size()) + ", counted from 0");
    return things[index];
  }
  expect(value, Kind::Text, R"(a name, or a place in a list such as {"body": 0})");
  if (const auto found = named_.find(value.text); found != named_.end()) return found->second.thing;
  std::vector<std::string_view> names;
  names.reserve(named_.size());
  for (const auto& entry : named_) names.emplace_back(entry.first);
  fail(value, "nothing that it can refer to is named " + quote(value.text) + suggest(value.text, names));
}

const Mesh& ValueReader::obj_file(const Json& file) const {
  expect(file, Kind::Text, "the name of an OBJ file");
  if (!source_.read_file) fail(file, "this scene is not from a file, so it cannot name one");
  if (const auto known = obj_files_.find(file.text); known != obj_files_.end()) return known->second;
  if (std::ranges::any_of(file.text, [](unsigned char c) { return c < 0x20; }))
    fail(file, quote(file.text) + " holds a control character; put / between folders, since \\ begins an escape");
  try {
    const std::string bytes = source_.read_file(file.text);
    obj_bytes_ += bytes.size();
    if (obj_bytes_ > kLargestFile) throw Error(past_limit(kLargestFile >> 20U, "MiB in all OBJ files"));
    return obj_files_.emplace(file.text, parse_obj(bytes, limits_.obj_elements)).first->second;
  } catch (const Error& error) {
    fail(file, "cannot use " + quote(file.text) + ": " + error.what());
  }
}

void ValueReader::define_shape(const Json& entry) {
  std::string name;
  Shape shape;
  read_object(entry, {{.key = "name", .value = &name, .flags = Field::kRequired},
                      {.key = "shape", .value = &shape, .flags = Field::kRequired}});
  if (shapes_.contains(name)) fail(*entry.find("name"), "an earlier shape is also named " + quote(name));
  shapes_.emplace(name, with_location(entry, [&] { return SharedShape(std::move(shape)); }));
}

template <class T>
const T& ValueReader::named_in(const std::map<std::string, T>& entries, std::string_view list, const Json& name) const {
  expect(name, Kind::Text, "the name of an entry of " + quote(list));
  if (const auto found = entries.find(name.text); found != entries.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const auto& entry : entries) names.emplace_back(entry.first);
  fail(name, "no earlier entry of " + quote(list) + " is named " + quote(name.text) + suggest(name.text, names));
}

const SharedShape& ValueReader::named_shape(const Json& name) const {
  if (shapes_.empty()) expect(name, Kind::Object, kShapeExample);
  return named_in(shapes_, "shapes", name);
}

void ValueReader::define_texture(const Json& entry) {
  std::string name;
  std::string data;
  read_object(entry, {{.key = "name", .value = &name, .flags = Field::kRequired},
                      {.key = "data", .value = &data, .flags = Field::kRequired}});
  if (!data.starts_with("data:image/png;base64,") && !data.starts_with("data:image/jpeg;base64,"))
    fail(*entry.find("data"), R"(must begin with "data:image/png;base64," or "data:image/jpeg;base64,")");
  if (!textures_.emplace(name, std::make_shared<const std::string>(std::move(data))).second)
    fail(*entry.find("name"), "an earlier texture is also named " + quote(name));
}

void ValueReader::define_model(const Json& entry) {
  constexpr std::array<std::string_view, 2> kOthers{"surfaces", "texture"};
  std::string name;
  read_object(entry, {{.key = "name", .value = &name, .flags = Field::kRequired}}, std::span(kOthers).first(1));
  const Json* listed = entry.find("surfaces");
  if (listed == nullptr) fail(entry, R"("surfaces" is missing)");
  std::vector<ModelSurface> surfaces;
  for (const Json& item : list(*listed)) {
    ModelSurface& surface = surfaces.emplace_back();
    read_object(item, fields(surface), std::span(kOthers).last(1));
    if (const Json* texture = item.find("texture")) surface.texture = named_in(textures_, "textures", *texture);
  }
  if (!models_.emplace(name, with_location(entry, [&] { return Model(std::move(surfaces)); })).second)
    fail(*entry.find("name"), "an earlier model is also named " + quote(name));
}

void ValueReader::read(const Json& value, Model& out) const {
  out = value.kind == Kind::Null ? Model() : named_in(models_, "models", value);
}

/// Reads a number, or a struct that has fields.
template <class T>
void ValueReader::read(const Json& value, T& out) const {
  if constexpr (std::is_arithmetic_v<T>) {
    expect(value, Kind::Number, "a number");
    if (std::is_integral_v<T> && value.number != std::trunc(value.number)) fail(value, "must be a whole number");
    if (std::is_unsigned_v<T> && value.number < 0) fail(value, "must not be negative");
    // The shortest digits of the largest float stand for a little more than it is.
    constexpr auto kLargest = static_cast<double>(std::numeric_limits<T>::max());
    if (std::abs(value.number) > (std::is_same_v<T, float> ? 3.4028235e38 : kLargest)) fail(value, "is too large");
    out = static_cast<T>(std::clamp(value.number, -kLargest, kLargest));
  } else {
    read_object(value, fields(out));
  }
}

template <class T>
void ValueReader::read(const Json& value, std::optional<T>& out) const {
  if (value.kind != Kind::Null) read(value, out.emplace());
}

template <class T>
void ValueReader::read(const Json& value, std::vector<T>& out) const {
  out.resize(list(value).size());
  for (std::size_t i = 0; i < out.size(); ++i) read(value.items[i], out[i]);
}

template <glm::length_t Size, class T>
void ValueReader::read(const Json& value, glm::vec<Size, T>& out) const {
  if (value.kind != Kind::List || value.items.size() != Size) {
    const bool commas = std::is_floating_point_v<T> && value.kind == Kind::List && value.items.size() > Size;
    fail(value, "expected a list of " + std::to_string(Size) + " numbers, found " + describe(value) +
                    (commas ? "; decimals take a point, as in 0.8" : ""));
  }
  for (glm::length_t i = 0; i < Size; ++i) read(value.items[i], out[i]);
}

template <class Tag>
void ValueReader::read(const Json& value, Id<Tag>& out) const {
  if (Thing(out).index() >= first_deferred_) {
    any_deferred_ = true;
    return;
  }
  const Thing thing = reference(value);
  if (!std::holds_alternative<Id<Tag>>(thing)) {
    fail(value,
         "expected " + with_article(nouns_[Thing(out).index()]) + ", found " + with_article(nouns_[thing.index()]));
  }
  out = std::get<Id<Tag>>(thing);
}

template <class T>
T ValueReader::read_shape(const Json& value) const {
  constexpr bool kFromFile = std::is_same_v<T, Hull> || std::is_same_v<T, Mesh>;
  constexpr std::array<std::string_view, 3> kOthers{"type", "file", "scale"};
  T shape;
  read_object(value, fields(shape), std::span(kOthers).first(kFromFile ? 3 : 1));
  const Json* file = value.find("file");
  if (file != nullptr && shape != T{}) fail(*file, "give either a file or the geometry itself, not both");
  if constexpr (std::is_same_v<T, Hull>) {
    if (file != nullptr) shape.points = obj_file(*file).vertices;
    apply_scale(value, shape.points);
    // This names the file for a fault that the world would later blame on the points.
    if (file != nullptr) with_location(*file, [&] { return ConvexHull(shape.points, quote(file->text)).part().pose; });
  }
  if constexpr (std::is_same_v<T, Mesh>) {
    if (file != nullptr) shape = obj_file(*file);
    apply_scale(value, shape.vertices);
  }
  return shape;
}

void ValueReader::apply_scale(const Json& shape, std::vector<glm::vec3>& points) const {
  const Json* scale = shape.find("scale");
  if (scale == nullptr) return;
  float factor = 1;
  read(*scale, factor);
  if (!(factor > 0)) fail(*scale, "must be above 0");
  for (glm::vec3& point : points) point *= factor;
}

template <class... Shapes>
void ValueReader::read(const Json& value, std::variant<Box, Shapes...>& out) const {
  if (value.kind == Kind::Text) {
    const auto copy = [&]<class T>(const T& named) {
      if constexpr (std::is_assignable_v<decltype(out), const T&>) {
        out = named;
      } else {
        fail(value, quote(value.text) + " is a mesh or a compound, and neither can be part of a compound");
      }
    };
    return std::visit(copy, *named_shape(value));
  }
  expect(value, Kind::Object, kShapeExample);
  const auto words = std::span(kShapeWords).first(1 + sizeof...(Shapes));
  const Json* type = value.find("type");
  if (type == nullptr) fail(value, R"("type" is missing; it is )" + one_of(words));
  const std::array<std::variant<Box, Shapes...>, 1 + sizeof...(Shapes)> kinds{Box{}, Shapes{}...};
  std::visit([&]<class T>(const T&) { out = read_shape<T>(value); }, kinds.at(word(*type, words)));
}

void ValueReader::read(const Json& value, bool& out) const {
  expect(value, Kind::Boolean, "true or false");
  out = value.number != 0;
}

void ValueReader::read(const Json& value, std::string& out) const {
  expect(value, Kind::Text, "text in double quotes");
  out = value.text;
}

void ValueReader::read(const Json& value, glm::quat& out) const {
  glm::vec4 xyzw(0);
  read(value, xyzw);
  out = glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z);
}

void ValueReader::read(const Json& value, Range& out) const {
  glm::vec2 ends(0);
  if (value.kind == Kind::Number) {
    read(value, ends.x);
    ends.y = ends.x;
  } else {
    read(value, ends);
  }
  out = {ends.x, ends.y};
}

void ValueReader::read(const Json& value, LinkEnd& out) const {
  const Thing thing = reference(value);
  if (const auto* body = std::get_if<BodyId>(&thing)) {
    out = *body;
  } else if (const auto* particle = std::get_if<ParticleId>(&thing)) {
    out = *particle;
  } else {
    fail(value, "expected a particle or a body, found " + with_article(nouns_[thing.index()]));
  }
}

Color ValueReader::color(const Json& value) const {
  Color out(0);
  if (value.kind == Kind::List) {
    read(value, out);
    if (std::min({out.r, out.g, out.b}) >= 0 && std::max({out.r, out.g, out.b}) <= 1) return out;
    fail(value, "red, green and blue go from 0 to 1");
  }
  const std::string& text = value.text;
  unsigned rgb = 0;
  if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], &text[7], rgb, 16).ptr != &text[7]) {
    fail(value, R"(expected a colour such as "#e69f00" or [0.9, 0.6, 0], found )" + describe(value));
  }
  return Color(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U) / 255.0F;
}

void ValueReader::read_field(const Json& value, const Field& field) const {
  std::visit(
      [&]<class Pointer>(Pointer out) {
        if constexpr (std::is_same_v<Pointer, Choice>) {
          *out.value = static_cast<std::uint8_t>(word(value, out.words));
        } else if constexpr (std::is_same_v<Pointer, Color*> || std::is_same_v<Pointer, std::optional<Color>*>) {
          if (!field.is(Field::kColor)) return read(value, *out);
          *out = color(value);
        } else {
          read(value, *out);
        }
      },
      field.value);
}

void ValueReader::read_object(const Json& object, const std::vector<Field>& known,
                              std::span<const std::string_view> others) const {
  expect(object, Kind::Object, "an object in { }");
  std::vector<std::string_view> keys(known.size());
  std::ranges::transform(known, keys.begin(), &Field::key);
  keys.insert(keys.end(), others.begin(), others.end());
  for (const Json& member : object.items) {
    const std::size_t index = index_of(keys, member.key);
    if (index == keys.size()) fail(member, "unknown key" + suggest(member.key, keys));
    const Json* first = object.find(member.key);
    if (first != &member) fail(member, "the key is also given on line " + std::to_string(first->line));
    if (index < known.size()) read_field(member, known[index]);
  }
  for (const Field& field : known) {
    if (field.is(Field::kRequired) && object.find(field.key) == nullptr) fail(object, quote(field.key) + " is missing");
  }
}

}  // namespace mulli::scene
