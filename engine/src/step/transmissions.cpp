#include "step/transmissions.hpp"

#include "core/limits.hpp"
#include "state/attachments.hpp"
#include "state/transmissions.hpp"

namespace mulli {
namespace {

/// The cable that is not in a later span is in the first, so the winch and any edit of the length act there.
void share_out_slack(const LinkDef& def, CableRoute& route) {
  Transmission& cable = route.record;
  if (static_cast<float>(route.length) != def.length) route.length = *def.length;
  cable.rows.resize(cable.start.values.size());
  cable.flywheels.resize(cable.start.strands.size());
  cable.rows[0].error = cable.start.total() - route.length;
  std::size_t row = 0;
  for (const CableGuide& guide : def.via) {
    if (!guide.wheel) continue;
    cable.rows[++row].error = -guide.slack;
    cable.rows[0].error += guide.slack;
  }
}

/// Adds to each row's error what the step has changed, and returns the measurement at its end. The next step starts
/// from the very same measurement, so rounding does not add up however long a gear turns.
Measurement carry_errors(const WorldState& state, Transmission& transmission) {
  const std::vector<BodyPose> poses = poses_of(state, transmission);
  const auto ran_away = [&](std::uint32_t slot) { return slot != kNone && state.bodies[slot].runaway; };
  Measurement end;
  if (std::ranges::any_of(transmission.bodies, ran_away)) {
    transmission.clear_loads();
    transmission.measure(poses, {}, end);
    return end;
  }
  transmission.measure(poses, transmission.solved_angles, end);
  for (std::size_t row = 0; row < end.values.size(); ++row)
    transmission.rows[row].error += end.values[row] - transmission.start.values[row];
  return end;
}

void finish_cable(WorldState& state, CableRoute& route) {
  const Measurement end = carry_errors(state, route.record);
  Link& link = state.links[route.link];
  route.length = std::clamp(route.length - route.record.reeled, 0.0, 2 * kFarthest);
  link.def.length = static_cast<float>(route.length);
  std::size_t row = 0;
  for (std::size_t index = 0; index < link.def.via.size(); ++index) {
    CableGuide& guide = link.def.via[index];
    if (!guide.wheel) continue;
    guide.wrap = static_cast<float>(std::clamp(end.wrap(index + 1), -kMaxWrap, kMaxWrap));
    guide.slack = static_cast<float>(std::clamp(-route.record.rows[++row].error, -2 * kFarthest, 2 * kFarthest));
  }
  float tension = 0;
  for (const TransmissionRow& span : route.record.rows) tension = std::max(tension, -span.load);
  link.record.free[0].upper_load = tension;
  link.record.mean_load = -tension;
}

}  // namespace

// The edges join the first dynamic body to each of the others, which puts them all in one island and one mechanism.
// They therefore sleep and wake together. Returns false if there is nothing to solve.
bool Transmissions::start(const WorldState& state, Transmission& transmission) {
  transmission.work = {};
  const auto is_dynamic = [&](std::uint32_t slot) { return slot != kNone && state.bodies[slot].dynamic(); };
  const auto first = std::ranges::find_if(transmission.bodies, is_dynamic);
  if (first == transmission.bodies.end()) {
    transmission.clear_loads();
    transmission.start = {};
    return false;
  }
  if (!state.is_awake(*first)) return false;
  transmission.measure(poses_of(state, transmission), {}, transmission.start);
  std::uint32_t index = 0;
  for (const std::uint32_t slot : transmission.bodies) {
    if (slot == *first) continue;
    edges_.push_back({.record = &transmission,
                      .a = slot,
                      .b = *first,
                      .kind = RowKind::Transmission,
                      .direct = true,
                      .index = index++});
  }
  return true;
}

void Transmissions::gather(WorldState& state) {
  edges_.clear();
  gears_.clear();
  routes_.clear();
  state.gears.each([&](std::uint32_t slot) {
    Gear& gear = state.gears[slot];
    describe(state, gear.def, gear.record);
    if (start(state, gear.record)) gears_.push_back(slot);
  });
  state.routes.each([&](std::uint32_t slot) {
    CableRoute& route = state.routes[slot];
    describe(state, state.links[route.link], route.record);
    if (!start(state, route.record)) return;
    share_out_slack(state.links[route.link].def, route);
    routes_.push_back(slot);
  });
}

void Transmissions::list_edges(EdgeRuns& runs) {
  if (!edges_.empty()) runs.emplace_back(edges_);
}

void Transmissions::finish_step(WorldState& state) const {
  for (const std::uint32_t slot : gears_) carry_errors(state, state.gears[slot].record);
  for (const std::uint32_t slot : routes_) {
    finish_cable(state, state.routes[slot]);
    const std::uint32_t link = state.routes[slot].link;
    if (state.links[link].tension() <= state.links[link].def.break_force) continue;
    state.events.broken_links.push_back(state.links.id<LinkId>(link));
    remove_link(state, link);
  }
}

}  // namespace mulli
