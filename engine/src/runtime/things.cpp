#include <mulli/internal/things.hpp>

#include "scene/definition.hpp"

#include <algorithm>

namespace mulli::internal {
namespace {

struct Mapper {
  const HandleMap& map;

  template <class Tag>
  void operator()(Id<Tag>* id) const {
    if (*id) *id = std::get<Id<Tag>>(map(*id));
  }
  void operator()(LinkEnd* end) const {
    std::visit([this](auto& id) { (*this)(&id); }, *end);
  }
  template <class Tag>
  void operator()(std::vector<Id<Tag>>* ids) const {
    for (Id<Tag>& id : *ids) (*this)(&id);
  }
  void operator()(std::vector<CableGuide>* guides) const {
    for (CableGuide& guide : *guides) {
      (*this)(&guide.body);
      (*this)(&guide.wheel);
    }
  }
  void operator()(std::vector<ClothClip>* clips) const {
    for (ClothClip& clip : *clips) (*this)(&clip.body);
  }
  void operator()(Choice /*choice*/) const {}
  void operator()(void* /*other*/) const {}
};

}  // namespace

Definition definition_of(const World& world, const Thing& thing) {
  return std::visit([&](auto id) { return Definition(world.get(id)); }, thing);
}

std::vector<Field> fields_of(Definition& definition) {
  return std::visit([](auto& def) { return fields(def); }, definition);
}

Thing create(World& world, const Definition& definition) {
  return std::visit([&](const auto& def) { return Thing(world.add(def)); }, definition);
}

void redefine(World& world, const Thing& thing, const Definition& definition) {
  std::visit([&](auto id) { world.set(id, std::get<decltype(world.get(id))>(definition)); }, thing);
}

bool remove_if_present(World& world, const Thing& thing) {
  if (!contains(world, thing)) return false;
  std::visit([&](auto id) { world.remove(id); }, thing);
  return true;
}

void map_references(const FieldValue& value, const HandleMap& map) { std::visit(Mapper{map}, value); }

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
  return std::visit([&](auto id) { return scene::definition_of(world, id).name; }, thing);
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
