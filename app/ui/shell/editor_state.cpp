#include "ui/shell/editor_state.hpp"

#include "assets/presets.hpp"
#include "document/edit/bounds.hpp"
#include "document/edit/challenge.hpp"
#include "document/edit/things.hpp"
#include "document/edit/transfer.hpp"
#include "models/reading/model_file.hpp"
#include "tools/add_tool.hpp"
#include "tools/support/picking.hpp"
#include "ui/shell/model_dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

AddTool& add_tool(const Pointer& pointer) { return dynamic_cast<AddTool&>(pointer.named("Add")); }

}  // namespace

EditorState::EditorState(SavedRun run, const fs::path& file, std::string_view text) : workspace(std::move(run), file) {
  document().watch_file(text);
  add_tool(pointer).choose(part_source("box"));
  if (!file.empty()) add_recent_file(folders, file);
  show_lesson();
}

void EditorState::step() {
  workspace.step();
  const SceneInfo& info = document().info();
  if (is_locked(info) && !unlocked_challenge && document().rules().state().outcome == Outcome::Won)
    preferences.solved.insert(challenge_key(first_name_, *info.challenge));
  std::vector<std::string> warnings = document().rule_events().warnings;
  std::ranges::move(runaway_warnings(world()), std::back_inserter(warnings));
  if (warnings.empty()) return;
  notify(warnings.front() + (warnings.size() > 1 ? ", and " + std::to_string(warnings.size() - 1) + " more" : ""),
         true);
}

void EditorState::show_lesson() {
  if (workspace.display.lesson) wanted_tab = "Lesson";
}

void EditorState::edit(const Edit& edit) {
  try_with_toast([&] { document().edit(edit); });
}

void EditorState::notify(const std::string& message, bool warning) {
  toast = {message, warning, warning ? 6.0F : 3.0F};
}

void EditorState::try_with_dialog(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    pointer.cancel();
    dialogs.show_error(error.what());
  }
}

void EditorState::try_with_toast(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    pointer.cancel();
    notify(error.what(), true);
  }
}

void EditorState::choose_tool(Tool& tool) {
  const std::vector<Field> options = tool.options();
  const Choice* first = options.empty() ? nullptr : std::get_if<Choice>(&options.front().value);
  if (&tool == &pointer.tool() && first != nullptr) *first->value = (*first->value + 1) % first->words.size();
  pointer.choose(tool);
  if (&tool == &add_tool(pointer)) wanted_tab = "Add";
}

void EditorState::choose_part(const SceneSource& part) {
  const bool repeats = &pointer.tool() == &pointer.named("Repeat");
  pointer.choose(repeats ? pointer.tool() : add_tool(pointer));
  document().select({});  // the Repeat tool would take the selection before the part
  add_tool(pointer).choose(part);
}

void EditorState::write_rule(RuleDef rule, const internal::RulePlace& focus) {
  rule_draft.emplace().rule = std::move(rule);
  rule_draft->focus = focus;
  wanted_tab = "Rules";
}

/// A rule can refer only to a thing that has a name, so this gives it one if it has none.
std::string EditorState::name_for_rules(const Thing& thing) {
  if (name_of(world(), thing).empty()) {
    const ThingIndex things(world());
    const std::string stem(noun_of(thing));
    std::string name = stem;
    for (int number = 2; things.named(name); ++number) name = stem + std::to_string(number);
    document().edit(SetField{{thing}, "name", name});
  }
  return name_of(world(), thing);
}

void EditorState::give_formula(const std::optional<Thing>& thing, const std::string& key, double value) {
  if (is_locked(document().info())) throw Error("That is locked by the challenge");
  const std::string target = (thing ? internal::written_name(name_for_rules(*thing)) : "world") + "." + key;
  const std::vector<RuleDef>& rules = document().info().rules;
  const auto driving = std::ranges::find_if(rules, [&](const RuleDef& rule) {
    return rule.trigger == RuleTrigger::While && rule.actions.size() == 1 && rule.actions[0].type == ActionType::Set &&
           rule.actions[0].target == target;
  });
  RuleDef rule{RuleTrigger::While, "1"};
  rule.actions.push_back({.target = target, .formula = std::isfinite(value) ? fmt::format("{:g}", value) : ""});
  write_rule(driving != rules.end() ? *driving : rule, {internal::RulePlace::Slot::Formula});
  if (driving != rules.end())
    std::tie(rule_draft->original, rule_draft->index) = std::pair(*driving, driving - rules.begin());
}

bool EditorState::insert_name_at(const glm::vec2& pixel) {
  if (!rule_draft || !formula_entry.active) return false;
  std::optional<Thing> thing = pick_thing(document(), workspace.view(), pixel);
  if (const std::optional<CastHit> hit = thing ? std::nullopt : surface_at(document(), workspace.view(), pixel))
    thing = owner(hit->target);
  if (thing) formula_entry.insertion = name_insertion(name_for_rules(*thing), formula_entry.kind, formula_entry.typed);
  return thing.has_value();
}

void EditorState::open(const SceneSource& source, const fs::path& file) {
  Workspace opened(load_run(source), file);
  opened.document.watch_file(source.text);
  opened.view_size = workspace.view_size;
  pointer.choose(*pointer.tools().front());
  key_capture = {};
  hint.clear();
  edits_lesson = unlocked_challenge = false;
  rule_draft.reset();
  workspace = std::move(opened);
  painter = {};
  overlay_renderer = {};
  show_lesson();
  preset = file.empty() ? source.name : "";
  first_name_ = document().info().name;
  saved_camera_ = document().info().camera;
  ++scenes_opened;
}

void EditorState::open_file(const fs::path& file) {
  if (is_model_file(file)) return open_model(*this, file);
  open(read_scene_file(file), file);
  add_recent_file(folders, file);
}

std::vector<Thing> EditorState::add(const SceneSource& source) {
  CameraDef& camera = workspace.camera;
  std::vector<Thing> added = document().edit(add_apart(world(), source, camera.target));
  for (const Thing& floor : floors(world())) std::erase(added, floor);
  camera = showing(camera, workspace.view_size, bounds_of(world(), added));
  return added;
}

void EditorState::add_file(const fs::path& file) {
  if (is_model_file(file)) return show_model_dialog(*this, file);
  const std::vector<Thing> added = add(read_scene_file(file));
  document().select(top_level_things(world(), added));
}

void EditorState::handle_dropped_file(const fs::path& file) {
  pointer.cancel();
  if (is_model_file(file)) return add_file(file);
  dialogs.show(MessageBox{file.filename().string(),
                          "Open it, or add its things to " + document().name() + "?",
                          {{"Open", [this, file] { offer_to_save([this, file] { open_file(file); }); }},
                           {"Add", [this, file] { add_file(file); }},
                           {"Cancel"}}});
}

}  // namespace mulli::app
