#include "solver/soft/surface_contacts.hpp"

#include "geometry/nearest.hpp"

namespace mulli {
namespace {

/// The fraction of an overlap that one sub-step removes (the Baumgarte factor), and the top speed of that, m/s.
constexpr float kRecovery = 0.2F;
constexpr float kMaxRecoverySpeed = 0.5F;

/// A skin is this share of its particles' radius thick, so that those still take whatever is large enough to meet them.
constexpr float kSkinThickness = 0.7F;

/// A triangle also stops a point that passes this share of its longest side beyond its edge.
constexpr float kOverhang = 0.1F;

}  // namespace

vec3 SurfaceContacts::Node::position(const BatchBodies& bodies) const {
  if (cloth != nullptr) return cloth->position[vertex];
  const vec3 centre = start + bodies.states[body].travel;
  return hair != nullptr ? centre + bodies.rotations[body].rotation * root + hair->offset[vertex] : centre;
}

vec3 SurfaceContacts::Node::velocity(const BatchBodies& bodies) const {
  if (cloth != nullptr) return cloth->velocity[vertex];
  return hair != nullptr ? hair->velocity[vertex] : bodies.states[body].velocity;
}

void SurfaceContacts::Node::push(BatchBodies& bodies, const vec3& impulse) const {
  if (cloth != nullptr) return cloth->velocity.add(vertex, impulse * inverse_mass);
  if (hair != nullptr) return hair->velocity.add(vertex, impulse * inverse_mass);
  bodies.states[body].velocity += impulse * inverse_mass;
}

// A body counts as the largest ball about its centre of mass that it holds.
void SurfaceContacts::add_body(const WorldState& state, std::uint32_t slot, const dvec3& origin, BatchBodies& bodies) {
  const Body& body = state.bodies[slot];
  nodes_.push_back({.body = bodies.index_of(state, slot),
                    .start = body.position - origin,
                    .inverse_mass = body.inverse_mass,
                    .radius = body.inner_radius,
                    .grip = std::sqrt(body.friction)});
}

void SurfaceContacts::add_hair(WorldState& state, std::uint32_t slot, const dvec3& origin, const Aabb& near,
                               BatchBodies& bodies) {
  Hair& hair = state.hairs[slot];
  const Body& body = state.bodies[hair.def.body.index];
  Node node{.hair = &hair,
            .body = bodies.index_of(state, hair.def.body.index),
            .start = body.position - origin,
            .grip = std::sqrt(hair.def.friction)};
  const Aabb box = grown(near, hair.speed * state.dt());
  for (std::uint32_t strand = 0; strand < hair.strands(); ++strand) {
    node.root = frame_of(body, node.body) * hair.root[strand];
    node.inverse_mass = 1 / hair.point_mass(strand);
    const vec3 root = node.start + body.rotation * hair.root[strand];
    for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
      node.vertex = hair.vertex_of(strand, segment);
      const vec3 point = root + hair.offset[node.vertex];
      if (overlaps(box, {point, point})) nodes_.push_back(node);
    }
  }
}

void SurfaceContacts::try_contact(std::uint32_t point, const glm::uvec3& at, const BatchBodies& bodies, float dt,
                                  std::vector<PointContact>& contacts) const {
  const mat3 corners(nodes_[at.x].position(bodies), nodes_[at.y].position(bodies), nodes_[at.z].position(bodies));
  const vec3 start = nodes_[point].position(bodies);
  vec3 normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
  if (glm::dot(normal, start - corners[0]) < 0) normal = -normal;
  const vec3 travel = (nodes_[point].velocity(bodies) - nodes_[at.x].velocity(bodies)) * dt;
  // The point is taken to where it meets the triangle's plane, or at most half-way through the step if it does not.
  const float height = glm::dot(normal, start - corners[0]) - nodes_[point].radius - nodes_[at.x].radius;
  const float closing = -glm::dot(normal, travel);
  const vec3 there = start + travel * (closing > std::max(height, 0.0F) ? std::max(height, 0.0F) / closing : 0.5F);
  const vec3 weights = nearest_on_triangle(corners, there);
  const vec3 beside = there - corners * weights;
  const float side_squared =
      max_component({length_squared(corners[1] - corners[0]), length_squared(corners[2] - corners[0]),
                     length_squared(corners[2] - corners[1])});
  const float overhang = kOverhang * std::sqrt(side_squared) +
                         (height > 0 && closing < height ? 0 : 0.5F * glm::length(travel - normal * -closing));
  if (normal != vec3(0) && length_squared(beside - normal * glm::dot(beside, normal)) <= square(overhang))
    contacts.push_back({point, at, weights, normal});
}

// Pairs the nodes from `first_point` on with `triangles_`.
void SurfaceContacts::find_contacts(std::uint32_t first_point, const BatchBodies& bodies, float dt, ThreadPool& pool) {
  if (first_point == nodes_.size()) return;
  balls_.clear();
  for (const glm::uvec3& at : triangles_) {
    const mat3 corners(nodes_[at.x].position(bodies), nodes_[at.y].position(bodies), nodes_[at.z].position(bodies));
    const vec3 centre = corners * vec3(1.0F / 3);
    const vec3 half_way = nodes_[at.x].velocity(bodies) * (dt / 2);
    const float radius =
        std::sqrt(max_component({length_squared(corners[0] - centre), length_squared(corners[1] - centre),
                                 length_squared(corners[2] - centre)}));
    balls_.push_back(
        {centre + half_way, 1.1F * radius + nodes_[at.x].radius + glm::length(half_way), count_of(balls_)});
  }
  grid_.build(balls_);
  balls_.clear();
  for (std::uint32_t point = first_point; point < nodes_.size(); ++point) {
    const vec3 half_way = nodes_[point].velocity(bodies) * (dt / 2);
    balls_.push_back({nodes_[point].position(bodies) + half_way, nodes_[point].radius + glm::length(half_way)});
  }
  found_.collect_ranges(
      pool, 0, count_of(balls_), 256, [&](std::uint32_t begin, std::uint32_t end, auto& contacts, int) {
        grid_.each_overlap(std::span(balls_).subspan(begin, end - begin),
                           [&](std::uint32_t probe, std::uint32_t triangle) {
                             try_contact(first_point + begin + probe, triangles_[triangle], bodies, dt, contacts);
                           });
      });
  found_.append_to(contacts_);
}

void SurfaceContacts::meet_cloth(WorldState& state, std::uint32_t hair, Cloth& cloth, BatchBodies& bodies,
                                 ThreadPool& pool) {
  const std::uint32_t shift = count_of(nodes_) - cloth.first_vertex();
  Node node{.cloth = &cloth, .radius = cloth.thickness(), .grip = std::sqrt(cloth.def.friction)};
  const std::uint32_t end = cloth.vertex_of({0, cloth.rows()});
  for (node.vertex = cloth.first_vertex(); node.vertex < end; ++node.vertex) {
    node.inverse_mass = cloth.inverse_mass[node.vertex];
    nodes_.push_back(node);
  }
  const std::uint32_t first_point = count_of(nodes_);
  const float margin = cloth.spacing() + cloth.speed * state.dt();
  add_hair(state, hair, cloth.origin, grown(cloth.bounds, margin), bodies);
  const Aabb near_hair = grown(placed(state.hair_path(state.hairs[hair]), -cloth.origin), margin);
  triangles_.clear();
  for (const glm::uvec4& quad : cloth.topology->quads) {
    if (!overlaps(near_hair, cloth.bounds_of({&quad, 1}))) continue;
    each_triangle_in(quad, [&](const glm::uvec3& vertices) { triangles_.push_back(vertices + shift); });
  }
  find_contacts(first_point, bodies, state.dt(), pool);
}

// An aggregate that has been cut into separate islands has no skin.
void SurfaceContacts::meet_skin(WorldState& state, const Batch& batch, std::span<const SkinPair> pairs,
                                BatchBodies& bodies, ThreadPool& pool) {
  const Aggregate& aggregate = state.aggregates[pairs[0].aggregate];
  if (!bodies.holds_all(state, batch, aggregate.def.particles)) return;
  const dvec3 origin = state.bodies[pairs[0].particle].position;
  const std::uint32_t first = count_of(nodes_);
  Aabb box = kEmptyAabb;
  for (const ParticleId id : aggregate.def.particles) {
    add_body(state, id.index, origin, bodies);
    nodes_.back().radius *= kSkinThickness;
    box = merged(box, placed(state.particle_path(id.index), -origin));
  }
  triangles_.clear();
  for (const glm::uvec3& corners : aggregate.skin) triangles_.push_back(corners + first);
  const std::uint32_t first_point = count_of(nodes_);
  for (const SkinPair& pair : pairs)
    pair.hair != kNone ? add_hair(state, pair.hair, origin, box, bodies) : add_body(state, pair.body, origin, bodies);
  find_contacts(first_point, bodies, state.dt(), pool);
}

void SurfaceContacts::prepare(WorldState& state, const Batch& batch, const SoftNeighbours& neighbours,
                              BatchBodies& bodies, ThreadPool& pool) {
  nodes_.clear();
  contacts_.clear();
  for (const std::uint32_t hair : batch.hairs) {
    for (const std::uint32_t cloth : state.hairs[hair].cloths)
      meet_cloth(state, hair, state.cloths[cloth], bodies, pool);
  }
  const std::span<const SkinPair> pairs = neighbours.skin_pairs();
  for (auto first = pairs.begin(); first != pairs.end();) {
    const auto end = std::ranges::upper_bound(first, pairs.end(), first->aggregate, {}, &SkinPair::aggregate);
    if (bodies.holds(batch, first->particle)) meet_skin(state, batch, {first, end}, bodies, pool);
    first = end;
  }
}

void SurfaceContacts::solve(BatchBodies& bodies, float h) const {
  for (const PointContact& contact : contacts_) {
    const Node& point = nodes_[contact.point];
    vec3 apart = point.position(bodies);
    vec3 velocity = point.velocity(bodies);
    float response = point.inverse_mass;
    for (int i = 0; i < 3; ++i) {
      const Node& corner = nodes_[contact.corners[i]];
      apart -= corner.position(bodies) * contact.weights[i];
      velocity -= corner.velocity(bodies) * contact.weights[i];
      response += corner.inverse_mass * square(contact.weights[i]);
    }
    const Node& surface = nodes_[contact.corners.x];
    const float gap = glm::dot(apart, contact.normal) - point.radius - surface.radius;
    const float allowed = gap > 0 ? gap / h : std::max(kRecovery * gap / h, -kMaxRecoverySpeed);
    const float closing = -glm::dot(velocity, contact.normal) - allowed;
    if (closing <= 0) continue;
    const vec3 impulse = contact_move(velocity, contact.normal, closing, point.grip * surface.grip) / response;
    point.push(bodies, impulse);
    for (int i = 0; i < 3; ++i) nodes_[contact.corners[i]].push(bodies, impulse * -contact.weights[i]);
  }
}

}  // namespace mulli
