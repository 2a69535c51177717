#include "world/islands.hpp"

#include "particles/liquid_solver.hpp"
#include "solver/springs.hpp"
#include "world/attachments.hpp"
#include "world/hairs.hpp"
#include "world/sleep.hpp"

#include <algorithm>
#include <bit>

namespace mulli {
namespace {

/// Small islands share a batch up to this many bodies and constraints: enough to fill the lanes of each colour, and
/// few enough to stay in the second-level cache for all their sub-steps.
constexpr std::uint32_t kBatchSize = 700;

/// In a larger island, or one with joints, a blow is shared by so many that its pair alone says little.
constexpr std::uint32_t kFewBodies = 4;

std::uint32_t edge_count(const IslandProfile& profile) { return profile.contacts + profile.joints + profile.springs; }

template <class Visit>
void each_awake_liquid(const WorldState& state, const Visit& visit) {
  state.matter.each([&](std::uint32_t slot) {
    const Matter& matter = state.matter[slot];
    if (matter.liquid() && !matter.members.empty() && state.is_awake(matter.members[0])) visit(matter);
  });
}

void set_length(JointRecord& record, const Link& link, float dt) {
  record.rest = link.rest_length(0);
  record.speed = (link.rest_length(dt) - record.rest) / dt;
}

}  // namespace

std::uint32_t Islands::node_of(const WorldState& state, std::uint32_t body) const {
  const std::uint32_t node = body == kNone ? kNone : state.awake_index[body];
  return node == kNone || parent_[node] == kNone ? kNone : node;
}

std::uint32_t Islands::island_of(const WorldState& state, const Edge& edge) const {
  const std::uint32_t node = node_of(state, edge.b);
  return island_[node != kNone ? node : state.awake_index[edge.a]];
}

std::uint32_t Islands::root(std::uint32_t node) {
  while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
  return node;
}

// The lower node becomes the root, so a node's parent always comes before it.
void Islands::unite(std::uint32_t a, std::uint32_t b) {
  if (a == kNone || b == kNone || parent_[a] == parent_[b]) return;
  a = root(a);
  b = root(b);
  parent_[std::max(a, b)] = std::min(a, b);
}

// Each joint and link is taken from its first dynamic end, so those of sleeping bodies are never looked at.
void Islands::gather_ties(WorldState& state) {
  joints_.clear();
  links_.clear();
  ties_.clear();
  if (state.joints.empty() && state.links.empty()) return;
  for (const std::uint32_t body : state.awake) {
    if (state.bodies[body].attachments == 0 || !state.bodies[body].dynamic()) continue;
    const auto takes = [&](std::uint32_t first) { return first == body || !state.bodies[first].dynamic(); };
    for (const std::uint32_t slot : state.details[body].joints) {
      Joint& joint = state.joints[slot];
      if (!takes(joint.def.a.index)) continue;
      const auto [first, second] = mounts_of(state, joint);
      mount(joint.record, first, second);
      joints_.push_back(slot);
      ties_.push_back({&joint.record, joint.def.b ? joint.def.b.index : kNone, joint.def.a.index, joint.kind(), true});
    }
    for (const std::uint32_t slot : state.details[body].links) {
      Link& link = state.links[slot];
      if (!takes(link.a)) continue;
      const auto [first, second] = mounts_of(state, link);
      mount(link.record, first, second);
      set_length(link.record, link, state.dt());
      links_.push_back(slot);
      ties_.push_back({&link.record, link.a, link.b, link.kind(), true});
    }
  }
}

void Islands::connect(const WorldState& state, const ClothNeighbours& cloths) {
  first_cloth_ = count_of(state.awake);
  first_hair_ = first_cloth_ + state.cloths.slots();
  parent_.assign(first_hair_ + state.hairs.slots(), kNone);
  kinematic_bodies_.clear();
  for (std::uint32_t node = 0; node < first_cloth_; ++node) {
    if (state.bodies[state.awake[node]].dynamic()) {
      parent_[node] = node;
    } else {
      kinematic_bodies_.push_back(state.awake[node]);
    }
  }
  for (const std::uint32_t cloth : cloths.awake()) parent_[first_cloth_ + cloth] = first_cloth_ + cloth;
  each_edge([&](const Edge& edge) { unite(node_of(state, edge.a), node_of(state, edge.b)); });
  for (const std::uint32_t cloth : cloths.awake()) {
    for (const Obstacle& obstacle : cloths.obstacles(cloth)) unite(first_cloth_ + cloth, node_of(state, obstacle.body));
  }
  each_awake_liquid(state, [&](const Matter& liquid) {
    for (const std::uint32_t drop : liquid.members)
      unite(state.awake_index[liquid.members[0]], state.awake_index[drop]);
  });
  for (const glm::uvec2& pair : cloths.pairs()) unite(first_cloth_ + pair.x, first_cloth_ + pair.y);
  state.hairs.each([&](std::uint32_t hair) {
    if (state.hairs[hair].sleeping_island != kNone) return;
    parent_[first_hair_ + hair] = first_hair_ + hair;
    state.hairs[hair].each_body([&](std::uint32_t body) { unite(first_hair_ + hair, node_of(state, body)); });
    for (const std::uint32_t cloth : state.hairs[hair].cloths) unite(first_hair_ + hair, first_cloth_ + cloth);
  });

  islands_.clear();
  island_.assign(parent_.size(), kNone);
  for (std::uint32_t node = 0; node < parent_.size(); ++node) {
    if (parent_[node] == kNone) continue;
    island_[node] = parent_[node] == node ? count_of(islands_) : island_[parent_[node]];
    if (parent_[node] == node) islands_.emplace_back();
  }
}

void Islands::profile_members(WorldState& state, const ClothNeighbours& cloths) {
  const dvec3 up(normalize_or(-state.gravity(), vec3(0)));
  for (std::uint32_t node = 0; node < first_cloth_; ++node) {
    if (island_[node] == kNone) continue;
    Body& body = state.bodies[state.awake[node]];
    Island& island = islands_[body.island = island_[node]];
    island.profile.add(body, static_cast<float>(glm::dot(body.position, up)));
    island.rest_time = std::min(island.rest_time, body.rest_time);
  }
  each_awake_liquid(state, [&](const Matter& liquid) {
    IslandProfile& profile = islands_[island_[state.awake_index[liquid.members[0]]]].profile;
    profile.soft_points += 8 * count_of(liquid.members);  // for what a drop costs
    profile.least_sub_steps = std::max(profile.least_sub_steps, liquid_sub_steps(liquid, state));
  });
  for (const std::uint32_t slot : cloths.awake()) {
    const Cloth& cloth = state.cloths[slot];
    Island& island = islands_[island_[first_cloth_ + slot]];
    island.rest_time = std::min(island.rest_time, cloth.rest_time);
    IslandProfile& profile = island.profile;
    profile.soft_points += cloth.count();
    profile.least_sub_steps = std::max(profile.least_sub_steps, cloth.sub_steps(1 / profile.heaviest));
    profile.anchored = true;  // by the air
    profile.restless = profile.restless || state.settings.wind != vec3(0);
    for (const Obstacle& obstacle : cloths.obstacles(slot)) {
      profile.restless = profile.restless || (state.is_awake(obstacle.body) && !state.bodies[obstacle.body].dynamic());
    }
  }
}

void Islands::profile_hair(const WorldState& state, std::uint32_t slot) {
  const Hair& hair = state.hairs[slot];
  if (hair.sleeping_island != kNone) return;
  Island& island = islands_[island_[first_hair_ + slot]];
  island.rest_time = std::min(island.rest_time, hair.rest_time);
  IslandProfile& profile = island.profile;
  profile.soft_points += hair.count();
  profile.least_sub_steps = std::max(profile.least_sub_steps, kHairSubSteps);
  profile.anchored = profile.anchored || hair.def.air_drag > 0;
  profile.restless = profile.restless || state.settings.wind != vec3(0);
  hair.each_body([&](std::uint32_t body) {
    profile.anchored = profile.anchored || !state.bodies[body].dynamic();
    profile.restless = profile.restless || (state.is_awake(body) && !state.bodies[body].dynamic());
  });
}

void Islands::profile_tie(const WorldState& state, const Edge& edge, IslandProfile& profile) const {
  const JointRecord& record = *static_cast<const JointRecord*>(edge.record);
  const bool link = edge.kind <= RowKind::Cable;
  profile.restless = profile.restless || (link && record.speed != 0);
  float omega_squared = 0;
  float inverse_mass = 0;
  for (const auto& [end, arm] : {std::pair{edge.a, record.arm_a}, std::pair{edge.b, record.arm_b}}) {
    const std::uint32_t node = node_of(state, end);
    if (node == kNone) continue;
    const Body& body = state.bodies[end];
    if (edge.kind == RowKind::StiffSpring) {
      const float response = point_response(body.inverse_mass, body.inverse_moments, arm);
      omega_squared += stiffness_[node] * response;
      inverse_mass += response;
      continue;
    }
    const float lever = glm::length(arm);
    profile.shortest = std::min(profile.shortest, std::max(link ? record.rest : lever, body.size));
    profile.turning = std::max(profile.turning, lever * body.inverse_moments.y / body.inverse_mass);
  }
  if (edge.kind != RowKind::StiffSpring) {
    ++profile.joints;
    return;
  }
  ++profile.springs;
  profile.spring_squared = std::max(profile.spring_squared, omega_squared);
  // The damping ratio is c/2 × √(w/k); under a tenth, the spring rings for long enough to show an error.
  if (square(record.damping) * inverse_mass < 0.04F * record.stiffness) {
    profile.lively_squared = std::max(profile.lively_squared, omega_squared);
  }
}

void Islands::profile_edges(const WorldState& state) {
  stiffness_.assign(links_.empty() ? 0 : first_cloth_, 0);
  for (const Edge& edge : ties_) {
    if (edge.kind != RowKind::StiffSpring) continue;
    for (const std::uint32_t node : {node_of(state, edge.a), node_of(state, edge.b)}) {
      if (node != kNone) stiffness_[node] += static_cast<const JointRecord*>(edge.record)->stiffness;
    }
  }
  each_edge([&](const Edge& edge) {
    IslandProfile& profile = islands_[island_of(state, edge)].profile;
    for (const std::uint32_t end : {edge.a, edge.b}) {
      if (node_of(state, end) != kNone) continue;
      profile.anchored = true;
      profile.restless = profile.restless || (end != kNone && state.is_awake(end));
    }
    profile.loaded = profile.loaded || edge.loaded;
    if (edge.is_contact()) {
      ++profile.contacts;
    } else {
      profile_tie(state, edge, profile);
    }
  });
}

void Islands::form_batches(const WorldState& state) {
  const float gravity = glm::length(state.gravity());
  batches_.clear();
  places_.clear();
  std::array<std::uint32_t, 64> open;  // by schedule: the batch that takes small islands
  open.fill(kNone);
  for (Island& island : islands_) {
    const IslandProfile& profile = island.profile;
    const Schedule schedule = choose_schedule(profile, gravity, state.dt());
    const std::uint32_t size = profile.bodies + edge_count(profile) + profile.soft_points;
    std::uint32_t& shared =
        open[4 * std::countr_zero(schedule.sub_steps) + (schedule.verlet ? 2 : 0) + (schedule.jointed ? 1 : 0)];
    if (size < kBatchSize && shared != kNone && batches_[shared].size < kBatchSize) {
      island.batch = shared;
    } else {
      island.batch = count_of(batches_);
      if (size < kBatchSize) shared = island.batch;
      batches_.push_back({schedule});
      places_.emplace_back(0);
    }
    batches_[island.batch].size += size;
    places_[island.batch] += glm::uvec4(profile.bodies, edge_count(profile), 0, 0);
  }
  for (std::uint32_t node = first_cloth_; node < island_.size(); ++node) {
    if (island_[node] != kNone) ++places_[islands_[island_[node]].batch][node < first_hair_ ? 2 : 3];
  }
}

void Islands::fill_batches(const WorldState& state) {
  glm::uvec4 total(0);
  for (const glm::uvec4& counts : places_) total += counts;
  bodies_.resize(total.x);
  edges_.resize(total.y);
  cloths_.resize(total.z);
  hairs_.resize(total.w);
  glm::uvec4 next(0);
  for (std::size_t index = 0; index < batches_.size(); ++index) {
    const glm::uvec4 counts = std::exchange(places_[index], next);
    batches_[index].bodies = {bodies_.data() + next.x, counts.x};
    batches_[index].edges = {edges_.data() + next.y, counts.y};
    batches_[index].cloths = {cloths_.data() + next.z, counts.z};
    batches_[index].hairs = {hairs_.data() + next.w, counts.w};
    next += counts;
  }
  for (std::uint32_t node = 0; node < island_.size(); ++node) {
    if (island_[node] == kNone) continue;
    glm::uvec4& place = places_[islands_[island_[node]].batch];
    if (node < first_cloth_) {
      bodies_[place.x++] = state.awake[node];
    } else if (node < first_hair_) {
      cloths_[place.z++] = node - first_cloth_;
    } else {
      hairs_[place.w++] = node - first_hair_;
    }
  }
  each_edge([&](const Edge& edge) {
    const Island& island = islands_[island_of(state, edge)];
    Edge& placed = edges_[places_[island.batch].y++] = edge;
    if (edge.blow == Blow::Dull && island.profile.bodies <= kFewBodies && island.profile.joints == 0)
      placed.blow = Blow::Sharp;
  });
}

void Islands::build(WorldState& state, const std::array<std::span<const Edge>, 3>& contacts,
                    const ClothNeighbours& cloths) {
  gather_ties(state);
  edge_lists_ = {ties_, contacts[0], contacts[1], contacts[2]};
  connect(state, cloths);
  profile_members(state, cloths);
  state.hairs.each([&](std::uint32_t hair) { profile_hair(state, hair); });
  profile_edges(state);
  form_batches(state);
  fill_batches(state);
}

std::uint32_t Islands::contact_count() const {
  std::uint32_t count = 0;
  for (const Island& island : islands_) count += island.profile.contacts;
  return count;
}

std::vector<SleepingIsland> Islands::resting(const WorldState& state) const {
  const auto drowsy = [](const Island& island) { return island.rest_time >= kTimeToSleep && !island.profile.restless; };
  if (std::none_of(islands_.begin(), islands_.end(), drowsy)) return {};
  // The step since the islands were built may have stirred them. And nothing would ever stop a free island that
  // drifts, however slowly, so it must not sleep.
  std::vector<bool> stirred(islands_.size());
  const auto each_drowsy = [&](const auto& visit) {
    for (std::uint32_t node = 0; node < island_.size(); ++node) {
      if (island_[node] != kNone && drowsy(islands_[island_[node]]) && !stirred[island_[node]])
        visit(node, island_[node]);
    }
  };
  each_drowsy([&](std::uint32_t node, std::uint32_t island) {
    if (node >= first_cloth_) {
      stirred[island] = (node < first_hair_ ? state.cloths[node - first_cloth_].rest_time
                                            : state.hairs[node - first_hair_].rest_time) < kTimeToSleep;
      return;
    }
    const Body& body = state.bodies[state.awake[node]];
    const float speed = glm::length(body.velocity) + glm::length(body.angular_velocity) * body.reach;
    stirred[island] =
        body.rest_time < kTimeToSleep || (!islands_[island].profile.anchored && speed > 1e-4F * body.reach);
  });
  std::vector<SleepingIsland> all;
  std::vector<std::uint32_t> place(islands_.size(), kNone);
  each_drowsy([&](std::uint32_t node, std::uint32_t island) {
    if (place[island] == kNone) {
      place[island] = count_of(all);
      all.emplace_back();
    }
    if (node < first_cloth_) return all[place[island]].bodies.push_back(state.awake[node]);
    if (node < first_hair_) return all[place[island]].cloths.push_back(node - first_cloth_);
    all[place[island]].hairs.push_back(node - first_hair_);
  });
  return all;
}

}  // namespace mulli
