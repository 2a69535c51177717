#include "ui/sandbox.hpp"

#include "platform/window.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/input.hpp"
#include "ui/shell/thumbnails.hpp"
#include "ui/shell/viewport.hpp"
#include "ui/widgets/gui.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace mulli::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kLeastStepBudget = 0.02;  ///< of a frame, s
constexpr double kReplayBudget = 0.3;      ///< for the past of a plot, s
/// After the last event, enough for ImGui to settle and for the picture to be refined.
constexpr int kFramesBeforeResting = 20;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

class Sandbox {
 public:
  Sandbox(Scene scene, const std::filesystem::path& file, const std::string& preset) : studio_(std::move(scene), file) {
    studio_.preset = preset;
    studio_.offer_to_recover();
  }

  void run() {
    Clock::time_point last = Clock::now();
    while (!studio_.quitting) {
      const Clock::time_point start = Clock::now();
      frame(std::chrono::duration<double>(start - last).count());
      last = start;
      if (is_resting()) {
        rest();
        last = Clock::now();
      }
      // For a driver that does not wait for the display.
      std::this_thread::sleep_until(start + std::chrono::duration<double>(0.9 * window_.refresh_period()));
    }
    studio_.spare.discard();
  }

 private:
  void frame(double elapsed) {
    const std::vector<SDL_Event> events = gui_.take_events();
    quiet_frames_ = events.empty() ? std::min(quiet_frames_ + 1, kFramesBeforeResting) : 0;
    studio_.notice.seconds_left -= static_cast<float>(std::min(elapsed, 0.25));
    for (const SDL_Event& event : events) studio_.attempt([&] { input_.handle(event, gui_.modifiers(), scene_); });
    studio_.attempt_quietly([&] {
      input_.update();
      studio_.pointer.update();
    });
    follow_run();
    if (!events.empty()) last_event_ = Clock::now();
    const Clock::time_point working = Clock::now();
    // The first frame does not wait for the scene's shaders, which a driver may take a second to build.
    const bool opening = !std::exchange(has_opened_, true);
    const bool panels_only = opening || gives_way_to_panels();
    unsimulated_ += elapsed;
    if (!panels_only) simulate(std::exchange(unsimulated_, 0));

    const Clock::time_point drawing = Clock::now();
    gui_.begin_frame();
    draw_panels();
    follow_run();
    Marks marks{studio_.workspace.view()};
    studio_.attempt_quietly([&] { marks = studio_.pointer.marks(input_.points_at(scene_)); });
    if (opening) ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, tint::kBar);
    const bool repeated = opening || (panels_only && viewport_.repeat(scene_, window_.pixels(), window_.density()));
    if (!repeated) viewport_.draw(studio_, marks.ghost, scene_, window_.pixels(), window_.density());
    const std::vector<Legend> legends = studio_.lens.mark(studio_.workspace, studio_.workspace.playback.blend(), marks);
    draw_marks(marks, scene_);
    draw_captions(studio_, scene_, draw_legends(legends, scene_));
    gui_.end_frame();
    studio_.attempt([&] {
      if (const std::string news = studio_.camcorder.take(window_.pixels()); !news.empty()) studio_.notify(news);
    });
    window_.set_title((studio_.document().modified() ? "*" : "") + one_line(studio_.document().name()) + " - Mulli");
    window_.present();
    if (repeated) {
      quiet_frames_ = 0;
      return;
    }
    draw_seconds_ = seconds_since(drawing);
    viewport_.note_frame(draw_seconds_);
    scene_seconds_ = seconds_since(working);
    scene_shown_ = Clock::now();
    if (pictures_.work()) quiet_frames_ = 0;
    if (!is_mid_gesture()) {
      studio_.attempt_quietly([&] {
        studio_.spare.update(studio_.document(), studio_.workspace.camera, uptime(), studio_.workspace.dress());
      });
    }
  }

  /// While the panels are in use, a heavy scene stands aside for twice as long as its last frame took.
  [[nodiscard]] bool gives_way_to_panels() const {
    constexpr double kHeavy = 0.05;  // s
    constexpr double kInUse = 0.3;   // s
    return scene_seconds_ > kHeavy && seconds_since(scene_shown_) < 2 * scene_seconds_ && is_running() &&
           seconds_since(last_event_) < kInUse && !input_.points_at(scene_) && !studio_.pointer.dragging();
  }

  /// A drag may change the past in every frame, so that is replayed only once it ends.
  void follow_run() {
    Workspace& workspace = studio_.workspace;
    workspace.recorder.follow(workspace.document, workspace.display, is_mid_gesture() ? 0 : kReplayBudget);
  }

  [[nodiscard]] double uptime() const { return seconds_since(opened_); }
  [[nodiscard]] bool is_mid_gesture() const { return studio_.pointer.dragging() || ImGui::IsAnyMouseDown(); }

  /// Until an event comes, the caret has to blink, or the spare copy is due.
  void rest() {
    constexpr double kBlink = 0.4;  // s
    const std::optional<double> due =
        is_mid_gesture() ? std::nullopt : studio_.spare.due_in(studio_.document(), uptime());
    const std::optional<double> wait = is_typing() ? kBlink : due;
    SDL_WaitEventTimeout(nullptr, wait ? static_cast<int>(1000 * *wait) + 1 : -1);
  }

  /// Time stands still behind a dialog and the context menu, so that they act on what was on screen.
  [[nodiscard]] bool is_running() const {
    return !studio_.workspace.playback.paused && !studio_.dialogs.is_open() && !window_.minimized() &&
           !studio_.pointer.tool().holds_time() && !context_menu_is_open_;
  }

  [[nodiscard]] bool is_resting() const {
    return !is_running() && quiet_frames_ == kFramesBeforeResting && !gui_.has_events() && !studio_.quitting &&
           !studio_.camcorder.is_busy() && studio_.notice.seconds_left <= 0 && !ImGui::IsAnyMouseDown();
  }

  void simulate(double elapsed) {
    if (!is_running()) return;
    studio_.workspace.follow_driven(elapsed);
    Playback& playback = studio_.workspace.playback;
    const double budget = std::clamp(draw_seconds_, kLeastStepBudget, 3 * kLeastStepBudget);
    for (int left = playback.steps_due(elapsed, studio_.world().settings().rate, budget); left > 0 && !playback.paused;
         --left) {
      studio_.attempt_quietly([&] { studio_.pointer.before_step(left); });
      if (left == 1) studio_.painter.remember(studio_.document());
      const Clock::time_point start = Clock::now();
      studio_.step();
      playback.note_step(seconds_since(start));
    }
  }

  void draw_panels() {
    const Layout layout(window_.size(), studio_.show_panels, studio_.workspace.display.panel.has_value());
    scene_ = layout.scene;
    studio_.workspace.view_size = scene_.size;
    if (studio_.show_panels) {
      draw_menu_bar(studio_);
      draw_tool_bar(studio_, layout.tool_bar);
      draw_tool_options(studio_, layout.options);
      draw_tabs(studio_, "left", layout.left, left_tabs_);
      draw_tabs(studio_, "right", layout.right, right_tabs_);
      draw_drawer(studio_, layout.drawer);
      draw_timeline(studio_, layout.timeline);
      draw_status_bar(studio_, layout.status_bar);
    }
    context_menu_is_open_ = draw_context_menu(studio_);
    studio_.attempt([&] { studio_.dialogs.draw(); });
    if (!ImGui::IsAnyItemActive() && !studio_.pointer.dragging()) studio_.document().end_gesture();
    if (studio_.world().grabbed_point() && studio_.pointer.dragging()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  }

  Window window_{Window::Kind::Visible};
  Gui gui_{window_};
  Studio studio_;
  Input input_{studio_};
  Viewport viewport_;
  Pictures pictures_{studio_.folders.pictures};
  std::vector<Tab> left_tabs_{presets_tab(pictures_), parts_tab(pictures_), outline_tab()};
  std::vector<Tab> right_tabs_{inspector_tab(), keys_tab(), overlays_tab(), lesson_tab()};
  Clock::time_point opened_ = Clock::now();
  bool has_opened_ = false;
  bool context_menu_is_open_ = false;
  Rect scene_;
  double draw_seconds_ = 0;
  double scene_seconds_ = 0;  ///< that the last frame with steps and a picture took
  double unsimulated_ = 0;    ///< s
  Clock::time_point scene_shown_;
  Clock::time_point last_event_;
  int quiet_frames_ = 0;
};

}  // namespace

void run_sandbox(Scene scene, const std::filesystem::path& file, const std::string& preset) {
  Sandbox(std::move(scene), file, preset).run();
}

}  // namespace mulli::app
