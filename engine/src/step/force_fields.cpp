#include "step/force_fields.hpp"

#include "step/sleep.hpp"

namespace mulli {
namespace {

using Kind = bool ForceFieldDef::*;

struct Point {
  std::uint32_t item = 0;  ///< the caller's index for it
  dvec3 position{0};       ///< m
  vec3 velocity{0};        ///< m/s
  float mass = 0;          ///< kg
  std::uint32_t groups = 1;
  std::uint32_t body = kNone;
};

/// Gathers points into batches for the field kernel, and calls `use(item, sums, index)` for each point.
template <class Use>
class PointBatch {
 public:
  PointBatch(const ForceFields& fields, Kind kind, std::uint64_t salt, float dt, const Use& use)
      : fields_(fields), dt_(dt), use_(use) {
    points_.kind = kind;
    points_.salt = splitmix64(salt);
    points_.position = {values_[0].data(), values_[1].data(), values_[2].data()};
    points_.velocity = {values_[3].data(), values_[4].data(), values_[5].data()};
    points_.masses = values_[6].data();
    points_.point_groups = groups_.data();
    points_.bodies = bodies_.data();
    values_[6].fill(1);
  }

  void add(const Point& point) {
    if (points_.count == 0) points_.origin = point.position;
    const std::uint32_t i = points_.count++;
    for (int axis = 0; axis < 3; ++axis) {
      values_[axis][i] = static_cast<float>(point.position[axis] - points_.origin[axis]);
      values_[3 + axis][i] = point.velocity[axis];
    }
    values_[6][i] = point.mass;
    items_[i] = point.item;
    groups_[i] = point.groups;
    bodies_[i] = point.body;
    if (points_.count == kCapacity) flush();
  }

  void flush() {
    FieldSums sums;
    fields_.sum(points_, dt_ / 2, sums);
    for (std::uint32_t i = 0; i < points_.count; ++i) use_(items_[i], sums, i);
    points_.count = 0;
    ++points_.salt;
  }

 private:
  static constexpr std::uint32_t kCapacity = 256;

  const ForceFields& fields_;
  float dt_;
  const Use& use_;
  FieldPoints points_;
  std::array<std::array<float, kCapacity>, 7> values_{};
  std::array<std::uint32_t, kCapacity> items_{}, groups_{}, bodies_{};
};

Kind kind_of(const Body& body) {
  if (body.matter != kNone) return &ForceFieldDef::matter;
  return body.particle ? &ForceFieldDef::particles : &ForceFieldDef::bodies;
}

void apply_to_bodies(WorldState& state, const ForceFields& fields, Kind kind, std::uint64_t salt) {
  if (!fields.any_acts_on(kind)) return;
  const auto use = [&](std::uint32_t slot, const FieldSums& sums, std::uint32_t i) {
    if (sums.acceleration_of(i) != vec3(0)) wake(state, slot);
    if (!state.is_awake(slot)) return;
    const Body& body = state.bodies[slot];
    const vec3 change = sums.velocity_change(i, body.velocity, body.acceleration(state.gravity()), state.dt());
    if (change != vec3(0)) state.apply({slot, ForceSource::Field, change / (state.dt() * body.inverse_mass)});
  };
  PointBatch batch(fields, kind, salt, state.dt(), use);
  state.bodies.each([&](std::uint32_t slot) {
    const Body& body = state.bodies[slot];
    if (body.dynamic() && kind_of(body) == kind)
      batch.add({slot, body.position, body.velocity, 1 / body.inverse_mass, body.groups, slot});
  });
  batch.flush();
}

/// Returns a callback that adds the fields' change of velocity to a point of a cloth or hair.
template <class Soft, class Wake>
auto velocity_updater(const WorldState& state, Soft& soft, const Wake& wake_it) {
  return [&state, &soft, wake_it](std::uint32_t vertex, const FieldSums& sums, std::uint32_t i) {
    if (sums.acceleration_of(i) != vec3(0)) wake_it();
    if (soft.sleeping_island != kNone) return;
    soft.velocity.add(vertex, sums.velocity_change(i, soft.velocity[vertex], state.gravity(), state.dt()));
    soft.speed = std::max(soft.speed, glm::length(soft.velocity[vertex]));
  };
}

void apply_to_cloth(WorldState& state, const ForceFields& fields, std::uint32_t slot) {
  Cloth& cloth = state.cloths[slot];
  const auto use = velocity_updater(state, cloth, [&state, slot] { wake_cloth(state, slot); });
  PointBatch batch(fields, &ForceFieldDef::cloth, 4 + 2 * slot, state.dt(), use);
  cloth.each_point([&](std::uint32_t vertex) {
    if (cloth.inverse_mass[vertex] > 0)
      batch.add({vertex, cloth.origin + dvec3(cloth.position[vertex]), cloth.velocity[vertex], cloth.point_mass()});
  });
  batch.flush();
}

void apply_to_hair(WorldState& state, const ForceFields& fields, std::uint32_t slot) {
  Hair& hair = state.hairs[slot];
  const Body& body = state.bodies[hair.def.body.index];
  const auto use = velocity_updater(state, hair, [&state, slot] { wake_hair(state, slot); });
  PointBatch batch(fields, &ForceFieldDef::hair, 5 + 2 * slot, state.dt(), use);
  for (std::uint32_t strand = 0; strand < hair.blocks() * kStrandsPerBlock; ++strand) {
    const dvec3 root = body.position + dvec3(body.rotation * hair.root[strand]);
    for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
      const std::uint32_t vertex = hair.vertex_of(strand, segment);
      batch.add({vertex, root + dvec3(hair.offset[vertex]), hair.velocity[vertex],
                 hair.point_mass(std::min(strand, hair.strands() - 1))});
    }
  }
  batch.flush();
}

}  // namespace

void apply_fields(WorldState& state, ForceFields& fields) {
  fields.begin_step(state.fields, state.bodies, state.details, 1.0 / state.settings.rate, state.settings.planar);
  // Each set of points has its own salt: 1 to 3 here, even numbers from 4 for cloths, and odd ones from 5 for hair.
  apply_to_bodies(state, fields, &ForceFieldDef::bodies, 1);
  apply_to_bodies(state, fields, &ForceFieldDef::particles, 2);
  apply_to_bodies(state, fields, &ForceFieldDef::matter, 3);
  if (fields.any_acts_on(&ForceFieldDef::cloth, kClothGroups))
    state.cloths.each([&](std::uint32_t slot) { apply_to_cloth(state, fields, slot); });
  if (fields.any_acts_on(&ForceFieldDef::hair, kHairGroups))
    state.hairs.each([&](std::uint32_t slot) { apply_to_hair(state, fields, slot); });
}

}  // namespace mulli
