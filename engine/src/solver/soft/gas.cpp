#include "solver/soft/gas.hpp"

#include "soft/aggregates/blueprint.hpp"

namespace mulli {

float blob_volume(const Aggregate& blob, const std::vector<vec3>& points, std::vector<vec3>& gradient) {
  gradient.assign(points.size(), vec3(0));
  const bool ring = points.size() == kRingParticles;
  float volume = 0;
  for (const glm::uvec3& corners : blob.skin) {
    const vec3 area = glm::cross(points[corners.y] - points[corners.x], points[corners.z] - points[corners.x]) / 2.0F;
    volume += ring ? area.z * blob.def.size : glm::dot(area, points[corners.x] - points[0]) / 3;
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 opposite = points[corners[(corner + 2) % 3]] - points[corners[(corner + 1) % 3]];
      gradient[corners[corner]] += ring ? glm::cross(vec3(0, 0, blob.def.size / 2), opposite) : area / 3.0F;
    }
  }
  return volume;
}

void Gas::prepare(const WorldState& state, const Batch& batch, BatchBodies& bodies) {
  blobs_.clear();
  members_.clear();
  state.aggregates.each([&](std::uint32_t slot) {
    const Aggregate& blob = state.aggregates[slot];
    if (blob.def.type != AggregateType::Blob) return;
    // A blob that has been cut into separate islands holds no gas.
    const auto is_here = [&](ParticleId id) {
      return !state.bodies[id.index].dynamic() || bodies.holds(batch, id.index);
    };
    if (!std::all_of(blob.def.particles.begin(), blob.def.particles.end(), is_here)) return;
    blobs_.push_back(&blob);
    const dvec3& origin = state.bodies[blob.def.particles[0].index].position;
    for (const ParticleId id : blob.def.particles)
      members_.push_back({bodies.index_of(state, id.index), state.bodies[id.index].position - origin});
  });
}

// The law p ∝ V⁻³ is far stiffer than a real gas. It lets a blob deform easily and still keep its volume.
void Gas::kick(BatchBodies& bodies, float time) {
  const Member* members = members_.data();
  for (const Aggregate* blob : blobs_) {
    points_.resize(blob->def.particles.size());
    for (std::size_t i = 0; i < points_.size(); ++i)
      points_[i] = members[i].start + bodies.states[members[i].index].travel;
    // The volume is clamped to 40% of the initial one, which bounds the pressure in a crushed or inverted blob.
    const float compression = blob->volume / std::max(blob_volume(*blob, points_, gradient_), 0.4F * blob->volume);
    const float pressure = blob->def.pressure * compression * compression * compression;
    for (std::size_t i = 0; i < points_.size(); ++i)
      bodies.apply_impulse(members[i].index, vec3(0), gradient_[i] * (pressure * time));
    members += points_.size();
  }
}

}  // namespace mulli
