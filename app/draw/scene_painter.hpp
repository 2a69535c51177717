#pragma once

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"
#include "draw/render_cache.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace mulli::app {

/// Colours that stand for something, in place of the things' own.
struct Coloring {
  void set(const Target& solid, const Color& color);

  bool load = false;  ///< of links and cloth
  /// By the index of the handle.
  std::vector<std::optional<Color>> bodies;
  std::vector<std::optional<Color>> particles;
};

/// Turns one document into draw lists. It only reads.
class ScenePainter {
 public:
  /// Call before a step, so that pictures can be drawn between that moment and the next.
  void capture_poses(const Document& document);

  /// `blend` goes from 0, the remembered step, to 1, the present.
  DrawList paint(const Document& document, const View& view, float blend, Quality quality = Quality::High,
                 const Coloring& coloring = {});
  /// After paint(): adds a faint copy of a body or a particle, with its centre of mass somewhere else. It fades into
  /// the backdrop as `age` goes from 0 to 1.
  void paint_strobe_image(const Target& solid, const glm::dvec3& centre, const glm::quat& rotation, float age,
                          DrawList& list) const;

  [[nodiscard]] const PrimitiveMeshes& meshes() const { return cache_.primitives; }

 private:
  RenderCache cache_;
  std::optional<std::uint64_t> revision_;
  StepPoses earlier_;
  StepPoses now_;
};

/// Of something under a share of the full load: from -1, pushed, to 1, pulled.
Color load_color(float share);

}  // namespace mulli::app
