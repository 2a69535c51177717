#pragma once

#include "core/float4.hpp"
#include "core/simd.hpp"
#include "soft/cloth/cloth.hpp"
#include "soft/wind.hpp"

namespace mulli {

/// The coefficients of a soft constraint for one sub-step.
struct SpringCoefficients {
  float stiffness = 0;  ///< the fraction of the error that is removed
  float damping = 0;    ///< the fraction of the error's change that internal friction removes
  float friction = 0;   ///< the largest correction that internal friction can make, m
};

/// A cloth's working data during a step.
struct SolverCloth {
  Cloth* cloth = nullptr;
  float h = 0;  ///< s
  vec3 gravity{0};
  bool planar = false;
  Wind wind;
  float air_density = 0;  ///< kg/m³
  SpringCoefficients shear;
  std::array<SpringCoefficients, 2> bend;  ///< along u and v
  float tautness = 1;                      ///< the share of their stiffness that threads and tethers have now
  bool records_tension = false;            ///< whether this sub-step adds to the cloth's tensions
  VectorArray next;                        ///< the predicted positions at the end of the sub-step, m
  VectorArray scratch;                     ///< the same before bending along v; later, the tethers' corrections, m
  VectorArray normal;                      ///< at the start of the step
  VectorArray air;                         ///< the air's velocity, m/s
  // These are for a ClothMesh.
  std::vector<Float4> nodes;           ///< by vertex: `next`, with the inverse mass
  std::vector<Float4> node_starts;     ///< by vertex: the positions at the start of the sub-step, m
  std::vector<float> spring_tensions;  ///< as Cloth::tension

  /// How far a point has moved in the last sub-step, once this one has added gravity to its velocity. It leaves out the
  /// far smaller change by the air. m
  [[nodiscard]] vec3 last_travel(std::uint32_t vertex) const {
    return cloth->inverse_mass[vertex] > 0 ? (cloth->velocity[vertex] - gravity * h) * h : vec3(0);
  }
};

/// A range of whole rows, given by the vertices at which they start.
struct Band {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// The top speed at which a cloth is pushed out of a solid that it overlaps, m/s.
inline constexpr float kClothPushOutSpeed = 0.5F;

/// A convex solid in the cloth's frame.
struct ClothSolid {
  Convex convex;
  Pose pose;
  mat3 axes{1};
  float friction = 0;

  /// Whether the SIMD kernels can compute its distance exactly.
  [[nodiscard]] bool has_simd_distance() const {
    const WideDistance form = kind_of(convex).wide_distance;
    return form == WideDistance::RoundedCore || form == WideDistance::Box;
  }
};

/// The distance (m) and normal of a solid, in its axes, from a run of kMaxLanes consecutive points. The extra entry is
/// for the next point, which completes a row of cells.
struct RunSurface {
  std::array<float, kMaxLanes + 1> distance, x, y, z;

  [[nodiscard]] vec3 normal(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

/// The contacts of the kMaxLanes points from `vertex` on with a static solid that has a SIMD distance.
struct RunContact {
  std::uint32_t vertex = 0;
  std::uint32_t solid = 0;
  std::array<float, kMaxLanes> depth{};  ///< each point's correction in the last sub-step, m
};

/// A point of cloth at a search for self-collision. The kernel loads these records four floats at a time.
struct alignas(16) MovingPoint {
  vec3 position{0};  ///< m
  float reach = 0;   ///< within which it may get a contact, m
  vec3 travel{0};    ///< until the next search, m
  std::uint32_t sheet = 0;
};

/// The corners of a quad, with their mean travel and the most that one's differs from that, m.
struct alignas(64) MovingQuad {
  vec3 a{0};
  float travel_x = 0;
  vec3 b{0};
  float travel_y = 0;
  vec3 c{0};
  float travel_z = 0;
  vec3 d{0};
  float spread = 0;
};

/// Pairs of a point and a quad, as byte offsets. Both lists are padded with a vector's worth.
struct PointQuadPairs {
  const MovingPoint* points = nullptr;
  const MovingQuad* quads = nullptr;
  const std::uint32_t* point_offsets = nullptr;
  const std::uint32_t* quad_offsets = nullptr;
  std::uint32_t count = 0;
};

/// The closest point of a quad to a point.
struct NearQuad {
  std::uint32_t point = 0;
  std::uint32_t quad = 0;
  std::uint32_t half = 0;  ///< which of its triangles that is in
  vec2 weights{0};         ///< of the triangle's second and third corners
  vec3 apart{0};           ///< the point less the closest point, m
  float distance = 0;      ///< m
};

/// Position-based dynamics in small steps (Macklin et al. 2019). Each kernel can run on several bands in parallel, and
/// the result does not depend on their boundaries: bending is solved Jacobi style, and the threads and diagonals of one
/// pass share no point.
struct ClothKernels {
  void (*update_normals_and_wind)(SolverCloth&, Band) = nullptr;
  /// Integrates the points, writing to `scratch`.
  void (*integrate)(SolverCloth&, Band) = nullptr;
  /// Integrates the points and solves bending along u, writing to `scratch`.
  void (*predict)(SolverCloth&, Band) = nullptr;
  /// Solves bending along v, reading `scratch` and writing `next`.
  void (*bend_along_v)(SolverCloth&, Band) = nullptr;
  /// Solves the cells between the band's first and second rows, its third and fourth, and so on, and the threads along
  /// u that start in a column of this parity.
  void (*solve_stretch_and_shear)(SolverCloth&, Band, std::uint32_t parity) = nullptr;
  /// Writes the tethers' corrections to `scratch`.
  void (*measure_tethers)(SolverCloth&, const Tethers&, Band) = nullptr;
  void (*apply_tethers)(SolverCloth&, Band) = nullptr;
  void (*finish)(SolverCloth&, Band) = nullptr;
  /// Measures a solid that has a SIMD distance from the run of points that starts at `vertex`.
  void (*find_surface)(Cloth&, const ClothSolid&, std::uint32_t vertex, RunSurface&) = nullptr;
  void (*solve_run)(SolverCloth&, const ClothSolid&, float thickness, RunContact&) = nullptr;
  /// Writes the pairs that may come within the point's reach, in order, and returns their number.
  std::uint32_t (*find_near)(const PointQuadPairs&, NearQuad* near) = nullptr;
};

ClothKernels choose_cloth_kernels(SimdTargets targets);
void add_cloth_contact_kernels(ClothKernels& kernels, SimdTargets targets);

}  // namespace mulli
