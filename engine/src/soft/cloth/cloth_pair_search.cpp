#include "soft/cloth/cloth_pair_search.hpp"

#include "geometry/segment.hpp"

namespace mulli {
namespace {

// Overlapping layers are pushed apart at this rate, up to this speed. Separating them at once would cause jitter.
constexpr float kLayerPushRate = 15;    // 1/s
constexpr float kMaxLayerSpeed = 0.2F;  // m/s

/// An edge is a crease if it is folded by more than 45°. A flatter one stands out by less than the thickness between
/// the points beside it.
constexpr float kCreaseCosine = 0.7F;

/// Edges stay this share of the thickness apart, so that they act only where the points have let them pass.
constexpr float kEdgeShare = 0.7F;

constexpr std::uint32_t kProbesInATask = 128;

}  // namespace

void ClothPairSearch::prepare(std::span<const SolverCloth> sheets) {
  sheets_.clear();
  first_balls_.assign(1, 0);
  std::uint32_t points = 0;
  std::uint32_t quads = 0;
  for (std::uint32_t index = 0; index < sheets.size(); ++index) {
    const Cloth& cloth = *sheets[index].cloth;
    if (!cloth.def.self_collision) continue;
    const vec3 offset(sheets_.empty() ? dvec3(0) : cloth.origin - sheets_[0].cloth->origin);
    sheets_.push_back({&cloth, index, points - cloth.first_vertex(), quads, offset, cloth.cell_size(),
                       std::sqrt(cloth.def.friction)});
    points += cloth.rows() * cloth.stride;
    quads += count_of(cloth.topology->quads);
    first_balls_.push_back(first_balls_.back() + cloth.count());
  }
  points_.resize(points);
  point_balls_.resize(first_balls_.back());
  quads_.resize(quads);
  quad_points_.resize(quads);
  quad_balls_.resize(quads);
}

// Of two sheets that move together one may stop dead, as when it lands or snaps taut. The other must then have a
// contact before it has covered the gap.
void ClothPairSearch::choose_margins(float time) {
  constexpr std::uint32_t kSampleEvery = 7;
  sudden_reach_ = 0;
  vec3 velocities(0);
  float samples = 0;
  for (const Sheet& sheet : sheets_) {
    const Cloth& cloth = *sheet.cloth;
    for (std::uint32_t at = 0; at < cloth.count(); at += kSampleEvery, ++samples)
      velocities += cloth.velocity[cloth.vertex_of({at % cloth.columns(), at / cloth.columns()})];
    if (sheets_.size() > 1)
      sudden_reach_ = std::max(sudden_reach_, std::min(cloth.speed * time, 1.5F * sheet.cell_size));
  }
  common_travel_ = velocities * (time / samples);
}

float ClothPairSearch::reach_between(const Sheet& a, const Sheet& b) const {
  return std::max(kReach * std::min(a.cell_size, b.cell_size), &a == &b ? 0 : sudden_reach_);
}

void ClothPairSearch::place(std::uint32_t index, float time) {
  const Sheet& sheet = sheets_[index];
  const Cloth& cloth = *sheet.cloth;
  const float reach = std::max(kReach * sheet.cell_size, sudden_reach_);
  GridBall* ball = &point_balls_[first_balls_[index]];
  cloth.each_point([&](std::uint32_t vertex) {
    const MovingPoint& point = points_[vertex + sheet.shift] = {cloth.position[vertex] + sheet.offset, reach,
                                                                cloth.velocity[vertex] * time - common_travel_, index};
    *ball++ = {point.position + point.travel / 2.0F, glm::length(point.travel) / 2, vertex + sheet.shift};
  });
  std::uint32_t at = sheet.first_quad;
  for (const glm::uvec4& vertices : cloth.topology->quads) {
    const glm::uvec4& corners = quad_points_[at] = vertices + sheet.shift;
    const std::array<MovingPoint, 4> own{points_[corners.x], points_[corners.y], points_[corners.z],
                                         points_[corners.w]};
    const vec3 centre = (own[0].position + own[1].position + own[2].position + own[3].position) / 4.0F;
    const vec3 travel = (own[0].travel + own[1].travel + own[2].travel + own[3].travel) / 4.0F;
    vec2 farthest(0);  // from the centre and from the mean travel, squared
    for (const MovingPoint& corner : own)
      farthest = glm::max(farthest, {length_squared(corner.position - centre), length_squared(corner.travel - travel)});
    farthest = glm::sqrt(farthest);
    quads_[at] = {own[0].position, travel.x, own[1].position, travel.y,
                  own[2].position, travel.z, own[3].position, farthest.y};
    // A point that is farther than this is beyond the thickness, and beside the quad rather than over it.
    const float radius = std::sqrt(square(farthest.x) + square(reach)) + 0.1F * sheet.cell_size;
    quad_balls_[at] = {centre + travel / 2.0F, radius + (glm::length(travel) + farthest.y) / 2, at};
    ++at;
  }
}

void ClothPairSearch::list_creases(const Sheet& sheet, std::vector<Crease>& creases) const {
  for (const ClothEdge& edge : sheet.cloth->topology->edges) {
    const MovingPoint& a = points_[edge.a + sheet.shift];
    const MovingPoint& b = points_[edge.b + sheet.shift];
    const vec3 along = b.position - a.position;
    if (edge.other_wing != kNone) {
      const vec3 one = glm::cross(along, points_[edge.wing + sheet.shift].position - a.position);
      const vec3 other = glm::cross(points_[edge.other_wing + sheet.shift].position - a.position, along);
      const float facing = glm::dot(one, other);
      if (facing * std::abs(facing) > square(kCreaseCosine) * length_squared(one) * length_squared(other)) continue;
    }
    const vec3 travel = (a.travel + b.travel) / 2.0F;
    const float radius = (glm::length(along) + glm::length(travel) + kThickness * sheet.cell_size) / 2;
    creases.push_back({glm::uvec2(edge.a, edge.b) + sheet.shift, {a.position + (along + travel) / 2.0F, radius}});
  }
}

// `apart` is the weighted sum of the positions. Contacts between edges come and go as a fold moves, so they only stop
// edges from closing. If they also pushed them apart, a heap would never come to rest.
void ClothPairSearch::add(const glm::uvec4& points, const glm::vec4& weights, const vec3& apart, bool edges,
                          std::vector<ClothPairContact>& contacts) const {
  const Sheet& first = sheet_of(points.x);
  const Sheet& second = sheet_of(points.w);
  const float thickness = (edges ? kEdgeShare : 1) * kThickness * std::min(first.cell_size, second.cell_size);
  float response = 0;
  vec3 at_rest(0);
  for (int i = 0; i < 4; ++i) {
    const Sheet& sheet = sheet_of(points[i]);
    response += square(weights[i]) * sheet.cloth->inverse_mass[points[i] - sheet.shift];
    if (&first == &second && first.cloth->mesh)
      at_rest += first.cloth->rest_position(points[i] - sheet.shift) * weights[i];
  }
  // Next to pins, the free points would need a huge correction. And a mesh may have slivers, or layers that lie close.
  if (response * std::max(first.cloth->point_mass(), second.cloth->point_mass()) < 0.05F) return;
  if (&first == &second && first.cloth->mesh && length_squared(at_rest) < square(1.2F * thickness)) return;
  const float distance = glm::length(apart);
  const vec3 normal = apart / distance;
  const vec3 shift = first.offset - second.offset;
  // What a load has pressed in is kept as a spring. Only an overlap beyond that is undone slowly.
  const std::vector<float>& pressed = first.cloth->pressed;
  const float gap = std::min(distance + (edges || pressed.empty() ? 0 : pressed[points.x - first.shift]), thickness);
  contacts.push_back({to_lanes(normal),
                      to_lanes(apart - shift),
                      Float4{weights.x, weights.y, weights.z, weights.w},
                      {points.x, points.y, points.z, points.w},
                      gap - glm::dot(normal, shift),
                      edges ? 0 : std::min(kLayerPushRate * (thickness - gap), kMaxLayerSpeed),
                      first.grip * second.grip,
                      1 / response});
}

// A triangle is left out if its closest point stays behind the plane of a nearer one. Most such are the inner edges of
// neighbouring triangles, on which a sliding point would catch.
void ClothPairSearch::add_visible(std::uint32_t point, std::vector<Candidate>& candidates,
                                  std::vector<ClothPairContact>& contacts) const {
  const float thickness = kThickness * sheet_of(point).cell_size;
  while (!candidates.empty()) {
    const Candidate nearest = *std::ranges::min_element(candidates, {}, &Candidate::distance);
    add({point, nearest.corners}, {1, -nearest.weights}, nearest.apart, false, contacts);
    const vec3 normal = nearest.apart / nearest.distance;
    std::erase_if(candidates, [&](const Candidate& other) {
      const float height = glm::dot(nearest.apart - other.apart, normal);
      const float rise = glm::dot(other.travel - nearest.travel, normal);
      return !(height >= 0.1F * thickness || height + rise >= 0.25F * thickness);
    });
  }
}

void ClothPairSearch::pair_points(std::span<const GridBall> probes, const ClothKernels& kernels, Scratch& scratch,
                                  std::vector<ClothPairContact>& contacts) const {
  scratch.points.clear();
  scratch.quads.clear();
  quad_grid_.each_overlap(probes, [&](std::uint32_t probe, std::uint32_t quad) {
    scratch.points.push_back(probes[probe].item * sizeof(MovingPoint));
    scratch.quads.push_back(quad * sizeof(MovingQuad));
  });
  const std::uint32_t pairs = count_of(scratch.points);
  if (pairs == 0) return;
  scratch.points.resize(pairs + kMaxLanes, scratch.points.back());
  scratch.quads.resize(pairs + kMaxLanes, scratch.quads.back());
  scratch.near.resize(std::max<std::size_t>(scratch.near.size(), pairs));
  const std::span<NearQuad> near(
      scratch.near.data(),
      kernels.find_near({points_.data(), quads_.data(), scratch.points.data(), scratch.quads.data(), pairs},
                        scratch.near.data()));
  if (!std::ranges::is_sorted(near, {}, &NearQuad::point))
    std::ranges::sort(near, {}, [](const NearQuad& found) { return std::pair(found.point, found.quad); });
  for (auto found = near.begin(); found != near.end(); ++found) {
    const glm::uvec3 corners = triangles_in(quad_points_[found->quad])[found->half];
    const vec3 weights(1 - found->weights.x - found->weights.y, found->weights);
    const vec3 travel = points_[corners.x].travel * weights.x + points_[corners.y].travel * weights.y +
                        points_[corners.z].travel * weights.z;
    const float closing =
        std::max(glm::dot(travel - points_[found->point].travel, found->apart) / found->distance, 0.0F);
    if (found->distance - closing < reach_between(sheet_of(found->point), sheet_of(corners.x)) &&
        glm::all(glm::notEqual(quad_points_[found->quad], glm::uvec4(found->point))))
      scratch.candidates.push_back({found->apart, found->distance, travel, weights, corners});
    if (found + 1 == near.end() || found[1].point != found->point)
      add_visible(found->point, scratch.candidates, contacts);
  }
}

// Closest points at the end of an edge are left to that point's contacts.
void ClothPairSearch::pair_edges(const glm::uvec2& first, const glm::uvec2& second,
                                 std::vector<ClothPairContact>& contacts) const {
  constexpr float kEnd = 0.02F;
  if (first.x == second.x || first.x == second.y || first.y == second.x || first.y == second.y) return;
  const std::array<MovingPoint, 4> ends{points_[first.x], points_[first.y], points_[second.x], points_[second.y]};
  const vec2 at = nearest_between_lines(ends[0].position, ends[1].position, ends[2].position, ends[3].position);
  if (!(std::min(at.x, at.y) > kEnd && std::max(at.x, at.y) < 1 - kEnd)) return;
  const glm::vec4 weights(1 - at.x, at.x, at.y - 1, -at.y);
  vec3 apart(0);
  vec3 travel(0);
  for (int i = 0; i < 4; ++i) {
    apart += (ends[i].position - ends[0].position) * weights[i];
    travel += ends[i].travel * weights[i];
  }
  const float distance = glm::length(apart);
  const float reach = reach_between(sheet_of(first.x), sheet_of(second.x));
  if (distance > 1e-3F * reach && distance + std::min(glm::dot(travel, apart) / distance, 0.0F) < reach)
    add({first, second}, weights, apart, true, contacts);
}

void ClothPairSearch::find(float time, const ClothKernels& kernels, ThreadPool& pool,
                           std::vector<ClothPairContact>& contacts) {
  contacts.clear();
  if (sheets_.empty()) return;
  choose_margins(time);
  found_creases_.collect(pool, 0, count_of(sheets_), 1, [&](std::uint32_t index, std::vector<Crease>& creases, int) {
    place(index, time);
    list_creases(sheets_[index], creases);
  });
  pool.run(2, [&](std::uint32_t task, int) {
    if (task == 0) return quad_grid_.build(quad_balls_);
    creases_.clear();
    found_creases_.append_to(creases_);
    crease_balls_.clear();
    for (const Crease& crease : creases_)
      crease_balls_.push_back({crease.ball.centre, crease.ball.radius, count_of(crease_balls_)});
    crease_grid_.build(crease_balls_);
  });
  scratch_.resize(std::max<std::size_t>(scratch_.size(), pool.size()));
  found_.collect_ranges(pool, 0, count_of(point_balls_), kProbesInATask,
                        [&](std::uint32_t begin, std::uint32_t end, auto& found, int worker) {
                          pair_points(std::span(point_balls_).subspan(begin, end - begin), kernels, scratch_[worker],
                                      found);
                        });
  found_.append_to(contacts);
  const std::vector<GridBall>& sorted = crease_grid_.sorted();
  found_.collect_ranges(
      pool, 0, count_of(sorted), kProbesInATask, [&](std::uint32_t begin, std::uint32_t end, auto& found, int) {
        crease_grid_.each_overlap(crease_grid_.own(begin, end), [&](std::uint32_t one, std::uint32_t other) {
          pair_edges(creases_[sorted[one].item].ends, creases_[sorted[other].item].ends, found);
        });
      });
  found_.append_to(contacts);
}

}  // namespace mulli
