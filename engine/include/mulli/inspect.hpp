#pragma once

// Functions that report the engine's internal state, for overlays and lessons. None changes a world, or costs anything
// until it is called.

#include <mulli/world.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace mulli {

enum class ForceSource : std::uint8_t {
  Weight,
  Normal,
  Friction,
  Spring,
  Joint,     ///< also a rod, a cable or a gear
  Field,     ///< also the buoyancy of the air
  Thruster,  ///< also the forces with which a stick figure drives itself
  Hand,      ///< a grab, or World::apply_force
  Drag,      ///< also the lift of the air
  Liquid,    ///< all the drops of one liquid together
};

struct Force {
  ForceSource source = ForceSource::Weight;
  glm::dvec3 point{0};  ///< where it acts, m
  glm::vec3 force{0};   ///< N
};

/// Returns the forces on a body or particle in the last step: one for each source and each object that exerted it. For
/// a cloth point the list is empty.
std::vector<Force> forces_on(const World& world, const Target& target);

struct PrincipalAxes {
  glm::quat rotation = kNoRotation;  ///< from the principal axes to the world
  glm::vec3 moments{0};              ///< smallest first, kg·m²
};

PrincipalAxes principal_axes(const World& world, BodyId id);

/// Returns the tension in the threads at each point of a cloth, by ClothPoint index, N.
std::vector<float> cloth_tension(const World& world, ClothId id);

/// An axis-aligned bounding box.
struct Extent {
  glm::vec3 lower{0};  ///< m
  glm::vec3 upper{0};  ///< m
  int depth = 0;       ///< in a tree, from 0 at the root; in the grid, from 0 for the finest cells
};

/// Returns the fat AABB that the broad phase holds for each convex part or mesh of each body.
std::vector<Extent> bounding_boxes(const World& world);

/// Returns the tree nodes or the occupied grid cells of the active broad phase.
std::vector<Extent> broad_phase_cells(const World& world);

/// A pair of convex parts whose boxes overlap.
struct CandidatePair {
  BodyId a;
  BodyId b;
  glm::dvec3 centre_a{0};  ///< of the part, m
  glm::dvec3 centre_b{0};
  bool touching = false;
};

/// Returns the pairs that the broad phase passes to the narrow phase. Those of sleeping islands are left out.
std::vector<CandidatePair> candidate_pairs(const World& world);

/// Bodies and particles that were solved together in the last step, or that sleep together.
struct Island {
  std::vector<Target> members;  ///< sorted by handle
  bool asleep = false;
};

std::vector<Island> islands(const World& world);

enum class AxisSource : std::uint8_t {
  FaceOfA,
  FaceOfB,
  Edges,    ///< perpendicular to an edge of each shape
  Nearest,  ///< through the nearest points of a curved shape
};

struct AxisTest {
  AxisSource kind = AxisSource::FaceOfA;
  glm::vec3 axis{0};  ///< from a toward b
  Range a;            ///< the projection of each shape on the axis, from the test's origin, m
  Range b;
  float gap = 0;  ///< between the projections, negative where they overlap, m
};

/// The separating axis test of the two nearest convex parts of a pair, as they stand now.
struct PairTest {
  glm::dvec3 origin{0};        ///< between the two, m
  std::vector<AxisTest> axes;  ///< faces first; of a hull's many axes, the 64 with the widest gaps
  std::size_t winner = 0;      ///< the axis that the narrow phase takes for the normal
};

/// Runs the separating axis test on two objects. Throws Error for a cloth point, or if `a` and `b` are the same.
PairTest test_pair(const World& world, const Target& a, const Target& b);

/// An impact, with the terms of j = −(1 + e)·v / (1/Ma + 1/Mb + turning_a + turning_b) at the centre of its impulse.
struct Impact {
  Target a;
  Target b;
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0};  ///< from a to b
  float speed = 0;      ///< v, along the normal and negative, m/s
  float restitution = 0;
  float inverse_mass_a = 0;  ///< 1/kg
  float inverse_mass_b = 0;
  float turning_a = 0;  ///< n·(I⁻¹(r×n)×r), 1/kg
  float turning_b = 0;
  float impulse = 0;  ///< the impulse that the solver applied along the normal, N·s
  /// Whether the pair was resolved by itself. If not, the impulse is that of a whole step among other contacts.
  bool isolated = true;

  [[nodiscard]] float predicted_impulse() const {
    return -(1 + restitution) * speed / (inverse_mass_a + inverse_mass_b + turning_a + turning_b);
  }
};

/// Returns the impacts of the last step, the largest impulse first.
std::vector<Impact> impacts(const World& world);

}  // namespace mulli
