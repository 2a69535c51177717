#include "draw/list/textures.hpp"

#include "platform/text.hpp"

#include <mulli/error.hpp>

#include <stb_image.h>
#include <stb_image_write.h>

namespace mulli::app {
namespace {

constexpr int kLargestTexture = 8192;  ///< pixels along a side

Texels decoded(std::string_view file) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto length = static_cast<int>(file.size());
  Texels texels;
  glm::ivec2& size = texels.size;
  if (stbi_info_from_memory(bytes, length, &size.x, &size.y, nullptr) != 0 &&
      std::max(size.x, size.y) > kLargestTexture)
    throw Error("it is over " + std::to_string(kLargestTexture) + " pixels across");
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, length, &size.x, &size.y, nullptr, 4), stbi_image_free);
  if (!pixels) throw Error("it is broken, or is not a PNG, JPEG, TGA or BMP picture");
  const auto* first = reinterpret_cast<const glm::u8vec4*>(pixels.get());
  texels.colors.assign(first, first + std::ptrdiff_t{size.x} * size.y);
  return texels;
}

std::string data_uri(const std::string& format, std::string_view file) {
  return "data:image/" + format + ";base64," + to_base64(file);
}

}  // namespace

std::string texture_from(std::string_view file) {
  const Texels texels = decoded(file);
  if (file.starts_with("\xFF\xD8")) return data_uri("jpeg", file);
  if (file.starts_with("\x89PNG")) return data_uri("png", file);
  std::string png;
  const auto append = [](void* out, void* bytes, int size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  stbi_write_png_to_func(append, &png, texels.size.x, texels.size.y, 4, texels.colors.data(), 0);
  return data_uri("png", png);
}

std::string file_of(const std::string& texture) { return from_base64(texture.c_str() + (texture.find(',') + 1)); }

std::shared_ptr<const Texels> texels_of(const std::string& texture) {
  try {
    return std::make_shared<const Texels>(decoded(file_of(texture)));
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace mulli::app
