#pragma once

#include <mulli/shape.hpp>

#include "geometry/convex.hpp"
#include "geometry/triangle_mesh.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace mulli {

struct MovingGeometry;

/// A shape prepared for simulation. It never changes, so bodies, worlds and snapshots share it.
struct Geometry {
  Shape shape;                               ///< as it was given
  std::vector<Part> parts;                   ///< empty for a mesh
  std::shared_ptr<const TriangleMesh> mesh;  ///< null for any other shape
  float volume = 0;                          ///< of the parts that take the body's density, m³; 0 for a mesh
  float own_mass = 0;                        ///< of the parts that have a density of their own, kg
  float body_density = 0;                    ///< that it was built for, or 0 if no part has its own; kg/m³
  vec3 centre{0};                            ///< of mass, from the shape's origin, m
  vec3 gyration{0};                          ///< principal moments of inertia for each kg, smallest first, m²
  quat principal_axes = kNoRotation;         ///< from the principal axes to the body's; none when the moments are equal
  float inner_radius = 0;                    ///< the smallest of the parts', m
  float outer_radius = 0;                    ///< about the centre of mass, m
  std::shared_ptr<const void> storage;       ///< keeps alive the hulls and materials that the parts point to
  std::shared_ptr<MovingGeometry> moving;    ///< for a mesh: what it is to a body that moves, once one has needed it
  const Geometry* fixed = nullptr;           ///< for that one: the geometry with the mesh, which owns it
  float shell = 0;                           ///< as in SolidReport, m
  float error = 0;                           ///< likewise

  /// Of a body with this density (kg/m³), kg.
  [[nodiscard]] float mass(float density) const { return own_mass + density * volume; }
  /// Whether its centre and inertia hold for a body with this density.
  [[nodiscard]] bool suits(float density) const { return body_density == 0 || body_density == density; }

  /// The number of convex parts, or of a mesh's triangles.
  [[nodiscard]] std::size_t part_count() const { return mesh ? mesh->triangles().size() : parts.size(); }
  [[nodiscard]] Part part(std::size_t index) const { return mesh ? mesh->triangles()[index].part() : parts[index]; }

  /// Calls `visit(part)` for at least the parts that overlap a box, which is given from the centre of mass.
  template <class Visit>
  void each_part_in(const Aabb& box, const Visit& visit) const {
    for (const Part& one : parts) visit(one);
    if (mesh) mesh->tree().each_candidate(Aabb4::repeat(box), [&](std::uint32_t index) { visit(part(index)); });
  }
};

/// `density` (kg/m³) is the body's, and matters only to a compound in which a part has its own. Throws
/// Error, with a field such as "shape.radius", for a shape that is empty, flat, negative or not finite.
std::shared_ptr<const Geometry> build_geometry(Shape shape, float density = 1000);

/// A static body collides as the triangles of its mesh, and one that moves as convex pieces. Given either geometry of a
/// mesh, this returns the one that suits. Any other shape has only one. `progress` is as for `decompose`.
std::shared_ptr<const Geometry> geometry_for_body(const std::shared_ptr<const Geometry>& geometry, bool moves,
                                                  const std::function<void(float)>& progress = {});

/// Converts between the public handle and the geometry that it holds.
struct SharedShapeAccess {
  static const std::shared_ptr<const Geometry>& geometry(const SharedShape& shape) { return shape.geometry_; }
  static SharedShape wrap(std::shared_ptr<const Geometry> geometry);
};

}  // namespace mulli
