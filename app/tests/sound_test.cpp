#include "sound/acoustics.hpp"

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

World with_floor(const BodyDef& body) {
  World world;
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{100, 1, 100}}, .position = {0, -0.5, 0}});
  world.add(body);
  return world;
}

/// Returns the ball's lowest mode when it lands. The floor's modes are quieter.
Mode landing(BodyMaterial material, float radius, double height) {
  World world =
      with_floor({.shape = Sphere{radius}, .position = {2, height + radius, 0}, .mass = 1, .material = material});
  std::vector<Mode> modes;
  while (modes.empty() && world.time() < 2) {
    world.step();
    modes = impact_modes(world, {.position = {0, 1, 5}});
  }
  return modes.empty() ? Mode{} : std::ranges::max(modes, {}, &Mode::amplitude);
}

TEST(Sound, AnImpactDependsOnMaterialSizeImpulseAndPlace) {
  const Mode wood = landing(BodyMaterial::Wood, 0.2F, 1);
  EXPECT_GT(wood.amplitude, 0.05F);
  EXPECT_GT(wood.pan, 0.3F);
  EXPECT_NEAR(landing(BodyMaterial::Wood, 0.1F, 1).frequency, 2 * wood.frequency, 1);
  EXPECT_GT(landing(BodyMaterial::Wood, 0.2F, 4).amplitude, 1.1F * wood.amplitude);
  EXPECT_GT(landing(BodyMaterial::Steel, 0.2F, 1).frequency, wood.frequency);
  EXPECT_LT(landing(BodyMaterial::Steel, 0.2F, 1).decay, wood.decay / 3);
}

TEST(Sound, RollingSlidingAndRestAreToldApart) {
  const auto noise_of = [](const BodyDef& body) {
    World world = with_floor(body);
    for (int step = 0; step < 10; ++step) world.step();
    return contact_noise(world, {});
  };
  const ContactNoise ball =
      noise_of({.shape = Sphere{0.5F}, .position = {0, 0.5, 0}, .velocity = {2, 0, 0}, .angular_velocity = {0, 0, -4}});
  EXPECT_GT(ball.rolling.amplitude, 0.01F);
  EXPECT_EQ(ball.sliding.amplitude, 0);
  const ContactNoise box = noise_of({.position = {0, 0.5, 0}, .velocity = {3, 0, 0}});
  EXPECT_GT(box.sliding.amplitude, 0.01F);
  EXPECT_EQ(box.rolling.amplitude, 0);
  const ContactNoise still = noise_of({.position = {0, 0.5, 0}});
  EXPECT_EQ(still.sliding.amplitude + still.rolling.amplitude, 0);
}

TEST(Sound, AModeHasItsPitchAndDiesAwayAndACrashDoesNotClip) {
  Mixer mixer;
  std::vector<glm::vec2> second(kSampleRate);
  mixer.strike({.frequency = 440, .decay = 6, .amplitude = 0.01F, .pan = -1});
  mixer.render(second, 1);
  int rises = 0;
  for (std::size_t i = 1; i < second.size(); ++i) rises += second[i - 1].x < 0 && second[i].x >= 0 ? 1 : 0;
  EXPECT_NEAR(rises, 440, 1);
  EXPECT_TRUE(std::ranges::all_of(second, [](const glm::vec2& sample) { return sample.y == 0; }));
  mixer.render(second, 1);
  EXPECT_TRUE(mixer.is_silent());
  for (int i = 0; i < 5000; ++i) mixer.strike({.frequency = 100, .decay = 1, .amplitude = 1});
  mixer.rub({{30, 1}, {1e6F, 1}});
  mixer.render(second, 1);
  EXPECT_TRUE(std::ranges::all_of(second, [](const glm::vec2& sample) { return std::abs(sample.x) < 1; }));
}

}  // namespace
}  // namespace mulli::app
