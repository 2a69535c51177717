// SIMD kernels for a cloth's points against solids, and against triangles of cloth.
#include "soft/cloth/cloth_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/cloth/cloth_contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/transpose-inl.hpp"
#include "core/wide_int-inl.hpp"
#include "soft/points-inl.hpp"
#include "soft/surface-inl.hpp"

#include <bit>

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

struct WideNearest {
  Wide s, t;  ///< the weights of a triangle's second and third corners
  Wide3 apart;
  Wide distance_squared;
};

/// The SIMD form of `nearest_on_triangle`. The two edges and the point are from the first corner.
HWY_INLINE WideNearest nearest_on(const Wide3& first, const Wide3& second, const Wide3& offset) {
  const Wide a = dot(first, first), b = dot(first, second), c = dot(second, second);
  const Wide d = dot(first, offset), e = dot(second, offset);
  const Wide third_curve = a - 2.0F * b + c;
  const Wide third_slope = e - d + a - b;
  const auto along = [](Wide slope, Wide curve) HWY_ATTR { return clamp(slope / max(curve, 1e-30F), 0.0F, 1.0F); };
  const Wide x = along(d, a), y = along(e, c), z = along(third_slope, third_curve);
  const Wide on_first = x * (x * a - 2.0F * d);
  const Wide on_second = y * (y * c - 2.0F * e);
  const Mask third = z * (z * third_curve - 2.0F * third_slope) + (a - 2.0F * d) < min(on_first, on_second);
  const Wide inner_s = c * d - b * e, inner_t = a * e - b * d, determinant = a * c - b * b;
  const Mask inside = both(min(inner_s, inner_t) > 0.0F, inner_s + inner_t < determinant);
  const Wide inverse = 1.0F / max(determinant, 1e-36F);
  const Wide s = select(inside, inner_s * inverse, select(third, 1.0F - z, select(on_first < on_second, x, 0.0F)));
  const Wide t = select(inside, inner_t * inverse, select(third, z, select(on_first < on_second, 0.0F, y)));
  const Wide3 apart = offset - first * s - second * t;
  return {s, t, apart, dot(apart, apart)};
}

// A point is at no distance from its own quads, which leaves those out.
HWY_FLATTEN std::uint32_t find_near(const PointQuadPairs& pairs, NearQuad* near) {
  std::uint32_t count = 0;
  for (std::uint32_t at = 0; at < pairs.count; at += kLanes) {
    const RecordsAt<const MovingPoint> points{pairs.points, pairs.point_offsets + at};
    const RecordsAt<const MovingQuad> quads{pairs.quads, pairs.quad_offsets + at};
    const Wide4 point = gather(points, &MovingPoint::position);
    const Wide4 a = gather(quads, &MovingQuad::a), b = gather(quads, &MovingQuad::b);
    const Wide4 c = gather(quads, &MovingQuad::c), d = gather(quads, &MovingQuad::d);
    const WideNearest one = nearest_on(b.xyz - a.xyz, c.xyz - a.xyz, point.xyz - a.xyz);
    const WideNearest two = nearest_on(c.xyz - a.xyz, d.xyz - a.xyz, point.xyz - a.xyz);
    const Mask second = two.distance_squared < one.distance_squared * 0.9999F;
    const Wide3 apart = select(second, two.apart, one.apart);
    const Wide distance = length(apart);
    const Wide3 travel = Wide3{a.w, b.w, c.w} - gather(points, &MovingPoint::travel).xyz;
    const Mask reached = distance * (distance - d.w - point.w) < max(dot(travel, apart), 0.0F);
    std::uint32_t found = mask_bits(both(reached, distance > point.w * 1e-3F));
    if (found == 0) continue;
    const std::array<Lanes, 7> lanes{spill(select(second, 1.0F, 0.0F)),
                                     spill(select(second, two.s, one.s)),
                                     spill(select(second, two.t, one.t)),
                                     spill(apart.x),
                                     spill(apart.y),
                                     spill(apart.z),
                                     spill(distance)};
    for (; found != 0; found &= found - 1) {
      const std::uint32_t lane = std::countr_zero(found);
      if (at + lane >= pairs.count) break;
      near[count++] = {static_cast<std::uint32_t>(points.offsets[lane] / sizeof(MovingPoint)),
                       static_cast<std::uint32_t>(quads.offsets[lane] / sizeof(MovingQuad)),
                       lanes[0][lane] > 0 ? 1U : 0U,
                       {lanes[1][lane], lanes[2][lane]},
                       {lanes[3][lane], lanes[4][lane], lanes[5][lane]},
                       lanes[6][lane]};
    }
  }
  return count;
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
