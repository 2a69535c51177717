#include "solver/soft/hair_on_cloth.hpp"

#include "soft/nearest.hpp"

namespace mulli {
namespace {

/// The share of an overlap that a sub-step undoes.
constexpr float kRecovery = 0.2F;

mat3 corners_of(const VectorArray& array, const glm::uvec3& places) {
  return {array[places.x], array[places.y], array[places.z]};
}

std::uint32_t strand_at(const Hair& hair, std::uint32_t place) {
  return place / (kTuft * hair.segments()) * kTuft + place % kTuft;
}

}  // namespace

void HairOnCloth::list_balls(const Meeting& meeting, const BatchBodies& bodies, float dt) {
  const Hair& hair = *meeting.hair;
  const Cloth& cloth = *meeting.cloth;
  balls_.clear();
  const Aabb near_cloth = grown(cloth.bounds, cloth.spacing() + (cloth.speed + hair.speed) * dt);
  Aabb near_hair{vec3(kHuge), vec3(-kHuge)};
  for (std::uint32_t place = 0; place < hair.tension.size(); ++place) {
    if (strand_at(hair, place) >= hair.strands()) continue;
    const vec3 point = meeting.point(bodies, strand_at(hair, place), place);
    if (!overlaps(near_cloth, {point, point})) continue;
    const vec3 half_way = hair.velocity[place] * (dt / 2);
    balls_.push_back({point + half_way, glm::length(half_way) + cloth.thickness(), place});
    near_hair = merged(near_hair, grown({point, point}, 2 * balls_.back().radius));
  }
  cloth.each_point([&](std::uint32_t place) {
    if (cloth.woven->cells[place] == 0) return;
    const vec3 half_way = cloth.velocity[place] * (dt / 2);
    const vec3 centre = (cloth.position[place] + cloth.position[place + cloth.stride + 1]) / 2.0F + half_way;
    const float radius = 0.8F * cloth.spacing() + glm::length(half_way);
    if (overlaps(near_hair, grown({centre, centre}, radius)))
      balls_.push_back({centre, radius, count_of(hair.tension) + place});
  });
}

void HairOnCloth::find_touches(std::uint32_t index, const BatchBodies& bodies, float dt, ThreadPool& pool) {
  const Meeting& meeting = meetings_[index];
  const Hair& hair = *meeting.hair;
  const Cloth& cloth = *meeting.cloth;
  const std::uint32_t first_cell = count_of(hair.tension);
  const float overhang = 0.15F * cloth.spacing();
  const auto meet = [&](std::uint32_t place, std::uint32_t cell, std::vector<Touch>& touches) {
    const vec3 point = meeting.point(bodies, strand_at(hair, place), place);
    const vec3 travel = (hair.velocity[place] - cloth.velocity[cell]) * dt;
    for (const glm::uvec3& places : cloth.triangles_of(cell)) {
      const mat3 corners = corners_of(cloth.position, places);
      vec3 normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
      if (glm::dot(normal, point - corners[0]) < 0) normal = -normal;
      const vec3 half_way = point + travel / 2.0F;
      const vec3 weights = nearest_on_triangle(corners, half_way);
      const vec3 beside = half_way - corners * weights;
      if (normal == vec3(0) || length_squared(beside - normal * glm::dot(beside, normal)) > square(overhang)) continue;
      touches.push_back({index, strand_at(hair, place), place, places, weights, normal});
    }
  };
  list_balls(meeting, bodies, dt);
  grid_.build(balls_);
  const std::vector<GridBall>& sorted = grid_.sorted();
  found_.collect_ranges(pool, 0, count_of(sorted), 256,
                        [&](std::uint32_t begin, std::uint32_t end, auto& touches, int) {
                          grid_.each_overlap(grid_.own(begin, end), [&](std::uint32_t ball, std::uint32_t other) {
                            const auto [low, high] = std::minmax(sorted[ball].item, sorted[other].item);
                            if (low < first_cell && high >= first_cell) meet(low, high - first_cell, touches);
                          });
                        });
  found_.append_to(touches_);
}

void HairOnCloth::prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, ThreadPool& pool) {
  meetings_.clear();
  touches_.clear();
  for (const std::uint32_t slot : batch.hairs) {
    Hair& hair = state.hairs[slot];
    const Body& body = state.bodies[hair.def.body.index];
    for (const std::uint32_t cloth : hair.cloths) {
      const std::uint32_t index = bodies.index_of(state, hair.def.body.index);
      meetings_.push_back(
          {&hair, &state.cloths[cloth], index, body.position - state.cloths[cloth].origin, frame_of(body, index)});
      find_touches(count_of(meetings_) - 1, bodies, state.dt(), pool);
    }
  }
}

void HairOnCloth::solve(const BatchBodies& bodies, float h) const {
  for (const Touch& touch : touches_) {
    const Meeting& meeting = meetings_[touch.meeting];
    Hair& hair = *meeting.hair;
    Cloth& cloth = *meeting.cloth;
    const glm::uvec3& at = touch.corners;
    const vec3 apart =
        meeting.point(bodies, touch.strand, touch.place) - corners_of(cloth.position, at) * touch.weights;
    const float gap = glm::dot(apart, touch.normal) - cloth.thickness();
    const vec3 velocity = hair.velocity[touch.place] - corners_of(cloth.velocity, at) * touch.weights;
    const float closing = -glm::dot(velocity, touch.normal) - (gap > 0 ? gap : kRecovery * gap) / h;
    if (closing <= 0) continue;
    const vec3 shares =
        touch.weights * vec3(cloth.inverse_mass[at.x], cloth.inverse_mass[at.y], cloth.inverse_mass[at.z]);
    const vec3 impulse =
        contact_move(velocity, touch.normal, closing, std::sqrt(hair.def.friction * cloth.def.friction)) /
        (1 / hair.point_mass() + glm::dot(shares, touch.weights));
    hair.velocity.add(touch.place, impulse / hair.point_mass());
    for (int corner = 0; corner < 3; ++corner) cloth.velocity.add(at[corner], -impulse * shares[corner]);
  }
}

}  // namespace mulli
