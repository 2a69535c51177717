// The list "shapes", which holds a shape once for many bodies.
#include "scene/load.hpp"
#include "scenes.hpp"
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kRock =
    R"({"name": "rock", "shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}})";

SceneSource with_rock(const std::string& more_shapes, const std::string& members) {
  return {"a.json", R"({"mulli": 1, "shapes": [)" + (kRock + more_shapes) + "],\n" + members + "}"};
}

std::size_t occurrences(const std::string& text, const std::string& word) {
  std::size_t count = 0;
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(SceneShapes, AFileHoldsEachHullAndMeshOnce) {
  const Hull rock = std::get<Hull>(all_shapes(1)[4]);
  Scene scene;
  for (int i = 0; i < 20; ++i) {
    scene.world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(2 + i % 2, 1), .position = {0, -i, 0}});
    scene.world.add(BodyDef{.shape = rock, .position = {2 * i, 5, 0}});
    scene.world.add(BodyDef{.shape = Compound{{{rock, {i, 0, 0}}}}, .position = {i, 9, 0}});
  }
  scene.world.add(BodyDef{.shape = all_shapes(2)[4]});
  scene.world.add(AggregateDef{.type = AggregateType::Jelly, .shape = rock});
  const std::string text = write_scene(scene);
  EXPECT_EQ(occurrences(text, R"("type": "mesh")"), 2U);
  EXPECT_EQ(occurrences(text, R"("type": "hull")"), 2U);
  EXPECT_EQ(occurrences(text, R"("shape": "hull 1")"), 41U);
  EXPECT_THAT(text, Not(HasSubstr("hull 2")));

  const Scene again = load(text);
  EXPECT_EQ(write_scene(again), text);
  const std::vector<BodyId> bodies = again.world.all<BodyId>();
  for (const BodyId id : bodies) EXPECT_EQ(again.world.get(id).shape, scene.world.get(id).shape);
  EXPECT_EQ(again.world.get_shared(bodies[0]).shared_shape, again.world.get_shared(bodies[6]).shared_shape);
}

TEST(SceneShapes, AnyShapeMayBeNamedOverriddenAndAddedTwice) {
  SceneSource source = with_rock(
      R"(, {"name": "ball", "shape": {"type": "sphere", "radius": 1}},
      {"name": "both", "shape": {"type": "compound", "parts": [{"shape": "rock"}, {"shape": "ball", "density": 3}]}})",
      R"("bodies": [{"name": "a", "shape": "both", "density": 6}, {"name": "b", "shape": "ball"}])");
  source.overrides = {"shapes.ball.shape.radius=2", "bodies.b.shape=rock"};
  Scene scene = load_scene(source);
  add_scene(scene, source, {10, 0, 0});
  const std::vector<BodyId> bodies = scene.world.all<BodyId>();
  ASSERT_EQ(bodies.size(), 4U);
  EXPECT_NEAR(scene.world.mass(bodies[2]), 1 + 32 * kPi, 1e-3);
  EXPECT_NEAR(scene.world.mass(bodies[3]), 1000.0 / 6, 1e-3);
  EXPECT_EQ(scene.world.get(bodies[3]).name, "b 2");
  EXPECT_EQ(occurrences(write_scene(scene), R"("type": "hull")"), 1U);
}

TEST(SceneShapes, ErrorsNameThePlaceAndTheCause) {
  const std::string ground =
      R"(, {"name": "ground", "shape": {"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 0, 1]], "triangles": [[0, 1, 2]]}})";
  EXPECT_EQ(error_of(with_rock("", R"("bodies": [{"shape": "rocks"}])")),
            R"(a.json:2: bodies[0].shape: no earlier entry of "shapes" is named "rocks". Did you mean "rock"?)");
  EXPECT_EQ(error_of(with_rock(std::string(", ") + kRock, R"("bodies": [])")),
            R"(a.json:1: shapes[1].name: an earlier shape is also named "rock")");
  EXPECT_THAT(error_of(with_rock(R"(, {"name": "b", "shape": {"type": "sphere", "radius": -1}})", R"("bodies": [])")),
              HasSubstr("a.json:1: shapes[1].shape.radius: must be from"));
  EXPECT_THAT(error_of(with_rock(R"(, {"name": "b", "shape": "b"})", R"("bodies": [])")),
              HasSubstr("no earlier entry"));
  EXPECT_THAT(error_of(with_rock(R"(, {"shape": "rock"})", R"("bodies": [])")), HasSubstr(R"("name" is missing)"));
  EXPECT_THAT(
      error_of(with_rock(ground, R"("bodies": [{"shape": {"type": "compound", "parts": [{"shape": "ground"}]}}])")),
      HasSubstr("bodies[0].shape.parts[0].shape: \"ground\" is a mesh or a compound"));
}

TEST(SceneShapes, EachUseCountsTowardTheLimit) {
  const SceneSource source = with_rock(
      R"(, {"name": "c", "shape": {"type": "compound", "parts": [{"shape": "rock"}, {"shape": {"type": "box"}}]}})",
      R"("bodies": [{"shape": "c"}, {"shape": "rock"}])");
  EXPECT_EQ(error_from([&] { scene::load_within(source, {.named_shape_uses = 13}); }), "no error");
  EXPECT_THAT(error_from([&] { scene::load_within(source, {.named_shape_uses = 12}); }),
              HasSubstr("a.json:2: bodies[1].shape: this passes the limit of 12 parts and points"));
}

}  // namespace
}  // namespace mulli::test
