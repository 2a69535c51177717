#pragma once

#include <mulli/world.hpp>

#include <memory>

namespace mulli {

/// Where the energy of a world is, and where it has come from and gone since the account was opened. All in J.
/// Effect particles are left out.
struct EnergyAccount {
  // Held now.
  double moving = 0;
  double turning = 0;
  double gravitational = 0;  ///< from the world's origin
  double elastic = 0;        ///< in springs and gas

  // Put in.
  double opening = 0;  ///< all that was held when the account was opened
  double motors = 0;   ///< with thrusters, muscles and kinematic bodies
  double fields = 0;
  double hand = 0;   ///< a grab, and World::apply_force
  double edits = 0;  ///< all that changed between steps, and matter that was poured or drained

  // Taken out.
  double friction = 0;
  double impacts = 0;  ///< with springs that broke
  double damping = 0;
  /// Inside cloth, hair and liquid, less what the wind gave. It is not measured: it is what their islands lost besides
  /// the other entries, and so includes those islands' numerical error.
  double soft = 0;

  glm::dvec3 momentum{0};          ///< kg·m/s
  glm::dvec3 angular_momentum{0};  ///< about the origin, kg·m²/s

  [[nodiscard]] double held() const { return moving + turning + gravitational + elastic; }
  [[nodiscard]] double put_in() const { return motors + fields + hand + edits; }
  [[nodiscard]] double taken_out() const { return friction + impacts + damping + soft; }
  /// Numerical error: positive when energy has come from nowhere.
  [[nodiscard]] double remainder() const { return held() + taken_out() - opening - put_in(); }
};

EnergyAccount open_account(const World& world);

/// Keeps an account by looking at a world before and after each step.
class Bookkeeper {
 public:
  Bookkeeper();
  Bookkeeper(Bookkeeper&& other) noexcept;
  Bookkeeper& operator=(Bookkeeper&& other) noexcept;
  ~Bookkeeper();

  /// Books what has changed since the last step as edits. When nothing has, it may be left out after the first time.
  void before_step(const World& world, EnergyAccount& account);
  /// Throws Error unless the world has taken exactly one step since the last call of either.
  void after_step(const World& world, EnergyAccount& account);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mulli
