#pragma once

#include "document/document.hpp"
#include "draw/draw_list.hpp"
#include "draw/looks.hpp"
#include "draw/motion.hpp"

#include <cstdint>
#include <optional>

namespace mulli::app {

/// Turns one document into draw lists. It only reads.
class Painter {
 public:
  /// Call before a step, so that pictures can be drawn between that moment and the next.
  void remember(const Document& document);

  /// `blend` goes from 0, the remembered step, to 1, the present.
  DrawList paint(const Document& document, const View& view, float blend, Quality quality = Quality::High);

  [[nodiscard]] const StockMeshes& meshes() const { return looks_.stock; }

 private:
  void follow_edits(const Document& document);

  Looks looks_;
  std::optional<std::uint64_t> revision_;
  std::optional<Poses> earlier_;
};

}  // namespace mulli::app
