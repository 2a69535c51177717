#include "assets/presets.hpp"
#include "cli/export.hpp"
#include "cli/run.hpp"
#include "cli/schema.hpp"
#include "cli/shot.hpp"
#include "cli/terminal.hpp"
#include "models/reading/model_file.hpp"
#include "platform/signals.hpp"
#include "ui/sandbox.hpp"

#include <mulli/internal/printable.hpp>

#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>

namespace {

namespace fs = std::filesystem;
using namespace mulli;
using namespace mulli::app;

constexpr int kFailure = 1;
constexpr int kBadInput = 2;
constexpr std::int64_t kMaxSteps = 1'000'000'000;
constexpr int kLargestPicture = 8192;  ///< pixels
constexpr const char* kSceneHelp = "A scene file, a model (glTF, GLB, OBJ or STL), or a preset's name";

struct Arguments {
  std::string scene = "welcome";
  std::vector<std::string> overrides;
  RunOptions run;
  ShotOptions shot;
  ExportOptions model;
};

CLI::Validator whole_number(std::int64_t least, std::int64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || *end != '\0' || value < least || value > most) {
      return "expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) + ", found " +
             text;
    }
    text = std::to_string(value);  // CLI11 would read a leading zero as octal
    return "";
  };
  return {check, ""};
}

glm::ivec2 parse_size(const std::string& text) {
  glm::ivec2 size(0);
  const char* const last = text.data() + text.size();
  const char* at = std::from_chars(text.data(), last, size.x).ptr;
  if (*at == 'x' || *at == 'X') at = std::from_chars(at + 1, last, size.y).ptr;
  if (at == last && std::min(size.x, size.y) >= 1 && std::max(size.x, size.y) <= kLargestPicture) return size;
  throw CLI::ValidationError(
      "--size", "expected WIDTHxHEIGHT, each from 1 to " + std::to_string(kLargestPicture) + ", found " + text);
}

void describe_set(CLI::App& command, Arguments& arguments) {
  const auto add = [&arguments](const std::string& text) { arguments.overrides.push_back(text); };
  command.add_option("--set", "Change the scene as it is read, as in bodies.ball.restitution=0.9; may be repeated")
      ->each(add)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("PATH=JSON");
}

void describe_scene(CLI::App& command, Arguments& arguments) {
  command.add_option("SCENE", arguments.scene, kSceneHelp)->required();
  describe_set(command, arguments);
}

void describe_run(CLI::App& run, Arguments& arguments) {
  RunOptions& options = arguments.run;
  describe_scene(run, arguments);
  run.add_option("--steps", options.steps, "How many steps to take")->required()->transform(whole_number(0, kMaxSteps));
  run.add_option("--threads", options.threads, "Threads to use; one a core by default")
      ->transform(whole_number(0, 256));
  CLI::Option* trace =
      run.add_option("--trace", options.trace, "Write the states of named things to this file")->type_name("CSV");
  run.add_option("--every", options.every, "Trace only every so many steps")->transform(whole_number(1, kMaxSteps));
  run.add_flag("--spreadsheet", options.spreadsheet,
               "Start the traces with a byte-order mark, and put ' before a name like a formula")
      ->needs(trace);
  const auto add_hold = [&options](const std::string& text) {
    try {
      options.holds.push_back(parse_key_hold(text));
    } catch (const Error& error) {
      throw CLI::ValidationError(internal::printable(text + ": " + error.what()));
    }
  };
  run.add_option("--hold", "Hold a key between two times in seconds, as in right:0.5:2; may be repeated")
      ->each(add_hold)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("KEY[:FROM[:TO]]");
  run.add_option("--until", options.until, "Stop as soon as this formula is true")->type_name("FORMULA");
  CLI::Option* print = run.add_option("--print", options.printed,
                                      "Print a formula's last value in place of the summary; may be repeated")
                           ->allow_extra_args(false)
                           ->type_name("FORMULA");
  run.add_option("--trace-values", options.value_trace, "Write the printed formulas at every step to this file")
      ->needs(print)
      ->type_name("CSV");
  run.add_option("--save", options.save, "Save the final state to this scene file")->type_name("FILE");
}

void describe_shot(CLI::App& shot, Arguments& arguments) {
  ShotOptions& options = arguments.shot;
  describe_scene(shot, arguments);
  shot.add_option("--steps", options.steps, "How many steps to take first")->transform(whole_number(0, kMaxSteps));
  const auto set_size = [&options](const std::string& text) { options.size = parse_size(text); };
  shot.add_option_function<std::string>("--size", set_size, "In pixels; 1280x720 by default")->type_name("WxH");
  shot.add_flag("--contacts", options.contacts, "Draw the contacts");
  shot.add_option("--show", options.show, "Overlays to switch on, such as forces,velocity,trails")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  shot.add_option("--select", options.select, "A thing for arrows and trails to show; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  CLI::Option* frames = shot.add_option("--frames", options.frames, "Write so many pictures, numbered from 0")
                            ->transform(whole_number(1, kMaxSteps));
  shot.add_option("--every", options.every, "Steps between two frames")
      ->transform(whole_number(1, kMaxSteps))
      ->needs(frames);
  shot.add_option("-o,--output", options.output, "The picture to write")->required()->type_name("PNG");
}

void describe_export(CLI::App& command, Arguments& arguments) {
  ExportOptions& options = arguments.model;
  describe_scene(command, arguments);
  CLI::Option* steps = command.add_option("--steps", options.steps, "Add so many steps of the run as an animation")
                           ->transform(whole_number(0, kMaxSteps));
  command.add_option("--every", options.every, "Steps between two frames")
      ->transform(whole_number(1, kMaxSteps))
      ->needs(steps);
  command.add_option("-o,--output", options.output, "The model to write")->required()->type_name("GLB");
}

void describe_commands(CLI::App& program, Arguments& arguments) {
  program.set_version_flag("--version", "mulli " MULLI_VERSION, "Print the version and exit");
  program.require_subcommand(0, 1);
  program.add_option("SCENE", arguments.scene, "A scene file, a model or a preset's name, to open in the sandbox");
  describe_set(program, arguments);
  program.add_subcommand("list", "Print the presets' names");
  program.add_subcommand("schema", "Print the JSON Schema of scene files, for an editor");
  CLI::App& check = *program.add_subcommand("check", "Read a scene and report its first fault, without running it");
  describe_scene(check, arguments);
  describe_run(*program.add_subcommand("run", "Simulate with no window, and print a summary as JSON"), arguments);
  describe_shot(*program.add_subcommand("shot", "Simulate, then draw a picture or a series; needs no display"),
                arguments);
  describe_export(*program.add_subcommand("export", "Write the rigid bodies and joints as a GLB file"), arguments);
}

/// Returns whether two paths name the same file, which need not exist yet. A device never counts, because it can take
/// several outputs.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  if (a.empty() || b.empty() || fs::is_other(a, unknown)) return false;
  return fs::equivalent(a, b, unknown) || fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

/// Refuses outputs that would overwrite the scene file or each other.
void check_outputs(const NamedScene& named, const Arguments& arguments) {
  for (const std::string& output :
       {arguments.run.trace, arguments.run.value_trace, arguments.shot.output, arguments.model.output}) {
    if (same_file(named.file, output)) throw Error(output + ": this is the scene file itself");
  }
  if (is_model_file(named.file) && same_file(named.file, arguments.run.save))
    throw Error(arguments.run.save + ": this is the model itself");
  if (same_file(arguments.run.trace, arguments.run.save))
    throw Error(arguments.run.save + ": the trace and the saved scene need a file each");
  if (same_file(arguments.run.value_trace, arguments.run.trace) ||
      same_file(arguments.run.value_trace, arguments.run.save))
    throw Error(arguments.run.value_trace + ": the trace of the values needs a file of its own");
}

/// The scene of a model has no file, so that saving it never overwrites the model.
NamedScene scene_of_model(const fs::path& file) {
  ModelFile model = read_model_file(file);
  for (const std::string& warning : model.warnings) report("warning: " + file.string() + ": " + warning);
  return {scene_source_of(std::move(model), file)};
}

/// `run`, `shot` and `export` carry on from the saved moment, and count time from there. A saved result keeps the
/// file's start.
SavedRun load_for(const CLI::App& program, const Arguments& arguments, const SceneSource& source) {
  if (!program.got_subcommand("run") && !program.got_subcommand("shot") && !program.got_subcommand("export"))
    return load_run(source);
  if (arguments.run.save.empty()) return {load_scene(source)};
  SavedRun run = load_run(source);
  if (run.start) run.moment = load_scene(source);
  return run;
}

int execute(const CLI::App& program, const Arguments& arguments) {
  if (program.got_subcommand("list")) {
    for (const std::string& name : preset_names()) std::cout << name << '\n';
    return 0;
  }
  if (program.got_subcommand("schema")) {
    std::cout << scene_schema() << '\n';
    return 0;
  }
  NamedScene named;
  SavedRun run;
  Scene& scene = run.moment;
  std::optional<Workspace> staged;
  std::optional<WatchedFormulas> formulas;
  try {
    named = find_scene(arguments.scene);
    check_outputs(named, arguments);
    if (is_model_file(named.file)) named = scene_of_model(named.file);
    named.source.overrides = arguments.overrides;
    run = load_for(program, arguments, named.source);
    for (const std::string& problem : Display(scene).problems(scene.world))
      report("warning: " + named.source.name + ": " + problem);
    report_shells(scene.world);
    formulas.emplace(scene, arguments.run.until, arguments.run.printed);
    if (program.got_subcommand("shot")) staged = prepare_shot(std::exchange(scene, {}), arguments.shot);
  } catch (const Error& error) {
    report(error.what());
    return kBadInput;
  }
  if (program.got_subcommand("check")) {
    std::cout << internal::printable(named.source.name) << ": no faults\n";
  } else if (program.got_subcommand("run")) {
    std::cout << run_scene(run, arguments.run, formulas.value()) << '\n';
  } else if (program.got_subcommand("export")) {
    export_scene(scene, arguments.model);
  } else if (staged) {
    render_shots(*staged, arguments.shot);
  } else {
    run_sandbox(std::move(run), named);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  prepare_process();
  CLI::App program("Mulli, a 3-D physics sandbox", "mulli");
  Arguments arguments;
  describe_commands(program, arguments);
  try {
    program.parse(argc, argv);
    if (program.count("SCENE") > 0 && !program.get_subcommands().empty()) {
      throw CLI::ExtrasError(program.get_option("SCENE")->results());
    }
    const int status = execute(program, arguments);
    if (!std::cout.flush()) throw Error("cannot write to standard output");
    return status;
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kBadInput;
  } catch (const std::bad_alloc&) {
    report("there is not enough memory for this scene");
    return kFailure;
  } catch (const std::exception& error) {
    report(error.what());
    return kFailure;
  }
}
