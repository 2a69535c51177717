#pragma once

#include <mulli/math.hpp>
#include <mulli/solids.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace mulli {

struct Box {
  glm::vec3 size{1};  ///< full edge lengths, m

  friend bool operator==(const Box&, const Box&) = default;
};

struct Sphere {
  float radius = 0.5F;  ///< m

  friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Capsule {
  float radius = 0.25F;  ///< m
  float length = 0.5F;   ///< between the cap centres, along y, m

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

struct Cylinder {
  float radius = 0.5F;  ///< m
  float length = 1;     ///< along y, m

  friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

/// The convex hull of some points.
struct Hull {
  std::vector<glm::vec3> points;  ///< m

  friend bool operator==(const Hull&, const Hull&) = default;
};

/// A surface of triangles. On a static body it is solid from both sides. On one that moves it is the solid that it
/// encloses, or a thin shell if it is open; adding that body may take seconds, once for each shape.
struct Mesh {
  std::vector<glm::vec3> vertices;  ///< m
  std::vector<glm::uvec3> triangles;

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

using ConvexShape = std::variant<Box, Sphere, Capsule, Cylinder, Hull>;

inline constexpr std::uint32_t kAllGroups = 0xFFFFFFFF;

struct CompoundPart {
  ConvexShape shape;
  glm::vec3 position{0};  ///< in the body's axes, m
  glm::quat rotation = kNoRotation;
  // Each of these that is given takes the place of the body's value for this part.
  std::optional<float> density;  ///< kg/m³. If the body's `mass` is given, densities only distribute it
  std::optional<float> friction;
  std::optional<float> restitution;
  std::optional<float> rolling_resistance;
  /// Against bodies and particles, the part keeps only these bits of the body's own sets.
  std::uint32_t groups = kAllGroups;
  std::uint32_t collides_with = kAllGroups;

  friend bool operator==(const CompoundPart&, const CompoundPart&) = default;
};

/// Convex parts fixed to each other. Where parts overlap, the mass of each counts.
struct Compound {
  std::vector<CompoundPart> parts;

  friend bool operator==(const Compound&, const Compound&) = default;
};

using Shape = std::variant<Box, Sphere, Capsule, Cylinder, Hull, Compound, Mesh, Cone, Wedge, Bowl, Cup, Funnel, Ring,
                           Tube, Arch, Stairs, HeightField>;

struct Geometry;

/// A handle to a shape that has been checked and prepared for simulation. The shape never changes, and copying the
/// handle does not copy it. Any number of bodies may use it, in any worlds and on any threads.
class SharedShape {
 public:
  /// The null handle.
  SharedShape() = default;
  /// Throws Error for a shape that no body could have.
  explicit SharedShape(Shape shape);

  explicit operator bool() const { return geometry_ != nullptr; }
  /// Returns the shape as it was given. Throws Error for the null handle.
  const Shape& operator*() const;
  /// Whether two handles hold the same object. Compare `*a == *b` for equal contents.
  friend bool operator==(const SharedShape&, const SharedShape&) = default;

 private:
  friend struct SharedShapeAccess;
  std::shared_ptr<const Geometry> geometry_;
};

/// Returns the surface of a hull as triangles, anticlockwise from outside. Throws Error when the hull is flat.
Mesh triangulate(const Hull& hull);

}  // namespace mulli
