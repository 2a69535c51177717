#include "tests/desktop.hpp"

#include <chrono>
#include <stdexcept>
#include <thread>

namespace mulli::app {
namespace {

constexpr glm::ivec2 kScreen{1280, 720};

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  }
  return true;
}

/// The server picks a free display and prints its number, and keeps its screen in a file of the folder.
Desktop::Desktop(const TemporaryFolder& folder, const std::string& scene)
    : folder_(folder),
      server_(
          folder, "server",
          {"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir", ".", "-nolisten", "tcp", "-noreset"}) {
  eventually([&] { return server_.output().ends_with('\n') || !server_.running(); });
  if (!server_.running()) throw std::runtime_error("Xvfb did not start: " + server_.errors());
  display_ = "DISPLAY=:" + first_line(server_.output());
  sandbox_.emplace(folder, "sandbox", std::vector<std::string>{display_, "SDL_VIDEODRIVER=x11", MULLI_PROGRAM, scene});
  eventually([&] {
    window_ = first_line(send({"search", "--onlyvisible", "--name", " - Mulli"}));
    return !window_.empty() || !sandbox_->running();
  });
  if (window_.empty()) throw std::runtime_error("the window did not open: " + sandbox_->errors());
  send({"windowfocus", "--sync", window_});
}

std::string Desktop::send(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {display_, "xdotool"});
  Process tool(folder_, "xdotool", arguments);
  tool.wait();
  return tool.output();
}

void Desktop::type_line(const std::string& text) {
  send({"type", text});
  key("Return");
}

void Desktop::point(const glm::ivec2& pixel) { send({"mousemove", std::to_string(pixel.x), std::to_string(pixel.y)}); }

void Desktop::click(const glm::ivec2& pixel) {
  point(pixel);
  send({"click", "1"});
}

std::string Desktop::title() { return first_line(send({"getwindowname", window_})); }

Patch Desktop::find(const std::function<bool(const glm::ivec3&)>& wanted) const {
  // An XWD file ends with its pixels: blue, green, red and a spare byte for each.
  const std::string file = folder_.read("Xvfb_screen0");
  const auto* pixel = reinterpret_cast<const unsigned char*>(file.data() + file.size()) - 4 * kScreen.x * kScreen.y;
  Patch patch;
  for (int y = 0; y < kScreen.y; ++y) {
    for (int x = 0; x < kScreen.x; ++x, pixel += 4) {
      if (!wanted({pixel[2], pixel[1], pixel[0]})) continue;
      ++patch.count;
      patch.centre += glm::ivec2(x, y);
    }
  }
  if (patch.count > 0) patch.centre /= patch.count;
  return patch;
}

}  // namespace mulli::app
