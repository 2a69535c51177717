#include "solver/soft/hair_solver.hpp"

#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunkSize = 8;  // tufts
constexpr float kRestSpeed = 0.01F;      // m/s

template <class Task>
void each_tuft(const Hair& hair, ThreadPool& pool, const Task& task) {
  pool.run_ranges(hair.tufts(), kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) task(begin);
  });
}

/// The inertia about the origin of masses whose sum of m·x·xᵀ is `second`.
mat3 inertia_of(const mat3& second) { return mat3(second[0][0] + second[1][1] + second[2][2]) - second; }

}  // namespace

void HairSolver::add_solid(const WorldState& state, const HairNeighbour& neighbour, BatchBodies& bodies, Rig& rig) {
  const Hair& hair = *rig.step.hair;
  const Body& body = state.bodies[neighbour.body];
  const Part part = body.particle ? Part{make_sphere(body.inner_radius)}
                                  : state.colliders[neighbour.collider].part_at(neighbour.triangle);
  const bool own = neighbour.body == hair.def.body.index;
  const std::uint32_t index = own ? rig.body.index : bodies.index_of(state, neighbour.body);
  const vec3 start(body.position - state.bodies[hair.def.body.index].position);
  const float response = point_response(body.inverse_mass, body.inverse_moments, vec3(body.outer_radius, 0, 0));
  Obstacle obstacle{{index, start, frame_of(body, index)}, part.pose, start, own ? 0 : hair.point_mass() * response};

  const float swing =
      body.particle ? 0 : glm::length(body.angular_velocity) * state.colliders[neighbour.collider].lever;
  const Aabb box = swept(grown(bounds(part.convex, Pose{start, body.rotation} * part.pose),
                               swing * state.dt() + hair.reach(state.dt(), state.contact_settings().fall)),
                         body.velocity * state.dt());
  for (std::uint32_t tuft = 0; tuft < hair.tufts(); ++tuft) {
    if (!overlaps(box, hair.tuft_bounds[tuft])) continue;
    rig.tufts[tuft].touches.emplace_back().solid = count_of(rig.solids);
    obstacle.points += static_cast<float>(kTuft * hair.segments());
  }
  rig.obstacles.push_back(obstacle);
  rig.solids.push_back(
      {.convex = part.convex, .friction = std::sqrt(friction_of(part, body) * hair.def.friction), .own = own});
}

void HairSolver::prepare(WorldState& state, const Batch& batch, const HairKernels& kernels, BatchBodies& bodies) {
  kernels_ = &kernels;
  planar_ = state.settings.planar;
  storage_.resize(std::max(storage_.size(), batch.hairs.size()));
  rigs_ = {storage_.data(), batch.hairs.size()};
  for (std::size_t index = 0; index < rigs_.size(); ++index) {
    Rig& rig = rigs_[index];
    Hair& hair = state.hairs[batch.hairs[index]];
    const Body& body = state.bodies[hair.def.body.index];
    rig.step = {.hair = &hair,
                .h = state.dt() / static_cast<float>(batch.schedule.sub_steps),
                .gravity = state.gravity(),
                .wind = Wind::at(state.settings.wind, body.position * double{kEddies}, state.clock() * kEddies)};
    rig.body.index = bodies.index_of(state, hair.def.body.index);
    rig.body.frame = frame_of(body, rig.body.index);
    rig.solids.clear();
    rig.obstacles.clear();
    rig.tufts.resize(std::max<std::size_t>(rig.tufts.size(), hair.tufts()));
    for (TuftReport& tuft : rig.tufts) tuft.touches.clear();
    for (const HairNeighbour& neighbour : hair.neighbours) add_solid(state, neighbour, bodies, rig);
    rig.step.solids = rig.solids;
  }
}

// Whatever holds a body up holds its hair up too, so without its hair's pull it would seem to the strands to be rising.
// This gives it that share in advance, and returns the impulse. Using the last pull instead would feed every swing.
vec3 HairSolver::foretell(const Rig& rig, BatchBodies& bodies) {
  const Hair& hair = *rig.step.hair;
  const SolverBody& motion = bodies.states[rig.body.index];
  if (motion.inverse_mass == 0) return vec3(0);
  const vec3 held = motion.velocity - hair.body_velocity - bodies.free_acceleration(rig.body.index) * rig.step.h;
  const mat3 response = bodies.response(rig.body.index, hair.centre);
  const vec3 held_turn = motion.angular_velocity - hair.body_spin;
  const vec3 impulse = glm::inverse(response + mat3(1 / hair.def.mass)) * -(held + glm::cross(held_turn, hair.centre));
  bodies.apply_impulse(rig.body.index, hair.centre, impulse);
  return impulse;
}

void HairSolver::place(Rig& rig, const BatchBodies& bodies) {
  HairSubStep& step = rig.step;
  const SolverBody& motion = bodies.states[rig.body.index];
  const quat rotation = rig.body.rotation(bodies);
  step.velocity = motion.velocity;
  step.spin = motion.angular_velocity;
  step.axes = glm::mat3_cast(rotation);
  step.next_axes = glm::mat3_cast(rotation_by(step.spin * step.h) * rotation);
  for (std::size_t index = 0; index < rig.solids.size(); ++index) {
    Obstacle& obstacle = rig.obstacles[index];
    HairSolid& solid = rig.solids[index];
    const std::uint32_t body = obstacle.carrier.index;
    obstacle.centre = obstacle.carrier.start + (bodies.states[body].travel - motion.travel);
    const Pose pose = Pose{obstacle.centre, obstacle.carrier.rotation(bodies)} * obstacle.pose;
    solid.centre = pose.position;
    solid.axes = glm::mat3_cast(pose.rotation);
    solid.velocity = bodies.velocity_at(body, -obstacle.centre);
    solid.spin = bodies.states[body].angular_velocity;
    // All the points push at once, so each sees only its share of the body's mass.
    solid.give = 1 / (1 + obstacle.load * std::max(std::exchange(obstacle.points, 0), 1.0F));
  }
}

void HairSolver::push_obstacles(Rig& rig, BatchBodies& bodies) {
  const float mass = rig.step.hair->point_mass();
  for (const TuftReport& tuft : rig.tufts) {
    for (const HairTouch& touch : tuft.touches) {
      Obstacle& obstacle = rig.obstacles[touch.solid];
      if (touch.points == 0 || obstacle.load == 0) continue;
      obstacle.points += touch.points;
      SolverBody& motion = bodies.states[obstacle.carrier.index];
      const vec3 torque = touch.impulse.angular - glm::cross(obstacle.centre, touch.impulse.linear);
      motion.velocity -= touch.impulse.linear * (mass * motion.inverse_mass);
      motion.angular_velocity -= bodies.rotations[obstacle.carrier.index].inverse_inertia() * torque * mass;
    }
  }
}

// The strands were moved as if their body could not yield. Given to the body alone, the reaction would shake one that
// is lighter than its hair to pieces. So it is given to the body and the hair together, as one rigid thing.
void HairSolver::pull_on_body(const Rig& rig, const vec3& foretold, BatchBodies& bodies, ThreadPool& pool) const {
  SolverBody& motion = bodies.states[rig.body.index];
  if (motion.inverse_mass == 0) return;
  Hair& hair = *rig.step.hair;
  HairImpulse taken;
  vec3 first(0);
  mat3 second(0);
  for (const TuftReport& tuft : std::span(rig.tufts).first(hair.tufts())) {
    taken = {taken.linear + tuft.from_body.linear, taken.angular + tuft.from_body.angular};
    first += tuft.first;
    const vec3& d = tuft.squares;
    const vec3& o = tuft.products;
    second += mat3(d.x, o.x, o.y, o.x, d.y, o.z, o.y, o.z, d.z);
  }
  const vec3 impulse = -hair.point_mass() * taken.linear - foretold;
  const vec3 centre = first / static_cast<float>(hair.count());
  const float inverse_total = motion.inverse_mass / (1 + hair.def.mass * motion.inverse_mass);
  const float share = hair.def.mass * inverse_total;
  // About the common centre of mass: the torque, and the inertia that the hair adds to the body's.
  const vec3 torque =
      -hair.point_mass() * taken.angular - glm::cross(hair.centre, foretold) - share * glm::cross(centre, impulse);
  const mat3 added = inertia_of(hair.point_mass() * second - share * hair.def.mass * glm::outerProduct(centre, centre));
  const mat3 inverse_inertia = bodies.rotations[rig.body.index].inverse_inertia();
  const vec3 spin = glm::inverse(glm::dmat3(mat3(1) + inverse_inertia * added)) * dvec3(inverse_inertia * torque);
  const vec3 velocity = (impulse * inverse_total - share * glm::cross(spin, centre)) * vec3(1, 1, planar_ ? 0 : 1);
  motion.velocity += velocity;
  motion.angular_velocity += spin;
  hair.centre = centre;
  hair.body_spin = motion.angular_velocity;
  hair.body_velocity = motion.velocity;
  each_tuft(hair, pool, [&](std::uint32_t tuft) { kernels_->carry(rig.step, tuft, velocity, spin); });
}

void HairSolver::advance(BatchBodies& bodies, ThreadPool& pool) {
  for (Rig& rig : rigs_) {
    const vec3 foretold = foretell(rig, bodies);
    place(rig, bodies);
    each_tuft(*rig.step.hair, pool, [&](std::uint32_t tuft) { kernels_->advance(rig.step, tuft, rig.tufts[tuft]); });
    push_obstacles(rig, bodies);
    pull_on_body(rig, foretold, bodies, pool);
  }
}

void HairSolver::store(const WorldState& state, const BatchBodies& bodies) {
  for (const Rig& rig : rigs_) {
    Hair& hair = *rig.step.hair;
    hair.survey(rig.body.rotation(bodies));
    hair.sleep_timer = hair.speed < kRestSpeed ? hair.sleep_timer + state.dt() : 0;
  }
}

}  // namespace mulli
