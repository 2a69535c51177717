#include "soft/cloth/cloth_patches.hpp"

namespace mulli {
namespace {

using Corners = std::array<vec3, 3>;

vec3 mean(const Corners& corners) { return (corners[0] + corners[1] + corners[2]) * (1.0F / 3); }

float radius_about(const vec3& centre, const Corners& corners) {
  return std::sqrt(max_component(
      {length_squared(corners[0] - centre), length_squared(corners[1] - centre), length_squared(corners[2] - centre)}));
}

void bound_triangle(const Corners& corners, const Corners& travels, float near, int lane, TriangleBounds& bounds) {
  const vec3 centre = mean(corners);
  const vec3 travel = mean(travels);
  const vec3 normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
  const float margin = near + radius_about(travel, travels);
  bounds.centre.set(lane, centre);
  bounds.travel.set(lane, travel);
  bounds.normal.set(lane, normal);
  bounds.height[lane] = margin;
  bounds.radius[lane] = margin + radius_about(centre, corners);
  for (std::size_t side = 0; side < 3; ++side) {
    const vec3 across = glm::cross(corners[(side + 1) % 3] - corners[side], normal);
    const vec3 outward = across * (1 / std::max(glm::length(across), 1e-18F));
    bounds.side_normals[side].set(lane, outward);
    bounds.side_distances[side][lane] = margin + glm::dot(corners[side] - centre, outward);
  }
}

}  // namespace

float ClothPatches::cell_size_of(const Cloth& cloth) {
  const float area = glm::length(glm::cross(cloth.rest_offset({1, 0}), cloth.rest_offset({0, 1})));
  const float longest = std::max(cloth.rest_length({1, 1}), cloth.rest_length({-1, 1}));
  return std::min(cloth.spacing(), 1.5F * area / longest);
}

void ClothPatches::list_patches() {
  patches_.clear();
  offsets_.clear();
  vec3 velocities(0);
  for (std::uint32_t sheet = 0; sheet < sheets_.size(); ++sheet) {
    const Cloth& cloth = *sheets_[sheet].cloth;
    offsets_.emplace_back(cloth.origin - sheets_[0].cloth->origin);
    if (!cloth.def.self_collision) continue;
    for (int j = 0; j < cloth.def.resolution.y; j += kSide) {
      for (int i = 0; i < cloth.def.resolution.x; i += kSide) {
        patches_.push_back({.sheet = sheet, .first = {i, j}});
        velocities += cloth.velocity[cloth.vertex_of(glm::uvec2(i, j))];
      }
    }
  }
  common_travel_ = velocities * (dt_ / static_cast<float>(std::max(count(), 1U)));
}

// Two sheets that move together need an extra margin, because one may stop dead, as when it snaps taut.
void ClothPatches::choose_extra_margin() {
  extra_margin_ = 0;
  if (patches_.empty() || patches_.front().sheet == patches_.back().sheet) return;
  for (const SolverCloth& sheet : sheets_) {
    const Cloth& cloth = *sheet.cloth;
    if (cloth.def.self_collision)
      extra_margin_ = std::max(extra_margin_, std::min(cloth.speed * dt_, cell_size_of(cloth)));
  }
}

void ClothPatches::bound(std::uint32_t index, float reach) {
  Patch& patch = patches_[index];
  const Cloth& cloth = *sheets_[patch.sheet].cloth;
  const float near = reach * cell_size_of(cloth);
  const glm::ivec2 last = glm::min(patch.first + kSide, cloth.def.resolution - 1);
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};
  for (int j = patch.first.y; j <= last.y; ++j) {
    for (int i = patch.first.x; i <= last.x; ++i) {
      const Point point = point_at(patch.sheet, cloth.vertex_of(glm::uvec2(i, j)));
      box = merged(box, swept({point.start, point.start}, point.travel - common_travel_));
    }
  }
  patch.box = grown(box, near);
  balls_[index] = {(box.lower + box.upper) / 2.0F, glm::distance(box.lower, box.upper) / 2 + near + extra_margin_ / 2,
                   index};
  for (int lane = 0; lane < TriangleBounds::kCount; ++lane) {
    const glm::ivec2 cell = patch.first + cell_in_lane(lane);
    if (cell.x >= last.x || cell.y >= last.y || cloth.topology->cells[cloth.vertex_of(cell)] == 0) continue;
    patch.present |= 1U << lane;
    const glm::uvec3 vertices = cloth.triangles_of(cloth.vertex_of(cell))[lane % 2];
    const Point a = point_at(patch.sheet, vertices.x);
    const Point b = point_at(patch.sheet, vertices.y);
    const Point c = point_at(patch.sheet, vertices.z);
    bound_triangle({a.start, b.start, c.start}, {a.travel, b.travel, c.travel}, near, lane, triangles_[index]);
  }
}

void ClothPatches::link_neighbours() {
  links_.clear();
  const auto link = [&](std::uint32_t from, std::uint32_t to) {
    links_.push_back({to, patches_[from].neighbours});
    patches_[from].neighbours = count_of(links_) - 1;
  };
  grid_.build(balls_);
  for (std::uint32_t patch = 0; patch < count(); ++patch) link(patch, patch);
  grid_.each_overlap(grid_.own(0, count()), [&](std::uint32_t one, std::uint32_t other) {
    const std::uint32_t first = grid_.sorted()[one].item;
    const std::uint32_t second = grid_.sorted()[other].item;
    const float gap = extra_margin(patches_[first].sheet, patches_[second].sheet);
    if (!overlaps(grown(patches_[first].box, gap), patches_[second].box)) return;
    link(first, second);
    link(second, first);
  });
}

void ClothPatches::build(std::span<const SolverCloth> sheets, float reach, float dt, const ClothKernels& kernels,
                         ThreadPool& pool) {
  kernels_ = &kernels;
  sheets_ = sheets;
  dt_ = dt;
  list_patches();
  choose_extra_margin();
  triangles_.resize(count());
  balls_.resize(count());
  pool.run_ranges(count(), 16, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) bound(begin, reach);
  });
  link_neighbours();
}

// The six triangles that have the point as a corner are excluded.
std::uint32_t ClothPatches::triangles_near(const Point& point, std::uint32_t index) const {
  const Patch& patch = patches_[index];
  std::uint32_t wanted = patch.present;
  if (patch.sheet == point.sheet) {
    const glm::ivec2 at = sheets_[point.sheet].cloth->point_at(point.vertex) - patch.first;
    const auto leave_out = [&](int i, int j, std::uint32_t triangles) {
      if (i >= 0 && i < kSide && j >= 0 && j < kSide) wanted &= ~(triangles << (2 * (j * kSide + i)));
    };
    leave_out(at.x, at.y, 0b11);
    leave_out(at.x - 1, at.y, 0b10);
    leave_out(at.x, at.y - 1, 0b01);
    leave_out(at.x - 1, at.y - 1, 0b11);
  }
  return wanted &
         kernels_->find_near(triangles_[index], point.start, point.travel, extra_margin(point.sheet, patch.sheet));
}

}  // namespace mulli
