// A rope that slides by s along the tangent of a drum of radius R leaves it by s²/2R, and has to be lifted that far
// against its tension. It then falls back without a bounce, which acts as a friction of s/2R. So the gap that a drift
// will open is predicted, and the contact's row lets the rope close it, as SHAKE does for a joint.
#include "solver/direct/link_tracking.hpp"

#include "geometry/segment.hpp"

namespace mulli {
namespace {

/// A contact that moves by less than this share of its size in a sub-step keeps its plane for the whole step.
constexpr float kLeastSlide = 0.005F;

/// A predicted gap of more than this share of a contact's size means that it has passed to another feature.
constexpr float kMostCurving = 0.25F;

/// A link and what it touches at one instant, from the position of that other body at the start of the step.
struct LinkGap {
  vec3 normal{0};
  float separation = 0;   ///< m
  float along = 0;        ///< as in LinkContact
  float along_other = 0;  ///< likewise
  vec3 arm{0};            ///< from the centre of mass of a solid, m
};

class LinkProbe {
 public:
  const WorldState& state;
  const MechanismBodies& bodies;
  const DirectContact& direct;

  /// Measures the point of the manifold that is nearest to the contact's, `time` s after the start of the sub-step.
  [[nodiscard]] std::optional<LinkGap> measure(float time) const {
    const Contact& contact = direct.contact;
    const Span own = span_of(state.links[direct.link->link], direct.ends[1].body, direct.ends[2].body, time);
    Span other;
    Pose frame;
    if (direct.link->other_link != kNone) {
      other = span_of(state.links[direct.link->other_link], direct.ends[0].body, direct.ends[3].body, time);
    } else {
      frame = pose_of(contact.body_b, direct.ends[0].body, time);
      other.part = contact.collider_b == kNone ? Part{make_sphere(state.bodies[contact.body_b].inner_radius)}
                                               : state.colliders[contact.collider_b].part_at(contact.triangle);
    }
    const float margin = std::abs(contact.separation[0]) + 2 * contact.size + glm::length(sliding()) * time;
    AxisCache axis;
    const Manifold manifold =
        collide(own.part.convex, own.part.pose, other.part.convex, frame * other.part.pose, margin, axis);
    if (manifold.count == 0 || glm::dot(manifold.normal, contact.normal) < 0) return std::nullopt;
    const ManifoldPoint& point =
        *std::ranges::min_element(std::span(manifold.points).first(manifold.count), {}, [&](const ManifoldPoint& p) {
          return direct.link->contact.count == 1 ? p.separation
                                                 : std::abs(own.along(p.position) + direct.ends[2].share);
        });
    return LinkGap{manifold.normal, point.separation, own.along(point.position), other.along(point.position),
                   point.position - frame.position};
  }

  [[nodiscard]] vec3 sliding() const {
    return direct.relative(vec3(0), [&](std::uint32_t node) { return bodies.last_velocity(node); });
  }

 private:
  struct Span {
    Part part;
    vec3 from{0};
    vec3 to{0};

    [[nodiscard]] float along(const vec3& point) const { return share_along(from, to, point); }
  };

  [[nodiscard]] Pose pose_of(std::uint32_t slot, std::uint32_t node, float time) const {
    const Body body = bodies.current_body(slot, node);
    return {vec3(body.position - state.bodies[direct.contact.body_b].position) + body.velocity * time,
            body.particle ? kNoRotation : rotation_by(body.angular_velocity * time) * body.rotation};
  }

  [[nodiscard]] Span span_of(const Link& link, std::uint32_t node_a, std::uint32_t node_b, float time) const {
    const vec3 from = pose_of(link.a, node_a, time).apply(link.def.anchor_a);
    const vec3 to = pose_of(link.b, node_b, time).apply(link.def.anchor_b);
    return {capsule_between(from, to, link.def.radius), from, to};
  }
};

/// Returns the part of a gap's growth in `h` s that the contact's plane does not explain, over that time, m/s.
float curving_of(const Contact& contact, float growth, float parting_speed, float h) {
  const float excess = growth - parting_speed * h;
  return std::abs(excess) < kMostCurving * contact.size ? excess / h : 0;
}

}  // namespace

void track_link_contact(const WorldState& state, const MechanismBodies& bodies, float h, DirectContact& direct) {
  Contact& contact = direct.contact;
  const LinkProbe probe{state, bodies, direct};
  direct.curving = 0;
  if (length_squared(probe.sliding()) * h * h < square(kLeastSlide * contact.size)) return;
  const std::optional<LinkGap> now = probe.measure(0);
  if (!now) return;
  std::array<ContactEnd, 4> ends = direct.ends;
  ends[1].share = now->along - 1;
  ends[2].share = -now->along;
  if (direct.link->other_link == kNone) {
    ends[0].arm = now->arm;
  } else {
    ends[0].share = 1 - now->along_other;
    ends[3].share = now->along_other;
  }
  float free_share = 0;
  for (const ContactEnd& end : ends) free_share += bodies.is_dynamic(end.body) ? std::abs(end.share) : 0;
  if (free_share < kLeastFreeShare) return;
  direct.ends = ends;
  contact.normal = now->normal;
  contact.tangent = perpendicular(now->normal);
  contact.separation[0] = now->separation;
  if (contact.force[0] == 0) return;
  if (const std::optional<LinkGap> next = probe.measure(h))
    direct.curving = curving_of(contact, next->separation - now->separation, glm::dot(probe.sliding(), now->normal), h);
}

void track_particle_contact(const WorldState& state, const MechanismBodies& bodies, float h, DirectContact& direct) {
  const Contact& contact = direct.contact;
  direct.curving = 0;
  if (direct.apart || contact.force[0] == 0) return;
  const Body solid = bodies.current_body(contact.body_a, direct.ends[1].body);
  const Body particle = bodies.current_body(contact.body_b, direct.ends[0].body);
  const Part part = state.colliders[contact.collider_a].part_at(contact.triangle);
  const SurfaceDistance now = distance_after({solid, part}, particle, 0);
  const vec3 sliding = particle.velocity - solid.velocity_at(particle.position - solid.position);
  direct.curving = curving_of(contact, distance_after({solid, part}, particle, h).distance - now.distance,
                              glm::dot(sliding, now.normal), h);
}

}  // namespace mulli
