#pragma once

#include "dynamics/contacts/contact.hpp"

namespace mulli {

/// A colliding link and a solid or another link near it. The link is `a` of the contact, as a capsule between its ends.
struct LinkContact {
  Contact contact;
  std::uint32_t link = 0;
  std::array<float, 4> along{};  ///< each point's position: 0 at the link's first end, 1 at its second
  std::uint32_t other_link = kNone;
  std::array<float, 4> along_other{};
  std::array<vec3, 4> friction{};  ///< on the solid at each point, N
};

}  // namespace mulli
