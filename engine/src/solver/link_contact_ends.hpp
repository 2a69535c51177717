#pragma once

#include "state/state.hpp"

namespace mulli {

/// A contact on a link is left out if the ends that can move have less than this share of it.
inline constexpr float kLeastFreeShare = 0.1F;

/// One of the bodies that a contact pushes.
struct ContactEnd {
  std::uint32_t body = 0;
  vec3 arm{0};      ///< from its centre of mass, m
  float share = 0;  ///< of the impulse on the contact's b
};

/// Returns the slots of the bodies that a contact on a link pushes. The last is none unless it is with another link.
std::array<std::uint32_t, 4> link_contact_bodies(const WorldState& state, const LinkContact& contact);

/// Returns how a point of that contact is shared among those bodies, by the lever rule. Returns nothing for a point
/// right beside a fixed end, since the free end would have to fly far to move it a little.
std::optional<std::array<ContactEnd, 4>> link_contact_ends(const WorldState& state, const LinkContact& contact,
                                                           int point);

}  // namespace mulli
