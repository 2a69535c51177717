#include "solver/soft/hair_solver.hpp"

#include "solver/mouse_joint.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunkSize = 8;  // tufts
constexpr float kHairRestSpeed = 0.01F;  // m/s
constexpr float kMaxPullSpeed = 5;       // of a grabbed point, m/s

template <class Task>
void each_block(const Hair& hair, ThreadPool& pool, const Task& task) {
  pool.run_ranges(hair.blocks(), kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) task(begin);
  });
}

/// The inertia tensor about the origin, from the second moment Σ m·x·xᵀ.
mat3 inertia_of(const mat3& second) { return mat3(second[0][0] + second[1][1] + second[2][2]) - second; }

}  // namespace

// Only the points of a strand collide, so a link is made thick enough not to pass between two.
void HairSolver::add_solid(const WorldState& state, const Obstacle& obstacle, BatchBodies& bodies,
                           HairContext& context) {
  const Hair& hair = *context.step.hair;
  MovingSolid solid(state, obstacle, state.bodies[hair.def.body.index].position, context.step.h, bodies);
  const bool own = !solid.is_link() && obstacle.body == hair.def.body.index;
  if (solid.is_link()) solid.convex.radius = std::max(solid.convex.radius, 0.6F * hair.spacing());
  const vec3 rim = solid.is_link()
                       ? solid.end(0)
                       : vec3(state.bodies[obstacle.body].position - state.bodies[hair.def.body.index].position) +
                             vec3(state.bodies[obstacle.body].outer_radius, 0, 0);
  Neighbour neighbour{solid,
                      own ? 0 : hair.point_mass() * std::max(solid.response_at(bodies, rim), solid.inverse_mass)};
  const Aabb box = grown(solid.box, hair.reach(state.dt(), state.contact_settings().fall));
  for (std::uint32_t block = 0; block < hair.blocks(); ++block) {
    if (!overlaps(box, hair.block_bounds[block])) continue;
    context.blocks[block].contacts.emplace_back().solid = count_of(context.solids);
    neighbour.points += static_cast<float>(kStrandsPerBlock * hair.segments());
  }
  if (neighbour.points == 0) return;
  context.neighbours.push_back(neighbour);
  context.solids.push_back({.friction = std::sqrt(solid.friction * hair.def.friction), .own = own});
}

void HairSolver::prepare(WorldState& state, const Batch& batch, const HairKernels& kernels, BatchBodies& bodies) {
  kernels_ = &kernels;
  planar_ = state.settings.planar;
  storage_.resize(std::max(storage_.size(), batch.hairs.size()));
  contexts_ = {storage_.data(), batch.hairs.size()};
  for (std::size_t index = 0; index < contexts_.size(); ++index) {
    HairContext& context = contexts_[index];
    Hair& hair = state.hairs[batch.hairs[index]];
    const Body& body = state.bodies[hair.def.body.index];
    context.step = {
        .hair = &hair,
        .h = state.dt() / static_cast<float>(batch.schedule.sub_steps),
        .gravity = state.gravity(),
        .wind = Wind::at(state.settings.wind, body.position * double{kGustScale}, state.clock() * kGustScale)};
    context.body.index = bodies.index_of(state, hair.def.body.index);
    context.body.frame = frame_of(body, context.body.index);
    context.solids.clear();
    context.neighbours.clear();
    context.grab = state.hair_grab && state.hair_grab->hair.index == batch.hairs[index] ? &*state.hair_grab : nullptr;
    if (context.grab != nullptr) context.goal = context.grab->goal - body.position;
    context.blocks.resize(std::max<std::size_t>(context.blocks.size(), hair.blocks()));
    for (StrandBlockResult& block : context.blocks) block.contacts.clear();
    for (const Obstacle& obstacle : hair.neighbours) add_solid(state, obstacle, bodies, context);
    context.step.solids = context.solids;
  }
}

// Whatever supports a body also supports its hair, so before the hair's reaction is applied the body seems to the
// strands to be rising. This applies the predicted reaction in advance, and returns that impulse (N·s). Reusing the
// last sub-step's reaction instead would amplify every swing.
vec3 HairSolver::apply_predicted_load(const HairContext& context, BatchBodies& bodies) {
  const Hair& hair = *context.step.hair;
  const SolverBody& motion = bodies.states[context.body.index];
  if (motion.inverse_mass == 0) return vec3(0);
  const vec3 held =
      motion.velocity - hair.body_velocity - bodies.free_acceleration(context.body.index) * context.step.h;
  const mat3 response = bodies.response(context.body.index, hair.centre);
  const vec3 held_turn = motion.angular_velocity - hair.body_spin;
  const vec3 impulse = glm::inverse(response + mat3(1 / hair.mass())) * -(held + glm::cross(held_turn, hair.centre));
  bodies.apply_impulse(context.body.index, hair.centre, impulse);
  return impulse;
}

void HairSolver::update_poses(HairContext& context, const BatchBodies& bodies) {
  HairSubStep& step = context.step;
  const SolverBody& motion = bodies.states[context.body.index];
  const quat rotation = context.body.rotation(bodies);
  step.velocity = motion.velocity;
  step.spin = motion.angular_velocity;
  step.axes = glm::mat3_cast(rotation);
  step.next_axes = glm::mat3_cast(rotation_by(step.spin * step.h) * rotation);
  for (std::size_t index = 0; index < context.solids.size(); ++index) {
    Neighbour& neighbour = context.neighbours[index];
    HairSolid& solid = context.solids[index];
    neighbour.solid.update_pose(bodies);
    solid.convex = neighbour.solid.convex;
    solid.centre = neighbour.solid.pose.position - motion.travel;
    solid.axes = neighbour.solid.axes;
    solid.spin = neighbour.solid.spin(bodies);
    solid.velocity =
        neighbour.solid.velocity_at(bodies, neighbour.solid.pose.position) - glm::cross(solid.spin, solid.centre);
    // All the points push at once, so each sees only its share of the body's mass (mass splitting).
    solid.mass_scale = 1 / (1 + neighbour.mass_ratio * std::max(std::exchange(neighbour.points, 0), 1.0F));
  }
}

// A held point gets the velocity that takes it to its goal. Its strand then yields only as far as its length allows.
void HairSolver::pull_grabbed(const HairContext& context, const BatchBodies& bodies) {
  Hair& hair = *context.step.hair;
  const vec3 goal = context.goal - bodies.states[context.body.index].travel;
  for (const auto& [strand, segment, offset] : context.grab->points) {
    const std::uint32_t vertex = hair.vertex_of(strand, segment);
    const vec3 velocity =
        (goal + offset - context.step.axes * hair.root[strand] - hair.offset[vertex]) * (3 * kGrabRate);
    hair.velocity.set(vertex, velocity * std::min(1.0F, kMaxPullSpeed / std::max(glm::length(velocity), 1e-9F)));
  }
}

void HairSolver::apply_contact_reactions(HairContext& context, BatchBodies& bodies) {
  const float mass = context.step.hair->point_mass();
  for (const StrandBlockResult& block : context.blocks) {
    for (const HairContact& contact : block.contacts) {
      Neighbour& neighbour = context.neighbours[contact.solid];
      if (contact.points == 0 || neighbour.mass_ratio == 0) continue;
      neighbour.points += contact.points;
      const vec3 couple =
          contact.impulse.angular - glm::cross(context.solids[contact.solid].centre, contact.impulse.linear);
      neighbour.solid.apply_impulse(bodies, neighbour.solid.pose.position, contact.impulse.linear * -mass);
      neighbour.solid.apply_couple(bodies, couple * -mass);
    }
  }
}

// The strands were advanced as if their body had infinite mass. Applied to the body alone, the reaction would make one
// that is lighter than its hair unstable, so it is applied to the body and the hair as one rigid body.
void HairSolver::apply_root_reaction(const HairContext& context, const vec3& predicted, BatchBodies& bodies,
                                     ThreadPool& pool) const {
  SolverBody& motion = bodies.states[context.body.index];
  if (motion.inverse_mass == 0) return;
  Hair& hair = *context.step.hair;
  HairImpulse taken;
  vec3 first(0);
  mat3 second(0);
  for (const StrandBlockResult& block : std::span(context.blocks).first(hair.blocks())) {
    taken = {taken.linear + block.from_body.linear, taken.angular + block.from_body.angular};
    first += block.first;
    const vec3& d = block.squares;
    const vec3& o = block.products;
    second += mat3(d.x, o.x, o.y, o.x, d.y, o.z, o.y, o.z, d.z);
  }
  const vec3 impulse = -hair.point_mass() * taken.linear - predicted;
  const vec3 centre = first / (static_cast<float>(hair.count()) * hair.mean_remaining);
  const float inverse_total = motion.inverse_mass / (1 + hair.mass() * motion.inverse_mass);
  const float share = hair.mass() * inverse_total;
  // The torque, and the inertia that the hair adds to the body's, are taken about the common centre of mass.
  const vec3 torque =
      -hair.point_mass() * taken.angular - glm::cross(hair.centre, predicted) - share * glm::cross(centre, impulse);
  const mat3 added = inertia_of(hair.point_mass() * second - share * hair.mass() * glm::outerProduct(centre, centre));
  const mat3 inverse_inertia = bodies.rotations[context.body.index].inverse_inertia();
  const vec3 spin = glm::inverse(glm::dmat3(mat3(1) + inverse_inertia * added)) * dvec3(inverse_inertia * torque);
  const vec3 velocity = (impulse * inverse_total - share * glm::cross(spin, centre)) * vec3(1, 1, planar_ ? 0 : 1);
  motion.velocity += velocity;
  motion.angular_velocity += spin;
  hair.centre = centre;
  hair.body_spin = motion.angular_velocity;
  hair.body_velocity = motion.velocity;
  each_block(hair, pool,
             [&](std::uint32_t block) { kernels_->add_rigid_velocity(context.step, block, velocity, spin); });
}

void HairSolver::advance(BatchBodies& bodies, ThreadPool& pool) {
  for (HairContext& context : contexts_) {
    const vec3 predicted = apply_predicted_load(context, bodies);
    update_poses(context, bodies);
    if (context.grab != nullptr) pull_grabbed(context, bodies);
    each_block(*context.step.hair, pool,
               [&](std::uint32_t block) { kernels_->advance(context.step, block, context.blocks[block]); });
    apply_contact_reactions(context, bodies);
    apply_root_reaction(context, predicted, bodies, pool);
  }
}

void HairSolver::store(const WorldState& state, const BatchBodies& bodies) {
  for (const HairContext& context : contexts_) {
    Hair& hair = *context.step.hair;
    hair.update_bounds(context.body.rotation(bodies));
    hair.sleep_timer = hair.speed < kHairRestSpeed ? hair.sleep_timer + state.dt() : 0;
  }
}

}  // namespace mulli
