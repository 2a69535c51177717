#pragma once

#include "solver/direct/geometric_damping.hpp"
#include "solver/direct/rigid_rows.hpp"

namespace mulli {

/// The gears and routed cables of one mechanism, as rows of its RowSystem. MechanismJoints owns them, and each method
/// does for them what its namesake there does for the joints.
class MechanismTransmissions {
 public:
  void clear();
  /// Each strand of a cable is a link to GeometricDamping, and takes its number from `link_count`.
  void add(Transmission& record, const WorldState& state, MechanismBodies& bodies, std::vector<NodePair>& pairs,
           std::uint32_t& link_count);
  [[nodiscard]] bool empty() const { return count_ == 0; }
  void couple(const BlockMatrix& matrix, const MechanismBodies& bodies);
  void load_flywheels(GeometricDamping& damping) const;

  void evaluate(const MechanismBodies& bodies, float time);
  [[nodiscard]] float position_error() const;
  void add_strain(const RowSystem& system, float h, Strain& strain) const;

  /// `gain` is that of a joint, kg or kg·m².
  void add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose, double gain);
  void add_loads(const RowSystem* system, GeometricDamping& damping);
  void keep_states(const RowSystem& system);
  void add_impulses(const RowSystem& system, double share);
  void add_work(const RowSystem& system, const MechanismBodies& bodies);
  void add_turning(const MechanismBodies& bodies, TurningSums& sums);
  bool aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, const SubStep& step);
  void aim_at_solution(RowSystem& system) const;

  [[nodiscard]] float stored_turn_rate() const;
  void store(GeometricDamping& damping, float dt, float demand, float turn_rate);

 private:
  struct Row {
    std::vector<std::uint32_t> coupled;  ///< the system's bodies that it moves, and then what its coupling appends
    Coupling coupling;
    float tolerance = 0;       ///< m or rad
    bool taut = false;         ///< whether a span of cable held in the last solve
    double last_impulse = 0;   ///< in the last solve, N·s
    double total_impulse = 0;  ///< over the step so far, N·s
    float turning = 0;         ///< the highest square of the rate at which one of its strands turns, 1/s²
  };

  /// One transmission. Those past `count_` are kept for their storage.
  struct Item {
    Transmission* record = nullptr;
    std::vector<std::uint32_t> nodes;  ///< by body of the record
    std::vector<BodyPose> start;       ///< by body: at the start of the step, with no turn
    std::vector<quat> to_body;         ///< by body: the rotation from its own axes to its principal ones
    std::vector<vec3> turns;           ///< by body: since the start of the step, as of `now`, rad
    std::vector<BodyPose> poses;       ///< by body: as of `now`
    Measurement now;
    float time = 0;  ///< of `now`, s
    std::vector<Row> rows;
    std::vector<Coupling> strands;  ///< of the two ends of each
    std::uint32_t first_link = 0;
    RowState winch = RowState::Holding;

    /// Returns by how much a row's value is above what it should be, or may be, m or rad.
    [[nodiscard]] double error(std::uint32_t row) const;
  };

  /// Says what a row of the system is.
  struct Tag {
    std::uint32_t item = 0;
    std::uint32_t row = 0;
    bool winch = false;
  };

  [[nodiscard]] std::span<Item> items() { return std::span(items_).first(count_); }
  [[nodiscard]] std::span<const Item> items() const { return std::span(items_).first(count_); }
  static void set_rows(Item& item, const MechanismBodies& bodies, std::vector<NodePair>& pairs);
  SystemRow& add_row(RowSystem& system, const MechanismBodies& bodies, Purpose purpose, double gain, const Tag& tag);
  void add_span(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose, double gain,
                const Tag& tag);
  void predict(const Item& item, const MechanismBodies& bodies);

  std::vector<Item> items_;
  std::uint32_t count_ = 0;
  std::uint32_t first_row_ = 0;  ///< in the system
  std::vector<Tag> tags_;        ///< by row of the system, from `first_row_` on
  std::vector<BodyPose> scratch_poses_;
  Measurement scratch_;
};

}  // namespace mulli
