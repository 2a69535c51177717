#pragma once

#include <mulli/world.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mulli {

/// A handle of any kind.
using Thing = std::variant<BodyId, ParticleId, AggregateId, ClothId, HairId, JointId, LinkId, EmitterId, MatterId>;

struct CameraDef {
  glm::dvec3 eye{0, 3, 8};  ///< m
  glm::dvec3 target{0};     ///< m
};

enum class ControlKey : std::uint8_t { Up, Down, Left, Right };

/// What an arrow key does for as long as it is held. The engine only keeps controls; the sandbox acts on them.
struct ControlDef {
  ControlKey key = ControlKey::Up;
  JointId joint;                     ///< null when the key only tilts
  std::optional<float> motor_speed;  ///< each takes the place of the joint's own value
  std::optional<float> motor_force;
  std::optional<float> rest;
  glm::vec3 tilt{0};  ///< turns gravity about this vector by its length, rad
};

/// What a scene file holds besides the world.
struct SceneInfo {
  std::string name;
  std::string description;          ///< what to try
  std::optional<CameraDef> camera;  ///< left out, the view frames the scene
  bool show_load = false;           ///< whether links are coloured by their tension
  std::vector<ControlDef> controls;
};

struct Scene {
  SceneInfo info;
  World world = World();
};

/// The text of a scene, from a file or from anywhere else.
struct SceneSource {
  std::string name;  ///< begins each error message
  std::string text;
  /// Gives the content of a file that the scene names, or throws Error. Left empty, the scene may name none.
  std::function<std::string(const std::string& file)> read_file;
};

/// Reads a file. Files that the scene names are found beside it. Throws Error.
SceneSource read_scene_file(const std::filesystem::path& path);

/// Throws Error with a message of the form "name:line: key.path: cause".
Scene load_scene(const SceneSource& source);

/// Adds another scene's things, and the controls of its joints, moved by an offset (m). A name that is taken gets a
/// number. Returns the new things in the order they were read. Throws as load_scene does, and then changes nothing.
std::vector<Thing> add_scene(Scene& scene, const SceneSource& source, const glm::dvec3& offset);

/// The scene as it is now, naming no other file. Loading the text and writing it again gives the same bytes.
std::string write_scene(const Scene& scene);

/// Replaces the file in one step: when it throws Error, or is killed, the old file is whole.
void save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace mulli
