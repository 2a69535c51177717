// Reconstructs the forces on one object from the loads that the solver left in its constraint records.
#include <mulli/inspect.hpp>

#include "api/checks.hpp"
#include "inspect/access.hpp"
#include "state/attachments.hpp"

#include <map>
#include <numeric>

namespace mulli {
namespace {

/// Builds the free-body diagram of a body or particle. It sums the forces by source and by the object that exerts them.
/// Each sum acts at the mean of its points, weighted by the magnitudes of their forces.
class FreeBodyDiagram {
 public:
  FreeBodyDiagram(const WorldState& state, std::uint32_t slot)
      : state_(state), slot_(slot), body_(state.bodies[slot]) {}

  std::vector<Force> forces() {
    if (body_.dynamic()) add_body_forces();
    each_contact(state_, [&](const Contact& contact) { add_contact(contact); });
    add_other_contacts();
    add_constraints();
    state_.gears.each([&](std::uint32_t slot) { add_transmission(state_.gears[slot].record, (2ULL << 32) + slot); });
    state_.routes.each([&](std::uint32_t slot) { add_transmission(state_.routes[slot].record, (3ULL << 32) + slot); });
    std::vector<Force> all;
    all.reserve(sums_.size());
    for (const auto& [key, sum] : sums_)
      all.push_back({key.first, body_.position + dvec3(sum.arm / sum.size), sum.force});
    return all;
  }

 private:
  struct Sum {
    vec3 force{0};   ///< N
    vec3 arm{0};     ///< the sum of each lever arm times its force's magnitude, N·m
    float size = 0;  ///< the sum of the magnitudes, N
  };

  /// `from` identifies the object that exerts the force. Its upper 32 bits keep the slots of different pools apart.
  void add(ForceSource source, std::uint64_t from, const vec3& arm, const vec3& force) {
    const float size = glm::length(force);
    if (!(size > 0)) return;
    Sum& sum = sums_[{source, from}];
    sum = {sum.force + force, sum.arm + arm * size, sum.size + size};
  }

  /// Adds the forces of one contact. All the grains or drops of one Matter count as a single object.
  void add_contact_forces(std::uint32_t other, const vec3& arm, const vec3& normal, const vec3& friction) {
    const Body& body = state_.bodies[other];
    if (body.drop) return add(ForceSource::Liquid, body.matter, arm, normal);
    const std::uint64_t from = body.matter != kNone ? std::uint64_t{kNone} + body.matter : other;
    add(ForceSource::Normal, from, arm, normal);
    add(ForceSource::Friction, from, arm, friction);
  }

  void add_body_forces() {
    const float mass = state_.details[slot_].mass;
    add(ForceSource::Weight, 0, vec3(0), state_.gravity() * (body_.gravity_scale * mass));
    add(ForceSource::Drag, 0, vec3(0), body_.velocity * (-body_.linear_damping * mass));
    for (const AppliedLoad& load : state_.log.loads) {
      if (load.body != slot_) continue;
      // The point r = F × τ / |F|² is the nearest to the centre of mass at which the force F gives the torque τ.
      add(load.source, 0, glm::cross(load.force, load.torque) / length_squared(load.force), load.force);
    }
    if (state_.grab && state_.grab->body() == slot_)
      add(ForceSource::Hand, 1, body_.rotation * state_.grab->arm, state_.grab->mean_force);
  }

  void add_contact(const Contact& contact) {
    if (contact.body_a != slot_ && contact.body_b != slot_) return;
    const bool is_b = contact.body_b == slot_;
    vec3 friction = contact.friction_force;
    for (const ImpactRecord& record : state_.log.impacts) {
      if (record.a == contact.body_a && record.b == contact.body_b && record.impact.normal == contact.normal)
        friction += (record.impulse - contact.normal * record.impact.impulse) / state_.dt();
    }
    const float sign = is_b ? 1 : -1;
    add_contact_forces(is_b ? contact.body_a : contact.body_b,
                       (is_b ? contact.arm_b : contact.arm_a) + centre_of_pressure(contact),
                       contact.normal * (sign * contact.impulse / state_.dt()), friction * sign);
  }

  void add_other_contacts() {
    for (const GrainContact& contact : state_.grain_contacts.records) {
      if ((contact.a != slot_ && contact.b != slot_) || !state_.bodies.used(contact.a) ||
          !state_.bodies.used(contact.b))
        continue;
      const float sign = contact.b == slot_ ? 1 : -1;
      add_contact_forces(contact.b == slot_ ? contact.a : contact.b, contact.normal * (-sign * body_.inner_radius),
                         contact.normal * (sign * contact.force), contact.friction_force * sign);
    }
    for (const LinkContact& found : state_.link_contacts) add_link_contact(found);
    state_.cloths.each([&](std::uint32_t slot) {
      const Cloth& cloth = state_.cloths[slot];
      for (const ClothContactForce& touch : cloth.touches) {
        if (touch.body != slot_) continue;
        const vec3 arm = vec3(cloth.origin - body_.position) + cloth.position[cloth.vertex_of(touch.point)];
        add(ForceSource::Normal, (2ULL << 32) + slot, arm, touch.normal * -touch.force);
        add(ForceSource::Friction, (2ULL << 32) + slot, arm, -touch.friction);
      }
      for (std::size_t index = 0; index < std::min(cloth.clip_forces.size(), cloth.def.clips.size()); ++index) {
        const ClothClip& clip = cloth.def.clips[index];
        if (clip.body.index != slot_) continue;
        add(ForceSource::Joint, (4ULL << 32) + slot, body_.rotation * clip.anchor.value_or(vec3(0)),
            cloth.clip_forces[index]);
      }
    });
    state_.matter.each([&](std::uint32_t slot) {
      for (const LiquidForce& push : state_.matter[slot].forces) {
        if (push.body == slot_) add(ForceSource::Liquid, slot, vec3(0), push.force);
      }
    });
  }

  void add_link_contact(const LinkContact& found) {
    const Contact& contact = found.contact;
    // The lever rule shares a force on a link between its two ends. This gives the share that falls on this body.
    const auto lever_rule = [&](std::uint32_t link, float along) {
      return state_.links[link].a == slot_ ? 1 - along : state_.links[link].b == slot_ ? along : 0;
    };
    for (int i = 0; i < contact.count; ++i) {
      const bool solid = found.other_link == kNone && contact.body_b == slot_;
      const float as_b =
          found.other_link == kNone ? (solid ? 1.0F : 0.0F) : lever_rule(found.other_link, found.along_other[i]);
      const float share = as_b - lever_rule(found.link, found.along[i]);
      const vec3 arm = solid ? contact.arm_b + contact.offset(i) : vec3(0);
      add(ForceSource::Normal, (3ULL << 32) + found.link, arm, contact.normal * (share * contact.force[i]));
      add(ForceSource::Friction, (3ULL << 32) + found.link, arm, found.friction[i] * share);
    }
  }

  void add_constraints() {
    if (const std::uint32_t slot = state_.details[slot_].lock; slot != kNone) {
      const auto& rows = state_.locks[slot].record.free;
      add(ForceSource::Joint, kNone, vec3(0), {rows[0].limit_load(), rows[1].limit_load(), rows[2].limit_load()});
    }
    for (const std::uint32_t slot : state_.details[slot_].joints) {
      const Joint& joint = state_.joints[slot];
      const vec3 arm(frames_of(state_, joint).second.world_position() - body_.position);
      add(ForceSource::Joint, slot, arm,
          reaction_of(state_, joint, JointLoads::All).force * (joint.def.a.index == slot_ ? 1.0F : -1.0F));
    }
    for (const std::uint32_t slot : state_.details[slot_].links) {
      const Link& link = state_.links[slot];
      if (link.route != kNone) continue;
      const auto [a, b] = frames_of(state_, link);
      const vec3 on_a = link.kind() == kKindOf<BallJoint>
                            ? -link.point_force()
                            : normalize_or(b.world_position() - a.world_position(), vec3(0)) * link.mean_tension();
      add(link.def.type == LinkType::Spring ? ForceSource::Spring : ForceSource::Joint, (1ULL << 32) + slot,
          (link.a == slot_ ? a : b).world_position() - body_.position, link.a == slot_ ? on_a : -on_a);
    }
  }

  void add_transmission(const Transmission& transmission, std::uint64_t from) {
    for (const Measurement::Term& term : transmission.start.terms) {
      if (transmission.bodies[term.body] != slot_ || term.linear == vec3(0)) continue;
      add(ForceSource::Joint, from, glm::cross(term.linear, term.angular) / length_squared(term.linear),
          term.linear * transmission.rows[term.row].load);
    }
  }

  const WorldState& state_;
  std::uint32_t slot_;
  const Body& body_;
  std::map<std::pair<ForceSource, std::uint64_t>, Sum> sums_;
};

}  // namespace

std::vector<Force> forces_on(const World& world, const Target& target) {
  const WorldState& state = WorldAccess::state(world);
  if (const auto* body = std::get_if<BodyId>(&target)) return FreeBodyDiagram(state, slot_of(state, *body)).forces();
  if (const auto* particle = std::get_if<ParticleId>(&target))
    return FreeBodyDiagram(state, slot_of(state, *particle)).forces();
  return {};
}

PrincipalAxes principal_axes(const World& world, BodyId id) {
  const WorldState& state = WorldAccess::state(world);
  const Body& body = state.bodies[slot_of(state, id)];
  const BodyDetails& details = state.details[id.index];
  return {body.rotation * body.principal_axes, details.mass * details.geometry->gyration};
}

// A tether (a long-range attachment) stands in for the threads between a point and its anchor. So its tension is passed
// along those threads, starting from the points that are farthest from the anchor.
std::vector<float> cloth_tension(const World& world, ClothId id) {
  const WorldState& state = WorldAccess::state(world);
  const Cloth& cloth = state.cloths[slot_of(state, id)];
  std::vector<float> tension(cloth.index_count(), 0);
  if (cloth.tether_force.empty()) return tension;
  if (cloth.mesh) {
    for (std::uint32_t index = 0; index < tension.size(); ++index)
      tension[index] = cloth.tension[0][cloth.vertex_of(index)] * cloth.tension_unit;
    return tension;
  }
  AlignedFloats carried = cloth.tether_force;
  if (!cloth.topology->tethers.empty()) {
    const Tethers& nearest = cloth.topology->tethers.back();
    const auto to_anchor = [&](std::uint32_t place) {
      return cloth.point_at(nearest.anchor[place]) - cloth.point_at(place);
    };
    std::vector<std::uint32_t> order;
    cloth.each_point([&](std::uint32_t place) {
      if (nearest.length[place] < kHuge) order.push_back(place);
    });
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return nearest.length[a] > nearest.length[b]; });
    for (const std::uint32_t place : order) {
      const glm::ivec2 direction = to_anchor(place);
      const vec2 share = vec2(glm::abs(direction)) / static_cast<float>(std::abs(direction.x) + std::abs(direction.y));
      carried[cloth.vertex_of(cloth.point_at(place) + glm::ivec2(glm::sign(direction.x), 0))] +=
          carried[place] * share.x;
      carried[cloth.vertex_of(cloth.point_at(place) + glm::ivec2(0, glm::sign(direction.y)))] +=
          carried[place] * share.y;
    }
  }
  cloth.each_point([&](std::uint32_t place) {
    const vec2 threads(std::max({cloth.tension[0][place], cloth.tension[0][place - 1], 0.0F}),
                       std::max({cloth.tension[1][place], cloth.tension[1][place - cloth.stride], 0.0F}));
    tension[cloth.index_at(place)] = glm::length(threads) * cloth.tension_unit + carried[place];
  });
  return tension;
}

}  // namespace mulli
