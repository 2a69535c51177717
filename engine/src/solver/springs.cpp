#include "solver/springs.hpp"

#include "core/prefetch.hpp"

#include <cstring>

namespace mulli {
namespace {

/// Consecutive springs share a body, so each would wait for the last one's result. They are dealt from this many places
/// of their list in turn.
constexpr std::size_t kStreams = 4;

JointRecord& record_of(const RowRef& ref) { return *static_cast<JointRecord*>(ref.record); }

/// Loads a vector of a SolverBody, with the number that follows it.
Float4 lanes_of(const SolverBody& body, std::size_t offset) {
  Float4 lanes;
  std::memcpy(&lanes, reinterpret_cast<const std::byte*>(&body) + offset, sizeof(lanes));
  return lanes;
}

/// The fourth lane is the inverse mass.
Float4 velocity_of(const SolverBody& body) { return lanes_of(body, offsetof(SolverBody, velocity)); }
Float4 travel_of(const SolverBody& body) { return lanes_of(body, offsetof(SolverBody, travel)); }

float dot3(Float4 a, Float4 b) {
  const Float4 products = a * b;
  return products[0] + products[1] + products[2];
}

void push(SolverBody& body, Float4 impulse) {
  Float4 velocity = velocity_of(body);
  velocity += impulse * velocity[3];
  std::memcpy(reinterpret_cast<std::byte*>(&body) + offsetof(SolverBody, velocity), &velocity, sizeof(velocity));
}

}  // namespace

inline void Springs::Spring::measure(Float4 span, float time) {
  const float distance = std::sqrt(dot3(span, span));
  direction = distance > 1e-9F ? span * (1 / distance) : Float4{0, 1, 0, 0};
  tension = stiffness * (distance - length - length_rate * time);
}

void Springs::OffCentreSpring::pull(BatchBodies& bodies, float impulse) const {
  bodies.apply_impulse(spring.a, arm_a, from_lanes(spring.direction * impulse));
  bodies.apply_impulse(spring.b, arm_b, from_lanes(spring.direction * -impulse));
}

// Returns false for a spring that is too stiff.
bool Springs::take(const RowRef& ref, const BatchBodies& bodies, float h) {
  JointRecord& record = record_of(ref);
  const FreeRow& row = record.free[0];
  const float a =
      point_response(bodies.states[ref.a].inverse_mass, bodies.rotations[ref.a].inverse_moments, record.arm_a);
  const float b =
      point_response(bodies.states[ref.b].inverse_mass, bodies.rotations[ref.b].inverse_moments, record.arm_b);
  if ((stiffness_[ref.a] * a + stiffness_[ref.b] * b) * h * h > square(kMaxSpringTurn)) return false;
  // Damping leaves e⁻ˣ of the speed. This factor gives that to second order, and never more than stops the ends.
  const float x = row.damping * (a + b) * h / 2;
  const Spring spring{.offset = to_lanes(record.offset),
                      .a = ref.a,
                      .b = ref.b,
                      .stiffness = row.stiffness,
                      .length = record.length,
                      .length_rate = record.length_rate,
                      .drag = row.damping * h / 2 * (1 + x / 2) / (1 + x + x * x / 2)};
  any_damping_ = any_damping_ || spring.drag > 0;
  if (record.arm_a != vec3(0) || record.arm_b != vec3(0)) {
    off_centre_.push_back({spring, &record});
  } else {
    centred_.push_back(spring);
    centred_records_.push_back(&record);
  }
  return true;
}

std::uint32_t Springs::prepare(const BatchBodies& bodies, float h, Rows& rows) {
  any_damping_ = false;
  centred_.clear();
  centred_records_.clear();
  off_centre_.clear();
  if (refs_.empty()) return 0;
  stiffness_.assign(bodies.states.size(), 0);
  for (std::size_t index = 0; index < refs_.size(); ++index) {
    if (index + 2 * kPrefetchDistance < refs_.size()) prefetch(&record_of(refs_[index + 2 * kPrefetchDistance]).free);
    for (const std::uint32_t end : {refs_[index].a, refs_[index].b})
      stiffness_[end] += record_of(refs_[index]).free[0].stiffness;
  }
  std::uint32_t implicit = 0;
  const std::size_t stride = (refs_.size() + kStreams - 1) / kStreams;
  for (std::size_t first = 0; first < stride; ++first) {
    for (std::size_t index = first; index < refs_.size(); index += stride) {
      if (index + kStreams < refs_.size()) prefetch<2 * kCacheLine>(refs_[index + kStreams].record);
      if (take(refs_[index], bodies, h)) continue;
      rows.add(kKindOf<SpringLink>, refs_[index]);
      ++implicit;
    }
  }
  measure(bodies, 0);
  return implicit;
}

void Springs::measure(const BatchBodies& bodies, float time) {
  const SolverBody* states = bodies.states.data();
  const auto span_of = [states](const Spring& spring) {
    return spring.offset + (travel_of(states[spring.b]) - travel_of(states[spring.a]));
  };
  for (Spring& spring : centred_) spring.measure(span_of(spring), time);
  for (auto& [spring, record, arm_a, arm_b] : off_centre_) {
    arm_a = bodies.rotations[spring.a].rotation * record->arm_a;
    arm_b = bodies.rotations[spring.b].rotation * record->arm_b;
    spring.measure(span_of(spring) + to_lanes(arm_b - arm_a), time);
  }
}

void Springs::kick(BatchBodies& bodies, float time) const {
  SolverBody* states = bodies.states.data();
  for (const Spring& spring : centred_) {
    const Float4 impulse = spring.direction * (spring.tension * time);
    push(states[spring.a], impulse);
    push(states[spring.b], -impulse);
  }
  for (const OffCentreSpring& held : off_centre_) held.pull(bodies, held.spring.tension * time);
}

void Springs::damp(BatchBodies& bodies) {
  if (!any_damping_) return;
  SolverBody* states = bodies.states.data();
  for (Spring& spring : centred_) {
    SolverBody& a = states[spring.a];
    SolverBody& b = states[spring.b];
    spring.damped = spring.drag * dot3(velocity_of(b) - velocity_of(a), spring.direction);
    const Float4 impulse = spring.direction * spring.damped;
    push(a, impulse);
    push(b, -impulse);
  }
  for (OffCentreSpring& held : off_centre_) {
    Spring& spring = held.spring;
    const vec3 velocity = bodies.velocity_at(spring.b, held.arm_b) - bodies.velocity_at(spring.a, held.arm_a);
    spring.damped = spring.drag * glm::dot(velocity, from_lanes(spring.direction));
    held.pull(bodies, spring.damped);
  }
}

void Springs::store(float h) const {
  const auto load_of = [h](const Spring& spring) { return -(spring.tension + spring.damped / (h / 2)); };
  for (std::size_t index = 0; index < centred_.size(); ++index)
    centred_records_[index]->free[0].spring_load = load_of(centred_[index]);
  for (const OffCentreSpring& held : off_centre_) held.record->free[0].spring_load = load_of(held.spring);
}

}  // namespace mulli
