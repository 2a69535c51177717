// This program counts its allocations.
#include "effects/allocations.hpp"
#include "support/worlds.hpp"

#include <atomic>
#include <cstdlib>

namespace {
std::atomic<std::size_t> count{0};
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++count;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
/// Windows has no aligned_alloc, so the address of a larger block is kept just before the aligned one.
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto bytes = static_cast<std::size_t>(alignment);
  char* block = static_cast<char*>(operator new(size + bytes));
  char* aligned = block + (bytes - reinterpret_cast<std::uintptr_t>(block) % bytes);
  reinterpret_cast<char**>(aligned)[-1] = block;
  return aligned;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept {
  std::free(static_cast<char**>(memory)[-1]);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  std::free(static_cast<char**>(memory)[-1]);
}

namespace mulli::test {

// A thread's buffers grow when it first takes a larger batch, and the scheduler decides when that is. So on several
// threads the count may start again. An allocation that recurs is in every count.
std::size_t steady_allocations(World& world, int threads) {
  world.set_threads(threads);
  for (int step = 0; step < 180; ++step) world.step();
  for (int restarts = threads > 1 ? 8 : 0;; --restarts) {
    const std::size_t before = count;
    for (int step = 0; step < 64; ++step) world.step();
    if (count == before || restarts == 0) return count - before;
  }
}

namespace {

TEST(SteadyStep, OfBodiesDoesNotAllocate) {
  for (const int threads : {1, 2}) {
    World world = make_world();
    world.add(floor_def());
    for (int i = 0; i < 1200; ++i)
      world.add(BodyDef{.position = vec3(glm::ivec3(i % 20, i / 400, i / 20 % 20)) + 0.5F * kUp});
    for (int i = 0; i < 900; ++i)
      world.add(BodyDef{.position = vec3(glm::ivec3(i / 3 % 20 * 2 - 50, i % 3, i / 60 * 2)) + 0.5F * kUp});
    EXPECT_EQ(steady_allocations(world, threads), 0U);
  }
}

TEST(SteadyStep, OfJointsSpringsClothAndHairDoesNotAllocate) {
  World world = make_world();
  world.add(floor_def());
  const BodyId head = world.add(BodyDef{.shape = Sphere{0.2F}, .position = {0, 2, 0}});
  world.add(JointDef{.type = JointType::Hinge, .a = head, .anchor = {0, 2, 0}, .motor_speed = 2, .motor_force = 50});
  world.add(HairDef{.body = head, .strands = 64});
  world.add(AggregateDef{.type = AggregateType::Jelly, .position = {4, 0.6, 0}});
  world.add(ClothDef{.origin = {-5, 0.05, 0}, .u = {1, 0, 0}, .v = {0, 0, 1}});
  EXPECT_EQ(steady_allocations(world), 0U);
}

TEST(SteadyStep, OfGrainsAndLiquidDoesNotAllocate) {
  World world = make_world();
  world.add(floor_def());
  world.add(MatterDef{.position = {0, 0.25, 0}});
  world.add(MatterDef{.type = MatterType::Liquid, .position = {3, 0.15, 0}, .size = vec3(0.3F), .viscosity = 20});
  EXPECT_EQ(steady_allocations(world), 0U);
}

}  // namespace
}  // namespace mulli::test
