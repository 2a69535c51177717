#include "solver/direct/mechanism_contacts.hpp"

namespace mulli {
namespace {

/// A contact's gain over the mass of its mechanism. Static friction then creeps at under 10⁻⁴·g·h, a few micrometres a
/// second. It is lower than a joint's, so that a joint prevails where the two disagree.
constexpr double kContactGain = 1e4;

// These are shares of a contact's slop.
constexpr float kTouchingGap = 0.1F;   ///< A loaded point stays closed up to this gap, so that it does not flicker.
constexpr float kRestingDepth = 0.2F;  ///< An overlap is undone down to this, once it is twice as deep.

/// A contact that slid more slowly than this is first guessed to stick, m/s.
constexpr float kSlidingSpeed = 1e-3F;

/// The arc of a tip is corrected for while it turns by less than this in a sub-step, rad.
constexpr float kMaxPivotTurn = 0.1F;

/// Returns the radius of the rounding of a contact's dynamic shape, or −1 if it cannot pivot on a point.
float tip_radius_of(const WorldState& state, const Contact& contact) {
  const bool b_moves = state.bodies[contact.body_b].dynamic();
  const std::uint32_t slot = b_moves ? contact.collider_b : contact.collider_a;
  if (slot == kNone || state.colliders[slot].lever == 0) return -1;
  const Convex& convex = state.colliders[slot].part.convex;
  return kind_of(convex).rounded || is_polytope(convex) ? core_radius(convex) : -1;
}

/// Adds the rows of one contact.
class RowBuilder {
 public:
  RowSystem& system;
  const MechanismBodies& bodies;
  const SubStep& step;
  Purpose purpose;
  DirectContact& direct;

  void add_normal(int point, bool push_out) {
    const Contact& contact = direct.contact;
    const float gap = contact.separation[point];
    const bool closed = gap < (contact.force[point] > 0 || !step.drifts ? kTouchingGap * contact.slop : 0);
    SystemRow& row = add(contact.normal, contact.offset(point), vec3(0));
    row.lower = 0;
    row.target = closed ? 0 : -gap / step.h;
    row.state = closed && (contact.force[point] > 0 || contact.load() == 0) ? RowState::Holding : RowState::AtLower;
    if (purpose == Purpose::Position) {
      const float depth = push_out ? -gap - kRestingDepth * contact.slop : 0;
      if (depth > 0)
        row.target =
            std::min(depth / step.h, std::clamp(kPushOutRate * contact.size, kSlowestPushOut, kFastestPushOut));
      row.state = depth > 0 ? RowState::Holding : RowState::AtLower;
    } else if (!step.drifts && !closed) {
      row.upper = 0;
    }
  }

  // Sliding and twisting share one limit, the ellipsoid of Howe and Cutkosky.
  void add_friction() {
    const Contact& contact = direct.contact;
    const vec3 bitangent = glm::cross(contact.normal, contact.tangent);
    const vec3 slip = direct.relative(vec3(0), [&](std::uint32_t node) { return bodies.last_velocity(node); }) +
                      contact.surface_velocity;
    const std::uint32_t first = count_of(system.rows);
    add_sliding(contact.tangent);
    add_sliding(bitangent);
    direct.twist_radius = twist_radius();
    if (direct.twist_radius > 0) add(vec3(0), vec3(0), contact.normal * direct.twist_radius);
    add_group(first, contact.friction,
              {glm::dot(slip, contact.tangent), glm::dot(slip, bitangent),
               glm::dot(last_spin(), contact.normal) * direct.twist_radius});
  }

  void add_rolling() {
    const std::uint32_t first = count_of(system.rows);
    for (int axis = 0; axis < 3; ++axis) add(vec3(0), vec3(0), mat3(direct.contact.size)[axis]);
    add_group(first, direct.contact.rolling_arm / direct.contact.size, last_spin() * direct.contact.size);
  }

 private:
  /// Adds the row of a force at an offset from the centre of the contact, and of a couple.
  SystemRow& add(const vec3& force, const vec3& offset, const vec3& couple) {
    SystemRow& row = system.add_row(direct.coupling);
    for (const ContactEnd& end : direct.ends) {
      if (end.body == 0) continue;
      bodies.add_term(system, row, end.body, force * end.share,
                      (glm::cross(end.arm + offset, force) + couple) * end.share, purpose);
    }
    bodies.make_rigid(system, row, kContactGain * bodies.scale(false));
    return row;
  }

  // The velocities are those of the middle of the sub-step. If a spins about the normal, as a turntable does, its
  // surface has to be taken where b will be by then, or b would spiral outward.
  void add_sliding(const vec3& direction) {
    SystemRow& row = add(direction, vec3(0), vec3(0));
    if (purpose != Purpose::Position) row.fixed_rate += glm::dot(direct.contact.surface_velocity, direction);
    if (direct.link != nullptr || purpose != Purpose::Velocity || !step.drifts) return;
    const std::uint32_t a = direct.ends[1].body;
    const vec3 shift =
        (bodies.last_velocity(direct.ends[0].body).linear - bodies.last_velocity(a).linear) * (step.h / 2);
    const vec3& normal = direct.contact.normal;
    bodies.add_term(system, row, a, vec3(0), normal * -glm::dot(glm::cross(shift, direction), normal), purpose);
  }

  void add_group(std::uint32_t first, float coefficient, const vec3& slip) {
    const std::span<SystemRow> rows = std::span(system.rows).subspan(first);
    double gain = 0;
    for (const SystemRow& row : rows) gain = gain == 0 || (row.gain > 0 && row.gain < gain) ? row.gain : gain;
    for (SystemRow& row : rows) {
      row.gain = gain;
      row.state = RowState::InGroup;
    }
    const float load = purpose == Purpose::Velocity ? direct.contact.load() * step.weight * step.h : 0;
    // A contact that was at its limit is guessed to slide on as it did, however slowly.
    const bool slides = length_squared(slip) > square(kSlidingSpeed);
    const vec3 guess = slides ? slip : purpose == Purpose::Velocity && direct.group_count == 0 ? direct.creep : vec3(0);
    system.groups.push_back({first, count_of(rows), coefficient * load, coefficient, direct.first_row,
                             static_cast<std::uint32_t>(direct.contact.count),
                             purpose == Purpose::Position ? vec3(0) : guess});
    ++direct.group_count;
  }

  [[nodiscard]] vec3 last_spin() const {
    return bodies.last_velocity(direct.ends[0].body).angular - bodies.last_velocity(direct.ends[1].body).angular;
  }

  [[nodiscard]] float twist_radius() const {
    const Contact& contact = direct.contact;
    float moment = 0;
    float load = 0;
    for (int i = 0; contact.count > 1 && i < contact.count; ++i) {
      const float force = contact.load() > 0 ? contact.force[i] : contact.separation[i] < contact.slop ? 1 : 0;
      moment += force * glm::length(vec2(contact.u[i], contact.v[i]));
      load += force;
    }
    return load > 0 ? moment / load : 0;
  }
};

/// Makes a contact with one point from a point of a contact on a link.
DirectContact link_point(LinkContact& link, int point, const std::array<ContactEnd, 4>& ends) {
  DirectContact direct{link.contact, &link.contact, &link, point, ends};
  Contact& contact = direct.contact;
  contact.count = 1;
  contact.u = contact.v = {};
  contact.separation[0] = contact.separation[point];
  contact.force = {contact.force[point]};
  contact.restitution = contact.rolling_arm = 0;
  return direct;
}

vec3 group_impulse(const RowSystem& system, std::uint32_t index) {
  const RowGroup& group = system.groups[index];
  const SystemRow* rows = &system.rows[group.first];
  return dvec3(rows[0].impulse, rows[1].impulse, group.count > 2 ? rows[2].impulse : 0);
}

}  // namespace

float DirectContact::speed(const MechanismBodies& bodies, int point) const {
  return glm::dot(contact.normal,
                  relative(contact.offset(point), [&](std::uint32_t node) { return bodies.velocity(node); }));
}

float DirectContact::last_speed(const MechanismBodies& bodies, int point) const {
  return glm::dot(contact.normal,
                  relative(contact.offset(point), [&](std::uint32_t node) { return bodies.last_velocity(node); }));
}

void DirectContact::set_ends(std::uint32_t a, std::uint32_t b) {
  ends = {{{b, contact.arm_b, 1}, {a, contact.arm_a, -1}}};
}

void MechanismContacts::reset(const WorldState& state, std::span<Edge* const> edges, MechanismBodies& bodies,
                              std::vector<NodePair>& pairs) {
  all.clear();
  // A body that a contact has woken is awake by now, so every dynamic end is in the mechanism.
  const auto node_of = [&](std::uint32_t slot) {
    return slot != kNone && state.is_awake(slot) ? bodies.node_of(slot) : 0;
  };
  for (const Edge* edge : edges) {
    if (edge->kind != RowKind::LinkContact) {
      all.push_back({edge->contact(), &edge->contact()});
      all.back().concave = edge->sliding || edge->hooked;
      all.back().set_ends(node_of(edge->a), node_of(edge->b));
      if (node_of(edge->a) == 0 || node_of(edge->b) == 0) all.back().tip_radius = tip_radius_of(state, edge->contact());
      continue;
    }
    auto& link = *static_cast<LinkContact*>(edge->record);
    for (int point = 0; point < link.contact.count; ++point) {
      std::optional<std::array<ContactEnd, 4>> ends = link_contact_ends(state, link, point);
      if (!ends) continue;
      for (ContactEnd& end : *ends) end.body = node_of(end.body);
      all.push_back(link_point(link, point, *ends));
    }
  }
  for (const DirectContact& direct : all) {
    const auto& [first, second, third, fourth] = direct.ends;
    bodies.append_pairs(std::array{first.body, second.body, third.body, fourth.body}, pairs);
  }
}

void MechanismContacts::couple(const BlockMatrix& matrix, const MechanismBodies& bodies) {
  for (DirectContact& direct : all) {
    const auto& [first, second, third, fourth] = direct.ends;
    direct.coupling = bodies.coupling(matrix, std::array{first.body, second.body, third.body, fourth.body});
  }
}

void MechanismContacts::advance(const MechanismBodies& bodies) {
  for (DirectContact& direct : all) {
    Contact& contact = direct.contact;
    for (int i = 0; !direct.apart && i < contact.count; ++i) {
      contact.separation[i] +=
          glm::dot(contact.normal,
                   direct.relative(contact.offset(i), [&](std::uint32_t node) { return bodies.displacement(node); }));
    }
  }
}

bool MechanismContacts::overlap() const {
  return std::ranges::any_of(all, [](const DirectContact& direct) {
    const Contact& contact = direct.contact;
    return !direct.apart && *std::min_element(contact.separation.begin(), contact.separation.begin() + contact.count) <
                                -2 * kRestingDepth * contact.slop;
  });
}

void MechanismContacts::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose,
                                 bool push_out) {
  for (DirectContact& direct : all) {
    direct.first_row = kNone;
    if (direct.apart || direct.spare || (direct.deferred && purpose != Purpose::Position)) continue;
    direct.first_row = count_of(system.rows);
    direct.first_group = count_of(system.groups);
    direct.group_count = 0;
    RowBuilder builder{system, bodies, step, purpose, direct};
    for (int point = 0; point < direct.contact.count; ++point) builder.add_normal(point, push_out);
    // Without friction, undoing an overlap under a heavy body would squeeze a light one out sideways.
    if (direct.contact.friction > 0) builder.add_friction();
    if (direct.contact.rolling_arm > 0 && purpose != Purpose::Position) builder.add_rolling();
  }
}

// The contact of a sphere does not turn with it, and so has no geometric stiffness on it.
void MechanismContacts::add_loads(const RowSystem& system, GeometricDamping& damping) const {
  for (const DirectContact& direct : all) {
    if (direct.first_row == kNone || direct.link != nullptr) continue;
    float impulse = 0;
    for (int i = 0; i < direct.contact.count; ++i)
      impulse += static_cast<float>(system.rows[direct.first_row + i].impulse);
    if (direct.contact.lever_b > 0) damping.add_load(direct.ends[0].body, direct.ends[0].arm, impulse);
    if (direct.contact.lever_a > 0) damping.add_load(direct.ends[1].body, direct.ends[1].arm, impulse);
  }
}

vec3 MechanismContacts::friction_of(const DirectContact& direct, const RowSystem& system) {
  const Contact& contact = direct.contact;
  if (direct.first_row == kNone || contact.friction == 0) return vec3(0);
  const vec3 impulse = group_impulse(system, direct.first_group);
  return contact.tangent * impulse.x + glm::cross(contact.normal, contact.tangent) * impulse.y;
}

bool MechanismContacts::has_arcs() const {
  return std::ranges::any_of(all, [](const DirectContact& direct) { return direct.pivots() || direct.curving != 0; });
}

// A row takes the velocity of the contact point at the start of the drift. The core of a tip moves on an arc instead,
// and the body's spin changes, which over many turns would tilt a top.
void MechanismContacts::aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, float h) const {
  for (const DirectContact& direct : all) {
    if (direct.first_row != kNone) system.rows[direct.first_row].target -= direct.curving;
    if (!direct.pivots()) continue;
    const Contact& contact = direct.contact;
    const ContactEnd& end = direct.ends[direct.ends[0].body != 0 ? 0 : 1];
    const vec3 to_surface = contact.normal * (-end.share * direct.tip_radius);
    const vec3 core = end.arm - to_surface;
    const vec3& spin = bodies.motion(end.body).angular_velocity;
    const quat turn = bodies.predicted_rotation(end.body) * glm::conjugate(bodies.rotation(end.body).rotation);
    const vec3 error = ((turn * core - core) / h - glm::cross(spin, core) +
                        glm::cross(bodies.predicted_spin(end.body) - spin, to_surface) / 2.0F) *
                       end.share;
    if (length_squared(glm::cross(spin, core)) * h * h > square(kMaxPivotTurn) * length_squared(core)) continue;
    system.rows[direct.first_row].target -= glm::dot(error, contact.normal);
    if (contact.friction == 0) continue;
    system.rows[direct.first_row + 1].target -= glm::dot(error, contact.tangent);
    system.rows[direct.first_row + 2].target -= glm::dot(error, glm::cross(contact.normal, contact.tangent));
  }
}

void MechanismContacts::keep_loads(const RowSystem& system, const SubStep& step) {
  for (DirectContact& direct : all) {
    Contact& contact = direct.contact;
    const bool solved = direct.first_row != kNone;
    const vec3 friction = friction_of(direct, system);
    std::array<float, 4> impulses{};
    for (int i = 0; solved && i < contact.count; ++i) {
      impulses[i] = static_cast<float>(system.rows[direct.first_row + i].impulse);
      direct.impulse += impulses[i];
    }
    direct.friction_impulse += friction;
    direct.creep = solved && contact.friction > 0 ? vec3(system.groups[direct.first_group].slip) : vec3(0);
    if (step.weight == 0) continue;
    const float rate = 1 / (step.weight * step.h);
    for (int i = 0; i < 4; ++i) contact.force[i] = impulses[i] * rate;
    contact.friction_force = friction * rate;
    contact.twist_torque =
        solved && contact.friction > 0 ? group_impulse(system, direct.first_group).z * direct.twist_radius * rate : 0;
    contact.rolling_torque =
        solved && contact.rolling_arm > 0
            ? group_impulse(system, direct.first_group + direct.group_count - 1) * contact.size * rate
            : vec3(0);
  }
}

void MechanismContacts::store() const {
  for (const DirectContact& direct : all) {
    if (direct.source == nullptr) continue;
    Contact& source = *direct.source;
    if (direct.link != nullptr) {
      source.separation[direct.link_point] = direct.contact.separation[0];
      source.force[direct.link_point] = direct.contact.force[0];
      direct.link->friction[direct.link_point] = direct.contact.friction_force;
      continue;
    }
    source = direct.contact;
    source.impulse = direct.impulse + direct.struck;
    source.struck = direct.struck;
    source.friction_impulse = direct.friction_impulse;
    if (!direct.apart) continue;
    source.separation.fill(2 * source.slop);
    source.invalidate();
  }
}

}  // namespace mulli
