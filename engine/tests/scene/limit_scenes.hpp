#pragma once

#include "scene/scenes.hpp"

namespace mulli {

inline std::string list_of(const std::string& key, const std::string& entry, std::size_t count) {
  std::string list = '"' + key + "\": [";
  for (; count > 0; --count) list.append(entry).append(",");
  return list + "]";
}

inline SceneSource scene_with(const std::string& members) {
  return {"a.json", R"({"mulli": 1, )" + members + "}",
          [](const std::string&) { return "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3 4\n"; }};
}

inline constexpr const char* kHead = R"("bodies": [{"name": "head", "shape": {"type": "hull", "file": "a.obj"}}], )";

}  // namespace mulli
