#pragma once

// A fixture that drives the real program by mouse and keyboard, and checks the screen and the files that it saves.

#include "draw/list/camera.hpp"
#include "tests/support/desktop.hpp"

#include <gmock/gmock.h>

namespace mulli::app {

/// These positions hold for a window of the default size.
inline constexpr glm::ivec2 kSceneCorner{232, 108};
inline constexpr glm::ivec2 kSceneSize{728, 546};
inline constexpr glm::ivec2 kSearchBox{120, 124};
inline constexpr glm::ivec2 kAddTab{97, 90};

/// Test scenes colour the thing that a test looks for magenta.
inline bool is_marked(const glm::ivec3& c) { return c.r > c.g + 60 && c.b > c.g + 60; }
inline bool is_warning(const glm::ivec3& c) { return c.r > 200 && c.g > 140 && c.g < 190 && c.b < 80; }

class InWindow : public testing::Test {
 protected:
  explicit InWindow(const char* scene, int scale = 1)
      : camera(load_scene_info({"first", scene}).camera.value()),
        desktop(folder, folder.write("first.json", scene), scale) {}

  void SetUp() override {
    ASSERT_TRUE(eventually([&] { return marked().count > 500; }));
  }

  /// Finds the pixels of a colour within the viewport.
  [[nodiscard]] PixelRegion find(bool (*color)(const glm::ivec3&)) const {
    return desktop.find(color, kSceneCorner, kSceneCorner + kSceneSize);
  }
  [[nodiscard]] PixelRegion marked() const { return find(is_marked); }
  [[nodiscard]] bool shows(bool (*color)(const glm::ivec3&)) const { return find(color).count > 10; }
  bool titled(const std::string& title) {
    return eventually([&] { return desktop.title() == title; });
  }

  /// Waits for a modal dialog, which is detected by the dimming of the menu bar.
  bool asks() {
    return eventually([&] {
      return desktop.find([](const glm::ivec3& c) { return c.r > 200; }, {0, 0}, {300, 24}).count == 0;
    });
  }

  [[nodiscard]] glm::ivec2 pixel_of(const glm::dvec3& point, const glm::ivec2& size = kSceneSize) const {
    return kSceneCorner + glm::ivec2(View(camera, size).project(point).value() + 0.5F);
  }
  void click(const glm::dvec3& point) { desktop.click(pixel_of(point)); }

  Scene save_as(const std::string& name) {
    desktop.key("ctrl+shift+s");
    desktop.type_line(name);
    EXPECT_TRUE(eventually([&] { return !folder.read(name + ".json").empty(); }));
    return load_scene(read_scene_file(folder / (name + ".json")));
  }

  void open(const std::string& name) {
    desktop.key("ctrl+o");
    desktop.type_line(name);
  }

  TemporaryFolder folder;
  CameraDef camera;
  Desktop desktop;
};

}  // namespace mulli::app
