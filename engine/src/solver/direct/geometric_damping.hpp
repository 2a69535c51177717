#pragma once

#include "solver/direct/mechanism_bodies.hpp"

namespace mulli {

/// Keeps light bodies under a heavy load from rocking ever wider.
///
/// A force F on an arm r turns with the body, and so acts on it as an explicit spring of stiffness K = F·r, its
/// geometric stiffness (Tournier et al. 2015). A link of length L does the same across itself, with K = F/L. Such a
/// spring is unstable once h²K passes four times the inertia. Where it comes near that, a damper of h²K less the
/// inertia's own share is added (Andrews et al. 2017), which makes that part of the spring implicit.
///
/// A damper to the ground would slow a pendulum too. So each acts on a flywheel that follows the body within a few
/// sub-steps: it damps the rocking, and to slow motion it is a small added inertia. It cannot give energy.
class GeometricDamping {
 public:
  /// Removes all dampers.
  void reset(const MechanismBodies& bodies, std::uint32_t links);
  [[nodiscard]] std::array<Flywheel, 3>& flywheels_of_body(std::uint32_t node) { return bodies_[node].flywheels; }
  [[nodiscard]] std::array<Flywheel, 3>& flywheels_of_link(std::uint32_t link) { return links_[link].flywheels; }

  // These gather the loads of one solve. An impulse is in N·s, and an arm in m and in world axes.
  void clear_loads();
  /// A joint also names its other node, and that node's arm.
  void add_load(std::uint32_t node, const vec3& arm, float impulse, std::uint32_t other = kNone,
                const vec3& other_arm = vec3(0));
  void add_link_load(std::uint32_t link, const Coupling& coupling, const std::array<std::uint32_t, 2>& nodes,
                     const std::array<vec3, 2>& arms, const vec3& span, float impulse);

  /// Strengthens the dampers that are too weak for the loads. Returns whether any was so weak that the solve has to be
  /// repeated.
  bool strengthen(const MechanismBodies& bodies, const SubStep& step);
  /// Takes over the dampers of `other`, with their flywheels at rest.
  void strengthen(const GeometricDamping& other);
  void add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose);
  /// After a sub-step, lets the flywheels follow the bodies, and the dampers fade.
  void advance(const MechanismBodies& bodies, const SubStep& step);

 private:
  struct BodyDampers {
    std::array<Flywheel, 3> flywheels;  ///< about the principal axes
    Coupling coupling;
    float load = 0;         ///< Σ impulse × arm, N·m·s
    float link_load = 0;    ///< Σ impulse / length, kg/s
    vec3 axis_loads{0};     ///< the part of `load` that acts about each principal axis
    vec3 joint_inertia{0};  ///< what its joints add to its inertia about each, at the least, kg·m²
  };

  /// The flywheels of a link have one damping, and move along the world's axes.
  struct LinkDampers {
    std::array<Flywheel, 3> flywheels;
    const Coupling* coupling = nullptr;
    std::array<std::uint32_t, 2> nodes{};
    std::array<vec3, 2> arms{};
    vec3 direction{0};
    float load = 0;  ///< impulse / length, kg/s
  };

  struct Load {
    std::uint32_t node = 0;
    vec3 arm{0};
    float moment = 0;  ///< impulse × arm, N·m·s
    std::uint32_t other = kNone;
    vec3 other_arm{0};
  };

  bool strengthen_bodies(const MechanismBodies& bodies, float time);
  bool strengthen_links(const MechanismBodies& bodies, float time);
  static void add_link_rows(RowSystem& system, const MechanismBodies& bodies, const LinkDampers& link, float weight,
                            Purpose purpose);

  std::vector<BodyDampers> bodies_;  ///< by node
  std::vector<LinkDampers> links_;
  std::vector<Load> loads_;
};

}  // namespace mulli
