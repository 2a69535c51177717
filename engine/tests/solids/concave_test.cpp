#include "solids/models.hpp"

#include <mulli/scene.hpp>

namespace mulli::test {
namespace {

/// Gives each triangle vertices of its own, a little apart from its neighbours', and a random winding.
Mesh untidy(const Mesh& mesh, TestRng& rng) {
  Mesh soup;
  for (const glm::uvec3& triangle : mesh.triangles) {
    const auto first = static_cast<unsigned>(soup.vertices.size());
    for (int i = 0; i < 3; ++i) soup.vertices.push_back(mesh.vertices[triangle[i]] + rng.within(-1e-6F, 1e-6F));
    soup.triangles.push_back(first + (rng.integer(0, 1) == 0 ? glm::uvec3(0, 1, 2) : glm::uvec3(0, 2, 1)));
  }
  return soup;
}

Mesh block(const vec3& size, const vec3& centre = vec3(0)) {
  const std::array<vec2, 4> outline{
      vec2(size) / -2.0F, {size.x / 2, -size.y / 2}, vec2(size) / 2.0F, {-size.x / 2, size.y / 2}};
  Mesh mesh = internal::extruded(outline, size.z);
  for (vec3& vertex : mesh.vertices) vertex += centre;
  return mesh;
}

Mesh both(Mesh first, const Mesh& second, bool reversed = false) {
  const auto offset = static_cast<unsigned>(first.vertices.size());
  first.vertices.insert(first.vertices.end(), second.vertices.begin(), second.vertices.end());
  for (const glm::uvec3& t : second.triangles)
    first.triangles.push_back(offset + (reversed ? glm::uvec3(t.x, t.z, t.y) : t));
  return first;
}

TEST(MovingMesh, HasTheMassCentreAndInertiaOfItsSolidHoweverUntidyItIs) {
  for_seeds(6, [](TestRng& rng) {
    Stairs stairs{rng.within(0.5F, 2), rng.integer(2, 7)};
    Compound steps;
    for (int step = 1; step <= stairs.steps; ++step) {
      const vec3 size = stairs.size * vec3(1, step, stairs.steps) / static_cast<float>(stairs.steps);
      steps.parts.push_back(
          {Box{size},
           {size.x * (static_cast<float>(step) - 0.5F) - stairs.size.x / 2, (size.y - stairs.size.y) / 2, 0}});
    }
    World world;
    const BodyId reference = world.add(BodyDef{.shape = steps});
    for (const Shape& shape : {Shape(stairs), Shape(model_of(stairs)), Shape(untidy(model_of(stairs), rng))}) {
      const BodyId id = world.add(BodyDef{.shape = shape});
      EXPECT_NEAR(world.mass(id) / world.mass(reference), 1, 1e-4);
      EXPECT_LT(glm::distance(world.position(id), world.position(reference)), 1e-4);
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_LT(glm::distance(world.inertia(id)[axis], world.inertia(reference)[axis]), 1e-4F * world.mass(id));
    }
  });
}

TEST(MovingMesh, ACavityIsEmptyAndAnOpenMeshIsAShell) {
  EXPECT_NEAR(volume_of(both(block(vec3(2)), block(vec3(1)), true)), 7, 1e-5);
  EXPECT_NEAR(volume_of(both(block(vec3(2)), block(vec3(1), {5, 0, 0}), true)), 9, 1e-5);
  Mesh open = block(vec3(1));
  open.triangles.resize(10);
  const SharedShape shape(open);
  EXPECT_NEAR(internal::prepare_to_move(shape).shell, 0.01 * std::sqrt(3), 1e-6);
  EXPECT_NEAR(volume_of(open), 5 * 0.01 * std::sqrt(3), 1e-6);
  World world = sleepy_world();
  world.add(floor_def());
  world.add(
      BodyDef{.position = {0, 0.6, 0}, .rotation = glm::angleAxis(-kPi / 2, vec3(1, 0, 0)), .shared_shape = shape});
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.1F}, .position = {0, 2, 0}});
  run(world, 2);
  EXPECT_NEAR(world.position(ball).y, 0.1 + 0.01 * std::sqrt(3), 0.003);
}

// The triangles of a static body are the reference for the surface of a moving one.
TEST(MovingMesh, ItsPiecesAreTrueToItsSurface) {
  TestRng rng(1);
  for (const Shape& kind : {Shape(Cup{}), Shape(Ring{}), Shape(Arch{}), Shape(Stairs{}), Shape(Tube{})}) {
    Mesh mesh = model_of(kind);
    const quat turn = rng.rotation();
    for (vec3& vertex : mesh.vertices) vertex = turn * vertex;
    const SharedShape shape(mesh);
    World moving;
    World fixed;
    moving.add(BodyDef{.shared_shape = shape});
    fixed.add(BodyDef{.type = BodyType::Static, .shared_shape = shape});
    vec3 low(kUnlimited);
    vec3 high(-kUnlimited);
    for (const vec3& vertex : mesh.vertices) std::tie(low, high) = std::pair(min(low, vertex), max(high, vertex));
    EXPECT_LE(internal::prepare_to_move(shape).error, 0.004F * glm::distance(low, high)) << kind.index();
    const float error = 2 * internal::prepare_to_move(shape).error + 0.006F;
    int hits = 0;
    for (int i = 0; i < 400; ++i) {
      const vec3 from = rng.within(-0.7F, 0.7F);
      const Ray ray{from, rng.within(-1, 1)};
      if (!moving.overlap(Sphere{1e-3F}, from, kNoRotation).empty()) continue;
      for (const auto& [cast, other] : {std::pair(&moving, &fixed), {&fixed, &moving}}) {
        const std::optional<CastHit> hit = cast->cast_ray(ray);
        hits += hit ? 1 : 0;
        EXPECT_TRUE(!hit || !other->overlap(Sphere{error}, hit->point, kNoRotation).empty()) << kind.index();
      }
    }
    EXPECT_GT(hits, 40);
  }
}

TEST(MovingMesh, CupsNestAloneAndInALargeScene) {
  const Cup cup{0.22F, 0.12F, 0.2F, 0.01F};
  const double pitch = cup.wall * cup.height / (cup.radius - cup.foot_radius);
  const SharedShape model(model_of(cup));
  for (const bool large : {false, true}) {
    World world = make_world();
    large ? add_large_scene(world) : void(world.add(floor_def()));
    std::vector<BodyId> cups(3);
    for (std::size_t i = 0; i < cups.size(); ++i)
      cups[i] = world.add(BodyDef{
          .position = {0, 0.1 + 2 * pitch * static_cast<double>(i), 0}, .friction = 0.2F, .shared_shape = model});
    run(world, 1);
    EXPECT_NEAR(apart(world, cups[0], cups[2]) / (2 * pitch), 1, 0.06);
  }
}

TEST(MovingMesh, ACupHoldsParticlesGrainsAndWaterAndStopsClothAndHair) {
  const SharedShape model(model_of(Cup{0.4F, 0.3F, 0.7F, 0.05F}));
  for (const MatterType type : {MatterType::Grains, MatterType::Liquid}) {
    World world = make_world();
    world.add(floor_def());
    const BodyId cup = world.add(BodyDef{.position = {0, 0.55, 0}, .shared_shape = model});
    const ParticleId particle = world.add(ParticleDef{.position = {0, 0.8, 0}, .mass = 0.1F, .radius = 0.02F});
    const MatterId matter =
        world.add(MatterDef{.type = type, .position = {0, 0.5, 0}, .size = vec3(0.3F), .radius = 0.025F});
    const ClothId cloth = world.add(ClothDef{
        .origin = {-0.6, 1, -0.6}, .u = {1.2F, 0, 0}, .v = {0, 0, 1.2F}, .resolution = {24, 24}, .friction = 1});
    const HairId hair =
        world.add(HairDef{.body = cup, .strands = 30, .length = 0.15F, .crown = {1, 0, 0}, .spread = 0.2F});
    run(world, 1.5F);
    std::vector<dvec3> held = world.points(matter);
    held.push_back(world.position(particle));
    for (const dvec3& point : held) {
      EXPECT_GT(point.y, 0.05);
      EXPECT_LT(std::hypot(point.x, point.z), 0.35);
    }
    EXPECT_GT(std::ranges::max(world.points(cloth), {}, &dvec3::y).y, 0.69);
    for (const dvec3& point : world.points(hair)) EXPECT_GT(std::hypot(point.x, point.z), 0.29);
  }
}

TEST(MovingMesh, AChainOfRingsHoldsAHeavyOneWithNoJoints) {
  const Ring ring{0.1F, 0.04F};
  const double pitch = 2 * ring.radius - ring.thickness;
  for (const SharedShape& shape : {SharedShape(ring), SharedShape(model_of(ring))}) {
    World world = make_world();
    std::vector<BodyId> rings(8);
    for (int i = 0; i < 8; ++i) {
      rings[i] = world.add(BodyDef{.type = i == 0 ? BodyType::Static : BodyType::Dynamic,
                                   .position = {0, -0.98 * pitch * i, 0},
                                   .rotation = glm::angleAxis(kPi / 2, i % 2 == 0 ? kZ : vec3(1, 0, 0)),
                                   .velocity = i == 7 ? vec3(2, 0, 1) : vec3(0),
                                   .mass = i == 7 ? 30 : 1,
                                   .shared_shape = shape});
    }
    const auto widest = [&] {
      double most = 0;
      for (std::size_t i = 1; i < rings.size(); ++i) most = std::max(most, apart(world, rings[i - 1], rings[i]));
      return most;
    };
    EXPECT_NEAR(worst(world, 2, widest) / pitch, 1, 0.03);
  }
}

TEST(MovingMesh, ItKeepsItsPlaceWhenItIsFixedAndFreedAndIsPreparedOnce) {
  World world = make_world();
  const SharedShape shape(model_of(Arch{}));
  int reports = 0;
  EXPECT_THROW(internal::prepare_to_move(shape, [](float) { throw Error("stopped"); }), Error);
  const BodyId id = world.add(BodyDef{.position = {1, 2, 3}, .shared_shape = shape});
  internal::prepare_to_move(shape, [&](float) { ++reports; });
  EXPECT_EQ(reports, 0);
  for (const BodyType type : {BodyType::Static, BodyType::Kinematic, BodyType::Dynamic}) {
    BodyDef def = world.get(id);
    def.type = type;
    world.set(id, def);
    EXPECT_NEAR(world.cast_ray({{1, 9, 3}}).value().point.y, 2.6, 0.01);
  }
}

TEST(Solids, EachHasTheVolumeOfItsClosedForm) {
  const std::vector<std::pair<Shape, double>> cases{{Cone{0.5F, 2}, kPi * 0.25 * 2 / 3},
                                                    {Wedge{2, 3, 0.4F}, 2 * 3 * std::tan(0.4)},
                                                    {Ring{1, 0.4F}, 2 * kPi * kPi * 0.04},
                                                    {Tube{0.5F, 2, 0.1F}, kPi * (0.25 - 0.16) * 2},
                                                    {Cup{0.5F, 0.5F, 1, 0.1F}, kPi * (0.25 - 0.16 * 0.9)},
                                                    {Funnel{0.5F, 0.5F, 1, 0.01F}, kPi * (0.51 * 0.51 - 0.25) * 0.995},
                                                    {Arch{{2, 1, 0.5F}, 0.2F}, kPi / 2 * (1 - 0.64) * 0.5}};
  for (const auto& [shape, volume] : cases) EXPECT_NEAR(volume_of(shape) / volume, 1, 0.015) << shape.index();
}

TEST(Solids, AHeightFieldHasItsHeightsAndBadSizesAreNamed) {
  World world;
  world.add(BodyDef{.type = BodyType::Static, .shape = HeightField{{4, 2, 2}, {3, 2}, {0, 1, 3, 0, 1, 3}}});
  EXPECT_NEAR(world.cast_ray({{1, 9, 0.3}}).value().point.y, 4, 1e-5);
  const auto refusal = [](const std::string& shape) {
    return [text = R"({"mulli": 1, "bodies": [{"shape": )" + shape + "}]}"] { load_scene({"a", text}); };
  };
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT(refusal(R"({"type": "height_field", "heights": [1]})"),
              ThrowsMessage<Error>(HasSubstr("shape.heights: has 1")));
  EXPECT_THAT(refusal(R"({"type": "cup", "wall": 0.5})"),
              ThrowsMessage<Error>(HasSubstr("bodies[0].shape.wall: must be")));
  EXPECT_THAT(refusal(R"({"type": "mesh", "scale": 0})"),
              ThrowsMessage<Error>(HasSubstr("shape.scale: must be above")));
}

TEST(Solids, ASweptOrSpunOutlineObeysPappus) {
  const std::array<vec2, 4> square{{{-0.1F, -0.1F}, {0.1F, -0.1F}, {0.1F, 0.1F}, {-0.1F, 0.1F}}};
  const std::array<vec2, 4> hole{{{-0.05F, -0.05F}, {0.05F, -0.05F}, {0.05F, 0.05F}, {-0.05F, 0.05F}}};
  std::vector<vec3> arc;
  for (int i = 0; i <= 24; ++i) arc.emplace_back(cos_sin(0.05 * i), 0);
  EXPECT_NEAR(volume_of(internal::swept(square, {}, arc, kZ)), 0.04 * 1.2, 1e-4);
  EXPECT_NEAR(volume_of(internal::swept(square, hole, arc, kZ)), 0.03 * 1.2, 1e-4);
}

TEST(Solids, TheHalvesOfACutAddUpAndASubtractionLeavesTheRest) {
  for_seeds(8, [](TestRng& rng) {
    const SharedShape shape(rng.integer(0, 1) == 0 ? Shape(Stairs{}) : Shape(Box{rng.within(1, 2)}));
    const vec3 normal = rng.rotation() * kUp;
    const float offset = rng.between(-0.1F, 0.1F);
    const float sum = volume_of(internal::part_below(shape, normal, offset).value()) +
                      volume_of(internal::part_below(shape, -normal, -offset).value());
    EXPECT_NEAR(sum / volume_of(*shape), 1, 1e-3);
    const Shape left =
        internal::part_outside(SharedShape(Box{vec3(3)}), shape, rng.within(-0.1F, 0.1F), kNoRotation).value();
    EXPECT_NEAR(volume_of(left), 27 - volume_of(*shape), 0.02);
  });
  EXPECT_FALSE(internal::part_below(SharedShape(Sphere{}), kUp, -0.6F));
  EXPECT_FALSE(internal::part_outside(SharedShape(Sphere{}), SharedShape(Box{vec3(2)}), vec3(0), kNoRotation));
}

}  // namespace
}  // namespace mulli::test
