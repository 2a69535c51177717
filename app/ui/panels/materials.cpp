// The material presets, as buttons in the inspector and as a menu.
#include "draw/list/palette.hpp"
#include "ui/panels/panels.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace mulli::app {
namespace {

struct MaterialPreset {
  const char* name;
  float density;  ///< kg/m³
  float friction;
  float restitution;
  BodyMaterial material;
  std::optional<Color> color;  ///< if unset, the material's own
};

/// The values are typical round figures for each material against itself.
constexpr std::array<MaterialPreset, 8> kMaterials{
    {{"Rubber", 1100, 1.1F, 0.8F, BodyMaterial::Rubber},
     {"Wood", 600, 0.5F, 0.3F, BodyMaterial::Wood},
     {"Steel", 7850, 0.6F, 0.55F, BodyMaterial::Steel},
     {"Ice", 917, 0.03F, 0.1F, BodyMaterial::Ice},
     {"Stone", 2600, 0.7F, 0.1F, BodyMaterial::Stone},
     {"Glass", 2500, 0.4F, 0.65F, BodyMaterial::Glass},
     {"Fabric", 150, 0.9F, 0.05F, BodyMaterial::Fabric},
     {"Foam", 30, 0.8F, 0.05F, BodyMaterial::Plain, palette::rgb(0xF0E442)}}};

void apply_material(EditorState& editor, const MaterialPreset& material) {
  SetFields edit{"make " + fold_case(material.name)};
  for (const BodyId id : only<BodyId>(editor.document().selection())) {
    edit.changes.insert(edit.changes.end(), {{id, "mass", std::optional<float>()},
                                             {id, "density", material.density},
                                             {id, "friction", material.friction},
                                             {id, "restitution", material.restitution},
                                             {id, "material", static_cast<std::uint8_t>(material.material)},
                                             {id, "color", material.color}});
  }
  editor.edit(edit);
}

bool has_material(const BodyDef& body, const MaterialPreset& material) {
  return !body.mass && body.density == material.density && body.friction == material.friction &&
         body.restitution == material.restitution;
}

}  // namespace

void draw_materials(EditorState& editor) {
  constexpr std::size_t kInARow = 4;
  const std::vector<BodyId> bodies = only<BodyId>(editor.document().selection());
  if (bodies.empty()) return;
  const BodyDef first = editor.world().get(bodies.front());
  const float width = std::floor((ImGui::GetContentRegionAvail().x + 2) / kInARow) - 2;
  for (std::size_t i = 0; i < kMaterials.size(); ++i) {
    const MaterialPreset& material = kMaterials.at(i);
    if (i % kInARow > 0) ImGui::SameLine(0, 2);
    if (toggle_button(material.name, has_material(first, material), width)) apply_material(editor, material);
    tooltip(fmt::format("{:g} kg/m³, friction {:g}, restitution {:g}", material.density, material.friction,
                        material.restitution));
  }
}

void draw_material_menu(EditorState& editor) {
  const std::vector<BodyId> bodies = only<BodyId>(editor.document().selection());
  if (bodies.empty() || !ImGui::BeginMenu("Material")) return;
  const BodyDef first = editor.world().get(bodies.front());
  for (const MaterialPreset& material : kMaterials) {
    if (ImGui::MenuItem(material.name, nullptr, has_material(first, material))) apply_material(editor, material);
  }
  ImGui::EndMenu();
}

}  // namespace mulli::app
