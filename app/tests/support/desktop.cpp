#include "tests/support/desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>

#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <stdexcept>
#include <thread>

namespace mulli::app {
namespace {

using Connection = std::unique_ptr<Display, int (*)(Display*)>;

Connection connect(const std::string& display) {
  Connection connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  if (!connection) throw std::runtime_error("cannot open the display " + display);
  return connection;
}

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

/// Xvfb picks a free display, prints its number, and keeps its framebuffer in a file in the folder.
Desktop::Desktop(const TemporaryFolder& folder, const std::string& scene, int scale)
    : folder_(folder),
      scale_(scale),
      server_(folder, "server",
              {"Xvfb", "-displayfd", "1", "-screen", "0",
               std::to_string(scale * kScreen.x) + "x" + std::to_string(scale * kScreen.y) + "x24", "-fbdir", ".",
               "-nolisten", "tcp", "-noreset", "-nocursor"}) {
  eventually([&] { return server_.output().ends_with('\n') || !server_.running(); });
  if (!server_.running()) throw std::runtime_error("Xvfb did not start: " + server_.errors());
  display_ = ":" + first_line(server_.output());
  launch(scene);
}

void Desktop::launch(const std::string& scene, const std::vector<std::string>& settings) {
  std::vector<std::string> command{"DISPLAY=" + display_, "SDL_VIDEODRIVER=x11"};
  if (scale_ != 1) command.push_back("MULLI_SCALE=" + std::to_string(scale_));
  command.insert(command.end(), settings.begin(), settings.end());
  command.insert(command.end(), {MULLI_PROGRAM, scene});
  sandboxes_.emplace_back(folder_, "sandbox" + std::to_string(sandboxes_.size()), command);
  focus();
}

void Desktop::crash() {
  ::kill(sandbox().id(), SIGKILL);
  sandboxes_.pop_back();
}

void Desktop::return_to_previous() {
  sandboxes_.pop_back();
  focus();
}

void Desktop::set_resources(const std::string& text) {
  const Connection display = connect(display_);
  XChangeProperty(display.get(), DefaultRootWindow(display.get()), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
}

void Desktop::set_layout(const std::string& name) {
  Process tool(folder_, "setxkbmap", {"setxkbmap", "-display", display_, name});
  if (tool.wait() != 0) throw std::runtime_error("cannot set the layout: " + tool.errors());
}

void Desktop::focus() {
  eventually([&] {
    window_ = first_line(
        send({"search", "--all", "--onlyvisible", "--pid", std::to_string(sandbox().id()), "--name", " - Mulli"}));
    return !window_.empty() || !sandbox().running();
  });
  if (window_.empty()) throw std::runtime_error("the window did not open: " + sandbox().errors());
  send({"windowfocus", "--sync", window_});
}

void Desktop::resize(const glm::ivec2& size) {
  send({"windowsize", "--sync", window_, std::to_string(scale_ * size.x), std::to_string(scale_ * size.y)});
}

/// Implements the source's side of the XDND protocol, version 5.
void Desktop::drop(const std::filesystem::path& file) {
  const Connection display = connect(display_);
  const auto atom = [&](const char* name) { return XInternAtom(display.get(), name, False); };
  const Window source = XCreateSimpleWindow(display.get(), DefaultRootWindow(display.get()), 0, 0, 1, 1, 0, 0, 0);
  const Window target = std::stoul(window_);
  const auto tell = [&](const char* message, const std::array<unsigned long, 5>& words) {
    XEvent event{.xclient = {.type = ClientMessage, .window = target, .message_type = atom(message), .format = 32}};
    for (std::size_t i = 0; i < words.size(); ++i) event.xclient.data.l[i] = static_cast<long>(words.at(i));
    XSendEvent(display.get(), target, False, NoEventMask, &event);
  };
  XSetSelectionOwner(display.get(), atom("XdndSelection"), source, CurrentTime);
  tell("XdndEnter", {source, 5UL << 24U, atom("text/uri-list")});
  tell("XdndPosition", {source, 0, 0, CurrentTime, atom("XdndActionCopy")});
  tell("XdndDrop", {source, 0, CurrentTime});

  XEvent event{};
  if (!eventually([&] { return XCheckTypedEvent(display.get(), SelectionRequest, &event) != 0; })) {
    throw std::runtime_error("the window did not ask what was dropped");
  }
  const XSelectionRequestEvent asked = event.xselectionrequest;
  const std::string uri = "file://" + file.string() + "\r\n";
  XChangeProperty(display.get(), asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = asked.requestor,
                      .selection = asked.selection,
                      .target = asked.target,
                      .property = asked.property};
  XSendEvent(display.get(), asked.requestor, False, NoEventMask, &event);
  eventually([&] {
    return XCheckTypedEvent(display.get(), ClientMessage, &event) != 0 &&
           event.xclient.message_type == atom("XdndFinished");
  });
}

void Desktop::take_focus_away() { XSetInputFocus(connect(display_).get(), None, RevertToNone, CurrentTime); }

std::string Desktop::send(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"DISPLAY=" + display_, "LC_ALL=C.UTF-8", "xdotool"});
  Process tool(folder_, "xdotool", arguments);
  tool.wait();
  return tool.output();
}

void Desktop::type_line(const std::string& text) {
  send({"type", text});
  key("Return");
}

void Desktop::point(const glm::ivec2& pixel) {
  send({"mousemove", std::to_string(scale_ * pixel.x), std::to_string(scale_ * pixel.y)});
}

void Desktop::click(const glm::ivec2& pixel, int button) {
  point(pixel);
  send({"click", std::to_string(button)});
}

void Desktop::double_click(const glm::ivec2& pixel) {
  point(pixel);
  send({"click", "--repeat", "2", "--delay", "1", "1"});
}

/// The sandbox gives each click a frame of its own, so a button that does nothing keeps the points apart.
void Desktop::drag(const std::vector<glm::ivec2>& points) {
  std::vector<std::string> words;
  for (const glm::ivec2& point : points) {
    words.insert(words.end(), {"mousemove", std::to_string(scale_ * point.x), std::to_string(scale_ * point.y)});
    words.insert(words.end(), {&point == points.data() ? "mousedown" : "click", &point == points.data() ? "1" : "9"});
  }
  words.insert(words.end(), {"mouseup", "1"});
  send(words);
}

std::string Desktop::title() { return first_line(send({"getwindowname", window_})); }

PixelRegion Desktop::find(const std::function<bool(const glm::ivec3&)>& wanted, const glm::ivec2& from,
                          const glm::ivec2& to) const {
  // An XWD file ends with its pixels: blue, green, red and a spare byte for each.
  const std::string file = folder_.read("Xvfb_screen0");
  const glm::ivec2 screen = scale_ * kScreen;
  const auto* pixels = reinterpret_cast<const unsigned char*>(file.data() + file.size()) - 4 * screen.x * screen.y;
  PixelRegion region;
  for (int y = from.y; y < to.y; ++y) {
    for (int x = from.x; x < to.x; ++x) {
      const unsigned char* pixel = pixels + 4 * scale_ * (y * screen.x + x);
      if (!wanted({pixel[2], pixel[1], pixel[0]})) continue;
      ++region.count;
      region.centre += glm::ivec2(x, y);
    }
  }
  if (region.count > 0) region.centre /= region.count;
  return region;
}

}  // namespace mulli::app
