#pragma once

#include "core/simd.hpp"
#include "soft/cloth/cloth.hpp"
#include "soft/wind.hpp"

namespace mulli {

/// A soft constraint in one sub-step.
struct Give {
  float stiffness = 0;  ///< the share of the error that is taken out
  float damping = 0;    ///< the share of its change that friction between the fibres takes out
  float friction = 0;   ///< the most that this may move a point, m
};

/// A cloth during a step.
struct Sheet {
  Cloth* cloth = nullptr;
  float h = 0;  ///< s
  vec3 gravity{0};
  bool planar = false;
  Wind wind;
  Give shear;
  std::array<Give, 2> bend;  ///< along u and v
  bool gauged = false;       ///< whether this sub-step adds to the cloth's tensions
  VectorArray next;          ///< where each point goes in this sub-step, m
  VectorArray spare;         ///< the same before it is bent along v; later, the moves of the tethers, m
  VectorArray normal;        ///< at the start of the step
  VectorArray air;           ///< its velocity, m/s
};

/// Whole rows, by the places at which they start.
struct Band {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Cloth that finds itself inside a solid comes out no faster than this, m/s.
inline constexpr float kClothPushOut = 0.5F;

/// A convex solid in the cloth's frame.
struct ClothSolid {
  Convex convex;
  Pose pose;
  mat3 axes{1};
  float friction = 0;

  /// Whether the kernels can find its distance exactly.
  [[nodiscard]] bool is_plain() const {
    const WideDistance form = kind_of(convex).wide_distance;
    return form == WideDistance::RoundedCore || form == WideDistance::Box;
  }
};

/// The surface of a solid as seen from consecutive points, in its own axes. One more than a run makes a row of cells.
struct RunSurface {
  std::array<float, kMaxLanes + 1> distance, x, y, z;

  [[nodiscard]] vec3 normal(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

/// The kMaxLanes points from `place` on, near a plain solid that is fixed.
struct RunContact {
  std::uint32_t place = 0;
  std::uint32_t solid = 0;
  std::array<float, kMaxLanes> depth{};  ///< by which each was pushed out in the last sub-step, m
};

/// Triangles as a step starts, one in each lane. Through the step each stays within a ball and a prism, which
/// travel with its centre.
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
  Numbers height{};  ///< of the prism, to either side, m
  std::array<Vectors, 3> side_normals;
  std::array<Numbers, 3> side_distances{};  ///< from the centre, m
};

/// Position-based dynamics in small steps (Macklin et al. 2019). Bands can be taken side by side by each kernel, and
/// the result does not depend on where they are cut: hinges are all measured before any of them acts, and the threads
/// and diagonals of one pass share no point.
struct ClothKernels {
  void (*feel_air)(Sheet&, Band) = nullptr;
  /// Moves the points freely, and bends them along u, into `spare`.
  void (*predict)(Sheet&, Band) = nullptr;
  /// From `spare` into `next`.
  void (*bend_across)(Sheet&, Band) = nullptr;
  /// The cells between the first row and the second, the third and the fourth, and so on, and the threads along u
  /// that start in a column of this parity.
  void (*tighten)(Sheet&, Band, std::uint32_t parity) = nullptr;
  /// Writes the moves to `spare`.
  void (*measure_tethers)(Sheet&, const Tethers&, Band) = nullptr;
  void (*apply_tethers)(Sheet&, Band) = nullptr;
  void (*finish)(Sheet&, Band) = nullptr;
  /// Of a plain solid, for the run of points from a place on.
  void (*find_surface)(Cloth&, const ClothSolid&, std::uint32_t place, RunSurface&) = nullptr;
  void (*keep_out)(Sheet&, const ClothSolid&, float thickness, RunContact&) = nullptr;
  /// A bit for each triangle whose bounds a point may come within `recycle_distance` of, m.
  std::uint32_t (*find_near)(const TriangleBounds&, const vec3& start, const vec3& travel,
                             float recycle_distance) = nullptr;
};

ClothKernels choose_cloth_kernels(SimdTargets targets);
void add_cloth_touch_kernels(ClothKernels& kernels, SimdTargets targets);

}  // namespace mulli
