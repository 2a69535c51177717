#include "soft/cloth/cloth_folds.hpp"

#include "soft/nearest.hpp"

#include <utility>

namespace mulli {
namespace {

// Shares of the grain. Edges are not tested against edges, so the layers have to stay well apart.
constexpr float kThickness = 0.35F;
constexpr float kMargin = 0.15F;

// Layers that are too close part at this rate, up to this speed. Parting them at once would keep them shaking.
constexpr float kPartingRate = 15;       // 1/s
constexpr float kFastestParting = 0.2F;  // m/s

// The planes go stale as the cloth turns, so they are found more often where it crumples fast.
constexpr float kTurnBetween = 0.5F;         // rad
constexpr std::uint32_t kFewestBetween = 8;  // sub-steps

/// Of any thread, rad/s.
float fastest_turn(const Cloth& cloth) {
  vec2 fastest(0);
  cloth.each_point([&](std::uint32_t cell) {
    const vec3 own = cloth.velocity[cell];
    const vec2 apart(length_squared(cloth.velocity[cell + 1] - own),
                     length_squared(cloth.velocity[cell + cloth.stride] - own));
    fastest = glm::max(fastest, apart * cloth.woven->cells[cell]);
  });
  return std::max(std::sqrt(fastest.x) / cloth.rest_length({1, 0}), std::sqrt(fastest.y) / cloth.rest_length({0, 1}));
}

inline vec3 blend(const VectorArray& array, const glm::uvec3& places, const vec3& weights) {
  return array[places.x] * weights.x + array[places.y] * weights.y + array[places.z] * weights.z;
}

}  // namespace

// The normal points from the nearest point of the triangle, so it turns smoothly around an edge. The distance is convex
// in time, and a step of Newton's method moves toward the first touch without passing it.
std::optional<ClothFolds::Fold> ClothFolds::meet(const ClothPatches::Point& point, std::uint32_t sheet,
                                                 const glm::uvec3& places) const {
  const ClothPatches::Point a = patches_.point_at(sheet, places.x);
  const ClothPatches::Point b = patches_.point_at(sheet, places.y);
  const ClothPatches::Point c = patches_.point_at(sheet, places.z);
  const mat3 corners(a.start, b.start, c.start);
  const mat3 travels(a.travel, b.travel, c.travel);
  const float grain = std::min(fabrics_[point.sheet].x, fabrics_[sheet].x);
  const float thickness = kThickness * grain;
  const float reach = thickness + kMargin * grain + patches_.recycle_distance(point.sheet, sheet);

  vec3 weights = nearest_on_triangle(corners, point.start);
  const vec3 apart = point.start - corners * weights;
  const float distance = glm::length(apart);
  if (distance < 1e-4F * grain) return {};
  vec3 normal = apart / distance;
  const vec3 travel = point.travel - travels * weights;
  const float closing = std::max(-glm::dot(travel, normal), 0.0F);
  if (distance - closing > reach) return {};
  if (distance > thickness && closing > 0.1F * thickness) {
    const float when = std::min((distance - thickness) / closing, 1.0F);
    const vec3 there = point.start + travel * when;
    weights = nearest_on_triangle(corners, there);
    const vec3 left = there - corners * weights;
    normal = normalize_or(left, normal);
    if (glm::dot(left + travel * (1 - when), normal) > reach) return {};
  }
  const vec3 foot = corners * weights;
  const vec3 shift = patches_.offset(point.sheet) - patches_.offset(sheet);
  const float gap = std::min(glm::dot(point.start - foot, normal), thickness);
  return Fold{.point_sheet = point.sheet,
              .place = point.place,
              .face_sheet = sheet,
              .corners = places,
              .weights = weights,
              .normal = normal,
              .apart = point.start - foot - shift,
              .foot = foot,
              .foot_travel = travels * weights,
              .distance = distance,
              .thickness = thickness,
              .gap = gap - glm::dot(normal, shift),
              .parting = std::min(kPartingRate * (thickness - gap), kFastestParting),
              .friction = fabrics_[point.sheet].y * fabrics_[sheet].y};
}

// Of one point's folds, from `first` on, those whose foot stays behind the plane of a nearer one add nothing. Most are
// the edges of the triangles beside it, on which a sliding point would only catch.
void ClothFolds::drop_hidden(std::vector<Fold>& folds, std::size_t first) {
  auto end = folds.end();
  for (auto kept = folds.begin() + static_cast<std::ptrdiff_t>(first); kept < end; ++kept) {
    std::iter_swap(kept, std::ranges::min_element(kept, end, {}, &Fold::distance));
    end = std::remove_if(kept + 1, end, [&](const Fold& fold) {
      const float height = glm::dot(fold.foot - kept->foot, kept->normal);
      const float rise = glm::dot(fold.foot_travel - kept->foot_travel, kept->normal);
      return height < 0.01F * kept->thickness && height + rise < 0.25F * kept->thickness;
    });
  }
  folds.erase(end, folds.end());
}

void ClothFolds::prepare(std::span<const Sheet> sheets, std::uint32_t sub_steps) {
  fabrics_.clear();
  for (const Sheet& sheet : sheets)
    fabrics_.emplace_back(ClothPatches::grain_of(*sheet.cloth), std::sqrt(sheet.cloth->def.friction));
  float rate = 0;
  for (const Sheet& sheet : sheets) {
    if (sheet.cloth->def.self_collision) rate = std::max(rate, fastest_turn(*sheet.cloth));
  }
  const float h = sheets[0].h;
  std::uint32_t between = sub_steps;
  while (between >= 2 * kFewestBetween && rate * h * static_cast<float>(between) > kTurnBetween)
    between = (between + 1) / 2;
  interval_ = h * static_cast<float>(between);
}

void ClothFolds::search(std::span<const Sheet> sheets, float time, const ClothKernels& kernels, ThreadPool& pool) {
  if (time > 0 && time + sheets[0].h / 2 < searched_ + interval_) return;
  searched_ = time;
  patches_.build(sheets, kThickness + kMargin, interval_, kernels, pool);
  found_.collect(pool, 0, patches_.count(), 16, [&](std::uint32_t patch, std::vector<Fold>& folds, int) {
    patches_.each_point(patch, [&](const ClothPatches::Point& point) {
      const std::size_t first = folds.size();
      patches_.each_triangle_near(patch, point, [&](std::uint32_t sheet, const glm::uvec3& places) {
        if (const std::optional<Fold> fold = meet(point, sheet, places)) folds.push_back(*fold);
      });
      drop_hidden(folds, first);
    });
  });
  folds_.clear();
  found_.append_to(folds_);
}

// Friction works from where it left the point, not from where the sub-step started. So it also takes back what other
// contacts have moved since, by which a heap would creep apart.
void ClothFolds::solve(std::span<Sheet> sheets, float time) {
  for (Fold& fold : folds_) {
    Sheet& own = sheets[fold.point_sheet];
    Sheet& other = sheets[fold.face_sheet];
    const vec3 apart = own.next[fold.place] - blend(other.next, fold.corners, fold.weights);
    const float depth = fold.gap + fold.parting * (time - searched_) - glm::dot(apart, fold.normal);
    const vec3 motion = apart - std::exchange(fold.apart, apart);
    if (depth <= 0) continue;
    const AlignedFloats& inverse_mass = other.cloth->inverse_mass;
    const vec3 shares =
        fold.weights * vec3(inverse_mass[fold.corners.x], inverse_mass[fold.corners.y], inverse_mass[fold.corners.z]);
    const float own_share = own.cloth->inverse_mass[fold.place];
    const float response = own_share + glm::dot(shares, fold.weights);
    if (own_share == 0 && response * other.cloth->point_mass() < 0.05F) continue;
    const vec3 move = contact_move(motion, fold.normal, depth, fold.friction);
    const vec3 push = move * (1 / response);
    fold.apart += move;
    own.next.add(fold.place, push * own_share);
    other.next.add(fold.corners.x, push * -shares.x);
    other.next.add(fold.corners.y, push * -shares.y);
    other.next.add(fold.corners.z, push * -shares.z);
  }
}

}  // namespace mulli
