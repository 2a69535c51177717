// A change of results has to be deliberate. If this test fails and the change was meant, say why in the commit, and
// put in the new hashes that the failure prints.
#include <mulli/scene.hpp>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

namespace mulli {
namespace {

struct Pinned {
  const char* preset;
  const char* hash;  ///< after 60 steps
};

// Between them, these have stacks, impacts, every type of joint and link, a mesh, cloth, hair, liquid and effects.
constexpr std::array kPinned{
    Pinned{"box-stack", "edadf59408778a52"}, Pinned{"car", "2ec24156dc943c26"},
    Pinned{"ragdoll", "0f11337f821b34a5"},   Pinned{"newtons-cradle", "b3bd044846f7196f"},
    Pinned{"hourglass", "736c7806a1585158"}, Pinned{"cloth", "0aa1ee034f468012"},
    Pinned{"hair", "cfa23b8adafd6e99"},      Pinned{"boats", "d873ae70e8e9bbbd"},
    Pinned{"fire", "5da3f78d9c135661"},
};

TEST(PinnedHashes, PresetsGiveTheSameBitsAsBefore) {
  for (const auto& [preset, hash] : kPinned) {
    Scene scene = load_scene(read_scene_file(fmt::format("{}/assets/scenes/{}.json", MULLI_SOURCE_DIR, preset)));
    for (int step = 0; step < 60; ++step) scene.world.step();
    EXPECT_EQ(fmt::format("{:016x}", scene.world.hash()), hash) << preset;
  }
}

}  // namespace
}  // namespace mulli
