#pragma once

#include "dynamics/contacts/contact.hpp"
#include "solver/iterative/kernels.hpp"

#include <span>
#include <vector>

namespace mulli {

/// Whether a contact is also resolved as an impact, which is exact but is not done in SIMD lanes.
enum class ImpactClass : std::uint8_t {
  None,
  Inelastic,  ///< a hit with no bounce: worth it in a small island
  Elastic,    ///< it bounces, or is hit too hard for the contact rows to stop it cleanly
};

/// A constraint between two bodies, named by their slots: all that islands and colours need to know of it.
struct Edge {
  void* record = nullptr;  ///< as in RowRef
  std::uint32_t a = 0;     ///< none for the world
  std::uint32_t b = 0;
  RowKind kind = RowKind::Point;

  bool loaded = false;  ///< a contact that bore a force in the last step
  ImpactClass blow = ImpactClass::None;
  std::uint32_t index = 0;  ///< for its maker to find the record again

  [[nodiscard]] bool is_contact() const { return !is_joint(kind); }
};

/// The edges of a step, as the threads found them.
using EdgeRuns = std::vector<std::span<const Edge>>;

inline Edge contact_edge(Contact& contact, float dt) {
  // Speeds are measured against the slop, which is about a hundredth of the thinner solid.
  const float advance = contact.approach * dt;
  const ImpactClass blow = contact.restitution > 0 || advance > 200 * contact.slop ? ImpactClass::Elastic
                           : advance > 2 * contact.slop                            ? ImpactClass::Inelastic
                                                                                   : ImpactClass::None;
  return {static_cast<ContactConstraint*>(&contact),
          contact.body_a,
          contact.body_b,
          contact.count > 1 ? RowKind::Manifold : RowKind::Point,
          contact.load() > 0,
          blow};
}

}  // namespace mulli
