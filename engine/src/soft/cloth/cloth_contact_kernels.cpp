// SIMD kernels for a cloth's points against solids, and against triangles of cloth.
#include "soft/cloth/cloth_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/cloth/cloth_contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/wide_int-inl.hpp"
#include "soft/points-inl.hpp"
#include "soft/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

HWY_INLINE WideSurface surface_from(const ClothSolid& solid, const Wide3& point) {
  return primitive_surface(solid.convex, times(point - splat(solid.pose.position), solid.axes));
}

HWY_FLATTEN void find_surface(Cloth& cloth, const ClothSolid& solid, std::uint32_t vertex, RunSurface& run) {
  const Lanes3 position(cloth.position);
  for (std::uint32_t lane = 0; lane < kMaxLanes; lane += kLanes) {
    const WideSurface surface = surface_from(solid, position[vertex + lane]);
    store(surface.distance, &run.distance[lane]);
    store(surface.normal.x, &run.x[lane]);
    store(surface.normal.y, &run.y[lane]);
    store(surface.normal.z, &run.z[lane]);
  }
}

// This is the SIMD form of ClothContacts::solve_point, for a static solid.
HWY_FLATTEN void solve_run(SolverCloth& sheet, const ClothSolid& solid, float thickness, RunContact& contact) {
  const Lanes3 position(sheet.cloth->position), next(sheet.next);
  for (std::uint32_t lane = 0; lane < kMaxLanes; lane += kLanes) {
    const std::size_t at = contact.vertex + lane;
    const WideSurface surface = surface_from(solid, position[at]);
    const Wide3 normal = times(solid.axes, surface.normal);
    const Wide3 motion = next[at] - position[at];
    const Wide rise = dot(motion, normal);
    const Wide depth = min(thickness - surface.distance, kClothPushOutSpeed * sheet.h) - rise;
    const Mask touches = both(depth > 0.0F, load(&sheet.cloth->inverse_mass[at]) > 0.0F);
    store(select(touches, depth, 0.0F), &contact.depth[lane]);
    if (!any(touches)) continue;
    const Wide3 slip = motion - normal * rise;
    const Wide3 move = normal * depth - slip * length_clamp_factor(depth * solid.friction, dot(slip, slip));
    next.set(at, select(touches, next[at] + move, next[at]));
  }
}

std::uint32_t find_near(const TriangleBounds& triangles, const vec3& start, const vec3& travel, float extra_margin) {
  std::uint32_t near = 0;
  for (std::uint32_t at = 0; at < TriangleBounds::kCount; at += kLanes) {
    const auto lanes = [at](const TriangleBounds::Vectors& of) HWY_ATTR {
      return Wide3{load(&of.x[at]), load(&of.y[at]), load(&of.z[at])};
    };
    const Wide3 from = splat(start) - lanes(triangles.centre);
    const Wide3 passing = splat(travel) - lanes(triangles.travel);
    const Wide when = clamp(-dot(from, passing) / max(dot(passing, passing), 1e-30F), 0.0F, 1.0F);
    const Wide3 closest = from + passing * when;
    const Wide radius = load(&triangles.radius[at]) + extra_margin;
    Mask inside = dot(closest, closest) < radius * radius;
    if (!any(inside)) continue;
    const Wide3 normal = lanes(triangles.normal);
    const Wide half_rise = dot(passing, normal) * 0.5F;
    inside =
        both(inside, abs(dot(from, normal) + half_rise) - abs(half_rise) < load(&triangles.height[at]) + extra_margin);
    for (std::size_t side = 0; side < 3; ++side) {
      const Wide3 outward = lanes(triangles.side_normals[side]);
      const Wide least = dot(from, outward) + min(dot(passing, outward), 0.0F);
      inside = both(inside, least < load(&triangles.side_distances[side][at]) + extra_margin);
    }
    near |= mask_bits(inside) << at;
  }
  return near;
}

}  // namespace

void set_cloth_contact_kernels(ClothKernels& kernels) {
  kernels.find_surface = &find_surface;
  kernels.solve_run = &solve_run;
  kernels.find_near = &find_near;
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_cloth_contact_kernels);

void add_cloth_contact_kernels(ClothKernels& kernels, SimdTargets targets) {
  MULLI_DISPATCH(set_cloth_contact_kernels, targets)(kernels);
}

}  // namespace mulli
#endif
