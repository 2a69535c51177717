#include "solver/direct/mechanism_transmissions.hpp"

namespace mulli {
namespace {

/// A reduction multiplies the inertia that a row has to move, without bound. So its gain is also at least this many
/// times its own effective mass.
constexpr double kLeastGain = 1e8;

/// Returns the rate of a row at the velocities that `velocity_of(node)` gives, m/s or rad/s.
template <class VelocityOf>
double rate_of(const Measurement& measured, std::span<const std::uint32_t> nodes, std::uint32_t row,
               const VelocityOf& velocity_of) {
  double rate = 0;
  for (const Measurement::Term& term : measured.terms) {
    if (term.row != row) continue;
    const Motion velocity = velocity_of(nodes[term.body]);
    rate += glm::dot(term.linear, velocity.linear) + glm::dot(term.angular, velocity.angular);
  }
  return rate;
}

/// Returns the size of a row, of which its tolerance is a share, m or rad.
float size_of(const Transmission& record, std::uint32_t row) {
  double size = 0;
  for (const Measurement::Strand& strand : record.start.strands)
    size += strand.row == row ? glm::distance(strand.from, strand.to) / 2 : 0;
  for (const GearedJoint& joint : record.joints)
    size +=
        std::abs(joint.factor) * (joint.slides ? std::max<double>(glm::length(joint.second.arm), kSmallestJoint) : 1);
  return std::max(static_cast<float>(size), record.is_cable() ? kSmallestJoint : 0);
}

/// The two ends of a strand, as GeometricDamping sees them. Where a strand meets a wheel does not turn with the wheel,
/// so there it is taken to pull on the centre.
struct StrandEnds {
  std::array<std::uint32_t, 2> nodes{};
  std::array<vec3, 2> arms{};  ///< m
};

StrandEnds ends_of(const Transmission& cable, std::span<const std::uint32_t> nodes, std::span<const BodyPose> poses,
                   std::size_t strand) {
  const Mount& from = cable.path[strand].mount;
  const Mount& to = cable.path[strand + 1].mount;
  const auto arm = [&](const Mount& mount) {
    return nodes[mount.body] != 0 ? poses[mount.body].rotation * vec3(mount.arm) : vec3(0);
  };
  return {{nodes[from.body], nodes[to.body]}, {arm(from), arm(to)}};
}

}  // namespace

double MechanismTransmissions::Item::error(std::uint32_t row) const {
  return record->rows[row].error + (now.values[row] - record->start.values[row]) + (row == 0 ? record->reeled : 0);
}

void MechanismTransmissions::clear() {
  count_ = 0;
  tags_.clear();
}

void MechanismTransmissions::set_rows(Item& item, const MechanismBodies& bodies, std::vector<NodePair>& pairs) {
  const Transmission& record = *item.record;
  item.rows.resize(record.rows.size());
  for (std::uint32_t index = 0; index < item.rows.size(); ++index) {
    Row& row = item.rows[index];
    row.coupled.clear();
    row = {.coupled = std::move(row.coupled),
           .tolerance = kTolerance * size_of(record, index),
           .taut = record.rows[index].load < 0};
  }
  for (const Measurement::Term& term : record.start.terms) {
    std::vector<std::uint32_t>& coupled = item.rows[term.row].coupled;
    const std::uint32_t node = item.nodes[term.body];
    if (!bodies.is_dynamic(node) || std::ranges::count(coupled, node - 1) > 0) continue;
    for (const std::uint32_t other : coupled) pairs.emplace_back(other, node - 1);
    coupled.push_back(node - 1);
  }
}

void MechanismTransmissions::add(Transmission& record, const WorldState& state, MechanismBodies& bodies,
                                 std::vector<NodePair>& pairs, std::uint32_t& link_count) {
  if (count_ == items_.size()) items_.emplace_back();
  Item& item = items_[count_++];
  item.record = &record;
  item.nodes.clear();
  item.start.clear();
  item.to_body.clear();
  for (const std::uint32_t slot : record.bodies) {
    const Body& body = slot != kNone ? state.bodies[slot] : Body{};
    item.nodes.push_back(bodies.node_of(slot));
    item.start.push_back({body.position, body.rotation});
    item.to_body.push_back(glm::conjugate(body.principal_axes));
  }
  item.turns.assign(record.bodies.size(), vec3(0));
  item.poses = item.start;
  item.now = record.start;
  item.time = 0;
  item.first_link = link_count;
  item.winch = RowState::Holding;
  link_count += count_of(record.start.strands);
  record.reeled = 0;
  set_rows(item, bodies, pairs);
}

void MechanismTransmissions::couple(const BlockMatrix& matrix, const MechanismBodies& bodies) {
  for (Item& item : items()) {
    for (Row& row : item.rows) row.coupling = matrix.wide_coupling(row.coupled);
    item.strands.clear();
    for (std::size_t strand = 0; strand < item.now.strands.size(); ++strand)
      item.strands.push_back(bodies.coupling(matrix, ends_of(*item.record, item.nodes, item.poses, strand).nodes));
  }
}

void MechanismTransmissions::load_flywheels(GeometricDamping& damping) const {
  for (const Item& item : items()) {
    for (std::uint32_t strand = 0; strand < item.strands.size(); ++strand)
      damping.flywheels_of_link(item.first_link + strand) = item.record->flywheels[strand];
  }
}

// A winch takes in only the slack that there is, so one that has stalled leaves the length as it was.
void MechanismTransmissions::evaluate(const MechanismBodies& bodies, float time) {
  for (Item& item : items()) {
    for (std::size_t body = 0; body < item.nodes.size(); ++body) {
      const std::uint32_t node = item.nodes[body];
      if (node == 0) continue;
      const SolverBody& motion = bodies.motion(node);
      item.poses[body] = {item.start[body].position + dvec3(motion.travel),
                          bodies.rotation(node).rotation * item.to_body[body],
                          motion.turn - std::exchange(item.turns[body], motion.turn)};
    }
    scratch_.angles.swap(item.now.angles);
    item.record->measure(item.poses, scratch_.angles, item.now);
    const double wanted = double{item.record->winch_speed} * (time - std::exchange(item.time, time));
    item.record->reeled += std::min(wanted, std::max(-item.error(0), 0.0));
  }
}

float MechanismTransmissions::position_error() const {
  double largest = 0;
  for (const Item& item : items()) {
    for (std::uint32_t row = 0; row < item.rows.size(); ++row) {
      const double error = item.record->is_cable() ? item.error(row) : std::abs(item.error(row));
      if (!item.rows[row].coupled.empty()) largest = std::max(largest, error / item.rows[row].tolerance);
    }
  }
  return static_cast<float>(largest);
}

void MechanismTransmissions::add_strain(const RowSystem& system, float h, Strain& strain) const {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const SystemRow& row = system.rows[first_row_ + index];
    if (row.impulse == 0) continue;
    strain.add(row, h / items_[tags_[index].item].rows[tags_[index].row].tolerance);
  }
}

SystemRow& MechanismTransmissions::add_row(RowSystem& system, const MechanismBodies& bodies, Purpose purpose,
                                           double gain, const Tag& tag) {
  tags_.push_back(tag);
  const Item& item = items_[tag.item];
  SystemRow& row = system.add_row(item.rows[tag.row].coupling);
  for (const Measurement::Term& term : item.now.terms) {
    if (term.row == tag.row) bodies.add_term(system, row, item.nodes[term.body], term.linear, term.angular, purpose);
  }
  bodies.make_rigid(system, row, std::max(gain, kLeastGain / std::max(system.response(row), 1e-30)));
  return row;
}

// Across slack a row is speculative: it allows just the speed that takes the slack up. A winch that reels in is a
// second row with a bounded force, and one that pays out only moves the first.
void MechanismTransmissions::add_span(RowSystem& system, const MechanismBodies& bodies, const SubStep& step,
                                      Purpose purpose, double gain, const Tag& tag) {
  const Item& item = items_[tag.item];
  const Row& span = item.rows[tag.row];
  double slack = -item.error(tag.row);
  const bool reached = slack < kReached * span.tolerance;
  if (span.coupled.empty() || (purpose == Purpose::Velocity && !step.drifts && !reached)) return;
  if (purpose != Purpose::Position && reached) slack = 0;
  const float winch_speed = tag.row == 0 && purpose != Purpose::Position ? item.record->winch_speed : 0;
  SystemRow& limit = add_row(system, bodies, purpose, gain, tag);
  limit.target = std::max<double>(slack / step.h, -kMaxCorrection) + std::max(-winch_speed, 0.0F);
  limit.upper = 0;
  if (!(span.taut && reached) && slack >= 0) limit.state = RowState::AtUpper;
  if (winch_speed <= 0 || purpose != Purpose::Velocity || step.weight == 0) return;
  SystemRow& winch = add_row(system, bodies, purpose, gain, {tag.item, tag.row, true});
  winch.target = slack / step.h - winch_speed;
  winch.lower = -item.record->winch_force * step.force_time;
  winch.upper = 0;
  winch.state = reached && winch.lower < 0 ? item.winch : RowState::AtUpper;
}

void MechanismTransmissions::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step,
                                      Purpose purpose, double gain) {
  tags_.clear();
  first_row_ = count_of(system.rows);
  for (std::uint32_t index = 0; index < count_; ++index) {
    const Item& item = items_[index];
    if (item.record->is_cable()) {
      for (std::uint32_t row = 0; row < item.rows.size(); ++row)
        add_span(system, bodies, step, purpose, gain, {index, row});
      continue;
    }
    SystemRow& row = add_row(system, bodies, purpose, gain, {index});
    if (purpose == Purpose::Position)
      row.target = std::clamp<double>(-item.error(0) / step.h, -kMaxCorrection, kMaxCorrection);
  }
}

void MechanismTransmissions::add_loads(const RowSystem* system, GeometricDamping& damping) {
  for (Item& item : items()) {
    for (Row& row : item.rows) row.last_impulse = 0;
  }
  for (std::size_t index = 0; system != nullptr && index < tags_.size(); ++index)
    items_[tags_[index].item].rows[tags_[index].row].last_impulse += system->rows[first_row_ + index].impulse;
  for (const Item& item : items()) {
    for (std::uint32_t index = 0; index < item.strands.size(); ++index) {
      const Measurement::Strand& strand = item.now.strands[index];
      const auto [nodes, arms] = ends_of(*item.record, item.nodes, item.poses, index);
      if (nodes[0] == nodes[1]) continue;
      const auto impulse = static_cast<float>(-item.rows[strand.row].last_impulse);
      for (int end = 0; end < 2; ++end) damping.add_load(nodes[end], arms[end], impulse);
      damping.add_link_load(item.first_link + index, item.strands[index], nodes, arms, strand.to - strand.from,
                            impulse);
    }
  }
}

void MechanismTransmissions::keep_states(const RowSystem& system) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    Item& item = items_[tags_[index].item];
    const RowState state = system.rows[first_row_ + index].state;
    if (tags_[index].winch) {
      item.winch = state;
    } else {
      item.rows[tags_[index].row].taut = state == RowState::Holding;
    }
  }
}

void MechanismTransmissions::add_impulses(const RowSystem& system, double share) {
  for (std::size_t index = 0; index < tags_.size(); ++index)
    items_[tags_[index].item].rows[tags_[index].row].total_impulse += system.rows[first_row_ + index].impulse * share;
}

// A row's `fixed_rate` is that of its kinematic bodies, whose work counts as a motor's. A span that takes up its slack
// is an inelastic impact, apart from the rate at which a winch moves it.
void MechanismTransmissions::add_work(const RowSystem& system, const MechanismBodies& bodies) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const Tag& tag = tags_[index];
    const Item& item = items_[tag.item];
    const SystemRow& row = system.rows[first_row_ + index];
    ConstraintWork& work = item.record->work;
    work.motors -= static_cast<float>(row.impulse * row.fixed_rate);
    if (!item.record->is_cable() || row.impulse == 0) continue;
    const double before =
        rate_of(item.now, item.nodes, tag.row, [&](auto node) { return bodies.solved_velocity(node); });
    const double after = rate_of(item.now, item.nodes, tag.row, [&](auto node) { return bodies.velocity(node); });
    const double mean = (before + after) / 2;
    const double winch_speed = tag.row == 0 ? item.record->winch_speed : 0;
    const double driven = tag.winch ? mean : std::max(-winch_speed, 0.0);
    work.motors += static_cast<float>(row.impulse * driven);
    work.impacts -= static_cast<float>(row.impulse * (mean - driven));
  }
}

void MechanismTransmissions::add_turning(const MechanismBodies& bodies, TurningSums& sums) {
  for (Item& item : items()) {
    for (Row& row : item.rows) row.turning = 0;
    for (std::size_t index = 0; index < item.strands.size(); ++index) {
      const Measurement::Strand& strand = item.now.strands[index];
      const auto [nodes, arms] = ends_of(*item.record, item.nodes, item.poses, index);
      if (nodes[0] == nodes[1]) continue;
      const Motion from = bodies.velocity(nodes[0]);
      const Motion to = bodies.velocity(nodes[1]);
      const vec3 span(strand.to - strand.from);
      const std::array<std::pair<vec3, vec3>, 3> levers{
          {{span, glm::cross(normalize_or(span, vec3(0)), to.at(arms[1]) - from.at(arms[0]))},
           {arms[0], glm::cross(from.angular, arms[0])},
           {arms[1], glm::cross(to.angular, arms[1])}}};
      float length = 0;
      float weighted = 0;
      for (const auto& [lever, velocity] : levers) {
        length += glm::length(lever);
        weighted += length_squared(velocity) / std::max(glm::length(lever), 1e-6F);
      }
      Row& row = item.rows[strand.row];
      row.turning = std::max(row.turning, weighted / std::max(length, 1e-6F));
      sums.levers -= row.last_impulse * length;
      sums.turning -= row.last_impulse * weighted;
      if (row.last_impulse < 0) sums.fastest = std::max(sums.fastest, row.turning);
    }
  }
}

// Measures a transmission in `scratch_`, where the drift would leave it.
void MechanismTransmissions::predict(const Item& item, const MechanismBodies& bodies) {
  scratch_poses_ = item.start;
  for (std::size_t body = 0; body < item.nodes.size(); ++body) {
    const std::uint32_t node = item.nodes[body];
    if (node == 0) continue;
    scratch_poses_[body] = {item.start[body].position + dvec3(bodies.predicted_travel(node)),
                            bodies.predicted_rotation(node) * item.to_body[body],
                            bodies.predicted_turn(node) - item.turns[body]};
  }
  item.record->measure(scratch_poses_, item.now.angles, scratch_);
}

bool MechanismTransmissions::aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, const SubStep& step) {
  bool opens = false;
  std::uint32_t predicted = kNone;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const Tag& tag = tags_[index];
    const Item& item = items_[tag.item];
    if (std::exchange(predicted, tag.item) != tag.item) predict(item, bodies);
    SystemRow& row = system.rows[first_row_ + index];
    const Row& own = item.rows[tag.row];
    const double error = (scratch_.values[tag.row] - item.now.values[tag.row]) / step.h - row.rate();
    opens = opens || std::abs(error) > kNegligibleOpening * own.tolerance;
    row.target -= error / (1 + square(own.turning * square(step.h / kShakeAngle)));
  }
  return opens;
}

void MechanismTransmissions::aim_at_solution(RowSystem& system) const {
  for (SystemRow& row : std::span(system.rows).subspan(first_row_, tags_.size())) {
    if (row.state == RowState::Holding) row.target = row.rate();
  }
}

float MechanismTransmissions::stored_turn_rate() const {
  float rate = 0;
  for (const Item& item : items()) rate = std::max(rate, item.record->turn_rate);
  return rate;
}

void MechanismTransmissions::store(GeometricDamping& damping, float dt, float demand, float turn_rate) {
  for (const Item& item : items()) {
    Transmission& record = *item.record;
    record.demand = demand;
    record.turn_rate = turn_rate;
    record.solved_angles = item.now.angles;
    for (std::size_t row = 0; row < item.rows.size(); ++row)
      record.rows[row].load = static_cast<float>(item.rows[row].total_impulse / dt);
    for (std::uint32_t strand = 0; strand < item.strands.size(); ++strand)
      record.flywheels[strand] = damping.flywheels_of_link(item.first_link + strand);
  }
}

}  // namespace mulli
