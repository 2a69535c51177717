#include "platform/fonts.hpp"

#include <SDL.h>

#include <memory>

namespace mulli::app {

std::filesystem::path bundled_fonts() {
  const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetBasePath(), SDL_free);
  return std::filesystem::path(folder ? folder.get() : "") / "fonts";
}

}  // namespace mulli::app
