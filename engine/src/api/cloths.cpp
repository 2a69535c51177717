// Adding, reading, changing and removing cloths.
#include "api/checks.hpp"
#include "step/simulation.hpp"
#include "step/sleep.hpp"

namespace mulli {
namespace {

Cloth make(const WorldState& state, const ClothDef& def) {
  check(def);
  for (const ClothClip& clip : def.clips) slot_of(state, clip.body, "clips");
  Cloth cloth(def);
  for (ClothClip& clip : cloth.def.clips) {
    const Body& body = state.bodies[clip.body.index];
    const vec3 arm(cloth.origin + dvec3(cloth.position[cloth.vertex_of_point(clip.point)]) - body.position);
    clip.anchor = clip.anchor.value_or(glm::conjugate(body.rotation) * arm);
  }
  return cloth;
}

}  // namespace

ClothId World::add(const ClothDef& def) {
  WorldState& state = impl_->state;
  impl_->query_index.note_cloth_edit();
  return state.cloths.id<ClothId>(state.cloths.insert(make(state, def)));
}

ClothDef World::get(ClothId id) const { return impl_->state.cloths[slot_of(impl_->state, id)].describe(); }

void World::set(ClothId id, const ClothDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  Cloth cloth = make(state, def);
  wake_cloth(state, slot);
  const ClothDef& old = state.cloths[slot].def;
  const bool same_points = cloth.def.resolution == old.resolution && def.pins == old.pins && def.outline == old.outline;
  if (state.grabbed_cloth_point(id.index) != nullptr && !same_points) state.grab.reset();
  state.cloths[slot] = std::move(cloth);
  impl_->query_index.note_cloth_edit();
}

void World::remove(ClothId id) {
  WorldState& state = impl_->state;
  wake_cloth(state, slot_of(state, id));
  if (state.grabbed_cloth_point(id.index) != nullptr) state.grab.reset();
  state.cloths.erase(id.index);
  impl_->query_index.note_cloth_edit();
}

std::vector<glm::dvec3> World::points(ClothId id) const {
  const Cloth& cloth = impl_->state.cloths[slot_of(impl_->state, id)];
  std::vector<dvec3> all;
  all.reserve(cloth.index_count());
  const auto add = [&](std::uint32_t vertex) { all.push_back(cloth.origin + dvec3(cloth.position[vertex])); };
  if (!cloth.mesh) cloth.each_point(add);
  for (std::uint32_t index = count_of(all); index < cloth.index_count(); ++index) add(cloth.vertex_of(index));
  return all;
}

std::vector<glm::uvec3> World::triangles(ClothId id) const {
  return impl_->state.cloths[slot_of(impl_->state, id)].triangles();
}

}  // namespace mulli
