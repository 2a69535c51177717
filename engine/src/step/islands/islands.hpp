#pragma once

#include "core/union_find.hpp"
#include "solver/batch.hpp"
#include "solver/soft/soft_neighbours.hpp"
#include "state/state.hpp"

#include <array>
#include <span>

namespace mulli {

/// Groups what is awake into islands that cannot affect each other in this step, and the islands into batches.
class Islands {
 public:
  void build(WorldState& state, const EdgeRuns& edges, const SoftNeighbours& cloths, ThreadPool& pool);

  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
  [[nodiscard]] std::uint32_t count() const { return count_of(islands_); }
  [[nodiscard]] std::uint32_t contact_count() const;
  /// Adds what the islands' schedules have given up.
  void count_approximations(Approximations& counts) const;
  /// Returns whether an island has cloth, hair or liquid.
  [[nodiscard]] bool is_soft(std::uint32_t island) const { return islands_[island].profile.soft_points > 0; }

  /// The members of each island that has been still for long enough.
  [[nodiscard]] std::vector<SleepingIsland> resting(const WorldState& state) const;

 private:
  struct Island {
    IslandProfile profile;
    std::uint32_t root = 0;
    ScheduleChoice choice;
  };

  /// One task's partial profiles of the islands whose roots belong to other tasks.
  class PartialProfiles {
   public:
    IslandProfile& operator[](std::uint32_t island);
    void move_to(std::vector<Island>& islands);

   private:
    std::vector<std::pair<std::uint32_t, IslandProfile>> parts_;
    std::array<std::uint32_t, 256> recent_{};  ///< by island, wrapped: where its part may be
  };

  /// How many contacts a body has, apart from those between two particles.
  struct Neighbours {
    std::uint16_t dynamic = 0;  ///< with bodies that are awake
    std::uint16_t loaded = 0;
  };

  /// A share of the edges, and a share of the bodies.
  struct alignas(64) Task {
    std::span<const std::span<Edge>> runs;
    std::uint32_t first_node = 0;
    std::uint32_t end_node = 0;
    PartialProfiles profiles;
    std::vector<IslandRun> island_runs;
    std::vector<const Edge*> column_edges;  ///< loaded faces between bodies that have no more than two loaded contacts
    std::uint32_t implicit_springs = 0;     ///< of joints

    template <class Visit>
    void each_edge(const Visit& visit) const {
      for (const std::span<Edge>& run : runs) {
        for (const Edge& edge : run) visit(edge);
      }
    }
  };

  /// The nodes of the island graph are the indices in the list of awake bodies, then the cloths, then the hairs.
  [[nodiscard]] static std::uint32_t node_of(const WorldState& state, std::uint32_t body) {
    return body == kNone ? kNone : state.awake_index[body];
  }
  /// Returns none for a body that is not dynamic and awake.
  [[nodiscard]] std::uint32_t island_of(const WorldState& state, std::uint32_t body) const {
    const std::uint32_t node = node_of(state, body);
    return node == kNone ? kNone : island_[node];
  }

  template <class Work>
  void each_task(ThreadPool& pool, const Work& work) {
    pool.run(task_count_, [&](std::uint32_t index, int) { work(tasks_[index]); });
  }

  void share_out(const WorldState& state, const EdgeRuns& edges);
  void connect(const WorldState& state, const SoftNeighbours& cloths, ThreadPool& pool);
  void connect_soft(const WorldState& state, const SoftNeighbours& cloths);
  void number_islands();
  void sum_stiffness(const WorldState& state);
  IslandProfile& profile_for(Task& task, std::uint32_t island);
  void profile_bodies(WorldState& state, Task& task);
  void profile_edges(const WorldState& state, std::span<Edge> edges, Task& task);
  void count_neighbours(const WorldState& state);
  inline void profile_contact(const WorldState& state, Edge& edge, IslandProfile& profile, Task& task) const;
  void profile_spring(const WorldState& state, const Edge& edge, IslandProfile& profile) const;
  void profile_joint(const WorldState& state, const Edge& edge, IslandProfile& profile, Task& task) const;
  static void profile_joint_spring(const FreeRow& row, float dt, IslandProfile& profile, Task& task);
  void profile_columns(const WorldState& state);
  void profile_soft(const WorldState& state, const SoftNeighbours& cloths);
  void form_batches(const WorldState& state, ThreadPool& pool);
  void place_members(const WorldState& state);
  void place_runs();

  std::vector<Task> tasks_;
  std::uint32_t task_count_ = 0;
  std::uint32_t first_cloth_ = 0;
  std::uint32_t first_hair_ = 0;
  UnionFind sets_;                      ///< without kinematic bodies, and cloth or hair that sleeps
  std::vector<std::uint32_t> island_;   ///< by node
  std::vector<float> stiffness_;        ///< by node: of all its springs, N/m
  std::vector<Neighbours> neighbours_;  ///< by node
  UnionFind columns_;
  std::vector<std::uint32_t> column_heights_;  ///< by node that is the root of a column
  std::vector<Island> islands_;
  std::vector<std::uint32_t> batch_;  ///< by island
  std::vector<Batch> batches_;
  std::vector<glm::uvec3> places_;  ///< by batch: where its bodies, cloths and hairs go next
  std::vector<std::uint32_t> bodies_;
  std::vector<std::uint32_t> run_places_;  ///< by batch: where its next run goes
  std::vector<IslandRun> runs_;
  std::vector<std::uint32_t> cloths_;
  std::vector<std::uint32_t> hairs_;
};

}  // namespace mulli
