#include "step/islands/islands.hpp"

#include "step/sleep.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace mulli {
namespace {

/// Small islands share a batch up to this many bodies and constraints: enough to fill the lanes of each colour, and
/// few enough to stay in the second-level cache for all their sub-steps.
constexpr std::uint32_t kBatchSize = 700;

/// Bodies and edges are shared out to tasks of at least this many.
constexpr std::size_t kSmallestTask = 1500;
constexpr std::size_t kMostTasks = 32;

}  // namespace

void Islands::share_out(const WorldState& state, const EdgeRuns& edges) {
  first_cloth_ = count_of(state.awake);
  first_hair_ = first_cloth_ + state.cloths.slots();
  std::size_t total = 0;
  for (const std::span<Edge>& run : edges) total += run.size();
  task_count_ = static_cast<std::uint32_t>(
      std::bit_floor(std::clamp<std::size_t>((total + first_cloth_) / kSmallestTask, 1, kMostTasks)));
  if (tasks_.size() < task_count_) tasks_.resize(task_count_);
  std::size_t next = 0;
  std::size_t given = 0;
  for (std::uint32_t index = 0; index < task_count_; ++index) {
    const std::size_t first = next;
    while (given < total * (index + 1) / task_count_) given += edges[next++].size();
    tasks_[index].runs = std::span(edges).subspan(first, next - first);
    tasks_[index].first_node = static_cast<std::uint32_t>(std::uint64_t{first_cloth_} * index / task_count_);
    tasks_[index].end_node = static_cast<std::uint32_t>(std::uint64_t{first_cloth_} * (index + 1) / task_count_);
  }
}

void Islands::connect(const WorldState& state, const SoftNeighbours& cloths, ThreadPool& pool) {
  sets_.reset(first_cloth_, first_hair_ + state.hairs.slots());
  for (const std::uint32_t body : state.moving_kinematic) sets_.remove(node_of(state, body));
  pool.run(task_count_ + 1, [&](std::uint32_t index, int) {
    if (index == 0) return count_neighbours(state);
    tasks_[index - 1].each_edge([&](const Edge& edge) { sets_.unite(node_of(state, edge.a), node_of(state, edge.b)); });
  });
  connect_soft(state, cloths);
}

void Islands::connect_soft(const WorldState& state, const SoftNeighbours& cloths) {
  state.each_awake_liquid([&](const Matter& liquid) {
    for (const std::uint32_t drop : liquid.members)
      sets_.unite(node_of(state, liquid.members[0]), node_of(state, drop));
  });
  for (const std::uint32_t cloth : cloths.awake()) {
    sets_.add(first_cloth_ + cloth);
    for (const Obstacle& obstacle : cloths.obstacles(cloth))
      obstacle.each_body([&](std::uint32_t body) { sets_.unite(first_cloth_ + cloth, node_of(state, body)); });
  }
  for (const glm::uvec2& pair : cloths.pairs()) sets_.unite(first_cloth_ + pair.x, first_cloth_ + pair.y);
  state.hairs.each([&](std::uint32_t hair) {
    if (state.hairs[hair].sleeping_island != kNone) return;
    sets_.add(first_hair_ + hair);
    state.hairs[hair].each_body([&](std::uint32_t body) { sets_.unite(first_hair_ + hair, node_of(state, body)); });
    for (const std::uint32_t cloth : state.hairs[hair].cloths) sets_.unite(first_hair_ + hair, first_cloth_ + cloth);
  });
  for (const SkinPair& pair : cloths.skin_pairs())
    sets_.unite(node_of(state, pair.particle),
                pair.hair != kNone ? first_hair_ + pair.hair : node_of(state, pair.body));
}

void Islands::number_islands() {
  islands_.clear();
  island_.resize(sets_.size());
  for (std::uint32_t node = 0; node < sets_.size(); ++node) {
    const std::uint32_t parent = sets_.parent(node);
    island_[node] = parent == kNone ? kNone : parent == node ? count_of(islands_) : island_[parent];
    if (parent == node) append(islands_, {.root = node});
  }
  trim(islands_);
}

void Islands::form_batches(const WorldState& state, ThreadPool& pool) {
  const float gravity = glm::length(state.gravity());
  pool.run_ranges(count(), 512, [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; ++begin) islands_[begin].choice = choose_schedule(islands_[begin].profile, gravity, state.dt());
  });
  batches_.clear();
  places_.clear();
  batch_.clear();
  std::array<std::uint32_t, 64> open;  // by schedule: the batch that takes small islands
  open.fill(kNone);
  for (const auto& [profile, root, choice] : islands_) {
    const Schedule& schedule = choice.schedule;
    const std::uint32_t size =
        profile.bodies + profile.contacts + profile.joints + profile.springs + profile.soft_points;
    std::uint32_t& shared =
        open[4 * std::countr_zero(schedule.sub_steps) + (schedule.verlet ? 2 : 0) + (schedule.jointed ? 1 : 0)];
    if (size < kBatchSize && shared != kNone && batches_[shared].size < kBatchSize) {
      batch_.push_back(shared);
    } else {
      batch_.push_back(count_of(batches_));
      if (size < kBatchSize) shared = batch_.back();
      batches_.push_back({schedule});
      places_.emplace_back(0);
    }
    batches_[batch_.back()].size += size;
    batches_[batch_.back()].may_have_mechanisms |= profile.may_have_mechanisms();
    places_[batch_.back()].x += profile.bodies;
  }
}

void Islands::place_members(const WorldState& state) {
  for (std::uint32_t node = first_cloth_; node < island_.size(); ++node) {
    if (island_[node] != kNone) ++places_[batch_[island_[node]]][node < first_hair_ ? 1 : 2];
  }
  glm::uvec3 total(0);
  for (const glm::uvec3& counts : places_) total += counts;
  bodies_.resize(total.x);
  cloths_.resize(total.y);
  hairs_.resize(total.z);
  glm::uvec3 next(0);
  for (std::size_t index = 0; index < batches_.size(); ++index) {
    const glm::uvec3 counts = std::exchange(places_[index], next);
    batches_[index].bodies = {bodies_.data() + next.x, counts.x};
    batches_[index].cloths = {cloths_.data() + next.y, counts.y};
    batches_[index].hairs = {hairs_.data() + next.z, counts.z};
    next += counts;
  }
  for (std::uint32_t node = 0; node < island_.size(); ++node) {
    if (island_[node] == kNone) continue;
    glm::uvec3& place = places_[batch_[island_[node]]];
    if (node < first_cloth_) {
      bodies_[place.x++] = state.awake[node];
    } else if (node < first_hair_) {
      cloths_[place.y++] = node - first_cloth_;
    } else {
      hairs_[place.z++] = node - first_hair_;
    }
  }
}

// This is a counting sort, which keeps the edges of a batch in their order.
void Islands::place_runs() {
  const auto each_run = [&](const auto& visit) {
    for (const Task& task : std::span(tasks_).first(task_count_)) std::ranges::for_each(task.island_runs, visit);
  };
  run_places_.assign(batches_.size() + 1, 0);
  each_run([&](const IslandRun& run) { ++run_places_[batch_[run.island] + 1]; });
  std::partial_sum(run_places_.begin(), run_places_.end(), run_places_.begin());
  runs_.resize(run_places_.back());
  for (std::size_t batch = 0; batch < batches_.size(); ++batch)
    batches_[batch].runs = {runs_.data() + run_places_[batch], run_places_[batch + 1] - run_places_[batch]};
  each_run([&](const IslandRun& run) { runs_[run_places_[batch_[run.island]]++] = run; });
}

void Islands::build(WorldState& state, const EdgeRuns& edges, const SoftNeighbours& cloths, ThreadPool& pool) {
  share_out(state, edges);
  connect(state, cloths, pool);
  number_islands();
  sum_stiffness(state);
  each_task(pool, [&](Task& task) {
    task.island_runs.clear();
    task.column_edges.clear();
    task.implicit_springs = 0;
    profile_bodies(state, task);
    for (const std::span<Edge>& run : task.runs) profile_edges(state, run, task);
  });
  for (Task& task : std::span(tasks_).first(task_count_)) task.profiles.move_to(islands_);
  profile_columns(state);
  profile_soft(state, cloths);
  form_batches(state, pool);
  place_members(state);
  place_runs();
}

std::uint32_t Islands::contact_count() const {
  std::uint32_t count = 0;
  for (const Island& island : islands_) count += island.profile.contacts;
  return count;
}

void Islands::count_approximations(Approximations& counts) const {
  for (const Island& island : islands_) {
    counts.capped_islands += island.choice.capped ? 1 : 0;
    counts.iterated_joints += island.profile.lattice_joints;
  }
  for (const Task& task : std::span(tasks_).first(task_count_)) counts.implicit_springs += task.implicit_springs;
}

std::vector<SleepingIsland> Islands::resting(const WorldState& state) const {
  const auto is_quiet = [](const Island& island) {
    return island.profile.sleep_timer >= kTimeToSleep && !island.profile.restless;
  };
  if (std::none_of(islands_.begin(), islands_.end(), is_quiet)) return {};
  // The step since the islands were built may have set them moving. And nothing would ever stop a free island that
  // drifts, however slowly, so it must not sleep.
  std::vector<bool> moved(islands_.size());
  const auto each_quiet = [&](const auto& visit) {
    for (std::uint32_t node = 0; node < island_.size(); ++node) {
      if (island_[node] != kNone && is_quiet(islands_[island_[node]]) && !moved[island_[node]])
        visit(node, island_[node]);
    }
  };
  each_quiet([&](std::uint32_t node, std::uint32_t island) {
    if (node >= first_cloth_) {
      moved[island] = (node < first_hair_ ? state.cloths[node - first_cloth_].sleep_timer
                                          : state.hairs[node - first_hair_].sleep_timer) < kTimeToSleep;
      return;
    }
    const Body& body = state.bodies[state.awake[node]];
    const float speed = glm::length(body.velocity) + glm::length(body.angular_velocity) * body.outer_radius;
    moved[island] =
        body.sleep_timer < kTimeToSleep || (!islands_[island].profile.anchored && speed > 1e-4F * body.outer_radius);
  });
  std::vector<SleepingIsland> all;
  std::vector<std::uint32_t> place(islands_.size(), kNone);
  each_quiet([&](std::uint32_t node, std::uint32_t island) {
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
