#include "world/particle_pairs.hpp"

#include "core/prefetch.hpp"
#include "world/attachments.hpp"
#include "world/sleep.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunk = 256;
constexpr std::uint32_t kBlock = 16;  // particles that share one query of the broad phase
constexpr std::size_t kMostShared = 24;

/// A particle takes no more contacts once it overlaps this many of its own size. Only a crowd that was put on one spot
/// comes near it, and that would cost the square of its number.
constexpr float kCrowd = 24;

/// Two particles fall alike, so however long a step is, they need not look far.
float margin_between(float radius, const ContactSettings& settings) {
  return std::min(contact_margin(radius, settings), 2 * radius);
}

std::uint32_t owner_of(const Contact& contact) { return contact.body_b; }
std::uint32_t owner_of(const GrainContact& contact) { return contact.b; }

/// The first of a particle's contacts in the last step that matches.
template <class Record, class Matches>
const Record* recall(const ContactsByParticle<Record>& contacts, std::uint32_t particle, const Matches& matches) {
  if (particle >= contacts.first.size()) return nullptr;
  const std::vector<Record>& all = contacts.records;
  for (std::size_t at = contacts.first[particle]; at < all.size() && owner_of(all[at]) == particle; ++at) {
    if (matches(all[at])) return &all[at];
  }
  return nullptr;
}

void inherit_loads(GrainContact& contact, const ContactsByParticle<GrainContact>& earlier) {
  const auto inherit = [&](const GrainContact& old, float sign) {
    if (glm::dot(old.normal, contact.normal) * sign < 0.7F) return;
    contact.force = old.force;
    contact.friction_force = old.friction_force * sign;
  };
  if (const auto* same = recall(earlier, contact.b, [&](const GrainContact& old) { return old.a == contact.a; })) {
    inherit(*same, 1);
  } else if (const auto* other =
                 recall(earlier, contact.a, [&](const GrainContact& old) { return old.a == contact.b; })) {
    inherit(*other, -1);
  }
}

bool may_meet(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Body& first = state.bodies[a];
  return (state.is_awake(a) || state.is_awake(b)) && (first.dynamic() || state.bodies[b].dynamic()) && first.collide &&
         !first.sensor && may_collide(state, a, b);
}

/// A contact of the general kind, with a body or with a particle that bounces. Returns whether it has a point.
bool add_contact(const WorldState& state, std::uint32_t other, std::uint32_t collider, std::uint32_t particle,
                 std::vector<Contact>& contacts) {
  const Contact* earlier = recall(state.particle_contacts, particle, [&](const Contact& old) {
    return old.body_a == other && old.collider_a == collider;
  });
  Contact contact = earlier != nullptr ? *earlier : Contact{};
  contact.body_a = other;
  contact.body_b = particle;
  contact.collider_a = collider;
  const Body& a = state.bodies[other];
  const Body& b = state.bodies[particle];
  const Part ball_a{make_sphere(a.size)};
  const Part ball_b{make_sphere(b.size)};
  const Solid solid =
      collider == kNone ? Solid{a, ball_a} : Solid{a, state.colliders[collider].part, state.colliders[collider].lever};
  measure(contact, solid, {b, ball_b}, state.contact_settings());
  if (contact.count > 0) contacts.push_back(contact);
  return contact.count > 0;
}

/// Lists a solid that comes within a drop's range in this step. Returns whether the two may even touch.
bool wet(const WorldState& state, std::uint32_t slot, std::uint32_t drop, std::vector<Wetting>& wettings) {
  const Collider& collider = state.colliders[slot];
  const Body& body = state.bodies[collider.owner.index];
  const Body& ball = state.bodies[drop];
  const vec3 centre(ball.position - body.position);
  const Pose pose = Pose{vec3(0), body.rotation} * collider.part.pose;
  const SurfaceDistance surface = distance_to(collider.part.convex, pose.to_local(centre));
  const vec3 normal = pose.rotation * surface.normal;
  const float closing =
      glm::dot(body.velocity - ball.velocity, normal) + glm::length(body.angular_velocity) * collider.lever;
  const float nearest = surface.distance - std::max(closing, 0.0F) * state.dt();
  if (nearest < 2 * kDropRange * ball.size)
    wettings.push_back({normal, surface.distance, centre - normal * surface.distance, collider.owner.index, drop});
  return nearest < ball.size + contact_margin(ball.size, state.contact_settings());
}

/// Of one drop's solids, from `first` on, drops those that lie behind the plane of a nearer one. So a floor counts
/// once, however many tiles or triangles it is made of.
void keep_visible(std::vector<Wetting>& wettings, std::size_t first) {
  if (wettings.size() < first + 2) return;
  const auto begin = wettings.begin() + static_cast<std::ptrdiff_t>(first);
  for (auto next = begin; next < wettings.end(); ++next) {
    std::iter_swap(next, std::min_element(next, wettings.end(),
                                          [](const Wetting& a, const Wetting& b) { return a.distance < b.distance; }));
    const auto hidden = [&near = *next](const Wetting& far) {
      const float facing = glm::dot(far.normal, near.normal);
      return facing > 0.1F && far.distance * facing > 0.8F * near.distance;
    };
    wettings.erase(std::remove_if(next + 1, wettings.end(), hidden), wettings.end());
  }
}

void note_sleepers(const WorldState& state, std::uint32_t a, std::uint32_t b, std::vector<std::uint32_t>& sleepers) {
  for (const std::uint32_t body : {a, b}) {
    if (state.bodies[body].sleeping_island != kNone) sleepers.push_back(body);
  }
}

/// The contacts of sleeping particles are not looked for. They are kept, to be drawn and to warm-start the waking.
template <class Record, class Ends>
void keep_sleeping(const WorldState& state, const std::vector<Record>& records, const Ends& ends,
                   std::vector<Record>& kept) {
  kept.clear();
  if (state.sleeping.empty()) return;
  for (const Record& record : records) {
    const auto [a, b] = ends(record);
    if (!state.bodies.used(a) || !state.bodies.used(b) || state.is_awake(a) || state.is_awake(b)) continue;
    if (std::min(state.bodies[a].sleeping_island, state.bodies[b].sleeping_island) != kNone) kept.push_back(record);
  }
}

template <class Record>
void place_records(const std::vector<Record>& found, std::uint32_t first, ContactsByParticle<Record>& contacts) {
  for (std::uint32_t index = count_of(found); index-- > 0;) {
    contacts.records[first + index] = found[index];
    contacts.first[owner_of(found[index])] = first + index;
  }
}

}  // namespace

void ParticlePairs::sort(const WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  // Rounded, so that particles at rest keep their cells.
  origin_ = glm::round(state.bodies[state.particles[0]].position / 64.0) * 64.0;
  balls_.resize(state.particles.size());
  pool.run_ranges(count_of(balls_), 1024, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
      const Body& body = state.bodies[state.particles[index]];
      const vec3 half_way = body.velocity * (settings.dt / 2);
      const float radius = body.size + glm::length(half_way) + margin_between(body.size, settings) / 2;
      balls_[index] = {vec3(body.position - origin_) + half_way, radius, body.collide ? state.particles[index] : kNone};
    }
  });
  std::erase_if(balls_, [](const GridBall& ball) { return ball.item == kNone; });
  grid_.build(balls_);
  grains_.resize(balls_.size());
  loose_.resize(balls_.size());
  pool.run_ranges(count_of(grains_), 1024, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
      if (index + kAhead < end) prefetch<2 * kCacheLine>(&state.bodies[grid_.sorted()[index + kAhead].item]);
      const std::uint32_t slot = grid_.sorted()[index].item;
      const Body& body = state.bodies[slot];
      const bool awake = state.is_awake(slot);
      const bool unfiltered = body.attachments == 0 && body.groups != 0 && body.collides_with == kAllGroups;
      grains_[index] = {body.position - origin_,
                        body.size,
                        body.velocity * settings.dt,
                        body.friction,
                        slot,
                        body.drop ? body.matter : kNone,
                        awake,
                        awake && unfiltered && body.restitution == 0};
      loose_[index] = awake && body.attachments == 0 ? slot : kNone;
    }
  });
}

// The normal is the one at the first touch, or else at the nearest approach.
[[gnu::always_inline]] inline void ParticlePairs::meet(const Grain& a, const Grain& b, float nearest, bool planar,
                                                       GrainContact& contact) {
  const vec3 travel = b.travel - a.travel;
  const float radii = a.radius + b.radius;
  vec3 apart = b.start - a.start;
  const float closing = -glm::dot(apart, travel);
  const float speed_squared = length_squared(travel);
  const float discriminant = closing * closing - speed_squared * (length_squared(apart) - radii * radii);
  const float when = closing > 0 && discriminant > 0
                         ? std::clamp((closing - std::sqrt(discriminant)) / speed_squared, 0.0F, 1.0F)
                         : nearest;
  float touching = radii;
  if (planar) {
    touching = std::sqrt(std::max(radii * radii - square(apart.z), 0.0F));
    apart.z = 0;
  }
  const vec3 normal = normalize_or(apart + when * travel, vec3(0, 1, 0));
  contact.normal = normal;
  contact.separation = glm::dot(apart, normal) - touching;
  contact.friction = std::sqrt(a.friction * b.friction);
  contact.size = std::min(a.radius, b.radius);
  contact.a = a.slot;
  contact.b = b.slot;
}

void ParticlePairs::meet_particles(std::uint32_t index, const WorldState& state, const ContactSettings& settings,
                                   Chunk& chunk) const {
  const Grain& b = grains_[index];
  float room = kCrowd * square(b.radius);
  grid_.each_smaller_neighbour(index, [&](std::uint32_t other) {
    const Grain& a = grains_[other];
    if ((a.liquid == b.liquid && a.liquid != kNone) || room < 0) return;
    const vec3 travel = b.travel - a.travel;
    const float radii = a.radius + b.radius;
    const float size = std::min(a.radius, b.radius);
    const vec3 apart = b.start - a.start;
    const float closing = -glm::dot(apart, travel);
    const float nearest = closing > 0 ? std::min(closing / length_squared(travel), 1.0F) : 0;
    if (length_squared(apart + nearest * travel) > square(radii + margin_between(size, settings))) return;
    const bool plain = a.plain && b.plain;
    if (!plain && !may_meet(state, a.slot, b.slot)) return;
    room -= square(size) * static_cast<float>(length_squared(apart) < square(radii));
    if (!plain) {
      const bool bounces = state.bodies[a.slot].restitution > 0 || state.bodies[b.slot].restitution > 0;
      if (bounces && !add_contact(state, a.slot, kNone, b.slot, chunk.contacts)) return;
      note_sleepers(state, a.slot, b.slot, chunk.sleepers);
      if (bounces) return;
    }
    GrainContact& contact = chunk.grains.emplace_back();
    meet(a, b, nearest, settings.planar, contact);
    inherit_loads(contact, state.grain_contacts);
  });
}

void ParticlePairs::meet_bodies(std::uint32_t begin, std::uint32_t end, const WorldState& state,
                                const BroadPhase& broad_phase, Chunk& chunk) const {
  const ContactSettings settings = state.contact_settings();
  const auto box_of = [&](std::uint32_t index) {
    const Grain& grain = grains_[index];
    const float reach = (grain.liquid != kNone ? 2 * kDropRange : 1) * grain.radius;
    const Aabb here = grown({grain.start, grain.start}, reach + contact_margin(grain.radius, settings));
    return placed(swept(here, grain.travel), origin_);
  };
  const auto query = [&](const Aabb& box) {
    chunk.colliders.clear();
    broad_phase.query(box, chunk.colliders);
    std::sort(chunk.colliders.begin(), chunk.colliders.end());
  };
  std::array<Aabb, kBlock> boxes;
  Aabb all = box_of(begin);
  for (std::uint32_t index = begin; index < end; ++index) all = merged(all, boxes[index - begin] = box_of(index));
  query(all);
  const bool shared = chunk.colliders.size() <= kMostShared;
  for (std::uint32_t index = begin; index < end; ++index) {
    meet_particles(index, state, settings, chunk);
    if (!shared) query(boxes[index - begin]);
    const std::uint32_t particle = grains_[index].slot;
    const std::size_t wetted = chunk.wettings.size();
    for (const std::uint32_t collider : chunk.colliders) {
      const std::uint32_t body = state.colliders[collider].owner.index;
      if (!overlaps(state.colliders[collider].fat, boxes[index - begin]) || !may_meet(state, body, particle)) continue;
      const bool drop = grains_[index].liquid != kNone;
      if (drop && !wet(state, collider, particle, chunk.wettings)) continue;
      if (add_contact(state, body, collider, particle, chunk.contacts))
        note_sleepers(state, body, particle, chunk.sleepers);
    }
    keep_visible(chunk.wettings, wetted);
    for (const Wetting& wetting : std::span(chunk.wettings).subspan(wetted))
      note_sleepers(state, wetting.body, particle, chunk.sleepers);
  }
}

void ParticlePairs::find(WorldState& state, const BroadPhase& broad_phase, ThreadPool& pool) {
  chunk_count_ = 0;
  if (state.particles.empty() || state.awake.empty()) return;
  sort(state, pool);
  chunk_count_ = (count_of(grains_) + kChunk - 1) / kChunk;
  if (chunks_.size() < chunk_count_) chunks_.resize(chunk_count_);
  pool.run_ranges(count_of(grains_), kChunk, [&](std::uint32_t begin, std::uint32_t end) {
    Chunk& chunk = chunks_[begin / kChunk];
    chunk.grains.clear();
    chunk.contacts.clear();
    chunk.wettings.clear();
    chunk.sleepers.clear();
    for (; begin < end; begin += kBlock) meet_bodies(begin, std::min(begin + kBlock, end), state, broad_phase, chunk);
  });
  for (std::uint32_t chunk = 0; chunk < chunk_count_; ++chunk) {
    for (const std::uint32_t body : chunks_[chunk].sleepers) wake(state, body);
  }
}

// The solver numbers bodies as they stand in this list. In the grid's order, neighbours share cache lines and threads.
void ParticlePairs::order_awake(WorldState& state) const {
  for (const std::uint32_t slot : loose_) {
    if (slot != kNone) state.awake[state.awake_index[slot]] = kNone;
  }
  std::uint32_t next = 0;
  for (const std::uint32_t slot : loose_) {
    if (slot == kNone) continue;
    while (state.awake[next] != kNone) ++next;
    state.awake[next] = slot;
    state.awake_index[slot] = next++;
  }
}

// In the grid's order, as the bodies are.
void ParticlePairs::list_edges(EdgeRuns& runs) const {
  for (std::uint32_t index = 0; index < chunk_count_; ++index) {
    const Chunk& chunk = chunks_[index];
    runs.emplace_back(edges_.data() + chunk.place.x + chunk.place.y + chunk.place.z,
                      chunk.grains.size() + chunk.contacts.size() + chunk.wettings.size());
  }
}

void ParticlePairs::commit(WorldState& state, ThreadPool& pool) {
  glm::uvec3 total(0);
  for (std::uint32_t index = 0; index < chunk_count_; ++index) {
    chunks_[index].place = total;
    total += glm::uvec3(chunks_[index].grains.size(), chunks_[index].contacts.size(), chunks_[index].wettings.size());
  }
  edges_.resize(total.x + total.y + total.z);
  if (state.awake.empty() && !state.particles.empty()) return;
  keep_sleeping(
      state, state.grain_contacts.records,
      [](const GrainContact& c) {
        return std::pair{c.a, c.b};
      },
      sleeping_.grains);
  keep_sleeping(
      state, state.particle_contacts.records,
      [](const Contact& c) {
        return std::pair{c.body_a, c.body_b};
      },
      sleeping_.contacts);
  state.grain_contacts.records.resize(total.x + sleeping_.grains.size());
  state.particle_contacts.records.resize(total.y + sleeping_.contacts.size());
  state.grain_contacts.first.resize(state.bodies.slots());
  state.particle_contacts.first.resize(state.bodies.slots());
  place_records(sleeping_.grains, total.x, state.grain_contacts);
  place_records(sleeping_.contacts, total.y, state.particle_contacts);
  if (chunk_count_ == 0) return;
  pool.run(chunk_count_ + 1, [&](std::uint32_t index, int) {
    if (index == 0) return order_awake(state);
    Chunk& chunk = chunks_[index - 1];
    place_records(chunk.grains, chunk.place.x, state.grain_contacts);
    place_records(chunk.contacts, chunk.place.y, state.particle_contacts);
    Edge* edge = edges_.data() + chunk.place.x + chunk.place.y + chunk.place.z;
    for (GrainContact& contact : std::span(state.grain_contacts.records).subspan(chunk.place.x, chunk.grains.size()))
      *edge++ = {&contact, contact.a, contact.b, RowKind::Grain, contact.force > 0};
    for (Contact& contact : std::span(state.particle_contacts.records).subspan(chunk.place.y, chunk.contacts.size()))
      *edge++ = contact_edge(contact, state.dt());
    for (Wetting& wetting : chunk.wettings) *edge++ = {&wetting, wetting.body, wetting.drop, RowKind::Wetting};
  });
}

}  // namespace mulli
