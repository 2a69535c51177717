#pragma once

#include <mulli/world.hpp>

#include "core/pair_tables.hpp"
#include "dynamics/bodies/aerodynamics.hpp"
#include "dynamics/contacts/contact_table.hpp"
#include "dynamics/contacts/pair_set.hpp"
#include "dynamics/joints/joint.hpp"
#include "dynamics/transmissions/transmission.hpp"
#include "effects/emitter.hpp"
#include "matter/grain_contacts.hpp"
#include "matter/matter.hpp"
#include "soft/aggregates/aggregate.hpp"
#include "soft/cloth/cloth.hpp"
#include "soft/hair/hair.hpp"
#include "soft/link.hpp"
#include "soft/link_contact.hpp"
#include "state/step_log.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace mulli {

/// A sleeping island. It keeps its contacts, so that it is warm-started when it wakes.
struct SleepingIsland {
  std::vector<std::uint32_t> bodies;
  std::vector<std::uint32_t> cloths;
  std::vector<std::uint32_t> hairs;
  std::vector<Contact> contacts;
};

/// The state of the mouse joint that World::grab makes.
struct Grab {
  Target target;
  vec3 arm{0};         ///< from the centre of mass, in the body's axes, m
  dvec3 goal{0};       ///< m
  float mass = 0;      ///< of the target and all that joints and links connect to it, kg
  vec3 force{0};       ///< in the last sub-step, N
  vec3 mean_force{0};  ///< over the last step, N

  /// Returns the slot of the grabbed body or particle, or kNone for a cloth point.
  [[nodiscard]] std::uint32_t body() const {
    if (const auto* id = std::get_if<BodyId>(&target)) return id->index;
    if (const auto* id = std::get_if<ParticleId>(&target)) return id->index;
    return kNone;
  }
};

/// The lock of hair that World::grab holds.
struct HairGrab {
  struct Point {
    std::uint32_t strand = 0;
    std::uint32_t segment = 0;
    vec3 offset{0};  ///< from the goal, m
  };

  HairId hair;
  dvec3 goal{0};  ///< m
  std::vector<Point> points;
};

struct CharacterState {
  vec3 velocity{0};    ///< what World::walk has asked for the next step, m/s
  bool jump = false;   ///< likewise
  bool stood = false;  ///< whether it was on the ground before the last step, and did not jump
};

/// All the state that determines the following steps. A snapshot is a copy of it.
struct WorldState {
  WorldDef settings;
  std::uint64_t step_count = 0;
  std::uint64_t epoch_step = 0;  ///< the step count when the rate was last changed
  double epoch_time = 0;         ///< the time at that step, s

  Pool<Body> bodies;  ///< bodies, particles, grains and drops
  std::vector<BodyDetails> details;
  Pool<Collider> colliders;
  Pool<Joint> joints;
  Pool<AxisLock> locks;
  Pool<ThrusterDef> thrusters;
  Pool<Link> links;
  Pool<CableRoute> routes;
  Pool<Gear> gears;
  Pool<Aggregate> aggregates;
  Pool<Cloth> cloths;
  Pool<Matter> matter;
  Pool<Hair> hairs;
  Pool<Emitter> emitters;
  Pool<ForceFieldDef> fields;
  std::optional<Grab> grab;
  std::optional<HairGrab> hair_grab;            ///< never with `grab`
  std::map<BodyId, CharacterState> characters;  ///< may also hold bodies that are no longer characters
  bool any_breakable = false;                   ///< whether a body has ever had a strength
  bool any_sticky = false;                      ///< whether a body has ever been sticky
  bool any_conveyor = false;                    ///< whether a body has ever had a surface velocity
  std::map<BodyId, AirState> airborne;          ///< the bodies with `air_drag`, and those that had it in the last step

  std::vector<std::uint32_t> awake;             ///< dynamic bodies, and kinematic ones that move
  std::vector<std::uint32_t> awake_index;       ///< for each body slot, its index in `awake`, or kNone
  std::vector<std::uint32_t> moving_kinematic;  ///< the kinematic bodies in `awake`, sorted by slot
  Pool<SleepingIsland> sleeping;

  ContactTable contacts;         ///< all contacts except those of sleeping islands
  PairSet pairs;                 ///< every pair that is in `contacts` or in a sleeping island
  PairTable<PairCount> touches;  ///< for each pair of bodies, the number of their contacts that touch
  ContactsByParticle<Contact> particle_contacts;
  GrainContacts grain_contacts;
  std::vector<LinkContact> link_contacts;  ///< sorted by link, body and collider
  std::vector<std::uint32_t> particles;    ///< the slots in `bodies` that hold particles
  std::uint32_t colliding_links = 0;

  // Edits leave this work for the next step.
  std::vector<std::uint32_t> moved_colliders;
  std::vector<std::uint32_t> removed_colliders;
  std::vector<Aabb> disturbed;               ///< regions in which objects must wake and search for new pairs
  std::vector<std::uint32_t> edited_bodies;  ///< slots of bodies that are flagged `edited` or were removed
  bool pairs_stale = false;                  ///< whether an edited body may have pairs that are no longer allowed
  bool topology_changed = false;  ///< whether it has changed which dynamic bodies joints, rods and cables connect

  Events events;
  StepLog log;

  [[nodiscard]] float dt() const { return 1 / settings.rate; }
  [[nodiscard]] double time() const {
    return epoch_time + static_cast<double>(step_count - epoch_step) / settings.rate;
  }
  [[nodiscard]] double clock() const { return settings.clock + time(); }
  [[nodiscard]] bool is_awake(std::uint32_t body) const { return awake_index[body] != kNone; }

  /// Returns the grabbed point of a cloth, or null if the cloth is not grabbed.
  [[nodiscard]] const ClothPoint* grabbed_cloth_point(std::uint32_t cloth) const {
    const auto* point = grab ? std::get_if<ClothPoint>(&grab->target) : nullptr;
    return point != nullptr && point->cloth.index == cloth ? point : nullptr;
  }

  /// Sorts colliders by slot, with those of dynamic bodies first. Static and kinematic ones are then resolved last, so
  /// that an object that is pinched between the two kinds ends up outside the one that cannot move away.
  void sort_dynamic_first(std::vector<std::uint32_t>& slots) const {
    std::ranges::sort(
        slots, {}, [&](std::uint32_t slot) { return std::pair(!bodies[colliders[slot].owner.index].dynamic(), slot); });
  }

  [[nodiscard]] vec3 gravity() const { return settings.planar ? vec3(vec2(settings.gravity), 0) : settings.gravity; }

  [[nodiscard]] ContactSettings contact_settings() const {
    return {dt(),
            glm::length(gravity()) * dt() * dt(),
            static_cast<std::uint32_t>(step_count),
            settings.contacts,
            settings.planar,
            !edited_bodies.empty()};
  }

  /// Applies a force and a torque to a body during the next step, and logs them.
  void apply(const AppliedLoad& load) {
    bodies[load.body].force += load.force;
    if (load.torque != vec3(0)) {
      details[load.body].torque += load.torque;
      bodies[load.body].torqued = true;
    }
    log.pending_loads.push_back(load);
  }

  /// Zeroes the parts of a body's velocity that its type, its locked axes or a planar world forbid.
  void remove_forbidden_motion(std::uint32_t slot) {
    Body& body = bodies[slot];
    if (body.type == BodyType::Static) body.velocity = body.angular_velocity = vec3(0);
    if (settings.planar) keep_in_plane(body);
    if (!body.dynamic()) return;
    body.velocity = glm::mix(body.velocity, vec3(0), details[slot].lock_position);
    body.angular_velocity = glm::mix(body.angular_velocity, vec3(0), body.lock_rotation);
  }

  /// Makes the narrow phase run on each of a body's pairs in the next step.
  void invalidate_manifolds(std::uint32_t body) {
    if (!bodies[body].edited) edited_bodies.push_back(body);
    bodies[body].edited = true;
  }

  /// Invalidates a body's manifolds, and also makes the next step drop those of its pairs that its colliders, groups
  /// and joints no longer allow.
  void invalidate_pairs(std::uint32_t body) {
    invalidate_manifolds(body);
    pairs_stale = true;
  }

  /// Returns whether the bodies and colliders on both sides of a pair still exist.
  [[nodiscard]] bool pair_exists(const Pair& pair) const {
    const auto exists = [&](std::uint32_t body, std::uint32_t collider) {
      return bodies.used(body) && (collider == kNone || !colliders[collider].removed);
    };
    return exists(pair.body_a, pair.collider_a) && exists(pair.body_b, pair.collider_b);
  }

  std::uint32_t insert_body(const Body& body, BodyDetails more) {
    const std::uint32_t slot = bodies.insert(body);
    resize(details, bodies.slots());
    awake_index.resize(bodies.slots(), kNone);
    details[slot] = std::move(more);
    if (body.particle) {
      details[slot].particle_index = count_of(particles);
      particles.push_back(slot);
    }
    return slot;
  }

  void erase_body(std::uint32_t slot) {
    if (bodies[slot].particle) {
      const std::uint32_t index = details[particles.back()].particle_index = details[slot].particle_index;
      particles[index] = particles.back();
      particles.pop_back();
    }
    details[slot] = {};
    bodies.erase(slot);
  }

  /// Returns the box around a particle's path through the next step.
  [[nodiscard]] Aabb particle_path(std::uint32_t slot) const {
    const Body& body = bodies[slot];
    return placed(swept(grown({}, body.inner_radius), body.velocity * dt()), body.position);
  }

  /// Returns the box within which hair may touch something in the next step.
  [[nodiscard]] Aabb hair_path(const Hair& hair) const {
    const Body& body = bodies[hair.def.body.index];
    return placed(swept(grown(hair.bounds, hair.reach(dt(), contact_settings().fall)), body.velocity * dt()),
                  body.position);
  }

  [[nodiscard]] dvec3 hair_point(const Hair& hair, std::uint32_t strand, std::uint32_t segment) const {
    const Body& body = bodies[hair.def.body.index];
    return body.position + rotate(body.rotation, hair.root[strand]) +
           dvec3(hair.offset[hair.vertex_of(strand, segment)]);
  }

  template <class Visit>
  void each_awake_liquid(const Visit& visit) const {
    matter.each([&](std::uint32_t slot) {
      const Matter& one = matter[slot];
      if (one.liquid() && !one.members.empty() && is_awake(one.members[0])) visit(one);
    });
  }

  [[nodiscard]] Target target(std::uint32_t body) const {
    if (bodies[body].particle) return bodies.id<ParticleId>(body);
    return bodies.id<BodyId>(body);
  }
};

}  // namespace mulli
