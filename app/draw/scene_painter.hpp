#pragma once

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"
#include "draw/render_cache.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace mulli::app {

/// Colours that visualise data, such as islands or load, and replace the things' own colours.
struct Coloring {
  void set(const Target& solid, const Color& color);

  bool load = false;      ///< whether links and cloth are coloured by tension
  bool selection = true;  ///< whether selected things are highlighted
  /// These are indexed by handle index.
  std::vector<std::optional<Color>> bodies;
  std::vector<std::optional<Color>> particles;
};

/// Builds a draw list for each frame of one document. It never changes the document.
class ScenePainter {
 public:
  /// Stores the current poses. Call it before a step, so that frames can be interpolated across that step.
  void capture_poses(const Document& document);

  /// Builds a frame. `blend` runs from 0, the captured step, to 1, the current step.
  DrawList paint(const Document& document, const View& view, float blend, Quality quality = Quality::High,
                 const Coloring& coloring = {});
  /// Adds a faint copy of a body or a particle with its centre of mass at another pose. The copy fades into the
  /// background as `age` goes from 0 to 1. Call it after paint().
  void paint_strobe_image(const Target& solid, const glm::dvec3& centre, const glm::quat& rotation, float age,
                          DrawList& list) const;

  [[nodiscard]] const PrimitiveMeshes& meshes() const { return cache_.primitives; }

 private:
  RenderCache cache_;
  std::optional<std::uint64_t> revision_;
  StepPoses earlier_;
  StepPoses now_;
};

/// Returns the colour for a fraction of the full load, from -1 (compression) to 1 (tension).
Color load_color(float share);

}  // namespace mulli::app
