// The smallest input for each kind of fault that the fuzzers have found.
#include "fuzz/targets.hpp"

#include <gtest/gtest.h>

namespace mulli::fuzz {
namespace {

/// Runs both fuzz targets on the scene that has these JSON members, and expects them to accept it.
void expect_accepted(const std::string& members) {
  const std::string scene = R"({"mulli": 1, )" + members + "}";
  EXPECT_NO_THROW(EXPECT_TRUE(read_target(scene))) << scene;
  EXPECT_NO_THROW(EXPECT_TRUE(step_target(scene))) << scene;
}

TEST(FuzzFindings, WhatTheEngineDerivesFromValidValuesOpensAgain) {
  expect_accepted(R"("bodies": [{"shape": {"type": "sphere", "radius": 2}, "angular_velocity": [0, 1e5, 0]}],
                  "hair": [{"body": {"body": 0}, "strands": 9}])");
  expect_accepted(
      R"("bodies": [{"shape": {"type": "compound", "parts": [{"shape": {"type": "box"}, "position": [0, 1e5, 0]}]},
                              "position": [9999999, 0, 0], "angular_velocity": [0, 0, 1]}])");
  expect_accepted(
      R"("bodies": [{"shape": {"type": "box"}, "position": [-3e7, 0, 0]}], "particles": [{"position": [3e7, 0, 0]}],
                  "joints": [{"a": {"body": 0}, "anchor": [3e7, 0, 0]}], "links": [{"a": {"body": 0}, "b": {"particle": 0}}],
                  "cloths": [{"resolution": [2, 2], "clips": [{"point": [0, 0], "body": {"body": 0}}]}])");
  expect_accepted(
      R"("world": {"planar": true}, "aggregates": [{"type": "web", "count": 9, "size": 1000, "position": [0, 0, 3e7]}])");
}

TEST(FuzzFindings, AParticleInsideARunawayIsNotThrownOutOfTheWorld) {
  expect_accepted(R"("aggregates": [{"type": "rope"}], "bodies": [
    {"shape": {"type": "box", "size": [3, 2, 2]}, "position": [0, -0.448, 0.45]},
    {"shape": {"type": "cylinder", "length": 0.165, "radius": 0.431}, "restitution": 0.444, "mass": 5530}])");
  expect_accepted(R"("particles": [{}], "thrusters": [{"body": {"body": 0}, "force": 1e15}],
                  "bodies": [{"shape": {"type": "box"}, "mass": 0.001, "position": [0, -0.5, 0]}])");
}

TEST(FuzzFindings, AGrainMayBePouredIntoTheSlotOfOneThatWasDrainedInTheSameStep) {
  expect_accepted(R"("matter": [{"type": "liquid", "size": [0.2, 0.2, 0.2], "cap": 100}], "emitters": [
    {"pours": {"matter": 0}, "rate": 0, "kill_zones": [{"type": "sphere"}]},
    {"pours": {"matter": 0}, "rate": 600, "position": [5, 0, 0]}])");
}

}  // namespace
}  // namespace mulli::fuzz
