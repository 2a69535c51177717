#include "document/edit/connections.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <map>

namespace mulli::app {

std::vector<Connection> all_connections(const World& world) {
  std::vector<Connection> connections;
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    connections.push_back({id, joint.a, joint.b});
  }
  for (const LinkId id : world.all<LinkId>()) {
    const LinkDef link = world.get(id);
    connections.push_back({id, thing_of(link.a), thing_of(link.b)});
    for (const CableGuide& guide : link.via)
      connections.push_back({id, thing_of(link.a), guide.wheel ? guide.wheel : guide.body});
  }
  for (const GearId id : world.all<GearId>()) {
    const std::vector<JointId> joints = world.get(id).joints;
    for (std::size_t i = 1; i < joints.size(); ++i)
      connections.push_back({id, world.get(joints[0]).a, world.get(joints[i]).a});
  }
  for (const ClothId id : world.all<ClothId>()) {
    const ClothDef cloth = world.get(id);
    if (!cloth.pins.empty()) connections.push_back({id, id, kWorld});
    for (const ClothClip& clip : cloth.clips) connections.push_back({id, id, clip.body});
  }
  return connections;
}

Thing thing_of(const LinkEnd& end) {
  return std::visit([](auto id) { return Thing(id); }, end);
}

bool is_solid(const Thing& thing) { return is_one_of<BodyId, ParticleId, ClothId>(thing); }

bool is_fixed(const World& world, const Thing& thing) {
  if (const auto* body = std::get_if<BodyId>(&thing)) return !*body || world.get(*body).type == BodyType::Static;
  const auto* particle = std::get_if<ParticleId>(&thing);
  return particle != nullptr && world.get(*particle).pinned;
}

std::set<Thing> connected_component(const World& world, const std::vector<Connection>& connections,
                                    std::set<Thing> solids) {
  std::multimap<Thing, Thing> neighbours;
  for (const Connection& connection : connections)
    neighbours.insert({{connection.a, connection.b}, {connection.b, connection.a}});
  std::vector<Thing> open(solids.begin(), solids.end());
  while (!open.empty()) {
    const auto [first, last] = neighbours.equal_range(open.back());
    open.pop_back();
    for (auto next = first; next != last; ++next) {
      if (solids.contains(next->second) || is_fixed(world, next->second)) continue;
      solids.insert(next->second);
      open.push_back(next->second);
    }
  }
  return solids;
}

std::set<Thing> jointed_component(const World& world, std::set<Thing> solids) {
  std::vector<Connection> connections = all_connections(world);
  std::erase_if(connections,
                [](const Connection& connection) { return !std::holds_alternative<JointId>(connection.by); });
  return connected_component(world, connections, std::move(solids));
}

bool is_loose(const World& world) {
  const auto fixed = [&](const Thing& thing) { return is_fixed(world, thing); };
  return std::ranges::none_of(all_things(world), fixed) &&
         std::ranges::none_of(all_connections(world),
                              [&](const Connection& connection) { return fixed(connection.b); });
}

float span_of(const World& world, const LinkDef& link) {
  return static_cast<float>(
      glm::distance(anchor_point(world, link.a, link.anchor_a), anchor_point(world, link.b, link.anchor_b)));
}

std::optional<float> unstrained_length(const World& world, const LinkDef& link, float span) {
  if (link.type == LinkType::Spring) return link.length;
  if (!link.via.empty()) return std::nullopt;  // The engine measures the path.
  const float length = link.length.value_or(0);
  return link.type == LinkType::Rod || span_of(world, link) > 0.99F * length ? span : std::max(span, length);
}

glm::vec3 anchor_at(const World& world, const LinkEnd& end, const glm::dvec3& point) {
  const BodyId* body = std::get_if<BodyId>(&end);
  if (body == nullptr) return glm::vec3(0);
  return glm::conjugate(world.rotation(*body)) * glm::vec3(point - world.position(*body));
}

JointFrame frame_in_world(const World& world, BodyId body, const JointFrame& frame) {
  return {joint_point(world, body, frame), body ? world.rotation(body) * frame.rotation : frame.rotation};
}

JointFrame frame_on_body(const World& world, BodyId body, const JointFrame& in_world) {
  if (!body) return in_world;
  const glm::quat inverse = glm::conjugate(world.rotation(body));
  return {glm::dquat(inverse) * (in_world.position - glm::dvec3(world.transform(body)[3])),
          inverse * in_world.rotation};
}

}  // namespace mulli::app
