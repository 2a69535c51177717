// An island takes the power of two of sub-steps that meets the strictest demand of anything in it.
//
// What the iterative solver holds is a spring of stiffness about m/h², with m the lighter of its bodies. A deep heap or
// a wide lattice would need sub-steps in proportion to its depth to be rigid, and is too wide for the direct solver.
// Those demands alone are capped, and the world's statistics count the islands that reach a cap.
#include "solver/sub_steps.hpp"

#include <algorithm>
#include <bit>

namespace mulli {
namespace {

// These caps are on constraints × sub-steps. The second is about 3 ms of one core.
constexpr float kSelfWeightCap = 6000;  ///< for a heap or a lattice under its own weight
constexpr float kLoadCap = 60000;       ///< for one under a far heavier load

constexpr std::uint32_t kDirectJointCost = 100;

/// Collects the demands on an island.
class Demands {
 public:
  Demands(std::uint32_t constraints, std::uint32_t fewest)
      : constraints_(static_cast<float>(std::max(constraints, 1U))), granted_(fewest) {}

  void add(float wanted) { add(wanted, kHuge); }
  void add(float wanted, float cap) {
    const auto bounded = [](float count) {
      return static_cast<std::uint32_t>(std::clamp(count, 1.0F, float{kMostSubSteps}));
    };
    granted_ = std::max(
        granted_, std::min(std::bit_ceil(bounded(std::ceil(wanted))), std::bit_floor(bounded(cap / constraints_))));
    wanted_ = std::max(wanted_, wanted);
  }

  [[nodiscard]] std::uint32_t granted() const { return granted_; }
  [[nodiscard]] bool capped() const { return wanted_ > static_cast<float>(granted_); }

 private:
  float constraints_;
  std::uint32_t granted_;
  float wanted_ = 0;
};

float mean_thickness(const IslandProfile& island) { return 2 * island.sizes / static_cast<float>(island.bodies); }

/// A body under n times its weight sinks by about n·g/ω², which may be 0.3% of its thickness.
float for_heap(const IslandProfile& island, float gravity, float dt) {
  constexpr float kSinkShare = 0.003F;
  const float thickness = mean_thickness(island);
  const std::uint32_t most = std::min(island.bodies, 1 + island.contacts - island.fixed_contacts - island.hooks);
  const float layers = std::min(1 + (island.top - island.bottom) / thickness, static_cast<float>(most));
  const float against_sinking = std::sqrt(layers * gravity / (kSinkShare * thickness)) * dt / kContactStiffness;
  return std::max(against_sinking, demand_of_column(layers, thickness, gravity, dt));
}

/// A heap of n grains is about ∛n deep, unless it is spread lower, and is squeezed on average by
/// g·depth/(ω²·thickness). This keeps that under 8%.
float for_grains(const IslandProfile& island, float gravity, float dt) {
  constexpr float kMeanSqueeze = 0.08F;
  const float thickness = mean_thickness(island);
  const float layers = (island.top - island.bottom) / thickness;
  float count = kFewestSubSteps;
  while (count < kMostSubSteps) {
    const float weight = gravity / (kMeanSqueeze * thickness * square(kContactStiffness * count / dt));
    if (weight * weight * weight * static_cast<float>(island.grains) <= 1 || weight * layers <= 1) break;
    count *= 2;
  }
  return count;
}

/// A lattice that swings pulls with about three times its weight. Under that tension T a joint opens by 2T/mω², which
/// may be 0.1% of its arm, and a body between two joints rocks at √(2T·arm/I), which may be an eighth of a radian in a
/// sub-step. `masses` is how many of its lightest body's mass a joint bears.
float for_lattice(const IslandProfile& island, float masses, float gravity, float dt) {
  constexpr float kStretchShare = 0.001F;
  constexpr float kRockInSubStep = 0.125F;  // rad
  const float whirl = island.speed_squared / (island.shortest * static_cast<float>(island.bodies));
  const float pull = 2 * (3 * gravity + whirl) * masses;
  return dt * std::max(std::sqrt(pull / (kStretchShare * island.shortest)) / kJointStiffness,
                       std::sqrt(pull * island.turning) / kRockInSubStep);
}

/// The energy of a tumbling body is off by the square of its turn in a sub-step. Among other bodies or on joints,
/// friction and impacts change it far more, and the turn only has to stay within the range of the drift's
/// approximations.
void add_motion(const IslandProfile& island, float dt, Demands& demands) {
  const bool sparse = 2 * island.fixed_contacts >= island.contacts;
  demands.add(std::sqrt(island.tumble_squared) * dt /
              (sparse && (island.joints == 0 || island.contacts == 0) ? 0.1F : 1.0F));
  if (!sparse || island.contacts == 0) return;
  demands.add(std::min(island.sliding_demand, 64.0F));
  // At a seam, a body that travels passes from one contact to the next, and drops at g·h until the new one has taken
  // its weight.
  const bool crosses_seams = island.seams && island.speed_squared * dt * dt > square(0.05F * mean_thickness(island));
  // A soft body that rolls passes from particle to particle in the same way. With fewer sub-steps, lifting each one out
  // of the floor gives a blob as much energy as its springs take, and it rocks for ever.
  if (crosses_seams || island.springs > 0) demands.add(2 * kFewestSubSteps);
}

}  // namespace

void IslandProfile::add(const Body& body, float height) {
  ++bodies;
  if (body.particle && body.attachments == 0 && !body.drop) ++grains;
  lightest = std::max(lightest, body.inverse_mass);
  heaviest = std::min(heaviest, body.inverse_mass);
  sizes += body.inner_radius;
  sleep_timer = std::min(sleep_timer, body.sleep_timer);
  tumblers = tumblers || body.tumbles();
  bottom = std::min(bottom, height);
  top = std::max(top, height);
  speed_squared = std::max(speed_squared, length_squared(body.velocity));
  if (body.tumbles()) tumble_squared = std::max(tumble_squared, length_squared(body.angular_velocity));
}

void IslandProfile::add(const IslandProfile& part) {
  using Self = IslandProfile;
  for (const auto count : {&Self::bodies, &Self::contacts, &Self::fixed_contacts, &Self::hooks, &Self::joints,
                           &Self::lattice_joints, &Self::springs, &Self::grains})
    this->*count += part.*count;
  for (const auto least : {&Self::heaviest, &Self::bottom, &Self::shortest, &Self::sleep_timer})
    this->*least = std::min(this->*least, part.*least);
  for (const auto most : {&Self::lightest, &Self::top, &Self::speed_squared, &Self::tumble_squared, &Self::turning,
                          &Self::demand, &Self::sliding_demand, &Self::refused_demand})
    this->*most = std::max(this->*most, part.*most);
  for (const auto flag : {&Self::tumblers, &Self::anchored, &Self::restless, &Self::loaded, &Self::hit, &Self::seams,
                          &Self::elastic, &Self::uneven, &Self::demanding})
    this->*flag |= part.*flag;
  sizes += part.sizes;
}

// A column of n bodies of thickness s buckles when ω² < g·n³/s (Greenhill's self-weight buckling, with the contacts as
// the elastic material).
float demand_of_column(float layers, float thickness, float gravity, float dt) {
  constexpr float kSafety = 2.5F;
  return std::sqrt(kSafety * gravity * layers * layers * layers / thickness) * dt / kContactStiffness;
}

// Verlet is stable up to ωh = 2. Its frequency is off by (ωh)²/24 and its energy swings by (ωh)²/4, which shows in a
// spring that rings, and most in one that is alone on its bodies and so has a formula to be compared with.
float demand_of_spring(const SpringModes& modes, float dt) {
  const float stable = std::sqrt(modes.highest_squared) * dt;
  if (stable > kMaxSpringTurn * kMostSubSteps) return 0;
  const bool alone = modes.highest_squared <= modes.own_squared;
  const float turn = alone ? 0.05F : modes.damping_ratio < 0.1F ? 0.2F : 1;
  return std::min(std::max(stable, std::sqrt(modes.own_squared) * dt / turn), float{kMostSubSteps});
}

ScheduleChoice choose_schedule(const IslandProfile& island, float gravity, float dt) {
  // Mechanisms that touch nothing divide their own sub-steps as they need.
  const bool only_mechanisms = island.joints > 0 && island.contacts + island.lattice_joints + island.soft_points == 0;
  // These weights are the costs of a sub-step relative to a contact's. A joint that is solved directly costs far more.
  Demands demands(island.contacts + island.lattice_joints + island.springs + island.soft_points / 4 +
                      kDirectJointCost * (island.hooks + island.joints - island.lattice_joints),
                  only_mechanisms ? 2 : kFewestSubSteps);
  demands.add(island.demand);
  add_motion(island, dt, demands);
  if (island.grains > 1) demands.add(for_grains(island, gravity, dt));
  if (island.contacts > 0) demands.add(for_heap(island, gravity, dt), kSelfWeightCap);
  demands.add(island.refused_demand, kLoadCap);
  if (island.lattice_joints > 0) {
    const float ratio = island.lightest / island.heaviest;
    demands.add(for_lattice(island, static_cast<float>(island.bodies) + ratio, gravity, dt), kSelfWeightCap);
    demands.add(for_lattice(island, ratio - 1, gravity, dt), kLoadCap);
  }
  const bool verlet = !island.loaded || island.springs > 0 || island.joints > 0 || island.elastic;
  const bool turning_rows = island.joints > 0 || island.may_have_mechanisms();
  return {
      {demands.granted(), verlet && island.soft_points == 0, turning_rows && island.contacts > 0 && island.tumblers},
      demands.capped()};
}

}  // namespace mulli
