#include "scenes.hpp"

#include <mulli/internal/saved_run.hpp>

namespace mulli {
namespace {

using testing::HasSubstr;

constexpr const char* kDesign = R"({"mulli": 1,
  "bodies": [{"shape": {"type": "box"}, "position": [0, 5, 0]}, {"name": "ball", "shape": {"type": "sphere"}, "position": [3, 5, 0]}],
  "cloths": [{"origin": [9, 0, 0], "resolution": [3, 3]}],
  "joints": [{"name": "weak", "type": "hinge", "a": {"body": 0}, "anchor": [0, 6, 0], "break_force": 1},
             {"type": "hinge", "a": "ball", "anchor": [3.5, 6, 0], "axis": [0, 0, 1]}],
  "controls": [{"key": "up", "joint": "weak", "motor_speed": 1}],
  "groups": [{"name": "all", "members": [{"body": 0}, "weak"]}]})";

/// Returns the design after a second, in which a joint has broken and a ball has been shot.
internal::SavedRun wrecked() {
  internal::SavedRun run{load(kDesign), internal::RunStart{load(kDesign)}};
  for (int step = 0; step < 60; ++step) run.moment.world.step();
  run.start->handles[run.moment.world.add(BodyDef{.name = "shot", .position = {20, 0, 0}})] = BodyId{};
  return run;
}

TEST(SavedRun, HoldsTheMomentAndTheStart) {
  const internal::SavedRun run = wrecked();
  const SceneSource file{"a.json", internal::write_run(run)};
  EXPECT_EQ(write_scene(load_scene(file)), write_scene(run.moment));
  EXPECT_EQ(write_scene(load_scene_start(file)), write_scene(load(kDesign)));
  const internal::SavedRun opened = internal::load_run(file);
  EXPECT_EQ(opened.moment.world.time(), 1);
  EXPECT_EQ(opened.moment.world.step_count(), 60U);
  EXPECT_EQ(internal::write_run(opened), file.text);
  EXPECT_FALSE(internal::load_run({"a.json", kDesign}).start);
}

TEST(SavedRun, AChangeByHandHoldsForBothStates) {
  const SceneSource file{"a.json", internal::write_run(wrecked()), {}, {"bodies.ball.restitution=0.75"}};
  for (const Scene& scene : {load_scene(file), load_scene_start(file)})
    EXPECT_EQ(scene.world.get(scene.world.all<BodyId>().at(1)).restitution, 0.75F);
}

TEST(SavedRun, AFaultInTheStartIsNamedWithItsLine) {
  const auto error_with = [](const std::string& keys) {
    return error_from([&] { internal::load_run({"a.json", R"({"mulli": 1, "particles": [{)" + keys + "}]}"}); });
  };
  EXPECT_THAT(error_with(R"("at_start": 3)"), HasSubstr("a.json:1: particles[0].at_start: expected an object"));
  EXPECT_THAT(error_with(R"("gone": "yes")"), HasSubstr("particles[0].gone: expected true or false"));
  EXPECT_THAT(error_with("\"at_start\": {\n\"mass\": -1}"), HasSubstr("a.json:2: particles[0].mass"));
}

TEST(AddedScenes, NumberTheirCopiesAndBringTheirGroups) {
  Scene scene = load(R"({"mulli": 1, "particles": [{"name": "box"}, {"name": "box 2"}]})");
  const SceneSource copy{
      "", R"({"mulli": 1, "particles": [{"name": "box 2"}], "groups": [{"name": "g", "members": ["box 2"]}]})"};
  for (const char* name : {"box 3", "box 4"}) {
    const Thing added = add_scene(scene, copy, glm::dvec3(0)).at(0);
    EXPECT_EQ(scene.world.get(std::get<ParticleId>(added)).name, name);
    EXPECT_THAT(scene.info.groups.back().members, testing::ElementsAre(added));
  }
  EXPECT_EQ(scene.info.groups.back().name, "g 2");
}

}  // namespace
}  // namespace mulli
