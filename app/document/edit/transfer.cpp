#include "document/edit/transfer.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/things.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

/// Returns a horizontal offset that puts `wanted` in free space. It searches ever wider rings around `near`, trying
/// left and right first.
glm::dvec3 free_offset(const World& world, const Bounds& wanted, const glm::dvec3& near) {
  constexpr int kRings = 64;
  std::vector<Bounds> taken;
  for (const Thing& thing : all_except_floors(world)) taken.push_back(bounds_of(world, thing));
  const glm::dvec3 size = wanted.size();
  const glm::dvec3 gap = glm::dvec3(1, 0, 1) * (0.1 * std::max({size.x, size.z, 0.1}));
  const glm::dvec3 to_near = (near - wanted.centre()) * glm::dvec3(1, 0, world.settings().planar ? 0 : 1);
  const int directions = world.settings().planar ? 2 : 8;
  double radius = 0;
  for (int ring = 0; ring < kRings; ++ring) {
    for (int turn = 0; turn < directions; ++turn) {
      constexpr std::array<double, 8> kEighths{0, 4, 1, 3, 2, 7, 5, 6};
      const double angle = kEighths.at(turn) * std::numbers::pi / 4;
      const glm::dvec3 offset = to_near + radius * glm::dvec3(std::cos(angle), 0, turn < 2 ? 0 : std::sin(angle));
      const Bounds spot{wanted.min + offset - gap, wanted.max + offset + gap};
      if (std::ranges::none_of(taken, [&](const Bounds& other) { return other.overlaps(spot); })) return offset;
    }
    radius = 1.15 * radius + 2 * gap.x;
  }
  return to_near;
}

/// Returns whether the engine removes this thing by itself when its bodies or particles are removed.
bool is_attached(const World& world, const Thing& thing) {
  return is_one_of<JointId, LinkId, AggregateId>(thing) || parent_body(world, thing);
}

double floor_height(const World& world) {
  double height = std::numeric_limits<double>::infinity();
  for (const Thing& floor : floors(world)) height = std::min(height, bounds_of(world, floor).max.y);
  return height;
}

/// Loads an OBJ file by way of a generated scene that refers to it. The user never sees that scene, so its key path is
/// stripped from any error.
Scene load_model(const std::filesystem::path& file, const std::string& shape) {
  const std::string bytes = read_scene_file(file).text;
  const std::string text =
      R"({"mulli": 1, "bodies": [{"type": "static", "shape": {"file": "OBJ", "type": ")" + shape + "\"}}]}";
  try {
    return load_scene({"", text, [&](const std::string&) { return std::string(bytes); }});
  } catch (const Error& error) {
    std::string cause = error.what();
    for (const std::string_view place : {"bodies[0]", "\"OBJ\""}) {
      if (const std::size_t at = cause.find(place); at != std::string::npos) cause.erase(0, cause.find(' ', at) + 1);
    }
    throw Error(file.string() + ": " + cause);
  }
}

}  // namespace

std::string copy_things(const Scene& scene, const std::set<Thing>& selection) {
  Scene copy = copy_scene(scene.world.snapshot(), {.controls = scene.info.controls});
  const std::vector<Thing> kept = with_particles(copy.world, selection);
  std::vector<Thing> others = all_things(copy.world);
  std::erase_if(others, [&](const Thing& thing) {
    return std::ranges::binary_search(kept, thing) || is_attached(copy.world, thing);
  });
  apply_edit(copy, Remove{others});
  return write_scene(copy);
}

SceneSource scene_from_obj(const std::filesystem::path& file, bool moves) {
  Scene scene = load_model(file, moves ? "hull" : "mesh");
  const BodyId id = scene.world.all<BodyId>().front();
  BodyDef body = scene.world.get(id);
  body.name = file.stem();
  body.type = moves ? BodyType::Dynamic : BodyType::Static;
  body.position.y = -bounds_of(body.shape).min.y;
  scene.world.set(id, body);
  return {file.filename(), write_scene(scene)};
}

AddScene add_nearby(const World& world, const SceneSource& source, const glm::dvec3& near) {
  Scene added = load_scene(source);
  const Bounds bounds = bounds_of(added.world, all_except_floors(added.world));
  glm::dvec3 offset(0);
  if (!bounds.empty()) {
    if (const double rise = floor_height(world) - floor_height(added.world); std::isfinite(rise)) {
      offset.y = rise;
      apply_edit(added, Remove{floors(added.world)});
    }
    offset += free_offset(world, {bounds.min + offset, bounds.max + offset}, near);
  }
  return {{.name = source.name, .text = write_scene(added)}, offset};
}

}  // namespace mulli::app
