#pragma once

#include "aggregate/cloth_neighbours.hpp"
#include "solver/batch.hpp"
#include "world/state.hpp"

#include <array>
#include <span>

namespace mulli {

/// Groups what is awake into islands that cannot affect each other in this step, and the islands into batches.
class Islands {
 public:
  void build(WorldState& state, const std::array<std::span<const Edge>, 3>& contacts, const ClothNeighbours& cloths);

  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
  [[nodiscard]] std::uint32_t count() const { return count_of(islands_); }
  [[nodiscard]] std::uint32_t contact_count() const;
  /// Whether an island has cloth, hair or liquid.
  [[nodiscard]] bool is_soft(std::uint32_t island) const { return islands_[island].profile.soft_points > 0; }
  [[nodiscard]] const std::vector<std::uint32_t>& joints() const { return joints_; }
  [[nodiscard]] const std::vector<std::uint32_t>& links() const { return links_; }

  [[nodiscard]] const std::vector<std::uint32_t>& kinematic_bodies() const { return kinematic_bodies_; }

  /// The members of each island that has been still for long enough.
  [[nodiscard]] std::vector<SleepingIsland> resting(const WorldState& state) const;

 private:
  struct Island {
    IslandProfile profile;
    float rest_time = kFar;  ///< the least of its members', s
    std::uint32_t batch = 0;
  };

  /// A node is a place in the list of awake bodies, or follows those for a cloth, and then for a hair.
  [[nodiscard]] std::uint32_t node_of(const WorldState& state, std::uint32_t body) const;
  [[nodiscard]] std::uint32_t island_of(const WorldState& state, const Edge& edge) const;
  std::uint32_t root(std::uint32_t node);
  void unite(std::uint32_t a, std::uint32_t b);

  void gather_ties(WorldState& state);
  void connect(const WorldState& state, const ClothNeighbours& cloths);
  void profile_members(WorldState& state, const ClothNeighbours& cloths);
  void profile_hair(const WorldState& state, std::uint32_t slot);
  void profile_edges(const WorldState& state);
  void profile_tie(const WorldState& state, const Edge& edge, IslandProfile& profile) const;
  void form_batches(const WorldState& state);
  void fill_batches(const WorldState& state);

  template <class Visit>
  void each_edge(const Visit& visit) const {
    for (const std::span<const Edge>& edges : edge_lists_) {
      for (const Edge& edge : edges) {
        if (edge.active) visit(edge);
      }
    }
  }

  std::vector<std::uint32_t> joints_;
  std::vector<std::uint32_t> links_;
  std::vector<std::uint32_t> kinematic_bodies_;
  std::vector<Edge> ties_;
  std::array<std::span<const Edge>, 4> edge_lists_;
  std::uint32_t first_cloth_ = 0;
  std::uint32_t first_hair_ = 0;
  std::vector<std::uint32_t> parent_;  ///< by node; none for a kinematic body or a cloth or hair that sleeps
  std::vector<std::uint32_t> island_;  ///< by node
  std::vector<float> stiffness_;       ///< by node: of all its springs, N/m
  std::vector<Island> islands_;
  std::vector<Batch> batches_;
  std::vector<glm::uvec4> places_;  ///< by batch: where its bodies, edges, cloths and hairs go next
  std::vector<std::uint32_t> bodies_;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> cloths_;
  std::vector<std::uint32_t> hairs_;
};

}  // namespace mulli
