#pragma once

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
  SpringCoefficients shear;
  std::array<SpringCoefficients, 2> bend;  ///< along u and v
  bool records_tension = false;            ///< whether this sub-step adds to the cloth's tensions
  VectorArray next;                        ///< the predicted positions at the end of the sub-step, m
  VectorArray scratch;                     ///< the same before bending along v; later, the tethers' corrections, m
  VectorArray normal;                      ///< at the start of the step
  VectorArray air;                         ///< the air's velocity, m/s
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

/// Bounding volumes of triangles at the start of a step, one in each lane. Each triangle stays inside a sphere and a
/// prism that move with its centre.
struct TriangleBounds {
  static constexpr int kCount = 32;
  using Numbers = std::array<float, kCount>;

  struct Vectors {
    Numbers x{}, y{}, z{};

    void set(int lane, const vec3& value) {
      x[lane] = value.x;
      y[lane] = value.y;
      z[lane] = value.z;
    }
  };

  Vectors centre;  ///< m
  Vectors travel;  ///< m
  Vectors normal;
  Numbers radius{};  ///< m
  Numbers height{};  ///< the prism's half height, m
  std::array<Vectors, 3> side_normals;
  std::array<Numbers, 3> side_distances{};  ///< from the centre, m
};

/// Position-based dynamics in small steps (Macklin et al. 2019). Each kernel can run on several bands in parallel, and
/// the result does not depend on their boundaries: bending is solved Jacobi style, and the threads and diagonals of one
/// pass share no point.
struct ClothKernels {
  void (*update_normals_and_wind)(SolverCloth&, Band) = nullptr;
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
  /// Returns a bit for each triangle whose bounds a moving point may come within `extra_margin` (m) of.
  std::uint32_t (*find_near)(const TriangleBounds&, const vec3& start, const vec3& travel,
                             float extra_margin) = nullptr;
};

ClothKernels choose_cloth_kernels(SimdTargets targets);
void add_cloth_contact_kernels(ClothKernels& kernels, SimdTargets targets);

}  // namespace mulli
