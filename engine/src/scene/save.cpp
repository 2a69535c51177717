#include "scene/save.hpp"

#include <mulli/internal/replace_file.hpp>
#include "platform/files.hpp"
#include "scene/load.hpp"

namespace mulli {
namespace {

namespace fs = std::filesystem;

/// Writes a text that cannot be loaded to NAME.refused. Returns the sentence to add to the error, whose cause is on
/// `line`.
std::string keep_refused(const fs::path& path, const std::string& text, const std::string& line) {
  if (!platform::is_replaced_whole(path)) return "";
  const fs::path kept = path.string() + ".refused";
  std::error_code ignored;
  const fs::file_status there = fs::symlink_status(kept, ignored);
  if (fs::exists(there) && (!fs::is_regular_file(there) || fs::equivalent(kept, path, ignored)))
    return ". Its text is not kept, as " + kept.string() + " is in the way";
  try {
    internal::replace_file(kept, text);
  } catch (const Error& error) {
    return std::string(". Its text is not kept either: ") + error.what();
  }
  return ". Its text is kept in " + kept.string() + (line.empty() ? "" : ", where that is on line " + line);
}

/// Loads the text before it replaces anything, because no second set of checks could be sure to agree with the reader.
void save_text(const SceneSource& source, const fs::path& path, const scene::Limits& limits) {
  try {
    load_run_within(source, limits);
  } catch (const Error& error) {
    const std::string message = error.what();  // as ":LINE: cause", since the source has no name
    const std::size_t space = message.find(' ');
    std::string line = message.substr(0, space);
    std::erase(line, ':');
    throw Error(path.string() + ": not saved, as it could not be opened again: " + message.substr(space + 1) +
                keep_refused(path, source.text, line));
  }
  internal::replace_file(path, source.text);
}

}  // namespace

void scene::save_within(const Scene& scene, const std::filesystem::path& path, const Limits& limits) {
  save_text({.text = write_scene(scene)}, path, limits);
}

std::string internal::save_run(const SavedRun& run, const std::filesystem::path& path) {
  SceneSource source{.text = write_run(run)};
  save_text(source, path, {});
  return std::move(source.text);
}

void save_scene(const Scene& scene, const std::filesystem::path& path) { scene::save_within(scene, path, {}); }

}  // namespace mulli
