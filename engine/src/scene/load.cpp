#include "scene/load.hpp"

#include "scene/info_reader.hpp"
#include "scene/limit_check.hpp"
#include "scene/names.hpp"

#include <mulli/fields.hpp>
#include <mulli/internal/add_scene.hpp>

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

/// Builds the things of a scene's lists.
class Loader {
 public:
  explicit Loader(scene::ValueReader& reader) : reader_(reader), census_(reader) {}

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

 private:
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
    if constexpr (std::is_same_v<Def, JointDef>) {
      if (def.frames && (entry.find("anchor") != nullptr || entry.find("axis") != nullptr))
        reader_.fail(entry, R"(give either "frames", or an "anchor" and an "axis", not both)");
    }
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

  scene::ValueReader& reader_;
  scene::SceneLimitCheck census_;
  scene::UniqueNames names_;
  std::vector<std::function<void()>> unfinished_;
};

}  // namespace

Scene scene::load_within(const SceneSource& source, const Limits& limits) {
  ValueReader reader(source, limits);
  Scene scene = read_header(reader);
  Loader(reader).add_things(scene.world, glm::dvec3(0));
  scene.info.controls = read_controls(reader, scene.world);
  return scene;
}

Scene load_scene(const SceneSource& source) { return scene::load_within(source, {}); }

SceneInfo load_scene_info(const SceneSource& source) { return read_header(scene::ValueReader(source, {})).info; }

std::vector<Thing> internal::add_scene_in_place(Scene& scene, const SceneSource& source, const glm::dvec3& offset) {
  scene::ValueReader reader(source, {});
  read_header(reader);
  std::vector<Thing> added = Loader(reader).add_things(scene.world, offset);
  for (const ControlDef& control : read_controls(reader, scene.world)) {
    if (control.joint || control.thruster || control.emitter) scene.info.controls.push_back(control);
  }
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
