#pragma once

#include <mulli/fields.hpp>
#include <mulli/scene.hpp>

#include "support/errors.hpp"

#include <gmock/gmock.h>

#include <string>

namespace mulli {

inline Scene load(const std::string& text) { return load_scene({"a.json", text}); }

inline std::string error_of(const SceneSource& source) {
  return error_from([&] { load_scene(source); });
}

template <class IdType>
auto first(const Scene& scene) {
  return scene.world.get(scene.world.all<IdType>().at(0));
}

/// Returns scenes that the release of format version 1 saved in mid-run. They must never be edited. The first has every
/// kind of thing with all its keys, and the second has the enumeration words and top-level keys that the first lacks.
/// The third has named shapes and a compound part with its own density and material, and the fourth has a given inertia
/// and locked axes. The fifth has materials, a character, sticky and one-way bodies, groups, gauges and views, and the
/// sixth the last backdrop. The seventh has gears, pulleys, conveyors, air and the joints of machines, the eighth the
/// shapes that are made from sizes, the ninth models and combine modes, the tenth rules and a challenge, and the
/// eleventh shaped cloths, a stiff rope and cut hair.
inline std::array<SceneSource, 11> version_1_files() {
  return {read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-words.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-shapes.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-mass-and-locks.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-presentation.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-white.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-machines.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-solids.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-models.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-rules.json"),
          read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-soft.json")};
}

}  // namespace mulli
