#include "document/things.hpp"

#include <algorithm>

namespace mulli::app {

std::vector<Thing> all_things(const World& world) {
  std::vector<Thing> things;
  for_each_list([&]<class List>(List) {
    for (const auto id : world.all<typename List::Id>()) things.emplace_back(id);
  });
  return things;
}

bool contains(const World& world, const Thing& thing) {
  return std::visit([&](auto id) { return world.contains(id); }, thing);
}

Thing owner(const Target& target) {
  return std::visit(Overloaded{[](ClothPoint point) { return Thing(point.cloth); }, [](auto id) { return Thing(id); }},
                    target);
}

std::string name_of(const World& world, const Thing& thing) {
  return std::visit([&](auto id) { return world.get(id).name; }, thing);
}

std::string_view noun_of(const Thing& thing) {
  std::string_view noun;
  for_each_list([&]<class List>(List list) {
    if (std::holds_alternative<typename List::Id>(thing)) noun = list.noun;
  });
  return noun;
}

std::string label_of(const World& world, const Thing& thing) {
  if (std::string name = name_of(world, thing); !name.empty()) return name;
  return std::string(noun_of(thing)) + " " + std::to_string(std::visit([](auto id) { return id.index; }, thing));
}

void with_fields(const World& world, const Thing& thing, const std::function<void(const std::vector<Field>&)>& use) {
  std::visit(
      [&](auto id) {
        auto def = world.get(id);
        use(fields(def));
      },
      thing);
}

const Field* find_field(const std::vector<Field>& among, std::string_view key) {
  const auto found = std::ranges::find(among, key, &Field::key);
  return found == among.end() ? nullptr : &*found;
}

std::any value_of(const Field& field) {
  return std::visit(Overloaded{[](Choice choice) { return std::any(*choice.value); },
                               [](const auto* value) { return std::any(*value); }},
                    field.value);
}

std::size_t snapshot_bytes(const World& world) {
  constexpr std::size_t kForWorld = 16384;
  constexpr std::size_t kForThing = 1024;
  constexpr std::size_t kForContact = 256;
  constexpr std::size_t kForClothPoint = 256;
  constexpr std::size_t kForEffect = 48;
  std::size_t bytes = kForWorld + kForThing * all_things(world).size() + kForContact * world.stats().contacts;
  for (const ClothId id : world.all<ClothId>()) bytes += kForClothPoint * world.points(id).size();
  for (const EmitterId id : world.all<EmitterId>()) bytes += kForEffect * world.effects(id).x.size();
  return bytes;
}

}  // namespace mulli::app
