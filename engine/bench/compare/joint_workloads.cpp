// Workloads of jointed mechanisms.
#include <mulli/scene.hpp>

#include "scenery.hpp"
#include "workloads.hpp"

#include <glm/gtc/quaternion.hpp>

#include <map>

namespace mulli::bench {
namespace {

constexpr glm::vec3 kZ{0, 0, 1};

glm::quat quarter_turn(const glm::vec3& axis) { return glm::angleAxis(glm::half_pi<float>(), axis); }

/// Adds a heavy trunk that lies along x, with a head and four limbs of two parts.
void add_doll(World& world, const glm::dvec3& centre) {
  const auto at = [&](double along, double aside) { return centre + glm::dvec3(along, 0, aside); };
  const BodyId trunk = world.add(BodyDef{.shape = Box{{0.6F, 0.22F, 0.42F}}, .position = centre, .mass = 36});
  const BodyId head = world.add(BodyDef{.shape = Sphere{0.1F}, .position = at(0.42, 0), .mass = 4});
  world.add(JointDef{.a = head, .b = trunk, .anchor = at(0.31, 0)});
  const auto add_part = [&](const glm::dvec3& position, float mass) {
    return world.add(
        BodyDef{.shape = Capsule{0.055F, 0.22F}, .position = position, .rotation = quarter_turn(kZ), .mass = mass});
  };
  for (const auto& [way, aside] : {std::pair{1, 0.18}, {1, -0.18}, {-1, 0.12}, {-1, -0.12}}) {
    const BodyId upper = add_part(at(0.48 * way, aside), 4);
    const BodyId lower = add_part(at(0.82 * way, aside), 2);
    world.add(JointDef{.a = upper, .b = trunk, .anchor = at(0.31 * way, aside)});
    world.add(JointDef{.type = JointType::Hinge, .a = lower, .b = upper, .anchor = at(0.65 * way, aside), .axis = kZ});
  }
}

/// Hangs a chain of copies of `link` from the world, each `pitch` further on. `end` takes the place of the last one.
void add_chain(World& world, const glm::dvec3& hook, const glm::dvec3& pitch, int count, const BodyDef& link,
               const BodyDef& end) {
  BodyId last;
  for (int index = 0; index < count; ++index) {
    const glm::dvec3 anchor = hook + pitch * static_cast<double>(index);
    BodyDef def = index + 1 < count ? link : end;
    def.position += anchor + pitch / 2.0;
    const BodyId body = world.add(def);
    world.add(JointDef{.a = body, .b = std::exchange(last, body), .anchor = anchor});
  }
}

}  // namespace

World dolls(double scale, unsigned seed) {
  Random random(seed);
  const int side = scaled(6, scale, 2);
  World world = with_bin(glm::vec2(2.2F * static_cast<float>(side) + 1), 60);
  for (int index = 0; index < 8 * side * side; ++index) {
    const glm::dvec3 offset{0.1F * random.unit(), 0.5F, 0.1F * random.unit()};
    add_doll(world, glm::dvec3(2.2, 0.6, 1.2) * in_layers(index, side) + offset);
  }
  return world;
}

World ragdolls(double scale, unsigned) {
  const World source = load_scene(read_scene_file(MULLI_SOURCE_DIR "/assets/scenes/ragdoll.json")).world;
  const std::vector<JointId> joints = source.all<JointId>();
  const int side = scaled(5, scale, 2);
  World world = with_bin(glm::vec2(static_cast<float>(side) + 0.2F), 20);
  for (int index = 0; index < 4 * side * side; ++index) {
    const glm::dvec3 shift =
        glm::dvec3(0.9, 1.9, 1) * in_layers(index, side) + glm::dvec3(0, 1.3, 0) - source.get(joints[0]).anchor;
    std::map<BodyId, BodyId> copies;
    for (const BodyId id : source.all<BodyId>()) {
      BodyDef def = source.get(id);
      def.name.clear();
      def.position += shift;
      if (def.type == BodyType::Dynamic) copies[id] = world.add(def);
    }
    for (const JointId id : joints) {
      JointDef def = source.get(id);
      def.name.clear();
      def.a = copies.at(def.a);
      def.b = copies.at(def.b);
      world.add(def);
    }
  }
  return world;
}

World wrecking(double scale, unsigned) {
  World world = with_floor();
  const int base = scaled(40, scale, 2);
  add_wall(world, base, {-0.25 * base, 0, 0.5}, 0.5F);
  add_chain(world, {0, 13, -1}, {0, 0, -0.5}, 21,
            {.shape = Capsule{0.08F, 0.3F}, .rotation = quarter_turn({1, 0, 0}), .mass = 5},
            {.shape = Sphere{1}, .position = {0, 0, -0.75}, .mass = 5000});
  return world;
}

World carts(double scale, unsigned) {
  constexpr glm::vec3 kVelocity{5, 0, 0};
  constexpr float kRadius = 0.35F;
  World world = with_floor(600);
  const int side = scaled(10, scale, 2);
  for (int index = 0; index < side * side; ++index) {
    const glm::dvec3 at = glm::dvec3(8, 0, 3) * in_layers(index, side);
    const BodyId cart = world.add(BodyDef{
        .shape = Box{{3, 0.4F, 1.4F}}, .position = at + glm::dvec3(0, 0.55, 0), .velocity = kVelocity, .mass = 600});
    for (int corner = 0; corner < 4; ++corner) {
      const glm::dvec3 hub = at + glm::dvec3(corner < 2 ? 1.1 : -1.1, kRadius, corner % 2 == 0 ? 0.85 : -0.85);
      const BodyId wheel = world.add(BodyDef{.shape = Cylinder{kRadius, 0.2F},
                                             .position = hub,
                                             .rotation = quarter_turn({1, 0, 0}),
                                             .velocity = kVelocity,
                                             .angular_velocity = kZ * (-kVelocity.x / kRadius),
                                             .mass = 15});
      world.add(JointDef{.type = JointType::Hinge, .a = wheel, .b = cart, .anchor = hub, .axis = kZ});
    }
  }
  return world;
}

World swings(double scale, unsigned) {
  World world({.sleep = false});
  const auto bead = [](float mass) { return BodyDef{.shape = Sphere{0.2F}, .mass = mass, .collide = false}; };
  for (int index = 0; index < scaled(100, scale, 1); ++index)
    add_chain(world, {0, 0, index}, {0.5, 0, 0}, 20, bead(1), bead(20));
  return world;
}

}  // namespace mulli::bench
