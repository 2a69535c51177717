#pragma once

#include "matter/liquid_boundary.hpp"
#include "matter/liquid_neighbours.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// The number of sub-steps in which sound crosses no more drops than is stable.
std::uint32_t liquid_sub_steps(const Matter& liquid, const WorldState& state);

/// The pressure and viscosity of one liquid through the sub-steps of its batch, by smoothed particle hydrodynamics.
///
/// The drops are ordinary particles of the batch, so contacts keep them out of solids.
class LiquidSolver {
 public:
  void prepare(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies);
  /// Changes the velocities for one sub-step.
  void kick(std::uint32_t sub_step, const LiquidKernels& kernels, BatchBodies& bodies, ThreadPool& pool);
  void store(WorldState& state) const;

 private:
  struct Boundary {
    const LiquidBoundary* found = nullptr;
    std::uint32_t drop = 0;  ///< its index in this solver's arrays
    std::uint32_t body = 0;  ///< its index in the batch
    float radius = 0;        ///< of curvature, in support radii
    float share = 1;         ///< scales its part of the density down for a light body
    float drag_scale = 1;    ///< scales the drag down for a light body, and for a small one
    float firmness = 1;      ///< scales its support of a film down for a light body
    float nearness = 0;      ///< 1 − distance / support radius
    float slope = 0;         ///< as in SolidFraction
    float film = 0;          ///< from 0 in the bulk to 1 for a drop on its own
    vec3 impulse{0};         ///< the drop's change of velocity in this sub-step, m/s
    vec3 total{0};           ///< the same over the whole step, m/s
  };

  void list_drops(const WorldState& state, std::uint32_t matter, const Batch& batch);
  void list_boundaries(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies);
  void separate_across_walls(std::uint32_t begin, std::uint32_t end);
  void find_neighbours(const BatchBodies& bodies, ThreadPool& pool);
  void predict_positions(std::uint32_t begin, std::uint32_t end, const BatchBodies& bodies);
  void compute_pressure(std::uint32_t first, const LiquidKernels& kernels, const BatchBodies& bodies);
  void compute_laplacian(std::uint32_t first, const LiquidKernels& kernels);
  /// Returns the change of velocity that keeps a drop of a thin film off a solid, m/s.
  [[nodiscard]] vec3 film_support(const Boundary& boundary, const BatchBodies& bodies) const;
  void accelerate(std::uint32_t first, bool viscous, const LiquidKernels& kernels, BatchBodies& bodies);
  /// The boundaries of `count` drops from `first` on.
  [[nodiscard]] std::span<Boundary> boundaries_of(std::uint32_t first, std::uint32_t count = kMaxLanes);

  std::uint32_t matter_ = 0;
  float h_ = 0;               ///< the sub-step, s
  float look_ahead_ = 0;      ///< s
  float support_radius_ = 0;  ///< m
  float drop_mass_ = 0;       ///< kg
  float inverse_rest_ = 0;    ///< 1 / the kernel's sum in liquid at rest
  float stiffness_ = 0;       ///< the speed of sound squared, m²/s²
  float cohesion_ = 0;        ///< the largest tension over density, m²/s²
  float film_pressure_ = 0;   ///< over density, below which liquid is a film, m²/s²
  vec3 up_{0};
  float diffusion_ = 0;    ///< kinematic viscosity × the time between viscous passes / radius²
  float smoothing_ = 0;    ///< the share of the drops' jitter that one viscous pass removes
  bool any_thin_ = false;  ///< whether any boundary is thin
  vec3 free_axes_{1};
  std::uint32_t viscous_every_ = 1;  ///< sub-steps
  std::uint32_t search_every_ = 1;

  // These are indexed by drop. The DropValue arrays are padded to whole blocks, and end with a distant drop.
  std::vector<std::uint32_t> indices_;  ///< each drop's index in the batch
  std::vector<vec3> starts_;            ///< m
  std::vector<DropValue> positions_;
  std::vector<DropValue> pressures_;  ///< the positions again, with pressure over density in m²/s²
  std::vector<DropValue> velocities_;
  std::vector<DropValue> laplacians_;  ///< the viscosity kernel's sums of the velocities, m/s
  std::vector<GridBall> balls_;
  DropNeighbours neighbours_;

  std::vector<std::uint32_t> by_index_;        ///< by batch index: a drop's index here, or how many drops wet a body
  std::vector<Boundary> boundaries_;           ///< sorted by drop
  std::vector<std::uint32_t> first_boundary_;  ///< by drop
  std::vector<std::uint32_t> dynamic_boundaries_;  ///< the indices of those on dynamic bodies
};

}  // namespace mulli
