#pragma once

#include "solver/batch_bodies.hpp"

namespace mulli {

/// Bounces. Before each sub-step's move, the pairs that would meet in it exchange Newton's impulse at the instant that
/// they meet, pair after pair until nothing approaches. This is what gives e² and Newton's cradle; the contact rows,
/// which only ever stop an approach, then find nothing to do.
class Impacts {
 public:
  void clear() { pairs_.clear(); }
  void add(const WorldState& state, const Schedule& schedule, const RowRef& ref);

  void resolve(BatchBodies& bodies, float h);

  /// Adds the impulses to the contacts' totals, after the contact rows have written theirs.
  void store() const;

  std::vector<ImpactRecord> exchanges;  ///< appended to, batch after batch

 private:
  struct Candidate {
    Contact* contact = nullptr;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    dvec3 origin{0};      ///< b at the start of the step, m
    vec3 offset{0};       ///< from a to b at the start of the step, m
    float threshold = 0;  ///< a slower approach is left to the contact rows, so that bouncing ends, m/s
    float impulse = 0;    ///< N·s
  };

  bool resolve(Candidate& pair, BatchBodies& bodies, float h);
  void strike(const Candidate& pair, const Impact& blow, const std::array<vec3, 2>& arms, float time,
              BatchBodies& bodies);

  std::vector<Candidate> pairs_;
  std::vector<std::uint32_t> struck_;  ///< by body: the last sweep that hit it, from 1
};

}  // namespace mulli
