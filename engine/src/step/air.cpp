// The air's load is held for a whole step, and on a light sheet it could reverse the velocity within that time. So it
// is linearly implicit: it is taken at the velocity that the body is expected to have at the end of the step. For drag
// that goes as the square of the speed, this is the trapezoidal rule.
//
// The expectation assumes that all other loads, those of joints and contacts too, stay as they were in the last step. A
// steady flight, or a light blade on a heavy hub, then gets exactly the steady load.
#include "step/air.hpp"

namespace mulli {
namespace {

/// Solves a symmetric positive definite system by Gaussian elimination.
Spatial solve(SpatialMatrix matrix, Spatial x) {
  for (int pivot = 0; pivot < 6; ++pivot) {
    for (int row = pivot + 1; row < 6; ++row) {
      const double ratio = matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = pivot; column < 6; ++column) matrix[row][column] -= ratio * matrix[pivot][column];
      x[row] -= ratio * x[pivot];
    }
  }
  for (int row = 5; row >= 0; --row) {
    for (int column = row + 1; column < 6; ++column) x[row] -= matrix[row][column] * x[column];
    x[row] /= matrix[row][row];
  }
  return x;
}

/// Returns the force and torque at the end of the step, in world axes. The change of velocity Δu solves
/// (M + D·dt)·Δu = M·Δu′ + (F − F′)·dt, where a prime marks the last step, and the load is then F − D·Δu.
std::array<vec3, 2> implicit_load(const AirLoad& load, const Body& body, const quat& rotation, const AirState& last,
                                  float dt) {
  const quat to_body = glm::conjugate(rotation);
  const mat3 inertia = tensor_in_world(body.principal_axes, 1.0F / body.inverse_moments);
  const vec3 linear = to_body * last.change[0] / body.inverse_mass + (load.force - to_body * last.load[0]) * dt;
  const vec3 angular = inertia * (to_body * last.change[1]) + (load.torque - to_body * last.load[1]) * dt;
  SpatialMatrix matrix = load.resistance;
  for (Spatial& row : matrix) {
    for (double& entry : row) entry *= dt;
  }
  for (int i = 0; i < 3; ++i) {
    matrix[i][i] += 1 / body.inverse_mass;
    for (int j = 0; j < 3; ++j) matrix[3 + i][3 + j] += inertia[i][j];
  }
  const Spatial change = solve(matrix, {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z});
  std::array<dvec3, 2> result{load.force, load.torque};
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < 6; ++j) result[i / 3][i % 3] -= load.resistance[i][j] * change[j];
  }
  return {rotation * vec3(result[0]), rotation * vec3(result[1])};
}

// A force keeps its direction through a step, so it uses the body's orientation half-way through the step.
void apply_to(WorldState& state, std::uint32_t slot, AirState& air) {
  const Body& body = state.bodies[slot];
  const BodyDetails& details = state.details[slot];
  const quat midway = glm::normalize(rotation_by(body.angular_velocity * (state.dt() / 2)) * body.rotation);
  const quat to_body = glm::conjugate(midway);
  const float density = state.settings.air_density;
  const AirLoad load = air_load(*details.geometry, density * details.air_drag,
                                to_body * (body.velocity - state.settings.wind), to_body * body.angular_velocity);
  air.load = implicit_load(load, body, midway, air, state.dt());
  state.apply({slot, ForceSource::Drag, air.load[0], air.load[1]});
  const Displacement displaced = displacement_of(*details.geometry);
  const vec3 buoyancy = state.gravity() * (-density * body.gravity_scale * displaced.volume);
  state.apply({slot, ForceSource::Field, buoyancy, glm::cross(midway * displaced.centre, buoyancy)});
}

}  // namespace

void apply_air(WorldState& state) {
  std::erase_if(state.airborne, [&](const auto& entry) {
    return !state.bodies.contains(entry.first) || state.details[entry.first.index].air_drag == 0;
  });
  for (auto& [id, air] : state.airborne) {
    const Body& body = state.bodies[id.index];
    air.start_velocity = {body.velocity, body.angular_velocity};
    if (body.dynamic() && state.is_awake(id.index)) {
      apply_to(state, id.index, air);
    } else {
      air.load = {};
    }
  }
}

void finish_air(WorldState& state) {
  for (auto& [id, air] : state.airborne) {
    const Body& body = state.bodies[id.index];
    air.change = {body.velocity - air.start_velocity[0], body.angular_velocity - air.start_velocity[1]};
  }
}

}  // namespace mulli
