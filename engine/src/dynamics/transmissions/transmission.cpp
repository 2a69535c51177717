#include "dynamics/transmissions/transmission.hpp"

#include <algorithm>
#include <numeric>

namespace mulli {

double Measurement::total() const { return std::accumulate(values.begin(), values.end(), 0.0); }

std::uint32_t Transmission::index_of(std::uint32_t slot) {
  const auto index = static_cast<std::uint32_t>(std::ranges::find(bodies, slot) - bodies.begin());
  if (index == bodies.size()) bodies.push_back(slot);
  return index;
}

void Transmission::clear_loads() {
  std::ranges::fill(rows, TransmissionRow{});
  std::ranges::fill(flywheels, std::array<Flywheel, 3>{});
  reeled = demand = turn_rate = 0;
  work = {};
}

void Transmission::measure(std::span<const BodyPose> poses, std::span<const double> earlier, Measurement& out) const {
  out.values.assign(1, 0);
  out.angles.clear();
  out.terms.clear();
  out.strands.clear();
  is_cable() ? measure_cable(path, poses, earlier, out) : measure_gear(joints, poses, earlier, out);
}

}  // namespace mulli
