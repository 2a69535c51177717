#include "solver/link_contact_ends.hpp"

namespace mulli {

std::array<std::uint32_t, 4> link_contact_bodies(const WorldState& state, const LinkContact& contact) {
  const Link& link = state.links[contact.link];
  return {contact.contact.body_b, link.a, link.b,
          contact.other_link == kNone ? kNone : state.links[contact.other_link].b};
}

std::optional<std::array<ContactEnd, 4>> link_contact_ends(const WorldState& state, const LinkContact& contact,
                                                           int point) {
  const auto end_at = [&](std::uint32_t body, const vec3& anchor, float share) {
    return ContactEnd{body, state.bodies[body].rotation * anchor, share};
  };
  const Link& link = state.links[contact.link];
  std::array<ContactEnd, 4> ends{{{contact.contact.body_b, contact.contact.arm_b + contact.contact.offset(point), 1},
                                  end_at(link.a, link.def.anchor_a, contact.along[point] - 1),
                                  end_at(link.b, link.def.anchor_b, -contact.along[point]),
                                  {kNone}}};
  if (contact.other_link != kNone) {
    const Link& other = state.links[contact.other_link];
    ends[0] = end_at(other.a, other.def.anchor_a, 1 - contact.along_other[point]);
    ends[3] = end_at(other.b, other.def.anchor_b, contact.along_other[point]);
  }
  float free_share = 0;
  for (const ContactEnd& end : ends)
    free_share += end.body != kNone && state.bodies[end.body].dynamic() ? std::abs(end.share) : 0;
  return free_share < kLeastFreeShare ? std::nullopt : std::optional(ends);
}

}  // namespace mulli
