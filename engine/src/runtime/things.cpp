#include <mulli/internal/things.hpp>

#include <algorithm>

namespace mulli::internal {

Definition definition_of(const World& world, const Thing& thing) {
  return std::visit([&](auto id) { return Definition(world.get(id)); }, thing);
}

std::vector<Field> fields_of(Definition& definition) {
  return std::visit([](auto& def) { return fields(def); }, definition);
}

void with_fields(const World& world, const Thing& thing, const std::function<void(const std::vector<Field>&)>& use) {
  Definition def = definition_of(world, thing);
  use(fields_of(def));
}

const Field* find_field(const std::vector<Field>& among, std::string_view key) {
  const auto found = std::ranges::find(among, key, &Field::key);
  return found == among.end() ? nullptr : &*found;
}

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

Thing null_like(const Thing& thing) {
  return std::visit([](auto id) { return Thing(decltype(id){}); }, thing);
}

}  // namespace mulli::internal
