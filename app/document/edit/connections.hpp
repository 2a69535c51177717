#pragma once

// What holds what. Bodies, particles and cloths are solids; joints, links, clips and a cloth's pins tie them.

#include "document/edit/things.hpp"

#include <set>
#include <vector>

namespace mulli::app {

/// Stands for the world at the end of a tie.
inline constexpr Thing kWorld = BodyId{};

struct Connection {
  Thing by;  ///< a joint, a link or a cloth
  Thing a;
  Thing b;
};

std::vector<Connection> all_connections(const World& world);

Thing thing_of(const LinkEnd& end);
bool is_solid(const Thing& thing);
/// The world, a static body or a pinned particle.
bool is_fixed(const World& world, const Thing& thing);

/// The solids, and all that can move and is tied to them, however indirectly.
std::set<Thing> connected_component(const World& world, const std::vector<Connection>& connections,
                                    std::set<Thing> solids);
/// The same through joints alone.
std::set<Thing> jointed_component(const World& world, std::set<Thing> solids);

/// Where a link's end, or anything else that is anchored from a centre of mass, is in the world, m.
glm::dvec3 anchor_point(const World& world, const LinkEnd& end, const glm::vec3& anchor);
/// The reverse.
glm::vec3 anchor_at(const World& world, const LinkEnd& end, const glm::dvec3& point);

/// From a body's axes to the world's, and back. A null body is the world.
JointFrame frame_in_world(const World& world, BodyId body, const JointFrame& frame);
JointFrame frame_on_body(const World& world, BodyId body, const JointFrame& in_world);

}  // namespace mulli::app
