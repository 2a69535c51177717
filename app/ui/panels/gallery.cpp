// The Presets and Add tabs, which show scenes and parts as thumbnails.
#include "assets/presets.hpp"
#include "document/edit/challenge.hpp"
#include "tools/add_tool.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/thumbnails.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace mulli::app {
namespace {

constexpr std::string_view kYours = "Yours";
/// These topics are listed first, and any others follow in alphabetical order.
constexpr std::array<std::string_view, 13> kFirstTopics{
    kYours,       "All together",        "Shapes", "Building", "Machines", "Rules and sensors",
    "Challenges", "Hollow and breaking", "Stacks", "Impacts",  "Lessons",  "Joints",
    "Soft things"};

struct Entry {
  SceneSource source;
  SceneInfo info;
  std::string picture;
  std::string searched;   ///< the case-folded text that a search matches
  std::string challenge;  ///< its challenge_key(), if it is one
};

SceneInfo info_of(const SceneSource& source) {
  try {
    return load_scene_info(source);
  } catch (const Error& error) {
    return {.description = error.what()};
  }
}

/// Makes a gallery entry. A user's preset or part is titled by its file name, unless that was derived from the scene's
/// name.
Entry entry_for(SceneSource source, bool part, bool yours = false) {
  SceneInfo info = info_of(source);
  const std::string challenge = info.challenge ? challenge_key(info.name, *info.challenge) : "";
  const std::filesystem::path file = source.name;
  if (info.name.empty() || (yours && file.filename() != file_name_for(info.name))) info.name = file.stem().string();
  if (yours || info.topic.empty()) info.topic = yours ? kYours : "More";
  const std::string searched = fold_case(info.name + "\n" + info.topic + "\n" + info.description);
  const std::string picture = Thumbnails::key_of(source, part);
  return {std::move(source), std::move(info), picture, searched, challenge};
}

void draw_solved_mark(const glm::vec2& corner) {
  constexpr std::string_view kWord = "Solved";
  const glm::vec2 from = corner + 3.0F;
  const glm::vec2 to = from + glm::vec2(width_of(kWord) + 8, em(1) + 2);
  ImGui::GetWindowDrawList()->AddRectFilled(im(from), im(to), kDarkTints.card, 4);
  draw_text(im(from + glm::vec2(4, 1)), kDarkTints.good, kWord, to.x);
}

class Gallery {
 public:
  Gallery(Thumbnails& thumbnails, bool parts) : thumbnails_(&thumbnails), parts_(parts) {}

  void operator()(EditorState& editor) {
    if (files_saved_ != editor.files_saved || ImGui::IsWindowAppearing()) gather(editor);
    const bool entered = search_box(search_);
    const std::vector<const Entry*> shown = found();
    if (entered && !shown.empty()) use(editor, *shown.front());
    ImGui::BeginChild("tiles");
    const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
    const int columns = parts_ ? 3 : 2;
    const float width = std::floor((room + 2) / static_cast<float>(columns)) - 4;
    int column = 0;
    for (std::size_t i = 0; i < shown.size(); ++i, column = (column + 1) % columns) {
      if (search_.empty() && (i == 0 || shown[i]->info.topic != shown[i - 1]->info.topic)) {
        bold_text(shown[i]->info.topic, tints().faint);
        column = 0;
      }
      if (column > 0) ImGui::SameLine(0, 4);
      tile(editor, *shown[i], width);
    }
    if (shown.empty()) text("Nothing matches", tints().faint);
    ImGui::EndChild();
  }

 private:
  void gather(const EditorState& editor) {
    files_saved_ = editor.files_saved;
    std::erase_if(entries_, [](const Entry& entry) { return entry.info.topic == kYours; });
    for (const std::string& name : !entries_.empty() ? std::vector<std::string>()
                                   : parts_          ? part_names()
                                                     : preset_names()) {
      entries_.push_back(entry_for(parts_ ? part_source(name) : preset_source(name), parts_));
    }
    for (const auto& file : scene_files_in(parts_ ? editor.folders.parts : editor.folders.presets)) {
      try {
        entries_.push_back(entry_for(read_scene_file(file), parts_, true));
      } catch (const Error&) {
        entries_.push_back(entry_for({file.string()}, parts_, true));
      }
    }
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
      const std::size_t digits = entry.info.name.find_first_not_of("0123456789");  // sorts 10 after 9
      return std::tuple(std::ranges::find(kFirstTopics, entry.info.topic), entry.info.topic, digits, entry.info.name);
    });
  }

  /// Returns the entries that match the search, ranked by how early the match is. An exact name comes first, and
  /// the entries of a matching topic keep their order.
  [[nodiscard]] std::vector<const Entry*> found() const {
    const std::string words = fold_case(search_);
    std::vector<const Entry*> shown;
    for (const Entry& entry : entries_) {
      if (entry.searched.find(words) != std::string::npos) shown.push_back(&entry);
    }
    std::ranges::stable_sort(shown, {}, [&](const Entry* entry) {
      const std::size_t at = entry->searched.find(words);
      const std::size_t topic = entry->searched.find('\n') + 1;
      const bool exact = words.empty() || entry->searched.starts_with(words + "\n");
      return exact        ? std::pair(false, std::size_t{0})
             : at < topic ? std::pair(false, 1 + at)
                          : std::pair(true, at - topic);
    });
    return shown;
  }

  void use(EditorState& editor, const Entry& entry) const {
    editor.try_with_dialog([&] {
      if (parts_) return editor.choose_part(entry.source);
      editor.offer_to_save([&editor, source = entry.source] { editor.open(source, {}); });
    });
  }

  [[nodiscard]] bool is_lit(const EditorState& editor, const Entry& entry) const {
    const auto* adding = dynamic_cast<const AddTool*>(&editor.pointer.tool());
    return entry.source.name == (!parts_ ? editor.preset : adding != nullptr ? adding->part() : "");
  }

  void tile(EditorState& editor, const Entry& entry, float width) const {
    const glm::vec2 corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y);
    const glm::vec2 picture(width, std::floor(parts_ ? 0.8F * width : 0.654F * width));
    const std::vector<std::string> lines = lines_of(entry.info.name, width + 2);
    const glm::vec2 size = picture + glm::vec2(0, em(0.2F) + em(1) * static_cast<float>(lines.size()));
    const glm::vec2 plus = corner + glm::vec2(width - em(0.8F), em(0.8F));
    ImGui::PushID(&entry);
    const bool pressed = ImGui::InvisibleButton("tile", im(size));
    ImGui::PopID();
    const bool hovered = ImGui::IsItemHovered();
    const bool on_plus = glm::distance(plus, {ImGui::GetMousePos().x, ImGui::GetMousePos().y}) < em(0.8F);
    tooltip(on_plus ? "Add it to the present scene, in view" : entry.info.name + "\n" + entry.info.description);
    if (pressed && on_plus) editor.try_with_dialog([&] { editor.add(entry.source); });
    if (pressed && !on_plus) use(editor, entry);
    if (!ImGui::IsItemVisible()) return;

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const bool lit = is_lit(editor, entry);
    draw.AddRectFilled(im(corner), im(corner + picture), ImGui::GetColorU32(ImGuiCol_FrameBg), 5);
    if (ImTextureID texture = thumbnails_->get(entry.picture, entry.source, parts_)) {
      const float crop = parts_ ? 0.09F : 0;
      draw.AddImageRounded(texture, im(corner), im(corner + picture), {crop, 1}, {1 - crop, 0}, IM_COL32_WHITE, 5);
    }
    if (lit || hovered)
      draw.AddRect(im(corner + 1.0F), im(corner + picture - 1.0F), lit ? tints().accent : tints().faint, 5, 0, 2.0F);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const glm::vec2 at(std::max(width - width_of(lines[i]), 0.0F) / 2, picture.y + 2 + em(1) * static_cast<float>(i));
      draw_text(im(glm::floor(corner + at)), lit ? tints().accent : tints().text, lines[i], corner.x + width + 3);
    }
    if (editor.preferences.solved.contains(entry.challenge)) draw_solved_mark(corner);
    if (!hovered) return;
    draw.AddCircleFilled(im(plus), em(0.65F), on_plus ? tints().accent_fill : tints().card);
    for (const glm::vec2 arm : {glm::vec2(5, 1), glm::vec2(1, 5)})
      draw.AddRectFilled(im(plus - arm), im(plus + arm), tints().text);
  }

  /// Splits a name into at most two lines, at a space.
  static std::vector<std::string> lines_of(const std::string& name, float width) {
    std::size_t end = name.size();
    while (end != std::string::npos && end > 0 && width_of(name.substr(0, end)) > width) end = name.rfind(' ', end - 1);
    if (end >= name.size() || end == 0) return {shortened(name, width)};
    return {name.substr(0, end), shortened(name.substr(end + 1), width)};
  }

  static std::string shortened(std::string words, float width) {
    if (width_of(words) <= width) return words;
    while (!words.empty() && width_of(words + "…") > width) {
      while (words.size() > 1 && (static_cast<unsigned char>(words.back()) & 0xC0U) == 0x80) words.pop_back();
      words.pop_back();
    }
    return words + "…";
  }

  Thumbnails* thumbnails_;
  bool parts_;
  std::vector<Entry> entries_;
  std::optional<std::uint64_t> files_saved_;  ///< the value of EditorState::files_saved when the entries were read
  std::string search_;
};

}  // namespace

void draw_spawn_buttons(EditorState& editor, const Rect& rect) {
  constexpr std::array<std::pair<const char*, const char*>, 3> kParts{
      {{"Cloth", "cloth"}, {"Ragdoll", "ragdoll"}, {"Spring web", "web"}}};
  begin_panel("spawn", rect, tints().bar, {em(0.5F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  for (const auto& [label, part] : kParts) {
    const bool pressed = ImGui::Button(label);
    tooltip("Add one to the scene, in view");
    if (pressed) editor.try_with_dialog([&editor, name = part] { editor.add(part_source(name)); });
    ImGui::SameLine(0, 4);
  }
  ImGui::End();
}

Tab presets_tab(Thumbnails& thumbnails) { return {"Presets", Gallery(thumbnails, false)}; }
Tab parts_tab(Thumbnails& thumbnails) { return {"Add", Gallery(thumbnails, true)}; }

}  // namespace mulli::app
