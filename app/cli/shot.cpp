#include "cli/shot.hpp"

#include "draw/overlays.hpp"
#include "draw/painter.hpp"
#include "platform/window.hpp"
#include "render/renderer.hpp"

#include <stb_image_write.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace mulli::app {
namespace {

void write_png(const std::string& path, const glm::ivec2& size, const std::vector<std::uint8_t>& rows_upward) {
  std::ofstream file(path, std::ios::binary);
  const auto append = [](void* out, void* bytes, int count) {
    static_cast<std::ofstream*>(out)->write(static_cast<const char*>(bytes), count);
  };
  const int stride = 3 * size.x;
  const std::uint8_t* top_row = rows_upward.data() + rows_upward.size() - stride;
  if (!file || stbi_write_png_to_func(append, &file, size.x, size.y, 3, top_row, -stride) == 0 || !file.flush()) {
    throw Error(path + ": cannot write the picture: " + std::generic_category().message(errno));
  }
}

}  // namespace

void shoot_scene(Scene scene, const ShotOptions& options) {
  const Window window(Window::Kind::Offscreen);
  for (std::int64_t step = 0; step < options.steps; ++step) scene.world.step();
  const View view(first_camera(scene), options.size);
  const Document document(std::move(scene));

  Painter painter;
  DrawList list = painter.paint(document, view, 1);
  if (options.contacts) paint_contacts(document.world().contacts(), painter.meshes(), list);
  Renderer renderer;
  renderer.draw(list, options.size);
  write_png(options.output, options.size, renderer.read());
}

}  // namespace mulli::app
