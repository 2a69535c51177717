#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "solver/direct/mechanism_contacts.hpp"

#include <tuple>

namespace mulli {

/// Runs collision detection for a mechanism in every sub-step.
///
/// The step's contacts were made for where the velocities pointed at its start. Here they are measured again as the
/// bodies move, and a body that strays from that path is searched for more: with anything that is not dynamic, and with
/// the bodies that it is already coupled to.
class ContactTracker {
 public:
  void reset(const WorldState& state, const BroadPhase& broad_phase);
  void update(MechanismContacts& contacts, MechanismBodies& bodies, const BlockMatrix& matrix, const SubStep& step);

 private:
  [[nodiscard]] bool strays(const MechanismBodies& bodies, std::uint32_t node, const SubStep& step) const;
  void search(std::uint32_t node, MechanismContacts& contacts, MechanismBodies& bodies, const BlockMatrix& matrix);
  void add_pair(std::uint32_t own, std::uint32_t other, std::uint32_t triangle, MechanismContacts& contacts,
                MechanismBodies& bodies, const BlockMatrix& matrix);
  void mark_spare(MechanismContacts& contacts);
  void measure_again(DirectContact& direct, const MechanismBodies& bodies) const;

  const WorldState* state_ = nullptr;
  const BroadPhase* broad_phase_ = nullptr;
  ContactSettings settings_;  ///< for one sub-step
  std::vector<std::uint32_t> found_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>>
      known_;  ///< the contacts' PairKeys, sorted; empty until a search
  std::vector<std::tuple<std::uint64_t, float, std::uint32_t>>
      gaps_;                      ///< the bodies, the gap and the index of contacts
  std::vector<bool> on_concave_;  ///< by node
};

}  // namespace mulli
