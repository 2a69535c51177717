#include "assets/presets.hpp"
#include "cli/run.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

using namespace mulli;
using namespace mulli::app;

constexpr int kFailure = 1;
constexpr int kBadInput = 2;
constexpr std::int64_t kMostSteps = 1'000'000'000;
constexpr const char* kSceneHelp = "A scene file, or a preset's name";

struct Arguments {
  std::string scene;
  RunOptions run;
};

void describe_commands(CLI::App& program, Arguments& arguments) {
  program.set_version_flag("--version", "mulli " MULLI_VERSION, "Print the version and exit");
  program.require_subcommand(0, 1);
  program.add_subcommand("list", "Print the presets' names");

  CLI::App& run = *program.add_subcommand("run", "Simulate with no window, and print a summary as JSON");
  run.add_option("SCENE", arguments.scene, kSceneHelp)->required();
  run.add_option("--steps", arguments.run.steps, "How many steps to take")
      ->required()
      ->check(CLI::Range(std::int64_t{0}, kMostSteps).description(""));
  run.add_option("--threads", arguments.run.threads, "Threads to use; one a core by default")
      ->check(CLI::Range(0, 256).description(""));
  run.add_option("--trace", arguments.run.trace, "Write the states of named things to this CSV file");
  run.add_option("--every", arguments.run.every, "Trace only every so many steps")
      ->check(CLI::Range(std::int64_t{1}, kMostSteps).description(""));
  run.add_option("--save", arguments.run.save, "Save the final state to this scene file");
}

int execute(const CLI::App& program, const Arguments& arguments) {
  if (program.got_subcommand("list")) {
    for (const std::string& name : preset_names()) std::cout << name << '\n';
    return 0;
  }
  Scene scene;
  try {
    scene = load_scene(find_scene(arguments.scene).source);
  } catch (const Error& error) {
    std::cerr << "mulli: " << error.what() << '\n';
    return kBadInput;
  }
  std::cout << run_scene(scene, arguments.run) << '\n';
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App program("Mulli, a 3-D physics sandbox", "mulli");
  Arguments arguments;
  describe_commands(program, arguments);
  try {
    program.parse(argc, argv);
    const int status = execute(program, arguments);
    if (!std::cout.flush()) throw Error("cannot write to standard output");
    return status;
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kBadInput;
  } catch (const std::exception& error) {
    std::cerr << "mulli: " << error.what() << '\n';
    return kFailure;
  }
}
