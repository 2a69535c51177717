#include "ui/commands.hpp"

#include "document/bounds.hpp"
#include "document/things.hpp"
#include "document/transfer.hpp"
#include "platform/window.hpp"
#include "ui/panels.hpp"

#include <SDL_keyboard.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEmptyScene =
    R"({"mulli": 1, "description": "Add things from the Add tab, or a whole preset with its + button.", "bodies": [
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
  studio.offer_to_save([&] { studio.open({.text = kEmptyScene}, {}); });
}

void open_file(Studio& studio) {
  studio.offer_to_save(
      [&] { browse(studio, "Open a scene", [&](const fs::path& file) { studio.open(read_scene_file(file), file); }); });
}

void add_file(Studio& studio) {
  browse(studio, "Add a scene to this one", [&](const fs::path& file) { studio.add(read_scene_file(file)); });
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
  return copy_things(studio.document().timeline().simulation().scene(), studio.document().selection());
}

void paste_near(Studio& studio, const SceneSource& source, const glm::dvec3& near) {
  studio.select_wholes(studio.document().edit(add_nearby(studio.world(), source, near)));
}

void paste(Studio& studio) { paste_near(studio, {"the clipboard", clipboard_text()}, studio.workspace.camera.target); }

void duplicate(Studio& studio) {
  paste_near(studio, {"a copy", copied_text(studio)}, bounds_of(studio.world(), selected(studio)).centre());
}

void select_all(Studio& studio) { studio.select_wholes(all_but_floors(studio.world())); }

void step_forward(Studio& studio) {
  studio.workspace.playback.paused = true;
  studio.document().step();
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
    grouped({"File", "Quit", control(SDLK_q), quit}),

    {"Edit", "Undo", control(SDLK_z), undo, [](Studio& s) { return !s.document().undo_label().empty(); }},
    {"Edit", "Redo", control(SDLK_y), redo, [](Studio& s) { return !s.document().redo_label().empty(); }},
    grouped({"Edit", "Copy", control(SDLK_c), [](Studio& s) { set_clipboard_text(copied_text(s)); }, has_selection}),
    {"Edit", "Paste", control(SDLK_v), paste},
    {"Edit", "Duplicate", control(SDLK_d), duplicate, has_selection},
    {"Edit", "Delete", {SDLK_DELETE}, [](Studio& s) { s.edit(Remove{selected(s)}); }, has_selection},
    grouped({"Edit", "Select all", control(SDLK_a), select_all}),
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

    view_switch<&Studio::show_contacts>("Contacts", {SDLK_c}),
    {"View",
     "Load on links",
     {SDLK_l},
     [](Studio& s) {
       s.edit(SetSceneField{"show_load", !s.document().info().show_load});
     },
     nullptr,
     [](Studio& s) { return s.document().info().show_load; }},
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
  if (checked == nullptr) studio.pointer.cancel();  // all but a switch may take away what is held
  studio.document().end_gesture();
  studio.attempt([&] { run(studio); });
}

std::span<const Command> commands() { return kCommands; }

const Command& command(std::string_view name) {
  return kCommands.at(std::ranges::find(kCommands, name, &Command::name) - kCommands.begin());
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
