#include "geometry/geometry_cache.hpp"

#include "core/hasher.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

namespace mulli {
namespace {

using mulli::hash_of;

/// A primitive is a struct of numbers of four bytes, with no list in it.
template <class T>
concept Primitive = std::is_trivially_copyable_v<T>;

template <Primitive T>
std::uint64_t hash_of(const T& primitive) {
  Hasher hasher;
  hasher.add(std::bit_cast<std::array<float, sizeof(T) / sizeof(float)>>(primitive));
  return hasher.value();
}

Hasher hash_points(const std::vector<vec3>& points) {
  Hasher hasher;
  for (const vec3& point : points) hasher.add(dvec3(point));
  return hasher;
}

std::uint64_t hash_of(const Compound& compound) {
  Hasher hasher;
  for (const CompoundPart& part : compound.parts) {
    hasher.add(std::visit([](const auto& shape) { return hash_of(shape); }, part.shape));
    hasher.add(std::array{part.position.x, part.position.y, part.position.z, part.rotation.x, part.rotation.y,
                          part.rotation.z, part.density.value_or(-1), part.friction.value_or(-1),
                          part.restitution.value_or(-1), part.rolling_resistance.value_or(-1)});
    hasher.add(std::uint64_t{part.groups} << 32U | part.collides_with);
  }
  return hasher.value();
}

std::uint64_t hash_of(const HeightField& field) {
  Hasher hasher;
  hasher.add(dvec3(field.size));
  for (const float height : field.heights) hasher.add(double{height});
  return hasher.value();
}

bool has_part_density(const Shape& shape) {
  const auto* compound = std::get_if<Compound>(&shape);
  return compound != nullptr &&
         std::ranges::any_of(compound->parts, [](const CompoundPart& part) { return part.density.has_value(); });
}

}  // namespace

std::uint64_t hash_of(const Hull& hull) { return hash_points(hull.points).value(); }

std::uint64_t hash_of(const Mesh& mesh) {
  Hasher hasher = hash_points(mesh.vertices);
  for (const glm::uvec3& triangle : mesh.triangles) hasher.add(dvec3(triangle));
  return hasher.value();
}

GeometryCache::Entry& GeometryCache::entry_for(const Shape& shape, float density) {
  Hasher hasher;
  hasher.add(std::uint64_t{shape.index()});
  hasher.add(std::visit([](const auto& given) { return hash_of(given); }, shape));
  if (std::visit([]<class T>(const T&) { return Primitive<T>; }, shape))
    return primitives_[hasher.value() % primitives_.size()];
  if (has_part_density(shape)) hasher.add(double{density});
  if (others_.size() >= prune_at_) {
    std::erase_if(others_, [](const auto& entry) { return entry.second.expired(); });
    prune_at_ = 2 * others_.size() + 16;
  }
  return others_[hasher.value()];
}

std::shared_ptr<const Geometry> GeometryCache::get(const Shape& shape, float density) {
  Entry& entry = entry_for(shape, density);
  std::shared_ptr<const Geometry> geometry = entry.lock();
  if (!geometry || !geometry->suits(density) || geometry->shape != shape)
    entry = geometry = build_geometry(shape, density);
  return geometry;
}

}  // namespace mulli
