#pragma once

#include "state/state.hpp"

#include <string>

namespace mulli {

inline constexpr double kLargestSize = 1e5;  // m

/// Each throws Error, naming the field, for a definition that the engine cannot simulate.
void check(const WorldDef& def);
void check(const BodyDef& def);
void check(const JointDef& def);
void check(const ThrusterDef& def);
void check(const ParticleDef& def);
void check(const LinkDef& def);
void check(const AggregateDef& def);
void check(const ClothDef& def);
void check(const MatterDef& def);
void check(const HairDef& def);
void check(const EmitterDef& def);
void check(const ForceFieldDef& def);

/// These check what joints, gears, cables and their bodies have to agree on, and the fields that only machines have.
void check_machine_fields(const JointDef& def);
void check(const WorldState& state, const GearDef& def);
void check_route(const WorldState& state, const LinkDef& def);
/// Each takes the slot of a thing that is about to get a new definition.
void check_still_geared(const WorldState& state, std::uint32_t joint, const JointDef& def);
void check_still_a_wheel(const WorldState& state, std::uint32_t body, const Shape& shape);

void check_between(const char* field, double value, double low, double high);
void check_non_negative(const char* field, double value);
void check_positive(const char* field, float value);
void check_vector(const char* field, const dvec3& value, double largest);
void check_position(const char* field, const dvec3& value);
void check_range(const char* field, const Range& range, double low, double high);
void check_direction(const char* field, const vec3& direction);
void check_color(const std::optional<Color>& color);

/// These check the fields of a joint or link that have setters of their own.
void check_motor(float speed, float max_force);
void check_rest(const JointLayout& layout, float rest);
void check_length(float length);

/// Checks an enumeration whose values run from 0 to `last`.
template <class Enum>
void check_choice(const char* field, Enum value, Enum last) {
  check_between(field, static_cast<int>(value), 0, static_cast<int>(last));
}

/// Returns the quaternion normalised, or throws Error. One whose length is already 1 to within rounding is returned
/// unchanged, so that a saved rotation loads with the same bits.
quat unit_rotation(const char* field, const quat& rotation);

/// Each returns the slot of a handle, and throws Error if the handle is null or stale.
std::uint32_t slot_of(const WorldState& state, BodyId id, const char* field = "body");
std::uint32_t slot_of(const WorldState& state, ParticleId id, const char* field = "particle");
std::uint32_t slot_of(const WorldState& state, JointId id, const char* field = "joint");
std::uint32_t slot_of(const WorldState& state, GearId id);
std::uint32_t slot_of(const WorldState& state, ThrusterId id);
std::uint32_t slot_of(const WorldState& state, LinkId id);
std::uint32_t slot_of(const WorldState& state, AggregateId id);
std::uint32_t slot_of(const WorldState& state, ClothId id);
std::uint32_t slot_of(const WorldState& state, MatterId id, const char* field = "matter");
std::uint32_t slot_of(const WorldState& state, HairId id);
std::uint32_t slot_of(const WorldState& state, EmitterId id, const char* field = "emitter");
std::uint32_t slot_of(const WorldState& state, ForceFieldId id);

}  // namespace mulli
