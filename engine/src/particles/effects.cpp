#include "particles/effects.hpp"

#include "particles/effects_births.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kBirthsPerTask = 512;
/// Room for the colliders that one particle's way can meet, so that steps need not allocate.
constexpr std::size_t kScratchColliders = 256;

EffectExtent joined(const EffectExtent& a, const EffectExtent& b) {
  return {merged(a.box, b.box), std::max(a.speed, b.speed), std::max(a.size, b.size)};
}

}  // namespace

void Emitter::redefine(const EmitterDef& next) {
  if (particles.count() > next.cap) particles.resize(next.cap);
  if (next.position != def.position) {
    const vec3 shift(def.position - next.position);
    for (int axis = 0; axis < 3; ++axis) {
      for (float& x : std::span(particles.data(EffectStore::kX + axis), particles.count())) x += shift[axis];
    }
    extent.box = {extent.box.lower + shift, extent.box.upper + shift};
  }
  def = next;
}

EffectView Emitter::view() const {
  using Store = EffectStore;
  const auto all = [&](Store::Column column) { return particles.values(column); };
  return {def.position,    all(Store::kX),  all(Store::kY),   all(Store::kZ),    all(Store::kVx),
          all(Store::kVy), all(Store::kVz), all(Store::kAge), all(Store::kLife), all(Store::kSize)};
}

void Emitter::add_to(Hasher& hasher) const {
  hasher.add(def.clock);
  for (int column = 0; column < EffectStore::kColumns; ++column) hasher.add(particles.values(column));
}

void Effects::step(Emitter& emitter, const EffectSettings& settings, const Scenery& scenery, ThreadPool& pool) {
  while (std::ssize(scratch_) < pool.size()) scratch_.emplace_back().colliders.reserve(kScratchColliders);
  const EmitterDef& def = emitter.def;
  EffectStore& store = emitter.particles;
  const auto dt = static_cast<float>(settings.dt);
  const vec3 gravity = settings.gravity * def.gravity_scale;

  Obstacles obstacles(scenery, def.position);
  if (def.collide) {
    const EffectExtent all = joined(emitter.extent, {Aabb{}, def.speed.max, def.size.max});
    obstacles.gather(grown(all.box, (all.speed + glm::length(gravity) * dt) * dt + all.size), scratch_[0]);
  }
  EffectFlight flight{store, obstacles, gravity, def.drag, def.restitution, dt, false};
  emitter.extent = {};
  fly(flight, 0, emitter.extent, pool);

  const std::uint32_t first = store.count();
  const Births births(def, settings.dt, def.cap - first, settings.planar);
  store.resize(first + births.count());
  pool.run_ranges(births.count(), kBirthsPerTask, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t n = begin; n < end; ++n) births.write(n, store, first + n);
  });
  flight.newborn = true;
  fly(flight, first, emitter.extent, pool);
  emitter.def.clock += settings.dt;
}

/// Moves the particles from `first` on, and removes those that die.
void Effects::fly(const EffectFlight& flight, std::uint32_t first, EffectExtent& extent, ThreadPool& pool) {
  const std::uint32_t last = flight.store.count();
  if (first == last) return;
  flight.store.pad();
  const std::uint32_t chunks = (last - first + kEffectChunk - 1) / kEffectChunk;
  if (chunks + 1 > chunks_.capacity()) chunks_.reserve(2 * chunks + 2);
  chunks_.resize(chunks);
  pool.run(chunks, [&](std::uint32_t chunk, int worker) {
    const std::uint32_t begin = first + chunk * kEffectChunk;
    chunks_[chunk] = kernel_(flight, begin, std::min(begin + kEffectChunk, last), scratch_[worker]);
  });
  for (const EffectSurvivors& chunk : chunks_) extent = joined(extent, chunk.extent);
  close_gaps(flight.store, first);
}

/// Fills the gap at the end of each chunk from the last chunk that has any particles.
void Effects::close_gaps(EffectStore& store, std::uint32_t first) {
  const auto end_of = [&](std::uint32_t chunk) { return first + chunk * kEffectChunk + chunks_[chunk].count; };
  std::uint32_t front = 0;
  auto back = static_cast<std::uint32_t>(chunks_.size() - 1);
  while (front < back) {
    const std::uint32_t moved = std::min(kEffectChunk - chunks_[front].count, chunks_[back].count);
    chunks_[back].count -= moved;
    store.copy(end_of(back), end_of(front), moved);
    chunks_[front].count += moved;
    if (chunks_[front].count == kEffectChunk) {
      ++front;
    } else {
      --back;
    }
  }
  store.resize(end_of(back));
}

}  // namespace mulli
