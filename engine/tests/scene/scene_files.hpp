#pragma once

#include "scene/scenes.hpp"
#include "scene/temporary_folder.hpp"

namespace mulli {

/// A fixture with a folder, an old file in it, and a scene to save.
class SceneFiles : public testing::Test {
 protected:
  std::filesystem::path scene_naming(const std::string& obj) const {
    return folder.write("a.json", R"({"mulli": 1, "bodies": [{"shape": {"type": "hull", "file": ")" + obj + "\"}}]}");
  }

  TemporaryFolder folder;
  std::filesystem::path file = folder.write("scène 공.json", "old");
  Scene scene = load_scene(version_1_files()[0]);
};

}  // namespace mulli
