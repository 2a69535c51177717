#include "solver/direct/geometric_damping.hpp"

#include "solver/springs.hpp"

namespace mulli {
namespace {

/// The (ωh)² that is left to the explicit scheme. A body's arm and a link on it can each add this much, under 4.
constexpr float kMaxExplicitStiffness = 1.5F;
/// The share of its lag that a flywheel makes up in a sub-step. Its inertia is the damping over this.
constexpr float kFlywheelRate = 0.25F;
/// A damper fades slowly, because each rise costs its flywheel some energy.
constexpr float kFade = 0.95F;
/// Half the damping that is asked for is enough for stability, so a solve stands unless it had less than that.
constexpr float kShortfall = 0.6F;

/// The half kicks at the ends of a step take half the damping, as does the last solve of a step that has none.
float weight_of(const SubStep& step) { return std::max(step.weight, 0.5F); }

/// Raises a damper, and keeps its flywheel's momentum. Returns whether it fell short by more than `spare`.
bool raise(Flywheel& flywheel, float damping, float spare) {
  flywheel.wanted = std::max(flywheel.wanted, damping);
  if (damping <= flywheel.damping) return false;
  flywheel.speed *= flywheel.damping / damping;
  return std::exchange(flywheel.damping, damping) + spare < kShortfall * damping;
}

void follow(Flywheel& flywheel, float speed, float weight, float negligible) {
  flywheel.speed += (speed - flywheel.speed) * kFlywheelRate * weight;
  flywheel.damping = std::max(flywheel.damping * kFade, std::exchange(flywheel.wanted, 0));
  if (flywheel.damping < negligible) flywheel = {};
}

}  // namespace

void GeometricDamping::reset(const MechanismBodies& bodies, std::uint32_t links) {
  bodies_.assign(bodies.count() + 1, {});
  links_.assign(links, {});
}

void GeometricDamping::clear_loads() {
  loads_.clear();
  for (BodyDampers& body : bodies_) body.load = body.link_load = 0;
}

void GeometricDamping::add_load(std::uint32_t node, const vec3& arm, float impulse, std::uint32_t other,
                                const vec3& other_arm) {
  if (node == 0 || node >= bodies_.size() || impulse == 0 || arm == vec3(0)) return;
  const float moment = impulse * glm::length(arm);
  bodies_[node].load += moment;
  Load& load = loads_.emplace_back();
  load.node = node;
  load.arm = arm;
  load.moment = moment;
  load.other = other;
  load.other_arm = other_arm;
}

void GeometricDamping::add_link_load(std::uint32_t link, const Coupling& coupling,
                                     const std::array<std::uint32_t, 2>& nodes, const std::array<vec3, 2>& arms,
                                     const vec3& span, float impulse) {
  const float length = std::max(glm::length(span), 1e-6F);
  links_[link] = {links_[link].flywheels, &coupling, nodes, arms, normalize_or(span, {0, 1, 0}), impulse / length};
  for (const std::uint32_t node : nodes) {
    if (node < bodies_.size()) bodies_[node].link_load += links_[link].load;
  }
}

// `time` turns impulse × arm into h²K.
bool GeometricDamping::strengthen_bodies(const MechanismBodies& bodies, float time) {
  const auto is_stiff = [&](std::uint32_t node) {
    return time * bodies_[node].load * bodies.rotation(node).inverse_moments.x > kMaxExplicitStiffness;
  };
  for (const Load& load : loads_) {
    if (!is_stiff(load.node)) continue;
    const vec3 local = glm::conjugate(bodies.rotation(load.node).rotation) * load.arm;
    bodies_[load.node].axis_loads += load.moment * (1.0F - local * local / length_squared(local));
    if (load.other == kNone) continue;
    // To turn, a body has to move its own mass or its neighbour's on the arm. The neighbour may be rocking under a load
    // of its own, so only half of that reduced mass is counted.
    const float response = bodies.motion(load.node).inverse_mass +
                           point_response(bodies.motion(load.other).inverse_mass,
                                          bodies.rotation(load.other).inverse_moments, load.other_arm);
    vec3& inertia = bodies_[load.node].joint_inertia;
    inertia = glm::max(inertia, (length_squared(local) - local * local) / (2 * response));
  }
  bool too_weak = false;
  for (std::uint32_t node = 1; node < bodies_.size(); ++node) {
    if (!is_stiff(node)) continue;
    const vec3 loads = std::exchange(bodies_[node].axis_loads, vec3(0));
    const vec3 joint_inertia = std::exchange(bodies_[node].joint_inertia, vec3(0));
    for (int axis = 0; axis < 3; ++axis) {
      const float inertia = 1 / bodies.rotation(node).inverse_moments[axis] + joint_inertia[axis];
      const float damping = time * loads[axis] - kMaxExplicitStiffness * inertia;
      too_weak = raise(bodies_[node].flywheels[axis], damping, inertia / 2) || too_weak;
    }
  }
  return too_weak;
}

// The sum over a link's ends of their stiffness over their mass bounds ω² from above (Gershgorin).
bool GeometricDamping::strengthen_links(const MechanismBodies& bodies, float time) {
  bool too_weak = false;
  for (LinkDampers& link : links_) {
    if (link.load == 0) continue;
    float stiffness = 0;
    for (int end = 0; end < 2; ++end) {
      const std::uint32_t node = link.nodes[end];
      if (!bodies.is_dynamic(node)) continue;
      stiffness +=
          time * bodies_[node].link_load *
          point_response(bodies.motion(node).inverse_mass, bodies.rotation(node).inverse_moments, link.arms[end]);
    }
    if (stiffness <= kMaxExplicitStiffness) continue;
    const float mass = time * link.load / stiffness;
    for (Flywheel& flywheel : link.flywheels)
      too_weak = raise(flywheel, mass * (stiffness - kMaxExplicitStiffness), mass / 2) || too_weak;
  }
  return too_weak;
}

bool GeometricDamping::strengthen(const MechanismBodies& bodies, const SubStep& step) {
  const float time = step.h / weight_of(step);
  const bool too_weak = strengthen_bodies(bodies, time);
  return strengthen_links(bodies, time) || too_weak;
}

void GeometricDamping::strengthen(const GeometricDamping& other) {
  const auto take = [](auto& own, const auto& others) {
    for (std::size_t index = 0; index < own.size(); ++index) {
      for (int axis = 0; axis < 3; ++axis) {
        const float damping = others[index].flywheels[axis].damping;
        raise(own[index].flywheels[axis], damping, 0);
        if (damping > 0) own[index].flywheels[axis].speed = 0;
      }
    }
  };
  take(bodies_, other.bodies_);
  take(links_, other.links_);
}

void GeometricDamping::add_link_rows(RowSystem& system, const MechanismBodies& bodies, const LinkDampers& link,
                                     float weight, Purpose purpose) {
  const vec3 speed(link.flywheels[0].speed, link.flywheels[1].speed, link.flywheels[2].speed);
  const vec3 first = perpendicular(link.direction);
  for (const vec3& across : {first, glm::cross(link.direction, first)}) {
    SystemRow& row = system.add_row(*link.coupling);
    bodies.add_term(system, row, link.nodes[0], -across, glm::cross(across, link.arms[0]), purpose);
    bodies.add_term(system, row, link.nodes[1], across, glm::cross(link.arms[1], across), purpose);
    row.gain = link.flywheels[0].damping * weight;
    row.target = glm::dot(speed, across);
  }
}

void GeometricDamping::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step,
                                Purpose purpose) {
  for (std::uint32_t node = 1; node < bodies_.size(); ++node) {
    BodyDampers& body = bodies_[node];
    for (int axis = 0; axis < 3; ++axis) {
      if (body.flywheels[axis].damping == 0) continue;
      body.coupling = {1, {node - 1}};
      SystemRow& row = system.add_row(body.coupling);
      bodies.add_term(system, row, node, vec3(0), bodies.rotation(node).rotation * mat3(1)[axis], purpose);
      row.gain = body.flywheels[axis].damping * weight_of(step);
      row.target = body.flywheels[axis].speed;
    }
  }
  for (const LinkDampers& link : links_) {
    if (link.flywheels[0].damping > 0 && link.coupling != nullptr)
      add_link_rows(system, bodies, link, weight_of(step), purpose);
  }
}

// A damper is dropped once it is under a tenth of the inertia or mass that it acts on.
void GeometricDamping::advance(const MechanismBodies& bodies, const SubStep& step) {
  for (std::uint32_t node = 1; node < bodies_.size(); ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      Flywheel& flywheel = bodies_[node].flywheels[axis];
      if (flywheel.damping == 0) continue;
      const SolverRotation& rotation = bodies.rotation(node);
      follow(flywheel, glm::dot(bodies.motion(node).angular_velocity, rotation.rotation * mat3(1)[axis]),
             weight_of(step), 0.1F / rotation.inverse_moments[axis]);
    }
  }
  for (LinkDampers& link : links_) {
    if (link.flywheels[0].damping == 0) continue;
    const auto [a, b] = link.nodes;
    const vec3 velocity = bodies.velocity(b).at(link.arms[1]) - bodies.velocity(a).at(link.arms[0]);
    const float response =
        point_response(bodies.motion(a).inverse_mass, bodies.rotation(a).inverse_moments, link.arms[0]) +
        point_response(bodies.motion(b).inverse_mass, bodies.rotation(b).inverse_moments, link.arms[1]);
    for (int axis = 0; axis < 3; ++axis)
      follow(link.flywheels[axis], velocity[axis], weight_of(step), 0.05F / response);
  }
}

}  // namespace mulli
