// Drives the whole sandbox with random input. --gtest_random_seed=N gives other runs.
#include "assets/presets.hpp"
#include "draw/markers.hpp"
#include "tests/support/screen.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/rules/rule_panels.hpp"
#include "ui/shell/commands.hpp"

#include <gtest/gtest.h>

#include <random>

namespace mulli::app {
namespace {

/// The monkey avoids dialogs and the File menu, so that it writes no file.
class Monkey : public testing::TestWithParam<int> {
 protected:
  std::size_t below(std::size_t count) { return random() % count; }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }
  glm::vec2 within(const Rect& rect) { return rect.corner + rect.size * glm::vec2{below(1000), below(1000)} / 1000.0F; }

  [[nodiscard]] Layout layout() const { return {kScreenSize, true, editor.workspace.display.panel.has_value()}; }

  void draw() {
    Workspace& workspace = editor.workspace;
    workspace.view_size = layout().scene.size;
    workspace.recorder.update(workspace.document, workspace.display, 0);
    draw_tool_options(editor, layout().options);
    draw_tabs(editor, "left", layout().left, left);
    draw_tabs(editor, "right", layout().right, right);
    draw_drawer(editor, layout().drawer);
    draw_dashboard(editor, layout().scene);
    editor.dialogs.close();
    if (!ImGui::IsAnyItemActive() && !editor.pointer.dragging()) editor.document().end_gesture();
  }

  void paint() {
    Workspace& workspace = editor.workspace;
    workspace.recorder.update(workspace.document, workspace.display, 0);
    DrawList list = editor.overlay_renderer.paint(workspace, editor.painter, 0.5F, Quality::Low);
    paint_markers(editor.document(), editor.painter.meshes(), list);
    Annotations annotations{workspace.view()};
    editor.try_with_toast([&] { annotations = editor.pointer.annotations(true); });
    editor.overlay_renderer.annotate(workspace, 0.5F, annotations);
  }

  /// Returns a random pixel, which is usually on a thing.
  glm::vec2 somewhere() {
    const std::vector<Thing> things = all_things(editor.world());
    const glm::vec2 anywhere = within({{0, 0}, editor.workspace.view_size});
    if (things.empty() || below(4) == 0) return anywhere;
    return editor.workspace.view().project(bounds_of(editor.world(), one_of(things)).centre()).value_or(anywhere);
  }

  void use_a_tool() {
    if (below(3) == 0) editor.choose_tool(*editor.pointer.tools()[below(editor.pointer.tools().size())]);
    if (below(12) == 0) editor.choose_part(part_source(one_of(part_names())));
    const glm::vec2 from = somewhere();
    editor.pointer.press(Pointer::Button::Left, from, {});
    editor.pointer.move(below(2) == 0 ? from : from + within({{-60, -60}, {120, 120}}));
    editor.pointer.update();
    paint();
    editor.pointer.release(Pointer::Button::Left);
  }

  void use_a_panel() {
    const Rect rect = below(5) == 0 ? one_of(std::array{layout().drawer, layout().options})
                                    : Rect{layout().right.corner, {layout().right.size.x, 900}};
    const glm::vec2 from = within(rect);
    screen.drag(from, below(3) == 0 ? from + within({{-40, 0}, {80, 0}}) : from);
    if (ImGui::GetIO().WantTextInput) screen.type_line(one_of(std::array{"0", "-1", "3", "0.01", "1e30", "%s"}));
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) screen.drag(from + glm::vec2(0, 60), from + glm::vec2(0, 60));
  }

  void act() {
    const std::vector<Thing> things = all_things(editor.world());
    const Command chosen = one_of(commands());
    switch (below(8)) {
      case 0: return chosen.menu == std::string_view("File") ? void() : chosen.execute(editor);
      case 1: return things.empty() ? void() : editor.document().pick(one_of(things), below(3) == 0);
      case 2: return editor.pointer.tool().pauses_time() ? void() : editor.step();
      case 3:
      case 4: return editor.try_with_toast([&] { use_a_tool(); });
      default: return use_a_panel();
    }
  }

  std::mt19937 random{static_cast<unsigned>(100 * GTEST_FLAG_GET(random_seed) + GetParam())};
  EditorState editor{load_run(preset_source(
      std::array{"welcome", "lesson-springs", "car", "fire", "pinball", "challenge-10-egg-drop"}.at(GetParam())))};
  std::vector<Tab> left{outline_tab()};
  std::vector<Tab> right{inspector_tab(), keys_tab(), overlays_tab(), lesson_tab(), rules_tab()};
  Screen screen{[this] { draw(); }};
};

TEST_P(Monkey, BreaksNothingAndLeavesASceneThatOpens) {
  if (!editor.document().info().rules.empty()) editor.wanted_tab = "Rules";
  for (int turn = 1; turn <= 300; ++turn) {
    act();
    paint();
    if (turn % 30 != 0) continue;
    SavedRun run = Simulation(editor.document().timeline().simulation().checkpoint()).take_run();
    editor.workspace.save_hook()(run.moment);
    ASSERT_NO_THROW(load_run({"saved", internal::write_run(run)})) << "turn " << turn;
  }
}

INSTANTIATE_TEST_SUITE_P(Presets, Monkey, testing::Range(0, 6));

}  // namespace
}  // namespace mulli::app
