#pragma once

#include <mulli/aggregate.hpp>
#include <mulli/link.hpp>
#include <mulli/particle.hpp>

#include "core/math.hpp"

#include <vector>

namespace mulli {

/// The particles and links of an aggregate, in its own axes.
struct Blueprint {
  struct LinkSpec {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    LinkDef def;  ///< without its ends
  };

  std::vector<ParticleDef> particles;
  std::vector<LinkSpec> links;
  std::vector<glm::uvec3> skin;  ///< anticlockwise from outside

  void add_particle(const vec3& position, float mass, float radius) {
    particles.push_back({.position = position, .mass = mass, .radius = radius});
  }

  [[nodiscard]] float distance(std::uint32_t a, std::uint32_t b) const {
    return static_cast<float>(glm::distance(particles[a].position, particles[b].position));
  }

  LinkDef& add_rod(std::uint32_t a, std::uint32_t b, float radius) {
    return links.emplace_back(LinkSpec{a, b, {.type = LinkType::Rod, .length = distance(a, b), .radius = radius}}).def;
  }

  LinkDef& add_spring(std::uint32_t a, std::uint32_t b, float length, float stiffness, float damping) {
    return links.emplace_back(LinkSpec{a, b, {.length = length, .stiffness = stiffness, .damping = damping}}).def;
  }
};

/// `def` must be valid. Throws Error for a jelly whose shape contains no cell.
Blueprint make_blueprint(const AggregateDef& def, bool planar);

Blueprint make_stick_figure(const AggregateDef& def);
Blueprint make_blob(const AggregateDef& def, bool ring);
Blueprint make_jelly(const AggregateDef& def);

inline constexpr std::uint32_t kRingParticles = 32;

}  // namespace mulli
