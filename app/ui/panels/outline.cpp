#include "document/edit/groups.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/commands.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace mulli::app {
namespace {

/// Draws a group as a row: a button that selects it, its name, and switches that hide and lock it.
void draw_group(EditorState& editor, std::size_t index) {
  const GroupDef& group = editor.document().info().groups[index];
  const std::set<Thing> members = members_of(editor.world(), group);
  if (members.empty()) return;
  GroupDef changed = group;
  const char* label = nullptr;
  ImGui::PushID(static_cast<int>(index));
  if (icon_button(icon::kFrame, "Select", members == editor.document().selection())) editor.document().select(members);
  tooltip("Select its " + std::to_string(members.size()) + " members");
  ImGui::SameLine(0, 2);
  ImGui::SetNextItemWidth(-em(4));
  if (text_field("##name", changed.name, "Name", ImGuiInputTextFlags_AutoSelectAll)) label = "name a group";
  ImGui::SameLine(0, 2);
  if (icon_button(icon::kHidden, "Hide", group.hidden)) label = (changed.hidden ^= true) ? "hide" : "show";
  tooltip("Hide it. It is still simulated");
  ImGui::SameLine(0, 2);
  if (icon_button(icon::kLocked, "Lock", group.locked)) label = (changed.locked ^= true) ? "lock" : "unlock";
  tooltip("Lock it, so that it cannot be selected or dragged");
  ImGui::PopID();
  if (label == nullptr) return;
  SetGroups edit{label, editor.document().info().groups};
  edit.groups[index] = changed;
  editor.edit(edit);
}

void draw_groups(EditorState& editor) {
  constexpr std::size_t kMaxRows = 6;
  const std::vector<GroupDef>& groups = editor.document().info().groups;
  const auto rows = static_cast<std::size_t>(std::ranges::count_if(groups, [&](const GroupDef& group) {
    return std::ranges::any_of(group.members, [&](const Thing& member) { return contains(editor.world(), member); });
  }));
  if (rows == 0) return;
  ImGui::BeginChild("groups", {0, ImGui::GetFrameHeightWithSpacing() * static_cast<float>(std::min(rows, kMaxRows))});
  for (std::size_t index = 0; index < groups.size(); ++index) draw_group(editor, index);
  ImGui::EndChild();
  ImGui::Separator();
}

/// The Outline tab, which lists the groups and every thing in the scene. An aggregate's parts are listed while it or
/// one of them is selected.
class Outline {
 public:
  void operator()(EditorState& editor) {
    draw_groups(editor);
    const bool entered = search_box(search_);
    gather(editor);
    const std::vector<const Row*> shown = found(editor.document().selection());
    if (entered) select_range(editor, shown, 0, shown.size(), false);
    ImGui::BeginChild("rows");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 1));
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(shown.size()));
    while (visible.Step()) {
      for (int index = visible.DisplayStart; index < visible.DisplayEnd; ++index) draw_row(editor, shown, index);
    }
    if (shown.empty()) text(rows_.empty() ? "The scene is empty" : "Nothing matches", tints().faint);
    ImGui::PopStyleVar();
    ImGui::EndChild();
  }

 private:
  struct Row {
    Thing thing;
    Thing whole;
    std::string label;
    std::string kind;  ///< empty if the label already starts with the kind
    std::string searched;
  };

  void gather(EditorState& editor) {
    const World& world = editor.world();
    const std::tuple version(editor.scenes_opened, editor.document().revision(),
                             // These can break without an edit.
                             world.all<LinkId>().size() + world.all<JointId>().size());
    if (std::exchange(version_, version) == version) return;
    std::map<AggregateId, std::vector<Thing>> parts;
    std::set<Thing> listed_elsewhere;
    for (const AggregateId id : world.all<AggregateId>()) {
      parts[id] = parts_of(world, id);
      listed_elsewhere.insert(parts[id].begin(), parts[id].end());
    }
    rows_.clear();
    const auto add = [&](const Thing& thing, const Thing& whole) {
      const std::string label = label_of(world, thing);
      const std::string kind = kind_of(world, thing);
      rows_.push_back({thing, whole, label, label.starts_with(kind) ? "" : kind,
                       label + "\n" + kind + "\n" + std::string(noun_of(thing))});
    };
    for (const Thing& thing : all_things(world)) {
      if (listed_elsewhere.contains(thing) || thing == editor.document().timeline().simulation().tool_effector())
        continue;
      add(thing, thing);
      if (const auto* id = std::get_if<AggregateId>(&thing)) {
        for (const Thing& part : parts[*id]) add(part, thing);
      }
    }
    folded_ = false;
  }

  std::vector<const Row*> found(const std::set<Thing>& selection) {
    if (!search_.empty() && !std::exchange(folded_, true)) {
      for (Row& row : rows_) row.searched = fold_case(row.searched);
    }
    std::set<Thing> open;
    for (const Row& row : rows_) {
      if (selection.contains(row.thing)) open.insert(row.whole);
    }
    const std::string words = fold_case(search_);
    std::vector<const Row*> shown;
    for (const Row& row : rows_) {
      const bool listed = row.thing == row.whole || (open.size() == 1 && open.contains(row.whole));
      if (words.empty() ? listed : row.searched.find(words) != std::string::npos) shown.push_back(&row);
    }
    return shown;
  }

  static void select_range(EditorState& editor, const std::vector<const Row*>& shown, std::size_t first,
                           std::size_t end, bool extend) {
    std::set<Thing> things = extend ? editor.document().selection() : std::set<Thing>();
    for (std::size_t index = first; index < std::min(end, shown.size()); ++index) things.insert(shown[index]->thing);
    editor.document().select(std::move(things));
  }

  void draw_row(EditorState& editor, const std::vector<const Row*>& shown, std::size_t index) {
    const Row& row = *shown[index];
    Document& document = editor.document();
    const ImGuiIO& io = ImGui::GetIO();
    const bool selected = document.selection().contains(row.thing);
    ImGui::PushID(static_cast<int>(index));
    if (list_row((row.thing == row.whole ? "" : "    ") + row.label, row.kind, selected)) {
      if (io.KeyShift) {
        select_range(editor, shown, std::min(index, anchor_), std::max(index, anchor_) + 1, true);
      } else {
        document.pick(row.thing, io.KeyCtrl);
        anchor_ = index;
      }
    }
    ImGui::PopID();
    if (!ImGui::IsItemHovered()) return;
    if (ImGui::IsMouseDoubleClicked(0)) command("Frame the selection").execute(editor);
    if (!ImGui::IsMouseReleased(1)) return;
    if (!selected) document.pick(row.thing, false);
    editor.wants_context_menu = true;
  }

  std::vector<Row> rows_;
  std::optional<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> version_;
  bool folded_ = false;  ///< whether the rows' search text has been case-folded
  std::string search_;
  std::size_t anchor_ = 0;  ///< the row from which Shift+click selects a range
};

}  // namespace

Tab outline_tab() { return {"Outline", Outline()}; }

}  // namespace mulli::app
