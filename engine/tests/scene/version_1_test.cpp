#include "leaves.hpp"
#include "scenes.hpp"

#include <mulli/internal/saved_run.hpp>

#include <map>
#include <set>

namespace mulli {
namespace {

using testing::HasSubstr;

TEST(Version1, ItsFilesOpenWhole) {
  for (const SceneSource& source : version_1_files()) EXPECT_EQ(write_scene(load_scene(source)), source.text);
}

// The round trip alone would still pass if the reader and the writer changed in the same way, so this checks values.
TEST(Version1, ItsValuesMeanWhatTheyDid) {
  const Scene scene = load_scene(version_1_files()[0]);
  const World& world = scene.world;
  const std::vector<BodyId> bodies = world.all<BodyId>();
  EXPECT_EQ(world.settings().broad_phase, BroadPhaseType::Octree);
  EXPECT_FLOAT_EQ(world.mass(bodies.at(2)), 300 * 4.18879F * 0.008F);
  EXPECT_FLOAT_EQ(world.mass(bodies.at(4)), 1000 * 3.1415927F * 0.09F);
  EXPECT_EQ(world.rotation(bodies[1]).w, 0.92471373F);
  EXPECT_EQ(world.get(bodies[3]).type, BodyType::Kinematic);
  EXPECT_EQ(first<JointId>(scene).b, bodies[2]);
  EXPECT_EQ(first<JointId>(scene).type, JointType::Hinge);
  EXPECT_EQ(world.position(ClothPoint{world.all<ClothId>().at(0), 0}), glm::dvec3(0, 3, 3));
  EXPECT_NEAR(world.points(world.all<MatterId>().at(0)).at(0).x, 30 - 0.0692, 1e-6);
  EXPECT_EQ(world.points(world.all<HairId>().at(0)).size(), 36U);
  EXPECT_EQ(scene.info.controls.at(0).key, ControlKey::PageUp);
}

TEST(Version1, ItsSavedRunOpensWhole) {
  const SceneSource source = read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-run.json");
  EXPECT_EQ(internal::write_run(internal::load_run(source)), source.text);
  EXPECT_EQ(load_scene_start(source).world.all<JointId>().size(), 1U);
  EXPECT_TRUE(load_scene(source).world.all<JointId>().empty());
}

// A later release that adds a key or a word adds a file of its own to those here.
TEST(Version1, ItsFilesHoldEveryKeyAndEveryWord) {
  std::string text;
  std::set<std::string_view> keys;
  std::map<const std::string_view*, std::set<std::string_view>> unseen;  // by enumeration
  const LeafWalker walk{
      [&](const Field&, const Field&, Leaf leaf) {
        const auto* choice = std::get_if<Choice>(&leaf);
        if (choice == nullptr) return;
        const auto words = choice->words;
        unseen.try_emplace(words.data(), words.begin() + 1, words.end()).first->second.erase(words[*choice->value]);
      },
      [&](const Field& field) { keys.insert(field.key); }};
  for (const SceneSource& source : version_1_files()) {
    text += source.text;
    Scene scene = load_scene(source);
    WorldDef settings = scene.world.settings();
    walk(&settings);
    walk(&scene.info);
    for (const Field& field : referring_fields(scene.info)) {
      keys.insert(field.key);
      std::visit(LeafWalker{walk.on_leaf, walk.on_field, &field, &field}, field.value);
    }
    for (ControlDef& control : scene.info.controls) walk(&control);
    for_each_list([&]<class List>(List list) {
      keys.insert(list.key);
      for (const auto id : scene.world.all<typename List::Id>()) {
        auto def = scene.world.get(id);
        walk(&def);
      }
    });
  }
  for (const char* key : {"axis", "y_axis"}) keys.erase(key);  // saved as frames
  for (const std::string_view key : keys) EXPECT_TRUE(text.find('"' + std::string(key) + "\": ") != text.npos) << key;
  for (const std::string_view word : kShapeWords) EXPECT_THAT(text, HasSubstr("\"type\": \"" + std::string(word)));
  EXPECT_GE(unseen.size(), 16U);
  for (const auto& [enumeration, words] : unseen) EXPECT_THAT(words, testing::IsEmpty());
}

}  // namespace
}  // namespace mulli
