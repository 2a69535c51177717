#pragma once

#include <mulli/world.hpp>

#include <memory>

namespace mulli {

/// The energy balance of a world: the energy that it has now, and the work that has been put in and dissipated since
/// the account was opened. All energies are in J. Effect particles are left out.
struct EnergyAccount {
  // The energy that the world has now.
  double moving = 0;         ///< translational kinetic energy
  double turning = 0;        ///< rotational kinetic energy
  double gravitational = 0;  ///< potential energy, which is zero at the world's origin
  double elastic = 0;        ///< in springs and gas

  // The energy that has been put in.
  double opening = 0;  ///< the total energy when the account was opened
  double motors = 0;   ///< the work of motors, winches, conveyors, thrusters, muscles and kinematic bodies
  double fields = 0;   ///< the work of force fields, and of buoyancy and the wind on bodies
  double hand = 0;     ///< the work of a grab and of World::apply_force
  double edits = 0;    ///< all that changed between steps, and matter that was poured or drained

  // The energy that has been dissipated.
  double friction = 0;
  double impacts = 0;  ///< includes the energy of springs that broke
  double damping = 0;  ///< includes the drag of the air on bodies
  /// The loss inside cloth, hair and liquid, less the work of the wind. It is not measured directly: it is what their
  /// islands lost beyond the other entries, and so it includes those islands' numerical error.
  double soft = 0;

  glm::dvec3 momentum{0};          ///< kg·m/s
  glm::dvec3 angular_momentum{0};  ///< about the origin, kg·m²/s

  [[nodiscard]] double held() const { return moving + turning + gravitational + elastic; }
  [[nodiscard]] double put_in() const { return motors + fields + hand + edits; }
  [[nodiscard]] double taken_out() const { return friction + impacts + damping + soft; }
  /// Returns the numerical error, which is positive when energy has come from nowhere.
  [[nodiscard]] double remainder() const { return held() + taken_out() - opening - put_in(); }
};

EnergyAccount open_account(const World& world);

/// Updates an EnergyAccount by comparing a world's state before and after each step.
class Bookkeeper {
 public:
  Bookkeeper();
  Bookkeeper(Bookkeeper&& other) noexcept;
  Bookkeeper& operator=(Bookkeeper&& other) noexcept;
  ~Bookkeeper();

  /// Adds any change of energy since the last step to `edits`. If the world has not been edited, the call may be left
  /// out after the first time.
  void before_step(const World& world, EnergyAccount& account);
  /// Adds the work of the last step to the account. Throws Error unless the world has taken exactly one step since the
  /// last call of either method.
  void after_step(const World& world, EnergyAccount& account);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mulli
