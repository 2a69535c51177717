#include "scene/info_reader.hpp"

#include <mulli/internal/info_checks.hpp>
#include "scene/names.hpp"
#include "scene/rules/rule_reader.hpp"

namespace mulli::scene {
namespace {

void check_version(const ValueReader& reader) {
  const Json* version = reader.root().find("mulli");
  const std::string current = std::to_string(kFormatVersion);
  if (version == nullptr) {
    reader.fail(reader.root(), R"(this is not a scene: a scene is an object with "mulli": )" + current);
  }
  if (version->kind == Json::Kind::Number && version->number == kFormatVersion) return;
  const bool newer = version->number > kFormatVersion;
  reader.fail(*version, newer ? "the file is from a newer Mulli; this one reads format version " + current
                              : "expected the format version, which is the number " + current);
}

World read_world(const ValueReader& reader) {
  const Json* entry = reader.root().find("world");
  if (entry == nullptr) return World();
  WorldDef def;
  reader.read_object(*entry, fields(def));
  return reader.with_location(*entry, [&] { return World(def); });
}

ControlDef read_control(const ValueReader& reader, const World& world, const Json& entry) {
  ControlDef def;
  reader.read_object(entry, fields(def));
  reader.with_location(entry, [&] { internal::check_control(def); });
  if (def.joint && !internal::can_be_driven(world.get(def.joint).type))
    reader.fail(entry, Error("joint", "only a hinge, a slider or a wheel can be driven"));
  if (def.link && !internal::can_be_driven(world.get(def.link)))
    reader.fail(entry, Error("link", "only a cable that is no muscle has a winch"));
  if (def.character && !world.get_shared(def.character).character.enabled)
    reader.fail(entry, Error("character", R"(that body needs "character": true)"));
  return def;
}

}  // namespace

Scene read_header(const ValueReader& reader) {
  check_version(reader);
  std::vector<std::string_view> others{"mulli", "world", "shapes", "models", "textures", "controls", "$schema"};
  for_each_list([&](auto list) { others.push_back(list.key); });
  others.insert(others.end(), kRuleKeys.begin(), kRuleKeys.end());
  SceneInfo info;
  for (const Field& field : referring_fields(info)) others.push_back(field.key);
  reader.read_object(reader.root(), fields(info), others);
  reader.with_location(reader.root(), [&] { internal::check_info(info); });
  read_rules(reader, info);
  return {info, read_world(reader)};
}

void read_referring_info(const ValueReader& reader, const World& world, SceneInfo& info) {
  for (const Json& entry : reader.entries("controls")) info.controls.push_back(read_control(reader, world, entry));
  for (const Field& field : referring_fields(info)) {
    if (const Json* value = reader.root().find(field.key)) reader.read_field(*value, field);
  }
  reader.with_location(reader.root(), [&] { internal::check_info(info); });
}

}  // namespace mulli::scene
