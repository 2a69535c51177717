#include "aggregate/cloth_folds.hpp"

#include "aggregate/nearest.hpp"

namespace mulli {
namespace {

// Shares of the spacing of the points. Edges are not tested against edges, so the layers have to stay well apart.
constexpr float kThickness = 0.25F;
constexpr float kMargin = 0.25F;
constexpr float kOverhang = 0.2F;

/// Layers that are too close part no faster than this, m/s.
constexpr float kPushOut = 0.2F;

mat3 corners_of(const VectorArray& array, const glm::uvec3& places) {
  return {array[places.x], array[places.y], array[places.z]};
}

}  // namespace

void ClothFolds::list_items(std::span<Sheet> sheets, float dt) {
  items_.clear();
  vec3 common(0);
  for (std::uint32_t index = 0; index < sheets.size(); ++index) {
    const Cloth& cloth = *sheets[index].cloth;
    if (!cloth.def.self_collision) continue;
    const vec3 offset(cloth.origin - sheets[0].cloth->origin);
    const float spacing = cloth.spacing();
    cloth.each_point([&](std::uint32_t place) {
      const glm::ivec2 point = cloth.point_at(place);
      common += cloth.velocity[place] * dt;
      items_.push_back({offset + cloth.position[place], (kThickness + kMargin) * spacing, cloth.velocity[place] * dt,
                        index, place, point});
      if (cloth.woven->cells[place] == 0) return;
      const std::array<std::uint32_t, 4> corners{place, place + 1, place + cloth.stride, place + cloth.stride + 1};
      Item cell{vec3(0), 0, vec3(0), index, place, point, true};
      for (const std::uint32_t corner : corners) {
        cell.start += cloth.position[corner] / 4.0F;
        cell.travel += cloth.velocity[corner] * (dt / 4);
      }
      for (const std::uint32_t corner : corners)
        cell.radius = std::max(cell.radius, length_squared(cloth.position[corner] - cell.start));
      cell.radius = std::sqrt(cell.radius);
      cell.start += offset;
      common += cell.travel;
      items_.push_back(cell);
    });
  }
  // What all share of their motion brings none closer, and would only make the balls large.
  common /= static_cast<float>(std::max<std::size_t>(items_.size(), 1));
  balls_.clear();
  for (std::uint32_t index = 0; index < items_.size(); ++index) {
    const vec3 half_way = (items_[index].travel - common) / 2.0F;
    balls_.push_back({items_[index].start + half_way, items_[index].radius + glm::length(half_way), index});
  }
}

void ClothFolds::meet(const Item& point, const Item& cell, std::span<Sheet> sheets, float dt,
                      std::vector<Fold>& folds) {
  const glm::ivec2 apart = point.point - cell.point;
  if (point.sheet == cell.sheet && apart.x >= -1 && apart.x <= 2 && apart.y >= -1 && apart.y <= 2) return;
  const vec3 from_centre = point.start - cell.start;
  const vec3 passing = point.travel - cell.travel;
  const float closest =
      std::clamp(-glm::dot(from_centre, passing) / std::max(length_squared(passing), 1e-30F), 0.0F, 1.0F);
  if (length_squared(from_centre + closest * passing) > square(point.radius + cell.radius)) return;

  const Cloth& own = *sheets[point.sheet].cloth;
  const Cloth& other = *sheets[cell.sheet].cloth;
  const vec3 offset(own.origin - other.origin);
  const vec3 start = own.position[point.place] + offset;
  const float spacing = std::min(point.radius / (kThickness + kMargin), other.spacing());
  const float thickness = kThickness * spacing;
  for (const glm::uvec3& places : other.triangles_of(cell.place)) {
    const mat3 corners = corners_of(other.position, places);
    vec3 normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
    if (glm::dot(normal, start - corners[0]) < 0) normal = -normal;
    const float gap = glm::dot(normal, start - corners[0]);
    const vec3 travel = point.travel - corners_of(other.velocity, places) * nearest_on_triangle(corners, start) * dt;
    const float closing = std::max(-glm::dot(travel, normal), 0.0F);
    if (gap - closing > thickness + kMargin * spacing || normal == vec3(0)) continue;
    const float when = gap > thickness && closing > 0 ? std::min((gap - thickness) / closing, 1.0F) : 0;
    const vec3 there = start + travel * std::max(when, 0.5F);
    const vec3 weights = nearest_on_triangle(corners, there);
    const vec3 beside = there - corners * weights;
    const vec3 sliding = travel - normal * glm::dot(travel, normal);
    const float overhang = kOverhang * spacing + 0.5F * std::min(glm::length(sliding), spacing);
    if (length_squared(beside - normal * glm::dot(beside, normal)) > square(overhang)) continue;
    const float shift = glm::dot(normal, offset);
    folds.push_back({point.sheet, point.place, cell.sheet, places, weights, normal, gap - shift, thickness - shift,
                     std::sqrt(own.def.friction * other.def.friction)});
  }
}

void ClothFolds::prepare(std::span<Sheet> sheets, float dt, ThreadPool& pool) {
  list_items(sheets, dt);
  grid_.build(balls_);
  const std::vector<GridBall>& sorted = grid_.sorted();
  found_.collect(pool, 0, count_of(sorted), 256, [&](std::uint32_t index, auto& folds, int) {
    const Item& first = items_[sorted[index].item];
    grid_.each_smaller_neighbour(index, [&](std::uint32_t other) {
      const Item& second = items_[sorted[other].item];
      if (first.cell != second.cell) meet(first.cell ? second : first, first.cell ? first : second, sheets, dt, folds);
    });
  });
}

void ClothFolds::solve(std::span<Sheet> sheets, float time) const {
  found_.each([&](const Fold& fold) {
    Sheet& own = sheets[fold.point_sheet];
    Sheet& other = sheets[fold.face_sheet];
    const vec3 apart = own.next[fold.place] - corners_of(other.next, fold.corners) * fold.weights;
    const float depth = std::min(fold.wanted, fold.gap + kPushOut * time) - glm::dot(apart, fold.normal);
    if (depth <= 0) return;
    const vec3 before =
        own.cloth->position[fold.place] - corners_of(other.cloth->position, fold.corners) * fold.weights;
    const std::vector<float>& inverse_mass = other.cloth->inverse_mass;
    const vec3 shares =
        fold.weights * vec3(inverse_mass[fold.corners.x], inverse_mass[fold.corners.y], inverse_mass[fold.corners.z]);
    const float own_share = own.cloth->inverse_mass[fold.place];
    const float response = own_share + glm::dot(shares, fold.weights);
    if (own_share == 0 && response * other.cloth->point_mass() < 0.05F) return;
    const vec3 push = contact_move(apart - before, fold.normal, depth, fold.friction) / response;
    own.next.add(fold.place, push * own_share);
    for (int corner = 0; corner < 3; ++corner) other.next.add(fold.corners[corner], -push * shares[corner]);
  });
}

}  // namespace mulli
