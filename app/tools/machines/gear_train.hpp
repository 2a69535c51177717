#pragma once

// Toothed gears, which snap together and mesh. A toothed gear is a cylinder with `teeth`, on a hinge.

#include "document/document.hpp"

#include <optional>
#include <set>
#include <vector>

namespace mulli::app {

/// Where a gear or a pulley goes.
struct Seat {
  BodyDef body;
  BodyId carrier;                  ///< what its axle is mounted on; null for the world
  std::vector<BodyId> neighbours;  ///< the gears that it meshes with, or the one whose shaft it shares
};

bool is_toothed_gear(const World& world, BodyId body);

/// Scales a gear or a pulley to about this radius, m. A gear keeps the size of its teeth, and has a whole number of
/// them.
BodyDef with_radius(BodyDef wheel, float radius);

/// Seats a gear in mesh with one or two others, near where a ray crosses their plane, with its teeth in their gaps. Its
/// carrier is kept if it can hold the gears together. Returns nothing if no gear but `ignored` is near.
std::optional<Seat> seat_in_mesh(const World& world, const Seat& gear, const Ray& ray, BodyId ignored = {});
/// Seats a gear or a pulley on the shaft of another, on the side that faces `toward`.
Seat seat_on_shaft(const World& world, const BodyDef& wheel, BodyId other, const glm::vec3& toward);

/// Couples a seated gear to its neighbours. A second neighbour and its train are turned until their teeth fit.
void engage(Document& document, BodyId gear, const std::vector<BodyId>& neighbours);

/// Follows a move or a change of size, with `before` as the world was. Gears that have parted are uncoupled. A gear
/// that was moved alone meshes with those that it is now beside.
void remesh(Document& document, const World& before, const std::set<Thing>& moved);

}  // namespace mulli::app
