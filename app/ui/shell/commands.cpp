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

bool has_selection(Studio& studio) { return !studio.document().selection().empty(); }

std::vector<Thing> selected(Studio& studio) {
  return {studio.document().selection().begin(), studio.document().selection().end()};
}

void browse(Studio& studio, const char* title, const FileBrowser::Use& use) {
  const fs::path folder = studio.document().file().parent_path() / "";
  studio.dialogs.show(FileBrowser(FileBrowser::Purpose::Read, title, folder, use));
}

void new_scene(Studio& studio) {
  studio.offer_to_save([&] {
    studio.open({.text = kEmptyScene}, {});
    studio.workspace.playback.paused = true;
    studio.choose_tool(studio.pointer.named("Add"));
  });
}

void open_file(Studio& studio) {
  studio.offer_to_save([&] { browse(studio, "Open a scene", [&](const fs::path& file) { studio.open_file(file); }); });
}

void add_file(Studio& studio) {
  browse(studio, "Add a scene or an OBJ model", [&](const fs::path& file) { studio.add_file(file); });
}

void quit(Studio& studio) {
  studio.offer_to_save([&] { studio.quitting = true; });
}

void undo(Studio& studio) {
  studio.notify("Undone: " + studio.document().undo_label());
  studio.document().undo();
}

void redo(Studio& studio) {
  studio.notify("Redone: " + studio.document().redo_label());
  studio.document().redo();
}

std::string copied_text(Studio& studio) {
  return copy_things(studio.document().scene(), studio.document().selection());
}

void paste_near(Studio& studio, const SceneSource& source, const glm::dvec3& near) {
  const std::vector<Thing> added = studio.document().edit(add_nearby(studio.world(), source, near));
  studio.document().select(wholes_of(studio.world(), added));
}

void paste(Studio& studio) { paste_near(studio, {"the clipboard", clipboard_text()}, studio.workspace.camera.target); }

void duplicate(Studio& studio) {
  paste_near(studio, {"a copy", copied_text(studio)}, bounds_of(studio.world(), selected(studio)).centre());
}

void copy(Studio& studio) { set_clipboard_text(copied_text(studio)); }
void remove(Studio& studio) { studio.edit(Remove{selected(studio)}); }

void cut(Studio& studio) {
  copy(studio);
  remove(studio);
}

void select_all(Studio& studio) { studio.document().select(wholes_of(studio.world(), all_but_floors(studio.world()))); }

void select_connected(Studio& studio) {
  const World& world = studio.world();
  const std::vector<Thing> parts = with_particles(world, studio.document().selection());
  const std::set<Thing> tied = assembly(world, all_ties(world), {parts.begin(), parts.end()});
  studio.document().select(wholes_of(world, {tied.begin(), tied.end()}));
}

template <class IdType, std::size_t Least>
bool selects(Studio& studio) {
  return only<IdType>(studio.document().selection()).size() >= Least;
}

void weld_selection(Studio& studio) {
  const BodyId whole = weld(studio.document(), studio.document().selection());
  studio.document().select({whole});
}

bool can_split(Studio& studio) {
  const std::vector<BodyId> bodies = only<BodyId>(studio.document().selection());
  if (bodies.size() != 1) return false;
  const Shape shape = studio.world().get(bodies.front()).shape;
  return std::holds_alternative<Compound>(shape) && std::get<Compound>(shape).parts.size() > 1;
}

void split_selection(Studio& studio) {
  const std::vector<Thing> pieces = split(studio.document(), only<BodyId>(studio.document().selection()).front());
  studio.document().select({pieces.begin(), pieces.end()});
}

bool can_brace(Studio& studio) { return selects<ParticleId, 3>(studio) || selects<AggregateId, 1>(studio); }

void brace_selection(Studio& studio) {
  const std::size_t added = brace(studio.document(), studio.document().selection());
  studio.notify(added == 0 ? "It is stiff already" : "Added " + counted(added, "brace", "braces"));
}

bool can_fix(Studio& studio) { return selects<BodyId, 1>(studio) || selects<ParticleId, 1>(studio); }

bool is_all_fixed(Studio& studio) {
  return can_fix(studio) && std::ranges::all_of(studio.document().selection(), [&](const Thing& thing) {
           return !is_one_of<BodyId, ParticleId>(thing) || is_fixed(studio.world(), thing);
         });
}

void fix_or_free(Studio& studio) {
  const bool fix = !is_all_fixed(studio);
  const auto type = static_cast<std::uint8_t>(fix ? BodyType::Static : BodyType::Dynamic);
  SetFields edit{fix ? "fix" : "free"};
  for (const BodyId id : only<BodyId>(studio.document().selection())) edit.changes.push_back({id, "type", type});
  for (const ParticleId id : only<ParticleId>(studio.document().selection()))
    edit.changes.push_back({id, "pinned", fix});
  studio.edit(edit);
}

void step_forward(Studio& studio) {
  studio.workspace.playback.paused = true;
  studio.step();
}

void step_back(Studio& studio) {
  studio.workspace.playback.paused = true;
  studio.document().seek(studio.document().timeline().now() - 1);
}

bool has_past(Studio& studio) { return studio.document().timeline().now() > studio.document().timeline().first_step(); }

void frame(Studio& studio) {
  const std::vector<Thing> things = has_selection(studio) ? selected(studio) : all_but_floors(studio.world());
  studio.workspace.camera = framed(studio.workspace.camera, bounds_of(studio.world(), things));
}

template <bool Studio::*Flag>
constexpr Command view_switch(const char* name, Shortcut shortcut) {
  return {"View", name, shortcut, [](Studio& s) { s.*Flag = !(s.*Flag); }, nullptr, [](Studio& s) { return s.*Flag; }};
}

template <bool OverlayDef::*Flag>
constexpr Command overlay(const char* name, Shortcut shortcut) {
  return {"View",   name,
          shortcut, [](Studio& s) { s.workspace.display.overlays.*Flag ^= true; },
          nullptr,  [](Studio& s) { return s.workspace.display.overlays.*Flag; }};
}

void open_or_close_drawer(Studio& studio) {
  std::optional<Panel>& panel = studio.workspace.display.panel;
  panel = panel ? std::nullopt : std::optional(Panel::Plots);
}

void await_impact(Studio& studio) {
  Display& display = studio.workspace.display;
  display.pause_on_impact = !display.pause_on_impact;
  if (!display.pause_on_impact) return;
  display.panel = Panel::Contact;
  studio.workspace.playback.paused = false;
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
    grouped({"File", "Save", control(SDLK_s), [](Studio& s) { s.save(); }}),
    {"File", "Save as…", control_shift(SDLK_s), [](Studio& s) { s.save_as(Document::Moment::Now); }},
    {"File", "Save starting state…", {}, [](Studio& s) { s.save_as(Document::Moment::Start); }},
    {"File", "Save as a preset…", {}, [](Studio& s) { s.save_as_preset(); }},
    grouped({"File", "Screenshot", {SDLK_F12}, [](Studio& s) { s.camcorder.ask_for_picture(); }}),
    {"File",
     "Record a video",
     {SDLK_F9},
     [](Studio& s) { s.camcorder.start_or_stop(); },
     nullptr,
     [](Studio& s) { return s.camcorder.is_recording(); }},
    grouped({"File", "Quit", control(SDLK_q), quit}),

    repeating({"Edit", "Undo", control(SDLK_z), undo, [](Studio& s) { return !s.document().undo_label().empty(); }}),
    repeating({"Edit", "Redo", control(SDLK_y), redo, [](Studio& s) { return !s.document().redo_label().empty(); }}),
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
    {"Edit", "Select what is tied", control(SDLK_l), select_connected, has_selection},
    {"Edit", "Select nothing", {SDLK_ESCAPE}, [](Studio& s) { s.document().select({}); }, has_selection},

    {"Simulation",
     "Pause",
     {SDLK_SPACE},
     [](Studio& s) { s.workspace.playback.paused = !s.workspace.playback.paused; },
     nullptr,
     [](Studio& s) { return s.workspace.playback.paused; }},
    repeating({"Simulation", "Step forward", {SDLK_PERIOD}, step_forward}),
    repeating({"Simulation", "Step back", {SDLK_COMMA}, step_back, has_past}),
    {"Simulation", "Restart", {SDLK_r}, [](Studio& s) { s.document().restart(); }},
    {"Simulation",
     "Back to the last run",
     {},
     [](Studio& s) {
       s.document().return_to_last_run();
       s.workspace.playback.paused = true;
     },
     [](Studio& s) { return s.document().has_last_run(); }},

    {"Simulation",
     "Pause on next impact",
     {SDLK_i},
     await_impact,
     nullptr,
     [](Studio& s) { return s.workspace.display.pause_on_impact; }},

    overlay<&OverlayDef::contacts>("Contacts", {SDLK_c}),
    overlay<&OverlayDef::forces>("Forces", {SDLK_n}),
    overlay<&OverlayDef::velocity>("Velocity", {SDLK_v}),
    overlay<&OverlayDef::trails>("Trails", {SDLK_t}),
    {"View",
     "Load",
     {SDLK_l},
     [](Studio& s) { s.workspace.display.load = !s.workspace.display.load; },
     nullptr,
     [](Studio& s) { return s.workspace.display.load; }},
    {"View", "All overlays…", {}, [](Studio& s) { s.wanted_tab = "Show"; }},
    {"View",
     "Clear measurements",
     {},
     [](Studio& s) { s.workspace.display.gauges.clear(); },
     [](Studio& s) { return !s.workspace.display.gauges.empty(); }},
    grouped({"View",
             "Plots and readouts",
             {SDLK_g},
             open_or_close_drawer,
             nullptr,
             [](Studio& s) { return s.workspace.display.panel.has_value(); }}),
    view_switch<&Studio::show_description>("Description", {}),
    view_switch<&Studio::show_panels>("Panels", {SDLK_TAB}),
    grouped({"View", "Frame the selection", {SDLK_f}, frame}),

    {"Help", "Controls", {SDLK_F1}, [](Studio& s) { s.dialogs.show(Page{"Controls", draw_help}); }},
});

}  // namespace

std::string Shortcut::text() const {
  if (key == SDLK_UNKNOWN) return "";
  return std::string(control ? "Ctrl+" : "") + (shift ? "Shift+" : "") + SDL_GetKeyName(key);
}

void Command::execute(Studio& studio) const {
  if (!is_enabled(studio)) return;
  const bool keeps_hold = checked != nullptr && std::string_view(menu) != "Edit" && !studio.pointer.tool().holds_time();
  if (!keeps_hold) studio.pointer.cancel();  // all but a switch may take away what is held
  studio.document().end_gesture();
  studio.attempt([&] { run(studio); });
  studio.document().end_gesture();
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
  if (!keys.control) keys.shift = false;  // some layouts need Shift for a full stop
  const auto* found = std::ranges::find(kCommands, keys, &Command::shortcut);
  return found == kCommands.end() ? nullptr : found;
}

}  // namespace mulli::app
