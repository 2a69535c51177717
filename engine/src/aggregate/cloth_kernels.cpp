#include "aggregate/cloth_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "aggregate/cloth_kernels.cpp"
#include <hwy/foreach_target.h>

#include "aggregate/points-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

constexpr float kAirDensity = 1.2F;  // kg/m³
constexpr float kSkinDrag = 0.03F;   // of the drag of a plate that faces the wind
constexpr float kCalmDrag = 2;       // what is left at low speed, so that a cloth comes to rest, 1/s

HWY_INLINE Wide3 tangent(const Lanes3& position, const std::array<std::vector<float>, 2>& threads, std::size_t at,
                         std::size_t offset) {
  const Wide ahead = load(&threads[0][at]) + load(&threads[1][at]);
  const Wide behind = load(&threads[0][at - offset]) + load(&threads[1][at - offset]);
  return (position[at + offset] - position[at]) * ahead + (position[at] - position[at - offset]) * behind;
}

void feel_air(Sheet& sheet, Places places) {
  Cloth& cloth = *sheet.cloth;
  const Lanes3 position(cloth.position), normal(sheet.normal), air(sheet.air);
  const std::size_t stride = cloth.stride;
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    const Wide3 area = cross(tangent(position, cloth.woven->threads[0], at, 1),
                             tangent(position, cloth.woven->threads[1], at, stride));
    normal.set(at, area * inverse_or_zero(length(area)));
    air.set(at, wind_at(sheet.wind, position[at]));
  }
}

// A flat plate is pushed along its normal by ρ·A·|v|·(v·n)/2, which is both its lift and its drag.
void predict(Sheet& sheet, Places places) {
  Cloth& cloth = *sheet.cloth;
  const Lanes3 position(cloth.position), velocity(cloth.velocity), next(sheet.next), normal(sheet.normal),
      air(sheet.air);
  const float* inverse_mass = cloth.inverse_mass.data();
  const float h = sheet.h;
  const float area = glm::length(glm::cross(cloth.def.u, cloth.def.v));
  const float plate = cloth.def.air_drag * kAirDensity * area / (2 * cloth.def.mass) * h;
  const float calm = cloth.def.air_drag * kCalmDrag * h;
  const Wide3 kick = splat(sheet.gravity * h);
  const Wide3 freedom = splat(sheet.freedom);
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    Wide3 v = velocity[at] + kick;
    const Wide3 flow = air[at] - v;
    const Wide3 n = normal[at];
    const Wide pressure = length(flow) * plate;
    const Wide skin = pressure * kSkinDrag + calm;
    v += (n * (dot(flow, n) * pressure) + flow * skin) * (1.0F / (1.0F + pressure + skin));
    v = select(load(inverse_mass + at) > 0.0F, {v.x * freedom.x, v.y * freedom.y, v.z * freedom.z}, zero3());
    velocity.set(at, v);
    next.set(at, position[at] + v * h);
  }
}

HWY_INLINE Wide rub(const Strands& strands, Wide change) {
  return clamp(change * strands.damping, -strands.friction, strands.friction);
}

void measure_stretch(Sheet& sheet, const Strands& shared, Places places) {
  const Strands strands = shared;
  const Lanes3 position(sheet.cloth->position), next(sheet.next), pull(sheet.pull);
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    const Wide3 span = next[at + strands.offset] - next[at];
    const Wide distance = length(span);
    const Wide weight = (load(inverse_mass + at) + load(inverse_mass + at + strands.offset)) * distance;
    Wide error = (distance - strands.length) * strands.stiffness;
    if (strands.damping > 0) {
      const Wide3 before = position[at + strands.offset] - position[at];
      error += rub(strands, dot(span - before, span) * (1 / strands.length));
    }
    const Wide share = error * load(strands.present + at) * inverse_or_zero(weight);
    pull.set(at, span * share);
    if (strands.tension != nullptr) store(load(strands.tension + at) + share * distance, strands.tension + at);
  }
}

void apply_stretch(Sheet& sheet, const Strands& strands, Places places) {
  const Lanes3 next(sheet.next), pull(sheet.pull);
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  const std::size_t offset = strands.offset;
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    next.set(at, next[at] + (pull[at] - pull[at - offset]) * load(inverse_mass + at));
  }
}

HWY_INLINE Wide3 second_difference(const Lanes3& points, std::size_t at, std::size_t offset) {
  const Wide3 here = points[at];
  return (points[at - offset] - here) + (points[at + offset] - here);
}

// The second difference of three points in a row is zero when they are straight. Pulling along it exerts no net force
// or torque.
void measure_bend(Sheet& sheet, const Strands& shared, Places places) {
  const Strands strands = shared;
  const Lanes3 position(sheet.cloth->position), next(sheet.next), pull(sheet.pull);
  const float mass = sheet.cloth->point_mass();
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    const Wide3 curvature = second_difference(next, at, strands.offset);
    const Wide inverse = inverse_or_zero(length(curvature));
    const Wide change = dot(curvature - second_difference(position, at, strands.offset), curvature) * inverse;
    const Wide share = strands.stiffness + rub(strands, change) * inverse;
    pull.set(at, curvature * (load(strands.present + at) * mass * share));
  }
}

void apply_bend(Sheet& sheet, const Strands& strands, Places places) {
  const Lanes3 next(sheet.next), pull(sheet.pull);
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  const std::size_t offset = strands.offset;
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    next.set(at, next[at] + (pull[at] * 2.0F - pull[at - offset] - pull[at + offset]) * load(inverse_mass + at));
  }
}

void measure_tethers(Sheet& sheet, const Tethers& tethers, Places places) {
  const Lanes3 next(sheet.next), pull(sheet.pull);
  const std::int32_t* anchors = tethers.anchor.data();
  const float* lengths = tethers.length.data();
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  const Tag tag;
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    const auto index = hn::LoadU(hn::RebindToSigned<Tag>(), anchors + at);
    const Wide3 anchor{hn::GatherIndex(tag, next.x, index), hn::GatherIndex(tag, next.y, index),
                       hn::GatherIndex(tag, next.z, index)};
    const Wide3 span = anchor - next[at];
    const Wide beyond = 1.0F - shrink_to(load(lengths + at), dot(span, span));
    pull.set(at, span * select(load(inverse_mass + at) > 0.0F, beyond, 0.0F));
  }
}

void apply_tethers(Sheet& sheet, Places places) {
  const Lanes3 next(sheet.next), pull(sheet.pull);
  for (std::size_t at = places.begin; at < places.end; at += kLanes) next.set(at, next[at] + pull[at]);
}

// Only the corrections become velocity. The whole move divided by h would be mostly rounding error for a slow point.
void finish(Sheet& sheet, Places places) {
  const Lanes3 position(sheet.cloth->position), velocity(sheet.cloth->velocity), next(sheet.next);
  const float h = sheet.h;
  const bool planar = sheet.freedom.z == 0;
  for (std::size_t at = places.begin; at < places.end; at += kLanes) {
    const Wide3 before = position[at];
    const Wide3 v = velocity[at];
    Wide3 after = next[at];
    if (planar) after.z = before.z;
    velocity.set(at, v + (after - (before + v * h)) * (1 / h));
    position.set(at, after);
  }
}

std::uint32_t find_near(const TriangleBounds& triangles, const vec3& start, const vec3& travel, float leeway) {
  std::uint32_t near = 0;
  for (std::uint32_t at = 0; at < TriangleBounds::kCount; at += kLanes) {
    const auto lanes = [at](const TriangleBounds::Vectors& of) HWY_ATTR {
      return Wide3{load(&of.x[at]), load(&of.y[at]), load(&of.z[at])};
    };
    const Wide3 from = splat(start) - lanes(triangles.centre);
    const Wide3 passing = splat(travel) - lanes(triangles.travel);
    const Wide when = clamp(-dot(from, passing) / max(dot(passing, passing), 1e-30F), 0.0F, 1.0F);
    const Wide3 closest = from + passing * when;
    const Wide radius = load(&triangles.radius[at]) + leeway;
    Mask inside = dot(closest, closest) < radius * radius;
    if (!any(inside)) continue;
    const Wide3 normal = lanes(triangles.normal);
    const Wide half_rise = dot(passing, normal) * 0.5F;
    inside = both(inside, abs(dot(from, normal) + half_rise) - abs(half_rise) < load(&triangles.height[at]) + leeway);
    for (std::size_t side = 0; side < 3; ++side) {
      const Wide3 outward = lanes(triangles.side_normals[side]);
      const Wide least = dot(from, outward) + min(dot(passing, outward), 0.0F);
      inside = both(inside, least < load(&triangles.side_distances[side][at]) + leeway);
    }
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(Tag(), inside, bits.data());
    near |= (bits[0] + 256U * bits[1]) << at;
  }
  return near;
}

}  // namespace

ClothKernels cloth_kernels() {
  return {&feel_air,   &predict,         &measure_stretch, &apply_stretch, &measure_bend,
          &apply_bend, &measure_tethers, &apply_tethers,   &finish,        &find_near};
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(cloth_kernels);

ClothKernels choose_cloth_kernels(SimdTargets targets) { return MULLI_DISPATCH(cloth_kernels, targets)(); }

}  // namespace mulli
#endif
