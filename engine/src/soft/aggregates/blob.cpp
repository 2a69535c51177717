#include "soft/aggregates/blueprint.hpp"

#include <algorithm>
#include <map>

namespace mulli {
namespace {

/// The rest length of the skin's springs over their initial length. A skin that the gas has stretched this far is soft
/// enough to flow through a gap.
constexpr float kRestLengthRatio = 0.5F;
/// Each spring is critically damped. That is all that stops a blob from rocking on a floor, and the slow modes that
/// make it wobble are damped far less.
constexpr float kDampingRatio = 1;

/// A unit icosahedron, with a face for every three mutually adjacent vertices. Adjacent vertices have a dot product of
/// 1/√5 = 0.447, and all others a negative one.
Mesh icosahedron() {
  const float golden = (1 + std::sqrt(5.0F)) / 2;
  Mesh mesh;
  for (int index = 0; index < 12; ++index) {
    vec3 corner(0);
    corner[index % 3] = index / 3 % 2 == 0 ? 1 : -1;
    corner[(index + 1) % 3] = index < 6 ? golden : -golden;
    mesh.vertices.push_back(glm::normalize(corner));
  }
  const std::vector<vec3>& v = mesh.vertices;
  for (std::uint32_t index = 0; index < 12 * 12 * 12; ++index) {
    const glm::uvec3 at(index % 12, index / 12 % 12, index / 144);
    const bool near =
        glm::dot(v[at.x], v[at.y]) > 0.4F && glm::dot(v[at.y], v[at.z]) > 0.4F && glm::dot(v[at.z], v[at.x]) > 0.4F;
    if (near && at.x < at.y && at.x < at.z && glm::dot(v[at.x], glm::cross(v[at.y], v[at.z])) > 0.1F)
      mesh.triangles.push_back(at);
  }
  return mesh;
}

Mesh subdivided(const Mesh& sphere) {
  Mesh finer{sphere.vertices};
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  const auto middle = [&](std::uint32_t a, std::uint32_t b) {
    const auto [entry, is_new] = middles.try_emplace(std::minmax(a, b), finer.vertices.size());
    if (is_new) finer.vertices.push_back(glm::normalize(sphere.vertices[a] + sphere.vertices[b]));
    return entry->second;
  };
  for (const glm::uvec3& t : sphere.triangles) {
    const glm::uvec3 m{middle(t.x, t.y), middle(t.y, t.z), middle(t.z, t.x)};
    finer.triangles.insert(finer.triangles.end(), {{t.x, m.x, m.z}, {t.y, m.y, m.x}, {t.z, m.z, m.y}, m});
  }
  return finer;
}

/// Adds a spring that has this tension (N) at its present length. Its damping is 2ζ√(k·m/2), where m/2 is the reduced
/// mass of its two ends.
void add_taut_spring(Blueprint& blob, std::uint32_t a, std::uint32_t b, float tension) {
  const float length = blob.distance(a, b);
  const float stiffness = std::max(tension, 1e-3F) / ((1 - kRestLengthRatio) * length);
  const float damping = 2 * kDampingRatio * std::sqrt(stiffness * blob.particles[a].mass / 2);
  blob.add_spring(a, b, kRestLengthRatio * length, stiffness, damping).radius = 0.05F * length;
}

}  // namespace

// Laplace's law gives the tension that holds the pressure: pR for each metre of a ring's depth, and pR/2 for each
// metre across a sphere, which in a triangular net is √3 springs for each spring's length.
Blueprint make_blob(const AggregateDef& def, bool ring) {
  Blueprint blob;
  const float radius = def.size / 2;
  if (ring) {
    for (std::uint32_t index = 0; index < kRingParticles; ++index) {
      const vec2 direction(cos_sin(2 * glm::pi<double>() * index / kRingParticles));
      blob.add_particle(vec3(direction * radius, 0), def.mass / kRingParticles, 0.1F * radius);
      if (index >= 2) blob.skin.emplace_back(0, index - 1, index);
    }
    for (std::uint32_t index = 0; index < kRingParticles; ++index) {
      add_taut_spring(blob, index, (index + 1) % kRingParticles, def.pressure * radius * def.size);
    }
    return blob;
  }
  const Mesh sphere = subdivided(subdivided(icosahedron()));
  for (const vec3& direction : sphere.vertices) {
    blob.add_particle(direction * radius, def.mass / static_cast<float>(sphere.vertices.size()), 0.13F * radius);
  }
  blob.skin = sphere.triangles;
  for (const glm::uvec3& triangle : sphere.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint32_t a = triangle[corner];
      const std::uint32_t b = triangle[(corner + 1) % 3];
      if (a < b) add_taut_spring(blob, a, b, def.pressure * radius / 2 * blob.distance(a, b) / std::sqrt(3.0F));
    }
  }
  return blob;
}

}  // namespace mulli
