#pragma once

#include "draw/scene_painter.hpp"

#include <memory>

namespace mulli::app {

/// A translucent preview of things that are not in the scene yet, shown where they would be placed.
struct PlacementPreview {
  std::shared_ptr<const Document> things;
  glm::dvec3 offset{0};  ///< m

  friend bool operator==(const PlacementPreview&, const PlacementPreview&) = default;
};

class PreviewPainter {
 public:
  void paint(const PlacementPreview& preview, DrawList& list);

 private:
  std::shared_ptr<const Document> painted_;
  ScenePainter painter_;
};

}  // namespace mulli::app
