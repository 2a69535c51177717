#include "ui/sandbox.hpp"

#include "platform/window.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/panels/panels.hpp"
#include "ui/rules/rule_panels.hpp"
#include "ui/shell/input.hpp"
#include "ui/shell/speaker.hpp"
#include "ui/shell/thumbnails.hpp"
#include "ui/shell/viewport.hpp"
#include "ui/widgets/gui.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

namespace mulli::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kMinStepBudget = 0.02;   ///< the least time for steps in a frame, s
constexpr double kReplayBudget = 0.3;     ///< the time allowed for filling in a plot's past, s
constexpr double kFileCheckPeriod = 0.5;  ///< s
/// The loop draws this many frames after the last event, so that ImGui settles and the viewport is refined.
constexpr int kFramesBeforeIdle = 20;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

class Sandbox {
 public:
  Sandbox(SavedRun run, const NamedScene& named) : editor_(std::move(run), named.file, named.source.text) {
    if (named.file.empty()) editor_.preset = named.source.name;
    editor_.preferences = stored_;
    if (stored_.maximized) window_.maximize();
    apply_theme(stored_.light_theme);
    editor_.offer_to_recover();
  }

  void run() {
    Clock::time_point last = Clock::now();
    while (!editor_.quitting) {
      const Clock::time_point start = Clock::now();
      frame(std::chrono::duration<double>(start - last).count());
      last = start;
      if (is_idle()) {
        wait_for_event();
        last = Clock::now();
      }
      // This limits the frame rate if the driver ignores vsync.
      std::this_thread::sleep_until(start + std::chrono::duration<double>(0.9 * window_.refresh_period()));
    }
    store_preferences();
    if (!editor_.terminated) return editor_.autosave.discard();
    editor_.autosave.flush(editor_.document(), editor_.workspace.camera, editor_.workspace.save_hook());
  }

 private:
  void frame(double elapsed) {
    const std::vector<SDL_Event> events = gui_.take_events();
    idle_frames_ = events.empty() ? std::min(idle_frames_ + 1, kFramesBeforeIdle) : 0;
    editor_.toast.seconds_left -= static_cast<float>(std::min(elapsed, 0.25));
    for (const SDL_Event& event : events)
      editor_.try_with_dialog([&] { input_.handle(event, gui_.modifiers(), scene_); });
    editor_.try_with_toast([&] {
      input_.update();
      input_.fly(elapsed, (gui_.modifiers() & KMOD_SHIFT) != 0);
      editor_.pointer.update();
    });
    check_file();
    apply_preferences();
    update_recorder();
    if (!events.empty()) last_event_ = Clock::now();
    const Clock::time_point working = Clock::now();
    // The first frame shows only the panels, because a driver may take a second to compile the scene's shaders.
    const bool opening = !std::exchange(has_opened_, true);
    const bool panels_only = opening || should_skip_scene();
    unsimulated_ += elapsed;
    if (!panels_only) simulate(std::exchange(unsimulated_, 0));
    if (!is_running()) speaker_.stop_contacts();

    const Clock::time_point drawing = Clock::now();
    gui_.begin_frame();
    draw_panels();
    update_recorder();
    if (!editor_.pointer.tool_is_dragging()) editor_.workspace.follow(editor_.workspace.playback.blend());
    Annotations annotations{editor_.workspace.view()};
    editor_.try_with_toast([&] { annotations = editor_.pointer.annotations(input_.points_at(scene_)); });
    if (opening) ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, tints().bar);
    const bool repeated = opening || (panels_only && viewport_.repeat(scene_, window_.pixels(), window_.density()));
    if (!repeated) viewport_.draw(editor_, annotations.preview, scene_, window_.pixels(), window_.density());
    draw_over_scene(annotations);
    gui_.end_frame();
    editor_.try_with_dialog([&] {
      if (const std::string message = editor_.screen_recorder.capture(window_.pixels()); !message.empty())
        editor_.notify(message);
    });
    window_.set_title((editor_.document().modified() ? "*" : "") + one_line(editor_.document().name()) + " - Mulli");
    window_.present();
    if (repeated) {
      idle_frames_ = 0;
      return;
    }
    draw_seconds_ = seconds_since(drawing);
    viewport_.record_frame_time(draw_seconds_);
    scene_seconds_ = seconds_since(working);
    scene_shown_ = Clock::now();
    if (thumbnails_.work()) idle_frames_ = 0;
    if (!is_mid_gesture()) {
      editor_.try_with_toast([&] {
        editor_.autosave.update(editor_.document(), editor_.workspace.camera, uptime(), editor_.workspace.save_hook());
      });
    }
  }

  void draw_over_scene(Annotations& annotations) {
    const std::vector<Legend> legends =
        editor_.overlay_renderer.annotate(editor_.workspace, editor_.workspace.playback.blend(), annotations);
    draw_paths(annotations, scene_);
    std::vector<Rect> cards = draw_legends(legends, scene_, editor_.dashboard.size.y);
    if (editor_.dashboard.size.y > 0) cards.push_back(editor_.dashboard);
    draw_labels(annotations, scene_, draw_captions(editor_, scene_, cards));
  }

  void check_file() {
    if (seconds_since(file_checked_) < kFileCheckPeriod || is_mid_gesture() || is_typing() || editor_.dialogs.is_open())
      return;
    file_checked_ = Clock::now();
    editor_.check_file();
    if (editor_.dialogs.is_open()) idle_frames_ = 0;
  }

  void apply_preferences() {
    Preferences& wanted = editor_.preferences;
    speaker_.set_volume(wanted.muted ? 0 : wanted.volume);
    if (wanted.light_theme != tints().light) apply_theme(wanted.light_theme);
    if (wanted.interface_scale != stored_.interface_scale) window_.set_scale(wanted.interface_scale);
    if (wanted.interface_scale != stored_.interface_scale || (wanted != stored_ && !is_mid_gesture()))
      store_preferences();
  }

  void store_preferences() {
    Preferences& wanted = editor_.preferences;
    wanted.maximized = window_.maximized();
    if (!wanted.maximized) wanted.window_size = window_.size();
    if (std::exchange(stored_, wanted) != wanted)
      editor_.try_with_toast([&] { save_preferences(editor_.folders, wanted); });
  }

  /// Returns whether to skip stepping and rendering in this frame. While the user works in the panels, a heavy scene is
  /// skipped for twice as long as its last frame took, which keeps the panels responsive.
  [[nodiscard]] bool should_skip_scene() const {
    constexpr double kHeavy = 0.05;  // s
    constexpr double kInUse = 0.3;   // s
    return scene_seconds_ > kHeavy && seconds_since(scene_shown_) < 2 * scene_seconds_ && is_running() &&
           seconds_since(last_event_) < kInUse && !input_.points_at(scene_) && !editor_.pointer.dragging();
  }

  /// A drag may invalidate the recorded past in every frame, so the replay is deferred until the drag ends.
  void update_recorder() {
    Workspace& workspace = editor_.workspace;
    workspace.recorder.update(workspace.document, workspace.display, is_mid_gesture() ? 0 : kReplayBudget);
  }

  [[nodiscard]] double uptime() const { return seconds_since(opened_); }
  [[nodiscard]] bool is_mid_gesture() const { return editor_.pointer.dragging() || ImGui::IsAnyMouseDown(); }

  /// Sleeps until an event arrives, the text caret has to blink, an autosave is due, or the file has changed.
  void wait_for_event() {
    constexpr double kBlink = 0.4;  // s
    const std::optional<double> due =
        is_mid_gesture() ? std::nullopt : editor_.autosave.due_in(editor_.document(), uptime());
    const double end = uptime() + (is_typing() ? kBlink : due.value_or(HUGE_VAL));
    while (uptime() < end && is_idle()) {
      if (SDL_WaitEventTimeout(nullptr, static_cast<int>(1000 * std::min(end - uptime(), kFileCheckPeriod)) + 1) != 0)
        return;
      check_file();
      speaker_.rest();
    }
  }

  /// The simulation pauses behind a dialog or the context menu, so that they act on the state that the user saw.
  [[nodiscard]] bool is_running() const {
    return !editor_.workspace.playback.paused && !editor_.dialogs.is_open() && !window_.minimized() &&
           !editor_.pointer.tool().pauses_time() && !context_menu_is_open_;
  }

  [[nodiscard]] bool is_idle() const {
    return !is_running() && idle_frames_ == kFramesBeforeIdle && !gui_.has_events() && !editor_.quitting &&
           !editor_.screen_recorder.is_busy() && editor_.toast.seconds_left <= 0 && !ImGui::IsAnyMouseDown() &&
           !input_.is_flying() && !editor_.dialogs.is_working();
  }

  void simulate(double elapsed) {
    if (!is_running()) return;
    editor_.workspace.follow_driven(elapsed);
    Playback& playback = editor_.workspace.playback;
    const double budget = std::clamp(draw_seconds_, kMinStepBudget, 3 * kMinStepBudget);
    const int steps = playback.steps_due(elapsed, editor_.world().settings().rate, budget);
    const View view = editor_.workspace.view();
    const Listener listener{editor_.workspace.camera.eye, view.right(), view.distance()};
    for (int left = steps; left > 0 && !playback.paused; --left) {
      editor_.try_with_toast([&] { editor_.pointer.before_step(left); });
      if (left == 1) editor_.painter.capture_poses(editor_.document());
      const Clock::time_point start = Clock::now();
      editor_.step();
      playback.record_step_time(seconds_since(start));
      // The frame's steps are taken at once, so their sounds are spread over a frame's time.
      speaker_.play_impacts(editor_.world(), listener, static_cast<float>(elapsed * (steps - left) / steps));
    }
    if (steps > 0) speaker_.play_contacts(editor_.world(), listener);
  }

  void draw_panels() {
    const Layout layout(window_.size(), editor_.show_panels, editor_.workspace.display.panel.has_value());
    scene_ = layout.scene;
    editor_.workspace.view_size = scene_.size;
    if (editor_.show_panels) {
      draw_menu_bar(editor_);
      draw_tool_bar(editor_, layout.tool_bar);
      draw_tool_options(editor_, layout.options);
      draw_tabs(editor_, "left", layout.left, left_tabs_);
      draw_spawn_buttons(editor_, layout.spawn);
      draw_tabs(editor_, "right", layout.right, right_tabs_);
      draw_drawer(editor_, layout.drawer);
      draw_timeline(editor_, layout.timeline);
      draw_status_bar(editor_, layout.status_bar);
    }
    draw_dashboard(editor_, scene_);
    context_menu_is_open_ = draw_context_menu(editor_);
    editor_.try_with_dialog([&] { editor_.dialogs.draw(); });
    if (!ImGui::IsAnyItemActive() && !editor_.pointer.dragging()) editor_.document().end_gesture();
    if (editor_.world().grabbed_point() && editor_.pointer.dragging()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  }

  Preferences stored_ = load_preferences(UserFolders());
  Window window_{Window::Kind::Visible, stored_.window_size, stored_.interface_scale};
  Speaker speaker_;
  Gui gui_{window_};
  EditorState editor_;
  Input input_{editor_};
  Viewport viewport_;
  Thumbnails thumbnails_{editor_.folders.thumbnails};
  std::vector<Tab> left_tabs_{presets_tab(thumbnails_), parts_tab(thumbnails_), outline_tab()};
  std::vector<Tab> right_tabs_{inspector_tab(), keys_tab(), overlays_tab(), lesson_tab(), rules_tab()};
  Clock::time_point opened_ = Clock::now();
  bool has_opened_ = false;
  bool context_menu_is_open_ = false;
  Rect scene_;
  double draw_seconds_ = 0;
  double scene_seconds_ = 0;  ///< the duration of the last frame that stepped and rendered the scene
  double unsimulated_ = 0;    ///< s
  Clock::time_point scene_shown_;
  Clock::time_point last_event_;
  Clock::time_point file_checked_;
  int idle_frames_ = 0;
};

}  // namespace

void run_sandbox(SavedRun run, const NamedScene& named) { Sandbox(std::move(run), named).run(); }

}  // namespace mulli::app
