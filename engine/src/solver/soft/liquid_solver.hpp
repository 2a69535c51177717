#pragma once

#include "matter/liquid_neighbours.hpp"
#include "matter/wetting.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// The sub-steps that keep a liquid from being squeezed by its own weight. A power of two.
std::uint32_t liquid_sub_steps(const Matter& liquid, const WorldState& state);

/// The pressure and viscosity of one liquid through the sub-steps of its batch, by smoothed particle hydrodynamics.
///
/// The drops are the batch's own particles. Contacts keep them out of solids, as they do any particle.
class LiquidSolver {
 public:
  void prepare(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies);
  /// Changes the velocities for one sub-step.
  void kick(std::uint32_t sub_step, const LiquidKernels& kernels, BatchBodies& bodies, ThreadPool& pool);
  void store(WorldState& state) const;

 private:
  struct Wall {
    const Wetting* found = nullptr;
    std::uint32_t drop = 0;  ///< its place
    std::uint32_t body = 0;  ///< in the batch
    float share = 1;         ///< of a half-space that the solid fills
    float give = 1;          ///< the share of the drag that the body is heavy enough to bear
    float nearness = 0;      ///< 1 − distance, in units of the range
    float film = 0;          ///< from 0 in the bulk to 1 for a drop on its own
    vec3 impulse{0};         ///< on the drop in this sub-step, for each kg of it, m/s
    vec3 total{0};           ///< the same in the whole step
  };

  void list_drops(const WorldState& state, std::uint32_t matter, const Batch& batch);
  void list_walls(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies);
  void find_neighbours(const BatchBodies& bodies, ThreadPool& pool);
  void locate(std::uint32_t begin, std::uint32_t end, const BatchBodies& bodies);
  void measure_pressure(std::uint32_t first, const LiquidKernels& kernels, const BatchBodies& bodies);
  void accelerate(std::uint32_t first, bool viscous, const LiquidKernels& kernels, BatchBodies& bodies);
  [[nodiscard]] std::span<Wall> walls_of(std::uint32_t first);

  std::uint32_t matter_ = 0;
  float h_ = 0;             ///< the sub-step, s
  float range_ = 0;         ///< m
  float drop_mass_ = 0;     ///< kg
  float inverse_rest_ = 0;  ///< of the kernel's sum in liquid at rest
  float stiffness_ = 0;     ///< the speed of sound squared, m²/s²
  float cohesion_ = 0;      ///< the most tension over density, m²/s²
  float diffusion_ = 0;     ///< kinematic viscosity × the time between viscous passes / range²
  vec3 freedom_{1};
  std::uint32_t viscous_every_ = 1;  ///< sub-steps
  std::uint32_t search_every_ = 1;

  // By place. The values are padded to whole blocks, and end with a drop that is far away.
  std::vector<std::uint32_t> indices_;  ///< in the batch
  std::vector<vec3> starts_;            ///< m
  std::vector<DropValue> places_;
  std::vector<DropValue> pressures_;  ///< the places again, with pressure over density in m²/s²
  std::vector<DropValue> velocities_;
  std::vector<GridBall> balls_;
  DropNeighbours neighbours_;

  std::vector<std::uint32_t> by_index_;    ///< a drop's place; for any other body, how many drops wet it
  std::vector<Wall> walls_;                ///< in order of place
  std::vector<std::uint32_t> first_wall_;  ///< by block
  std::vector<std::uint32_t> yielding_;    ///< walls
};

}  // namespace mulli
