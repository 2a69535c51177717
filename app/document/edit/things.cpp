#include "document/edit/things.hpp"

#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace mulli::app {

Thing owner(const Target& target) {
  return std::visit(Overloaded{[](ClothPoint point) { return Thing(point.cloth); }, [](auto id) { return Thing(id); }},
                    target);
}

Thing top_level(const World& world, const Thing& thing) {
  if (const ParticleId* particle = std::get_if<ParticleId>(&thing)) {
    for (const AggregateId id : world.all<AggregateId>()) {
      if (std::ranges::count(world.get(id).particles, *particle) > 0) return id;
    }
  }
  return thing;
}

std::set<Thing> top_level_things(const World& world, const std::vector<Thing>& things) {
  std::map<Thing, Thing> whole;
  for (const AggregateId id : world.all<AggregateId>()) {
    for (const ParticleId particle : world.get(id).particles) whole[particle] = id;
  }
  std::set<Thing> top_levels;
  for (const Thing& thing : things) {
    if (!is_one_of<JointId, LinkId, GearId>(thing)) top_levels.insert(whole.contains(thing) ? whole[thing] : thing);
  }
  return top_levels;
}

BodyId parent_body(const World& world, const Thing& thing) {
  const auto mount = [&](auto id) {
    if constexpr (requires { world.get(id).body; }) return world.get(id).body;
    return BodyId{};
  };
  return std::visit(mount, thing);
}

std::vector<Thing> driven_by(const ControlDef& control) {
  std::vector<Thing> things{control.joint, control.thruster, control.emitter, control.character, control.link};
  std::erase_if(things, [](const Thing& thing) { return thing == null_like(thing); });
  return things;
}

std::vector<Thing> parts_of(const World& world, AggregateId id) {
  std::vector<Thing> parts;
  std::map<LinkEnd, std::size_t> order;
  for (const ParticleId particle : world.get(id).particles) {
    order[particle] = parts.size();
    parts.emplace_back(particle);
  }
  std::vector<std::tuple<std::size_t, std::size_t, LinkId>> links;
  for (const LinkId link : world.all<LinkId>()) {
    const LinkDef def = world.get(link);
    if (order.contains(def.a) && order.contains(def.b)) links.emplace_back(order[def.a], order[def.b], link);
  }
  std::ranges::sort(links);
  for (const auto& link : links) parts.emplace_back(std::get<LinkId>(link));
  return parts;
}

std::vector<Thing> with_particles(const World& world, const std::set<Thing>& things) {
  std::set<Thing> found = things;
  for (const Thing& thing : things) {
    if (const AggregateId* id = std::get_if<AggregateId>(&thing)) {
      found.erase(thing);
      for (const ParticleId particle : world.get(*id).particles) found.insert(particle);
    }
  }
  return {found.begin(), found.end()};
}

std::optional<Thing> thing_named(const World& world, const std::string& name) {
  if (name.empty()) return std::nullopt;
  for (const Thing& thing : all_things(world)) {
    if (name_of(world, thing) == name) return thing;
  }
  return std::nullopt;
}

std::string kind_of(const World& world, const Thing& thing) {
  if (const BodyId* body = std::get_if<BodyId>(&thing))
    return std::string(kShapeWords.at(world.get(*body).shape.index()));
  std::string kind(noun_of(thing));
  with_fields(world, thing, [&](const std::vector<Field>& all) {
    const Field* type = find_field(all, "type");
    if (type != nullptr) kind = std::get<Choice>(type->value).words[*std::get<Choice>(type->value).value];
  });
  std::ranges::replace(kind, '_', ' ');
  return kind == "ball" || kind == "weld" ? kind + " joint" : kind;
}

std::string label_of(const World& world, const Thing& thing) {
  if (std::string name = name_of(world, thing); !name.empty()) return name;
  return kind_of(world, thing) + " " + std::to_string(std::visit([](auto id) { return id.index; }, thing));
}

std::vector<std::string> runaway_warnings(const World& world) {
  std::vector<std::string> warnings;
  for (const Runaway& runaway : world.events().frozen) {
    const Thing thing = std::visit([](auto id) { return Thing(id); }, runaway);
    if (!contains(world, thing)) continue;
    const char* outcome = std::holds_alternative<MatterId>(thing) ? "in part removed"
                          : std::holds_alternative<HairId>(thing) ? "grown again"
                                                                  : "frozen";
    warnings.push_back('"' + label_of(world, thing) + "\" flew beyond 100 km or past any sensible speed, and was " +
                       outcome);
  }
  return warnings;
}

std::vector<std::string> shell_warnings(const World& world) {
  std::vector<std::string> warnings;
  for (const BodyId id : world.all<BodyId>()) {
    const BodyDef body = world.get_shared(id);
    if (body.type == BodyType::Static || internal::prepare_to_move(body.shared_shape).shell == 0) continue;
    warnings.push_back("the mesh of " + label_of(world, id) + " is open, so it is a thin shell, 1% of its size thick");
  }
  return warnings;
}

const Field* position_field(const std::vector<Field>& among) {
  for (const Field& field : among) {
    if (std::holds_alternative<glm::dvec3*>(field.value) && !field.is(Field::kUnread)) return &field;
  }
  return nullptr;
}

std::any value_of(const Field& field) {
  return std::visit(Overloaded{[](Choice choice) { return std::any(*choice.value); },
                               [](const auto* value) { return std::any(*value); }},
                    field.value);
}

bool assign(const std::vector<Field>& among, const std::string& key, const std::any& value) {
  const Field* field = find_field(among, key);
  const auto copy = [&]<class T>(T* out) {
    const T* given = std::any_cast<T>(&value);
    if (given != nullptr) *out = *given;
    return given != nullptr;
  };
  return field != nullptr &&
         std::visit(Overloaded{[&](Choice choice) { return copy(choice.value); }, copy}, field->value);
}

Scene copy_scene(const Snapshot& world, const SceneInfo& info) {
  Scene scene{info};
  scene.world.restore(world);
  return scene;
}

std::size_t snapshot_bytes(const World& world) {
  constexpr std::size_t kForWorld = 16384;
  constexpr std::size_t kForThing = 1024;
  constexpr std::size_t kForContact = 256;
  constexpr std::size_t kForClothPoint = 256;
  constexpr std::size_t kForHairPoint = 64;
  constexpr std::size_t kForEffect = 48;
  std::size_t bytes = kForWorld + kForThing * all_things(world).size() + kForContact * world.stats().contacts;
  for (const ClothId id : world.all<ClothId>()) bytes += kForClothPoint * world.points(id).size();
  for (const MatterId id : world.all<MatterId>()) bytes += kForThing * world.points(id).size();
  for (const HairId id : world.all<HairId>()) bytes += kForHairPoint * world.points(id).size();
  for (const EmitterId id : world.all<EmitterId>()) {
    const EffectView view = world.effects(id);
    const std::size_t extras =
        view.mass.size() + view.spin.size() + view.shade.size() + 3 * kTrailPoints * view.trail[0][0].size();
    // 5 bytes for a float allows for spare capacity.
    bytes += kForEffect * view.x.size() + 5 * extras + view.stains.size_bytes();
  }
  return bytes;
}

}  // namespace mulli::app
