// A constraint solved once a sub-step is a spring of stiffness about m/h², with m the lighter of its bodies. So each
// demand on an island is a lowest ω that keeps some error small, and ω·dt gives the sub-steps. Each demand has a
// budget of constraints × sub-steps, which keeps the cost of an island in proportion to its size.
#include "solver/sub_steps.hpp"

#include <algorithm>
#include <bit>

namespace mulli {
namespace {

constexpr std::uint32_t kFewest = 4;
constexpr std::uint32_t kMost = 1024;
constexpr float kTinyBudget = 1000;    // for what only a comparison with a formula would show
constexpr float kPolishBudget = 6000;  // for what makes a good result better
constexpr float kNeedBudget = 60000;   // for what would otherwise be plainly wrong

/// The power of two that meets a demand, or the largest that the budget allows.
std::uint32_t within(float wanted, float budget, std::uint32_t constraints) {
  const auto bounded = [](float count) { return static_cast<std::uint32_t>(std::clamp(count, 1.0F, float{kMost})); };
  const float affordable = budget / static_cast<float>(std::max(constraints, 1U));
  return std::min(std::bit_ceil(bounded(std::ceil(wanted))), std::bit_floor(bounded(affordable)));
}

/// A body of thickness s under n times its weight sinks by about 2ng/ω², and a column of n buckles when
/// ω² < g·n³/s (Greenhill's self-weight buckling, with the contacts as the elastic material).
std::uint32_t for_contacts(const IslandProfile& island, float gravity, float dt, std::uint32_t constraints) {
  constexpr float kSinkShare = 0.006F;
  constexpr float kBucklingSafety = 2.5F;
  const float thickness = 2 * island.sizes / static_cast<float>(island.bodies);
  const float layers = std::min(1 + (island.top - island.bottom) / thickness, static_cast<float>(island.bodies));
  const auto against_sinking = [&](float weights) { return weights * gravity / (kSinkShare * island.thinnest); };
  const float column =
      std::max(against_sinking(layers), kBucklingSafety * gravity * layers * layers * layers / thickness);
  const float ratio = island.lightest / island.heaviest;
  const auto sub_steps = [&](float omega_squared) { return std::sqrt(omega_squared) * dt / kContactStiffness; };
  // A body that travels passes from one contact to the next, and drops at g·h until the new one has taken its weight.
  const bool travels = island.speed_squared * dt * dt > square(0.1F * island.thinnest);
  return std::max({within(travels ? 2 * kFewest : 1, kTinyBudget, constraints),
                   within(sub_steps(column), kPolishBudget, constraints),
                   within(sub_steps(against_sinking(ratio)), kNeedBudget, constraints)});
}

/// A heap of n grains is about ∛n deep, unless it is spread lower, and is squeezed on average by
/// g·depth/(ω²·thickness). That is plain to see, so it has no budget, only a ceiling.
std::uint32_t for_grains(const IslandProfile& island, float gravity, float dt) {
  constexpr float kMeanSqueeze = 0.08F;
  const float thickness = 2 * island.sizes / static_cast<float>(island.bodies);
  const float layers = (island.top - island.bottom) / thickness;
  std::uint32_t count = kFewest;
  for (; count < 32; count *= 2) {
    const float weight =
        gravity / (kMeanSqueeze * thickness * square(kContactStiffness * static_cast<float>(count) / dt));
    if (weight * weight * weight * static_cast<float>(island.grains) <= 1 || weight * layers <= 1) break;
  }
  return count;
}

/// A swinging chain pulls with about three times its weight. Under that tension T a joint opens by 2T/mω², and a body
/// between two joints rocks at √(2T·arm/I). That has to be followed closely, because a joint that gives by a small
/// angle is far open at the end of a long arm.
std::uint32_t for_joints(const IslandProfile& island, float gravity, float dt, std::uint32_t constraints) {
  constexpr float kStretchShare = 0.001F;
  constexpr float kRockInSubStep = 0.125F;  // rad
  constexpr float kSmoothSubSteps = 32;     // where the softness of a joint no longer costs a pendulum its energy
  const auto bodies = static_cast<float>(island.bodies);
  const float whirl = island.speed_squared / (island.shortest * bodies);
  const auto rocking = [&](float masses, float pull) { return std::sqrt(2 * pull * masses * island.turning); };
  const auto sub_steps = [&](float masses, float pull) {
    const float against_stretch = std::sqrt(2 * pull * masses / (kStretchShare * island.shortest)) / kJointStiffness;
    return std::max(against_stretch, rocking(masses, pull) / kRockInSubStep) * dt;
  };
  const float ratio = island.lightest / island.heaviest;
  const float polish = std::max(sub_steps(bodies + ratio, 3 * gravity + whirl), kSmoothSubSteps * 59 * dt);
  const float need = std::sqrt(1 - 1 / ratio) * sub_steps(ratio, 3 * gravity + std::min(whirl, 10.0F));
  // A light body between heavier ones, or a small one between long arms, is whipped about far faster than any of them
  // swings, and a short pendulum swings many times.
  const float levered = island.joints > 1 ? 4 * rocking(bodies, 3 * gravity) * dt : 0;
  const float whipped = 8 * std::max({need, levered, std::sqrt(gravity / island.shortest) * dt / 0.05F});
  return std::max({within(whipped, 4.2F * kTinyBudget, constraints * std::min(constraints, 100U)),
                   within(polish, kPolishBudget, constraints), within(need, kNeedBudget, constraints)});
}

/// Verlet's frequency is off by (ωh)²/24, its energy swings by (ωh)²/4, and it is stable up to ωh = 2.
std::uint32_t for_springs(const IslandProfile& island, float dt, std::uint32_t constraints) {
  const float turn = std::sqrt(island.spring_squared) * dt;
  return std::max({within(turn / 0.05F, kTinyBudget, constraints),
                   within(std::sqrt(island.lively_squared) * dt / 0.2F, 4 * kPolishBudget, constraints),
                   within(turn, 2 * kNeedBudget, constraints)});
}

}  // namespace

void IslandProfile::add(const Body& body, float height) {
  ++bodies;
  if (body.particle && body.attachments == 0 && !body.drop) ++grains;
  lightest = std::max(lightest, body.inverse_mass);
  heaviest = std::min(heaviest, body.inverse_mass);
  thinnest = std::min(thinnest, body.inner_radius);
  sizes += body.inner_radius;
  sleep_timer = std::min(sleep_timer, body.sleep_timer);
  tumblers = tumblers || body.tumbles();
  bottom = std::min(bottom, height);
  top = std::max(top, height);
  speed_squared = std::max(speed_squared, length_squared(body.velocity));
  if (body.tumbles() || body.attachments > 0)
    tumble_squared = std::max(tumble_squared, length_squared(body.angular_velocity));
}

void IslandProfile::add(const IslandProfile& part) {
  using Self = IslandProfile;
  for (const auto count : {&Self::bodies, &Self::contacts, &Self::joints, &Self::springs, &Self::grains})
    this->*count += part.*count;
  for (const auto least : {&Self::heaviest, &Self::thinnest, &Self::bottom, &Self::shortest, &Self::sleep_timer})
    this->*least = std::min(this->*least, part.*least);
  for (const auto most : {&Self::lightest, &Self::top, &Self::speed_squared, &Self::tumble_squared, &Self::turning,
                          &Self::spring_squared, &Self::lively_squared})
    this->*most = std::max(this->*most, part.*most);
  for (const auto flag : {&Self::tumblers, &Self::loaded, &Self::anchored, &Self::restless}) this->*flag |= part.*flag;
  sizes += part.sizes;
}

Schedule choose_schedule(const IslandProfile& island, float gravity, float dt) {
  constexpr float kTurnInSubStep = 0.1F;  // rad
  const std::uint32_t constraints = island.contacts + island.joints + island.springs + island.soft_points / 4;
  std::uint32_t count = std::max(kFewest, island.least_sub_steps);
  count = std::max(count, within(std::sqrt(island.tumble_squared) * dt / kTurnInSubStep, kPolishBudget, constraints));
  if (island.contacts > 0) count = std::max(count, for_contacts(island, gravity, dt, constraints));
  if (island.grains > 1) count = std::max(count, for_grains(island, gravity, dt));
  if (island.joints > 0) count = std::max(count, for_joints(island, gravity, dt, constraints));
  if (island.springs > 0) count = std::max(count, for_springs(island, dt, constraints));
  return {count, island.soft_points == 0 && (!island.loaded || island.springs > 0),
          island.joints > 0 && island.contacts > 0 && island.tumblers};
}

}  // namespace mulli
