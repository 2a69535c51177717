#include "scene/save.hpp"

#include <mulli/internal/replace_file.hpp>
#include "scene/load.hpp"

namespace mulli {

/// The text is opened before it replaces anything. No second set of checks could be sure to agree with the reader.
void scene::save_within(const Scene& scene, const std::filesystem::path& path, const Limits& limits) {
  const SceneSource source{.text = write_scene(scene)};
  try {
    load_within(source, limits);
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::string cause = message.substr(message.find(' ') + 1);  // without its line, in a text that nobody sees
    throw Error(path.string() + ": not saved, as it could not be opened again: " + cause);
  }
  internal::replace_file(path, source.text);
}

void save_scene(const Scene& scene, const std::filesystem::path& path) { scene::save_within(scene, path, {}); }

}  // namespace mulli
