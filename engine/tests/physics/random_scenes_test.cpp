// Passive scenes that a person could build, in a closed room. Nothing may gain energy, come apart or get out.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

class Room {
 public:
  World world = make_world();

  explicit Room(TestRng& rng) : rng_(rng), size_(rng.log_between(0.2F, 3)), half_(2.5F * size_) {
    for (int side = 0; side < 6; ++side) {
      const vec3 axis = mat3(1)[side % 3];
      world.add(BodyDef{.type = BodyType::Static,
                        .shape = Box{glm::mix(vec3(2.2F * half_), vec3(0.1F * half_), axis)},
                        .position = half_ * (kUp + axis * (side < 3 ? 1.05F : -1.05F))});
    }
  }

  /// Throws a body from one of eight places, each of which is clear of the others and of the mechanism.
  void throw_body(int place) {
    const vec3 corner = vec3(place & 1, place >> 1 & 1, place >> 2) * 2.0F - 1.0F;
    BodyDef def = random_body(size_ * rng_.log_between(0.1F, 1), half_ * (kUp + 0.6F * corner));
    def.velocity = (rng_.direction() - corner) * rng_.log_between(0.5F, 10);
    def.angular_velocity = rng_.within(-15, 15);
    world.add(def);
  }

  /// Adds a row of bodies with joints of any type between them. Either end may be held, which closes a loop.
  void add_mechanism() {
    const int count = rng_.integer(2, 6);
    const float pitch = 3 * size_ / static_cast<float>(count);
    const auto point = [&](float along) { return dvec3(pitch * along - 1.5F * size_, half_, 0); };
    BodyId last;
    for (int index = 0; index < count; ++index) {
      const BodyId body =
          world.add(random_body(pitch * rng_.between(0.25F, 0.55F), point(static_cast<float>(index) + 0.5F)));
      if (index > 0 || rng_.integer(0, 1) == 0) join(body, last, point(static_cast<float>(index)), pitch);
      last = body;
    }
    if (rng_.integer(0, 3) == 0) join(last, {}, point(static_cast<float>(count)), pitch);
  }

  /// Throws a chain of heavy balls and thin rods at the floor. Its joints and contacts then jam at nearly singular
  /// poses.
  void throw_chain() {
    const vec3 way = rng_.direction();
    const vec3 velocity = (rng_.direction() - kUp) * rng_.between(5, 15);
    const quat rotation = quat(kUp, way);
    dvec3 tip(half_ * kUp - way * size_);
    BodyId last;
    for (int index = 0; index < 4; ++index) {
      const float half = size_ * rng_.between(0.1F, 0.3F);
      BodyDef def{.shape = Sphere{half},
                  .position = tip + dvec3(way * half),
                  .rotation = rotation,
                  .velocity = velocity,
                  .density = rng_.log_between(200, 5000),
                  .restitution = rng_.between(0, 0.9F)};
      if (index == 1) def.shape = Capsule{0.1F * half, 1.8F * half};
      const BodyId body = world.add(def);
      if (last) world.add(JointDef{.type = JointType::Ball, .a = body, .b = last, .anchor = tip});
      tip += dvec3(way * (2 * half));
      last = body;
    }
  }

  void expect_passive() {
    const double start = totals(world).energy;
    double least = start;
    for (int step = 0; step < 150; ++step) {
      world.step();
      const double energy = totals(world).energy;
      ASSERT_LT(energy - least, 0.02 * start) << "step " << step;
      least = std::min(least, energy);
      ASSERT_TRUE(world.events().frozen.empty());
      for (const JointId joint : world.all<JointId>())
        ASSERT_LT(joint_gap(world, joint), 0.002 * size_) << "step " << step;
    }
    for (const BodyId body : world.all<BodyId>()) {
      if (world.get(body).type != BodyType::Dynamic) continue;
      EXPECT_LT(max_component(glm::abs(vec3(world.position(body)) - half_ * kUp)), half_);
    }
  }

 private:
  BodyDef random_body(float size, const dvec3& position) {
    return {.shape = all_shapes(size)[rng_.integer(0, 5)],
            .position = position,
            .rotation = rng_.rotation(),
            .density = rng_.log_between(50, 10000),
            .friction = rng_.between(0, 1),
            .restitution = 0.3F * static_cast<float>(std::max(rng_.integer(-1, 3), 0))};
  }

  void join(BodyId a, BodyId b, const dvec3& anchor, float size) {
    constexpr std::array kTypes{JointType::Ball, JointType::Hinge, JointType::Slider, JointType::Weld};
    JointDef def{.type = kTypes[rng_.integer(0, 3)], .a = a, .b = b, .anchor = anchor, .axis = rng_.direction()};
    if (def.type == JointType::Slider || (def.type != JointType::Weld && rng_.integer(0, 1) == 0)) {
      const float range = def.type == JointType::Slider ? size / 4 : 2;
      def.limits = Range{-range * rng_.between(0.1F, 1), range * rng_.between(0.1F, 1)};
      if (def.type == JointType::Ball) def.cone = rng_.between(0.3F, 1.5F);
    }
    world.add(def);
  }

  TestRng& rng_;
  float size_;  ///< of the largest body, m
  float half_;  ///< half the width of the room, m
};

TEST(RandomScenes, BodiesGainNoEnergyAndStayInside) {
  for_seeds(150, [](TestRng& rng) {
    Room room(rng);
    for (int place = rng.integer(1, 7); place >= 0; --place) room.throw_body(place);
    room.expect_passive();
  });
}

TEST(RandomScenes, MechanismsGainNoEnergyAndStayTogether) {
  for_seeds(100, [](TestRng& rng) {
    Room room(rng);
    room.add_mechanism();
    for (int count = rng.integer(0, 2); count > 0; --count) room.throw_body(2 + 4 * (count - 1) + rng.integer(0, 1));
    room.expect_passive();
  });
}

TEST(RandomScenes, ChainsThatHitTheFloorGainNoEnergy) {
  for_seeds(100, [](TestRng& rng) {
    Room room(rng);
    room.throw_chain();
    room.expect_passive();
  });
}

}  // namespace
}  // namespace mulli::test
