// The commands that change how the scene and the window look: the camera, the backdrop and the settings.
#include "document/edit/bounds.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/widgets.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace mulli::app {
namespace {

void frame(EditorState& editor) {
  const std::vector<Thing> things = has_selection(editor) ? selected(editor) : all_except_floors(editor.world());
  editor.workspace.stop_following();
  editor.workspace.camera = framed(editor.workspace.camera, bounds_of(editor.world(), things));
}

template <int Axis>
void look_along(EditorState& editor) {
  editor.workspace.camera = seen_from(editor.workspace.camera, glm::dmat3(1)[Axis]);
}

bool follows(EditorState& editor) { return editor.workspace.is_following(); }

/// The camera follows the heaviest of the selected bodies, which is the chassis of a car.
void follow(EditorState& editor) {
  const auto mass = [&](const Thing& thing) {
    const std::optional<Target> solid = as_solid(thing);
    return solid ? editor.world().mass(*solid) : 0;
  };
  editor.workspace.display.follow =
      follows(editor) ? std::nullopt : std::optional(std::ranges::max(editor.document().selection(), {}, mass));
}

void save_view(EditorState& editor) {
  const auto name = std::make_shared<std::string>("View " + std::to_string(editor.workspace.display.views.size() + 1));
  const auto draw = [name] {
    form_row("Name", "A view with the same name is replaced");
    text_field("##name", *name, "", ImGuiInputTextFlags_AutoSelectAll);
  };
  const auto keep = [&editor, name] {
    editor.workspace.change_display("save a view", [&](Display& display) {
      std::erase_if(display.views, [&](const ViewDef& view) { return view.name == *name; });
      display.views.push_back({*name, editor.workspace.camera});
    });
  };
  editor.dialogs.show(ContentDialog{"Save this view", draw, {{"Save", keep}, {"Cancel"}}});
}

template <Backdrop Kind>
constexpr Command backdrop(const char* name) {
  const auto run = [](EditorState& s) {
    s.workspace.change_display("set the backdrop", [](Display& display) { display.backdrop = Kind; });
  };
  return under("Backdrop",
               {"View", name, {}, run, nullptr, [](EditorState& s) { return s.workspace.display.backdrop == Kind; }});
}

template <int Percent>
constexpr Command interface_size(const char* name) {
  return under("Interface size", {"Settings",
                                  name,
                                  {},
                                  [](EditorState& s) { s.preferences.interface_scale = Percent / 100.0F; },
                                  nullptr,
                                  [](EditorState& s) { return s.preferences.interface_scale == Percent / 100.0F; }});
}

template <bool Preferences::*Flag>
constexpr Command setting(const char* name, Shortcut shortcut) {
  return {"Settings", name,
          shortcut,   [](EditorState& s) { s.preferences.*Flag ^= true; },
          nullptr,    [](EditorState& s) { return s.preferences.*Flag; }};
}

constexpr auto kViewCommands = std::to_array<Command>({
    separated(backdrop<Backdrop::Sky>("Sky")),
    backdrop<Backdrop::Dark>("Dark"),
    backdrop<Backdrop::White>("White"),

    {"Camera", "Frame the selection", {SDLK_f}, frame},
    {"Camera",
     "Follow the selection",
     {SDLK_k},
     follow,
     [](EditorState& s) { return follows(s) || has_selection(s); },
     follows},
    separated({"Camera", "Front view", {SDLK_F2}, look_along<2>}),
    {"Camera", "Side view", {SDLK_F3}, look_along<0>},
    {"Camera", "Top view", {SDLK_F4}, look_along<1>},
    {"Camera",
     "Orthographic",
     {SDLK_o},
     [](EditorState& s) { s.workspace.camera.orthographic ^= true; },
     nullptr,
     [](EditorState& s) { return s.workspace.camera.orthographic; }},
    separated({"Camera", "Save this view…", {}, save_view}),

    setting<&Preferences::light_theme>("Light theme", {}),
    interface_size<0>("As the desktop"),
    interface_size<100>("100%"),
    interface_size<125>("125%"),
    interface_size<150>("150%"),
    interface_size<200>("200%"),
    interface_size<300>("300%"),
    separated(setting<&Preferences::muted>("Mute", control(SDLK_m))),
});

}  // namespace

std::span<const Command> view_commands() { return kViewCommands; }

}  // namespace mulli::app
