#pragma once

#include "inspect/energy_snapshot.hpp"

namespace mulli {

class Simulation;

/// The work done in one step, by the categories of EnergyAccount, J.
struct WorkSums {
  double motors = 0, fields = 0, hand = 0, edits = 0, friction = 0, impacts = 0, damping = 0;
  double energy_change = 0;  ///< the change in kinetic and potential energy

  [[nodiscard]] double unexplained_loss() const {
    return motors + fields + hand + edits - friction - impacts - damping - energy_change;
  }

  void operator+=(const WorkSums& other) {
    for (double WorkSums::*entry :
         {&WorkSums::motors, &WorkSums::fields, &WorkSums::hand, &WorkSums::edits, &WorkSums::friction,
          &WorkSums::impacts, &WorkSums::damping, &WorkSums::energy_change})
      this->*entry += other.*entry;
  }
};

struct WorkTerms {
  WorkSums rigid;
  WorkSums soft;  ///< of the islands that have cloth, hair or liquid

  void operator+=(const WorkTerms& other) {
    rigid += other.rigid;
    soft += other.soft;
  }
};

/// Returns the work done in the last step, from the snapshots before and after it. Both must have every body slot.
WorkTerms compute_work(const Simulation& simulation, const EnergySnapshot& before, const EnergySnapshot& after);

}  // namespace mulli
