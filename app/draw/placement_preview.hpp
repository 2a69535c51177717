#pragma once

#include "draw/scene_painter.hpp"

#include <memory>

namespace mulli::app {

/// Things that are not in the scene yet, shown where they would go.
struct Ghost {
  std::shared_ptr<const Document> things;
  glm::dvec3 offset{0};  ///< m

  friend bool operator==(const Ghost&, const Ghost&) = default;
};

class GhostPainter {
 public:
  void paint(const Ghost& ghost, DrawList& list);

 private:
  std::shared_ptr<const Document> painted_;
  Painter painter_;
};

}  // namespace mulli::app
