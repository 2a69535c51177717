#pragma once

#include "solver/batch_bodies.hpp"

namespace mulli {

/// Returns the slowest approach that bounces, from the speed that gravity gives in a sub-step. A slower bounce would be
/// over within that sub-step. m/s
inline float bounce_threshold(float fall_speed) { return std::max(2 * fall_speed, 1e-4F); }

/// Returns the gap within which a point counts as meeting at the same instant as the first one, m.
inline float meeting_gap(float slop, float speed, float h) { return 0.01F * (slop + std::abs(speed) * h); }

/// Returns when a gap closes under constant acceleration within a time h, from the mean speed of parting over it, s.
float time_of_impact(float gap, float speed, float acceleration, float h);

/// The impacts of contacts that the direct solver does not have. The pairs that would meet in a sub-step exchange
/// Newton's impulse at the instant that they meet, pair after pair until nothing approaches. This is what gives e² and
/// Newton's cradle; the contact rows, which only ever stop an approach, then find nothing to do.
///
/// It runs before the kick. After it, the velocities hold a warm start that the contact rows have yet to correct, and
/// bouncing that error would add energy.
class Impacts {
 public:
  void clear();
  void add(const WorldState& state, const Schedule& schedule, const Edge& edge, const RowRef& ref,
           const BatchBodies& bodies);

  /// `weight` is the share of the sub-step `h` that the coming kick is for.
  void resolve(BatchBodies& bodies, float h, float weight);

  /// Adds the impulses to the contacts' totals, after the contact rows have written theirs, and appends the records.
  void store(std::vector<ImpactRecord>& records) const;

 private:
  struct Candidate {
    Contact* contact = nullptr;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    dvec3 origin{0};         ///< b at the start of the step, m
    vec3 offset{0};          ///< from a to b at the start of the step, m
    float threshold = 0;     ///< a slower approach is left to the contact rows, so that bouncing ends, m/s
    float acceleration = 0;  ///< of parting, m/s²
    float impulse = 0;       ///< N·s
  };

  bool resolve(Candidate& pair, BatchBodies& bodies, float h, float weight);
  void apply(const Candidate& pair, const Impact& impact, const std::array<vec3, 2>& arms, float time,
             BatchBodies& bodies);

  std::vector<Candidate> pairs_;
  std::vector<std::uint32_t> last_hits_;  ///< by body: the last sweep that hit it, from 1
  std::vector<ImpactRecord> records_;
  float fall_speed_ = 0;  ///< what gravity gives in a sub-step, m/s
};

}  // namespace mulli
