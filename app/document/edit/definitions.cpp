#include "document/edit/definitions.hpp"

namespace mulli::app {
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

template <class T>
void map_if_held(std::any& value, const HandleMap& map) {
  if (T* held = std::any_cast<T>(&value)) Mapper{map}(held);
}

}  // namespace

Thing create(World& world, const Definition& definition) {
  return std::visit([&](const auto& def) { return Thing(world.add(def)); }, definition);
}

void redefine(World& world, const Thing& thing, const Definition& definition) {
  std::visit([&](auto id) { world.set(id, std::get<decltype(world.get(id))>(definition)); }, thing);
}

void map_references(const std::vector<Field>& among, const HandleMap& map) {
  for (const Field& field : among) std::visit(Mapper{map}, field.value);
}

void map_references(std::any& value, const HandleMap& map) {
  for_each_list([&]<class List>(List) { map_if_held<typename List::Id>(value, map); });
  map_if_held<LinkEnd>(value, map);
  map_if_held<std::vector<ClothClip>>(value, map);
  map_if_held<std::vector<CableGuide>>(value, map);
  map_if_held<std::vector<JointId>>(value, map);
}

}  // namespace mulli::app
