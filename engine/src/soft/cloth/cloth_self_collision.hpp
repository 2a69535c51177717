#pragma once

#include "soft/cloth/cloth_pair_search.hpp"

namespace mulli {

/// Keeps the layers of a cloth, and of different cloths, apart. Each search finds a separating plane for each point
/// and triangle, and each two edges, that are near, and they stay on their sides of it until the next search.
class ClothSelfCollision {
 public:
  void prepare(std::span<const SolverCloth> sheets, std::uint32_t sub_steps);
  /// Finds the contacts again if a search is due. Call it before the sub-step that starts at `time` (s).
  void search(std::span<const SolverCloth> sheets, float time, const ClothKernels& kernels, ThreadPool& pool);
  /// Solves the contacts for the sub-step that ends at `time` (s).
  void solve(std::span<SolverCloth> sheets, float time);
  /// Sets Cloth::pressed. Call it when the points have moved to where they are at `time` (s).
  void keep_loads(std::span<const SolverCloth> sheets, float time);

 private:
  template <class Visit>
  void each_touched(const Visit& visit);
  void list_touched();
  void solve_contact(ClothPairContact& contact, float time);

  float interval_ = 0;  ///< the time between searches, s
  float searched_ = 0;  ///< the time of the last search within the step, s
  ClothPairSearch search_;
  std::vector<ClothPairContact> contacts_;
  std::vector<std::uint8_t> in_contact_;   ///< by point
  std::vector<std::uint32_t> touched_;     ///< the points that have a contact, in order
  std::vector<std::uint32_t> sheet_ends_;  ///< by sheet of the search: where its part of `touched_` ends
  std::vector<Float4> points_;             ///< each predicted position, with its inverse mass
};

}  // namespace mulli
