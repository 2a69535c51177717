#pragma once

#include "ui/studio.hpp"
#include "ui/widgets.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// Where each part of the window lies, below the menu bar.
struct Layout {
  Layout(const glm::vec2& window, bool panels);

  Rect tool_bar, left, scene, right, timeline, status_bar;
};

void draw_menu_bar(Studio& studio);
void draw_tool_bar(Studio& studio, const Rect& rect);
void draw_timeline(Studio& studio, const Rect& rect);
void draw_status_bar(Studio& studio, const Rect& rect);
void draw_help();

/// The description, the contacts' legend and the notice, over the scene. They take no input.
void draw_captions(const Studio& studio, const std::vector<ContactPoint>& contacts, const Rect& scene);

/// The left panel: the presets, the things that can be added, and the things in the scene.
class Library {
 public:
  Library();
  void draw(Studio& studio, const Rect& rect);

 private:
  struct Preset {
    std::string name;
    std::optional<std::string> description;  ///< read when first shown
  };

  void draw_presets(Studio& studio);
  void draw_parts(Studio& studio);
  static void draw_outline(Studio& studio);

  std::vector<Preset> presets_;
  std::vector<std::string> parts_;
};

/// The right panel: the main sliders, and each field of the selection or of the world.
class Inspector {
 public:
  void draw(Studio& studio, const Rect& rect);

 private:
  /// A field that many things share.
  struct Shared {
    const char* key;
    std::vector<Thing> things;
    float mean = 0;
    bool mixed = false;
  };

  void gather(Studio& studio);
  void draw_surfaces(Studio& studio);

  std::vector<Shared> surfaces_;
  std::string summary_;
  /// What those were gathered for.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> version_;
  std::set<Thing> selection_;
};

}  // namespace mulli::app
