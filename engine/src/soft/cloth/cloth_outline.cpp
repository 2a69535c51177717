// Cuts a cloth's grid to an outline. All positions here are in cells of that grid.
#include "core/pool.hpp"
#include "geometry/segment.hpp"
#include "soft/cloth/cloth_mesh.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A point within half a cell of the outline moves onto it. So no thread runs from inside to outside.
constexpr float kSnapDistance = 0.501F;

/// A triangle of less than this share of a cell is a sliver between points that have moved onto the outline.
constexpr float kSliverArea = 0.08F;

/// The outline has a corner where it turns by more than about 35°.
constexpr float kCornerCosine = 0.82F;

struct Side {
  vec2 from{0};
  vec2 to{0};
  vec2 next{0};  ///< the end of the side that follows

  [[nodiscard]] bool spans(float y) const { return (from.y > y) != (to.y > y); }
  [[nodiscard]] float x_at(float y) const {
    return from.y == to.y ? from.x : glm::mix(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.0F, 1.0F));
  }
};

std::vector<Side> sides_of(const ClothDef& def) {
  const mat3 to_sheet = glm::inverse(mat3(def.u, def.v, glm::normalize(glm::cross(def.u, def.v))));
  std::vector<Side> sides;
  std::vector<vec2> loop;
  const auto close = [&] {
    for (std::size_t i = 0; i < loop.size(); ++i)
      sides.push_back({loop[i], loop[(i + 1) % loop.size()], loop[(i + 2) % loop.size()]});
    loop.clear();
  };
  for (const vec3& point : def.outline) {
    const vec2 place = vec2(to_sheet * point) * vec2(def.resolution - 1);
    if (loop.size() > 2 && place == loop.front()) {
      close();
    } else if (loop.empty() || place != loop.back()) {
      loop.push_back(place);
    }
  }
  close();
  return sides;
}

class OutlineGrid {
 public:
  struct Point {
    vec2 place{0};
    float moved = kSnapDistance;  ///< how far, if it is on the outline; 0 on a corner
    bool inside = false;

    [[nodiscard]] bool on_outline() const { return moved < kSnapDistance; }
    [[nodiscard]] bool kept() const { return inside || on_outline(); }
  };

  explicit OutlineGrid(const ClothDef& def)
      : size_(def.resolution), sides_(sides_of(def)), points_(static_cast<std::size_t>(size_.x) * size_.y) {
    for (int j = 0; j < size_.y; ++j) mark_inside(j);
    for (const Side& side : sides_) snap_to(side);
    for (const Side& side : sides_) snap_to_corner(side);
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  [[nodiscard]] bool keeps(const glm::uvec3& corners) const {
    const Point& a = points_[corners.x];
    const Point& b = points_[corners.y];
    const Point& c = points_[corners.z];
    if (!a.kept() || !b.kept() || !c.kept() || area_of(corners) < kSliverArea) return false;
    if (!a.on_outline() || !b.on_outline() || !c.on_outline()) return true;
    const vec2 middle = (a.place + b.place + c.place) / 3.0F;
    const auto is_left = [&](const Side& side) { return side.spans(middle.y) && side.x_at(middle.y) < middle.x; };
    return std::ranges::count_if(sides_, is_left) % 2 == 1;
  }

  [[nodiscard]] float area_of(const glm::uvec3& corners) const {
    const vec2 first = points_[corners.y].place - points_[corners.x].place;
    const vec2 second = points_[corners.z].place - points_[corners.x].place;
    return (second.x * first.y - second.y * first.x) / 2;
  }

 private:
  Point& at(int i, int j) { return points_[static_cast<std::size_t>(j) * size_.x + i]; }

  // A point is inside if an odd number of sides cross its row before it.
  void mark_inside(int j) {
    const auto y = static_cast<float>(j);
    std::vector<float> crossings;
    for (const Side& side : sides_) {
      if (side.spans(y)) crossings.push_back(side.x_at(y));
    }
    std::ranges::sort(crossings);
    std::size_t passed = 0;
    for (int i = 0; i < size_.x; ++i) {
      while (passed < crossings.size() && crossings[passed] < static_cast<float>(i)) ++passed;
      at(i, j) = {.place = vec2(i, j), .inside = passed % 2 == 1};
    }
  }

  /// The first and last grid lines within half a cell of a range, along an axis.
  [[nodiscard]] glm::ivec2 lines_near(float a, float b, int axis) const {
    const vec2 range(std::ceil(std::min(a, b) - kSnapDistance), std::floor(std::max(a, b) + kSnapDistance));
    return glm::clamp(range, 0.0F, static_cast<float>(size_[axis] - 1));
  }

  void snap_to(const Side& side) {
    const glm::ivec2 rows = lines_near(side.from.y, side.to.y, 1);
    for (int j = rows.x; j <= rows.y; ++j) {
      const auto y = static_cast<float>(j);
      const glm::ivec2 columns = side.from.y == side.to.y
                                     ? lines_near(side.from.x, side.to.x, 0)
                                     : lines_near(side.x_at(y - kSnapDistance), side.x_at(y + kSnapDistance), 0);
      for (int i = columns.x; i <= columns.y; ++i) {
        const vec2 nearest = glm::mix(side.from, side.to, share_along({side.from, 0}, {side.to, 0}, {i, j, 0}));
        const float distance = glm::distance(nearest, vec2(i, j));
        if (distance < at(i, j).moved) at(i, j) = {nearest, distance};
      }
    }
  }

  void snap_to_corner(const Side& side) {
    const vec2 nearest = glm::round(side.to);
    if (nearest != glm::clamp(nearest, vec2(0), vec2(size_ - 1))) return;
    const float cosine =
        glm::dot(normalize_or({side.to - side.from, 0}, vec3(0)), normalize_or({side.next - side.to, 0}, vec3(0)));
    if (cosine < kCornerCosine) at(static_cast<int>(nearest.x), static_cast<int>(nearest.y)) = {side.to, 0};
  }

  glm::ivec2 size_;
  std::vector<Side> sides_;
  std::vector<Point> points_;
};

}  // namespace

// A cell is divided along whichever diagonal keeps more of it.
LooseMesh cut_to_outline(const ClothDef& def) {
  const OutlineGrid grid(def);
  LooseMesh mesh;
  for (const OutlineGrid::Point& point : grid.points()) {
    const vec2 share = point.place / vec2(def.resolution - 1);
    mesh.points.push_back(def.u * share.x + def.v * share.y);
  }
  const auto columns = static_cast<std::uint32_t>(def.resolution.x);
  for (std::uint32_t a = 0; a + columns < mesh.points.size(); ++a) {
    if ((a + 1) % columns == 0) continue;
    const glm::uvec4 cell(a, a + columns, a + columns + 1, a + 1);
    const std::array<glm::uvec3, 4> halves{
        {{cell.x, cell.y, cell.z}, {cell.x, cell.z, cell.w}, {cell.x, cell.y, cell.w}, {cell.y, cell.z, cell.w}}};
    std::array<float, 4> kept{};
    std::ranges::transform(halves, kept.begin(),
                           [&](const glm::uvec3& half) { return grid.keeps(half) ? grid.area_of(half) : 0; });
    const std::size_t first = kept[2] + kept[3] > 1.01F * (kept[0] + kept[1]) ? 2 : 0;
    for (const std::size_t half : {first, first + 1}) {
      if (kept[half] == 0) continue;
      mesh.triangles.push_back(halves[half]);
      mesh.cells.emplace_back(a % columns, a / columns);
    }
  }
  return mesh;
}

}  // namespace mulli
