#include "solver/soft/hair_solver.hpp"

#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunkSize = 8;  // tufts
constexpr float kHairRestSpeed = 0.01F;  // m/s

template <class Task>
void each_block(const Hair& hair, ThreadPool& pool, const Task& task) {
  pool.run_ranges(hair.blocks(), kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) task(begin);
  });
}

/// The inertia tensor about the origin, from the second moment Σ m·x·xᵀ.
mat3 inertia_of(const mat3& second) { return mat3(second[0][0] + second[1][1] + second[2][2]) - second; }

}  // namespace

void HairSolver::add_solid(const WorldState& state, const HairNeighbour& neighbour, BatchBodies& bodies,
                           HairContext& context) {
  const Hair& hair = *context.step.hair;
  const Body& body = state.bodies[neighbour.body];
  const Part part = body.particle ? Part{make_sphere(body.inner_radius)}
                                  : state.colliders[neighbour.collider].part_at(neighbour.triangle);
  const bool own = neighbour.body == hair.def.body.index;
  const std::uint32_t index = own ? context.body.index : bodies.index_of(state, neighbour.body);
  const vec3 start(body.position - state.bodies[hair.def.body.index].position);
  const float response = point_response(body.inverse_mass, body.inverse_moments, vec3(body.outer_radius, 0, 0));
  Obstacle obstacle{{index, start, frame_of(body, index)}, part.pose, start, own ? 0 : hair.point_mass() * response};

  const float swing =
      body.particle ? 0 : glm::length(body.angular_velocity) * state.colliders[neighbour.collider].lever;
  const Aabb box = swept(grown(bounds(part.convex, Pose{start, body.rotation} * part.pose),
                               swing * state.dt() + hair.reach(state.dt(), state.contact_settings().fall)),
                         body.velocity * state.dt());
  for (std::uint32_t block = 0; block < hair.blocks(); ++block) {
    if (!overlaps(box, hair.block_bounds[block])) continue;
    context.blocks[block].contacts.emplace_back().solid = count_of(context.solids);
    obstacle.points += static_cast<float>(kStrandsPerBlock * hair.segments());
  }
  context.obstacles.push_back(obstacle);
  context.solids.push_back(
      {.convex = part.convex, .friction = std::sqrt(friction_of(part, body) * hair.def.friction), .own = own});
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
    context.obstacles.clear();
    context.blocks.resize(std::max<std::size_t>(context.blocks.size(), hair.blocks()));
    for (StrandBlockResult& block : context.blocks) block.contacts.clear();
    for (const HairNeighbour& neighbour : hair.neighbours) add_solid(state, neighbour, bodies, context);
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
  const vec3 impulse = glm::inverse(response + mat3(1 / hair.def.mass)) * -(held + glm::cross(held_turn, hair.centre));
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
    Obstacle& obstacle = context.obstacles[index];
    HairSolid& solid = context.solids[index];
    const std::uint32_t body = obstacle.owner.index;
    obstacle.centre = obstacle.owner.start + (bodies.states[body].travel - motion.travel);
    const Pose pose = Pose{obstacle.centre, obstacle.owner.rotation(bodies)} * obstacle.pose;
    solid.centre = pose.position;
    solid.axes = glm::mat3_cast(pose.rotation);
    solid.velocity = bodies.velocity_at(body, -obstacle.centre);
    solid.spin = bodies.states[body].angular_velocity;
    // All the points push at once, so each sees only its share of the body's mass (mass splitting).
    solid.mass_scale = 1 / (1 + obstacle.mass_ratio * std::max(std::exchange(obstacle.points, 0), 1.0F));
  }
}

void HairSolver::apply_contact_reactions(HairContext& context, BatchBodies& bodies) {
  const float mass = context.step.hair->point_mass();
  for (const StrandBlockResult& block : context.blocks) {
    for (const HairContact& contact : block.contacts) {
      Obstacle& obstacle = context.obstacles[contact.solid];
      if (contact.points == 0 || obstacle.mass_ratio == 0) continue;
      obstacle.points += contact.points;
      SolverBody& motion = bodies.states[obstacle.owner.index];
      const vec3 torque = contact.impulse.angular - glm::cross(obstacle.centre, contact.impulse.linear);
      motion.velocity -= contact.impulse.linear * (mass * motion.inverse_mass);
      motion.angular_velocity -= bodies.rotations[obstacle.owner.index].inverse_inertia() * torque * mass;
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
  const vec3 centre = first / static_cast<float>(hair.count());
  const float inverse_total = motion.inverse_mass / (1 + hair.def.mass * motion.inverse_mass);
  const float share = hair.def.mass * inverse_total;
  // The torque, and the inertia that the hair adds to the body's, are taken about the common centre of mass.
  const vec3 torque =
      -hair.point_mass() * taken.angular - glm::cross(hair.centre, predicted) - share * glm::cross(centre, impulse);
  const mat3 added = inertia_of(hair.point_mass() * second - share * hair.def.mass * glm::outerProduct(centre, centre));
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
