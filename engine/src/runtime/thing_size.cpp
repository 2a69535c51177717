#include "runtime/thing_size.hpp"

#include "api/checks.hpp"
#include "scene/limit_check.hpp"
#include "soft/aggregates/blueprint.hpp"
#include "step/pouring.hpp"

#include <algorithm>

namespace mulli::internal {
namespace {

constexpr double kPointsInUnit = 10;
constexpr double kEffectParticlesInUnit = 1000;

double points_in_grid(const glm::ivec2& size) { return std::abs(1.0 * size.x * size.y); }

}  // namespace

double thing_size(const BodyDef& def, bool /*planar*/) {
  const Shape& shape = def.shared_shape ? *def.shared_shape : def.shape;
  if (const auto* compound = std::get_if<Compound>(&shape)) return static_cast<double>(compound->parts.size());
  if (const auto* field = std::get_if<HeightField>(&shape))
    return 1 + points_in_grid(field->resolution) / kPointsInUnit;
  // A concave shape that moves is made of many convex pieces.
  return shape.index() >= std::variant_size_v<ConvexShape> && def.type != BodyType::Static ? 32 : 1;
}

double thing_size(const AggregateDef& def, bool planar) {
  check(def);
  const Blueprint blueprint = make_blueprint(def, planar);
  return static_cast<double>(blueprint.particles.size() + blueprint.links.size());
}

double thing_size(const ClothDef& def, bool /*planar*/) { return 1 + points_in_grid(def.resolution) / kPointsInUnit; }

double thing_size(const HairDef& def, bool /*planar*/) {
  return 1 + 1.0 * def.strands * def.resolution / kPointsInUnit;
}

// Both the block and the cap count, since either can be raised to get more grains.
double thing_size(const MatterDef& def, bool planar) {
  check(def);
  const glm::dvec3 block = block_counts(def, planar);
  return 1 + (std::min<double>(block.x * block.y * block.z, def.cap) + def.cap) / (2 * kPointsInUnit);
}

double thing_size(const EmitterDef& def, bool /*planar*/) {
  return 1 + scene::most_alive(def) / kEffectParticlesInUnit;
}

}  // namespace mulli::internal
