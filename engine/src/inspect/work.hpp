#pragma once

#include "inspect/holdings.hpp"

namespace mulli {

class Simulation;

/// The entries of one step.
struct Entries {
  double motors = 0, fields = 0, hand = 0, edits = 0, friction = 0, impacts = 0, damping = 0;
  double gain = 0;  ///< of what is held

  [[nodiscard]] double unexplained_loss() const {
    return motors + fields + hand + edits - friction - impacts - damping - gain;
  }

  void operator+=(const Entries& other) {
    for (double Entries::*entry : {&Entries::motors, &Entries::fields, &Entries::hand, &Entries::edits,
                                   &Entries::friction, &Entries::impacts, &Entries::damping, &Entries::gain})
      this->*entry += other.*entry;
  }
};

struct WorkTerms {
  Entries rigid;
  Entries soft;  ///< of what was solved together with cloth, hair or liquid

  void operator+=(const WorkTerms& other) {
    rigid += other.rigid;
    soft += other.soft;
  }
};

/// The work that was done in the last step, which led from one inventory to the other. Both have every slot.
WorkTerms book_work(const Simulation& simulation, const Inventory& before, const Inventory& after);

}  // namespace mulli
