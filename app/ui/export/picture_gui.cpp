#include "ui/export/picture_gui.hpp"

#include "ui/widgets/gui.hpp"
#include "ui/widgets/theme.hpp"

#include <backends/imgui_impl_opengl3.h>

namespace mulli::app {
namespace {

/// Makes an ImGui context current during its lifetime.
class CurrentContext {
 public:
  explicit CurrentContext(ImGuiContext* context) { ImGui::SetCurrentContext(context); }
  CurrentContext(const CurrentContext&) = delete;
  ~CurrentContext() { ImGui::SetCurrentContext(before_); }

 private:
  ImGuiContext* before_ = ImGui::GetCurrentContext();
};

}  // namespace

PictureGui::PictureGui(bool light) {
  const CurrentContext none(nullptr);
  context_ = ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = &state_;
  apply_theme(light);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

PictureGui::~PictureGui() {
  const CurrentContext current(context_);
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

/// It draws twice, because the first pass only requests the glyphs.
void PictureGui::draw(const glm::vec2& size, float density, const std::function<void()>& content) {
  const CurrentContext current(context_);
  ImGui::GetIO().DisplaySize = {size.x, size.y};
  ImGui::GetIO().DisplayFramebufferScale = {density, density};
  for (int pass = 0; pass < 2; ++pass) {
    load_fonts(density);
    ImGui::NewFrame();
    content();
    ImGui::Render();
  }
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace mulli::app
