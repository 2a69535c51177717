// Combine modes, the groups of a compound's parts, and models.
#include "solids/models.hpp"

#include <mulli/scene.hpp>

namespace mulli::test {
namespace {

struct CombinedCase {
  Combine floor, body;
  float value;  ///< of 0.8 on the floor and 0.4 on the body
};

constexpr std::array kCombinedCases{
    CombinedCase{Combine::Default, Combine::Average, 0.6F},  CombinedCase{Combine::Minimum, Combine::Default, 0.4F},
    CombinedCase{Combine::Maximum, Combine::Multiply, 0.8F}, CombinedCase{Combine::Multiply, Combine::Multiply, 0.32F},
    CombinedCase{Combine::Minimum, Combine::Average, 0.6F},  CombinedCase{Combine::Maximum, Combine::Minimum, 0.4F}};

TEST(CombineModes, GiveTheFrictionOfASlideAndTheRestitutionOfABounce) {
  for (const auto& [floor_mode, body_mode, value] : kCombinedCases) {
    World world = make_world();
    BodyDef floor = floor_def();
    floor.friction = floor.restitution = 0.8F;
    floor.friction_combine = floor.restitution_combine = floor_mode;
    world.add(floor);
    const BodyId slider = world.add(BodyDef{.shape = Box{{1, 0.2F, 1}},
                                            .position = {0, 0.1, 0},
                                            .velocity = {8, 0, 0},
                                            .friction = 0.4F,
                                            .friction_combine = body_mode});
    const BodyId ball = world.add(BodyDef{.shape = Sphere{},
                                          .position = {0, 1, 5},
                                          .velocity = {0, -5, 0},
                                          .restitution = 0.4F,
                                          .gravity_scale = 0,
                                          .restitution_combine = body_mode});
    run(world, 0.5F);
    EXPECT_NEAR(world.velocity(slider).x, 8 - value * kG * 0.5F, 0.05) << value;
    EXPECT_NEAR(world.velocity(ball).y, 5 * value, 0.05) << value;
  }
}

TEST(PartGroups, APartPassesThroughWhatItLeavesOutInALargeScene) {
  for (const float speed : {0.0F, 200.0F}) {
    World world = make_world();
    add_large_scene(world);
    const Compound pair{{{.shape = Box{vec3(0.2F)}, .position = {0, -0.2F, 0}, .collides_with = ~1U},
                         {.shape = Box{vec3(0.2F)}, .position = {0, 0.2F, 0}}}};
    const BodyId id = world.add(BodyDef{.shape = pair, .position = {0, 1, 0}, .velocity = {0, -speed, 0}});
    run(world, 1);
    EXPECT_NEAR(world.position(id).y, -0.1, 0.005) << speed;
  }
}

TEST(Models, AFileHoldsEqualOnesOnceAndRefusesBadOnes) {
  const auto make = [](const Color& color) {
    return Model({{.mesh = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}},
                   .uv = {{0, 0}, {1, 0}, {0, 1}},
                   .color = color,
                   .texture = std::make_shared<const std::string>("data:image/png;base64,AAAA")}});
  };
  Scene scene;
  for (const float red : {0.0F, 1.0F, 0.0F}) scene.world.add(BodyDef{.model = make({red, 0, 0})});
  const std::string text = write_scene(scene);
  EXPECT_THAT(text, testing::HasSubstr("model 2"));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("model 3")));
  EXPECT_EQ(text.find("base64"), text.rfind("base64"));
  EXPECT_EQ(write_scene(load_scene({"saved", text})), text);
  const auto refusal = [&](const std::string& change, const char* cause) {
    EXPECT_THAT(
        [&] {
          load_scene({"saved", text, {}, {change}});
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  refusal("models[0].surfaces[0].uv=[[0,0]]", "surfaces[0].uv: has 1 entries, but there are 3 vertices");
  refusal("models[0].surfaces[0].triangles=[[0,1,3]]", "there are only 3 vertices");
  refusal(R"(bodies[0].model="modle 1")", R"(Did you mean "model 1")");
  refusal(R"(textures[0].data="wood.png")", "must begin with");
}

}  // namespace
}  // namespace mulli::test
