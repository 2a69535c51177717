#include "aggregate/cloth.hpp"

#include "core/simd.hpp"
#include "rigid/records.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr std::size_t kMostTethers = 4;

/// A sheet pinned taut still has to give, or it would catch things like a steel plate.
constexpr float kTetherSlack = 1.003F;

void weave_threads(const Cloth& cloth, Weave& weave) {
  const std::vector<float> none(cloth.inverse_mass.size(), 0);
  weave.cells = none;
  cloth.each_point([&](std::uint32_t place) {
    weave.cells[place] = glm::all(glm::lessThan(cloth.point_at(place), cloth.def.resolution - 1)) ? 1 : 0;
  });
  for (const glm::ivec2& cell : cloth.def.torn) weave.cells[cloth.place_of(cell)] = 0;
  weave.crossings = none;
  std::copy(weave.cells.begin(), weave.cells.end() - 1, weave.crossings.begin() + 1);
  for (int axis = 0; axis < 2; ++axis) {
    const std::uint32_t along = axis == 0 ? 1 : cloth.stride;
    const std::uint32_t across = axis == 0 ? cloth.stride : 1;
    // A thread lasts as long as a cell on either side of it.
    const auto thread = [&](std::uint32_t place) { return std::max(weave.cells[place], weave.cells[place - across]); };
    weave.threads[axis] = {none, none};
    weave.hinges[axis] = none;
    cloth.each_point([&](std::uint32_t place) {
      weave.threads[axis][cloth.point_at(place)[axis] % 2][place] = thread(place);
      weave.hinges[axis][place] = thread(place - along) * thread(place);
    });
  }
}

void weave_tethers(const Cloth& cloth, Weave& weave) {
  std::vector<glm::ivec2> held = cloth.def.pins;
  for (const ClothClip& clip : cloth.def.clips) held.push_back(clip.point);
  const std::size_t size = cloth.inverse_mass.size();
  weave.tethers.assign(
      std::min(held.size(), kMostTethers),
      {std::vector<std::int32_t>(size, 0), std::vector<float>(size, kFar), std::vector<std::int32_t>(size, -1)});
  if (held.empty()) return;
  std::vector<std::pair<float, std::int32_t>> nearest(held.size());
  cloth.each_point([&](std::uint32_t place) {
    for (std::size_t index = 0; index < held.size(); ++index) {
      nearest[index] = {cloth.rest_length(held[index] - cloth.point_at(place)), static_cast<std::int32_t>(index)};
    }
    std::partial_sort(nearest.begin(), nearest.begin() + std::ssize(weave.tethers), nearest.end());
    for (std::size_t layer = 0; layer < weave.tethers.size() && nearest[0].first > 0; ++layer) {
      const auto [distance, index] = nearest[weave.tethers.size() - 1 - layer];
      weave.tethers[layer].anchor[place] = static_cast<std::int32_t>(cloth.place_of(held[index]));
      weave.tethers[layer].length[place] = distance * kTetherSlack;
      weave.tethers[layer].clip[place] = std::max(index - static_cast<std::int32_t>(cloth.def.pins.size()), -1);
    }
  });
}

}  // namespace

Cloth::Cloth(const ClothDef& from) : def(from), origin(from.origin) {
  def.points = {};
  def.velocities = {};
  stride = (columns() / kMaxLanes + 1) * kMaxLanes;
  const std::uint32_t size = place_of({0, rows() + 2});
  position.assign(size);
  velocity.assign(size);
  inverse_mass.assign(size, 0);
  each_point([&](std::uint32_t place) {
    position.set(place, from.points.empty() ? rest_offset(point_at(place)) : from.points[index_at(place)]);
    if (!from.velocities.empty()) velocity.set(place, from.velocities[index_at(place)]);
    inverse_mass[place] = 1 / point_mass();
  });
  for (const glm::ivec2& pin : def.pins) {
    inverse_mass[place_of(pin)] = 0;
    velocity.set(place_of(pin), vec3(0));
  }
  weave();
  survey();
}

// Tethers would take the load off the threads, and hold on to pieces that are torn off.
void Cloth::weave() {
  auto weave = std::make_shared<Weave>();
  weave_threads(*this, *weave);
  if (!tears()) weave_tethers(*this, *weave);
  woven = std::move(weave);
}

void Cloth::survey() {
  Aabb box{position[place_of({0, 0})], position[place_of({0, 0})]};
  float fastest = 0;
  float taint = 0;  // not a number if any speed is not finite, which a maximum would hide
  each_point([&](std::uint32_t place) {
    box = merged(box, {position[place], position[place]});
    fastest = std::max(fastest, length_squared(velocity[place]));
    taint += 0 * length_squared(velocity[place]);
  });
  bounds = box;
  speed = std::sqrt(fastest) + taint;
}

ClothDef Cloth::describe() const {
  ClothDef described = def;
  bool flat = true;
  each_point([&](std::uint32_t place) {
    described.points.emplace_back(origin - def.origin + dvec3(position[place]));
    described.velocities.push_back(velocity[place]);
    flat = flat && described.points.back() == rest_offset(point_at(place)) && velocity[place] == vec3(0);
  });
  if (flat) described.points = described.velocities = {};
  return described;
}

std::vector<glm::uvec3> Cloth::triangles() const {
  std::vector<glm::uvec3> all;
  each_point([&](std::uint32_t place) {
    if (woven->cells[place] == 0) return;
    for (const glm::uvec3& corners : triangles_of(place))
      all.emplace_back(index_at(corners.x), index_at(corners.y), index_at(corners.z));
  });
  return all;
}

// Möller and Trumbore's test, on each triangle.
std::optional<ClothHit> Cloth::cast_ray(const dvec3& from, const vec3& travel) const {
  const vec3 start(from - origin);
  std::optional<ClothHit> nearest;
  each_point([&](std::uint32_t place) {
    if (woven->cells[place] == 0) return;
    for (const glm::uvec3& corners : triangles_of(place)) {
      const vec3 first = position[corners.y] - position[corners.x];
      const vec3 second = position[corners.z] - position[corners.x];
      const vec3 normal = glm::cross(first, second);
      const float facing = glm::dot(normal, travel);
      if (facing == 0) continue;
      const vec3 to_corner = position[corners.x] - start;
      const vec3 side = glm::cross(to_corner, travel) / facing;
      const vec3 weights(1 - glm::dot(second - first, side), glm::dot(second, side), -glm::dot(first, side));
      const float fraction = glm::dot(normal, to_corner) / facing;
      if (min_component(weights) < -1e-4F || fraction < 0 || fraction > (nearest ? nearest->hit.fraction : 1)) continue;
      const int corner = weights.x == max_component(weights) ? 0 : (weights.y > weights.z ? 1 : 2);
      nearest = {{fraction, travel * fraction, glm::normalize(facing > 0 ? -normal : normal)},
                 index_at(corners[corner])};
    }
  });
  return nearest;
}

void Cloth::add_to(Hasher& hasher) const {
  hasher.add(std::uint64_t{def.torn.size()});
  each_point([&](std::uint32_t place) {
    hasher.add(origin + dvec3(position[place]));
    hasher.add(dvec3(velocity[place]));
  });
}

// A thread is as stiff as m/h², so more sub-steps are always better, and their number is set by what they cost. A
// cloth that tears has no tethers to help it, and a fine one that hangs, or one that bears a load, needs them most.
std::uint32_t Cloth::sub_steps(float load) const {
  const std::uint32_t effort = tears() || load > 4 * def.mass ? 2 : 1;
  const bool hangs = !def.pins.empty() || !def.clips.empty();
  const std::uint32_t fewest = hangs ? std::clamp(std::bit_floor(std::max(columns(), rows()) / 4), 8U, 32U) : 8;
  return effort * std::clamp(std::bit_floor(70000 / count()), fewest, 32U);
}

}  // namespace mulli
