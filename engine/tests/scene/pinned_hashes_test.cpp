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
    Pinned{"box-stack", "2d4356ba85a2c8ef"}, Pinned{"car", "40188ceae5b011af"},
    Pinned{"ragdoll", "2a838468c3ca075a"},   Pinned{"newtons-cradle", "1ef0c47e95d793b0"},
    Pinned{"hourglass", "37f55a242443840a"}, Pinned{"cloth", "0aa1ee034f468012"},
    Pinned{"hair", "5374a62289230fcc"},      Pinned{"boats", "838c569c258b17dc"},
    Pinned{"fire", "5164a454415d938b"},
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
