// Draws grains and liquids. A liquid's surface is an isosurface of its smoothed density, extracted by Gibson's surface
// nets on a grid with the drops' spacing. The grid is sparse: it exists only in bricks near the drops.
#include "draw/matter.hpp"

#include "draw/list/palette.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace mulli::app {
namespace {

using glm::ivec3;
using glm::vec3;

constexpr int kBrick = 16;          ///< cells along a brick's edge
constexpr int kNodes = kBrick + 2;  ///< nodes along an edge, including one layer of each neighbour
constexpr float kReach = 2;         ///< the radius of the smoothing kernel, in cells
/// The poly6 kernel's normalisation, 315/(64π·reach³), which makes the density 1 inside the liquid.
constexpr float kPeak = 0.19584F;
/// The isosurface's density. It is below one half, so that a film one drop deep has no holes.
constexpr float kLevel = 0.36F;
constexpr std::array<int, 3> kStep{1, kNodes, kNodes* kNodes};

/// At low quality, a liquid with more drops than this is drawn as a sample of kDropsWhenSlow drops. Below it, meshing
/// is cheaper on a software renderer than drawing every drop.
constexpr std::size_t kMaxMeshedWhenSlow = 20000;
constexpr float kDropsWhenSlow = 6000;

int index_of(const ivec3& node) { return node.x + kNodes * (node.y + kNodes * node.z); }

/// Meshes one brick of the sparse grid at a time. A brick owns the nodes from (1, 1, 1) on.
class Brick {
 public:
  Brick(std::span<const vec3> drops, float spacing, LiquidSurface& surface)
      : drops_(drops), spacing_(spacing), surface_(surface) {}

  void mesh(const ivec3& brick, const std::vector<std::uint32_t>& near) {
    corner_ = brick * kBrick - 1;
    low_ = ivec3(kNodes);
    high_ = ivec3(0);
    for (const std::uint32_t drop : near) spread(drops_[drop] / spacing_ - vec3(corner_));
    for (const std::uint32_t drop : near) {
      const ivec3 cell = ivec3(glm::floor(drops_[drop] / spacing_)) - corner_;
      if (cell != glm::clamp(cell, 1, kBrick)) continue;
      bool wet = false;
      each_node(cell, cell + 1, [&](const ivec3&, int index) { wet = wet || inside(index); });
      if (!wet) surface_.spray.push_back(drop);
    }
    each_node(glm::max(low_ - 1, 1), glm::min(high_, kBrick), [&](const ivec3& node, int index) {
      for (int axis = 0; axis < 3; ++axis) {
        if (inside(index) != inside(index + kStep[axis])) add_face(node, axis, inside(index));
      }
    });
    each_node(glm::max(low_ - 2, 0), high_, [&](const ivec3&, int index) {
      nodes_[index] = glm::vec4(0);
      vertices_[index] = 0;
    });
  }

 private:
  template <class Visit>
  static void each_node(const ivec3& low, const ivec3& high, const Visit& visit) {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) visit(ivec3(x, y, z), index_of({x, y, z}));
      }
    }
  }

  [[nodiscard]] bool inside(int index) const { return nodes_[index].w > kLevel; }

  void spread(const vec3& drop) {
    const ivec3 cell(glm::floor(drop));
    const ivec3 low = glm::max(cell - 1, 0);
    const ivec3 high = glm::min(cell + 2, kNodes - 1);
    low_ = glm::min(low_, low);
    high_ = glm::max(high_, high);
    each_node(low, high, [&](const ivec3& node, int index) {
      const vec3 out = vec3(node) - drop;
      const float near = std::max(1 - glm::dot(out, out) / (kReach * kReach), 0.0F);
      nodes_[index] += glm::vec4(out, kPeak * near) * (near * near);
    });
  }

  /// Returns the index of a cell's vertex, which lies at the mean of the isosurface's crossings of the cell's edges.
  std::uint32_t vertex_in(const ivec3& cell) {
    std::uint32_t& known = vertices_[index_of(cell)];
    if (known != 0) return known - 1;
    Vertex sum;
    float crossings = 0;
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      ivec3 from = cell;
      from[(axis + 1) % 3] += edge & 1;
      from[(axis + 2) % 3] += edge >> 1 & 1;
      const glm::vec4& a = nodes_[index_of(from)];
      const glm::vec4& b = nodes_[index_of(from) + kStep[axis]];
      if ((a.w > kLevel) == (b.w > kLevel)) continue;
      const float share = (kLevel - a.w) / (b.w - a.w);
      sum.position += vec3(from - cell);
      sum.position[axis] += share;
      sum.normal += vec3(glm::mix(a, b, share));
      ++crossings;
    }
    surface_.mesh.vertices.push_back(
        {(vec3(corner_ + cell) + sum.position / crossings) * spacing_, unit_or_up(sum.normal)});
    known = static_cast<std::uint32_t>(surface_.mesh.vertices.size());
    return known - 1;
  }

  /// Adds the quad that joins the four cells around the grid edge from `node` along `axis`.
  void add_face(const ivec3& node, int axis, bool facing_along) {
    ivec3 u(0);
    ivec3 v(0);
    u[(axis + (facing_along ? 1 : 2)) % 3] = 1;
    v[(axis + (facing_along ? 2 : 1)) % 3] = 1;
    const std::array at{vertex_in(node - u - v), vertex_in(node - v), vertex_in(node), vertex_in(node - u)};
    surface_.mesh.indices.insert(surface_.mesh.indices.end(), {at[0], at[1], at[2], at[0], at[2], at[3]});
  }

  std::span<const vec3> drops_;
  float spacing_;
  LiquidSurface& surface_;
  ivec3 corner_{0}, low_{0}, high_{0};
  /// Each node holds the outward normal (not normalised) in xyz and the density in w.
  std::vector<glm::vec4> nodes_ = std::vector<glm::vec4>(kStep[2] * kNodes, glm::vec4(0));
  /// Each cell's vertex index plus 1, or 0 if it has none.
  std::vector<std::uint32_t> vertices_ = std::vector<std::uint32_t>(kStep[2] * kNodes);
};

struct BrickHash {
  std::size_t operator()(const ivec3& brick) const {
    return (static_cast<std::size_t>(brick.z) * 1031 + brick.y) * 1031 + brick.x;
  }
};

/// Hashes an index to a pseudo-random value from 0 to 1.
float random_of(std::uint32_t index) { return static_cast<float>((index * index * 0x9E3779B1) >> 16U) / 65536; }

glm::u8vec4 bytes_of(const Color& color, float highlight) {
  return glm::vec4(glm::clamp(color, 0.0F, 1.0F), highlight) * 255.0F;
}

}  // namespace

LiquidSurface liquid_surface(std::span<const vec3> drops, float spacing) {
  constexpr float kFarthest = 1e6;  // cells
  LiquidSurface surface;
  std::unordered_map<ivec3, std::vector<std::uint32_t>, BrickHash> bricks;
  for (std::uint32_t i = 0; i < drops.size(); ++i) {
    const vec3 at = drops[i] / spacing;
    if (!(glm::length(at) < kFarthest)) continue;
    const ivec3 low(glm::floor((at - kReach) / float{kBrick}));
    const ivec3 high(glm::floor((at + kReach + 1.0F) / float{kBrick}));
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) bricks[{x, y, z}].push_back(i);
      }
    }
  }
  Brick brick(drops, spacing, surface);
  for (const auto& [place, near] : bricks) brick.mesh(place, near);
  return surface;
}

void paint_matter(const MatterDef& matter, float lag, bool planar, float highlight, DrawList& list) {
  std::vector<vec3> points = matter.points;
  for (std::size_t i = 0; i < matter.velocities.size(); ++i) points[i] -= matter.velocities[i] * lag;
  const vec3 origin = list.view.relative(matter.position);
  if (matter.type == MatterType::Grains) {
    const Color color = matter.color.value_or(palette::kSand);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      const float shade = 0.8F + 0.3F * random_of(i);
      list.balls.push_back({origin + points[i], matter.radius, bytes_of(color * shade, highlight)});
    }
    return;
  }
  const Color color = matter.color.value_or(palette::kWater);
  const auto add_drop = [&](std::size_t i, float size, float foam) {
    list.balls.push_back(
        {origin + points[i], size * matter.radius, bytes_of(glm::mix(color, Color(1), foam), highlight)});
  };
  if (list.quality == Quality::Low && points.size() > kMaxMeshedWhenSlow) {
    const float kept = kDropsWhenSlow / static_cast<float>(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      if (random_of(i) >= kept) continue;
      // The list is empty while all drops are at rest.
      const float speed = matter.velocities.empty() ? 0 : glm::length(matter.velocities[i]);
      add_drop(i, 1.3F / std::cbrt(kept), std::min(speed / 8, 0.6F));
    }
    return;
  }
  if (planar) {
    for (vec3& point : points) point.z = 0;  // the single layer then lies on grid nodes
  }
  LiquidSurface surface = liquid_surface(points, 2 * matter.radius);
  for (const std::uint32_t i : surface.spray) add_drop(i, 0.7F, 0.4F);
  if (surface.mesh.indices.empty()) return;
  list.add(Material::Liquid, std::make_shared<MeshData>(std::move(surface.mesh)),
           {.position = origin, .color = color, .highlight = highlight});
}

}  // namespace mulli::app
