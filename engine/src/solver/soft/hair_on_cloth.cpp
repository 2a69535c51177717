#include "solver/soft/hair_on_cloth.hpp"

#include "soft/nearest.hpp"

namespace mulli {
namespace {

/// The fraction of an overlap that one sub-step removes (the Baumgarte factor).
constexpr float kRecovery = 0.2F;

mat3 corners_of(const VectorArray& array, const glm::uvec3& vertices) {
  return {array[vertices.x], array[vertices.y], array[vertices.z]};
}

std::uint32_t strand_at(const Hair& hair, std::uint32_t vertex) {
  return vertex / (kStrandsPerBlock * hair.segments()) * kStrandsPerBlock + vertex % kStrandsPerBlock;
}

}  // namespace

void HairOnCloth::list_balls(const HairClothPair& pair, const BatchBodies& bodies, float dt) {
  const Hair& hair = *pair.hair;
  const Cloth& cloth = *pair.cloth;
  balls_.clear();
  const Aabb near_cloth = grown(cloth.bounds, cloth.spacing() + (cloth.speed + hair.speed) * dt);
  Aabb near_hair{vec3(kHuge), vec3(-kHuge)};
  for (std::uint32_t vertex = 0; vertex < hair.tension.size(); ++vertex) {
    if (strand_at(hair, vertex) >= hair.strands()) continue;
    const vec3 point = pair.point(bodies, strand_at(hair, vertex), vertex);
    if (!overlaps(near_cloth, {point, point})) continue;
    const vec3 half_way = hair.velocity[vertex] * (dt / 2);
    balls_.push_back({point + half_way, glm::length(half_way) + cloth.thickness(), vertex});
    near_hair = merged(near_hair, grown({point, point}, 2 * balls_.back().radius));
  }
  cloth.each_point([&](std::uint32_t vertex) {
    if (cloth.topology->cells[vertex] == 0) return;
    const vec3 half_way = cloth.velocity[vertex] * (dt / 2);
    const vec3 centre = (cloth.position[vertex] + cloth.position[vertex + cloth.stride + 1]) / 2.0F + half_way;
    const float radius = 0.8F * cloth.spacing() + glm::length(half_way);
    if (overlaps(near_hair, grown({centre, centre}, radius)))
      balls_.push_back({centre, radius, count_of(hair.tension) + vertex});
  });
}

void HairOnCloth::find_contacts(std::uint32_t index, const BatchBodies& bodies, float dt, ThreadPool& pool) {
  const HairClothPair& pair = pairs_[index];
  const Hair& hair = *pair.hair;
  const Cloth& cloth = *pair.cloth;
  const std::uint32_t first_cell = count_of(hair.tension);
  const float overhang = 0.15F * cloth.spacing();
  const auto add_contacts = [&](std::uint32_t vertex, std::uint32_t cell, std::vector<PointContact>& contacts) {
    const vec3 point = pair.point(bodies, strand_at(hair, vertex), vertex);
    const vec3 travel = (hair.velocity[vertex] - cloth.velocity[cell]) * dt;
    for (const glm::uvec3& vertices : cloth.triangles_of(cell)) {
      const mat3 corners = corners_of(cloth.position, vertices);
      vec3 normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
      if (glm::dot(normal, point - corners[0]) < 0) normal = -normal;
      const vec3 half_way = point + travel / 2.0F;
      const vec3 weights = nearest_on_triangle(corners, half_way);
      const vec3 beside = half_way - corners * weights;
      if (normal == vec3(0) || length_squared(beside - normal * glm::dot(beside, normal)) > square(overhang)) continue;
      contacts.push_back({index, strand_at(hair, vertex), vertex, vertices, weights, normal});
    }
  };
  list_balls(pair, bodies, dt);
  grid_.build(balls_);
  const std::vector<GridBall>& sorted = grid_.sorted();
  found_.collect_ranges(pool, 0, count_of(sorted), 256,
                        [&](std::uint32_t begin, std::uint32_t end, auto& contacts, int) {
                          grid_.each_overlap(grid_.own(begin, end), [&](std::uint32_t ball, std::uint32_t other) {
                            const auto [low, high] = std::minmax(sorted[ball].item, sorted[other].item);
                            if (low < first_cell && high >= first_cell) add_contacts(low, high - first_cell, contacts);
                          });
                        });
  found_.append_to(contacts_);
}

void HairOnCloth::prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, ThreadPool& pool) {
  pairs_.clear();
  contacts_.clear();
  for (const std::uint32_t slot : batch.hairs) {
    Hair& hair = state.hairs[slot];
    const Body& body = state.bodies[hair.def.body.index];
    for (const std::uint32_t cloth : hair.cloths) {
      const std::uint32_t index = bodies.index_of(state, hair.def.body.index);
      pairs_.push_back(
          {&hair, &state.cloths[cloth], index, body.position - state.cloths[cloth].origin, frame_of(body, index)});
      find_contacts(count_of(pairs_) - 1, bodies, state.dt(), pool);
    }
  }
}

void HairOnCloth::solve(const BatchBodies& bodies, float h) const {
  for (const PointContact& contact : contacts_) {
    const HairClothPair& pair = pairs_[contact.pair];
    Hair& hair = *pair.hair;
    Cloth& cloth = *pair.cloth;
    const glm::uvec3& at = contact.corners;
    const vec3 apart =
        pair.point(bodies, contact.strand, contact.vertex) - corners_of(cloth.position, at) * contact.weights;
    const float gap = glm::dot(apart, contact.normal) - cloth.thickness();
    const vec3 velocity = hair.velocity[contact.vertex] - corners_of(cloth.velocity, at) * contact.weights;
    const float closing = -glm::dot(velocity, contact.normal) - (gap > 0 ? gap : kRecovery * gap) / h;
    if (closing <= 0) continue;
    const vec3 shares =
        contact.weights * vec3(cloth.inverse_mass[at.x], cloth.inverse_mass[at.y], cloth.inverse_mass[at.z]);
    const vec3 impulse =
        contact_move(velocity, contact.normal, closing, std::sqrt(hair.def.friction * cloth.def.friction)) /
        (1 / hair.point_mass() + glm::dot(shares, contact.weights));
    hair.velocity.add(contact.vertex, impulse / hair.point_mass());
    for (int corner = 0; corner < 3; ++corner) cloth.velocity.add(at[corner], -impulse * shares[corner]);
  }
}

}  // namespace mulli
