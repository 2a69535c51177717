// The distance from a point in each lane to a convex solid.
#if defined(MULLI_SOFT_SURFACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_SOFT_SURFACE_INL
#undef MULLI_SOFT_SURFACE_INL
#else
#define MULLI_SOFT_SURFACE_INL
#endif

#include "core/wide-inl.hpp"
#include "geometry/polytope.hpp"
#include "geometry/triangle.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

struct WideSurface {
  Wide distance;  ///< m
  Wide3 normal;
};

HWY_INLINE WideSurface higher(const WideSurface& a, const WideSurface& b) {
  return {max(a.distance, b.distance), select(a.distance > b.distance, a.normal, b.normal)};
}

HWY_INLINE WideSurface round_surface(const Wide3& offset, float radius) {
  const Wide size = length(offset);
  return {size - radius, offset * inverse_or_zero(size)};
}

/// The surface of the slab between the two planes at ±half along an axis.
HWY_INLINE WideSurface slab_surface(Wide along, const vec3& axis, float half) {
  return {abs(along) - half, splat(axis) * select(along < 0.0F, -1.0F, 1.0F)};
}

/// Works for any shape, by the scalar distance of each lane that is within `reach` of the bounding sphere.
HWY_INLINE WideSurface scalar_surface(const Convex& convex, const Wide3& point, Wide reach) {
  Wide bound = length(point) - convex.outer_radius;
  // A triangle's plane rules out most of the points that its bounding sphere does not.
  if (convex.type == ConvexType::Triangle) bound = max(abs(dot(point, splat(convex.triangle->normal))), bound);
  std::array<std::array<float, kLanes>, 4> lanes;
  store(point.x, lanes[0].data());
  store(point.y, lanes[1].data());
  store(point.z, lanes[2].data());
  store(select(bound < reach, 0.0F, kUnlimited), lanes[3].data());
  for (std::uint32_t i = 0; i < kLanes; ++i) {
    if (lanes[3][i] != 0) continue;
    const SurfaceDistance surface = distance_to(convex, {lanes[0][i], lanes[1][i], lanes[2][i]});
    for (int axis = 0; axis < 3; ++axis) lanes[axis][i] = surface.normal[axis];
    lanes[3][i] = surface.distance;
  }
  return {load(lanes[3].data()), {load(lanes[0].data()), load(lanes[1].data()), load(lanes[2].data())}};
}

/// The surface of a sphere, capsule or box, in its axes.
HWY_INLINE WideSurface primitive_surface(const Convex& convex, const Wide3& point) {
  const vec3& half = convex.half;
  const Wide3 core{clamp(point.x, -half.x, half.x), clamp(point.y, -half.y, half.y), clamp(point.z, -half.z, half.z)};
  const WideSurface outer = round_surface(point - core, convex.radius);
  const Mask outside = outer.distance > 0.0F;
  if (hn::AllTrue(Tag(), outside) || kind_of(convex).wide_distance != WideDistance::Box) return outer;
  const WideSurface inner =
      higher(higher(slab_surface(point.x, {1, 0, 0}, half.x), slab_surface(point.y, {0, 1, 0}, half.y)),
             slab_surface(point.z, {0, 0, 1}, half.z));
  return {select(outside, outer.distance, inner.distance), select(outside, outer.normal, inner.normal)};
}

HWY_INLINE WideSurface planes_surface(const Polytope& polytope, const Wide3& point) {
  WideSurface highest{-kUnlimited, zero3()};
  for (const Polytope::Face& face : polytope.faces)
    highest = higher(highest, {dot(point, splat(face.normal)) - face.offset, splat(face.normal)});
  return highest;
}

/// The surface of any solid, in its axes. Beyond the rim of a cylinder or the edge of a hull it returns the highest
/// face's plane, which slightly underestimates the distance. Beyond `reach` it may return any larger distance.
HWY_INLINE WideSurface surface_of(const Convex& convex, const Wide3& point, Wide reach) {
  switch (kind_of(convex).wide_distance) {
    case WideDistance::RoundedCore:
    case WideDistance::Box: return primitive_surface(convex, point);
    case WideDistance::Cylinder:
      return higher(round_surface({point.x, 0.0F, point.z}, convex.radius),
                    slab_surface(point.y, {0, 1, 0}, convex.half.y));
    case WideDistance::FacePlanes: return planes_surface(*convex.hull, point);
    case WideDistance::Scalar: break;
  }
  return scalar_surface(convex, point, reach);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
