#include "scene/info_reader.hpp"

#include "core/limits.hpp"
#include "scene/names.hpp"
#include "world/checks.hpp"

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

void check_camera(const ValueReader& reader, const CameraDef& camera) {
  constexpr double kFarthestView = 100 * kFarthest;
  const Json& entry = *reader.root().find("camera");
  reader.blaming(entry, [&] {
    check_vector("eye", camera.eye, kFarthestView);
    check_vector("target", camera.target, kFarthestView);
  });
  if (camera.eye == camera.target) reader.fail(entry, "the eye and the target are the same point");
}

void check_overlays(const ValueReader& reader, OverlayDef overlays) {
  for (const Field& field : fields(overlays)) {
    const auto* size = std::get_if<float*>(&field.value);
    if (size != nullptr && (**size < 0.001F || **size > 1000))
      reader.fail(*reader.root().find("overlays")->find(field.key), "must be from 0.001 to 1000");
  }
}

World read_world(const ValueReader& reader) {
  const Json* entry = reader.root().find("world");
  if (entry == nullptr) return World();
  WorldDef def;
  reader.read_object(*entry, fields(def));
  return reader.blaming(*entry, [&] { return World(def); });
}

ControlDef read_control(const ValueReader& reader, const World& world, const Json& entry) {
  ControlDef def;
  reader.read_object(entry, fields(def));
  const bool drives = def.motor_speed || def.motor_force || def.rest;
  if (!def.joint && (drives || (def.tilt == glm::vec3(0) && !def.thruster && !def.emitter)))
    reader.fail(entry, R"(it needs a "joint", or only a "tilt", a "thruster" or an "emitter")");
  if (!def.joint) return def;
  const JointType type = world.get(def.joint).type;
  if (type != JointType::Hinge && type != JointType::Slider) {
    reader.fail(entry, Error("joint", "only a hinge or a slider can be driven"));
  }
  if (def.motor_force.value_or(0) < 0) reader.fail(entry, Error("motor_force", "must not be negative"));
  return def;
}

}  // namespace

Scene read_header(const ValueReader& reader) {
  check_version(reader);
  std::vector<std::string_view> others{"mulli", "world", "controls", "$schema"};
  for_each_list([&](auto list) { others.push_back(list.key); });
  SceneInfo info;
  reader.read_object(reader.root(), fields(info), others);
  if (info.camera) check_camera(reader, *info.camera);
  if (info.daylight < 0 || info.daylight > 1) reader.fail(*reader.root().find("daylight"), "must be from 0 to 1");
  check_overlays(reader, info.overlays);
  return {info, read_world(reader)};
}

std::vector<ControlDef> read_controls(const ValueReader& reader, const World& world) {
  std::vector<ControlDef> controls;
  for (const Json& entry : reader.entries("controls")) controls.push_back(read_control(reader, world, entry));
  return controls;
}

}  // namespace mulli::scene
