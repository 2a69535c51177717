#pragma once

// Every change to an open scene is one of these values (the command pattern), so that a list of them can replay a run.

#include "document/edit/things.hpp"

#include <mulli/runtime.hpp>

#include <any>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace mulli::app {

/// Sets one field of each listed thing that has it. The value has the field's own type, or std::uint8_t for an
/// enumeration.
struct SetField {
  std::vector<Thing> things;
  std::string key;
  std::any value;
};

/// A new value for one field of one thing. The value is typed as in SetField.
struct FieldChange {
  Thing thing;
  std::string key;
  std::any value;
};

/// Sets many fields. Consecutive changes to the same thing are applied in one call of World::set.
struct SetFields {
  std::string label;  ///< for the Undo menu
  std::vector<FieldChange> changes;
};

/// Sets a field of WorldDef or SceneInfo. The value is typed as in SetField.
struct SetSceneField {
  std::string key;
  std::any value;
};

struct SetControls {
  std::vector<ControlDef> controls;
};

struct SetGroups {
  std::string label;  ///< for the Undo menu
  std::vector<GroupDef> groups;
};

/// Replaces the scene's variables, rules, parts and challenge.
struct SetRules {
  std::string label;  ///< for the Undo menu
  std::vector<VariableDef> variables;
  std::vector<RuleDef> rules;
  std::vector<PartDef> parts;
  std::optional<ChallengeDef> challenge;
};

/// Sets both the starting value and the present value of a variable.
struct SetVariable {
  std::string name;
  double value = 0;
};

/// Moves each body, particle, cloth or emitter to a position in world space, m.
struct SetPositions {
  std::vector<Thing> things;
  std::vector<glm::dvec3> positions;
};

struct AddScene {
  SceneSource source;
  glm::dvec3 offset{0};  ///< m
};

/// Adds things, whose definitions may refer to things that already exist.
struct Create {
  std::string label;  ///< for the Undo menu
  std::vector<Definition> definitions;
};

struct Remove {
  std::vector<Thing> things;
};

/// An edit changes the scene permanently: it can be undone, and it survives a restart.
using Edit = std::variant<SetField, SetFields, SetSceneField, SetControls, SetGroups, SetPositions, AddScene, Create,
                          Remove, SetRules, SetVariable>;

struct Grab {
  Target target;
  glm::dvec3 point{0};  ///< m
};

struct GrabHair {
  HairId hair;
  glm::dvec3 point{0};  ///< m
  float radius = 0;     ///< m
};

struct MoveGrab {
  glm::dvec3 goal{0};  ///< m
};

/// Releases the mouse grab and removes the tool's effector.
struct Release {};

/// Adds a thing to the current run only, such as a ball from the Shoot tool.
struct Spawn {
  Definition definition;
};

/// Sets the tool's effector: a temporary force field or emitter that follows the pointer. It replaces the previous one.
/// An explosion is removed after one step.
struct SetToolEffector {
  Definition definition;
};

struct Cut {
  struct Tear {
    ClothId cloth;
    std::vector<glm::ivec2> cells;
  };

  struct Trim {
    HairId hair;
    std::vector<float> remaining;  ///< as in HairDef
  };

  std::vector<LinkId> links;
  std::vector<Tear> tears;
  std::vector<Trim> trims;
};

/// Holds the button of a variable, which is 1 until the next of these. An empty name holds none.
struct HoldButton {
  std::string variable;
};

/// An interaction changes only the current run: a restart discards it. A KeySet gives the keys that are held from now
/// on.
using Interaction = std::variant<Grab, GrabHair, MoveGrab, Release, KeySet, Spawn, SetToolEffector, Cut, HoldButton>;

using Action = std::variant<Edit, Interaction>;

struct StampedAction {
  std::uint64_t step = 0;  ///< the world's step count when it was applied
  Action action;
};

}  // namespace mulli::app
