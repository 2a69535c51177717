#pragma once

// Everything that changes a running scene is one of these values, so a list of them replays a run.

#include "document/edit/things.hpp"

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

/// One field of one thing, with a value as in SetField.
struct FieldChange {
  Thing thing;
  std::string key;
  std::any value;
};

/// The changes of one thing that follow each other are made at once.
struct SetFields {
  std::string label;  ///< for the Undo menu
  std::vector<FieldChange> changes;
};

/// The same as SetField for a field of WorldDef or SceneInfo.
struct SetSceneField {
  std::string key;
  std::any value;
};

struct SetControls {
  std::vector<ControlDef> controls;
};

/// Puts each body, particle, cloth or emitter at a place in the world, m.
struct SetPositions {
  std::vector<Thing> things;
  std::vector<glm::dvec3> places;
};

struct AddScene {
  SceneSource source;
  glm::dvec3 offset{0};  ///< m
};

/// Adds things, which may refer to those that are there already.
struct Create {
  std::string label;  ///< for the Undo menu
  std::vector<Definition> definitions;
};

struct Remove {
  std::vector<Thing> things;
};

/// Changes the scene itself: it can be undone, and outlasts a restart.
using Edit = std::variant<SetField, SetFields, SetSceneField, SetControls, SetPositions, AddScene, Create, Remove>;

struct Grab {
  Target target;
  glm::dvec3 point{0};  ///< m
};

struct MoveGrab {
  glm::dvec3 goal{0};  ///< m
};

/// Lets go of what is grabbed or wielded.
struct Release {};

/// By ControlKey.
using HeldKeys = std::bitset<64>;

/// Adds a thing to this run, such as a ball that is shot.
struct Spawn {
  Definition definition;
};

/// Holds a force field or an emitter in the hand, in place of any other. An explosion is gone after its step.
struct SetToolEffector {
  Definition definition;
};

struct Cut {
  struct Tear {
    ClothId cloth;
    std::vector<glm::ivec2> cells;
  };

  std::vector<LinkId> links;
  std::vector<Tear> tears;
};

/// Changes only this run.
using Interaction = std::variant<Grab, MoveGrab, Release, HeldKeys, Spawn, SetToolEffector, Cut>;

using Action = std::variant<Edit, Interaction>;

struct StampedAction {
  std::uint64_t step = 0;  ///< the world's step count when it was applied
  Action action;
};

}  // namespace mulli::app
