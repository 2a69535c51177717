#pragma once

// Everything that changes a running scene is one of these values, so a list of them replays a run.

#include <mulli/scene.hpp>

#include <any>
#include <bitset>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace mulli::app {

/// Sets one field of each thing that has it. The value has the field's own type; an enumeration's is std::uint8_t.
struct SetField {
  std::vector<Thing> things;
  std::string key;
  std::any value;
};

/// The same for a field of WorldDef or SceneInfo.
struct SetSceneField {
  std::string key;
  std::any value;
};

/// Puts each body, particle, cloth or emitter at a place in the world, m.
struct Place {
  std::vector<Thing> things;
  std::vector<glm::dvec3> places;
};

struct AddScene {
  SceneSource source;
  glm::dvec3 offset{0};  ///< m
};

struct Remove {
  std::vector<Thing> things;
};

/// Changes the scene itself: it can be undone, and outlasts a restart.
using Edit = std::variant<SetField, SetSceneField, Place, AddScene, Remove>;

struct Grab {
  Target target;
  glm::dvec3 point{0};  ///< m
};

struct MoveGrab {
  glm::dvec3 goal{0};  ///< m
};

struct ReleaseGrab {};

/// By ControlKey.
using HeldKeys = std::bitset<64>;

/// Changes only this run.
using Play = std::variant<Grab, MoveGrab, ReleaseGrab, HeldKeys>;

using Action = std::variant<Edit, Play>;

struct StampedAction {
  std::uint64_t step = 0;  ///< the world's step count when it was applied
  Action action;
};

}  // namespace mulli::app
