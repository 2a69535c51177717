#include "tools/support/cloth_making.hpp"

#include "document/edit/shape_edits.hpp"
#include "draw/render_cache.hpp"
#include "tools/support/drawn_shapes.hpp"
#include "tools/support/pick_point.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <map>

namespace mulli::app {
namespace {

constexpr float kMassPerArea = 0.3F;  // of canvas, kg/m²

/// Returns a shape's own mesh, or else the skin that would be stretched round it.
Mesh surface_of_body(const BodyDef& body) {
  if (std::optional<Mesh> own = mesh_of(*body.shared_shape)) return *std::move(own);
  Hull all;
  for (const CompoundPart& part : internal::convex_pieces(body.shared_shape).parts) {
    for (const glm::vec3& point : std::get<Hull>(part.shape).points)
      all.points.push_back(part.position + part.rotation * point);
  }
  return triangulate(all);
}

float surface_area(const Mesh& mesh) {
  float area = 0;
  for (const glm::uvec3& at : mesh.triangles)
    area +=
        glm::length(glm::cross(mesh.vertices[at.y] - mesh.vertices[at.x], mesh.vertices[at.z] - mesh.vertices[at.x]));
  return area / 2;
}

/// Halves the longest edge of each triangle until none is longer than `longest` (m), by Rivara's bisection. Whether an
/// edge is halved depends on that edge alone, so the triangles on its two sides agree.
void bisect_edges(Mesh& mesh, float longest) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  for (std::size_t index = 0; index < mesh.triangles.size();) {
    const glm::uvec3 at = mesh.triangles[index];
    const auto first_edge = [&](const glm::uvec3& t) { return glm::distance(mesh.vertices[t.x], mesh.vertices[t.y]); };
    const glm::uvec3 turned = std::ranges::max({at, {at.y, at.z, at.x}, {at.z, at.x, at.y}}, {}, first_edge);
    if (first_edge(turned) <= longest) {
      ++index;
      continue;
    }
    const auto [middle, is_new] = middles.try_emplace(std::minmax(turned.x, turned.y), mesh.vertices.size());
    if (is_new) mesh.vertices.push_back((mesh.vertices[turned.x] + mesh.vertices[turned.y]) / 2.0F);
    mesh.triangles[index] = {turned.x, middle->second, turned.z};
    mesh.triangles.emplace_back(middle->second, turned.y, turned.z);
  }
}

/// The engine knows which meshes are closed once their seams are sewn, and refuses gas for any other.
bool holds_gas(const ClothDef& cloth) {
  try {
    World().add(cloth);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

ClothDef cloth_within(const std::vector<glm::vec2>& outline, const glm::mat3& axes) {
  constexpr float kCells = 25;  // along the longer edge
  const auto [left, right] = std::ranges::minmax(outline, {}, &glm::vec2::x);
  const auto [low, high] = std::ranges::minmax(outline, {}, &glm::vec2::y);
  const glm::vec2 corner(left.x, low.y);
  const glm::vec2 size = glm::vec2(right.x, high.y) - corner;
  ClothDef cloth{.origin = axes * glm::vec3(corner, 0),
                 .u = axes[0] * size.x,
                 .v = axes[1] * size.y,
                 .resolution = glm::max(glm::round(size * kCells / std::max(size.x, size.y)), 3.0F) + 1.0F};
  for (const glm::vec2& point : outline) cloth.outline.push_back(axes * glm::vec3(point - corner, 0));
  cloth.mass = rounded(kMassPerArea * std::abs(signed_area(outline)));
  return cloth;
}

ClothId turn_into_cloth(Document& document, BodyId body) {
  constexpr float kSquares = 400;  // about how many the surface is divided into
  const BodyDef def = document.world().get_shared(body);
  Mesh mesh = surface_of_body(def);
  const float area = surface_area(mesh);
  bisect_edges(mesh, 1.8F * std::sqrt(area / kSquares));
  for (glm::vec3& vertex : mesh.vertices) vertex = def.rotation * vertex;
  ClothDef cloth{.name = def.name,
                 .origin = def.position,
                 .mass = rounded(kMassPerArea * area),
                 .color = body_color(body, document.world().get(body)),
                 .vertices = std::move(mesh.vertices),
                 .triangles = std::move(mesh.triangles),
                 .gas = 1};
  if (!holds_gas(cloth)) cloth.gas = 0;
  ClothId made;
  document.edit_group("turn into cloth", [&] {
    document.edit(Remove{{body}});
    made = std::get<ClothId>(document.edit(Create{"", {cloth}}).front());
  });
  return made;
}

}  // namespace mulli::app
