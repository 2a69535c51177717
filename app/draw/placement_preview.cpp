#include "draw/placement_preview.hpp"

#include "draw/list/palette.hpp"

namespace mulli::app {

/// Positions in a draw list are relative to the eye, so the preview is offset by moving the eye the opposite way.
void PreviewPainter::paint(const PlacementPreview& preview, DrawList& list) {
  constexpr Color kColor = palette::rgb(0x8FDBFF);
  if (painted_ != preview.things) painter_ = {};
  painted_ = preview.things;
  const DrawList own = painter_.paint(*painted_, list.view.moved_by(-preview.offset), 1, Quality::Low);
  for (const Sprite& ball : own.balls)
    list.balls.push_back({ball.position, ball.radius, glm::vec4(255.0F * kColor, 0)});
  for (const auto& [key, instances] : own.batches) {
    for (Instance instance : instances) {
      instance.color = kColor;
      const Material material = key.first.material;
      const bool solid = material == Material::Fabric || material == Material::Strand || material == Material::Overlay;
      list.add(solid ? material : Material::Gel, key.second, instance);
    }
  }
}

}  // namespace mulli::app
