#include "scene/load.hpp"

#include "inspect/access.hpp"
#include "scene/definition.hpp"
#include "scene/info_reader.hpp"
#include "scene/limit_check.hpp"
#include "scene/names.hpp"
#include "scene/rules/rule_reader.hpp"

#include <mulli/fields.hpp>
#include <mulli/internal/add_scene.hpp>
#include <mulli/internal/rule_runner.hpp>
#include <mulli/internal/saved_run.hpp>
#include <mulli/internal/things.hpp>

#include <array>
#include <type_traits>
#include <utility>

namespace mulli {
namespace {

using scene::Json;

/// Adds the objects of a scene's lists to a world.
class Loader {
 public:
  explicit Loader(scene::ValueReader& reader) : reader_(reader), limit_check_(reader) {}

  std::vector<Thing> add_objects(World& world, const glm::dvec3& offset) {
    for (const Json& entry : reader_.entries("shapes")) {
      limit_check_.count_shape(entry);
      reader_.define_shape(entry);
    }
    for (const Json& entry : reader_.entries("textures")) reader_.define_texture(entry);
    for (const Json& entry : reader_.entries("models")) reader_.define_model(entry);
    limit_check_.count_ahead(world.settings().planar);
    const auto count = [&](const char* key) { return reader_.entries(key).size(); };
    WorldAccess::reserve(world, count("bodies"), count("particles"), count("joints"), count("links"));
    for_each_list([&]<class List>(List) {
      for (const auto id : world.all<typename List::Id>()) names_.take(scene::definition_of(world, id).name);
    });
    std::vector<Thing> added;
    for_each_list([&]<class List>(List list) {
      reader_.defer_references_from(Thing(typename List::Id{}).index());
      for (const Json& entry : reader_.entries(list.key))
        added.push_back(add<typename List::Def>(world, entry, offset));
    });
    reader_.defer_references_from(std::variant_size_v<Thing>);
    for (const std::function<void()>& finish : deferred_) finish();
    return added;
  }

  /// Removes the things that do not exist at the reader's moment, and returns their handles. They were added so that
  /// every reference can be read, and so that each thing has the same handle at both moments.
  std::vector<Thing> remove_absent(World& world) const {
    for (const Thing& thing : absent_) internal::remove_if_present(world, thing);
    return absent_;
  }

 private:
  template <class Def>
  void read_fields(const Json& entry, Def& def) const {
    reader_.read_object(entry, fields(def));
  }

  /// A body that names its shape shares it, where the reader would copy it.
  void read_fields(const Json& entry, BodyDef& def) const {
    constexpr std::array<std::string_view, 1> kShapeKey{"shape"};
    std::vector<Field> known = fields(def);
    const Json* shape = entry.find("shape");
    if (shape == nullptr || shape->kind != Json::Kind::Text) return reader_.read_object(entry, known);
    def.shared_shape = reader_.named_shape(*shape);
    std::erase_if(known, [](const Field& field) { return field.key == "shape"; });
    reader_.read_object(entry, known, kShapeKey);
  }

  template <class Def>
  Def read(const Json& entry, const glm::dvec3& offset) const {
    Def def;
    read_fields(entry, def);
    if (offset != glm::dvec3(0)) scene::move_by(def, offset);
    return def;
  }

  /// An entry that refers to its own list or a later one is read again once every object has been added.
  template <class Def, class IdType>
  void finish_later(World& world, const Json& entry, const glm::dvec3& offset, IdType id) {
    deferred_.push_back([this, &world, &entry, offset, id] {
      Def def = read<Def>(entry, offset);
      def.name = world.get(id).name;
      reader_.with_location(entry, [&] { world.set(id, def); });
    });
  }

  template <class Def>
  Thing add(World& world, const Json& entry, const glm::dvec3& offset) {
    Def def = read<Def>(entry, offset);
    if constexpr (std::is_same_v<Def, BodyDef>) limit_check_.count_solid(entry, def);
    if constexpr (std::is_same_v<Def, HairDef>)
      limit_check_.count_roots(entry, def, *world.get_shared(def.body).shared_shape);
    if constexpr (std::is_same_v<Def, JointDef>) {
      if (def.frames &&
          (entry.find("anchor") != nullptr || entry.find("axis") != nullptr || entry.find("y_axis") != nullptr))
        reader_.fail(entry, R"(give either "frames", or an "anchor" and an "axis", not both)");
    }
    const auto id = reader_.with_location(entry, [&] { return world.add(def); });
    reader_.register_object(entry, def.name, id);
    if (reader_.marks().absent.contains(&entry)) absent_.emplace_back(id);
    if (reader_.take_deferred()) finish_later<Def>(world, entry, offset, id);
    if constexpr (std::is_same_v<Def, AggregateDef>) {
      if (def.particles.empty()) register_members(world, entry, id);
    }
    // Renaming it afterwards lets an aggregate rename its particles too.
    if (std::string name = names_.take(def.name); name != def.name) {
      def = scene::definition_of(world, id);
      def.name = std::move(name);
      world.set(id, def);
    }
    return id;
  }

  void register_members(const World& world, const Json& entry, AggregateId id) {
    for (const ParticleId member : world.get(id).particles)
      reader_.register_name(entry, world.get(member).name, member);
  }

  scene::ValueReader& reader_;
  scene::SceneLimitCheck limit_check_;
  scene::UniqueNames names_;
  std::vector<std::function<void()>> deferred_;
  std::vector<Thing> absent_;
};

struct LoadedMoment {
  Scene scene;
  std::vector<Thing> absent;
  bool has_start = false;
};

LoadedMoment load_moment(const SceneSource& source, const scene::Limits& limits, scene::Moment moment) {
  scene::ValueReader reader(source, limits, moment);
  Scene scene = read_header(reader);
  Loader loader(reader);
  loader.add_objects(scene.world, glm::dvec3(0));
  read_referring_info(reader, scene.world, scene.info);
  finish_rules(reader, scene);
  std::vector<Thing> absent = loader.remove_absent(scene.world);
  return {std::move(scene), std::move(absent), reader.marks().has_start};
}

}  // namespace

Scene scene::load_within(const SceneSource& source, const Limits& limits) {
  return load_moment(source, limits, Moment::Saved).scene;
}

internal::SavedRun scene::load_run_within(const SceneSource& source, const Limits& limits) {
  LoadedMoment saved = load_moment(source, limits, Moment::Saved);
  internal::SavedRun run{std::move(saved.scene)};
  if (!saved.has_start) return run;
  LoadedMoment start = load_moment(source, limits, Moment::Start);
  WorldAccess::count_time_from(run.moment.world, start.scene.world.settings().clock);
  if (std::shared_ptr<const RuleState>& state = run.moment.info.rule_state) {
    auto restamped = std::make_shared<RuleState>(*state);
    restamped->step = run.moment.world.step_count();
    state = std::move(restamped);
  }
  run.start = {std::move(start.scene)};
  for (const Thing& thing : start.absent) run.start->handles[thing] = internal::null_like(thing);
  return run;
}

internal::SavedRun internal::load_run(const SceneSource& source) { return scene::load_run_within(source, {}); }

Scene load_scene_start(const SceneSource& source) { return load_moment(source, {}, scene::Moment::Start).scene; }

Scene load_scene(const SceneSource& source) { return scene::load_within(source, {}); }

SceneInfo load_scene_info(const SceneSource& source) { return read_header(scene::ValueReader(source, {})).info; }

std::vector<Thing> internal::add_scene_in_place(Scene& scene, const SceneSource& source, const glm::dvec3& offset) {
  scene::ValueReader reader(source, {});
  const SceneInfo header = read_header(reader).info;
  Loader loader(reader);
  std::vector<Thing> added = loader.add_objects(scene.world, offset);
  SceneInfo info;
  read_referring_info(reader, scene.world, info);
  append_rules(reader, header, scene);
  for (const ControlDef& control : info.controls) {
    if (control.joint || control.thruster || control.emitter || control.character || control.link)
      scene.info.controls.push_back(control);
  }
  scene::UniqueNames group_names;
  for (const GroupDef& group : scene.info.groups) group_names.take(group.name);
  for (GroupDef& group : info.groups) {
    group.name = group_names.take(group.name);
    scene.info.groups.push_back(std::move(group));
  }
  if (!loader.remove_absent(scene.world).empty())
    std::erase_if(added, [&](const Thing& thing) { return !contains(scene.world, thing); });
  return added;
}

std::vector<Thing> add_scene(Scene& scene, const SceneSource& source, const glm::dvec3& offset) {
  const Snapshot world = scene.world.snapshot();
  try {
    return internal::add_scene_in_place(scene, source, offset);
  } catch (...) {
    scene.world.restore(world);
    throw;
  }
}

}  // namespace mulli
