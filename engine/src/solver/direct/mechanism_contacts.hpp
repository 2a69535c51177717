#pragma once

#include "solver/direct/geometric_damping.hpp"
#include "solver/link_contact_ends.hpp"

namespace mulli {

/// A contact of a mechanism, or one point of a contact on a link.
struct DirectContact {
  Contact contact;              ///< a copy, which is kept up to date through the sub-steps
  Contact* source = nullptr;    ///< null for one that was found within the step
  LinkContact* link = nullptr;  ///< null unless it is on a link
  int link_point = 0;
  std::array<ContactEnd, 4> ends;  ///< by node; b and then a, unless it is on a link
  Coupling coupling;
  bool apart = false;     ///< whether it has lost its points; `contact` then still has the last ones
  bool concave = false;   ///< whether it may pass on to another part or triangle within the step
  bool deferred = false;  ///< whether it is left out of the rows, because it may be about to bounce
  bool spare = false;     ///< whether it is left out of the rows, because its bodies have nearer contacts
  std::uint32_t first_row = kNone;
  std::uint32_t first_group = kNone;
  std::uint32_t group_count = 0;
  float twist_radius = 0;    ///< the mean distance of its load from its centre, m
  vec3 creep{0};             ///< the slip of its friction rows in the last solve, or zero if they held, m/s
  float tip_radius = -1;     ///< of the rounding of a shape that may pivot on it, or else negative, m
  float curving = 0;         ///< how fast sliding round a curve will open its gap in the coming drift, m/s
  float impulse = 0;         ///< along the normal, over the step so far, N·s
  float struck = 0;          ///< the part of that which impacts gave, N·s
  vec3 friction_impulse{0};  ///< over the step so far, without impacts, N·s

  /// Returns the motion of b's surface relative to a's at a point. `motion_of(node)` gives a node's Motion.
  template <class MotionOf>
  [[nodiscard]] vec3 relative(const vec3& offset, const MotionOf& motion_of) const {
    vec3 sum(0);
    for (const ContactEnd& end : ends) {
      if (end.body != 0) sum += motion_of(end.body).at(end.arm + offset) * end.share;
    }
    return sum;
  }

  /// Returns how fast a point parts at the present velocities, m/s.
  [[nodiscard]] float speed(const MechanismBodies& bodies, int point) const;
  /// Returns how fast it parted before the present sub-step's kick, m/s.
  [[nodiscard]] float last_speed(const MechanismBodies& bodies, int point) const;
  /// Returns whether it is a loaded tip of a body on something that is at rest, and has rows.
  [[nodiscard]] bool pivots() const {
    return tip_radius >= 0 && first_row != kNone && contact.count == 1 && contact.force[0] > 0;
  }
  /// Takes the arms from `contact`, after that has been measured.
  void set_ends(std::uint32_t a, std::uint32_t b);
};

/// The contacts of one mechanism, as rows of its RowSystem.
class MechanismContacts {
 public:
  std::vector<DirectContact> all;

  /// Also appends the pairs of the system's bodies that the contacts couple.
  void reset(const WorldState& state, std::span<Edge* const> edges, MechanismBodies& bodies,
             std::vector<NodePair>& pairs);
  /// Follows the analysis of the matrix.
  void couple(const BlockMatrix& matrix, const MechanismBodies& bodies);

  /// Updates the separations to first order, for the bodies' motion since their positions were marked.
  void advance(const MechanismBodies& bodies);
  /// Returns whether any overlap is deep enough to be undone.
  [[nodiscard]] bool overlap() const;

  /// For positions, the rows undo overlaps if `push_out` is set, and otherwise only keep them from growing.
  void add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose,
                bool push_out = false);
  void add_loads(const RowSystem& system, GeometricDamping& damping) const;
  /// Returns whether `aim_at_prediction` would change anything.
  [[nodiscard]] bool has_arcs() const;
  /// Changes the targets of the rows of pivots, and of ropes on curves, so that they cancel the errors of the predicted
  /// drift.
  void aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, float h) const;
  /// Keeps the forces of a solve for velocities, and adds its impulses to the totals of the step.
  void keep_loads(const RowSystem& system, const SubStep& step);
  /// Returns the friction impulse on b, N·s.
  [[nodiscard]] static vec3 friction_of(const DirectContact& direct, const RowSystem& system);

  void store() const;
};

}  // namespace mulli
