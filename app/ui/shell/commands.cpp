#include "ui/shell/commands.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/challenge.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/transfer.hpp"
#include "document/selection_ops.hpp"
#include "measure/number_format.hpp"
#include "platform/window.hpp"
#include "tools/machines/coupling.hpp"
#include "tools/support/carving.hpp"
#include "tools/support/cloth_making.hpp"
#include "tools/support/pick_point.hpp"

#include <SDL_keyboard.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEmptyScene =
    R"({"mulli": 1, "camera": {"eye": [1.5, 4.5, 11], "target": [0, 1.4, 0]},
  "bodies": [
  {"name": "floor", "type": "static", "shape": {"type": "box", "size": [100, 1, 100]}, "position": [0, -0.5, 0]}]})";

void browse(EditorState& editor, const char* title, const FileBrowser::Use& use) {
  const fs::path folder = editor.document().file().parent_path() / "";
  editor.dialogs.show(FileBrowser(FileBrowser::Purpose::Read, title, folder, use));
}

void new_scene(EditorState& editor) {
  editor.offer_to_save([&] {
    editor.open({.text = kEmptyScene}, {});
    editor.hint =
        "Pick a thing at the left and click where it should go. Connect and Attach join things. Space sets time "
        "running.";
    editor.workspace.playback.paused = true;
    editor.choose_tool(editor.pointer.named("Add"));
  });
}

void open_file(EditorState& editor) {
  editor.offer_to_save([&] { browse(editor, "Open a scene", [&](const fs::path& file) { editor.open_file(file); }); });
}

void add_file(EditorState& editor) {
  browse(editor, "Add a scene or an OBJ model", [&](const fs::path& file) { editor.add_file(file); });
}

void quit(EditorState& editor) {
  editor.offer_to_save([&] { editor.quitting = true; });
}

void undo(EditorState& editor) {
  editor.notify("Undone: " + editor.document().undo_label());
  editor.workspace.undo();
}

void redo(EditorState& editor) {
  editor.notify("Redone: " + editor.document().redo_label());
  editor.workspace.redo();
}

std::string copied_text(EditorState& editor) {
  return copy_things(editor.document().scene(), editor.document().selection());
}

void add_and_select(EditorState& editor, const AddScene& add) {
  const std::vector<Thing> added = editor.document().edit(add);
  editor.document().select(top_level_things(editor.world(), added));
}

/// Pastes at the pointer, or near the middle of the view if the pointer is elsewhere.
void paste(EditorState& editor) {
  const SceneSource source{"the clipboard", clipboard_text()};
  if (!editor.pointed)
    return add_and_select(editor, add_nearby(editor.world(), source, editor.workspace.camera.target));
  const PickPoint picked = pick_surface(editor.document(), editor.workspace.view(), *editor.pointed);
  add_and_select(editor, add_at(editor.world(), source, picked.point));
}

void duplicate(EditorState& editor) {
  const glm::dvec3 near = bounds_of(editor.world(), selected(editor)).centre();
  add_and_select(editor, add_nearby(editor.world(), {"a copy", copied_text(editor)}, near));
}

void copy(EditorState& editor) { set_clipboard_text(copied_text(editor)); }
void remove(EditorState& editor) { editor.edit(Remove{selected(editor)}); }

void cut(EditorState& editor) {
  copy(editor);
  remove(editor);
}

void select_all(EditorState& editor) {
  editor.document().select(top_level_things(editor.world(), all_except_floors(editor.world())));
}

void select_connected(EditorState& editor) {
  const World& world = editor.world();
  const std::vector<Thing> parts = with_particles(world, editor.document().selection());
  const std::set<Thing> connected = connected_component(world, all_connections(world), {parts.begin(), parts.end()});
  editor.document().select(top_level_things(world, {connected.begin(), connected.end()}));
}

template <class IdType, std::size_t Least>
bool selects(EditorState& editor) {
  return only<IdType>(editor.document().selection()).size() >= Least;
}

void weld_selection(EditorState& editor) {
  const BodyId whole = weld(editor.document(), editor.document().selection());
  editor.document().select({whole});
}

void subtract_selection(EditorState& editor) {
  editor.document().select({subtract(editor.document(), editor.document().selection())});
}

void turn_selection_into_cloth(EditorState& editor) {
  Document& document = editor.document();
  document.select({turn_into_cloth(document, only<BodyId>(document.selection()).at(0))});
}

bool can_split(EditorState& editor) {
  const std::vector<BodyId> bodies = only<BodyId>(editor.document().selection());
  if (bodies.size() != 1) return false;
  const Shape shape = editor.world().get(bodies.front()).shape;
  return std::holds_alternative<Compound>(shape) && std::get<Compound>(shape).parts.size() > 1;
}

void split_selection(EditorState& editor) {
  const std::vector<Thing> pieces = split(editor.document(), only<BodyId>(editor.document().selection()).front());
  editor.document().select({pieces.begin(), pieces.end()});
}

bool can_brace(EditorState& editor) { return selects<ParticleId, 3>(editor) || selects<AggregateId, 1>(editor); }

void brace_selection(EditorState& editor) {
  const std::size_t added = brace(editor.document(), editor.document().selection());
  editor.notify(added == 0 ? "It is stiff already" : "Added " + format_count(added, "brace", "braces"));
}

bool can_couple(EditorState& editor) {
  const std::size_t count = editor.document().selection().size();
  return (count == 2 || count == 3) && joints_to_couple(editor.world(), selected(editor)).size() == count;
}

void couple_selection(EditorState& editor) {
  const GearDef gear = coupling_of(editor.world(), joints_to_couple(editor.world(), selected(editor)));
  editor.document().select({editor.document().edit(Create{"gear together", {gear}}).front()});
}

bool can_fix(EditorState& editor) { return selects<BodyId, 1>(editor) || selects<ParticleId, 1>(editor); }

bool is_all_fixed(EditorState& editor) {
  return can_fix(editor) && std::ranges::all_of(editor.document().selection(), [&](const Thing& thing) {
           return !is_one_of<BodyId, ParticleId>(thing) || is_fixed(editor.world(), thing);
         });
}

void fix_or_free(EditorState& editor) {
  const bool fix = !is_all_fixed(editor);
  const auto type = static_cast<std::uint8_t>(fix ? BodyType::Static : BodyType::Dynamic);
  SetFields edit{fix ? "fix" : "free"};
  for (const BodyId id : only<BodyId>(editor.document().selection())) edit.changes.push_back({id, "type", type});
  for (const ParticleId id : only<ParticleId>(editor.document().selection()))
    edit.changes.push_back({id, "pinned", fix});
  editor.edit(edit);
}

void restart(EditorState& editor) {
  editor.document().restart();
  if (is_locked(editor.document().info())) editor.workspace.playback.paused = true;  // parts are placed at time 0
  editor.workspace.follow(1);
}

void step_forward(EditorState& editor) {
  editor.workspace.playback.paused = true;
  editor.step();
}

void step_back(EditorState& editor) {
  editor.workspace.playback.paused = true;
  editor.document().seek(editor.document().timeline().now() - 1);
}

bool has_past(EditorState& editor) {
  return editor.document().timeline().now() > editor.document().timeline().first_step();
}

template <bool EditorState::*Flag>
constexpr Command view_switch(const char* name, Shortcut shortcut) {
  return {"View",   name,
          shortcut, [](EditorState& s) { s.*Flag = !(s.*Flag); },
          nullptr,  [](EditorState& s) { return s.*Flag; }};
}

template <bool OverlayDef::*Flag>
constexpr Command overlay(const char* name, Shortcut shortcut) {
  return {"View",   name,
          shortcut, [](EditorState& s) { s.workspace.display.overlays.*Flag ^= true; },
          nullptr,  [](EditorState& s) { return s.workspace.display.overlays.*Flag; }};
}

void open_or_close_drawer(EditorState& editor) {
  std::optional<Panel>& panel = editor.workspace.display.panel;
  panel = panel ? std::nullopt : std::optional(Panel::Plots);
}

void await_impact(EditorState& editor) {
  Display& display = editor.workspace.display;
  display.pause_on_impact = !display.pause_on_impact;
  if (!display.pause_on_impact) return;
  display.panel = Panel::Contact;
  editor.workspace.playback.paused = false;
}

constexpr auto kCommands = std::to_array<Command>({
    {"File", "New", control(SDLK_n), new_scene},
    {"File", "Open…", control(SDLK_o), open_file},
    {"File", "Add to scene…", {}, add_file},
    separated({"File", "Save", control(SDLK_s), [](EditorState& s) { s.save(); }}),
    {"File", "Save as…", control_shift(SDLK_s), [](EditorState& s) { s.save_as(Document::SaveTime::Now); }},
    {"File", "Save starting state…", {}, [](EditorState& s) { s.save_as(Document::SaveTime::Start); }},
    {"File", "Save as a preset…", {}, [](EditorState& s) { s.save_as_preset(); }},
    {"File", "Save as a part…", {}, [](EditorState& s) { s.save_as_part(); }, has_selection},
    separated({"File", "Screenshot", {SDLK_F12}, [](EditorState& s) { s.screen_recorder.request_screenshot(); }}),
    {"File",
     "Record a video",
     {SDLK_F9},
     [](EditorState& s) { s.screen_recorder.toggle_recording(); },
     nullptr,
     [](EditorState& s) { return s.screen_recorder.is_recording(); }},
    {"File", "Export a video…", control(SDLK_e), show_video_dialog},
    {"File", "Export a model…", {}, show_model_export_dialog},
    separated({"File", "Quit", control(SDLK_q), quit}),

    repeating(
        {"Edit", "Undo", control(SDLK_z), undo, [](EditorState& s) { return !s.document().undo_label().empty(); }}),
    repeating(
        {"Edit", "Redo", control(SDLK_y), redo, [](EditorState& s) { return !s.document().redo_label().empty(); }}),
    separated({"Edit", "Cut", control(SDLK_x), cut, has_selection}),
    {"Edit", "Copy", control(SDLK_c), copy, has_selection},
    {"Edit", "Paste", control(SDLK_v), paste},
    {"Edit", "Duplicate", control(SDLK_d), duplicate, has_selection},
    {"Edit", "Delete", {SDLK_DELETE}, remove, has_selection},
    separated({"Edit", "Weld", control(SDLK_g), weld_selection, selects<BodyId, 2>}),
    {"Edit", "Split", control_shift(SDLK_g), split_selection, can_split},
    {"Edit", "Subtract", {}, subtract_selection, selects<BodyId, 2>},
    {"Edit", "Turn into cloth", {}, turn_selection_into_cloth, selects<BodyId, 1>},
    {"Edit", "Brace", control(SDLK_b), brace_selection, can_brace},
    {"Edit", "Gear together", {}, couple_selection, can_couple},
    {"Edit", "Fixed in place", control(SDLK_f), fix_or_free, can_fix, is_all_fixed},
    separated({"Edit", "Select all", control(SDLK_a), select_all}),
    {"Edit", "Select connected", control(SDLK_l), select_connected, has_selection},
    {"Edit", "Select nothing", {SDLK_ESCAPE}, [](EditorState& s) { s.document().select({}); }, has_selection},

    {"Simulation",
     "Pause",
     {SDLK_SPACE},
     [](EditorState& s) { s.workspace.playback.paused = !s.workspace.playback.paused; },
     nullptr,
     [](EditorState& s) { return s.workspace.playback.paused; }},
    repeating({"Simulation", "Step forward", {SDLK_PERIOD}, step_forward}),
    repeating({"Simulation", "Step back", {SDLK_COMMA}, step_back, has_past}),
    {"Simulation", "Restart", {SDLK_r}, restart},
    {"Simulation",
     "Back to the last run",
     {},
     [](EditorState& s) {
       s.document().return_to_last_run();
       s.workspace.playback.paused = true;
     },
     [](EditorState& s) { return s.document().has_last_run(); }},

    {"Simulation",
     "Pause on next impact",
     {SDLK_i},
     await_impact,
     nullptr,
     [](EditorState& s) { return s.workspace.display.pause_on_impact; }},

    overlay<&OverlayDef::contacts>("Contacts", {SDLK_c}),
    overlay<&OverlayDef::forces>("Forces", {SDLK_n}),
    overlay<&OverlayDef::velocity>("Velocity", {SDLK_v}),
    overlay<&OverlayDef::trails>("Trails", {SDLK_t}),
    {"View",
     "Load",
     {SDLK_l},
     [](EditorState& s) { s.workspace.display.load = !s.workspace.display.load; },
     nullptr,
     [](EditorState& s) { return s.workspace.display.load; }},
    {"View", "All overlays…", {}, [](EditorState& s) { s.wanted_tab = "Show"; }},
    {"View",
     "Clear measurements",
     {},
     [](EditorState& s) { s.workspace.change_display("clear measurements", [](Display& d) { d.gauges.clear(); }); },
     [](EditorState& s) { return !s.workspace.display.gauges.empty(); }},
    separated({"View",
               "Plots and readouts",
               {SDLK_g},
               open_or_close_drawer,
               nullptr,
               [](EditorState& s) { return s.workspace.display.panel.has_value(); }}),
    view_switch<&EditorState::show_description>("Description", {}),
    view_switch<&EditorState::show_panels>("Panels", {SDLK_TAB}),

    {"Help",
     "Controls",
     {SDLK_F1},
     [](EditorState& s) { s.dialogs.show(ContentDialog{.title = "Controls", .draw = draw_help, .width = 55}); }},
});

}  // namespace

bool has_selection(EditorState& editor) { return !editor.document().selection().empty(); }

std::vector<Thing> selected(EditorState& editor) {
  return {editor.document().selection().begin(), editor.document().selection().end()};
}

std::string Shortcut::text() const {
  if (key == SDLK_UNKNOWN) return "";
  return std::string(control ? "Ctrl+" : "") + (shift ? "Shift+" : "") + SDL_GetKeyName(key);
}

void Command::execute(EditorState& editor) const {
  if (!is_enabled(editor)) return;
  const bool keeps_hold =
      checked != nullptr && std::string_view(menu) != "Edit" && !editor.pointer.tool().pauses_time();
  if (!keeps_hold) editor.pointer.cancel();  // any command but a toggle may remove the grabbed thing
  editor.document().end_gesture();
  editor.try_with_dialog([&] { run(editor); });
  editor.document().end_gesture();
}

std::span<const Command> commands() {
  static const std::vector<Command> kAll = [] {
    constexpr std::array<std::string_view, 8> kMenus{"File", "Edit",   "Arrange",  "Simulation",
                                                     "View", "Camera", "Settings", "Help"};
    std::vector<Command> all(kCommands.begin(), kCommands.end());
    for (const auto more : {arrange_commands(), view_commands()}) all.insert(all.end(), more.begin(), more.end());
    std::ranges::stable_sort(all, {}, [&](const Command& item) { return std::ranges::find(kMenus, item.menu); });
    return all;
  }();
  return kAll;
}

const Command& command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found == commands().end()) throw Error("there is no command named " + std::string(name));
  return *found;
}

SDL_Keycode tool_key(std::size_t index) {
  constexpr std::string_view kKeys = "123x4567u890-=m";
  return index < kKeys.size() ? kKeys[index] : SDL_Keycode{SDLK_UNKNOWN};
}

const Command* command_for(Shortcut keys) {
  if (keys.key == SDLK_UNKNOWN) return nullptr;
  if (keys == Shortcut{SDLK_p}) return &command("Pause");
  if (keys == control_shift(SDLK_z)) return &command("Redo");
  if (!keys.control) keys.shift = false;  // some keyboard layouts need Shift for a full stop
  const auto found = std::ranges::find(commands(), keys, &Command::shortcut);
  return found == commands().end() ? nullptr : &*found;
}

}  // namespace mulli::app
