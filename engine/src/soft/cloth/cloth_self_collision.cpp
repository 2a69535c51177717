#include "soft/cloth/cloth_self_collision.hpp"

#include <utility>

namespace mulli {
namespace {

// Contact planes go stale as the cloth rotates, so the search runs more often when it crumples fast.
constexpr float kMaxTurnPerSearch = 0.5F;           // rad
constexpr std::uint32_t kMinSubStepsPerSearch = 4;  // sub-steps
constexpr float kShortestSearchInterval = 0.004F;   // s

/// Consecutive contacts share points, so each would wait for the last one's result. They are dealt from this many
/// places of their list in turn.
constexpr std::size_t kContactStreams = 8;

/// An upper bound on the angular speed of any thread, rad/s.
float fastest_turn(const Cloth& cloth) {
  float fastest = 0;
  for (const glm::uvec4& quad : cloth.topology->quads) {
    const vec3 own = cloth.velocity[quad.x];
    fastest =
        std::max({fastest, length_squared(cloth.velocity[quad.y] - own), length_squared(cloth.velocity[quad.w] - own)});
  }
  return std::sqrt(fastest) / cloth.cell_size();
}

}  // namespace

// Among several sheets, the search also runs before the fastest has covered its reach.
void ClothSelfCollision::prepare(std::span<const SolverCloth> sheets, std::uint32_t sub_steps) {
  search_.prepare(sheets);
  float rate = 0;  // of the searches that are wanted, 1/s
  for (const ClothPairSearch::Sheet& sheet : search_.sheets()) {
    rate = std::max(rate, fastest_turn(*sheet.cloth) / kMaxTurnPerSearch);
    if (search_.sheets().size() > 1) rate = std::max(rate, sheet.cloth->speed / sheet.cell_size);
  }
  const float h = sheets[0].h;
  std::uint32_t between = sub_steps;
  for (; between >= 2 * kMinSubStepsPerSearch; between /= 2) {
    const float time = h * static_cast<float>(between);
    if (rate * time <= 1 || time < 2 * kShortestSearchInterval) break;
  }
  interval_ = h * static_cast<float>(between);
}

// Calls `visit(sheet, vertex, point)` for each point that has a contact, with the sheet's index in the batch.
template <class Visit>
void ClothSelfCollision::each_touched(const Visit& visit) {
  std::uint32_t at = 0;
  for (std::size_t index = 0; index < sheet_ends_.size(); ++index) {
    const ClothPairSearch::Sheet& sheet = search_.sheets()[index];
    for (; at < sheet_ends_[index]; ++at) visit(sheet.index, touched_[at] - sheet.shift, points_[touched_[at]]);
  }
}

void ClothSelfCollision::list_touched() {
  in_contact_.assign(search_.point_count(), 0);
  points_.resize(search_.point_count());
  for (const ClothPairContact& contact : contacts_) {
    for (const std::uint32_t point : contact.points) in_contact_[point] = 1;
  }
  touched_.clear();
  sheet_ends_.clear();
  for (const ClothPairSearch::Sheet& sheet : search_.sheets()) {
    sheet.cloth->each_point([&](std::uint32_t vertex) {
      if (in_contact_[vertex + sheet.shift] != 0) touched_.push_back(vertex + sheet.shift);
    });
    sheet_ends_.push_back(count_of(touched_));
  }
}

void ClothSelfCollision::search(std::span<const SolverCloth> sheets, float time, const ClothKernels& kernels,
                                ThreadPool& pool) {
  if (time > 0 && time + sheets[0].h / 2 < searched_ + interval_) return;
  if (time > 0) keep_loads(sheets, time);
  searched_ = time;
  search_.find(interval_, kernels, pool, contacts_);
  if (!contacts_.empty()) list_touched();
}

// Friction measures slip from where the last solve left the contact, not from the start of the sub-step. It therefore
// also undoes slip caused by other contacts since then, which would make a heap creep apart. There are no branches,
// since the processor could not predict them.
[[gnu::always_inline]] inline void ClothSelfCollision::solve_contact(ClothPairContact& contact, float time) {
  const Float4 no_mass{1, 1, 1, 0};
  const std::array<Float4, 4> points{points_[contact.points[0]], points_[contact.points[1]], points_[contact.points[2]],
                                     points_[contact.points[3]]};
  const Float4 weights = contact.weights;
  const Float4 apart =
      ((points[0] * weights[0] + points[1] * weights[1]) + (points[2] * weights[2] + points[3] * weights[3])) * no_mass;
  const Float4 motion = apart - contact.apart;
  const Float4 sums = lane_sums(apart * contact.normal, motion * contact.normal, motion * motion, Float4{});
  const Float4 depth = max4(splat(contact.gap + contact.push_out_speed * time - sums[0]), Float4{});
  const Float4 slip = motion - contact.normal * sums[1];
  const Float4 size = sqrt4(max4(splat(sums[2] - sums[1] * sums[1]), splat(1e-30F)));
  const Float4 move = contact.normal * depth - slip * min4(depth * contact.friction / size, splat(1));
  contact.apart = apart + move;
  const Float4 push = move * contact.mass;
  for (int i = 0; i < 4; ++i) points_[contact.points[i]] += push * (weights[i] * points[i][3]);
}

void ClothSelfCollision::solve(std::span<SolverCloth> sheets, float time) {
  if (contacts_.empty()) return;
  each_touched([&](std::uint32_t index, std::uint32_t vertex, Float4& point) {
    const SolverCloth& sheet = sheets[index];
    point = Float4{sheet.next.x[vertex], sheet.next.y[vertex], sheet.next.z[vertex], sheet.cloth->inverse_mass[vertex]};
  });
  const std::size_t stride = (contacts_.size() + kContactStreams - 1) / kContactStreams;
  for (std::size_t first = 0; first < stride; ++first) {
    for (std::size_t index = first; index < contacts_.size(); index += stride)
      solve_contact(contacts_[index], time - searched_);
  }
  each_touched([&](std::uint32_t index, std::uint32_t vertex, const Float4& point) {
    sheets[index].next.set(vertex, from_lanes(point));
  });
}

// The fourth lane of each point collects its greatest shortfall.
void ClothSelfCollision::keep_loads(std::span<const SolverCloth> sheets, float time) {
  for (const SolverCloth& sheet : sheets)
    sheet.cloth->pressed.assign(contacts_.empty() ? 0 : sheet.cloth->inverse_mass.size(), 0);
  if (contacts_.empty()) return;
  each_touched([&](std::uint32_t index, std::uint32_t vertex, Float4& point) {
    point = to_lanes(sheets[index].cloth->position[vertex]);
  });
  for (const ClothPairContact& contact : contacts_) {
    Float4 apart{};
    for (int i = 0; i < 4; ++i) apart += points_[contact.points[i]] * contact.weights[i];
    apart *= contact.normal;
    const float shortfall =
        contact.gap + contact.push_out_speed * (time - searched_) - (apart[0] + apart[1] + apart[2]);
    Float4& point = points_[contact.points[0]];
    point[3] = std::max(point[3], shortfall);
  }
  each_touched([&](std::uint32_t index, std::uint32_t vertex, const Float4& point) {
    sheets[index].cloth->pressed[vertex] = point[3];
  });
}

}  // namespace mulli
