#include "solver/direct/mechanism_bodies.hpp"

namespace mulli {
namespace {

/// Position corrections are linear in the rotation, which at this angle is 1% off. rad
constexpr float kMaxCorrectionAngle = 0.25F;

/// Returns L with L·Lᵀ = m. The row and column of a locked axis are zero in both.
glm::dmat3 cholesky(glm::dmat3 m) {
  glm::dmat3 lower(0);
  for (int k = 0; k < 3; ++k) {
    if (m[k][k] <= 0) continue;
    for (int i = k; i < 3; ++i) lower[k][i] = m[k][i] / std::sqrt(m[k][k]);
    m -= glm::outerProduct(lower[k], lower[k]);
  }
  return lower;
}

/// Writes a vector in pairs, as it will be read.
void set_pairs(Vec6& vector, const dvec3& linear, const dvec3& angular) {
  pair_at(vector, 0) = DoublePair{linear.x, linear.y};
  pair_at(vector, 2) = DoublePair{linear.z, angular.x};
  pair_at(vector, 4) = DoublePair{angular.y, angular.z};
}

void set_inverse_inertia(SolverRotation& rotation) {
  const mat3 m = tensor_in_world(rotation.rotation, rotation.inverse_moments);
  rotation.inverse_inertia_diagonal = {m[0][0], m[1][1], m[2][2]};
  rotation.inverse_inertia_off = {m[0][1], m[0][2], m[1][2]};
}

}  // namespace

void MechanismBodies::reset(const WorldState& state, BatchBodies& batch, std::span<const std::uint32_t> slots,
                            std::span<const MechanismPlace> places, std::uint32_t id) {
  state_ = &state;
  batch_ = &batch;
  places_ = places;
  id_ = id;
  count_ = count_of(slots);
  free_z_ = state.settings.planar ? 0 : 1;
  any_turns_ = false;
  time_ = 0;
  mass_ = 0;
  nodes_.assign(1, {});
  motions_.assign(1, {});
  rotations_.assign(1, {});
  double size_squared = 0;
  for (const std::uint32_t slot : slots) {
    const Body& body = state.bodies[slot];
    const std::uint32_t index = batch.own_index_of(state, slot);
    // The rows here follow a body as it turns, so a slender one needs its true angular velocity (see Swing).
    batch.rotations[index].tumbles = std::min(batch.rotations[index].tumbles, 1.0F);
    nodes_.push_back({slot, index, std::sqrt(double{body.inverse_mass})});
    nodes_.back().last_velocity = {body.velocity, body.angular_velocity};
    motions_.push_back(batch.states[index]);
    rotations_.push_back(batch.rotations[index]);
    update_scales(count_of(nodes_) - 1);
    any_turns_ = any_turns_ || !body.particle;
    mass_ += 1 / body.inverse_mass;
    const dvec3 offset = body.position - state.bodies[slots[0]].position;
    size_squared = std::max(size_squared, glm::dot(offset, offset) + square(body.outer_radius));
  }
  inertia_ = mass_ * size_squared;
}

std::uint32_t MechanismBodies::node_of(std::uint32_t slot) {
  if (slot == kNone) return 0;
  const Body& body = state_->bodies[slot];
  if (!state_->is_awake(slot)) return body.dynamic() ? kNone : 0;
  if (body.dynamic()) {
    const std::uint32_t index = batch_->own_index_of(*state_, slot);
    const bool own =
        index < places_.size() && places_[index].mechanism == id_ && nodes_[places_[index].node].slot == slot;
    return own ? places_[index].node : kNone;
  }
  for (std::uint32_t node = count_ + 1; node < nodes_.size(); ++node) {
    if (nodes_[node].slot == slot) return node;
  }
  const std::uint32_t node = count_of(nodes_);
  nodes_.push_back({.slot = slot, .last_velocity = {body.velocity, body.angular_velocity}});
  motions_.push_back({body.velocity, 0, body.angular_velocity});
  rotations_.emplace_back();
  place_kinematic(node);
  nodes_[node].marked = {motions_[node].travel, motions_[node].turn};
  return node;
}

void MechanismBodies::place_kinematic(std::uint32_t node) {
  const Body& body = state_->bodies[nodes_[node].slot];
  motions_[node].travel = body.velocity * time_;
  motions_[node].turn = body.angular_velocity * time_;
  rotations_[node].rotation = rotation_by(motions_[node].turn) * body.rotation * body.principal_axes;
}

Body MechanismBodies::current_body(std::uint32_t slot, std::uint32_t node) const {
  Body body = state_->bodies[slot];
  if (node == 0) return body;
  body.position += dvec3(motions_[node].travel);
  body.velocity = nodes_[node].last_velocity.linear;
  if (body.particle) return body;
  if (motions_[node].turn != vec3(0)) body.rotation = rotations_[node].rotation * glm::conjugate(body.principal_axes);
  body.angular_velocity = nodes_[node].last_velocity.angular;
  return body;
}

// A body that does not tumble has the same inverse inertia throughout the step.
void MechanismBodies::update_scales(std::uint32_t node) {
  const SolverRotation& rotation = rotations_[node];
  Node& own = nodes_[node];
  if (rotation.tumbles > 0) {
    const glm::dmat3 axes = glm::mat3_cast(glm::dquat(rotation.rotation));
    const dvec3 roots = glm::sqrt(dvec3(rotation.inverse_moments));
    own.angular_scale = {axes[0] * roots.x, axes[1] * roots.y, axes[2] * roots.z};
    const dvec3 inverse = 1.0 / roots;
    own.inverse_angular_scale =
        glm::transpose(glm::dmat3(axes[0] * inverse.x, axes[1] * inverse.y, axes[2] * inverse.z));
  } else if (const vec3& diagonal = rotation.inverse_inertia_diagonal;
             diagonal.x > 0 && diagonal == vec3(diagonal.x) && rotation.inverse_inertia_off == vec3(0)) {
    own.angular_scale = glm::dmat3(std::sqrt(double{diagonal.x}));
    own.inverse_angular_scale = glm::dmat3(1 / own.angular_scale[0][0]);
  } else if (diagonal != vec3(0)) {
    glm::dmat3 regular = own.angular_scale = cholesky(rotation.inverse_inertia());
    for (int axis = 0; axis < 3; ++axis) regular[axis][axis] += regular[axis][axis] == 0 ? 1 : 0;
    own.inverse_angular_scale = glm::inverse(regular);
  }
}

void MechanismBodies::load(float time) {
  time_ = time;
  for (std::uint32_t node = 1; node <= count_; ++node) {
    const Node& own = nodes_[node];
    motions_[node] = batch_->states[own.index];
    rotations_[node] = batch_->rotations[own.index];
    if (rotations_[node].tumbles > 0) update_scales(node);
  }
  for (std::uint32_t node = count_ + 1; node < nodes_.size(); ++node) place_kinematic(node);
}

bool MechanismBodies::reload_velocities() {
  bool changed = false;
  for (std::uint32_t node = 1; node <= count_; ++node) {
    const SolverBody& shared = batch_->states[nodes_[node].index];
    SolverBody& own = motions_[node];
    changed = changed || own.velocity != shared.velocity || own.angular_velocity != shared.angular_velocity;
    own = shared;
  }
  return changed;
}

void MechanismBodies::store_velocities() const {
  for (std::uint32_t node = 1; node <= count_; ++node) batch_->states[nodes_[node].index] = motions_[node];
}

// What was postponed is given back at once. Any other solver would find the bodies still approaching, and stop them
// twice.
void MechanismBodies::keep_drifted_velocities() {
  for (Node& own : std::span(nodes_).subspan(1, count_)) {
    SolverBody& drifted = batch_->states[own.index];
    drifted.velocity += own.postponed.linear;
    drifted.angular_velocity += own.postponed.angular;
    own.postponed = {};
    own.last_velocity = {drifted.velocity, drifted.angular_velocity};
  }
}

void MechanismBodies::keep_solved_velocities() {
  solved_velocities_.resize(count_ + 1);
  for (std::uint32_t node = 1; node <= count_; ++node) solved_velocities_[node] = velocity(node);
}

Coupling MechanismBodies::coupling(const BlockMatrix& matrix, std::span<const std::uint32_t> nodes) const {
  std::array<std::uint32_t, kMaxRowBodies> bodies{};
  std::uint32_t count = 0;
  for (const std::uint32_t node : nodes) {
    if (is_dynamic(node) && std::count(bodies.begin(), bodies.begin() + count, node - 1) == 0)
      bodies[count++] = node - 1;
  }
  return matrix.coupling(std::span(bodies).first(count));
}

// A unit of a scaled angular velocity is a spin of one column of the scale, which moves the point at column × arm.
void MechanismBodies::set_point_terms(RowSystem& system, SystemRow* rows, std::uint32_t node, const vec3& arm,
                                      float sign, Purpose purpose) const {
  if (!is_dynamic(node)) {
    if (node == 0 || purpose == Purpose::Position) return;
    const vec3 point_velocity = velocity(node).at(arm) * sign;
    for (int axis = 0; axis < 3; ++axis) rows[axis].fixed_rate += point_velocity[axis];
    return;
  }
  const Node& own = nodes_[node];
  const dvec3 lever(arm * sign);
  const dvec3 x = glm::cross(own.angular_scale[0], lever);
  const dvec3 y = glm::cross(own.angular_scale[1], lever);
  const dvec3 z = glm::cross(own.angular_scale[2], lever);
  const double linear = own.linear_scale * sign;
  const std::uint32_t place = rows->coupling->bodies[0] == node - 1 ? 0 : 1;
  set_pairs(system.jacobian(rows[0])[place], {linear, 0, 0}, {x.x, y.x, z.x});
  set_pairs(system.jacobian(rows[1])[place], {0, linear, 0}, {x.y, y.y, z.y});
  set_pairs(system.jacobian(rows[2])[place], {0, 0, linear * free_z_}, {x.z, y.z, z.z});
}

void MechanismBodies::get_scaled_velocities(std::vector<Vec6>& scaled) const {
  scaled.resize(count_);
  for (std::uint32_t node = 1; node <= count_; ++node) {
    const dvec3 linear = dvec3(motions_[node].velocity) * (1 / nodes_[node].linear_scale);
    const dvec3 angular = nodes_[node].inverse_angular_scale * dvec3(motions_[node].angular_velocity);
    scaled[node - 1] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
  }
}

double MechanismBodies::kinetic_energy(std::span<const Vec6> scaled, bool internal) const {
  double twice = 0;
  dvec3 momentum(0);
  for (std::uint32_t node = 1; node <= count_; ++node) {
    twice += dot(scaled[node - 1], scaled[node - 1]);
    if (internal) momentum += dvec3(motions_[node].velocity) / double{motions_[node].inverse_mass};
  }
  return std::max(twice - glm::dot(momentum, momentum) / mass_, 0.0) / 2;
}

Motion MechanismBodies::unscaled(std::uint32_t node, const Vec6& scaled) const {
  return {dvec3(scaled[0], scaled[1], scaled[2]) * nodes_[node].linear_scale,
          nodes_[node].angular_scale * dvec3(scaled[3], scaled[4], scaled[5])};
}

void MechanismBodies::add_scaled_velocities(std::span<const Vec6> change) {
  for (std::uint32_t node = 1; node <= count_; ++node) {
    const Motion gained = unscaled(node, change[node - 1]);
    motions_[node].velocity += gained.linear;
    motions_[node].angular_velocity += gained.angular;
  }
}

void MechanismBodies::postpone(std::span<const Vec6> change, double share) {
  for (std::uint32_t node = 1; node <= count_; ++node) {
    Vec6 part{};
    add_scaled(part, change[node - 1], share);
    const Motion later = unscaled(node, part);
    motions_[node].velocity -= later.linear;
    motions_[node].angular_velocity -= later.angular;
    nodes_[node].postponed.linear += later.linear;
    nodes_[node].postponed.angular += later.angular;
  }
}

// The angular velocity of a tumbling body turns with it, which keeps its energy.
void MechanismBodies::displace(std::span<const Vec6> change, float time) {
  float fastest = 0;
  for (std::uint32_t node = 1; node <= count_; ++node)
    fastest = std::max(fastest, length_squared(unscaled(node, change[node - 1]).angular));
  if (fastest * time * time > square(kMaxCorrectionAngle))
    time = std::copysign(kMaxCorrectionAngle / std::sqrt(fastest), time);
  for (std::uint32_t node = 1; node <= count_; ++node) {
    const Motion rate = unscaled(node, change[node - 1]);
    motions_[node].travel += rate.linear * time;
    if (rate.angular == vec3(0)) continue;
    const quat turn = glm::normalize(quat(1, rate.angular * (time / 2)));
    SolverRotation& rotation = rotations_[node];
    motions_[node].turn += rate.angular * time;
    rotation.rotation = glm::normalize(turn * rotation.rotation);
    if (rotation.tumbles > 0) {
      motions_[node].angular_velocity = turn * motions_[node].angular_velocity;
      set_inverse_inertia(rotation);
      update_scales(node);
    }
    batch_->rotations[nodes_[node].index] = rotation;
  }
}

Motion MechanismBodies::displacement(std::uint32_t node) const {
  return {motions_[node].travel - nodes_[node].marked.linear, motions_[node].turn - nodes_[node].marked.angular};
}

void MechanismBodies::mark_positions() {
  for (std::size_t node = 1; node < nodes_.size(); ++node)
    nodes_[node].marked = {motions_[node].travel, motions_[node].turn};
}

void MechanismBodies::predict(const Kernels& kernels, float h) {
  const std::uint32_t padded = (count_of(nodes_) + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  predicted_motions_ = motions_;
  predicted_rotations_ = rotations_;
  predicted_motions_.resize(padded);
  predicted_rotations_.resize(padded);
  kernels.drift({.states = predicted_motions_.data(), .rotations = predicted_rotations_.data(), .h = h}, 0, padded);
}

void MechanismBodies::drift(const Kernels& kernels, float time) {
  predict(kernels, time);
  time_ += time;
  for (std::uint32_t node = 1; node <= count_; ++node) {
    motions_[node] = predicted_motions_[node];
    rotations_[node] = predicted_rotations_[node];
    if (rotations_[node].tumbles > 0) update_scales(node);
  }
  for (std::uint32_t node = count_ + 1; node < nodes_.size(); ++node) place_kinematic(node);
}

void MechanismBodies::measure_accelerations(float time) {
  for (std::uint32_t node = 1; node <= count_; ++node) {
    Node& own = nodes_[node];
    own.acceleration = {(motions_[node].velocity - own.last_velocity.linear) / time,
                        (motions_[node].angular_velocity - own.last_velocity.angular) / time};
  }
}

void MechanismBodies::accelerate(float time) {
  for (std::uint32_t node = 1; node <= count_; ++node) {
    motions_[node].velocity += nodes_[node].acceleration.linear * time;
    motions_[node].angular_velocity += nodes_[node].acceleration.angular * time;
  }
}

void MechanismBodies::store_poses() const {
  store_velocities();
  for (std::uint32_t node = 1; node <= count_; ++node) batch_->rotations[nodes_[node].index] = rotations_[node];
}

}  // namespace mulli
