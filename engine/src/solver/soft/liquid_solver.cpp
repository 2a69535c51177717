// Weakly compressible SPH (Monaghan) with Wendland's kernel W = (1 − q)⁴(1 + 4q), whose gradient is −20(1 − q)³·x. A
// drop's pressure over density is c²(ΣW / rest − 1), clamped below at the slight tension that holds a puddle together.
//
// A solid at a distance z adds the integral of W over its half-space, which is ½(1 − z)⁶(1 + 3z + 3z²) of the whole. It
// pushes with the derivative, −1.5(1 − z)⁵(1 + 5z + 8z²), so that pressure is still the gradient of an energy.
#include "solver/soft/liquid_solver.hpp"

#include <bit>
#include <numeric>

namespace mulli {
namespace {

/// Sound crosses this many spacings in a sub-step. The limit for stability is about 1.4.
constexpr float kCourant = 1.1F;

/// Pressure is evaluated at the positions this fraction of a sub-step ahead, which damps sound but not slower motion.
constexpr float kLookAhead = 0.4F;

/// The mean compression that a liquid's own weight is allowed to cause.
constexpr float kMeanCompression = 0.01F;

/// Pressure is capped at this compression, so that coincident drops do not explode apart.
constexpr float kMaxCompression = 0.25F;

/// An added kinematic viscosity over the spacing squared, 1/s. It removes eddies too small for the drops to resolve.
constexpr float kEddyViscosity = 0.25F;

/// The largest tension, as the hydrostatic pressure at a depth of this many spacings.
constexpr float kCohesion = 0.35F;

/// Extra drag on a drop that stands for a thin film, 1/s. A real film would be slowed by its bed far more than a drop.
constexpr float kFilmDrag = 20;

/// The stability limit of `diffusion_` for one explicit pass.
constexpr float kMaxDiffusion = 0.05F;

/// Neighbours are listed within kSearchRadius, and listed again when the fastest drop has moved kSearchTravel. Both are
/// in units of the support radius.
constexpr float kSearchRadius = 1.04F;
constexpr float kSearchTravel = 0.4F;

constexpr float kFarAway = 1e9F;

/// The kernel's sum at rest, on a cubic lattice. Disordered packings of the same density agree within a percent.
float rest_sum(bool planar) {
  float sum = 0;
  for (int index = 0; index < 125; ++index) {
    const glm::ivec3 offset = glm::ivec3(index % 5, index / 5 % 5, index / 25) - 2;
    const float near = std::max(1 - glm::length(vec3(offset)) / kSupportRadius, 0.0F);
    if (!planar || offset.z == 0) sum += square(square(near)) * (5 - 4 * near);
  }
  return sum;
}

float fifth_power(float x) { return square(square(x)) * x; }

/// The largest power of two that is no more than `wanted`, clamped to the range from `least` to `most`.
std::uint32_t interval(float wanted, std::uint32_t least, std::uint32_t most) {
  const float bounded = std::clamp(wanted, static_cast<float>(std::max(least, 1U)), static_cast<float>(most));
  return std::bit_floor(static_cast<std::uint32_t>(bounded));
}

}  // namespace

// In a liquid of depth H the mean compression is gH/2c². H is taken from the number of drops, as kDepthToWidth of the
// side of their cube, so that c does not change as the liquid sloshes. `side` is the largest that c allows, in drops.
std::uint32_t liquid_sub_steps(const Matter& liquid, const WorldState& state) {
  constexpr float kDepthToWidth = 0.6F;
  const float d = liquid.spacing();
  const float gravity = glm::length(state.gravity());
  std::uint32_t count = 8;
  for (; count < 32; count *= 2) {
    const float sound = kCourant * d * static_cast<float>(count) / state.dt();
    const float side = std::min(2 * kMeanCompression * square(sound) / (kDepthToWidth * d * gravity + 1e-20F), 1e6F);
    if (square(side) * (state.settings.planar ? 1 : side) >= static_cast<float>(liquid.members.size())) break;
  }
  return count;
}

void LiquidSolver::list_drops(const WorldState& state, std::uint32_t matter, const Batch& batch) {
  const dvec3 origin = state.bodies[state.matter[matter].members[0]].position;
  indices_.clear();
  starts_.clear();
  float fastest = 0;
  for (std::uint32_t index = 1; index <= batch.bodies.size(); ++index) {
    const Body& body = state.bodies[batch.bodies[index - 1]];
    if (body.matter != matter) continue;
    by_index_[index] = count_of(indices_);
    indices_.push_back(index);
    starts_.emplace_back(body.position - origin);
    fastest = std::max(fastest, length_squared(body.velocity));
  }
  const std::size_t padded = (indices_.size() + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  for (std::vector<DropValue>* values : {&positions_, &pressures_, &velocities_}) {
    values->resize(indices_.size());
    values->resize(padded + 1, {vec3(kFarAway)});
  }
  const std::uint32_t sub_steps = batch.schedule.sub_steps;
  search_every_ =
      interval(kSearchTravel * support_radius_ / (std::sqrt(fastest) * h_ + 1e-20F), sub_steps / 2, sub_steps);
}

void LiquidSolver::list_boundaries(const WorldState& state, std::uint32_t matter, const Batch& batch,
                                   BatchBodies& bodies) {
  boundaries_.clear();
  batch.each_edge([&](const Edge& edge) {
    if (edge.kind != RowKind::LiquidBoundary || state.bodies[edge.b].matter != matter) return;
    const auto* found = static_cast<const LiquidBoundary*>(edge.record);
    const float reach = state.bodies[edge.a].outer_radius;
    // A ball of radius R fills R/(R + distance) of what a half-space would.
    const float share = reach / (reach + std::max(found->distance, 0.0F) + 0.1F * support_radius_);
    const std::uint32_t body = bodies.index_of(state, edge.a);
    boundaries_.push_back({found, by_index_[bodies.index_of(state, edge.b)], body, share});
    if (state.bodies[edge.a].dynamic()) ++by_index_[body];
  });
  const auto by_drop = [](const Boundary& a, const Boundary& b) { return a.drop < b.drop; };
  if (!std::is_sorted(boundaries_.begin(), boundaries_.end(), by_drop))
    std::stable_sort(boundaries_.begin(), boundaries_.end(), by_drop);
  first_boundary_.assign(positions_.size() / kMaxLanes + 1, 0);
  dynamic_boundaries_.clear();
  for (std::uint32_t index = 0; index < boundaries_.size(); ++index) {
    Boundary& boundary = boundaries_[index];
    ++first_boundary_[boundary.drop / kMaxLanes + 1];
    const float inverse_mass = bodies.states[boundary.body].inverse_mass;
    if (inverse_mass == 0) continue;
    // These forces are explicit, so they are scaled down when the drops on a light body far outweigh it.
    const float mass_ratio = static_cast<float>(by_index_[boundary.body]) * drop_mass_ * inverse_mass;
    boundary.share *= std::min(1.0F, 20 / mass_ratio);
    boundary.drag_scale = std::min(1.0F, 0.1F / (mass_ratio * boundary.share * diffusion_));
    dynamic_boundaries_.push_back(index);
  }
  std::partial_sum(first_boundary_.begin(), first_boundary_.end(), first_boundary_.begin());
}

void LiquidSolver::prepare(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies) {
  const Matter& liquid = state.matter[matter];
  const std::uint32_t sub_steps = batch.schedule.sub_steps;
  const float d = liquid.spacing();
  h_ = state.dt() / static_cast<float>(sub_steps);
  matter_ = matter;
  support_radius_ = kSupportRadius * d;
  drop_mass_ = liquid.member_mass();
  inverse_rest_ = 1 / rest_sum(state.settings.planar);
  stiffness_ = square(kCourant * d * static_cast<float>(liquid_sub_steps(liquid, state)) / state.dt());
  cohesion_ = kCohesion * glm::length(state.gravity()) * d;
  free_axes_ = vec3(1, 1, state.settings.planar ? 0 : 1);
  const float in_sub_step =
      (liquid.def.viscosity / liquid.def.density + kEddyViscosity * d * d) * h_ / square(support_radius_);
  viscous_every_ = interval(0.25F * kMaxDiffusion / in_sub_step, 1, sub_steps);
  diffusion_ = std::min(in_sub_step * static_cast<float>(viscous_every_), kMaxDiffusion);
  by_index_.assign(batch.bodies.size() + 1, 0);
  list_drops(state, matter, batch);
  list_boundaries(state, matter, batch, bodies);
}

std::span<LiquidSolver::Boundary> LiquidSolver::boundaries_of(std::uint32_t first) {
  return {boundaries_.data() + first_boundary_[first / kMaxLanes],
          boundaries_.data() + first_boundary_[first / kMaxLanes + 1]};
}

// The search uses the positions that the drops will have half-way to the next search.
void LiquidSolver::find_neighbours(const BatchBodies& bodies, ThreadPool& pool) {
  const float ahead = 0.5F * h_ * static_cast<float>(search_every_);
  balls_.resize(indices_.size());
  pool.run_ranges(count_of(indices_), 512, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t drop = begin; drop < end; ++drop) {
      const SolverBody& motion = bodies.states[indices_[drop]];
      balls_[drop] = {starts_[drop] + motion.travel + motion.velocity * ahead, 0.5F * kSearchRadius * support_radius_,
                      drop};
    }
  });
  neighbours_.find(balls_, count_of(positions_) - 1, pool);
}

void LiquidSolver::predict_positions(std::uint32_t begin, std::uint32_t end, const BatchBodies& bodies) {
  const float ahead = kLookAhead * h_;
  const float scale = 1 / support_radius_;
  for (std::uint32_t drop = begin; drop < end; ++drop) {
    const SolverBody& motion = bodies.states[indices_[drop]];
    positions_[drop].vector = (starts_[drop] + motion.travel + motion.velocity * ahead) * scale;
    velocities_[drop].vector = motion.velocity;
  }
}

void LiquidSolver::compute_pressure(std::uint32_t first, const LiquidKernels& kernels, const BatchBodies& bodies) {
  std::array<DropValue, kMaxLanes> sums;
  kernels.density(neighbours_.block(first), positions_.data(), sums.data());
  std::array<float, kMaxLanes> solid{};
  for (Boundary& boundary : boundaries_of(first)) {
    const LiquidBoundary& found = *boundary.found;
    vec3 moved = positions_[boundary.drop].vector * support_radius_ - starts_[boundary.drop];
    if (boundary.body != 0) {
      const SolverBody& body = bodies.states[boundary.body];
      moved -= body.travel + glm::cross(body.turn, found.arm) +
               bodies.velocity_at(boundary.body, found.arm) * (kLookAhead * h_);
    }
    const float z = std::clamp((found.distance + glm::dot(moved, found.normal)) / support_radius_, 0.0F, 1.0F);
    boundary.nearness = 1 - z;
    solid[boundary.drop - first] += boundary.share * 0.5F * fifth_power(1 - z) * (1 - z) * (1 + 3 * z * (1 + z));
  }
  for (std::uint32_t lane = 0; lane < kMaxLanes && first + lane < indices_.size(); ++lane) {
    const float compression = sums[lane].number * inverse_rest_ + solid[lane] - 1;
    pressures_[first + lane] = {positions_[first + lane].vector,
                                std::clamp(stiffness_ * compression, -cohesion_, stiffness_ * kMaxCompression)};
    sums[lane].number = compression;
  }
  for (Boundary& boundary : boundaries_of(first))
    boundary.film = std::clamp(-3 * sums[boundary.drop - first].number, 0.0F, 1.0F);
}

// Viscosity is Morris's Laplacian, 2νΣ(vⱼ − vᵢ)|∇W|/r. Over a half-space that weight sums to 7(1 − z)⁵(1 + 2z), and is
// doubled for the no-slip condition, which gives the factor 2 × 7 × 2 = 28. The factor 20 is from ∇W.
void LiquidSolver::accelerate(std::uint32_t first, bool viscous, const LiquidKernels& kernels, BatchBodies& bodies) {
  const DropBlock block = neighbours_.block(first);
  std::array<DropValue, kMaxLanes> pushes;
  std::array<DropValue, kMaxLanes> drags{};
  kernels.pressure(block, pressures_.data(), pushes.data());
  if (viscous) kernels.viscosity(block, positions_.data(), velocities_.data(), drags.data());
  const float time = h_ / support_radius_;
  for (std::uint32_t lane = 0; lane < kMaxLanes && first + lane < indices_.size(); ++lane) {
    bodies.states[indices_[first + lane]].velocity +=
        free_axes_ * (pushes[lane].vector * time + drags[lane].vector * (2 * diffusion_)) * (20 * inverse_rest_);
  }
  for (Boundary& boundary : boundaries_of(first)) {
    const float z = 1 - boundary.nearness;
    const float weight = boundary.share * fifth_power(boundary.nearness);
    boundary.impulse =
        boundary.found->normal * (pressures_[boundary.drop].number * weight * 1.5F * (1 + z * (5 + 8 * z)) * time);
    if (viscous) {
      const vec3 slip = bodies.velocity_at(boundary.body, boundary.found->arm) - velocities_[boundary.drop].vector;
      const float drag = 28 * diffusion_ + boundary.film * kFilmDrag * h_ * static_cast<float>(viscous_every_);
      boundary.impulse += slip * std::min(drag * weight * (1 + 2 * z) * boundary.drag_scale, 0.5F);
    }
    boundary.impulse *= free_axes_;
    bodies.states[indices_[boundary.drop]].velocity += boundary.impulse;
  }
}

void LiquidSolver::kick(std::uint32_t sub_step, const LiquidKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  const auto each_block = [&](const auto& visit) {
    pool.run_ranges(count_of(indices_), DropNeighbours::kChunk, [&](std::uint32_t begin, std::uint32_t end) {
      for (; begin < end; begin += kMaxLanes) visit(begin);
    });
  };
  if (sub_step % search_every_ == 0) find_neighbours(bodies, pool);
  pool.run_ranges(count_of(indices_), 512,
                  [&](std::uint32_t begin, std::uint32_t end) { predict_positions(begin, end, bodies); });
  each_block([&](std::uint32_t first) { compute_pressure(first, kernels, bodies); });
  each_block([&](std::uint32_t first) { accelerate(first, sub_step % viscous_every_ == 0, kernels, bodies); });
  for (const std::uint32_t index : dynamic_boundaries_) {
    Boundary& boundary = boundaries_[index];
    bodies.apply_impulse(boundary.body, boundary.found->arm, boundary.impulse * -drop_mass_);
    boundary.total += boundary.impulse;
  }
}

void LiquidSolver::store(WorldState& state) const {
  std::vector<LiquidForce>& pushes = state.matter[matter_].forces;
  pushes.clear();
  for (const std::uint32_t index : dynamic_boundaries_) {
    const Boundary& boundary = boundaries_[index];
    if (pushes.empty() || pushes.back().body != boundary.found->body) pushes.push_back({boundary.found->body});
    pushes.back().force -= boundary.total * (drop_mass_ / state.dt());
  }
}

}  // namespace mulli
