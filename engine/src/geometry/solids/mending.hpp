#pragma once

#include "geometry/solids/surface.hpp"

namespace mulli {

struct MendedMesh {
  std::vector<Facet> facets;
  double size = 0;      ///< the diagonal of the bounding box, m
  bool closed = false;  ///< whether every edge has an even number of triangles
};

/// Welds vertices within 10⁻⁵ of the size, drops repeated triangles, and winds each connected part one way. A closed
/// part faces outward, unless it lies within the others and was wound against them, which makes it a cavity.
MendedMesh mend(const Mesh& mesh);

/// Returns 1 if a ray along x from a point leaves through a facet, −1 if it enters, and 0 if it misses. A ray through
/// an edge or a vertex crosses exactly one of the facets on each sheet there.
int crossing(const Facet& facet, const dvec3& point);

}  // namespace mulli
