// The dialogs of File > Export a video: the settings, the file, and the progress.
#include "ui/export/video_export.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

#include <mulli/internal/info_checks.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// A GIF's frames last whole hundredths of a second, so its rates divide 100.
int rate_for(Video::Format format, bool smooth) { return (format == Video::Format::Gif ? 25 : 30) * (smooth ? 2 : 1); }

class VideoForm {
 public:
  explicit VideoForm(EditorState& editor) : has_plots_(!editor.workspace.display.plots.empty()) {
    constexpr double kUsualLength = 5;  // s
    const Timeline& timeline = editor.document().timeline();
    const auto time_at = [&](std::uint64_t step) {
      const double steps = static_cast<double>(step) - static_cast<double>(timeline.now());
      return editor.world().time() + steps / editor.world().settings().rate;
    };
    earliest_ = settings.from = std::max(time_at(timeline.first_step()), 0.0);
    const double last = time_at(timeline.last_step());
    settings.to = last > earliest_ + 0.5 ? last : earliest_ + kUsualLength;
    latest_ = settings.to + 2 * kUsualLength;
    settings.speed = editor.workspace.playback.time_scale;
    settings.style = {.quality = editor.quality.value_or(Quality::High),
                      .highlights_selection = false,
                      .plots = has_plots_ && editor.workspace.display.panel == Panel::Plots,
                      .light = editor.preferences.light_theme};
  }

  void draw() {
    draw_time("From", "In simulated time. The timeline holds the last minute", settings.from);
    draw_time("To", "It may lie beyond what has been simulated so far", settings.to);
    form_row("Speed", "Simulated seconds for each second of video");
    if (slider("speed", settings.speed, {0.02F, 4}, {"×"}))
      settings.speed = std::clamp(settings.speed, internal::kTimeScales.min, internal::kTimeScales.max);
    draw_size();
    draw_format();
    ImGui::BeginDisabled(!has_plots_);
    form_row("With plots", "They take the lower third");
    ImGui::Checkbox("##plots", &settings.style.plots);
    ImGui::EndDisabled();
    try {
      settings.check();
      text(fmt::format("{} frames, {:.1f} s of video", settings.frames(),
                       (settings.to - settings.from) / settings.speed),
           tints().faint);
    } catch (const Error& error) {
      wrapped_text(error.what(), tints().warning);
    }
  }

  VideoSettings settings;

 private:
  void draw_time(const char* label, const char* help, double& time) const {
    auto value = static_cast<float>(time);
    form_row(label, help);
    if (slider(label, value, {static_cast<float>(earliest_), static_cast<float>(latest_)}, {"s"}))
      time = std::max<double>(value, earliest_);
  }

  void draw_size() {
    glm::ivec2& size = settings.style.size;
    std::array<double, 2> sides{static_cast<double>(size.x), static_cast<double>(size.y)};
    form_row("Size", "Width and height", "pixels");
    if (drag_numbers(sides, 2, 0, {"", true})) size = glm::clamp(glm::dvec2(sides[0], sides[1]), 0.0, 1e5);
    form_row("", "");
    for (const int height : {360, 720, 1080, 2160}) {
      const glm::ivec2 usual(height * 16 / 9, height);
      if (height > 360) ImGui::SameLine(0, 2);
      if (toggle_button(std::to_string(height) + "p", size == usual)) size = usual;
    }
  }

  void draw_format() {
    form_row("Format", "MP4 is small and sharp. A GIF plays anywhere, and has 256 colours");
    if (toggle_button("MP4", settings.format == Video::Format::Mp4)) settings.format = Video::Format::Mp4;
    ImGui::SameLine(0, 2);
    if (toggle_button("GIF", settings.format == Video::Format::Gif)) settings.format = Video::Format::Gif;
    ImGui::SameLine(0, em(1));
    ImGui::Checkbox(fmt::format("{} frames/s###smooth", rate_for(settings.format, true)).c_str(), &smooth_);
    settings.frames_a_second = rate_for(settings.format, smooth_);
  }

  bool has_plots_;
  bool smooth_ = false;
  double earliest_ = 0;  ///< s
  double latest_ = 0;    ///< where the sliders end, s
};

/// Closing the dialog in any way destroys the export, which cancels it.
void start_export(EditorState& editor, const VideoSettings& settings, const fs::path& file) {
  const auto job = std::make_shared<VideoExport>(editor.workspace, settings, file);
  const auto draw = [job, frames = settings.frames()] {
    ImGui::ProgressBar(static_cast<float>(job->frames_done()) / static_cast<float>(frames), {-FLT_MIN, em(0.5F)}, "");
    text(fmt::format("Frame {} of {}", job->frames_done(), frames), tints().faint);
  };
  const auto work = [job, &editor, file] {
    if (!job->work()) return;
    editor.dialogs.close();
    editor.notify("Saved " + file.filename().string());
  };
  editor.dialogs.show(ContentDialog{
      .title = "Exporting " + file.filename().string(), .draw = draw, .answers = {{"Cancel"}}, .work = work});
}

void show_form(EditorState& editor, const std::shared_ptr<VideoForm>& form) {
  const auto choose_file = [&editor, form] {
    const VideoSettings settings = form->settings;
    try {
      settings.check();
    } catch (const Error&) {
      return show_form(editor, form);  // the form shows the reason
    }
    const std::string extension = settings.format == Video::Format::Gif ? ".gif" : ".mp4";
    const fs::path name = fs::path(file_name_for(editor.document().name())).replace_extension(extension);
    const auto start = [&editor, settings](const fs::path& file) { start_export(editor, settings, file); };
    editor.dialogs.show(FileBrowser(FileBrowser::Purpose::Write, "Save the video",
                                    editor.document().file().parent_path() / name, start, extension));
  };
  editor.dialogs.show(
      ContentDialog{"Export a video", [form] { form->draw(); }, {{"Export…", choose_file}, {"Cancel"}}});
}

}  // namespace

void show_video_dialog(EditorState& editor) { show_form(editor, std::make_shared<VideoForm>(editor)); }

}  // namespace mulli::app
