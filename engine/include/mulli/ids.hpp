#pragma once

#include <compare>
#include <cstdint>
#include <variant>

namespace mulli {

/// A handle to a thing in a World. It goes stale when the thing is removed, even if its slot is used again.
template <class Tag>
struct Id {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  ///< 0 in the null handle

  explicit operator bool() const { return generation != 0; }
  friend auto operator<=>(const Id&, const Id&) = default;
};

using BodyId = Id<struct BodyTag>;
using JointId = Id<struct JointTag>;
using ThrusterId = Id<struct ThrusterTag>;
using ParticleId = Id<struct ParticleTag>;
using LinkId = Id<struct LinkTag>;
using AggregateId = Id<struct AggregateTag>;
using ClothId = Id<struct ClothTag>;
using HairId = Id<struct HairTag>;
using EmitterId = Id<struct EmitterTag>;
using MatterId = Id<struct MatterTag>;
using ForceFieldId = Id<struct ForceFieldTag>;
using GearId = Id<struct GearTag>;

/// Point (i, j) of a cloth has the index j * resolution.x + i.
struct ClothPoint {
  ClothId cloth;
  std::uint32_t index = 0;

  friend auto operator<=>(const ClothPoint&, const ClothPoint&) = default;
};

/// Something that can be picked and grabbed.
using Target = std::variant<BodyId, ParticleId, ClothPoint>;

}  // namespace mulli
