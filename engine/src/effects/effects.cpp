#include "effects/effects.hpp"

namespace mulli {
namespace {

using Store = EffectStore;

constexpr std::uint32_t kSpawnsPerTask = 512;
constexpr std::uint32_t kMaxPouredPerStep = 20000;  ///< per emitter
/// The capacity reserved for the colliders along one particle's path, so that steps need not allocate.
constexpr std::size_t kScratchColliders = 256;
/// Obstacles are gathered with a margin for this much acceleration by fields, m/s². A particle that travels beyond the
/// margin queries the broad phase itself.
constexpr float kAssumedFieldAcceleration = 200;

vec3 vec3_at(const Store& store, int x, std::uint32_t i) {
  return {store.values(x)[i], store.values(x + 1)[i], store.values(x + 2)[i]};
}

void write(const SpawnedParticle& particle, Store& store, std::uint32_t i) {
  const Store::Layout& layout = store.layout();
  for (int axis = 0; axis < 3; ++axis) {
    store.data(Store::kX + axis)[i] = particle.position[axis];
    store.data(Store::kVx + axis)[i] = particle.velocity[axis];
  }
  store.data(Store::kAge)[i] = particle.age;
  store.data(Store::kLife)[i] = particle.life;
  store.data(Store::kSize)[i] = particle.size;
  if (layout.mass != 0) store.data(layout.mass)[i] = particle.mass;
  if (layout.spin != 0) store.data(layout.spin)[i] = particle.spin;
  if (layout.shade != 0) store.data(layout.shade)[i] = particle.shade;
  for (int k = 0; layout.trail != 0 && k < Store::kTrailColumns; ++k)
    store.data(layout.trail + k)[i] = particle.position[k % 3];
}

FieldPoints points_of(Emitter& emitter, const EffectChunk& chunk, std::uint32_t slot) {
  const auto at = [&](int column) { return emitter.particles.data(column) + chunk.begin; };
  const int mass = emitter.particles.layout().mass;
  return {.origin = emitter.origin,
          .count = chunk.count,
          .position = {at(Store::kX), at(Store::kY), at(Store::kZ)},
          .velocity = {at(Store::kVx), at(Store::kVy), at(Store::kVz)},
          .mass = emitter.def.mass.min,
          .groups = emitter.def.groups,
          .salt = std::uint64_t{slot} << 32 | chunk.begin,
          .masses = mass != 0 ? at(mass) : nullptr};
}

void add_swarm(const VectorArray& accelerations, const EffectChunk& chunk, FieldSums& sums) {
  for (std::uint32_t i = 0; i < chunk.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) sums.acceleration[axis][i] += accelerations[chunk.begin + i][axis];
  }
}

/// Repeats the last particle's values in the spare lanes, as EffectStore::pad does, so that they hit nothing extra.
void pad(FieldSums& sums, std::uint32_t count) {
  const std::uint32_t spare = (kMaxLanes - count % kMaxLanes) % kMaxLanes;
  for (FieldSums::Column* column :
       {sums.acceleration.data(), &sums.acceleration[1], &sums.acceleration[2], &sums.drag, &sums.limit})
    std::fill_n(column->begin() + count, spare, (*column)[count - 1]);
}

/// Appends with spare capacity, so that a fluctuating count does not allocate.
template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  if (all.size() + more.size() > all.capacity()) all.reserve(2 * (all.size() + more.size()) + 64);
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

void record_hit(const EffectContext& context, std::uint32_t i, const vec3& start, const vec3& free_end,
                EffectChunk& chunk, Obstacles::Scratch& scratch) {
  Store& store = context.store;
  const float age = store.data(Store::kAge)[i];
  const float time = context.newborn ? age : context.dt;
  const float size = store.data(Store::kSize)[i];
  // The radius is enlarged by 2%, so that this scalar sweep does not miss a hit that the SIMD test found.
  const std::optional<SweepHit> hit = context.obstacles.sweep(start, free_end, 1.02F * size, time, scratch);
  if (!hit) return;
  const float since = time * (1 - hit->fraction);
  float& life = store.data(Store::kLife)[i];
  if (age - since >= life) return;

  const bool bounces = context.def.on_hit == EffectHit::Bounce;
  // A particle that approaches no faster than two steps of free fall is only settling, and reports no bounce.
  const bool settling = hit->start_height - hit->end_height <= 2 * glm::length(context.gravity) * square(context.dt);
  const dvec3 hit_point = context.obstacles.origin() + dvec3(hit->point);
  if (context.report_hits && !(bounces && settling))
    chunk.events.push_back({EmitterTrigger::Collision, hit_point, vec3_at(store, Store::kVx, i), hit->normal, since});
  if (bounces) return;
  if (context.def.on_hit == EffectHit::Stick && hit->body) {
    const Body& body = context.obstacles.body(hit->body);
    const quat to_body = glm::conjugate(body.rotation);
    const int shade = store.layout().shade;
    chunk.stains.push_back({hit->body, to_body * vec3(hit_point - body.position), to_body * hit->normal,
                            size * context.def.stain_size, shade != 0 ? store.data(shade)[i] : 0,
                            (age - since) / life});
  }
  life = age;
  for (int axis = 0; axis < 3; ++axis) store.data(Store::kX + axis)[i] = hit->point[axis] + size * hit->normal[axis];
}

void record_death(const EffectContext& context, std::uint32_t i, EffectChunk& chunk) {
  const Store& store = context.store;
  const float since = store.values(Store::kAge)[i] - store.values(Store::kLife)[i];
  const vec3 velocity = vec3_at(store, Store::kVx, i);
  const dvec3 position = context.obstacles.origin() + dvec3(vec3_at(store, Store::kX, i) - velocity * since);
  chunk.events.push_back({EmitterTrigger::Death, position, velocity, vec3(0), since});
}

// All emitters are integrated before any spawns, so that sub-emitters do not depend on the order of the emitters.
void Effects::step(Pool<Emitter>& emitters, const EffectSettings& settings) {
  poured_.clear();
  if (emitters.empty()) return;
  while (std::ssize(workers_) < settings.pool.size())
    workers_.emplace_back().scratch.colliders.reserve(kScratchColliders);
  subscriptions_.assign(emitters.slots(), {});
  emitters.each([&](std::uint32_t slot) {
    const EmitterDef& def = emitters[slot].def;
    if (!def.parent || !def.enabled) return;
    subscriptions_[def.parent.index].deaths |= def.when == EmitterTrigger::Death;
    subscriptions_[def.parent.index].hits |= def.when == EmitterTrigger::Collision;
  });
  const auto dt = static_cast<float>(settings.dt);
  emitters.each([&](std::uint32_t slot) {
    Emitter& emitter = emitters[slot];
    emitter.events.clear();
    append(emitter.events, emitter.late_events);
    emitter.late_events.clear();
    emitter.update_trails(dt);
    integrate(emitter, slot, 0, nullptr, settings);
  });
  emitters.each([&](std::uint32_t slot) {
    spawn(emitters, slot, settings);
    emitters[slot].age_stains(dt);
  });
}

void Effects::spawn(Pool<Emitter>& emitters, std::uint32_t slot, const EffectSettings& settings) {
  Emitter& emitter = emitters[slot];
  const EmitterDef& def = emitter.def;
  SpawnContext context{settings.dt, settings.planar, effect_frame(def, settings.scene.bodies, settings.details),
                       settings.scene.bodies, settings.hits};
  if (def.parent) context.parent_events = emitters[def.parent.index].events;
  const bool on_surface =
      def.zone.type == ZoneType::Surface || (def.velocity_zone && def.velocity_zone->type == ZoneType::Surface);
  if (on_surface && (!emitter.surface || emitter.surface->geometry() != context.frame.geometry))
    emitter.surface = std::make_shared<const SurfaceSampler>(settings.details[def.body.index].geometry);

  Store& store = emitter.particles;
  const std::uint32_t first = store.count();
  spawner_.plan(emitter, context, def.pours ? kMaxPouredPerStep : def.cap - first);
  emitter.full_timer = spawner_.hit_cap() ? 1 : std::max(emitter.full_timer - static_cast<float>(settings.dt), 0.0F);
  if (def.pours) return pour(emitter, slot, settings.gravity);
  if (spawner_.count() == 0) return;

  store.resize(first + spawner_.count());
  const std::uint32_t tasks = (spawner_.count() + kSpawnsPerTask - 1) / kSpawnsPerTask;
  if (tasks > spawn_extents_.size()) spawn_extents_.resize(2 * tasks);
  settings.pool.run_ranges(spawner_.count(), kSpawnsPerTask, [&](std::uint32_t begin, std::uint32_t end) {
    EffectExtent extent;
    for (std::uint32_t n = begin; n < end; ++n) {
      const SpawnedParticle particle = spawner_.particle_at(n);
      write(particle, store, first + n);
      const vec3 speeds = glm::abs(particle.velocity);
      extent = joined(extent, {{particle.position, particle.position}, speeds.x + speeds.y + speeds.z, particle.size});
    }
    spawn_extents_[begin / kSpawnsPerTask] = extent;
  });
  EffectExtent spawned;
  for (std::uint32_t task = 0; task < tasks; ++task) spawned = joined(spawned, spawn_extents_[task]);
  integrate(emitter, slot, first, &spawned, settings);
}

void Effects::pour(const Emitter& emitter, std::uint32_t slot, const vec3& gravity) {
  for (std::uint32_t n = 0; n < spawner_.count(); ++n) {
    const SpawnedParticle particle = spawner_.particle_at(n);
    const vec3 travel = (particle.velocity + gravity * (particle.age / 2)) * particle.age;
    poured_.push_back(
        {slot, emitter.origin + dvec3(particle.position + travel), particle.velocity + gravity * particle.age});
  }
}

/// Integrates the particles from `first` on, and removes those that die. `spawned` is their extent if they were spawned
/// in this step, and null otherwise.
void Effects::integrate(Emitter& emitter, std::uint32_t slot, std::uint32_t first, const EffectExtent* spawned,
                        const EffectSettings& settings) {
  const EmitterDef& def = emitter.def;
  Store& store = emitter.particles;
  const bool newborn = spawned != nullptr;
  const EffectExtent extent = newborn ? *spawned : std::exchange(emitter.extent, {});
  const std::uint32_t last = store.count();
  if (first == last) return;
  store.pad();

  const auto dt = static_cast<float>(settings.dt);
  const vec3 gravity = settings.gravity * def.gravity_scale;
  const VectorArray* swarm =
      Swarm::acts_in(def) && !newborn ? &swarm_.accelerations(def, store, dt / 2, settings.pool) : nullptr;
  const bool has_fields = swarm != nullptr || settings.fields.any_acts_on(&ForceFieldDef::effects, def.groups);
  const float margin = (extent.speed + (glm::length(gravity) + (has_fields ? kAssumedFieldAcceleration : 0)) * dt) * dt;
  Obstacles obstacles(settings.scene, emitter.origin, dt, soft_obstacles_);
  if (def.collide) obstacles.gather(grown(extent.box, margin + extent.size), workers_[0].scratch);
  kill_zones_.clear();
  for (const Zone& zone : def.kill_zones)
    kill_zones_.emplace_back(zone, effect_frame(def, settings.scene.bodies, settings.details), emitter.origin);
  const EffectContext context{def,
                              store,
                              obstacles,
                              kill_zones_,
                              gravity,
                              dt,
                              margin,
                              newborn,
                              subscriptions_[slot].deaths,
                              subscriptions_[slot].hits};

  const std::uint32_t chunks = (last - first + kEffectChunk - 1) / kEffectChunk;
  if (chunks >= chunks_.size()) chunks_.resize(2 * chunks + 2);
  settings.pool.run(chunks, [&](std::uint32_t index, int worker) {
    EffectChunk& chunk = chunks_[index];
    chunk.begin = first + index * kEffectChunk;
    chunk.count = std::min(kEffectChunk, last - chunk.begin);
    FieldSums& sums = workers_[worker].sums;
    // Forces are sampled half a step ahead, which makes this position Verlet, so orbits keep their energy.
    if (has_fields) settings.fields.sum(points_of(emitter, chunk, slot), newborn ? 0 : dt / 2, sums);
    if (swarm != nullptr) add_swarm(*swarm, chunk, sums);
    if (has_fields) pad(sums, chunk.count);
    kernel_(context, has_fields ? &sums : nullptr, chunk, workers_[worker].scratch);
  });
  for (EffectChunk& chunk : std::span(chunks_).first(chunks)) {
    emitter.extent = joined(emitter.extent, chunk.extent);
    append(newborn ? emitter.late_events : emitter.events, chunk.events);
    append(emitter.stains, chunk.stains);
  }
  compact(store, chunks);
}

/// Fills the gap at the end of each chunk from the last chunk that has any particles.
void Effects::compact(EffectStore& store, std::uint32_t chunks) {
  const auto end_of = [&](std::uint32_t chunk) { return chunks_[chunk].begin + chunks_[chunk].count; };
  std::uint32_t front = 0;
  std::uint32_t back = chunks - 1;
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
