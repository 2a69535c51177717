#pragma once

#include "soft/link_contact.hpp"
#include "solver/iterative/kernels.hpp"

#include <span>
#include <vector>

namespace mulli {

/// Whether a contact is also resolved as an impact, at the instant at which it closes.
enum class ImpactClass : std::uint8_t {
  None,
  Inelastic,  ///< It is hit and does not bounce. That is resolved only between bodies with few neighbours.
  Elastic,    ///< It bounces, or is hit too hard for the contact rows to stop it cleanly.
};

/// A constraint between two bodies, which are named by their slots. It has all that islands and colouring need.
struct Edge {
  void* record = nullptr;  ///< as in RowRef, or a Transmission
  std::uint32_t a = 0;     ///< none for the world
  std::uint32_t b = 0;
  RowKind kind = RowKind::Point;
  ImpactClass impact = ImpactClass::None;
  bool loaded : 1 = false;  ///< whether it is a contact that bore a force in the last step
  bool direct : 1 = false;  ///< whether the direct solver has it, and not the iterative one
  // These flags of a contact are what MechanismSelection goes by.
  bool overloaded : 1 = false;  ///< whether it needs more than the fewest sub-steps
  bool uneven : 1 = false;      ///< whether its masses differ widely, or one of its bodies is jointed or linked
  bool turning : 1 = false;     ///< whether a shape turns too far in a step for a linear prediction
  bool wobbles : 1 = false;     ///< whether a cylinder rolls round its rim on something far heavier
  bool sliding : 1 = false;     ///< whether a body passes more than its own size along something that is not dynamic
  bool hooked : 1 = false;      ///< see `are_hooked`
  bool seams : 1 = false;       ///< whether a body moves over a mesh, a compound or a small tile
  bool hit : 1 = false;         ///< whether it is approaching, or would bounce
  // These are set for an impact, and say whether each body has a loaded contact, and so does not fall.
  bool a_rests : 1 = false;
  bool b_rests : 1 = false;
  std::uint32_t index = 0;  ///< lets the edge's maker find the record again; the edges of a Transmission count from 0

  [[nodiscard]] bool is_contact() const { return kind >= RowKind::Grain; }
  /// Returns whether it is a contact that asks for nothing special, as most in a stack are.
  [[nodiscard]] bool is_plain() const {
    return !overloaded && !uneven && !turning && !wobbles && !sliding && !hooked && !seams && !hit &&
           impact == ImpactClass::None;
  }
  /// Returns whether `contact` may be called.
  [[nodiscard]] bool has_manifold() const { return kind >= RowKind::Point && kind <= RowKind::LinkContact; }
  [[nodiscard]] Contact& contact() const {
    if (kind == RowKind::LinkContact) return static_cast<LinkContact*>(record)->contact;
    return *static_cast<Contact*>(static_cast<ContactConstraint*>(record));
  }
};

/// The edges of a step, in the runs in which the threads found them.
using EdgeRuns = std::vector<std::span<Edge>>;

}  // namespace mulli
