#include "fuzz/input.hpp"

#include "scene/load.hpp"

#include <sstream>

namespace mulli::fuzz {
namespace {

constexpr std::string_view kObjMark = "\n#obj\n";
constexpr std::string_view kOverridesMark = "\n#set\n";

constexpr scene::Limits kLimits{.values = 20000,
                                .things = 400,
                                .systems = 6,
                                .obj_elements = 400,
                                .cloth_points = 400,
                                .hair_points = 600,
                                .root_searches = 10000,
                                .grains = 500,
                                .effect_particles = 3000};

/// Cuts `bytes` off at a marker, and returns what followed the marker.
std::string_view take_tail(std::string_view& bytes, std::string_view mark) {
  const std::size_t at = bytes.find(mark);
  if (at == bytes.npos) return {};
  const std::string_view tail = bytes.substr(at + mark.size());
  bytes = bytes.substr(0, at);
  return tail;
}

}  // namespace

Input::Input(std::string_view bytes) {
  overrides = take_tail(bytes, kOverridesMark);
  obj = take_tail(bytes, kObjMark);
  scene = bytes;
}

std::string Input::bytes() const {
  std::string all = scene;
  if (!obj.empty()) all.append(kObjMark).append(obj);
  if (!overrides.empty()) all.append(kOverridesMark).append(overrides);
  return all;
}

std::optional<Scene> Input::load() const {
  SceneSource source{"input", scene, [this](const std::string&) { return obj; }};
  std::istringstream lines(overrides);
  for (std::string line; std::getline(lines, line);) source.overrides.push_back(line);
  try {
    return scene::load_within(source, kLimits);
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(source.name)) return std::nullopt;
    throw std::logic_error(std::string("a refusal does not name its place: ") + error.what());
  }
}

}  // namespace mulli::fuzz
