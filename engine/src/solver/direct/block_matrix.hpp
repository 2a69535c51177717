#pragma once

#include "solver/direct/block_kernels.hpp"
#include "solver/direct/ordering.hpp"

namespace mulli {

/// A sparse symmetric matrix I + Σ g·j·jᵀ with one 6×6 block row for each body, and its LDLᵀ factorisation.
class BlockMatrix {
 public:
  /// Sets which bodies are coupled. The symbolic factorisation is kept while the pairs stay the same. If no body
  /// turns, only the 3×3 linear part of each block is used.
  void analyse(std::uint32_t bodies, std::span<const NodePair> pairs, bool turns, SimdTargets targets);

  /// Every two of the bodies must be distinct, and among the analysed pairs.
  [[nodiscard]] Coupling coupling(std::span<const std::uint32_t> bodies) const;
  /// Does the same for any number of bodies, which are given in `storage`. That has to outlast the coupling.
  [[nodiscard]] Coupling wide_coupling(std::vector<std::uint32_t>& storage) const;
  /// Returns whether two bodies have a block, so that a constraint between them can be added.
  [[nodiscard]] bool couples(std::uint32_t a, std::uint32_t b) const;

  void set_identity();
  /// Adds g·j·jᵀ. `jacobian` has one vector for each body of the coupling.
  void add_outer_product(const Coupling& coupling, const Vec6* jacobian, double gain) {
    kernels_.add_one(storage_, coupling, jacobian, {gain});
  }
  /// Does the same for three rows whose vectors follow each other, and so reads each block once.
  void add_outer_products(const Coupling& coupling, const Vec6* jacobians, const std::array<double, 3>& gains) {
    kernels_.add_three(storage_, coupling, jacobians, gains);
  }
  void factorise() { kernels_.factorise(storage_); }
  /// Replaces a right-hand side, given by body, with the solution.
  void solve(std::span<Vec6> x) const { kernels_.solve(storage_, x); }

 private:
  /// Returns the block whose rows are those of `first`, which is eliminated before `second`; none if there is none.
  [[nodiscard]] std::uint32_t block_of(std::uint32_t first, std::uint32_t second) const;

  Ordering ordering_;
  std::vector<NodePair> pairs_;
  bool turns_ = true;
  std::vector<std::uint32_t> ranks_;  ///< by body: its place in the order
  BlockStorage storage_;
  BlockKernels kernels_;
};

}  // namespace mulli
