// Weakly compressible SPH (Monaghan) with Wendland's kernel W = (1 − q)⁴(1 + 4q), whose gradient is −20(1 − q)³·x.
// A drop's pressure over density is c²(ΣW / rest − 1), and no less than the slight tension that holds a puddle
// together.
//
// A solid at a distance z adds the integral of W over its half-space, ½(1 − z)⁶(1 + 3z + 3z²) of the whole, and pushes
// with the derivative of that, so that pressure is still the gradient of an energy.
#include "solver/soft/liquid_solver.hpp"

#include <bit>
#include <numeric>

namespace mulli {
namespace {

/// Sound crosses this many spacings in a sub-step. The limit for stability is about 1.4.
constexpr float kCourant = 1.1F;

/// Pressure is taken where the drops will be after this share of a sub-step, which damps sound and nothing slower.
constexpr float kLookAhead = 0.4F;

/// How much its own weight may squeeze a liquid, on average.
constexpr float kMeanSqueeze = 0.01F;

/// Drops that find themselves on top of each other part no harder than at this squeeze.
constexpr float kMostSqueeze = 0.25F;

/// Eddies as small as a drop cannot be followed. They are taken out by this viscosity, over the spacing squared, 1/s.
constexpr float kEddyViscosity = 0.25F;

/// The most tension, as the weight of this many spacings of liquid.
constexpr float kCohesion = 0.35F;

/// A film thinner than a drop would be slowed by its bed far more than the drop is. It is given this drag, 1/s.
constexpr float kFilmDrag = 20;

/// The most diffusion that one explicit pass is stable with.
constexpr float kMostDiffusion = 0.05F;

/// Neighbours are listed this far, in units of the range, and again when the fastest drop has gone kStride.
constexpr float kListed = 1.04F;
constexpr float kStride = 0.4F;

constexpr float kFarAway = 1e9F;

/// On a cubic lattice. Disordered packings of the same density give the same within a percent.
float rest_sum(bool planar) {
  float sum = 0;
  for (int index = 0; index < 125; ++index) {
    const glm::ivec3 offset = glm::ivec3(index % 5, index / 5 % 5, index / 25) - 2;
    const float near = std::max(1 - glm::length(vec3(offset)) / kDropRange, 0.0F);
    if (!planar || offset.z == 0) sum += square(square(near)) * (5 - 4 * near);
  }
  return sum;
}

float fifth_power(float x) { return square(square(x)) * x; }

/// The longest power of two, from `least` to `most`, that is no more than `wanted`.
std::uint32_t interval(float wanted, std::uint32_t least, std::uint32_t most) {
  const float bounded = std::clamp(wanted, static_cast<float>(std::max(least, 1U)), static_cast<float>(most));
  return std::bit_floor(static_cast<std::uint32_t>(bounded));
}

}  // namespace

// At a depth H the mean squeeze is gH/2c². The depth is taken as that of a squat tank, so that c does not change as
// the liquid sloshes.
std::uint32_t liquid_sub_steps(const Matter& liquid, const WorldState& state) {
  constexpr float kSquat = 0.6F;
  const float d = liquid.spacing();
  const float gravity = glm::length(state.gravity());
  std::uint32_t count = 8;
  for (; count < 32; count *= 2) {
    const float sound = kCourant * d * static_cast<float>(count) / state.dt();
    const float side = std::min(2 * kMeanSqueeze * square(sound) / (kSquat * d * gravity + 1e-20F), 1e6F);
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
  for (std::vector<DropValue>* values : {&places_, &pressures_, &velocities_}) {
    values->resize(indices_.size());
    values->resize(padded + 1, {vec3(kFarAway)});
  }
  const std::uint32_t sub_steps = batch.schedule.sub_steps;
  search_every_ = interval(kStride * range_ / (std::sqrt(fastest) * h_ + 1e-20F), sub_steps / 2, sub_steps);
}

void LiquidSolver::list_walls(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies) {
  walls_.clear();
  batch.each_edge([&](const Edge& edge) {
    if (edge.kind != RowKind::Wetting || state.bodies[edge.b].matter != matter) return;
    const auto* found = static_cast<const Wetting*>(edge.record);
    const float reach = state.bodies[edge.a].outer_radius;
    // A ball of radius R fills R/(R + distance) of what a half-space would.
    const float share = reach / (reach + std::max(found->distance, 0.0F) + 0.1F * range_);
    const std::uint32_t body = bodies.index_of(state, edge.a);
    walls_.push_back({found, by_index_[bodies.index_of(state, edge.b)], body, share});
    if (state.bodies[edge.a].dynamic()) ++by_index_[body];
  });
  const auto by_place = [](const Wall& a, const Wall& b) { return a.drop < b.drop; };
  if (!std::is_sorted(walls_.begin(), walls_.end(), by_place)) std::stable_sort(walls_.begin(), walls_.end(), by_place);
  first_wall_.assign(places_.size() / kMaxLanes + 1, 0);
  yielding_.clear();
  for (std::uint32_t index = 0; index < walls_.size(); ++index) {
    Wall& wall = walls_[index];
    ++first_wall_[wall.drop / kMaxLanes + 1];
    const float inverse_mass = bodies.states[wall.body].inverse_mass;
    if (inverse_mass == 0) continue;
    // These forces are explicit, so all the drops on a light body together must not overpower it in a sub-step.
    const float outweighed = static_cast<float>(by_index_[wall.body]) * drop_mass_ * inverse_mass;
    wall.share *= std::min(1.0F, 20 / outweighed);
    wall.give = std::min(1.0F, 0.1F / (outweighed * wall.share * diffusion_));
    yielding_.push_back(index);
  }
  std::partial_sum(first_wall_.begin(), first_wall_.end(), first_wall_.begin());
}

void LiquidSolver::prepare(const WorldState& state, std::uint32_t matter, const Batch& batch, BatchBodies& bodies) {
  const Matter& liquid = state.matter[matter];
  const std::uint32_t sub_steps = batch.schedule.sub_steps;
  const float d = liquid.spacing();
  h_ = state.dt() / static_cast<float>(sub_steps);
  matter_ = matter;
  range_ = kDropRange * d;
  drop_mass_ = liquid.member_mass();
  inverse_rest_ = 1 / rest_sum(state.settings.planar);
  stiffness_ = square(kCourant * d * static_cast<float>(liquid_sub_steps(liquid, state)) / state.dt());
  cohesion_ = kCohesion * glm::length(state.gravity()) * d;
  freedom_ = vec3(1, 1, state.settings.planar ? 0 : 1);
  const float in_sub_step = (liquid.def.viscosity / liquid.def.density + kEddyViscosity * d * d) * h_ / square(range_);
  viscous_every_ = interval(0.25F * kMostDiffusion / in_sub_step, 1, sub_steps);
  diffusion_ = std::min(in_sub_step * static_cast<float>(viscous_every_), kMostDiffusion);
  by_index_.assign(batch.bodies.size() + 1, 0);
  list_drops(state, matter, batch);
  list_walls(state, matter, batch, bodies);
}

std::span<LiquidSolver::Wall> LiquidSolver::walls_of(std::uint32_t first) {
  return {walls_.data() + first_wall_[first / kMaxLanes], walls_.data() + first_wall_[first / kMaxLanes + 1]};
}

// Where the drops will be half-way to the next search.
void LiquidSolver::find_neighbours(const BatchBodies& bodies, ThreadPool& pool) {
  const float ahead = 0.5F * h_ * static_cast<float>(search_every_);
  balls_.resize(indices_.size());
  pool.run_ranges(count_of(indices_), 512, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t place = begin; place < end; ++place) {
      const SolverBody& motion = bodies.states[indices_[place]];
      balls_[place] = {starts_[place] + motion.travel + motion.velocity * ahead, 0.5F * kListed * range_, place};
    }
  });
  neighbours_.find(balls_, count_of(places_) - 1, pool);
}

void LiquidSolver::locate(std::uint32_t begin, std::uint32_t end, const BatchBodies& bodies) {
  const float ahead = kLookAhead * h_;
  const float scale = 1 / range_;
  for (std::uint32_t place = begin; place < end; ++place) {
    const SolverBody& motion = bodies.states[indices_[place]];
    places_[place].vector = (starts_[place] + motion.travel + motion.velocity * ahead) * scale;
    velocities_[place].vector = motion.velocity;
  }
}

void LiquidSolver::measure_pressure(std::uint32_t first, const LiquidKernels& kernels, const BatchBodies& bodies) {
  std::array<DropValue, kMaxLanes> sums;
  kernels.density(neighbours_.block(first), places_.data(), sums.data());
  std::array<float, kMaxLanes> solid{};
  for (Wall& wall : walls_of(first)) {
    const Wetting& found = *wall.found;
    vec3 moved = places_[wall.drop].vector * range_ - starts_[wall.drop];
    if (wall.body != 0) {
      const SolverBody& body = bodies.states[wall.body];
      moved -=
          body.travel + glm::cross(body.turn, found.arm) + bodies.velocity_at(wall.body, found.arm) * (kLookAhead * h_);
    }
    const float z = std::clamp((found.distance + glm::dot(moved, found.normal)) / range_, 0.0F, 1.0F);
    wall.nearness = 1 - z;
    solid[wall.drop - first] += wall.share * 0.5F * fifth_power(1 - z) * (1 - z) * (1 + 3 * z * (1 + z));
  }
  for (std::uint32_t lane = 0; lane < kMaxLanes && first + lane < indices_.size(); ++lane) {
    const float squeeze = sums[lane].number * inverse_rest_ + solid[lane] - 1;
    pressures_[first + lane] = {places_[first + lane].vector,
                                std::clamp(stiffness_ * squeeze, -cohesion_, stiffness_ * kMostSqueeze)};
    sums[lane].number = squeeze;
  }
  for (Wall& wall : walls_of(first)) wall.film = std::clamp(-3 * sums[wall.drop - first].number, 0.0F, 1.0F);
}

// Viscosity is Morris's Laplacian, 2νΣ(vⱼ − vᵢ)|∇W|/r. Over a half-space that weight sums to 7(1 − z)⁵(1 + 2z), and
// counts twice, so that the liquid does not slip at the surface.
void LiquidSolver::accelerate(std::uint32_t first, bool viscous, const LiquidKernels& kernels, BatchBodies& bodies) {
  const DropBlock block = neighbours_.block(first);
  std::array<DropValue, kMaxLanes> pushes;
  std::array<DropValue, kMaxLanes> drags{};
  kernels.pressure(block, pressures_.data(), pushes.data());
  if (viscous) kernels.viscosity(block, places_.data(), velocities_.data(), drags.data());
  const float time = h_ / range_;
  for (std::uint32_t lane = 0; lane < kMaxLanes && first + lane < indices_.size(); ++lane) {
    bodies.states[indices_[first + lane]].velocity +=
        freedom_ * (pushes[lane].vector * time + drags[lane].vector * (2 * diffusion_)) * (20 * inverse_rest_);
  }
  for (Wall& wall : walls_of(first)) {
    const float z = 1 - wall.nearness;
    const float weight = wall.share * fifth_power(wall.nearness);
    wall.impulse = wall.found->normal * (pressures_[wall.drop].number * weight * 1.5F * (1 + z * (5 + 8 * z)) * time);
    if (viscous) {
      const vec3 slip = bodies.velocity_at(wall.body, wall.found->arm) - velocities_[wall.drop].vector;
      const float drag = 28 * diffusion_ + wall.film * kFilmDrag * h_ * static_cast<float>(viscous_every_);
      wall.impulse += slip * std::min(drag * weight * (1 + 2 * z) * wall.give, 0.5F);
    }
    wall.impulse *= freedom_;
    bodies.states[indices_[wall.drop]].velocity += wall.impulse;
  }
}

void LiquidSolver::kick(std::uint32_t sub_step, const LiquidKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  const auto each_block = [&](const auto& visit) {
    pool.run_ranges(count_of(indices_), DropNeighbours::kChunk, [&](std::uint32_t begin, std::uint32_t end) {
      for (; begin < end; begin += kMaxLanes) visit(begin);
    });
  };
  if (sub_step % search_every_ == 0) find_neighbours(bodies, pool);
  pool.run_ranges(count_of(indices_), 512, [&](std::uint32_t begin, std::uint32_t end) { locate(begin, end, bodies); });
  each_block([&](std::uint32_t first) { measure_pressure(first, kernels, bodies); });
  each_block([&](std::uint32_t first) { accelerate(first, sub_step % viscous_every_ == 0, kernels, bodies); });
  for (const std::uint32_t index : yielding_) {
    Wall& wall = walls_[index];
    bodies.apply_impulse(wall.body, wall.found->arm, wall.impulse * -drop_mass_);
    wall.total += wall.impulse;
  }
}

void LiquidSolver::store(WorldState& state) const {
  std::vector<LiquidPush>& pushes = state.matter[matter_].pushes;
  pushes.clear();
  for (const std::uint32_t index : yielding_) {
    const Wall& wall = walls_[index];
    if (pushes.empty() || pushes.back().body != wall.found->body) pushes.push_back({wall.found->body});
    pushes.back().force -= wall.total * (drop_mass_ / state.dt());
  }
}

}  // namespace mulli
