#pragma once

// The scene as a graph. Its nodes are the solids (bodies, particles and cloths), and its edges are the connections
// between them (joints, links and their guides, gears, and a cloth's clips and pins).

#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"

#include <set>
#include <vector>

namespace mulli::app {

/// The node that represents the static world.
inline constexpr Thing kWorld = BodyId{};

struct Connection {
  Thing by;  ///< a joint, a link, a gear or a cloth
  Thing a;
  Thing b;
};

std::vector<Connection> all_connections(const World& world);

Thing thing_of(const LinkEnd& end);
bool is_solid(const Thing& thing);
/// Returns whether a thing cannot move: it is the world, a static body or a pinned particle.
bool is_fixed(const World& world, const Thing& thing);

/// Returns the given solids and every movable solid that is connected to them, directly or indirectly.
std::set<Thing> connected_component(const World& world, const std::vector<Connection>& connections,
                                    std::set<Thing> solids);
/// Returns the connected component as above, but follows only joints.
std::set<Thing> jointed_component(const World& world, std::set<Thing> solids);

/// Returns whether nothing in a world is fixed or tied to something fixed.
bool is_loose(const World& world);

/// Returns the distance between a link's ends, m.
float span_of(const World& world, const LinkDef& link);
/// Returns the length that keeps a link from pulling its ends when they are put `span` apart, m. A rod and a taut cable
/// take that distance, a slack cable grows if it has to, and a spring keeps its length.
std::optional<float> unstrained_length(const World& world, const LinkDef& link, float span);

/// Converts a point in world space to an anchor. It is the inverse of anchor_point().
glm::vec3 anchor_at(const World& world, const LinkEnd& end, const glm::dvec3& point);

/// These convert a joint frame from a body's local space to world space, and back. A null body means the world.
JointFrame frame_in_world(const World& world, BodyId body, const JointFrame& frame);
JointFrame frame_on_body(const World& world, BodyId body, const JointFrame& in_world);

}  // namespace mulli::app
