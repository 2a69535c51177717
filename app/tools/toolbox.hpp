#pragma once

#include "tools/tool.hpp"

#include <memory>

namespace mulli::app {

class AddTool;

std::unique_ptr<Tool> make_grab_tool(Workspace& workspace);
std::unique_ptr<Tool> make_arrange_tool(Workspace& workspace);
/// The tool repeats the selection, or else the part that `add` has.
std::unique_ptr<Tool> make_repeat_tool(Workspace& workspace, const AddTool& add);
std::unique_ptr<Tool> make_connect_tool(Workspace& workspace);
std::unique_ptr<Tool> make_pin_tool(Workspace& workspace);
std::unique_ptr<Tool> make_sketch_tool(Workspace& workspace);
std::unique_ptr<Tool> make_draw_tool(Workspace& workspace);
std::unique_ptr<Tool> make_attach_tool(Workspace& workspace);
std::unique_ptr<Tool> make_shoot_tool(Workspace& workspace);
std::unique_ptr<Tool> make_explode_tool(Workspace& workspace);
std::unique_ptr<Tool> make_blow_tool(Workspace& workspace);
std::unique_ptr<Tool> make_pour_tool(Workspace& workspace);
std::unique_ptr<Tool> make_cut_tool(Workspace& workspace);

}  // namespace mulli::app
