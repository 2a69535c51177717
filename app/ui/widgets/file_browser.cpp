#include "ui/widgets/file_browser.hpp"

#include "document/user_files.hpp"
#include "models/reading/model_file.hpp"
#include "platform/folders.hpp"
#include "ui/widgets/widgets.hpp"

#include <mulli/error.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

fs::path home() { return user_folder(UserFolder::Home); }

bool is_listed(const std::string& name, const std::string& extension) {
  const std::string folded = fold_case(name);
  if (extension != ".json") return folded.ends_with(extension);
  return folded.ends_with(".json") || folded.ends_with(".json.bak") || is_model_file(name);
}

}  // namespace

FileBrowser::FileBrowser(Purpose purpose, std::string title, const fs::path& suggestion, Use use, std::string extension)
    : purpose_(purpose),
      title_(std::move(title)),
      use_(std::move(use)),
      extension_(std::move(extension)),
      name_(suggestion.filename().string()) {
  enter(suggestion.has_parent_path() ? suggestion.parent_path() : ".");
}

void FileBrowser::enter(const fs::path& folder) {
  std::error_code error;
  std::vector<Entry> entries;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    std::error_code unreadable;
    const Entry entry{!at->is_directory(unreadable), at->path().filename().string()};
    if (!entry.name.starts_with('.') && (!entry.file || is_listed(entry.name, extension_))) entries.push_back(entry);
  }
  warning_ = error ? folder.string() + ": " + error.message() : "";
  to_replace_.clear();
  wants_focus_ = true;
  if (error) return;
  std::ranges::sort(entries, {}, [](const Entry& entry) { return std::tie(entry.file, entry.name); });
  entries_ = std::move(entries);
  folder_ = fs::canonical(folder, error);
}

void FileBrowser::draw_location() {
  if (icon_button(icon::kUp, "Up")) enter(folder_.parent_path());
  tooltip("The folder above");
  ImGui::SameLine(0, 0);
  if (icon_button(icon::kHome, "Home")) enter(home());
  tooltip("Your home folder");
  ImGui::SameLine();
  text(folder_.string(), tints().faint);
  tooltip(folder_.string());
}

bool FileBrowser::draw_entries() {
  bool opened = false;
  fs::path next_folder;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, tints().bar);
  ImGui::BeginChild("entries", {0, em(15)});
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  for (const Entry& entry : entries_) {
    ImGui::PushID(&entry);
    const std::string mark = has_icons() ? std::string(entry.file ? icon::kFile : icon::kFolder) + "  " : "";
    if (list_row(mark + entry.name, entry.file ? "" : "folder", entry.file && entry.name == name_)) {
      if (entry.file) name_ = entry.name;
      if (!entry.file) next_folder = folder_ / entry.name;
      wants_focus_ = true;
    }
    opened |= entry.name == name_ && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0);
    ImGui::PopID();
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  if (!next_folder.empty()) enter(next_folder);
  return opened;
}

FileBrowser::Outcome FileBrowser::draw() {
  draw_location();
  bool submitted = draw_entries();
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  submitted |= text_field("##name", name_, "File name or path",
                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (!warning_.empty()) wrapped_text(warning_, tints().warning);
  ImGui::Spacing();
  const bool replacing = !to_replace_.empty() && to_replace_ == choice();
  submitted |= accent_button(replacing ? "Replace" : purpose_ == Purpose::Write ? "Save" : "Open");
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {em(5.5F), 0})) return Outcome::Cancelled;
  return submitted ? submit() : Outcome::Browsing;
}

fs::path FileBrowser::choice() const {
  fs::path path = name_ == "~" ? home() : name_.starts_with("~/") ? home() / name_.substr(2) : folder_ / name_;
  std::error_code ignored;
  if (!path.has_filename() || fs::exists(path, ignored)) return path;
  // The extension is appended unless the name has a listed one, so "version 1.2" becomes "version 1.2.json".
  if (!is_listed(path.filename().string(), extension_)) path += extension_;
  return file_named_like(path).value_or(path);
}

FileBrowser::Outcome FileBrowser::submit() {
  const fs::path path = choice();
  std::error_code ignored;
  wants_focus_ = true;
  if (fs::is_directory(path, ignored)) {
    name_.clear();
    enter(path);
    return Outcome::Browsing;
  }
  if (purpose_ == Purpose::Read || !fs::exists(path, ignored) || to_replace_ == path) return Outcome::Chosen;
  to_replace_ = path;
  warning_ = path.filename().string() + " already exists. Replace it?";
  return Outcome::Browsing;
}

bool FileBrowser::use_choice() {
  try {
    use_(choice());
    return true;
  } catch (const Error& error) {
    warning_ = error.what();
    return false;
  }
}

}  // namespace mulli::app
