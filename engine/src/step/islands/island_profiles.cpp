// What each island's choice of sub-steps, and its sleep, rest on.
#include "core/prefetch.hpp"
#include "solver/soft/liquid_solver.hpp"
#include "solver/springs.hpp"
#include "step/hairs.hpp"
#include "step/islands/islands.hpp"

#include <algorithm>

namespace mulli {

IslandProfile& Islands::PartialProfiles::operator[](std::uint32_t island) {
  std::uint32_t& at = recent_[island % recent_.size()];
  if (at >= parts_.size() || parts_[at].first != island) {
    at = count_of(parts_);
    parts_.emplace_back(island, IslandProfile{});
  }
  return parts_[at].second;
}

void Islands::PartialProfiles::move_to(std::vector<Island>& islands) {
  for (const auto& [island, profile] : parts_) islands[island].profile.add(profile);
  trim(parts_);
  parts_.clear();
}

void Islands::sum_stiffness(const WorldState& state) {
  if (state.links.empty()) return;
  stiffness_.assign(first_cloth_, 0);
  for (const Task& task : std::span(tasks_).first(task_count_)) {
    task.each_edge([&](const Edge& edge) {
      if (edge.kind != kKindOf<SpringLink>) return;
      for (const std::uint32_t node : {node_of(state, edge.a), node_of(state, edge.b)}) {
        if (node != kNone) stiffness_[node] += static_cast<const JointRecord*>(edge.record)->free[0].stiffness;
      }
    });
  }
}

void Islands::profile_joint(const WorldState& state, const Edge& edge, IslandProfile& profile) const {
  const JointRecord& record = *static_cast<const JointRecord*>(edge.record);
  const bool link = layout_of(edge.kind).is_link();
  profile.restless = profile.restless || (link && record.length_rate != 0);
  float omega_squared = 0;
  float inverse_mass = 0;
  for (const auto& [end, arm] : {std::pair{edge.a, record.arm_a}, std::pair{edge.b, record.arm_b}}) {
    if (island_of(state, end) == kNone) continue;
    const Body& body = state.bodies[end];
    if (edge.kind == kKindOf<SpringLink>) {
      const float response = point_response(body.inverse_mass, body.inverse_moments, arm);
      omega_squared += stiffness_[node_of(state, end)] * response;
      inverse_mass += response;
      continue;
    }
    const float lever = glm::length(arm);
    profile.shortest = std::min(profile.shortest, std::max(link ? record.length : lever, body.inner_radius));
    profile.turning = std::max(profile.turning, lever * body.inverse_moments.y / body.inverse_mass);
  }
  if (edge.kind != kKindOf<SpringLink>) {
    ++profile.joints;
    return;
  }
  ++profile.springs;
  profile.spring_squared = std::max(profile.spring_squared, omega_squared);
  // The damping ratio is c/2 × √(w/k); under a tenth, the spring rings for long enough to show an error.
  if (square(record.free[0].damping) * inverse_mass < 0.04F * record.free[0].stiffness) {
    profile.lively_squared = std::max(profile.lively_squared, omega_squared);
  }
}

// The task that has an island's root writes to it directly.
IslandProfile& Islands::profile_for(Task& task, std::uint32_t island) {
  const std::uint32_t root = islands_[island].root;
  return root >= task.first_node && root < task.end_node ? islands_[island].profile : task.profiles[island];
}

void Islands::profile_bodies(WorldState& state, Task& task) {
  const dvec3 up(normalize_or(-state.gravity(), vec3(0)));
  for (std::uint32_t node = task.first_node; node < task.end_node; ++node) {
    if (node + kPrefetchDistance < task.end_node)
      prefetch<sizeof(Body)>(&state.bodies[state.awake[node + kPrefetchDistance]]);
    if (island_[node] == kNone) continue;
    Body& body = state.bodies[state.awake[node]];
    if (body.island != island_[node]) body.island = island_[node];
    profile_for(task, body.island).add(body, static_cast<float>(glm::dot(body.position, up)));
  }
}

// Also cuts the edges into runs of one island.
void Islands::profile_edges(const WorldState& state, std::span<const Edge> edges, Task& task) {
  std::uint32_t island = kNone;
  IslandProfile* profile = nullptr;
  const Edge* first = edges.data();
  const auto end_run = [&](const Edge* end) {
    if (end != first) task.island_runs.push_back({{std::exchange(first, end), end}, island});
  };
  for (const Edge& edge : edges) {
    const std::uint32_t a = island_of(state, edge.a);
    const std::uint32_t b = island_of(state, edge.b);
    if (std::min(a, b) != island) {
      end_run(&edge);
      profile = &profile_for(task, island = std::min(a, b));
    }
    if (a != b) {
      profile->anchored = true;
      profile->restless = profile->restless || node_of(state, a == kNone ? edge.a : edge.b) != kNone;
    }
    profile->loaded |= edge.loaded;
    if (edge.is_contact()) {
      ++profile->contacts;
    } else {
      if (edges.data() + edges.size() - &edge > kPrefetchDistance) prefetch((&edge)[kPrefetchDistance].record);
      profile_joint(state, edge, *profile);
    }
  }
  end_run(edges.data() + edges.size());
}

void Islands::profile_soft(const WorldState& state, const ClothNeighbours& cloths) {
  const auto add = [&](std::uint32_t node, std::uint32_t points, std::uint32_t sub_steps,
                       float sleep_timer) -> IslandProfile& {
    IslandProfile& profile = islands_[island_[node]].profile;
    profile.soft_points += points;
    profile.least_sub_steps = std::max(profile.least_sub_steps, sub_steps);
    profile.sleep_timer = std::min(profile.sleep_timer, sleep_timer);
    return profile;
  };
  const auto driven = [&](std::uint32_t body) { return state.is_awake(body) && !state.bodies[body].dynamic(); };
  const bool windy = state.settings.wind != vec3(0);
  state.each_awake_liquid([&](const Matter& liquid) {
    constexpr std::uint32_t kPointsInADrop = 8;  // by cost
    add(node_of(state, liquid.members[0]), kPointsInADrop * count_of(liquid.members), liquid_sub_steps(liquid, state),
        kHuge);
  });
  for (const std::uint32_t slot : cloths.awake()) {
    const Cloth& cloth = state.cloths[slot];
    const IslandProfile& others = islands_[island_[first_cloth_ + slot]].profile;
    const float load = others.bodies > 0 ? 1 / others.heaviest : 0;
    const std::uint32_t sub_steps = cloth.sub_steps(load, glm::length(state.gravity()), state.dt());
    IslandProfile& profile = add(first_cloth_ + slot, cloth.count(), sub_steps, cloth.sleep_timer);
    profile.anchored = true;  // by the air
    profile.restless = profile.restless || windy;
    for (const Obstacle& obstacle : cloths.obstacles(slot))
      profile.restless = profile.restless || driven(obstacle.body);
  }
  state.hairs.each([&](std::uint32_t slot) {
    const Hair& hair = state.hairs[slot];
    if (hair.sleeping_island != kNone) return;
    IslandProfile& profile = add(first_hair_ + slot, hair.count(), kHairSubSteps, hair.sleep_timer);
    profile.anchored = profile.anchored || hair.def.air_drag > 0;
    profile.restless = profile.restless || windy;
    hair.each_body([&](std::uint32_t body) {
      profile.anchored = profile.anchored || !state.bodies[body].dynamic();
      profile.restless = profile.restless || driven(body);
    });
  });
}

}  // namespace mulli
