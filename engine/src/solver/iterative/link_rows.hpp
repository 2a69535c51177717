#pragma once

#include "solver/batch_bodies.hpp"
#include "solver/link_contact_ends.hpp"

namespace mulli {

/// Contacts on links. Each pushes the link's two ends by the lever rule, and a solid or another link's ends, so they
/// are solved one at a time, beside the coloured rows. They do not bounce.
class LinkRows {
 public:
  void clear() { rows_.clear(); }
  void add(const WorldState& state, LinkContact& contact, BatchBodies& bodies, float h);
  void warm_start(BatchBodies& bodies, float weight) const;
  void solve(Pass pass, BatchBodies& bodies, const SolverContext& context);
  void store(const BatchBodies& bodies, float h) const;

 private:
  struct Row {
    LinkContact* source = nullptr;
    int point = 0;
    std::array<ContactEnd, 4> ends;  ///< by index in the batch
    float mass = 0;                  ///< along the normal, kg
    float slide_mass = 0;
    float impulse = 0;  ///< N·s
    vec3 slide{0};

    [[nodiscard]] float gap(const BatchBodies& bodies) const;
    [[nodiscard]] vec3 velocity(const BatchBodies& bodies) const;
    void apply(BatchBodies& bodies, const vec3& on_solid) const;
  };

  std::vector<Row> rows_;
};

}  // namespace mulli
