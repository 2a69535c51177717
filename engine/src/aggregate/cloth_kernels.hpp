#pragma once

#include "aggregate/cloth.hpp"
#include "aggregate/wind.hpp"
#include "core/simd.hpp"

namespace mulli {

/// A cloth during a step.
struct Sheet {
  Cloth* cloth = nullptr;
  float h = 0;  ///< s
  vec3 gravity{0};
  vec3 freedom{1};  ///< 0 along z in a planar world
  Wind wind;
  VectorArray next;    ///< where each point goes in this sub-step, m
  VectorArray pull;    ///< of the constraints under way, by their first point, kg·m
  VectorArray normal;  ///< at the start of the step
  VectorArray air;     ///< its velocity, m/s
};

/// Constraints that each join a point to the one `offset` places on.
struct Strands {
  const float* present = nullptr;
  std::uint32_t offset = 0;
  float length = 0;          ///< m
  float stiffness = 1;       ///< the share of the error that one pass takes out
  float damping = 0;         ///< the share of its change in the sub-step that friction between the fibres takes out
  float friction = 0;        ///< the most that this may move a point, m
  float* tension = nullptr;  ///< if given, gets the size of each pull, kg·m
};

/// Places from `begin` to `end`, both multiples of kMaxLanes.
struct Places {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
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

/// Position-based dynamics in small steps (Macklin et al. 2019). A kind of constraint takes two passes: one measures
/// every pull, and one moves the points. So no pass reads what it writes, and lanes and threads can share it freely.
struct ClothKernels {
  void (*feel_air)(Sheet&, Places) = nullptr;
  void (*predict)(Sheet&, Places) = nullptr;
  void (*measure_stretch)(Sheet&, const Strands&, Places) = nullptr;
  void (*apply_stretch)(Sheet&, const Strands&, Places) = nullptr;
  void (*measure_bend)(Sheet&, const Strands&, Places) = nullptr;
  void (*apply_bend)(Sheet&, const Strands&, Places) = nullptr;
  /// Writes the moves to `pull`, in metres.
  void (*measure_tethers)(Sheet&, const Tethers&, Places) = nullptr;
  void (*apply_tethers)(Sheet&, Places) = nullptr;
  void (*finish)(Sheet&, Places) = nullptr;
  /// A bit for each triangle whose bounds a point may come within `leeway` of, m.
  std::uint32_t (*find_near)(const TriangleBounds&, const vec3& start, const vec3& travel, float leeway) = nullptr;
};

ClothKernels choose_cloth_kernels(SimdTargets targets);

}  // namespace mulli
