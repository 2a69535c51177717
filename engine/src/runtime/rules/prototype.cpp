#include "runtime/rules/prototype.hpp"

#include "inspect/access.hpp"
#include "runtime/thing_size.hpp"
#include "scene/definition.hpp"

#include <mulli/internal/bounds.hpp>
#include <mulli/internal/quantities.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace mulli::internal {
namespace {

std::vector<Thing> with_members(const World& world, const Thing& thing) {
  const auto* aggregate = std::get_if<AggregateId>(&thing);
  if (aggregate == nullptr) return {thing};
  const WorldState& state = WorldAccess::state(world);
  const std::vector<ParticleId> particles = world.get(*aggregate).particles;
  const std::set<LinkEnd> ends(particles.begin(), particles.end());
  std::set<Thing> all(particles.begin(), particles.end());
  all.insert(thing);
  for (const ParticleId particle : particles) {
    for (const std::uint32_t slot : state.details[particle.index].links) {
      const LinkDef& link = state.links[slot].def;
      if (ends.contains(link.a) && ends.contains(link.b)) all.insert(state.links.id<LinkId>(slot));
    }
  }
  return {all.begin(), all.end()};
}

/// An emitter or a field starts afresh, so that a burst happens again. Matter keeps the grains that it has, and no more
/// can be poured into it.
template <class Def>
Def as_copied(Def def) {
  def.name.clear();
  def.user_data = 0;
  if constexpr (requires { def.clock; }) def.clock = 0;
  if constexpr (std::is_same_v<Def, MatterDef>) def.cap = std::max<std::uint32_t>(def.points.size(), 1);
  return def;
}

/// The particles and links of an aggregate are counted by themselves.
double size_of_copy(const Definition& definition, bool planar) {
  if (std::holds_alternative<AggregateDef>(definition)) return 1;
  return std::visit([&](const auto& def) { return thing_size(def, planar); }, definition);
}

Definition copy_of(const World& world, const Thing& thing) {
  return std::visit([&](auto id) { return Definition(as_copied(scene::definition_of(world, id))); }, thing);
}

template <class Def>
void launch(Def& def, const glm::dvec3& offset, const std::optional<glm::vec3>& velocity) {
  scene::move_by(def, offset);
  if constexpr (std::is_same_v<Def, JointDef>) def.found.reset();
  if (!velocity) return;
  if constexpr (requires { def.velocity; }) def.velocity = *velocity;
  if constexpr (requires { def.velocities; }) def.velocities.assign(def.points.size(), *velocity);
}

}  // namespace

Prototype::Prototype(const World& part) { take(part, all_things(part)); }

Prototype::Prototype(const World& world, const Thing& thing) { take(world, with_members(world, thing)); }

void Prototype::take(const World& world, const std::vector<Thing>& things) {
  std::vector<Thing> placed;
  for (const Thing& thing : things) {
    size_ += size_of_copy(things_.emplace_back(thing, copy_of(world, thing)).second, world.settings().planar);
    if (as_solid(thing) || is_one_of<ClothId, MatterId>(thing)) placed.push_back(thing);
  }
  if (placed.size() == 1 && as_solid(placed.front())) {
    centre_ = world.position(as_solid(placed.front()).value());
  } else if (!things.empty()) {
    centre_ = bounds_of(world, placed.empty() ? things : placed).centre();
  }
}

// A thing may refer to one that is added after it. That reference is null at first, and is set once all are there.
std::vector<Thing> Prototype::spawn(World& world, const glm::dvec3& position,
                                    const std::optional<glm::vec3>& velocity) const {
  std::map<Thing, Thing> copies;
  for (const auto& entry : things_) copies[entry.first] = null_like(entry.first);
  bool incomplete = false;
  const auto definition_for = [&](const Definition& original) {
    Definition definition = original;
    std::visit([&](auto& def) { launch(def, position - centre_, velocity); }, definition);
    incomplete = false;
    for (const Field& field : fields_of(definition)) {
      map_references(field.value, [&](const Thing& thing) {
        const auto copy = copies.find(thing);
        incomplete = incomplete || (copy != copies.end() && copy->second == null_like(thing));
        return copy != copies.end() ? copy->second : thing;
      });
    }
    return definition;
  };
  std::vector<Thing> added;
  std::vector<std::size_t> to_finish;
  try {
    for (const auto& [thing, original] : things_) {
      added.push_back(copies[thing] = create(world, definition_for(original)));
      if (incomplete) to_finish.push_back(added.size() - 1);
    }
    for (const std::size_t index : to_finish) redefine(world, added[index], definition_for(things_[index].second));
  } catch (const Error&) {
    for (const Thing& thing : added) remove_if_present(world, thing);
    throw;
  }
  return added;
}

double spawned_size(const World& world, const Thing& thing) {
  return size_of_copy(copy_of(world, thing), world.settings().planar);
}

}  // namespace mulli::internal
