#include "draw/thrusters.hpp"

#include "document/edit/connections.hpp"
#include "draw/list/palette.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {

void paint_thrusters(const Document& document, const Poses& poses, const PrimitiveMeshes& meshes, DrawList& list) {
  const World& world = document.world();
  for (const ThrusterId id : world.all<ThrusterId>()) {
    if (document.hidden().contains(id)) continue;
    const ThrusterDef thruster = world.get(id);
    const Pose body = poses.body(thruster.body);
    const JointFrame local_frame =
        frame_on_body(world, thruster.body, {anchor_point(world, thruster.body, thruster.anchor)});
    const auto diagonal = static_cast<float>(glm::length(bounds_of(world.get(thruster.body).shape).size()));
    const float radius = std::min(diagonal / 10, 0.25F);
    const auto behind = [&](float radii) {
      return body.apply(local_frame.position - glm::dvec3(glm::normalize(thruster.direction) * radii * radius));
    };
    Instance nozzle = between(list.view, behind(1.5F), behind(-1), radius, palette::kSteel);
    nozzle.highlight = document.selection().contains(id) ? 1 : 0;
    list.add(Material::Plain, meshes.cone, nozzle);
    if (!thruster.enabled || thruster.force == 0) continue;
    const auto flicker = static_cast<float>((world.step_count() + id.index) * 7 % 5) / 4;
    list.add(Material::Gel, meshes.cone,
             between(list.view, behind(1.5F), behind(6 + flicker), 0.9F * radius, palette::kPulled));
    list.add(Material::Plain, meshes.cone,
             between(list.view, behind(1.5F), behind(4 + flicker / 2), 0.55F * radius, palette::kContactTouch));
  }
}

}  // namespace mulli::app
