#include "document/edit/definitions.hpp"

namespace mulli::app {
namespace {

template <class T>
void map_if_held(std::any& value, const HandleMap& map) {
  if constexpr (std::is_constructible_v<FieldValue, T*>) {
    if (T* held = std::any_cast<T>(&value)) internal::map_references(held, map);
  }
}

}  // namespace

void map_references(const std::vector<Field>& among, const HandleMap& map) {
  for (const Field& field : among) internal::map_references(field.value, map);
}

void map_references(std::any& value, const HandleMap& map) {
  for_each_list([&]<class List>(List) { map_if_held<typename List::Id>(value, map); });
  map_if_held<LinkEnd>(value, map);
  map_if_held<std::vector<ClothClip>>(value, map);
  map_if_held<std::vector<CableGuide>>(value, map);
  map_if_held<std::vector<JointId>>(value, map);
}

}  // namespace mulli::app
