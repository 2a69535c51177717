#include "soft/cloth/cloth_self_collision.hpp"

#include "soft/nearest.hpp"

#include <utility>

namespace mulli {
namespace {

// These are fractions of the cell size. There are no edge-edge tests, so the layers have to stay well apart.
constexpr float kThickness = 0.35F;
constexpr float kMargin = 0.15F;

// Overlapping layers are pushed apart at this rate, up to this speed. Separating them at once would cause jitter.
constexpr float kPushOutRate = 15;        // 1/s
constexpr float kMaxPushOutSpeed = 0.2F;  // m/s

// Contact planes go stale as the cloth rotates, so the search runs more often when it crumples fast.
constexpr float kMaxTurnPerSearch = 0.5F;           // rad
constexpr std::uint32_t kMinSubStepsPerSearch = 8;  // sub-steps

/// An upper bound on the angular speed of any thread, rad/s.
float fastest_turn(const Cloth& cloth) {
  vec2 fastest(0);
  cloth.each_point([&](std::uint32_t cell) {
    const vec3 own = cloth.velocity[cell];
    const vec2 apart(length_squared(cloth.velocity[cell + 1] - own),
                     length_squared(cloth.velocity[cell + cloth.stride] - own));
    fastest = glm::max(fastest, apart * cloth.topology->cells[cell]);
  });
  return std::max(std::sqrt(fastest.x) / cloth.rest_length({1, 0}), std::sqrt(fastest.y) / cloth.rest_length({0, 1}));
}

inline vec3 blend(const VectorArray& array, const glm::uvec3& vertices, const vec3& weights) {
  return array[vertices.x] * weights.x + array[vertices.y] * weights.y + array[vertices.z] * weights.z;
}

}  // namespace

// The normal points from the triangle's closest point, so it turns smoothly around an edge. The distance is convex in
// time, so one Newton step moves toward the time of impact without passing it.
std::optional<ClothSelfCollision::TriangleContact> ClothSelfCollision::make_contact(const ClothPatches::Point& point,
                                                                                    std::uint32_t sheet,
                                                                                    const glm::uvec3& vertices) const {
  const ClothPatches::Point a = patches_.point_at(sheet, vertices.x);
  const ClothPatches::Point b = patches_.point_at(sheet, vertices.y);
  const ClothPatches::Point c = patches_.point_at(sheet, vertices.z);
  const mat3 corners(a.start, b.start, c.start);
  const mat3 travels(a.travel, b.travel, c.travel);
  const float cell_size = std::min(materials_[point.sheet].x, materials_[sheet].x);
  const float thickness = kThickness * cell_size;
  const float reach = thickness + kMargin * cell_size + patches_.extra_margin(point.sheet, sheet);

  vec3 weights = nearest_on_triangle(corners, point.start);
  const vec3 apart = point.start - corners * weights;
  const float distance = glm::length(apart);
  if (distance < 1e-4F * cell_size) return {};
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
  const vec3 closest = corners * weights;
  const vec3 shift = patches_.offset(point.sheet) - patches_.offset(sheet);
  const float gap = std::min(glm::dot(point.start - closest, normal), thickness);
  return TriangleContact{.point_sheet = point.sheet,
                         .vertex = point.vertex,
                         .face_sheet = sheet,
                         .corners = vertices,
                         .weights = weights,
                         .normal = normal,
                         .apart = point.start - closest - shift,
                         .closest = closest,
                         .closest_travel = travels * weights,
                         .distance = distance,
                         .thickness = thickness,
                         .gap = gap - glm::dot(normal, shift),
                         .push_out_speed = std::min(kPushOutRate * (thickness - gap), kMaxPushOutSpeed),
                         .friction = materials_[point.sheet].y * materials_[sheet].y};
}

// Removes the redundant contacts of one point, which start at `first`: those whose closest point stays behind the plane
// of a nearer contact. Most are internal edges of adjacent triangles, on which a sliding point would catch.
void ClothSelfCollision::drop_hidden(std::vector<TriangleContact>& contacts, std::size_t first) {
  auto end = contacts.end();
  for (auto kept = contacts.begin() + static_cast<std::ptrdiff_t>(first); kept < end; ++kept) {
    std::iter_swap(kept, std::ranges::min_element(kept, end, {}, &TriangleContact::distance));
    end = std::remove_if(kept + 1, end, [&](const TriangleContact& contact) {
      const float height = glm::dot(contact.closest - kept->closest, kept->normal);
      const float rise = glm::dot(contact.closest_travel - kept->closest_travel, kept->normal);
      return height < 0.01F * kept->thickness && height + rise < 0.25F * kept->thickness;
    });
  }
  contacts.erase(end, contacts.end());
}

void ClothSelfCollision::prepare(std::span<const SolverCloth> sheets, std::uint32_t sub_steps) {
  materials_.clear();
  for (const SolverCloth& sheet : sheets)
    materials_.emplace_back(ClothPatches::cell_size_of(*sheet.cloth), std::sqrt(sheet.cloth->def.friction));
  float rate = 0;
  for (const SolverCloth& sheet : sheets) {
    if (sheet.cloth->def.self_collision) rate = std::max(rate, fastest_turn(*sheet.cloth));
  }
  const float h = sheets[0].h;
  std::uint32_t between = sub_steps;
  while (between >= 2 * kMinSubStepsPerSearch && rate * h * static_cast<float>(between) > kMaxTurnPerSearch)
    between = (between + 1) / 2;
  interval_ = h * static_cast<float>(between);
}

void ClothSelfCollision::search(std::span<const SolverCloth> sheets, float time, const ClothKernels& kernels,
                                ThreadPool& pool) {
  if (time > 0 && time + sheets[0].h / 2 < searched_ + interval_) return;
  searched_ = time;
  patches_.build(sheets, kThickness + kMargin, interval_, kernels, pool);
  found_.collect(pool, 0, patches_.count(), 16, [&](std::uint32_t patch, std::vector<TriangleContact>& contacts, int) {
    patches_.each_point(patch, [&](const ClothPatches::Point& point) {
      const std::size_t first = contacts.size();
      patches_.each_triangle_near(patch, point, [&](std::uint32_t sheet, const glm::uvec3& vertices) {
        if (const std::optional<TriangleContact> contact = make_contact(point, sheet, vertices))
          contacts.push_back(*contact);
      });
      drop_hidden(contacts, first);
    });
  });
  contacts_.clear();
  found_.append_to(contacts_);
}

// Friction measures slip from where the last solve left the point, not from the start of the sub-step. It therefore
// also undoes slip caused by other contacts since then, which would make a heap creep apart.
void ClothSelfCollision::solve(std::span<SolverCloth> sheets, float time) {
  for (TriangleContact& contact : contacts_) {
    SolverCloth& own = sheets[contact.point_sheet];
    SolverCloth& other = sheets[contact.face_sheet];
    const vec3 apart = own.next[contact.vertex] - blend(other.next, contact.corners, contact.weights);
    const float depth = contact.gap + contact.push_out_speed * (time - searched_) - glm::dot(apart, contact.normal);
    const vec3 motion = apart - std::exchange(contact.apart, apart);
    if (depth <= 0) continue;
    const AlignedFloats& inverse_mass = other.cloth->inverse_mass;
    const vec3 shares = contact.weights * vec3(inverse_mass[contact.corners.x], inverse_mass[contact.corners.y],
                                               inverse_mass[contact.corners.z]);
    const float own_share = own.cloth->inverse_mass[contact.vertex];
    const float response = own_share + glm::dot(shares, contact.weights);
    // With the point pinned and the closest point beside a pin, the free corners would need a huge correction.
    if (own_share == 0 && response * other.cloth->point_mass() < 0.05F) continue;
    const vec3 move = contact_move(motion, contact.normal, depth, contact.friction);
    const vec3 push = move * (1 / response);
    contact.apart += move;
    own.next.add(contact.vertex, push * own_share);
    other.next.add(contact.corners.x, push * -shares.x);
    other.next.add(contact.corners.y, push * -shares.y);
    other.next.add(contact.corners.z, push * -shares.z);
  }
}

}  // namespace mulli
