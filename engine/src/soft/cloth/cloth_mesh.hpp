#pragma once

#include <mulli/cloth.hpp>

#include "core/math.hpp"

#include <vector>

namespace mulli {

/// The rest shape of a cloth that has an outline or is a mesh. Only the points that a triangle uses are simulated, and
/// those are called nodes. Any other point of the public API stands for a node near it.
struct ClothMesh {
  std::vector<vec3> rest;               ///< by node, from the origin, m
  std::vector<glm::uvec3> triangles;    ///< of nodes
  std::vector<glm::ivec2> cells;        ///< by triangle: what ClothDef::torn calls it
  std::vector<std::uint32_t> node_of;   ///< by the index of a point
  std::vector<std::uint32_t> index_of;  ///< by node
  float area = 0;                       ///< m²
  float spacing = 0;                    ///< the side of a square that is as large as two triangles on average, m
  float cell_size = 0;                  ///< as Cloth::cell_size, m
  float size = 0;                       ///< the diagonal of its bounding box, m
  /// Negative if it is wound clockwise from outside, and 0 unless it is closed, m³.
  float volume = 0;
};

/// Points and triangles, of which some points may be unused or coincide.
struct LooseMesh {
  std::vector<vec3> points;
  std::vector<glm::uvec3> triangles;
  std::vector<glm::ivec2> cells;
};

/// Cuts a cloth's grid to its outline. Points near the outline move onto it, so that the edge is smooth.
LooseMesh cut_to_outline(const ClothDef& def);

/// `def` must be valid, and have vertices or an outline. Throws Error if no triangle is left.
ClothMesh make_cloth_mesh(const ClothDef& def);

}  // namespace mulli
