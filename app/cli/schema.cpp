#include "cli/schema.hpp"

#include <mulli/fields.hpp>
#include <mulli/internal/rules.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

using Json = nlohmann::ordered_json;

Json of_type(const char* type) { return {{"type", type}}; }
/// Draft 7 ignores any key beside "$ref", such as a description, so the reference gets an object of its own.
Json named(const std::string& name) { return {{"allOf", Json::array({Json{{"$ref", "#/definitions/" + name}}})}}; }
Json any_of(const Json& first, const Json& second) { return {{"anyOf", Json::array({first, second})}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

Json tuple_of(const Json& item, int count) {
  return {{"type", "array"}, {"items", item}, {"minItems", count}, {"maxItems", count}};
}

template <class Def>
Json object_of();

/// A visitor that returns the JSON Schema for the type of a field.
struct Describe {
  template <class T>
  Json operator()(T*) const {
    if constexpr (std::is_arithmetic_v<T>) {
      Json number = of_type(std::is_integral_v<T> ? "integer" : "number");
      if (std::is_unsigned_v<T>) number["minimum"] = 0;
      return number;
    } else {
      return object_of<T>();
    }
  }

  template <class T>
  [[nodiscard]] Json of() const {
    return (*this)(static_cast<T*>(nullptr));
  }

  template <class T>
  Json operator()(std::optional<T>*) const {
    return any_of(of<T>(), of_type("null"));
  }
  template <class T>
  Json operator()(std::vector<T>*) const {
    return list_of(of<T>());
  }
  template <glm::length_t Size, class T>
  Json operator()(glm::vec<Size, T>*) const {
    return tuple_of(of<T>(), Size);
  }
  template <class Tag>
  Json operator()(Id<Tag>*) const {
    return named("reference");
  }
  Json operator()(LinkEnd*) const { return named("reference"); }
  Json operator()(Thing*) const { return named("reference"); }
  Json operator()(Shape*) const { return named("shape"); }
  Json operator()(ConvexShape*) const { return named("convex"); }
  Json operator()(Model*) const { return of<std::optional<std::string>>(); }
  Json operator()(bool*) const { return of_type("boolean"); }
  Json operator()(std::string*) const { return of_type("string"); }
  Json operator()(glm::quat*) const { return of<glm::vec4>(); }
  Json operator()(Range*) const { return any_of(of<glm::vec2>(), of<float>()); }
  Json operator()(Choice choice) const {
    return {{"enum", std::vector<std::string>(choice.words.begin(), choice.words.end())}};
  }
};

/// Bounds every number that a schema describes.
void bound(Json& schema, const char* keyword, int value) {
  const Json type = schema.value("type", Json());
  if (type == "number" || type == "integer") schema[keyword] = value;
  if (schema.contains("items")) bound(schema["items"], keyword, value);
  if (!schema.contains("anyOf")) return;
  for (Json& choice : schema["anyOf"]) bound(choice, keyword, value);
}

bool is_among(const Field& field, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, field.key) > 0;
}

/// A field's range is that of its slider. As a rule, where that has no negative value none is allowed, and a plain
/// number whose slider runs from 0 to 1 is a fraction. schema_test.py finds the exceptions by asking the reader, whose
/// other limits depend on further fields or lie far out.
void bound_by_range(Json& schema, const Field& field) {
  if (is_among(field, {"tolerance", "curls", "inherit", "attraction", "inflow"})) return;
  const bool has_slider = field.range.max > field.range.min;
  const bool non_negative =
      field.key == "speed"
          ? std::holds_alternative<Range*>(field.value)  // an emitter's; a force field's may be reversed
          : (has_slider && field.range.min >= 0) ||
                is_among(field, {"brake", "clock", "remaining", "tally", "life", "size", "mass"});
  const bool fraction = field.unit.empty() && field.range.min == 0 && field.range.max == 1 && field.key != "flare";
  if (non_negative) bound(schema, "minimum", 0);
  if (fraction || is_among(field, {"muscle_amplitude", "muscle_phase"})) bound(schema, "maximum", 1);
}

Json object_with(const std::vector<Field>& known) {
  Json object{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
  for (const Field& field : known) {
    const std::string key(field.key);
    Json value = field.is(Field::kColor) ? named("color") : std::visit(Describe{}, field.value);
    bound_by_range(value, field);
    value["description"] = std::string(field.help) + (field.unit.empty() ? "" : " (" + std::string(field.unit) + ")");
    object["properties"][key] = value;
    if (field.is(Field::kRequired)) object["required"].push_back(key);
  }
  return object;
}

template <class Def>
Json object_of() {
  Def def;
  return object_with(fields(def));
}

/// Adds the keys by which an entry of a file that was saved in mid-run differs at the start.
Json with_start(Json entry) {
  Json& keys = entry["properties"];
  keys["at_start"] = any_of(of_type("object"), {{"const", false}});
  keys["at_start"]["description"] = "The keys that differ in the starting state, or false if it did not exist then";
  keys["gone"] = {{"type", "boolean"}, {"description", "It exists only in the starting state"}};
  return entry;
}

template <class... Shapes>
Json one_of_shapes(const std::variant<Shapes...>&) {
  Json kinds = Json::array({object_of<Shapes>()...});
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    const std::string word(kShapeWords.at(index));
    kinds[index]["properties"]["type"] = {{"const", word}};
    kinds[index]["required"].push_back("type");
    if (word != "hull" && word != "mesh") continue;
    kinds[index]["properties"]["file"] = {{"type", "string"}, {"description", "An OBJ file beside the scene"}};
    kinds[index]["properties"]["scale"] = {{"type", "number"}, {"description", "Multiplies its points as it is read"}};
  }
  kinds.push_back({{"type", "string"}, {"description", "The name of an entry of \"shapes\""}});
  return {{"oneOf", kinds}};
}

Json model_entry() {
  std::string text;
  ModelSurface surface;
  std::vector<Field> known = fields(surface);
  known.push_back({"texture", &text, "", {}, "The name of an entry of \"textures\""});
  Json entry = object_with({{"name", &text, "", {}, "Unique among the models", Field::kRequired}});
  entry["properties"]["surfaces"] = list_of(object_with(known));
  entry["required"].push_back("surfaces");
  return entry;
}

Json described(Json schema, const char* description) {
  schema["description"] = description;
  return schema;
}

Json map_of(const Json& value) { return {{"type", "object"}, {"additionalProperties", value}}; }

Json action_entry(const Json& formula) {
  Json action = object_with({});
  Json& keys = action["properties"];
  for (std::size_t index = 0; index < internal::kActionWords.size(); ++index) {
    const auto type = static_cast<ActionType>(index);
    keys[std::string(internal::kActionWords.at(index))] = type == ActionType::Set       ? map_of(formula)
                                                          : type <= ActionType::Message ? of_type("string")
                                                          : type == ActionType::Pause
                                                              ? Json{{"const", true}}
                                                              : any_of(of_type("string"), {{"const", true}});
  }
  for (const char* key : {"at", "velocity", "impulse"}) keys[key] = tuple_of(formula, 3);
  return action;
}

Json rule_keys() {
  const Json formula{{"type", {"string", "number", "boolean"}}};
  Json rule = object_with({});
  rule["properties"] = {{"when", described(formula, "The rule acts as this becomes true")},
                        {"while", described(formula, "The rule acts at every step at which this is true")},
                        {"set", described(map_of(formula), "A formula for each variable or THING.KEY")},
                        {"do", described(list_of(action_entry(formula)), "Further actions, in order")},
                        {"enabled", of_type("boolean")}};
  rule["oneOf"] = Json::array({Json{{"required", {"when"}}}, Json{{"required", {"while"}}}});
  Json challenge = object_with({});
  challenge["properties"] = {
      {"goal", of_type("string")},
      {"box", described(map_of({{"type", "integer"}, {"minimum", 1}}), "How many there are of each part or connector")},
      {"locked", of_type("boolean")},
      {"placed", list_of(object_of<GroupDef>())}};
  Json part{{"type", "object"}, {"required", {"name"}}};
  for_each_list([&](auto list) {
    const std::string key(list.key);
    part["properties"][key] = {{"$ref", "#/properties/" + key}};
  });
  VariableDef variable;
  const Json start{{"type", {"number", "boolean"}}};
  return {{"variables", described(map_of(any_of(start, object_with(internal::variable_fields(variable)))),
                                  "Names with their starting numbers")},
          {"rules", list_of(rule)},
          {"parts", described(list_of(part), "Small scenes to spawn or to offer")},
          {"challenge", challenge},
          {"seed", described(Describe{}.of<std::uint32_t>(), "Of random() in formulas")},
          {"rule_state", described(of_type("object"), "How far the rules of a saved run have got")}};
}

}  // namespace

std::string scene_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Mulli scene"}};
  schema.update(object_of<SceneInfo>());
  Json& keys = schema["properties"];
  keys["mulli"] = {{"const", 1}, {"description", "The version of the format"}};
  keys["$schema"] = {{"type", "string"}, {"description", "Where an editor finds this schema"}};
  keys["world"] = with_start(object_of<WorldDef>());
  SceneInfo info;
  keys.update(object_with(referring_fields(info))["properties"]);
  std::string name;
  Shape shape;
  keys["shapes"] = list_of(object_with({{"name", &name, "", {}, "Unique among the shapes", Field::kRequired},
                                        {"shape", &shape, "", {}, "What the name stands for", Field::kRequired}}));
  keys["models"] = list_of(model_entry());
  keys["textures"] =
      list_of(object_with({{"name", &name, "", {}, "Unique among the textures", Field::kRequired},
                           {"data", &name, "", {}, "A PNG or JPEG file as a data: URI", Field::kRequired}}));
  for_each_list([&]<class List>(List list) {
    keys[std::string(list.key)] = list_of(with_start(object_of<typename List::Def>()));
  });
  keys["controls"] = list_of(object_of<ControlDef>());
  keys.update(rule_keys());
  schema["required"].push_back("mulli");
  const Json place{{"type", "object"},
                   {"additionalProperties", Describe{}.of<std::uint32_t>()},
                   {"minProperties", 1},
                   {"maxProperties", 1}};
  Json channels = Describe{}.of<Color>();
  bound(channels, "minimum", 0);
  bound(channels, "maximum", 1);
  schema["definitions"] = {{"reference", any_of(of_type("string"), place)},
                           {"color", any_of({{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}}, channels)},
                           {"shape", one_of_shapes(Shape{})},
                           {"convex", one_of_shapes(ConvexShape{})}};
  return schema.dump(2);
}

}  // namespace mulli::app
