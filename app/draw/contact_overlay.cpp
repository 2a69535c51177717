#include "draw/contact_overlay.hpp"

#include "draw/list/palette.hpp"

namespace mulli::app {
namespace {

/// The scene's colours are multiplied by this, so that contacts stand out on any colour.
constexpr float kSceneBrightness = 0.68F;

void dot(const glm::dvec3& point, float pixels, const Color& color, const PrimitiveMeshes& meshes, DrawList& list) {
  const float radius = pixels * list.view.pixel_size(list.view.depth(point));
  list.add(Material::Overlay, meshes.capsule(pixels),
           {list.view.relative(point), kNoRotation, glm::vec3(0), radius, color});
}

Color depth_color(float depth) {
  constexpr float kGap = -0.0005F;  // m
  return depth < kGap ? palette::kContactGap : depth < kDeepContact ? palette::kContactTouch : palette::kContactDeep;
}

}  // namespace

void paint_contacts(const std::vector<ContactPoint>& contacts, const PrimitiveMeshes& meshes, DrawList& list) {
  for (auto& batch : list.batches) {
    for (Instance& instance : batch.second) instance.color *= kSceneBrightness;
  }
  const View& view = list.view;
  for (const ContactPoint& contact : contacts) {
    const float pixel = view.pixel_size(view.depth(contact.position));
    if (pixel <= 0) continue;
    const Color color = depth_color(contact.depth);
    const auto along = [&](float distance) { return contact.position + glm::dvec3(contact.normal * distance); };
    dot(contact.position, 3, color, meshes, list);
    list.add(Material::Overlay, meshes.cylinder(1), between(view, along(0), along(18 * pixel), 0.8F * pixel, color));
    list.add(Material::Overlay, meshes.cone, between(view, along(18 * pixel), along(26 * pixel), 3 * pixel, color));
    if (contact.depth > pixel) {
      const Instance bar = between(view, along(-contact.depth / 2), along(contact.depth / 2), 2.5F * pixel, color);
      list.add(Material::Overlay, meshes.cylinder(1), bar);
    }
  }
}

}  // namespace mulli::app
