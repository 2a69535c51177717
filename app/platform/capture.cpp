#include "platform/capture.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/replace_file.hpp>

#include <fmt/chrono.h>
#include <glad/gl.h>
#include <stb_image_write.h>

#include <ctime>
#include <system_error>

namespace mulli::app {

namespace fs = std::filesystem;

Pixels read_window(const glm::ivec2& size) {
  Pixels bytes(std::size_t{3} * size.x * size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
  return bytes;
}

void write_png(const fs::path& path, const glm::ivec2& size, const Pixels& pixels) {
  std::string png;
  const auto append = [](void* out, void* bytes, int count) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), count);
  };
  const int stride = 3 * size.x;
  const std::uint8_t* top_row = pixels.data() + pixels.size() - stride;
  if (stbi_write_png_to_func(append, &png, size.x, size.y, 3, top_row, -stride) == 0)
    throw Error(path.string() + ": there is not enough memory to pack the picture");
  internal::replace_file(path, png);
}

fs::path capture_path(UserFolder kind, const std::string& extension) {
  std::error_code ignored;
  const fs::path usual = user_folder(kind);
  const fs::path folder = fs::is_directory(usual, ignored) ? usual : fs::current_path(ignored);
  const std::time_t now = std::time(nullptr);
  const std::string stem = fmt::format("mulli-{:%Y%m%d-%H%M%S}", *std::localtime(&now));
  for (int number = 1;; ++number) {
    fs::path path = folder / (number == 1 ? stem + extension : fmt::format("{}-{}{}", stem, number, extension));
    if (!fs::exists(path, ignored)) return path;
  }
}

}  // namespace mulli::app
