#include "ui/shell/commands.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/transfer.hpp"
#include "document/selection_ops.hpp"
#include "measure/number_format.hpp"
#include "platform/window.hpp"

#include <SDL_keyboard.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEmptyScene =
    R"({"mulli": 1, "camera": {"eye": [1.5, 4.5, 11], "target": [0, 1.4, 0]},
  "description": "Pick a thing at the left and click where it should go. Connect and Attach join things. Space sets time running.", "bodies": [
  {"name": "floor", "type": "static", "shape": {"type": "box", "size": [100, 1, 100]}, "position": [0, -0.5, 0]}]})";

constexpr Shortcut control(SDL_Keycode key) { return {key, true}; }
constexpr Shortcut control_shift(SDL_Keycode key) { return {key, true, true}; }

bool has_selection(EditorState& editor) { return !editor.document().selection().empty(); }

std::vector<Thing> selected(EditorState& editor) {
  return {editor.document().selection().begin(), editor.document().selection().end()};
}

void browse(EditorState& editor, const char* title, const FileBrowser::Use& use) {
  const fs::path folder = editor.document().file().parent_path() / "";
  editor.dialogs.show(FileBrowser(FileBrowser::Purpose::Read, title, folder, use));
}

void new_scene(EditorState& editor) {
  editor.offer_to_save([&] {
    editor.open({.text = kEmptyScene}, {});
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
  editor.document().undo();
}

void redo(EditorState& editor) {
  editor.notify("Redone: " + editor.document().redo_label());
  editor.document().redo();
}

std::string copied_text(EditorState& editor) {
  return copy_things(editor.document().scene(), editor.document().selection());
}

void paste_near(EditorState& editor, const SceneSource& source, const glm::dvec3& near) {
  const std::vector<Thing> added = editor.document().edit(add_nearby(editor.world(), source, near));
  editor.document().select(top_level_things(editor.world(), added));
}

void paste(EditorState& editor) {
  paste_near(editor, {"the clipboard", clipboard_text()}, editor.workspace.camera.target);
}

void duplicate(EditorState& editor) {
  paste_near(editor, {"a copy", copied_text(editor)}, bounds_of(editor.world(), selected(editor)).centre());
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

void frame(EditorState& editor) {
  const std::vector<Thing> things = has_selection(editor) ? selected(editor) : all_except_floors(editor.world());
  editor.workspace.camera = framed(editor.workspace.camera, bounds_of(editor.world(), things));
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

constexpr Command grouped(Command command) {
  command.starts_group = true;
  return command;
}

constexpr Command repeating(Command command) {
  command.repeats = true;
  return command;
}

constexpr auto kCommands = std::to_array<Command>({
    {"File", "New", control(SDLK_n), new_scene},
    {"File", "Open…", control(SDLK_o), open_file},
    {"File", "Add to scene…", {}, add_file},
    grouped({"File", "Save", control(SDLK_s), [](EditorState& s) { s.save(); }}),
    {"File", "Save as…", control_shift(SDLK_s), [](EditorState& s) { s.save_as(Document::SaveTime::Now); }},
    {"File", "Save starting state…", {}, [](EditorState& s) { s.save_as(Document::SaveTime::Start); }},
    {"File", "Save as a preset…", {}, [](EditorState& s) { s.save_as_preset(); }},
    grouped({"File", "Screenshot", {SDLK_F12}, [](EditorState& s) { s.screen_recorder.request_screenshot(); }}),
    {"File",
     "Record a video",
     {SDLK_F9},
     [](EditorState& s) { s.screen_recorder.toggle_recording(); },
     nullptr,
     [](EditorState& s) { return s.screen_recorder.is_recording(); }},
    grouped({"File", "Quit", control(SDLK_q), quit}),

    repeating(
        {"Edit", "Undo", control(SDLK_z), undo, [](EditorState& s) { return !s.document().undo_label().empty(); }}),
    repeating(
        {"Edit", "Redo", control(SDLK_y), redo, [](EditorState& s) { return !s.document().redo_label().empty(); }}),
    grouped({"Edit", "Cut", control(SDLK_x), cut, has_selection}),
    {"Edit", "Copy", control(SDLK_c), copy, has_selection},
    {"Edit", "Paste", control(SDLK_v), paste},
    {"Edit", "Duplicate", control(SDLK_d), duplicate, has_selection},
    {"Edit", "Delete", {SDLK_DELETE}, remove, has_selection},
    grouped({"Edit", "Weld", control(SDLK_g), weld_selection, selects<BodyId, 2>}),
    {"Edit", "Split", control_shift(SDLK_g), split_selection, can_split},
    {"Edit", "Brace", control(SDLK_b), brace_selection, can_brace},
    {"Edit", "Fixed in place", control(SDLK_f), fix_or_free, can_fix, is_all_fixed},
    grouped({"Edit", "Select all", control(SDLK_a), select_all}),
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
    {"Simulation", "Restart", {SDLK_r}, [](EditorState& s) { s.document().restart(); }},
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
     [](EditorState& s) { s.workspace.display.gauges.clear(); },
     [](EditorState& s) { return !s.workspace.display.gauges.empty(); }},
    grouped({"View",
             "Plots and readouts",
             {SDLK_g},
             open_or_close_drawer,
             nullptr,
             [](EditorState& s) { return s.workspace.display.panel.has_value(); }}),
    view_switch<&EditorState::show_description>("Description", {}),
    view_switch<&EditorState::show_panels>("Panels", {SDLK_TAB}),
    grouped({"View", "Frame the selection", {SDLK_f}, frame}),

    {"Help", "Controls", {SDLK_F1}, [](EditorState& s) { s.dialogs.show(ContentDialog{"Controls", draw_help}); }},
});

}  // namespace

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

std::span<const Command> commands() { return kCommands; }

const Command& command(std::string_view name) {
  return kCommands.at(std::ranges::find(kCommands, name, &Command::name) - kCommands.begin());
}

SDL_Keycode tool_key(std::size_t index) {
  constexpr std::string_view kKeys = "1234567890-=m";
  return index < kKeys.size() ? kKeys[index] : SDL_Keycode{SDLK_UNKNOWN};
}

const Command* command_for(Shortcut keys) {
  if (keys.key == SDLK_UNKNOWN) return nullptr;
  if (keys == Shortcut{SDLK_p}) return &command("Pause");
  if (keys == control_shift(SDLK_z)) return &command("Redo");
  if (!keys.control) keys.shift = false;  // some keyboard layouts need Shift for a full stop
  const auto* found = std::ranges::find(kCommands, keys, &Command::shortcut);
  return found == kCommands.end() ? nullptr : found;
}

}  // namespace mulli::app
