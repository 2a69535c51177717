#include "scene/load.hpp"

#include <mulli/fields.hpp>
#include "core/limits.hpp"
#include "scene/census.hpp"
#include "scene/names.hpp"
#include "scene/value_reader.hpp"
#include "world/checks.hpp"

#include <type_traits>
#include <utility>

namespace mulli {
namespace {

using scene::Json;

/// A definition's own double-precision vectors are its places in the world.
template <class Def>
void move_by(Def& def, const glm::dvec3& offset) {
  for (const Field& field : fields(def)) {
    if (glm::dvec3* const* place = std::get_if<glm::dvec3*>(&field.value)) **place += offset;
  }
  if constexpr (std::is_same_v<Def, JointDef>) {
    if (def.frames && !def.b) def.frames->b.position += offset;
  }
}

class Loader {
 public:
  Loader(const SceneSource& source, const scene::Limits& limits)
      : limits_(limits), reader_(source, limits_), census_(reader_, limits_) {}

  /// Everything but the lists.
  Scene read_header() const {
    check_version();
    std::vector<std::string_view> others{"mulli", "world", "controls", "$schema"};
    for_each_list([&](auto list) { others.push_back(list.key); });
    SceneInfo info;
    reader_.read_object(reader_.root(), fields(info), others);
    if (info.camera) check_camera(*info.camera);
    if (info.daylight < 0 || info.daylight > 1) reader_.fail(*reader_.root().find("daylight"), "must be from 0 to 1");
    check_overlays(info.overlays);
    return {info, read_world()};
  }

  std::vector<Thing> add_things(World& world, const glm::dvec3& offset) {
    census_.count_ahead(world.settings().planar);
    for_each_list([&]<class List>(List) {
      for (const auto id : world.all<typename List::Id>()) names_.take(world.get(id).name);
    });
    std::vector<Thing> added;
    for_each_list([&]<class List>(List list) {
      reader_.put_off_from(Thing(typename List::Id{}).index());
      for (const Json& entry : reader_.entries(list.key))
        added.push_back(add<typename List::Def>(world, entry, offset));
    });
    reader_.put_off_from(std::variant_size_v<Thing>);
    for (const std::function<void()>& finish : unfinished_) finish();
    return added;
  }

  std::vector<ControlDef> read_controls(const World& world) const {
    std::vector<ControlDef> controls;
    for (const Json& entry : reader_.entries("controls")) controls.push_back(read_control(world, entry));
    return controls;
  }

 private:
  void check_version() const {
    const Json* version = reader_.root().find("mulli");
    const std::string current = std::to_string(scene::kFormatVersion);
    if (version == nullptr) {
      reader_.fail(reader_.root(), R"(this is not a scene: a scene is an object with "mulli": )" + current);
    }
    if (version->kind == Json::Kind::Number && version->number == scene::kFormatVersion) return;
    const bool newer = version->number > scene::kFormatVersion;
    reader_.fail(*version, newer ? "the file is from a newer Mulli; this one reads format version " + current
                                 : "expected the format version, which is the number " + current);
  }

  void check_camera(const CameraDef& camera) const {
    constexpr double kFarthestView = 100 * kFarthest;
    const Json& entry = *reader_.root().find("camera");
    reader_.blaming(entry, [&] {
      check_vector("eye", camera.eye, kFarthestView);
      check_vector("target", camera.target, kFarthestView);
    });
    if (camera.eye == camera.target) reader_.fail(entry, "the eye and the target are the same point");
  }

  void check_overlays(OverlayDef overlays) const {
    for (const Field& field : fields(overlays)) {
      const auto* size = std::get_if<float*>(&field.value);
      if (size != nullptr && (**size < 0.001F || **size > 1000))
        reader_.fail(*reader_.root().find("overlays")->find(field.key), "must be from 0.001 to 1000");
    }
  }

  World read_world() const {
    const Json* entry = reader_.root().find("world");
    if (entry == nullptr) return World();
    WorldDef def;
    reader_.read_object(*entry, fields(def));
    return reader_.blaming(*entry, [&] { return World(def); });
  }

  template <class Def>
  Def read(const Json& entry, const glm::dvec3& offset) const {
    Def def;
    reader_.read_object(entry, fields(def));
    if (offset != glm::dvec3(0)) move_by(def, offset);
    return def;
  }

  /// An entry that refers to its own list or a later one is read again when all are there.
  template <class Def, class IdType>
  void finish_later(World& world, const Json& entry, const glm::dvec3& offset, IdType id) {
    unfinished_.push_back([this, &world, &entry, offset, id] {
      Def def = read<Def>(entry, offset);
      def.name = world.get(id).name;
      reader_.blaming(entry, [&] { world.set(id, def); });
    });
  }

  template <class Def>
  Thing add(World& world, const Json& entry, const glm::dvec3& offset) {
    Def def = read<Def>(entry, offset);
    if constexpr (std::is_same_v<Def, HairDef>) census_.count_roots(entry, def, world.get(def.body).shape);
    const auto id = reader_.blaming(entry, [&] { return world.add(def); });
    reader_.remember(entry, def.name, id);
    if (reader_.has_put_off()) finish_later<Def>(world, entry, offset, id);
    if constexpr (std::is_same_v<Def, AggregateDef>) {
      if (def.particles.empty()) remember_members(world, entry, id);
    }
    // Renaming it afterwards lets an aggregate rename its particles too.
    if (std::string name = names_.take(def.name); name != def.name) {
      def = world.get(id);
      def.name = std::move(name);
      world.set(id, def);
    }
    return id;
  }

  void remember_members(const World& world, const Json& entry, AggregateId id) {
    for (const ParticleId member : world.get(id).particles)
      reader_.remember_name(entry, world.get(member).name, member);
  }

  ControlDef read_control(const World& world, const Json& entry) const {
    ControlDef def;
    reader_.read_object(entry, fields(def));
    const bool drives = def.motor_speed || def.motor_force || def.rest;
    if (!def.joint && (drives || (def.tilt == glm::vec3(0) && !def.thruster && !def.emitter)))
      reader_.fail(entry, R"(it needs a "joint", or only a "tilt", a "thruster" or an "emitter")");
    if (!def.joint) return def;
    const JointType type = world.get(def.joint).type;
    if (type != JointType::Hinge && type != JointType::Slider) {
      reader_.fail(entry, Error("joint", "only a hinge or a slider can be driven"));
    }
    if (def.motor_force.value_or(0) < 0) reader_.fail(entry, Error("motor_force", "must not be negative"));
    return def;
  }

  scene::Limits limits_;
  scene::ValueReader reader_;
  scene::Census census_;
  scene::UniqueNames names_;
  std::vector<std::function<void()>> unfinished_;
};

}  // namespace

Scene scene::load_within(const SceneSource& source, const Limits& limits) {
  Loader loader(source, limits);
  Scene scene = loader.read_header();
  loader.add_things(scene.world, glm::dvec3(0));
  scene.info.controls = loader.read_controls(scene.world);
  return scene;
}

Scene load_scene(const SceneSource& source) { return scene::load_within(source, {}); }

SceneInfo load_scene_info(const SceneSource& source) { return Loader(source, {}).read_header().info; }

std::vector<Thing> add_scene(Scene& scene, const SceneSource& source, const glm::dvec3& offset) {
  Loader loader(source, {});
  loader.read_header();
  const Snapshot world = scene.world.snapshot();
  try {
    std::vector<Thing> added = loader.add_things(scene.world, offset);
    for (const ControlDef& control : loader.read_controls(scene.world)) {
      if (control.joint || control.thruster || control.emitter) scene.info.controls.push_back(control);
    }
    return added;
  } catch (...) {
    scene.world.restore(world);
    throw;
  }
}

}  // namespace mulli
