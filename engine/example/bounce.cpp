// Drops a ball, and compares its first bounce with the textbook's e²·h.
#include <mulli/world.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

int main() {
  mulli::World world;
  world.add(
      mulli::BodyDef{.type = mulli::BodyType::Static, .shape = mulli::Box{{20, 1, 20}}, .position = {0, -0.5, 0}});
  const mulli::BodyId ball =
      world.add(mulli::BodyDef{.shape = mulli::Sphere{0.25F}, .position = {0, 2.25, 0}, .restitution = 0.8F});

  while (world.events().hits.empty() && world.time() < 5) world.step();
  double height = 0;
  for (; world.velocity(ball).y > 0; world.step()) height = std::max(height, world.position(ball).y - 0.25);

  const double expected = 0.8 * 0.8 * 2;
  std::printf("Dropped from 2 m, the ball came back to %.3f m. The formula gives %.3f m.\n", height, expected);
  return std::abs(height - expected) < 0.01 ? 0 : 1;
}
