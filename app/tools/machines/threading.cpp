#include "tools/machines/threading.hpp"

#include "document/edit/connections.hpp"
#include "tools/machines/axles.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

glm::vec3 axis_of(const World& world, BodyId wheel) { return world.rotation(wheel) * glm::vec3(0, 1, 0); }

/// Returns the side as in CableGuide, or 0 if the wheel's size hides which way the path turns.
int clear_side(const World& world, BodyId wheel, const glm::dvec3& previous, const glm::dvec3& next) {
  const glm::vec3 in(world.position(wheel) - previous);
  const glm::vec3 out(next - world.position(wheel));
  const float turn = glm::dot(glm::cross(in, out), axis_of(world, wheel));
  const float radius = std::get<Cylinder>(world.get(wheel).shape).radius;
  const bool doubles_back = glm::dot(in, out) < 0;
  const float least = doubles_back ? radius * std::max(glm::length(in), glm::length(out)) : 0;
  return turn > least ? 1 : turn < -least ? -1 : 0;
}

/// Settles the sides that are 0, from the wheel before or else the one after.
void follow_neighbours(const World& world, std::vector<CableGuide>& guides) {
  const auto is_settled = [](const CableGuide& guide) { return guide.side != 0; };
  const auto first = std::ranges::find_if(guides, is_settled);
  std::optional<glm::vec3> spin;
  if (first != guides.end()) spin = axis_of(world, first->wheel) * static_cast<float>(first->side);
  for (CableGuide& guide : guides) {
    if (!guide.wheel) continue;
    const glm::vec3 axis = axis_of(world, guide.wheel);
    if (!is_settled(guide)) guide.side = static_cast<int>(sense(spin.value_or(-axis), axis));
    spin = axis * static_cast<float>(guide.side);
  }
}

}  // namespace

bool is_on_pulley(const World& world, const PickPoint& picked) {
  const BodyId* body = picked.on<BodyId>();
  return body != nullptr && is_on_axle(world, *body);
}

std::vector<CableGuide> guides_through(const World& world, const glm::dvec3& from, const std::vector<PickPoint>& points,
                                       const glm::dvec3& to) {
  std::vector<CableGuide> guides;
  std::vector<glm::dvec3> path{from};
  for (const PickPoint& picked : points) {
    const BodyId* body = picked.on<BodyId>();
    const bool wraps = is_on_pulley(world, picked);
    guides.push_back(wraps             ? CableGuide{.wheel = *body}
                     : body != nullptr ? CableGuide{.body = *body, .anchor = anchor_at(world, *body, picked.point)}
                                       : CableGuide{.position = picked.point});
    path.push_back(wraps ? world.position(*body) : picked.point);
  }
  path.push_back(to);
  for (std::size_t i = 0; i < guides.size(); ++i) {
    if (guides[i].wheel) guides[i].side = clear_side(world, guides[i].wheel, path[i], path[i + 2]);
  }
  follow_neighbours(world, guides);
  return guides;
}

void add_winch(Document& document, LinkId cable) {
  constexpr float kSpeed = 1;  // m/s
  const World& world = document.world();
  const double mass = machine_mass(world, thing_of(world.get(cable).a));
  document.edit(SetField{{cable}, "winch_force", rounded(1.5 * kStandardGravity * mass)});
  const bool taken = std::ranges::any_of(document.info().controls, [&](const ControlDef& control) {
    const auto exists = [&](const Thing& thing) { return contains(world, thing); };
    return control.key == ControlKey::Up && std::ranges::all_of(driven_by(control), exists);
  });
  bind_keys(document,
            {{.key = taken ? ControlKey::PageUp : ControlKey::Up, .link = cable, .winch_speed = kSpeed},
             {.key = taken ? ControlKey::PageDown : ControlKey::Down, .link = cable, .winch_speed = -kSpeed}});
}

}  // namespace mulli::app
