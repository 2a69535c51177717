#pragma once

#include "solver/kernels.hpp"

namespace mulli {

/// A constraint between two bodies, named by their slots: all that islands and colours need to know of it.
struct Edge {
  void* record = nullptr;  ///< as in RowRef
  std::uint32_t a = 0;     ///< none for the world
  std::uint32_t b = 0;
  RowKind kind = RowKind::Point;
  bool active = false;
  bool loaded = false;  ///< a contact that bore a force in the last step
  bool bouncy = false;

  [[nodiscard]] bool is_contact() const { return kind >= RowKind::Grain; }
};

inline Edge patch_edge(Patch& patch, std::uint32_t a, std::uint32_t b) {
  return {&patch,
          a,
          b,
          patch.count > 1 ? RowKind::Manifold : RowKind::Point,
          patch.count > 0,
          patch.load() > 0,
          patch.restitution > 0};
}

}  // namespace mulli
