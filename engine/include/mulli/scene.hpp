#pragma once

#include <mulli/display.hpp>
#include <mulli/rule.hpp>
#include <mulli/world.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mulli {

/// A handle of any kind.
using Thing = std::variant<BodyId, ParticleId, AggregateId, ClothId, HairId, JointId, LinkId, EmitterId, MatterId,
                           ThrusterId, ForceFieldId, GearId>;

struct CameraDef {
  glm::dvec3 eye{0, 3, 8};  ///< m
  glm::dvec3 target{0};     ///< m
  bool orthographic = false;

  friend bool operator==(const CameraDef&, const CameraDef&) = default;
};

/// A camera that is kept under a name.
struct ViewDef {
  std::string name;
  CameraDef camera;
};

/// Things that an editor treats as one. A group has no effect on the simulation.
struct GroupDef {
  std::string name;
  std::vector<Thing> members;
  bool hidden = false;
  bool locked = false;  ///< whether its members cannot be selected or dragged
};

/// A point of a ruler or a protractor.
struct GaugePointDef {
  glm::dvec3 position{0};   ///< in the world, or else from the centre of what it is on, in that thing's axes, m
  std::optional<Thing> on;  ///< a body, a particle or a cloth
  std::uint32_t point = 0;  ///< on a cloth, the index of its ClothPoint
};

/// A ruler has two points, and a protractor three, with the corner in the middle.
struct GaugeDef {
  std::vector<GaugePointDef> points;
};

// clang-format off
enum class ControlKey : std::uint8_t {
  Up, Down, Left, Right,
  A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
  Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
  Enter, Backspace, Insert, Home, End, PageUp, PageDown,
};
// clang-format on

/// What a key does for as long as it is held. A Runtime, from <mulli/runtime.hpp>, applies controls.
struct ControlDef {
  ControlKey key = ControlKey::Up;
  JointId joint;                     ///< null when the key drives none
  std::optional<float> motor_speed;  ///< each takes the place of the joint's own value
  std::optional<float> motor_force;
  std::optional<float> rest;
  glm::vec3 tilt{0};    ///< turns gravity about this vector by its length, rad
  ThrusterId thruster;  ///< fires while the control is active, even if it is not enabled
  EmitterId emitter;    ///< emits while the control is active, even if it is not enabled
  bool toggle = false;  ///< one press starts it and the next stops it
  BodyId character;     ///< walks and jumps while the control is active
  glm::vec3 walk{0};    ///< m/s; several active controls give the direction of their sum, at the highest speed
  bool jump = false;
  std::optional<float> target;  ///< each takes the place of the joint's own value
  std::optional<float> steer;
  std::optional<float> brake;
  LinkId link;            ///< a cable whose winch runs while the control is active
  float winch_speed = 0;  ///< takes the place of that cable's own value, m/s
};

/// One entry of a challenge's box.
struct AllowanceDef {
  std::string part;  ///< the name of a part of the scene, or "spring", "rod", "cable", "hinge", "slider" or "weld"
  int count = 1;
};

/// A task for whoever opens a scene in an editor. The scene's rules decide whether it is won or lost.
struct ChallengeDef {
  std::string goal;
  std::vector<AllowanceDef> box;
  bool locked = true;            ///< whether an editor allows nothing but placing what is in the box
  std::vector<GroupDef> placed;  ///< what has been taken from the box; each group is named after its entry
};

/// What a scene file holds besides the world.
struct SceneInfo {
  std::string name;
  std::string description;          ///< a caption that suggests what to try
  std::optional<CameraDef> camera;  ///< left out, the view frames the scene
  bool show_load = false;           ///< whether links and cloth are coloured by their tension
  std::vector<ControlDef> controls;
  std::string topic;   ///< the heading that a gallery lists it under
  float daylight = 1;  ///< from 0, a dark night, to 1
  OverlayDef overlays;
  std::vector<PlotDef> plots;
  std::optional<LessonDef> lesson;
  bool paused = false;   ///< whether a window opens it paused
  float time_scale = 1;  ///< simulated seconds for each real second, in a window
  Backdrop backdrop = Backdrop::Sky;
  std::vector<ViewDef> views;
  std::vector<GroupDef> groups;
  std::vector<GaugeDef> gauges;
  std::optional<Thing> follow;  ///< what the camera follows
  std::vector<VariableDef> variables;
  std::vector<RuleDef> rules;
  std::vector<PartDef> parts;
  std::optional<ChallengeDef> challenge;
  std::uint32_t seed = 0;  ///< of random() in formulas
  /// Set by Runtime::suspend and by loading a saved run. It is saved with the scene, and a new Runtime starts from it,
  /// as long as the world has not been stepped since.
  std::shared_ptr<const RuleState> rule_state;
};

struct Scene {
  SceneInfo info;
  World world = World();
};

/// The text of a scene, from a file or from anywhere else.
struct SceneSource {
  std::string name;  ///< begins each error message
  std::string text;
  /// Returns the content of a file that the scene names, or throws Error. If it is empty, the scene may name no file.
  std::function<std::string(const std::string& file)> read_file;
  /// Changes to make to the text as it is read, each as PATH=JSON, such as "bodies.ball.restitution=0.9".
  std::vector<std::string> overrides;
};

/// Reads a file. Files that the scene names are found beside it. Throws Error.
SceneSource read_scene_file(const std::filesystem::path& path);

/// Throws Error with a message of the form "name:line: key.path: cause".
Scene load_scene(const SceneSource& source);

/// Loads the starting state of a file that the sandbox saved in mid-run, where load_scene gives the saved moment. For
/// any other file the two are the same.
Scene load_scene_start(const SceneSource& source);

/// Reads a scene's info, except what refers to its things, without building its world. Throws as load_scene does.
SceneInfo load_scene_info(const SceneSource& source);

/// Adds another scene's things, with their controls, groups, rules and variables, moved by an offset (m). A name that
/// is taken gets a number. Returns the new things in the order they were read. Throws as load_scene does, and then
/// changes nothing.
std::vector<Thing> add_scene(Scene& scene, const SceneSource& source, const glm::dvec3& offset);

/// Returns the text of the scene as it is now, which names no other file. Loading the text and writing it again gives
/// the same bytes.
std::string write_scene(const Scene& scene);

/// Replaces the file atomically: if it throws Error, or the process is killed, the old file is intact.
void save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace mulli
