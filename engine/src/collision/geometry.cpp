#include "collision/geometry.hpp"

#include <mulli/error.hpp>

#include "collision/mass.hpp"

namespace mulli {

std::shared_ptr<const Geometry> build_geometry(const Shape& shape) {
  const auto positive = [](const char* field, float value) {
    if (!(value > 0) || !std::isfinite(value)) throw Error(field, "must be a positive, finite length");
    return value;
  };
  Convex convex;
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    convex = make_sphere(positive("shape.radius", sphere->radius));
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    convex = make_capsule(positive("shape.radius", capsule->radius), positive("shape.length", capsule->length) / 2);
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    for (int i = 0; i < 3; ++i) positive("shape.size", box->size[i]);
    const vec3 half = box->size / 2.0F;
    convex = {ConvexType::Box, half, 0, min_component(half), glm::length(half)};
  } else {
    throw Error("shape", "must be a box, a sphere or a capsule");
  }
  const MassSpread spread = mass_spread(convex);
  const PrincipalInertia inertia = principal_inertia(spread.second);
  return std::make_shared<Geometry>(Geometry{shape,
                                             {{convex, {}}},
                                             static_cast<float>(spread.volume),
                                             vec3(0),
                                             inertia.gyration,
                                             inertia.axes,
                                             convex.inner_radius,
                                             convex.outer_radius});
}

Mesh triangulate(const Hull&) { throw Error("shape", "must be a box, a sphere or a capsule"); }

}  // namespace mulli
