// The commands of the Arrange menu.
#include "document/arrange/align.hpp"
#include "document/arrange/mirror.hpp"
#include "document/edit/groups.hpp"
#include "document/edit/transfer.hpp"
#include "ui/shell/commands.hpp"

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

bool has_several(EditorState& editor) { return editor.document().selection().size() > 1; }
bool can_repeat(EditorState& editor) { return has_selection(editor) && editor.workspace.last_move; }

void repeat_move(EditorState& editor) {
  const Transform& move = editor.workspace.last_move.value();
  editor.document().edit(transformed(editor.world(), editor.document().selection(), move, "move"));
}

void duplicate_and_move(EditorState& editor) {
  Document& document = editor.document();
  document.edit_group("duplicate and move", [&] {
    const AddScene copy{{"a copy", copy_things(document.scene(), document.selection())}};
    document.select(top_level_things(editor.world(), document.edit(copy)));
    repeat_move(editor);
  });
}

void group(EditorState& editor) {
  editor.document().edit(grouped(editor.document().scene(), editor.document().selection()));
  editor.wanted_tab = "Outline";
}

bool can_ungroup(EditorState& editor) {
  return std::ranges::any_of(editor.document().info().groups, [&](const GroupDef& any) {
    return std::ranges::any_of(any.members,
                               [&](const Thing& member) { return editor.document().selection().contains(member); });
  });
}

void ungroup(EditorState& editor) {
  editor.document().edit(ungrouped(editor.document().scene(), editor.document().selection()));
}

template <int Axis>
constexpr Command mirror(const char* name) {
  const auto run = [](EditorState& s) { s.document().edit(mirrored(s.world(), s.document().selection(), Axis)); };
  return under("Mirror", {"Arrange", name, {}, run, has_selection});
}

template <int Axis, Side Edge>
constexpr Command align(const char* name) {
  const auto run = [](EditorState& s) {
    s.document().edit(aligned(s.document().scene(), s.document().selection(), Axis, Edge));
  };
  return under("Align", {"Arrange", name, {}, run, has_several});
}

template <int Axis>
constexpr Command distribute(const char* name) {
  const auto run = [](EditorState& s) {
    s.document().edit(distributed(s.document().scene(), s.document().selection(), Axis));
  };
  return under("Distribute", {"Arrange", name, {}, run, has_several});
}

constexpr auto kArrangeCommands = std::to_array<Command>({
    {"Arrange", "Set out copies", {}, [](EditorState& s) { s.pointer.choose(s.pointer.named("Repeat")); }},
    repeating({"Arrange", "Repeat the last move", control(SDLK_r), repeat_move, can_repeat}),
    repeating({"Arrange", "Duplicate and repeat it", control_shift(SDLK_d), duplicate_and_move, can_repeat}),
    separated(mirror<0>("Left and right (x)")),
    mirror<1>("Top and bottom (y)"),
    mirror<2>("Front and back (z)"),
    align<0, Side::Low>("Left sides"),
    align<0, Side::Middle>("Middles in x"),
    align<0, Side::High>("Right sides"),
    align<1, Side::Low>("Bottoms"),
    align<1, Side::Middle>("Middles in y"),
    align<1, Side::High>("Tops"),
    align<2, Side::Low>("Backs"),
    align<2, Side::Middle>("Middles in z"),
    align<2, Side::High>("Fronts"),
    distribute<0>("Along x"),
    distribute<1>("Along y"),
    distribute<2>("Along z"),
    separated({"Arrange", "Group", control(SDLK_j), group, has_selection}),
    {"Arrange", "Ungroup", control_shift(SDLK_j), ungroup, can_ungroup},
});

}  // namespace

std::span<const Command> arrange_commands() { return kArrangeCommands; }

}  // namespace mulli::app
