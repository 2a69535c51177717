#include "cli/export.hpp"

#include "cli/terminal.hpp"
#include "models/writing/glb_export.hpp"

#include <mulli/runtime.hpp>

namespace mulli::app {

void export_scene(Scene& scene, const ExportOptions& options) {
  GlbExport file(scene);
  for (const std::string& warning : file.warnings()) report("warning: " + warning);
  Runtime runtime;
  for (std::int64_t step = 1; step <= options.steps; ++step) {
    runtime.step(scene);
    report_rules(scene.world, runtime.rule_events());
    report_runaways(scene.world);
    if (step % options.every == 0 || step == options.steps) file.add_frame(scene.world);
  }
  file.save(options.output);
}

}  // namespace mulli::app
