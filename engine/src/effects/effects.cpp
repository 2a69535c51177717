#include "effects/effects.hpp"

namespace mulli {
namespace {

using Store = EffectStore;

constexpr std::uint32_t kBirthsPerTask = 512;
constexpr std::uint32_t kMostPoured = 20000;  ///< by one emitter in one step
/// Room for the colliders that one particle's way can meet, so that steps need not allocate.
constexpr std::size_t kScratchColliders = 256;
/// Obstacles are gathered for this much acceleration by fields. A particle that has more looks for its own; m/s².
constexpr float kUsualPull = 200;

vec3 triple(const Store& store, int x, std::uint32_t i) {
  return {store.values(x)[i], store.values(x + 1)[i], store.values(x + 2)[i]};
}

void write(const Newborn& born, Store& store, std::uint32_t i) {
  const Store::Layout& layout = store.layout();
  for (int axis = 0; axis < 3; ++axis) {
    store.data(Store::kX + axis)[i] = born.position[axis];
    store.data(Store::kVx + axis)[i] = born.velocity[axis];
  }
  store.data(Store::kAge)[i] = born.age;
  store.data(Store::kLife)[i] = born.life;
  store.data(Store::kSize)[i] = born.size;
  if (layout.mass != 0) store.data(layout.mass)[i] = born.mass;
  if (layout.spin != 0) store.data(layout.spin)[i] = born.spin;
  if (layout.shade != 0) store.data(layout.shade)[i] = born.shade;
  for (int k = 0; layout.trail != 0 && k < Store::kTrailColumns; ++k)
    store.data(layout.trail + k)[i] = born.position[k % 3];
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

void add_swarm(const VectorArray& accelerations, const EffectChunk& chunk, Pull& pull) {
  for (std::uint32_t i = 0; i < chunk.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) pull.push[axis][i] += accelerations[chunk.begin + i][axis];
  }
}

/// As in the store, so that the spare lanes find nothing that the last particle does not.
void pad(Pull& pull, std::uint32_t count) {
  const std::uint32_t spare = (kMaxLanes - count % kMaxLanes) % kMaxLanes;
  for (Pull::Column* column : {pull.push.data(), &pull.push[1], &pull.push[2], &pull.drag, &pull.limit})
    std::fill_n(column->begin() + count, spare, (*column)[count - 1]);
}

/// With room to spare, so that a count that wavers does not allocate.
template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  if (all.size() + more.size() > all.capacity()) all.reserve(2 * (all.size() + more.size()) + 64);
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

void note_hit(const EffectFlight& flight, std::uint32_t i, const vec3& start, const vec3& free_end, EffectChunk& chunk,
              Obstacles::Scratch& scratch) {
  Store& store = flight.store;
  const float age = store.data(Store::kAge)[i];
  const float time = flight.newborn ? age : flight.dt;
  const float size = store.data(Store::kSize)[i];
  // A little larger, so as not to miss what the lanes found.
  const std::optional<Strike> strike = flight.obstacles.strike(start, free_end, 1.02F * size, time, scratch);
  if (!strike) return;
  const float since = time * (1 - strike->fraction);
  float& life = store.data(Store::kLife)[i];
  if (age - since >= life) return;

  const bool bounces = flight.def.on_hit == EffectHit::Bounce;
  const bool settling =
      strike->start_height - strike->end_height <= 2 * glm::length(flight.gravity) * square(flight.dt);
  const dvec3 touch = flight.obstacles.origin() + dvec3(strike->point);
  if (flight.report_hits && !(bounces && settling))
    chunk.events.push_back({EmitterTrigger::Collision, touch, triple(store, Store::kVx, i), strike->normal, since});
  if (bounces) return;
  if (flight.def.on_hit == EffectHit::Stick) {
    const Body& body = flight.obstacles.body(strike->body);
    const quat to_body = glm::conjugate(body.rotation);
    const int shade = store.layout().shade;
    chunk.stains.push_back({strike->body, to_body * vec3(touch - body.position), to_body * strike->normal,
                            size * flight.def.stain_size, shade != 0 ? store.data(shade)[i] : 0, (age - since) / life});
  }
  life = age;
  for (int axis = 0; axis < 3; ++axis)
    store.data(Store::kX + axis)[i] = strike->point[axis] + size * strike->normal[axis];
}

void note_death(const EffectFlight& flight, std::uint32_t i, EffectChunk& chunk) {
  const Store& store = flight.store;
  const float since = store.values(Store::kAge)[i] - store.values(Store::kLife)[i];
  const vec3 velocity = triple(store, Store::kVx, i);
  const dvec3 place = flight.obstacles.origin() + dvec3(triple(store, Store::kX, i) - velocity * since);
  chunk.events.push_back({EmitterTrigger::Death, place, velocity, vec3(0), since});
}

// All fly before any gives birth, so that offspring do not depend on the order of the emitters.
void Effects::step(Pool<Emitter>& emitters, const EffectSettings& settings) {
  poured_.clear();
  if (emitters.empty()) return;
  while (std::ssize(workers_) < settings.pool.size())
    workers_.emplace_back().scratch.colliders.reserve(kScratchColliders);
  watched_.assign(emitters.slots(), {});
  emitters.each([&](std::uint32_t slot) {
    const EmitterDef& def = emitters[slot].def;
    if (!def.parent || !def.enabled) return;
    watched_[def.parent.index].deaths |= def.when == EmitterTrigger::Death;
    watched_[def.parent.index].hits |= def.when == EmitterTrigger::Collision;
  });
  const auto dt = static_cast<float>(settings.dt);
  emitters.each([&](std::uint32_t slot) {
    Emitter& emitter = emitters[slot];
    emitter.events.clear();
    append(emitter.events, emitter.late_events);
    emitter.late_events.clear();
    emitter.lengthen_trails(dt);
    fly(emitter, slot, 0, nullptr, settings);
  });
  emitters.each([&](std::uint32_t slot) {
    give_birth(emitters, slot, settings);
    emitters[slot].age_stains(dt);
  });
}

void Effects::give_birth(Pool<Emitter>& emitters, std::uint32_t slot, const EffectSettings& settings) {
  Emitter& emitter = emitters[slot];
  const EmitterDef& def = emitter.def;
  BirthCauses causes{settings.dt, settings.planar, seat_of(def, settings.scenery.bodies, settings.details),
                     settings.scenery.bodies, settings.hits};
  if (def.parent) causes.parent_events = emitters[def.parent.index].events;
  const bool on_surface =
      def.zone.type == ZoneType::Surface || (def.velocity_zone && def.velocity_zone->type == ZoneType::Surface);
  if (on_surface && (!emitter.surface || emitter.surface->geometry() != causes.seat.geometry))
    emitter.surface = std::make_shared<const SurfacePieces>(settings.details[def.body.index].geometry);

  Store& store = emitter.particles;
  const std::uint32_t first = store.count();
  births_.plan(emitter, causes, def.pours ? kMostPoured : def.cap - first);
  emitter.full_for = births_.short_of_room() ? 1 : std::max(emitter.full_for - static_cast<float>(settings.dt), 0.0F);
  if (def.pours) return pour(emitter, slot, settings.gravity);
  if (births_.count() == 0) return;

  store.resize(first + births_.count());
  const std::uint32_t tasks = (births_.count() + kBirthsPerTask - 1) / kBirthsPerTask;
  if (tasks > birth_extents_.size()) birth_extents_.resize(2 * tasks);
  settings.pool.run_ranges(births_.count(), kBirthsPerTask, [&](std::uint32_t begin, std::uint32_t end) {
    EffectExtent extent;
    for (std::uint32_t n = begin; n < end; ++n) {
      const Newborn born = births_.newborn(n);
      write(born, store, first + n);
      const vec3 speeds = glm::abs(born.velocity);
      extent = joined(extent, {{born.position, born.position}, speeds.x + speeds.y + speeds.z, born.size});
    }
    birth_extents_[begin / kBirthsPerTask] = extent;
  });
  EffectExtent births;
  for (std::uint32_t task = 0; task < tasks; ++task) births = joined(births, birth_extents_[task]);
  fly(emitter, slot, first, &births, settings);
}

void Effects::pour(const Emitter& emitter, std::uint32_t slot, const vec3& gravity) {
  for (std::uint32_t n = 0; n < births_.count(); ++n) {
    const Newborn born = births_.newborn(n);
    const vec3 travel = (born.velocity + gravity * (born.age / 2)) * born.age;
    poured_.push_back({slot, emitter.origin + dvec3(born.position + travel), born.velocity + gravity * born.age});
  }
}

/// Moves the particles from `first` on, and removes those that die. `births` is null unless they are newborn.
void Effects::fly(Emitter& emitter, std::uint32_t slot, std::uint32_t first, const EffectExtent* births,
                  const EffectSettings& settings) {
  const EmitterDef& def = emitter.def;
  Store& store = emitter.particles;
  const bool newborn = births != nullptr;
  const EffectExtent extent = newborn ? *births : std::exchange(emitter.extent, {});
  const std::uint32_t last = store.count();
  if (first == last) return;
  store.pad();

  const auto dt = static_cast<float>(settings.dt);
  const vec3 gravity = settings.gravity * def.gravity_scale;
  const VectorArray* swarm =
      Swarm::acts_in(def) && !newborn ? &swarm_.accelerations(def, store, dt / 2, settings.pool) : nullptr;
  const bool pulled = swarm != nullptr || settings.fields.act_on(&ForceFieldDef::effects, def.groups);
  const float margin = (extent.speed + (glm::length(gravity) + (pulled ? kUsualPull : 0)) * dt) * dt;
  Obstacles obstacles(settings.scenery, emitter.origin);
  if (def.collide) obstacles.gather(grown(extent.box, margin + extent.size), workers_[0].scratch);
  kill_zones_.clear();
  for (const Zone& zone : def.kill_zones)
    kill_zones_.emplace_back(zone, seat_of(def, settings.scenery.bodies, settings.details), emitter.origin);
  const EffectFlight flight{def, store,  obstacles, kill_zones_,           gravity,
                            dt,  margin, newborn,   watched_[slot].deaths, watched_[slot].hits};

  const std::uint32_t chunks = (last - first + kEffectChunk - 1) / kEffectChunk;
  if (chunks >= chunks_.size()) chunks_.resize(2 * chunks + 2);
  settings.pool.run(chunks, [&](std::uint32_t index, int worker) {
    EffectChunk& chunk = chunks_[index];
    chunk.begin = first + index * kEffectChunk;
    chunk.count = std::min(kEffectChunk, last - chunk.begin);
    Pull& pull = workers_[worker].pull;
    // Forces are read halfway along the way, which makes the step Verlet's: orbits keep their energy.
    if (pulled) settings.fields.sum(points_of(emitter, chunk, slot), newborn ? 0 : dt / 2, pull);
    if (swarm != nullptr) add_swarm(*swarm, chunk, pull);
    if (pulled) pad(pull, chunk.count);
    kernel_(flight, pulled ? &pull : nullptr, chunk, workers_[worker].scratch);
  });
  for (EffectChunk& chunk : std::span(chunks_).first(chunks)) {
    emitter.extent = joined(emitter.extent, chunk.extent);
    append(newborn ? emitter.late_events : emitter.events, chunk.events);
    append(emitter.stains, chunk.stains);
  }
  close_gaps(store, chunks);
}

/// Fills the gap at the end of each chunk from the last chunk that has any particles.
void Effects::close_gaps(EffectStore& store, std::uint32_t chunks) {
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
