// Prints each preset's hash after so many steps, so that builds for different systems can be compared.
// usage: preset_hashes FOLDER STEPS
#include <mulli/runtime.hpp>
#include <mulli/scene.hpp>

#include <fmt/core.h>

#include <set>

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: preset_hashes FOLDER STEPS\n");
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") names.insert(entry.path().filename().string());
  }
  for (const std::string& name : names) {
    mulli::Scene scene = mulli::load_scene(mulli::read_scene_file(folder / name));
    mulli::Runtime runtime;
    for (int left = std::stoi(argv[2]); left > 0; --left) runtime.step(scene);
    fmt::print("{} {:016x}\n", name, scene.world.hash());
    std::fflush(stdout);  // an emulator takes minutes
  }
}
