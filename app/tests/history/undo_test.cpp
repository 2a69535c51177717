// The cost of editing and of undo, counted in copies of the world and in bytes.
#include "document/document.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

namespace mulli::app {
namespace {

constexpr const char* kBox = R"({"mulli": 1, "bodies": [{"shape": {"type": "box"}}]})";

Scene boxes_on_a_floor(int count) {
  Scene scene;
  scene.world.add(BodyDef{.type = BodyType::Static, .shape = Box{{1000, 1, 1000}}, .position = {0, -0.5, 0}});
  for (int i = 0; i < count; ++i) scene.world.add(BodyDef{.position = {2 * (i % 100), 0.5, 2 * (i / 100)}});
  return scene;
}

std::size_t heap_bytes() {
  const struct mallinfo2 heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::uint64_t copies(const Document& document) { return document.timeline().simulation().world_copies(); }

/// The parameter is the number of steps that are taken before the pause.
class PausedEditing : public testing::TestWithParam<int> {
 protected:
  void open(int boxes) {
    document = Document(boxes_on_a_floor(boxes));
    bodies = world().all<BodyId>();
    for (int step = 0; step < GetParam(); ++step) document.step();
  }

  [[nodiscard]] const World& world() const { return document.world(); }

  /// Makes one undo step, which cycles through four kinds of edit.
  void build(int number) {
    const BodyId body = bodies.at(1 + number);
    switch (number % 4) {
      case 0: document.edit(SetPositions{{body}, {{2 * number, 5, -4}}}); break;
      case 1: document.edit(AddScene{{"box", kBox}, {2 * number, 0.5, -8}}); break;
      case 2: document.edit(Remove{{body}}); break;
      default: document.edit(SetField{{body}, "velocity", glm::vec3(0, 1, 0)});
    }
    document.end_gesture();
  }

  Document document{Scene()};
  std::vector<BodyId> bodies;
};

TEST_P(PausedEditing, UndoIs256DeepAt10000BodiesAndEditsRarelyCopyTheWorld) {
  constexpr int kEdits = 300;
  open(10'000);
  const std::size_t heap_before = heap_bytes();
  const Snapshot one_copy = world().snapshot();
  const std::size_t heap_with_copy = heap_bytes();
  const std::uint64_t copies_before = copies(document);

  std::vector<std::uint64_t> hashes;
  for (int number = 0; number < kEdits; ++number) {
    hashes.push_back(world().hash());
    build(number);
  }
  // After a step the initial state has a chain of its own, in which each of the moves takes two edits. Each chain
  // starts with one copy.
  const std::size_t chains = GetParam() == 0 ? 1 : 2;
  const std::size_t deltas = chains * kEdits + (chains - 1) * kEdits / 4;
  const std::size_t allowed = deltas / VersionedScene::kMaxDeltas + chains;
  EXPECT_LE(copies(document) - copies_before, allowed);
  // The lists of the live worlds grow as well, by at most their own size and a broad phase.
  EXPECT_LE(heap_bytes() - heap_with_copy, (allowed + 3 * chains) * (heap_with_copy - heap_before));

  const std::uint64_t last = world().hash();
  int undone = 0;
  for (; !document.undo_label().empty(); ++undone) {
    document.undo();
    ASSERT_EQ(world().hash(), hashes.at(kEdits - 1 - undone)) << undone;
  }
  EXPECT_EQ(undone, 256);
  const std::uint64_t copies_before_redo = copies(document);
  for (; undone > 0; --undone) document.redo();
  EXPECT_EQ(world().hash(), last);
  EXPECT_LE(copies(document) - copies_before_redo, 256U / VersionedScene::kMaxDeltas);
}

TEST_P(PausedEditing, AReplayedStateRunsOnAndRestartsAsTheOriginalDoes) {
  const auto outcome = [&](int edits, int undos) {
    open(200);
    for (int number = 0; number < edits; ++number) build(number);
    for (int undo = 0; undo < undos; ++undo) document.undo();
    for (int step = 0; step < 30; ++step) document.step();
    const std::uint64_t run = world().hash();
    document.restart();
    return std::pair(run, write_scene(document.scene()));
  };
  EXPECT_TRUE(outcome(150, 50) == outcome(100, 0));
}

TEST_P(PausedEditing, LongDragsKeepNoSnapshotEach) {
  constexpr int kDrags = 40;
  open(1000);
  VersionMemory memory;
  for (int drag = 1; drag <= kDrags; ++drag) {
    const std::uint64_t before = copies(document);
    for (int frame = 1; frame <= 100; ++frame) {
      document.replace_gesture(SetPositions{{bodies[drag]}, {{2 * drag, 0.05 * frame, -4}}});
    }
    document.end_gesture();
    EXPECT_LE(copies(document) - before, 10U);
    memory.add(*document.timeline().simulation().checkpoint().scene);
  }
  EXPECT_LT(memory.bytes(), 2 * snapshot_bytes(world()));
  EXPECT_LE(document.timeline().actions().size(), std::size_t{kDrags});
  document.undo();
  EXPECT_NEAR(world().position(bodies[kDrags]).y, 0.5, 0.01);
  document.restart();
  EXPECT_EQ(world().position(bodies[kDrags - 1]), glm::dvec3(2 * (kDrags - 1), 5, -4));
}

TEST_P(PausedEditing, AGestureThatSetsDifferentThingsKeepsEveryEdit) {
  open(20);
  for (int number = 1; number <= 20; ++number) document.edit(SetField{{bodies[number]}, "friction", 0.25F});
  document.end_gesture();
  for (int number = 1; number <= 20; ++number) EXPECT_EQ(world().get(bodies[number]).friction, 0.25F);
}

TEST_P(PausedEditing, AnEditThatFailsHalfwayLeavesNoTrace) {
  open(20);
  for (int number = 0; number < 5; ++number) build(number);
  const std::string before = write_scene(document.scene());
  const char* half_valid = R"({"mulli": 1, "bodies": [{"shape": {"type": "box"}}], "joints": [{"a": "absent"}]})";
  EXPECT_THROW(document.edit(AddScene{{"bad", half_valid}}), Error);
  EXPECT_EQ(write_scene(document.scene()), before);
  build(5);
  document.undo();
  EXPECT_EQ(write_scene(document.scene()), before);
}

INSTANTIATE_TEST_SUITE_P(AtTheStartAndAfterSteps, PausedEditing, testing::Values(0, 3));

TEST(UndoStack, DropsTheOldestStepsToFitItsBudget) {
  Timeline timeline(boxes_on_a_floor(100));
  UndoStack stack;
  for (int step = 0; step < 40; ++step) {
    timeline.step();  // so that each state needs its own snapshot
    stack.push_back({std::to_string(step), timeline.state()});
  }
  trim_undo_stack(stack, 20 * snapshot_bytes(timeline.simulation().scene().world));
  EXPECT_NEAR(static_cast<double>(stack.size()), 19, 2);
  trim_undo_stack(stack, 0);
  ASSERT_EQ(stack.size(), kMinUndoSteps);
  EXPECT_EQ(stack.back().label, "39");
}

}  // namespace
}  // namespace mulli::app
