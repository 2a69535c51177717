#include "document/edit/field_edit.hpp"
#include "draw/list/palette.hpp"
#include "measure/number_format.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/slider.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

/// These have sliders of their own, above the other fields.
constexpr std::array<const char*, 2> kSurfaceKeys{"restitution", "friction"};

/// Each is compared with so many of the others, to tell whether they differ.
constexpr std::size_t kMostCompared = 32;

struct Stuff {
  const char* name;
  float density;  ///< kg/m³
  float friction;
  float restitution;
  Color color;
};

/// Round figures, of each against itself.
constexpr std::array<Stuff, 6> kStuffs{{{"Rubber", 1100, 1.1F, 0.8F, palette::rgb(0xD55E00)},
                                        {"Wood", 600, 0.5F, 0.3F, palette::rgb(0xC8954F)},
                                        {"Steel", 7850, 0.6F, 0.55F, palette::rgb(0xB4BEC9)},
                                        {"Ice", 917, 0.03F, 0.1F, palette::rgb(0xBFE6F7)},
                                        {"Stone", 2600, 0.7F, 0.1F, palette::rgb(0x8C877E)},
                                        {"Foam", 30, 0.8F, 0.05F, palette::rgb(0xF0E442)}}};

void make_of(Studio& studio, const Stuff& stuff) {
  SetFields edit{"make " + fold_case(stuff.name)};
  for (const BodyId id : only<BodyId>(studio.document().selection())) {
    edit.changes.insert(edit.changes.end(), {{id, "mass", std::optional<float>()},
                                             {id, "density", stuff.density},
                                             {id, "friction", stuff.friction},
                                             {id, "restitution", stuff.restitution},
                                             {id, "color", std::optional(stuff.color)}});
  }
  studio.edit(edit);
}

bool is_made_of(const BodyDef& body, const Stuff& stuff) {
  return !body.mass && body.density == stuff.density && body.friction == stuff.friction &&
         body.restitution == stuff.restitution;
}

void draw_materials(Studio& studio) {
  const std::vector<BodyId> bodies = only<BodyId>(studio.document().selection());
  if (bodies.empty()) return;
  const BodyDef first = studio.world().get(bodies.front());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(em(0.4F), ImGui::GetStyle().FramePadding.y));
  for (const Stuff& stuff : kStuffs) {
    if (&stuff != kStuffs.data()) ImGui::SameLine(0, 2);
    if (chip(stuff.name, is_made_of(first, stuff))) make_of(studio, stuff);
    tip(fmt::format("{:g} kg/m³, friction {:g}, restitution {:g}", stuff.density, stuff.friction, stuff.restitution));
  }
  ImGui::PopStyleVar();
}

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
    if (field.key == "show_load") continue;  // it is among the overlays
    if (edit_field(field, studio.world())) studio.edit(SetSceneField{std::string(field.key), value_of(field)});
  }
}

/// What its fields do not tell.
std::string summarize(const World& world, const Thing& thing) {
  const auto of = Overloaded{
      [&](BodyId id) { return world.get(id).type == BodyType::Dynamic ? figure(world.mass(id), "kg") : ""; },
      [&](AggregateId id) { return fmt::format("{} particles", world.get(id).particles.size()); },
      [&](JointId id) { return "bears " + figure(world.force(id), "N"); },
      [&](LinkId id) { return "tension " + figure(world.tension(id), "N"); },
      [&](MatterId id) { return fmt::format("{} of them", world.points(id).size()); },
      [&](EmitterId id) {
        return fmt::format("{} alive{}", world.effects(id).x.size(), world.effects(id).full ? ", at its cap" : "");
      },
      [](auto) { return std::string(); }};
  return std::visit(of, thing);
}

/// A joint shows where it is in the world, not its frames.
Definition shown_definition(const World& world, const Thing& thing) {
  Definition def = definition_of(world, thing);
  if (auto* joint = std::get_if<JointDef>(&def)) joint->frames.reset();
  return def;
}

bool same_value(const Field& a, const Field& b) {
  const auto equal = [&]<class T>(T* value) {
    if constexpr (std::equality_comparable<T> && !requires { value->size(); }) return *value == *std::get<T*>(b.value);
    return true;
  };
  return std::visit(Overloaded{[&](Choice choice) { return *choice.value == *std::get<Choice>(b.value).value; }, equal},
                    a.value);
}

/// By field.
std::vector<bool> find_mixed(const World& world, const std::vector<Thing>& alike, const std::vector<Field>& first) {
  std::vector<bool> mixed(first.size());
  for (std::size_t other = 1; other < std::min(alike.size(), kMostCompared); ++other) {
    with_fields(world, alike[other], [&](const std::vector<Field>& all) {
      for (std::size_t i = 0; i < all.size(); ++i) mixed[i] = mixed[i] || !same_value(first[i], all[i]);
    });
  }
  return mixed;
}

/// Shows the first thing's values. A change goes to them all.
void draw_alike(Studio& studio, const std::vector<Thing>& alike) {
  const World& world = studio.world();
  const Thing& first = alike.front();
  const bool several = alike.size() > 1;
  heading(title_case(noun_of(first)), several ? fmt::format("and {} more", alike.size() - 1) : summarize(world, first));
  ImGui::PushID(static_cast<int>(first.index()));
  draw_keys_of(studio, alike);
  Definition def = shown_definition(world, first);
  const std::vector<Field> all = fields_of(def);
  const std::vector<bool> mixed = find_mixed(world, alike, all);
  bool open = true;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Field& field = all[i];
    if (!field.section.empty()) open = ImGui::CollapsingHeader(std::string(field.section).c_str());
    const bool individual = field.key == "name" || std::holds_alternative<glm::dvec3*>(field.value);
    if (!open || (several && individual) || std::ranges::count(kSurfaceKeys, field.key) > 0) continue;
    if (!edit_field(field, world, mixed[i])) continue;
    studio.attempt_quietly(
        [&] { studio.document().edit(field_edit(world, alike, std::string(field.key), value_of(field))); });
  }
  ImGui::PopID();
}

/// The main sliders, then each field of the selection, then of the world.
class Inspector {
 public:
  void operator()(Studio& studio);

 private:
  /// A field that many things share.
  struct Shared {
    const char* key;
    std::vector<Thing> things;
    float mean = 0;
    bool mixed = false;
  };

  void gather(Studio& studio);
  void draw_surfaces(Studio& studio);

  std::vector<Shared> surfaces_;
  /// What those were gathered for.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> version_;
  std::set<Thing> selection_;
};

void Inspector::gather(Studio& studio) {
  const std::pair version(studio.scenes_opened, studio.document().revision());
  if (version_ == version && selection_ == studio.document().selection()) return;
  version_ = version;
  selection_ = studio.document().selection();
  surfaces_.clear();
  for (const char* key : kSurfaceKeys) surfaces_.push_back({key});
  const World& world = studio.world();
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
  const auto unused = [](const Shared& shared) { return shared.things.empty(); };
  if (!selection_.empty() && std::ranges::all_of(surfaces_, unused)) return;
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
  draw_materials(studio);
}

void Inspector::operator()(Studio& studio) {
  draw_simulation(studio);
  draw_surfaces(studio);
  for (std::size_t kind = 0; kind < std::variant_size_v<Thing>; ++kind) {
    std::vector<Thing> alike;
    std::ranges::copy_if(studio.document().selection(), std::back_inserter(alike),
                         [&](const Thing& thing) { return thing.index() == kind; });
    if (!alike.empty()) draw_alike(studio, alike);
  }
  draw_world(studio);
}

}  // namespace

void draw_material_menu(Studio& studio) {
  const std::vector<BodyId> bodies = only<BodyId>(studio.document().selection());
  if (bodies.empty() || !ImGui::BeginMenu("Material")) return;
  const BodyDef first = studio.world().get(bodies.front());
  for (const Stuff& stuff : kStuffs) {
    if (ImGui::MenuItem(stuff.name, nullptr, is_made_of(first, stuff))) make_of(studio, stuff);
  }
  ImGui::EndMenu();
}

Tab inspector_tab() { return {"Inspector", Inspector()}; }

}  // namespace mulli::app
