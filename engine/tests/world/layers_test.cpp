// Checks that the includes between folders point in one direction only.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace {

namespace fs = std::filesystem;
using Uses = std::map<std::string, std::set<std::string>>;

/// Returns, for each folder under `root`, the first path component of everything that its files include.
Uses read_includes(const fs::path& root) {
  Uses uses;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::path(MULLI_SOURCE_DIR) / root)) {
    const std::string folder = fs::relative(entry.path(), MULLI_SOURCE_DIR / root).begin()->string();
    std::ifstream file;
    if (entry.is_regular_file()) file.open(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("#include ")) uses[folder].insert(line.substr(10, line.find_first_of("/\">", 10) - 10));
    }
  }
  return uses;
}

TEST(Layers, AFolderOfTheEngineIncludesOnlyThoseBeforeIt) {
  const std::vector<std::string> order{"platform", "core",   "geometry", "collision", "dynamics",
                                       "effects",  "matter", "soft",     "state",     "solver",
                                       "step",     "api",    "inspect",  "scene",     "runtime"};
  const Uses uses = read_includes("engine/src");
  EXPECT_EQ(uses.size(), order.size());
  for (const auto& [folder, included] : uses) {
    const auto own = std::ranges::find(order, folder);
    ASSERT_NE(own, order.end()) << folder;
    for (auto later = own + 1; later != order.end(); ++later)
      EXPECT_FALSE(included.contains(*later)) << folder << " includes " << *later;
    for (const std::string& name : included)
      EXPECT_FALSE(name.starts_with("SDL") || name.starts_with("imgui") || name == "glad")
          << folder << " includes " << name;
  }
}

TEST(Layers, TheFoldersOfTheSandboxFormNoCycle) {
  Uses left = read_includes("app");
  ASSERT_GT(left.size(), 5U);
  for (std::size_t before = 0; before != left.size();) {
    before = left.size();
    std::erase_if(left, [&](const auto& entry) {
      return std::ranges::none_of(entry.second,
                                  [&](const std::string& name) { return name != entry.first && left.contains(name); });
    });
  }
  for (const auto& entry : left) ADD_FAILURE() << entry.first << " is in a cycle, or includes one";
}

}  // namespace
