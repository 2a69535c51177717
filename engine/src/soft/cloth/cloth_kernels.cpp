#include "soft/cloth/cloth_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/cloth/cloth_kernels.cpp"
#include <hwy/foreach_target.h>

#include "soft/points-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

constexpr float kPlateDrag = 1.17F;  // the drag coefficient of a square plate that faces the wind
constexpr float kSkinDrag = 0.03F;   // tangential drag, as a fraction of that

/// A linear drag brings a slow cloth to rest, 1/s. It fades out above this speed through the air, m/s.
constexpr float kCalmDrag = 2;
constexpr float kCalmSpeed = 0.45F;

/// Calls `visit(vertex)` with the first vertex of each SIMD vector, in every `rows_apart`th row of a band.
template <class Visit>
HWY_INLINE void each_vector(const Cloth& cloth, Band band, std::size_t rows_apart, const Visit& visit) {
  const std::size_t columns = cloth.stride - kMaxLanes;  // with the same padding for every width of vector
  const std::size_t pitch = rows_apart * cloth.stride;
  for (std::size_t row = band.begin; row < band.end; row += pitch) {
    for (std::size_t at = row; at < row + columns; at += kLanes) visit(at);
  }
}

HWY_INLINE Wide3 tangent(const Lanes3& position, const AlignedFloats& threads, std::size_t at, std::size_t offset) {
  return (position[at + offset] - position[at]) * load(&threads[at]) +
         (position[at] - position[at - offset]) * load(&threads[at - offset]);
}

HWY_FLATTEN void update_normals_and_wind(SolverCloth& sheet, Band band) {
  Cloth& cloth = *sheet.cloth;
  const Lanes3 position(cloth.position), normal(sheet.normal), air(sheet.air);
  const std::size_t stride = cloth.stride;
  const bool windy = sheet.wind.mean != vec3(0);
  each_vector(cloth, band, 1, [&](std::size_t at) HWY_ATTR {
    if (windy) air.set(at, wind_at(sheet.wind, position[at]));
    if (cloth.mesh) return;
    const Wide3 area = cross(tangent(position, cloth.topology->threads[0], at, 1),
                             tangent(position, cloth.topology->threads[1], at, stride));
    normal.set(at, area * inverse_or_zero(length(area)));
  });
}

// Applies gravity and air. A flat plate is pushed along its normal by C·ρ·A·|v|·(v·n)/2, which gives both lift and
// drag. A closed cloth has air on only one side of each face. Dividing by 1 + the drag rates makes the update implicit,
// so it cannot overshoot.
HWY_FLATTEN void integrate(SolverCloth& sheet, Band band) {
  Cloth& cloth = *sheet.cloth;
  const Lanes3 position(cloth.position), velocity(cloth.velocity), free(sheet.scratch), normal(sheet.normal),
      air(sheet.air);
  const float* inverse_mass = cloth.inverse_mass.data();
  const float h = sheet.h;
  const float area = cloth.area() * (cloth.mesh && cloth.mesh->volume != 0 ? 0.5F : 1);
  const float plate =
      cloth.def.air_drag * kPlateDrag / (1 + kSkinDrag) * sheet.air_density * area / (2 * cloth.def.mass) * h;
  const float calm = sheet.air_density > 0 ? cloth.def.air_drag * kCalmDrag * h : 0;
  const Wide3 gravity_step = splat(sheet.gravity * h);
  const Wide depth_freedom = sheet.planar ? 0.0F : 1.0F;
  const bool windy = sheet.wind.mean != vec3(0);
  each_vector(cloth, band, 1, [&](std::size_t at) HWY_ATTR {
    Wide3 v = velocity[at] + gravity_step;
    const Wide3 flow = (windy ? air[at] : zero3()) - v;
    const Wide3 n = normal[at];
    const Wide speed_squared = dot(flow, flow);
    const Wide pressure = sqrt(speed_squared) * plate;
    const Wide fade = 1.0F + speed_squared * speed_squared * (1 / square(square(kCalmSpeed)));
    // Both rates and the divisor are multiplied by `fade`, which saves a division.
    const Wide face = pressure * fade;
    const Wide skin = face * kSkinDrag + calm;
    v += (n * (dot(flow, n) * face) + flow * skin) * (1.0F / (fade + face + skin));
    v = select(load(inverse_mass + at) > 0.0F, {v.x, v.y, v.z * depth_freedom}, zero3());
    velocity.set(at, v);
    free.set(at, position[at] + v * h);
  });
}

/// 1/√x, low by at most 0.2%, and finite at 0. It halves the exponent's bits and takes one Newton step. Unlike the
/// hardware's estimate, it gives the same result on every processor.
HWY_INLINE Wide approx_inverse_sqrt(Wide x) {
  const hn::RebindToUnsigned<Tag> bits;
  const Wide guess =
      hn::BitCast(Tag(), hn::Sub(hn::Set(bits, 0x5F3759DF), hn::ShiftRight<1>(hn::BitCast(bits, x.raw))));
  return guess * (1.5F - x * 0.5F * guess * guess);
}

/// Internal dry friction: the correction that opposes a constraint's `change` in this sub-step, m.
HWY_INLINE Wide friction_term(const SpringCoefficients& spring, Wide change) {
  return clamp(change * spring.damping, -spring.friction, spring.friction);
}

/// Bending constraints on three points in a row, whose second difference is zero when they are straight. A correction
/// along that difference exerts no net force or torque.
struct Hinges {
  Lanes3 position;
  Lanes3 points;
  const float* present;
  std::size_t offset;
  SpringCoefficients spring;
  float mass;  ///< the mass of a point, kg

  HWY_INLINE Hinges(SolverCloth& sheet, int axis)
      : position(sheet.cloth->position),
        points(sheet.scratch),
        present(sheet.cloth->topology->hinges[axis].data()),
        offset(axis == 0 ? 1 : sheet.cloth->stride),
        spring(sheet.bend[axis]),
        mass(sheet.cloth->point_mass()) {}

  [[nodiscard]] HWY_INLINE Wide3 second_difference(const Lanes3& of, std::size_t at) const {
    const Wide3 here = of[at];
    return (of[at - offset] - here) + (of[at + offset] - here);
  }

  /// The correction of each outer point times its mass, negated, kg·m. The middle point gets twice this.
  [[nodiscard]] HWY_INLINE Wide3 pull(std::size_t at) const {
    const Wide3 curvature = second_difference(points, at);
    const Wide inverse = approx_inverse_sqrt(dot(curvature, curvature));
    const Wide change = dot(curvature - second_difference(position, at), curvature) * inverse;
    return curvature * (load(present + at) * mass * (spring.stiffness + friction_term(spring, change) * inverse));
  }
};

// `next` is not in use yet, so it serves as scratch for the bending corrections.
HWY_FLATTEN void predict(SolverCloth& sheet, Band band) {
  integrate(sheet, band);
  const Cloth& cloth = *sheet.cloth;
  const Hinges hinges(sheet, 0);
  const Lanes3 pull(sheet.next);
  const float* inverse_mass = cloth.inverse_mass.data();
  each_vector(cloth, band, 1, [&](std::size_t at) HWY_ATTR { pull.set(at, hinges.pull(at)); });
  each_vector(cloth, band, 1, [&](std::size_t at) HWY_ATTR {
    hinges.points.set(at,
                      hinges.points[at] + (pull[at] * 2.0F - pull[at - 1] - pull[at + 1]) * load(inverse_mass + at));
  });
}

HWY_FLATTEN void bend_along_v(SolverCloth& sheet, Band band) {
  const Hinges hinges(sheet, 1);
  const Lanes3 next(sheet.next);
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  const std::size_t stride = hinges.offset;
  each_vector(*sheet.cloth, {band.begin, band.begin + 1}, 1, [&](std::size_t top) HWY_ATTR {
    Wide3 above = hinges.pull(top - stride);
    Wide3 here = hinges.pull(top);
    for (std::size_t at = top; at < band.end; at += stride) {
      const Wide3 below = hinges.pull(at + stride);
      next.set(at, hinges.points[at] + (here * 2.0F - above - below) * load(inverse_mass + at));
      above = here;
      here = below;
    }
  });
}

/// Two points that a thread or a diagonal joins.
struct DistancePair {
  Wide3 a, b;
  Wide inverse_mass_a, inverse_mass_b;

  /// Projects a distance constraint. `excess` is d² − L² for a distance d and rest length L. Near L, (d − L)/d is about
  /// excess/(d² + L²), which needs no square root (Jakobsen). Returns mass × correction / d, kg.
  HWY_INLINE Wide project(Wide excess, float length_squared, Wide present) {
    const Wide3 span = b - a;
    const Wide share =
        excess * present * inverse_or_zero((dot(span, span) + length_squared) * (inverse_mass_a + inverse_mass_b));
    a += span * (share * inverse_mass_a);
    b -= span * (share * inverse_mass_b);
    return share;
  }

  /// Restores the rest length, and adds mass × correction (kg·m) to `tension` unless that is null.
  HWY_INLINE void solve_length(float length_squared, Wide present, Wide* tension) {
    const Wide span_squared = dot(b - a, b - a);
    const Wide share = project(span_squared - length_squared, length_squared, present);
    if (tension != nullptr) *tension += share * sqrt(span_squared);
  }
};

/// Calls `solve(ends, vertex)` for each cell in every other row. The ends are at offsets `a` and `b` from the cell's
/// first corner.
template <class Solve>
HWY_INLINE void each_pair_between_rows(SolverCloth& sheet, Band band, std::size_t a, std::size_t b,
                                       const Solve& solve) {
  const Lanes3 next(sheet.next);
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  each_vector(*sheet.cloth, band, 2, [&](std::size_t at) HWY_ATTR {
    DistancePair ends{next[at + a], next[at + b], load(inverse_mass + at + a), load(inverse_mass + at + b)};
    solve(ends, at);
    next.set(at + a, ends.a);
    next.set(at + b, ends.b);
  });
}

HWY_INLINE void solve_diagonals(SolverCloth& sheet, Band band, std::size_t a, std::size_t b, float length) {
  const Lanes3 position(sheet.cloth->position);
  const float* cells = sheet.cloth->topology->cells.data();
  const SpringCoefficients spring = sheet.shear;
  each_pair_between_rows(sheet, band, a, b, [&](DistancePair& ends, std::size_t at) HWY_ATTR {
    const Wide3 span = ends.b - ends.a;
    const Wide change = dot(span - (position[at + b] - position[at + a]), span) * (1 / length);
    const Wide excess =
        (dot(span, span) - square(length)) * spring.stiffness + friction_term(spring, change) * (2 * length);
    ends.project(excess, square(length), load(cells + at));
  });
}

HWY_INLINE void solve_threads_v(SolverCloth& sheet, Band band) {
  Cloth& cloth = *sheet.cloth;
  const float* threads = cloth.topology->threads[1].data();
  float* tensions = sheet.records_tension ? cloth.tension[1].data() : nullptr;
  const float length_squared = square(cloth.rest_length({0, 1}));
  const Wide tautness = sheet.tautness;
  each_pair_between_rows(sheet, band, 0, cloth.stride, [&](DistancePair& ends, std::size_t at) HWY_ATTR {
    const Wide present = load(threads + at) * tautness;
    if (tensions == nullptr) return ends.solve_length(length_squared, present, nullptr);
    Wide tension = load(tensions + at);
    ends.solve_length(length_squared, present, &tension);
    store(tension, tensions + at);
  });
}

HWY_INLINE void load_pairs(const float* from, Wide& first, Wide& second) {
  hn::LoadInterleaved2(Tag(), from, first.raw, second.raw);
}
HWY_INLINE void store_pairs(Wide first, Wide second, float* to) {
  hn::StoreInterleaved2(first.raw, second.raw, Tag(), to);
}

// The odd threads start from the padding before the band, which no other band uses.
HWY_INLINE void solve_threads_u(SolverCloth& sheet, Band band, std::uint32_t parity) {
  Cloth& cloth = *sheet.cloth;
  const Lanes3 next(sheet.next);
  const float* inverse_mass = cloth.inverse_mass.data();
  const float* threads = cloth.topology->threads[0].data();
  float* tensions = sheet.records_tension ? cloth.tension[0].data() : nullptr;
  const float length_squared = square(cloth.rest_length({1, 0}));
  const Wide tautness = sheet.tautness;
  for (std::size_t at = band.begin - parity; at < band.end - parity; at += 2 * kLanes) {
    DistancePair ends;
    Wide present, tension, other;
    load_pairs(next.x + at, ends.a.x, ends.b.x);
    load_pairs(next.y + at, ends.a.y, ends.b.y);
    load_pairs(next.z + at, ends.a.z, ends.b.z);
    load_pairs(inverse_mass + at, ends.inverse_mass_a, ends.inverse_mass_b);
    load_pairs(threads + at, present, other);
    present = present * tautness;
    if (tensions == nullptr) {
      ends.solve_length(length_squared, present, nullptr);
    } else {
      load_pairs(tensions + at, tension, other);
      ends.solve_length(length_squared, present, &tension);
      store_pairs(tension, other, tensions + at);
    }
    store_pairs(ends.a.x, ends.b.x, next.x + at);
    store_pairs(ends.a.y, ends.b.y, next.y + at);
    store_pairs(ends.a.z, ends.b.z, next.z + at);
  }
}

HWY_FLATTEN void solve_stretch_and_shear(SolverCloth& sheet, Band band, std::uint32_t parity) {
  const Cloth& cloth = *sheet.cloth;
  solve_diagonals(sheet, band, 0, cloth.stride + 1, cloth.rest_length({1, 1}));
  solve_diagonals(sheet, band, 1, cloth.stride, cloth.rest_length({-1, 1}));
  solve_threads_u(sheet, band, parity);
  solve_threads_v(sheet, band);
}

HWY_FLATTEN void measure_tethers(SolverCloth& sheet, const Tethers& tethers, Band band) {
  const Lanes3 next(sheet.next), move(sheet.scratch);
  const std::int32_t* anchors = tethers.anchor.data();
  const float* lengths = tethers.length.data();
  const float* inverse_mass = sheet.cloth->inverse_mass.data();
  const Wide tautness = sheet.tautness;
  const Tag tag;
  each_vector(*sheet.cloth, band, 1, [&](std::size_t at) HWY_ATTR {
    const auto index = hn::LoadU(hn::RebindToSigned<Tag>(), anchors + at);
    const Wide3 anchor{hn::GatherIndex(tag, next.x, index), hn::GatherIndex(tag, next.y, index),
                       hn::GatherIndex(tag, next.z, index)};
    const Wide3 span = anchor - next[at];
    const Wide beyond = 1.0F - length_clamp_factor(load(lengths + at), dot(span, span));
    move.set(at, span * select(load(inverse_mass + at) > 0.0F, beyond * tautness, 0.0F));
  });
}

HWY_FLATTEN void apply_tethers(SolverCloth& sheet, Band band) {
  const Lanes3 next(sheet.next), move(sheet.scratch);
  each_vector(*sheet.cloth, band, 1, [&](std::size_t at) HWY_ATTR { next.set(at, next[at] + move[at]); });
}

// Only the corrections are added to the velocity. For a slow point, the whole move over h would be mostly rounding.
HWY_FLATTEN void finish(SolverCloth& sheet, Band band) {
  const Lanes3 position(sheet.cloth->position), velocity(sheet.cloth->velocity), next(sheet.next);
  const float h = sheet.h;
  const bool planar = sheet.planar;
  each_vector(*sheet.cloth, band, 1, [&](std::size_t at) HWY_ATTR {
    const Wide3 before = position[at];
    const Wide3 v = velocity[at];
    Wide3 after = next[at];
    if (planar) after.z = before.z;
    velocity.set(at, v + (after - (before + v * h)) * (1 / h));
    position.set(at, after);
  });
}

}  // namespace

ClothKernels cloth_kernels() {
  return {&update_normals_and_wind, &integrate,       &predict,       &bend_along_v,
          &solve_stretch_and_shear, &measure_tethers, &apply_tethers, &finish};
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(cloth_kernels);

ClothKernels choose_cloth_kernels(SimdTargets targets) {
  ClothKernels kernels = MULLI_DISPATCH(cloth_kernels, targets)();
  add_cloth_contact_kernels(kernels, targets);
  return kernels;
}

}  // namespace mulli
#endif
