#include "document/things.hpp"
#include "ui/field_editor.hpp"
#include "ui/panels.hpp"
#include "ui/slider.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

/// These have sliders of their own, above the other fields.
constexpr std::array<const char*, 2> kSurfaceKeys{"restitution", "friction"};

void draw_simulation(Studio& studio) {
  heading("Simulation");
  form_row("Time scale", "Simulated seconds for each real second");
  float& time_scale = studio.workspace.playback.time_scale;
  if (slider("time scale", time_scale, {0.02F, 4}, "×")) time_scale = std::clamp(time_scale, 0.001F, 100.0F);

  const glm::vec3 gravity = studio.world().settings().gravity;
  float strength = glm::length(gravity);
  const glm::vec3 down = strength > 0 ? gravity / strength : glm::vec3(0, -1, 0);
  form_row("Gravity", "Its strength. The Moon has 1.6 m/s², the Earth 9.81 and Jupiter 24.8");
  if (slider("gravity", strength, {0, 30}, "m/s²")) studio.edit(SetSceneField{"gravity", down * strength});
}

void draw_world(Studio& studio) {
  heading("World");
  WorldDef settings = studio.world().settings();
  for (const Field& field : fields(settings)) {
    if (edit_field(field, studio.world())) studio.edit(SetSceneField{std::string(field.key), value_of(field)});
  }

  heading("Scene");
  SceneInfo info = studio.document().info();
  for (const Field& field : fields(info)) {
    if (edit_field(field, studio.world())) studio.edit(SetSceneField{std::string(field.key), value_of(field)});
  }
}

/// What the fields of the first thing do not tell.
std::string summarize(const World& world, const std::set<Thing>& selection) {
  if (selection.empty()) return "";
  if (const AggregateId* id = std::get_if<AggregateId>(&*selection.begin())) {
    const std::size_t particles = world.get(*id).particles.size();
    return fmt::format("{} particles, {} links", particles, parts_of(world, *id).size() - particles);
  }
  const BodyId* body = std::get_if<BodyId>(&*selection.begin());
  return body != nullptr && world.get(*body).type == BodyType::Dynamic ? fmt::format("{:.4g} kg", world.mass(*body))
                                                                       : "";
}

/// Shows the first thing's values. A change goes to each selected thing of its kind.
void draw_selection(Studio& studio, const std::string& summary) {
  const std::set<Thing>& selection = studio.document().selection();
  const Thing first = *selection.begin();
  std::vector<Thing> alike(selection.begin(), selection.end());
  std::erase_if(alike, [&](const Thing& thing) { return thing.index() != first.index(); });
  const bool several = alike.size() > 1;
  heading(title_case(noun_of(first)), several ? fmt::format("and {} more", alike.size() - 1) : summary);
  ImGui::PushID("selection");
  with_fields(studio.world(), first, [&](const std::vector<Field>& all) {
    for (const Field& field : all) {
      const bool individual = field.key == "name" || std::holds_alternative<glm::dvec3*>(field.value);
      if ((several && individual) || std::ranges::count(kSurfaceKeys, field.key) > 0) continue;
      if (edit_field(field, studio.world())) studio.edit(SetField{alike, std::string(field.key), value_of(field)});
    }
  });
  ImGui::PopID();
}

}  // namespace

void Inspector::gather(Studio& studio) {
  const std::pair version(studio.scenes_opened, studio.document().revision());
  if (version_ == version && selection_ == studio.document().selection()) return;
  version_ = version;
  selection_ = studio.document().selection();
  surfaces_.clear();
  for (const char* key : kSurfaceKeys) surfaces_.push_back({key});
  const World& world = studio.world();
  summary_ = summarize(world, selection_);
  for (const Thing& thing : selection_.empty() ? all_things(world) : with_particles(world, selection_)) {
    if (std::holds_alternative<AggregateId>(thing)) continue;  // setting its own would build it anew
    with_fields(studio.world(), thing, [&](const std::vector<Field>& all) {
      for (Shared& shared : surfaces_) {
        const Field* field = find_field(all, shared.key);
        if (field == nullptr) continue;
        const float value = *std::get<float*>(field->value);
        shared.mixed |= !shared.things.empty() && value != shared.mean;
        shared.things.push_back(thing);
        shared.mean += (value - shared.mean) / static_cast<float>(shared.things.size());
      }
    });
  }
}

void Inspector::draw_surfaces(Studio& studio) {
  gather(studio);
  heading("Surfaces", selection_.empty() ? "of everything" : "of the selection");
  BodyDef example;
  const std::vector<Field> described = fields(example);
  for (const Shared& shared : surfaces_) {
    const Field& field = *find_field(described, shared.key);
    float value = shared.mixed ? std::round(100 * shared.mean) / 100 : shared.mean;
    form_row(title_case(shared.key), field.help);
    ImGui::BeginDisabled(shared.things.empty());
    if (slider(shared.key, value, field.range, shared.mixed ? "on average" : "")) {
      studio.edit(SetField{shared.things, shared.key, value});
    }
    ImGui::EndDisabled();
  }
}

void Inspector::draw(Studio& studio, const Rect& rect) {
  begin_panel("inspector", rect, tint::kPanel, {em(0.75F), em(0.75F)});
  draw_simulation(studio);
  draw_surfaces(studio);
  if (!studio.document().selection().empty()) draw_selection(studio, summary_);
  draw_world(studio);
  ImGui::End();
}

}  // namespace mulli::app
