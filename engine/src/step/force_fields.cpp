#include "step/force_fields.hpp"

#include "step/sleep.hpp"

namespace mulli {
namespace {

using Kind = bool ForceFieldDef::*;

struct Point {
  std::uint32_t item = 0;  ///< the caller's own number for it
  dvec3 position{0};       ///< m
  vec3 velocity{0};        ///< m/s
  float mass = 0;          ///< kg
  std::uint32_t groups = 1;
  std::uint32_t body = kNone;
};

/// Gathers points into runs for the kernel, and calls `use(item, pull, index)` for each.
template <class Use>
class PointRuns {
 public:
  PointRuns(const ForceFields& fields, Kind kind, std::uint64_t salt, float dt, const Use& use)
      : fields_(fields), dt_(dt), use_(use) {
    run_.kind = kind;
    run_.salt = scramble(salt);
    run_.position = {values_[0].data(), values_[1].data(), values_[2].data()};
    run_.velocity = {values_[3].data(), values_[4].data(), values_[5].data()};
    run_.masses = values_[6].data();
    run_.each_groups = groups_.data();
    run_.bodies = bodies_.data();
    values_[6].fill(1);
  }

  void add(const Point& point) {
    if (run_.count == 0) run_.origin = point.position;
    const std::uint32_t i = run_.count++;
    for (int axis = 0; axis < 3; ++axis) {
      values_[axis][i] = static_cast<float>(point.position[axis] - run_.origin[axis]);
      values_[3 + axis][i] = point.velocity[axis];
    }
    values_[6][i] = point.mass;
    items_[i] = point.item;
    groups_[i] = point.groups;
    bodies_[i] = point.body;
    if (run_.count == kRun) flush();
  }

  void flush() {
    Pull pull;
    fields_.sum(run_, dt_ / 2, pull);
    for (std::uint32_t i = 0; i < run_.count; ++i) use_(items_[i], pull, i);
    run_.count = 0;
    ++run_.salt;
  }

 private:
  static constexpr std::uint32_t kRun = 256;

  const ForceFields& fields_;
  float dt_;
  const Use& use_;
  FieldPoints run_;
  std::array<std::array<float, kRun>, 7> values_{};
  std::array<std::uint32_t, kRun> items_{}, groups_{}, bodies_{};
};

Kind kind_of(const Body& body) {
  if (body.matter != kNone) return &ForceFieldDef::matter;
  return body.particle ? &ForceFieldDef::particles : &ForceFieldDef::bodies;
}

void push_bodies(WorldState& state, const ForceFields& fields, Kind kind, std::uint64_t salt) {
  if (!fields.act_on(kind)) return;
  const auto use = [&](std::uint32_t slot, const Pull& pull, std::uint32_t i) {
    if (pull.push_on(i) != vec3(0)) wake(state, slot);
    if (!state.is_awake(slot)) return;
    const Body& body = state.bodies[slot];
    const vec3 kick = pull.kick(i, body.velocity, body.acceleration(state.gravity()), state.dt());
    if (kick != vec3(0)) state.apply({slot, ForceSource::Field, kick / (state.dt() * body.inverse_mass)});
  };
  PointRuns runs(fields, kind, salt, state.dt(), use);
  state.bodies.each([&](std::uint32_t slot) {
    const Body& body = state.bodies[slot];
    if (body.dynamic() && kind_of(body) == kind)
      runs.add({slot, body.position, body.velocity, 1 / body.inverse_mass, body.groups, slot});
  });
  runs.flush();
}

/// For a cloth or a head of hair.
template <class Soft, class Wake>
auto kicker(const WorldState& state, Soft& soft, const Wake& wake_it) {
  return [&state, &soft, wake_it](std::uint32_t place, const Pull& pull, std::uint32_t i) {
    if (pull.push_on(i) != vec3(0)) wake_it();
    if (soft.sleeping_island != kNone) return;
    soft.velocity.add(place, pull.kick(i, soft.velocity[place], state.gravity(), state.dt()));
    soft.speed = std::max(soft.speed, glm::length(soft.velocity[place]));
  };
}

void push_cloth(WorldState& state, const ForceFields& fields, std::uint32_t slot) {
  Cloth& cloth = state.cloths[slot];
  const auto use = kicker(state, cloth, [&state, slot] { wake_cloth(state, slot); });
  PointRuns runs(fields, &ForceFieldDef::cloth, 4 + 2 * slot, state.dt(), use);
  cloth.each_point([&](std::uint32_t place) {
    if (cloth.inverse_mass[place] > 0)
      runs.add({place, cloth.origin + dvec3(cloth.position[place]), cloth.velocity[place], cloth.point_mass()});
  });
  runs.flush();
}

void push_hair(WorldState& state, const ForceFields& fields, std::uint32_t slot) {
  Hair& hair = state.hairs[slot];
  const Body& body = state.bodies[hair.def.body.index];
  const auto use = kicker(state, hair, [&state, slot] { wake_hair(state, slot); });
  PointRuns runs(fields, &ForceFieldDef::hair, 5 + 2 * slot, state.dt(), use);
  for (std::uint32_t strand = 0; strand < hair.tufts() * kTuft; ++strand) {
    const dvec3 root = body.position + dvec3(body.rotation * hair.root[strand]);
    for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
      const std::uint32_t place = hair.place_of(strand, segment);
      runs.add({place, root + dvec3(hair.offset[place]), hair.velocity[place], hair.point_mass()});
    }
  }
  runs.flush();
}

}  // namespace

void apply_fields(WorldState& state, ForceFields& fields) {
  fields.begin_step(state.fields, state.bodies, state.details, 1.0 / state.settings.rate, state.settings.planar);
  push_bodies(state, fields, &ForceFieldDef::bodies, 1);
  push_bodies(state, fields, &ForceFieldDef::particles, 2);
  push_bodies(state, fields, &ForceFieldDef::matter, 3);
  if (fields.act_on(&ForceFieldDef::cloth, kClothGroups))
    state.cloths.each([&](std::uint32_t slot) { push_cloth(state, fields, slot); });
  if (fields.act_on(&ForceFieldDef::hair, kHairGroups))
    state.hairs.each([&](std::uint32_t slot) { push_hair(state, fields, slot); });
}

}  // namespace mulli
