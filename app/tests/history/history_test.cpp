// Applies random edits, interactions and rewinds to a document. It links only the engine and the document, so that a
// sanitized build is cheap.

#include "document/document.hpp"
#include "document/edit/bounds.hpp"
#include "document/edit/field_edit.hpp"
#include "document/edit/transfer.hpp"
#include "document/edit/transform.hpp"
#include "document/selection_ops.hpp"

#include <gtest/gtest.h>
#include <glm/gtc/quaternion.hpp>

#include <map>
#include <random>

namespace mulli::app {
namespace {

constexpr const char* kScene = R"({"mulli": 1,
  "bodies": [
    {"name": "floor", "type": "static", "shape": {"type": "box", "size": [50, 1, 50]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0], "mass": 5},
    {"name": "ball", "shape": {"type": "sphere"}, "position": [3, 2, 0], "mass": 5},
    {"name": "wheel", "shape": {"type": "cylinder"}, "position": [-3, 3, 0], "mass": 5}],
  "particles": [{"name": "bob", "position": [1.5, 2, 0]}, {"name": "hook", "position": [1.5, 3, 0], "pinned": true}],
  "aggregates": [{"name": "frame", "type": "square", "position": [0, 1, 3]}],
  "cloths": [{"origin": [0, 3, -4], "resolution": [4, 4], "pins": [[0, 0]], "clips": [{"point": [3, 0], "body": "ball"}]}],
  "hair": [{"body": "ball", "strands": 4, "resolution": 4}],
  "joints": [{"name": "axle", "type": "hinge", "a": "wheel", "anchor": [-3, 3, 0]}],
  "links": [{"a": "bob", "b": "box"}, {"type": "rod", "a": "bob", "b": "hook", "break_force": 12}],
  "emitters": [{"name": "smoke", "body": "box", "rate": 20}],
  "matter": [{"position": [4, 0.3, 4], "size": [0.3, 0.3, 0.3], "radius": 0.07}],
  "thrusters": [{"name": "jet", "body": "box", "enabled": false}],
  "fields": [{"body": "wheel", "bodies": true}],
  "controls": [{"key": "up", "joint": "axle", "motor_speed": 2, "motor_force": 100},
               {"key": "down", "thruster": "jet", "emitter": "smoke", "toggle": true},
               {"key": "left", "tilt": [0, 0, 0.3]}]})";

class RandomEditor {
 public:
  RandomEditor(Document& document, unsigned seed) : document_(document), world_(document.world()), random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }

  /// Applies a random edit. Many are invalid and throw Error, as a user's would.
  void edit() {
    document_.end_gesture();
    switch (below(14)) {
      case 0: document_.edit(SetField{{any(), any()}, "friction", number(-0.1F, 1)}); break;
      case 1: document_.edit(Remove{{any()}}); break;
      case 2: document_.edit(add_nearby(world_, {"copy", copy_things(document_.scene(), some())}, place())); break;
      case 3: document_.edit(Create{"add", {BodyDef{.shape = Sphere{0.3F}, .position = place(), .mass = 3}}}); break;
      case 4:
        document_.edit(Create{"tie", {LinkDef{.type = static_cast<LinkType>(below(3)), .a = end(), .b = end()}}});
        break;
      case 5:
        document_.edit(Create{
            "join",
            {JointDef{
                .type = static_cast<JointType>(below(4)), .a = one<BodyId>(), .b = one<BodyId>(), .anchor = place()}}});
        break;
      case 6:
        document_.edit(transformed(
            world_, some(),
            {.translation = place() / 8.0, .rotation = glm::angleAxis(number(0, 1), glm::vec3(0, 1, 0))}, "move"));
        break;
      case 7: document_.edit(transformed(world_, {any()}, {.scale = glm::vec3(number(0.8F, 1.2F))}, "size")); break;
      case 8: weld(document_, {one<BodyId>(), one<BodyId>(), any()}); break;
      case 9: split(document_, one<BodyId>()); break;
      case 10: brace(document_, {one<ParticleId>(), one<ParticleId>(), one<AggregateId>()}); break;
      case 11: document_.edit(field_edit(world_, {one<JointId>()}, "b", one<BodyId>())); break;
      case 12: drag(); break;
      default: document_.edit(Create{"thrust", {ThrusterDef{.body = one<BodyId>(), .force = 20}}});
    }
  }

  void interact() {
    switch (below(7)) {
      case 0: {
        const BodyId body = one<BodyId>();
        document_.interact(Grab{body, world_.position(body)});
        document_.interact(MoveGrab{place()});
        break;
      }
      case 1: document_.interact(Release{}); break;
      case 2: document_.interact(KeySet(below(8))); break;
      case 3:
        document_.interact(Spawn{BodyDef{.shape = Sphere{0.2F}, .position = place(), .velocity = {0, -3, 0}}});
        break;
      case 4:
        document_.interact(
            SetToolEffector{ForceFieldDef{.type = below(2) == 0 ? ForceFieldType::Explosion : ForceFieldType::Wind,
                                          .position = place(),
                                          .strength = 2,
                                          .radius = 4,
                                          .bodies = true}});
        break;
      case 5:
        document_.interact(SetToolEffector{EmitterDef{.position = place(), .rate = 10, .pours = one<MatterId>()}});
        break;
      default: document_.interact(Cut{{one<LinkId>()}, {{one<ClothId>(), {{below(3), below(3)}}}}});
    }
  }

 private:
  /// Moves some things over enough frames that the gesture is merged when it ends.
  void drag() {
    const Scene before = copy_scene(world_.snapshot(), {});
    const std::set<Thing> things = some();
    try {
      for (int frame = 0; frame < 10; ++frame)
        document_.replace_gesture(transformed(before.world, things, {.translation = place() / 8.0}, "move"));
    } catch (const Error&) {
      document_.cancel_gesture();
      throw;
    }
    document_.end_gesture();
  }

  float number(float least, float most) { return least + (most - least) * static_cast<float>(below(1001)) / 1000; }
  glm::dvec3 place() { return {number(-4, 4), number(1, 4), number(-4, 4)}; }

  template <class Item>
  Item from(const std::vector<Item>& items) {
    if (items.empty()) throw Error("there is none");
    return items[below(items.size())];
  }

  template <class IdType>
  IdType one() {
    return from(only<IdType>(all_except_floors(world_)));
  }
  Thing any() { return from(all_except_floors(world_)); }
  std::set<Thing> some() { return {any(), any(), any()}; }
  LinkEnd end() { return below(2) == 0 ? LinkEnd(one<BodyId>()) : one<ParticleId>(); }

  Document& document_;
  const World& world_;
  std::mt19937 random_;
};

class RandomWork : public testing::TestWithParam<unsigned> {
 protected:
  [[nodiscard]] std::string text() const { return write_scene(document.scene()); }
  [[nodiscard]] std::uint64_t now() const { return document.timeline().now(); }

  void try_an_edit() {
    const std::string before = text();
    const std::uint64_t hash = document.world().hash();
    const std::uint64_t revision = document.revision();
    try {
      worker.edit();
    } catch (const Error&) {
      ASSERT_EQ(document.world().hash(), hash);
      return;
    }
    hashes.erase(hashes.lower_bound(now()), hashes.end());
    if (document.revision() == revision) return;
    ++edits;
    if (worker.below(3) > 0 || was_held) return;
    const std::string after = text();
    document.undo();
    ASSERT_EQ(document.world().hash(), hash);
    ASSERT_EQ(text(), before);
    document.redo();
    ASSERT_EQ(text(), after);
  }

  /// Checks that a step which was simulated before gives the same hash again.
  void check_hash() {
    const std::uint64_t hash = document.world().hash();
    ASSERT_EQ(hashes.try_emplace(now(), hash).first->second, hash) << "at step " << now();
  }

  void take_a_turn() {
    const Simulation& simulation = document.timeline().simulation();
    was_held = simulation.runtime().keys().any() || simulation.tool_effector() || document.world().grabbed_point();
    const std::size_t turn = worker.below(20);
    if (turn < 7) return try_an_edit();
    if (turn < 10) {
      hashes.erase(hashes.lower_bound(now()), hashes.end());
      try {
        worker.interact();
      } catch (const Error&) {
        return;  // the scene had no thing of the required kind
      }
    } else if (turn < 14) {
      for (std::size_t steps = worker.below(25); steps > 0; --steps, check_hash()) document.step();
    } else if (turn < 16) {
      document.seek(worker.below(document.timeline().last_step() + 1));
      check_hash();
    } else {
      if (turn == 16) document.undo();
      if (turn == 17) document.redo();
      if (turn == 18) worker.below(2) == 0 ? document.restart() : document.return_to_last_run();
      if (turn == 19) document.select(top_level_things(document.world(), all_things(document.world())));
      if (turn != 19) hashes.clear();
    }
  }

  Document document{load_scene({"scene", kScene})};
  RandomEditor worker{document, GetParam()};
  std::map<std::uint64_t, std::uint64_t> hashes;  ///< indexed by step
  bool was_held = false;                          ///< undo releases held input, so it then gives other bytes
  int edits = 0;
};

TEST_P(RandomWork, ReplaysExactlyAndIsAllUndone) {
  const std::string first = text();
  for (int turn = 0; turn < 200 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    take_a_turn();
    for (const Thing& thing : document.selection()) ASSERT_TRUE(contains(document.world(), thing));
  }
  EXPECT_GT(edits, 20);
  EXPECT_NO_THROW(load_scene({"now", text()}));
  document.restart();
  const std::string edited = text();
  EXPECT_EQ(write_scene(load_scene({"edited", edited})), edited);

  int undone = 0;
  for (; !document.undo_label().empty(); ++undone) document.undo();
  document.restart();
  EXPECT_EQ(text(), first);
  EXPECT_FALSE(document.modified());
  for (; undone > 0; --undone) document.redo();
  document.restart();
  EXPECT_EQ(text(), edited);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomWork, testing::Range(1U, 13U));

// Each thing is scaled and moved repeatedly, until the edit is refused.
TEST(ExtremeEdits, AreRefusedOrLeaveASceneThatOpensBeforeAndAfterSteps) {
  const std::vector<Transform> transforms{{.scale = glm::vec3(40)},
                                          {.scale = glm::vec3(0.025F)},
                                          {.scale = {1, 40, 1}},
                                          {.scale = {0.025F, 1, 1}},
                                          {.translation = {0, 9e6, 0}}};
  const Scene first = load_scene({"scene", kScene});
  int made = 0;
  for (const Thing& thing : top_level_things(first.world, all_things(first.world))) {
    for (const Transform& transform : transforms) {
      Document document(load_scene({"scene", kScene}));
      const auto opens = [&] { load_scene({label_of(first.world, thing), write_scene(document.scene())}); };
      for (int time = 0; time < 6; ++time, ++made) {
        try {
          document.edit(transformed(document.world(), {thing}, transform, "arrange"));
        } catch (const Error&) {
          break;
        }
        EXPECT_NO_THROW(opens());
      }
      for (int step = 0; step < 3; ++step) document.step();
      EXPECT_NO_THROW(opens());
      document.restart();
      EXPECT_NO_THROW(opens());
    }
  }
  EXPECT_GT(made, 100);
}

}  // namespace
}  // namespace mulli::app
