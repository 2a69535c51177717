#pragma once

#include "solver/direct/mechanism_bodies.hpp"

#include <optional>

namespace mulli {

/// Three consecutive particles of a rope that is stiff in bending. With c = x₀ − 2x₁ + x₂, which is the curvature times
/// the square of the spacing ℓ, they hold the energy ½·EI·c²/ℓ³.
struct RopeBend {
  std::array<std::uint32_t, 3> slots{};
  vec3 curve{0};        ///< c, m
  float stiffness = 0;  ///< EI/ℓ³, N/m
};

/// Returns the bend whose middle is a body, or nothing unless that is within a stiff rope and still has both its rods.
std::optional<RopeBend> rope_bend_at(const WorldState& state, std::uint32_t slot);

/// The bends of a mechanism's ropes, as rows of its RowSystem. They are implicit springs, and so stable however stiff.
class RopeBending {
 public:
  /// Also appends the pairs of the system's bodies that the bends couple.
  void reset(const WorldState& state, MechanismBodies& bodies, std::vector<NodePair>& pairs);
  /// Follows the analysis of the matrix.
  void couple(const BlockMatrix& matrix, const MechanismBodies& bodies);
  void add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step) const;
  [[nodiscard]] bool empty() const { return bends_.empty(); }

 private:
  struct Bend : RopeBend {
    std::array<std::uint32_t, 3> nodes{};
    Coupling coupling;
  };

  void add(const WorldState& state, std::uint32_t middle, std::uint32_t owner, MechanismBodies& bodies);

  std::vector<Bend> bends_;
};

}  // namespace mulli
