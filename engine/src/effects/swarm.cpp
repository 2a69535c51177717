#include "effects/swarm.hpp"

#include "core/pool.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr std::uint32_t kLeaf = 8;
/// A node counts as one mass when its longest edge is under this share of its distance.
constexpr float kOpeningAngle = 0.5F;
/// Sources go to a kernel in batches of this many. It also caps the neighbours that a flocking group considers.
constexpr std::uint32_t kBatch = 512;
constexpr int kIndexBits = 25;
constexpr float kCells = 8191;  // 13 bits along each axis

/// Inserts two zeros between each pair of the low 13 bits, for a Morton code.
std::uint64_t spread_bits(std::uint64_t x) {
  x = (x | x << 16) & 0xFF0000FF;
  x = (x | x << 8) & 0xF00F00F00F;
  x = (x | x << 4) & 0xC30C30C30C3;
  return (x | x << 2) & 0x249249249249;
}

std::uint32_t index_in(std::uint64_t key) { return key & ((1U << kIndexBits) - 1); }

float gap_squared(const Aabb& a, const Aabb& b) {
  return length_squared(glm::max(glm::max(a.lower - b.upper, b.lower - a.upper), 0.0F));
}

vec3 at(const SwarmGroup::Vectors& vectors, std::uint32_t i) { return {vectors[0][i], vectors[1][i], vectors[2][i]}; }

/// Reynolds's separation, alignment and cohesion, plus a pull toward the cruising speed, m/s². Rates are capped at
/// 1/dt, above which a step would overshoot.
vec3 steering(const EmitterDef& def, const SwarmGroup& group, std::uint32_t i, const vec3& velocity, float dt) {
  const vec3 cruising = (normalize_or(velocity, vec3(0)) * def.cruise - velocity) * std::min(2.0F, 1 / dt);
  if (group.weight[i] == 0) return cruising;
  const vec3 away = at(group.away, i);
  return cruising + away * (def.separation / std::max(glm::length(away) / 2, 1.0F)) +
         (at(group.velocity, i) / group.weight[i] - velocity) * std::min(def.alignment, 1 / dt) +
         at(group.toward, i) * (def.cohesion / group.weight[i]);
}

}  // namespace

void Swarm::sort(const EmitterDef& def, const EffectStore& store, float ahead) {
  const int mass = store.layout().mass;
  const auto source = [&](std::uint32_t i) {
    const auto triple = [&](int x) { return vec3(store.values(x)[i], store.values(x + 1)[i], store.values(x + 2)[i]); };
    const vec3 velocity = triple(EffectStore::kVx);
    return SwarmSource{triple(EffectStore::kX) + velocity * ahead, mass != 0 ? store.values(mass)[i] : def.mass.min,
                       velocity};
  };
  const std::uint32_t count = store.count();
  Aabb all{vec3(kUnlimited), vec3(-kUnlimited)};
  for (std::uint32_t i = 0; i < count; ++i) all = merged(all, {source(i).position, source(i).position});
  const float scale = kCells / std::max(max_component(all.upper - all.lower), 1e-9F);
  resize(keys_, count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::uvec3 cell(glm::min((source(i).position - all.lower) * scale, kCells));
    keys_[i] = (spread_bits(cell.x) | spread_bits(cell.y) << 1 | spread_bits(cell.z) << 2) << kIndexBits | i;
  }
  std::sort(keys_.begin(), keys_.end());
  resize(sorted_, count);
  for (std::uint32_t i = 0; i < count; ++i) sorted_[i] = source(index_in(keys_[i]));
}

/// Builds the subtree over a range of sorted particles, splitting at the highest bit in which their keys differ.
void Swarm::build(std::uint32_t begin, std::uint32_t end, bool in_group) {
  const std::uint32_t index = count_of(nodes_);
  nodes_.emplace_back();
  const bool fits = end - begin <= SwarmGroup::kCapacity;
  if (fits && !in_group) groups_.push_back(index);
  Node node{.box = {vec3(kUnlimited), vec3(-kUnlimited)}, .begin = begin, .end = end};
  const auto add = [&](const Aabb& box, const vec3& centre, float mass) {
    node.box = merged(node.box, box);
    node.mass += mass;
    node.centre += (centre - node.centre) * (mass / node.mass);
  };
  if (end - begin <= kLeaf) {
    for (const SwarmSource& source : std::span(sorted_).subspan(begin, end - begin))
      add({source.position, source.position}, source.position, source.mass);
  } else {
    const std::uint64_t bit = std::bit_floor(keys_[begin] ^ keys_[end - 1]);
    const auto high = std::partition_point(keys_.begin() + begin, keys_.begin() + end,
                                           [&](std::uint64_t key) { return (key & bit) == 0; });
    const auto middle = static_cast<std::uint32_t>(high - keys_.begin());
    for (const auto& [from, to] : {std::pair(begin, middle), std::pair(middle, end)}) {
      const std::uint32_t child = count_of(nodes_);
      build(from, to, fits);
      add(nodes_[child].box, nodes_[child].centre, nodes_[child].mass);
    }
  }
  node.after = count_of(nodes_);
  nodes_[index] = node;
}

void Swarm::attract(const Aabb& box, float softening, SwarmGroup& group) const {
  std::array<SwarmSource, kBatch + kLeaf> batch;
  std::uint32_t count = 0;
  for (std::uint32_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const float edge = max_component(node.box.upper - node.box.lower);
    const bool far = square(edge) <= square(kOpeningAngle) * gap_squared(box, {node.centre, node.centre});
    if (far) {
      batch[count++] = {node.centre, node.mass};
    } else if (node.after == index + 1) {
      for (std::uint32_t i = node.begin; i < node.end; ++i) batch[count++] = sorted_[i];
    }
    index = far ? node.after : index + 1;
    if (count >= kBatch) kernels_.attract(group, {batch.data(), std::exchange(count, 0)}, softening);
  }
  kernels_.attract(group, {batch.data(), count}, softening);
}

/// Sums over the flock neighbours within `radius` (m). In a crowd it takes an even sample of them, to bound the cost.
void Swarm::flock(const Aabb& box, float radius, SwarmGroup& group) const {
  std::array<SwarmSource, kBatch> batch;
  std::uint32_t count = 0;
  std::uint32_t stride = 1;
  for (std::uint32_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const bool near = gap_squared(box, node.box) < square(radius);
    const bool whole = node.end - node.begin <= kLeaf * stride;
    index = near && !whole ? index + 1 : node.after;
    for (std::uint32_t i = (node.begin + stride - 1) / stride * stride; near && whole && i < node.end; i += stride) {
      if (gap_squared(box, {sorted_[i].position, sorted_[i].position}) < square(radius)) batch[count++] = sorted_[i];
      if (count < kBatch) continue;
      for (count = 0; count < kBatch / 2; ++count) batch[count] = batch[2 * count];
      stride *= 2;
    }
  }
  kernels_.flock(group, {batch.data(), count}, radius);
}

void Swarm::solve_group(const Node& node, const EmitterDef& def, float ahead) {
  SwarmGroup group{node.end - node.begin};
  for (std::uint32_t i = 0; i < group.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) group.position[axis][i] = sorted_[node.begin + i].position[axis];
  }
  if (def.attraction != 0) attract(node.box, def.softening, group);
  if (def.flock_radius > 0) flock(node.box, def.flock_radius, group);
  for (std::uint32_t i = 0; i < group.count; ++i) {
    vec3 sum = glm::clamp(at(group.gravity, i) * def.attraction, -1e12F, 1e12F);
    if (def.flock_radius > 0) sum += steering(def, group, i, sorted_[node.begin + i].velocity, 2 * ahead);
    accelerations_.set(index_in(keys_[node.begin + i]), sum);
  }
}

const VectorArray& Swarm::accelerations(const EmitterDef& def, const EffectStore& store, float ahead,
                                        ThreadPool& pool) {
  const std::uint32_t count = store.count();
  sort(def, store, ahead);
  nodes_.clear();
  groups_.clear();
  ensure_capacity(nodes_, count);
  ensure_capacity(groups_, count / 4 + 1);
  build(0, count, false);
  if (count > accelerations_.x.size()) accelerations_.assign(count + count / 2);
  pool.run(count_of(groups_), [&](std::uint32_t group, int) { solve_group(nodes_[groups_[group]], def, ahead); });
  return accelerations_;
}

}  // namespace mulli
