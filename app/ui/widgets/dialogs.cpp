#include "ui/widgets/dialogs.hpp"

#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

#include <algorithm>
#include <utility>

namespace mulli::app {
namespace {

constexpr const char* kPopup = "dialog";

void title(const std::string& words) {
  ImGui::PushTextWrapPos();
  bold_text(words);
  ImGui::PopTextWrapPos();
  ImGui::Spacing();
}

}  // namespace

void Dialogs::show_error(const std::string& message) { show(MessageBox{"That did not work", message, {{"OK"}}}); }

bool Dialogs::is_working() const {
  const auto* page = std::get_if<ContentDialog>(&content_);
  return page != nullptr && page->work;
}

void Dialogs::draw() {
  if (is_open() && !ImGui::IsPopupOpen(kPopup)) ImGui::OpenPopup(kPopup);
  const auto* page = std::get_if<ContentDialog>(&content_);
  const float width = em(page != nullptr ? page->width : std::holds_alternative<MessageBox>(content_) ? 28.0F : 36.0F);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetIO().DisplaySize.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(1.25F), em(1)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 8);
  const bool visible = ImGui::BeginPopupModal(
      kPopup, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar(2);
  if (!visible) return;
  was_typing_ = gui_state().has_entry();
  const std::function<void()> then =
      std::visit([this](auto& content) { return this->draw_content(content); }, content_);
  ImGui::EndPopup();
  if (then) then();
}

std::function<void()> Dialogs::draw_content(std::monostate /*nothing*/) {
  ImGui::CloseCurrentPopup();
  return {};
}

std::function<void()> Dialogs::draw_content(MessageBox& question) {
  title(question.title);
  wrapped_text(question.message);
  return draw_answers(question.answers);
}

std::function<void()> Dialogs::draw_answers(const std::vector<MessageBox::Answer>& answers) {
  ImGui::Dummy({0, em(0.5F)});
  std::function<void()> then;
  for (const MessageBox::Answer& answer : answers) {
    const char* label = answer.label.c_str();
    const bool first = &answer == answers.data();
    if (!first) ImGui::SameLine();
    if (first ? accent_button(label) || (enter_pressed() && !was_typing_ && !is_working())
              : ImGui::Button(label, {std::max(em(5.5F), width_of(label) + em(1)), 0})) {
      then = [this, act = answer.act] {
        close();
        if (act) act();
      };
    }
  }
  return then;
}

std::function<void()> Dialogs::draw_content(FileBrowser& browser) {
  title(browser.title());
  const FileBrowser::Outcome outcome = browser.draw();
  if (outcome == FileBrowser::Outcome::Browsing) return {};
  if (outcome == FileBrowser::Outcome::Cancelled) return [this] { close(); };
  return [this] {
    FileBrowser done = std::get<FileBrowser>(std::exchange(content_, {}));
    if (!done.use_choice()) show(std::move(done));
  };
}

std::function<void()> Dialogs::draw_content(ContentDialog& page) {
  title(page.title);
  page.draw();
  const std::function<void()> answer = draw_answers(page.answers);
  return answer ? answer : page.work;
}

}  // namespace mulli::app
