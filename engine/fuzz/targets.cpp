#include "fuzz/targets.hpp"

#include <mulli/energy.hpp>
#include <mulli/runtime.hpp>
#include "fuzz/input.hpp"

#include <algorithm>

namespace mulli::fuzz {
namespace {

constexpr int kMaxSteps = 40;
/// The work budget of one input: objects and contacts, times sub-steps, summed over the steps.
constexpr std::uint64_t kMaxWork = 20000;

/// Checks that saving, loading and saving again gives the same text. The writer rejects numbers that are not finite, so
/// this finds those too.
void check_round_trip(const Scene& scene) {
  const std::string saved = write_scene(scene);
  const std::string again = write_scene(load_scene({"saved", saved}));
  if (again == saved) return;
  const std::size_t at = std::max<std::ptrdiff_t>(std::ranges::mismatch(saved, again).in1 - saved.begin() - 60, 0);
  throw std::logic_error("saving again changed\n" + saved.substr(at, 120) + "\nto\n" + again.substr(at, 120));
}

/// Counts the points of cloth and hair, which a step's statistics leave out.
std::uint64_t soft_points(const World& world) {
  std::uint64_t points = 0;
  for (const ClothId id : world.all<ClothId>()) points += world.points(id).size();
  for (const HairId id : world.all<HairId>()) points += world.points(id).size();
  return points;
}

}  // namespace

bool read_target(std::string_view bytes) {
  const std::optional<Scene> scene = Input(bytes).load();
  if (scene) check_round_trip(*scene);
  return scene.has_value();
}

bool step_target(std::string_view bytes) {
  std::optional<Scene> scene = Input(bytes).load();
  if (!scene) return false;
  World& world = scene->world;
  world.set_threads(1);
  const std::uint64_t constant = world.all<LinkId>().size() + world.all<JointId>().size() + soft_points(world) / 4;
  EnergyAccount account = open_account(world);
  Bookkeeper bookkeeper;
  Runtime runtime;
  std::uint64_t work = 0;
  for (int step = 0; step < kMaxSteps && (work < kMaxWork || step < 2); ++step) {
    runtime.run_rules(*scene);
    bookkeeper.before_step(world, account);
    runtime.step(*scene);
    bookkeeper.after_step(world, account);
    const StepStats& stats = world.stats();
    work += (constant + stats.awake + stats.contacts) * stats.sub_steps + stats.pairs;
    for (const EmitterId id : world.all<EmitterId>()) work += world.effects(id).x.size() / 2;
  }
  runtime.suspend(*scene);
  check_round_trip(*scene);
  return true;
}

}  // namespace mulli::fuzz
