#pragma once

#include "solver/direct/ordering.hpp"
#include "solver/direct/vec6.hpp"

namespace mulli {

inline constexpr std::uint32_t kMaxRowBodies = 4;

/// The bodies that one constraint moves, and the blocks of the matrix that it adds to.
struct Coupling {
  std::uint32_t count = 0;
  std::array<std::uint32_t, kMaxRowBodies> bodies{};  ///< in the order of elimination
  std::array<std::uint32_t, 6> blocks{};              ///< for the pairs of them: (0, 1), (0, 2), (1, 2), (0, 3)…
};

/// A sparse symmetric matrix I + Σ g·j·jᵀ with one 6×6 block row for each body, and its LDLᵀ factorisation.
class BlockMatrix {
 public:
  /// Sets which bodies are coupled. The symbolic factorisation is kept while the pairs stay the same. If no body
  /// turns, only the 3×3 linear part of each block is used.
  void analyse(std::uint32_t bodies, std::span<const NodePair> pairs, bool turns);

  /// Every two of the bodies must be distinct, and among the analysed pairs.
  [[nodiscard]] Coupling coupling(std::span<const std::uint32_t> bodies) const;
  /// Returns whether two bodies have a block, so that a constraint between them can be added.
  [[nodiscard]] bool couples(std::uint32_t a, std::uint32_t b) const;

  void set_identity();
  /// Adds g·j·jᵀ. `jacobian` has one vector for each body of the coupling.
  void add_outer_product(const Coupling& coupling, const Vec6* jacobian, double gain);
  /// Does the same for three rows whose vectors follow each other, and so reads each block once.
  void add_outer_products(const Coupling& coupling, const Vec6* jacobians, const std::array<double, 3>& gains);
  void factorise();
  /// Replaces a right-hand side, given by body, with the solution.
  void solve(std::span<Vec6> x) const;

 private:
  /// Returns the block whose rows are those of `first`, which is eliminated before `second`; none if there is none.
  [[nodiscard]] std::uint32_t block_of(std::uint32_t first, std::uint32_t second) const;
  template <int kSize, std::size_t kRows>
  void add_products(const Coupling& coupling, const Vec6* jacobians, const std::array<double, kRows>& gains);
  template <int kSize>
  void factorise();
  template <int kSize>
  void solve(std::span<Vec6> x) const;

  Ordering ordering_;
  std::vector<NodePair> pairs_;
  bool turns_ = true;
  std::vector<std::uint32_t> ranks_;    ///< by body: its place in the order
  std::vector<std::uint32_t> starts_;   ///< by rank: the first of its blocks right of the diagonal
  std::vector<std::uint32_t> columns_;  ///< by block: the body of its column
  std::vector<std::uint32_t> updates_;  ///< the blocks that the eliminations change, in the order that they do
  /// By body. After `factorise`, a block holds 1/D on its diagonal and Lᵀ above it.
  std::vector<Mat6> diagonal_;
  std::vector<Mat6> blocks_;  ///< After `factorise`, each has been multiplied by its row's L⁻¹.
};

}  // namespace mulli
