#include "document/edit/bounds.hpp"

#include "document/edit/things.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {

bool is_floor(const BodyDef& body) {
  constexpr float kMinWidth = 8;  // m
  const Box* box = std::get_if<Box>(&body.shape);
  if (box == nullptr || body.type != BodyType::Static || body.sensor) return false;
  const bool level = (body.rotation * glm::vec3(0, 1, 0)).y > 0.99999F;
  return level && std::min(box->size.x, box->size.z) >= std::max(kMinWidth, 4 * box->size.y);
}

std::vector<Thing> floors(const World& world) {
  std::vector<Thing> found;
  for (const BodyId id : world.all<BodyId>()) {
    if (is_floor(world.get(id))) found.emplace_back(id);
  }
  return found;
}

std::vector<Thing> all_except_floors(const World& world) {
  const std::vector<Thing> left_out = floors(world);
  std::vector<Thing> things = all_things(world);
  std::erase_if(things, [&](const Thing& thing) { return std::ranges::binary_search(left_out, thing); });
  return things;
}

}  // namespace mulli::app
