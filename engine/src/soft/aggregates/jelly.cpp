#include <mulli/error.hpp>

#include "geometry/geometry.hpp"
#include "soft/aggregates/blueprint.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <set>

namespace mulli {
namespace {

using Key = std::array<int, 3>;

Key key_of(const glm::ivec3& coords) { return {coords.x, coords.y, coords.z}; }
glm::ivec3 coords_of(const Key& key) { return {key[0], key[1], key[2]}; }
glm::ivec3 corner_of(int bits) { return {bits & 1, bits >> 1 & 1, bits >> 2}; }

/// A grid over a shape's bounding box. A cell is filled if its centre is inside the shape.
struct Lattice {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};
  glm::ivec3 cells{1};
  std::set<Key> filled;

  Lattice(const Geometry& geometry, std::uint32_t longest) {
    for (const Part& part : geometry.parts) box = merged(box, bounds(part.convex, Pose{geometry.centre} * part.pose));
    const vec3 size = box.upper - box.lower;
    cells = glm::max(glm::ivec3(size * (static_cast<float>(longest) / max_component(size)) + 0.5F), 1);
    for (int index = 0; index < cells.x * cells.y * cells.z; ++index) {
      const glm::ivec3 cell(index % cells.x, index / cells.x % cells.y, index / (cells.x * cells.y));
      const vec3 centre = box.lower + (vec3(cell) + 0.5F) * pitch() - geometry.centre;
      // A part that is thinner than a cell is inflated, so that it still connects the rest.
      const auto holds = [&](const Part& part) {
        const float allowance = std::max(0.5F * max_component(pitch()) - part.convex.inner_radius, 0.0F);
        return distance_to(part.convex, part.pose.to_local(centre)).distance <= allowance;
      };
      if (std::any_of(geometry.parts.begin(), geometry.parts.end(), holds)) filled.insert(key_of(cell));
    }
  }

  [[nodiscard]] vec3 pitch() const { return (box.upper - box.lower) / vec3(cells); }
};

/// Adds the faces of a cell that no other cell covers. `corners` is indexed by the bits that corner_of takes.
void add_skin(Blueprint& jelly, const Lattice& lattice, const glm::ivec3& cell,
              const std::array<std::uint32_t, 8>& corners) {
  for (int face = 0; face < 6; ++face) {
    const int axis = face % 3;
    const bool upper = face >= 3;
    glm::ivec3 next = cell;
    next[axis] += upper ? 1 : -1;
    if (lattice.filled.contains(key_of(next))) continue;
    const int base = upper ? 1 << axis : 0;
    const int first = 1 << (axis + (upper ? 1 : 2)) % 3;
    const int second = 1 << (axis + (upper ? 2 : 1)) % 3;
    jelly.skin.emplace_back(corners[base], corners[base | first], corners[base | first | second]);
    jelly.skin.emplace_back(corners[base], corners[base | first | second], corners[base | second]);
  }
}

}  // namespace

// A spring joins every two corners of a cell. Without the long diagonals a cell can invert and stay inverted.
Blueprint make_jelly(const AggregateDef& def) {
  const Lattice lattice(*build_geometry(def.shape), def.cells);
  if (lattice.filled.empty()) throw Error("cells", "are too few: none has its centre in the shape");
  Blueprint jelly;
  const float radius = 0.35F * min_component(lattice.pitch());
  // The particles' surfaces, not their centres, lie on the box.
  const vec3 pitch = lattice.pitch() - 2 * radius / vec3(lattice.cells);
  std::map<Key, std::uint32_t> nodes;
  std::vector<std::bitset<27>> joined;  // for each node, which of its 3 × 3 × 3 neighbours it has a spring to
  for (const Key& cell : lattice.filled) {
    std::array<std::uint32_t, 8> corners{};
    for (int bits = 0; bits < 8; ++bits) {
      const glm::ivec3 node = coords_of(cell) + corner_of(bits);
      const auto [entry, is_new] = nodes.try_emplace(key_of(node), jelly.particles.size());
      if (is_new)
        jelly.add_particle(lattice.box.lower + radius + vec3(node) * pitch, 0,
                           std::min(radius, 0.5F * min_component(pitch)));
      joined.resize(nodes.size());
      corners[bits] = entry->second;
      for (int other = 0; other < bits; ++other) {
        const std::uint32_t a = corners[other];
        const std::uint32_t b = corners[bits];
        const glm::ivec3 step = corner_of(bits) - corner_of(other) + 1;
        auto done = joined[a][step.x + 3 * step.y + 9 * step.z];
        if (done) continue;
        done = true;
        LinkDef& spring = jelly.add_spring(a, b, jelly.distance(a, b), def.stiffness, def.damping);
        spring.radius = 0.1F * radius;
        spring.collide_connected = true;  // so that no load can flatten a cell
      }
    }
    add_skin(jelly, lattice, coords_of(cell), corners);
  }
  for (ParticleDef& particle : jelly.particles) particle.mass = def.mass / static_cast<float>(nodes.size());
  return jelly;
}

}  // namespace mulli
