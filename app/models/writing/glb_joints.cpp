#include "models/writing/glb_joints.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/things.hpp"

#include <mulli/internal/freedoms.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

/// Each turn of a ball joint gets its friction, and a wheel's steering is locked at its angle.
std::vector<FreedomDef> exported_freedoms(const JointDef& joint) {
  std::vector<FreedomDef> freedoms = internal::freedoms_of(joint);
  for (FreedomDef& freedom : freedoms) {
    if (joint.type == JointType::Ball) freedom.friction = joint.friction;
    if (joint.type == JointType::Wheel && freedom.axis == Freedom::TurnY)
      freedom = {freedom.axis, Range{joint.steer, joint.steer}};
  }
  return freedoms;
}

/// A motor and dry friction are stiff dampers with a limit on their force. A servo is a stiff spring.
void describe_freedom(const FreedomDef& freedom, GltfJson& description) {
  constexpr float kStiff = 1000;  // the force is reached at 1 mm/s or 1 mrad/s
  const int index = static_cast<int>(freedom.axis);
  const bool turns = freedom.axis >= Freedom::TurnX;
  if (freedom.limits)
    description["limits"].push_back({{turns ? "angularAxes" : "linearAxes", {index % 3}},
                                     {"min", freedom.limits->min},
                                     {"max", freedom.limits->max}});
  const auto drive = [&](GltfJson entry) {
    entry.update({{"type", turns ? "angular" : "linear"}, {"mode", "force"}, {"axis", index % 3}});
    description["drives"].push_back(entry);
  };
  const auto spring = [&](float stiffness, float damping, float rest) {
    drive({{"positionTarget", rest}, {"stiffness", stiffness}, {"velocityTarget", 0}, {"damping", damping}});
  };
  const auto motor = [&](float speed, float force) {
    drive({{"velocityTarget", speed}, {"damping", kStiff * force}, {"maxForce", force}});
  };
  if (freedom.stiffness > 0 || freedom.damping > 0) spring(freedom.stiffness, freedom.damping, freedom.rest);
  if (freedom.motor_force > 0)
    freedom.target ? spring(10 * freedom.motor_force, freedom.motor_force, *freedom.target)
                   : motor(freedom.motor_speed, freedom.motor_force);
  if (freedom.friction > 0) motor(0, freedom.friction);
}

GltfJson description_of(const JointDef& joint) {
  const std::vector<FreedomDef> freedoms = exported_freedoms(joint);
  GltfJson description = GltfJson::object();
  for (const int first : {0, 3}) {
    GltfJson locked;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::ranges::count(freedoms, static_cast<Freedom>(first + axis), &FreedomDef::axis) == 0)
        locked.push_back(axis);
    }
    if (!locked.empty())
      description["limits"].push_back({{first == 0 ? "linearAxes" : "angularAxes", locked}, {"min", 0}, {"max", 0}});
  }
  if (joint.type == JointType::Ball && joint.cone)
    description["limits"].push_back({{"angularAxes", {1, 2}}, {"min", 0}, {"max", *joint.cone}});
  for (const FreedomDef& freedom : freedoms) describe_freedom(freedom, description);
  return description;
}

GltfJson description_of(const LinkDef& link) {
  const float length = link.length.value_or(0);
  GltfJson limit{{"linearAxes", {0, 1, 2}}, {"min", link.type == LinkType::Cable ? 0 : length}, {"max", length}};
  if (link.type == LinkType::Spring) limit.update({{"stiffness", link.stiffness}, {"damping", link.damping}});
  return {{"limits", GltfJson::array({limit})}};
}

bool loses_a_setting(const FreedomDef& freedom) {
  return freedom.target || freedom.ratchet != Ratchet::None || freedom.motor_power != kUnlimited;
}

class JointWriter {
 public:
  JointWriter(GlbWriter& writer, const std::map<BodyId, std::size_t>& nodes) : writer_(writer), nodes_(nodes) {}

  /// `ends` gives the name, the bodies, the frames and whether the bodies collide.
  void write(const JointDef& ends, const GltfJson& description, const GltfJson& extras) {
    const JointFrames frames = ends.frames.value_or(JointFrames{});
    const std::size_t connected = add_frame(ends.a, frames.a, GltfJson::object());
    GltfJson node;
    node["extensions"][kPhysicsExtension]["joint"] = {
        {"connectedNode", connected},
        {"joint", writer_.shared(std::string("/extensions/") + kPhysicsExtension + "/physicsJoints", description)},
        {"enableCollision", ends.collide_connected}};
    if (!ends.name.empty()) node["name"] = ends.name;
    if (!extras.empty()) node["extras"]["mulli_joint"] = extras;
    add_frame(ends.b, frames.b, std::move(node));
  }

 private:
  std::size_t add_frame(BodyId body, const JointFrame& frame, GltfJson node) {
    node.update({{"translation", json_of(frame.position)}, {"rotation", rotation_json(frame.rotation)}});
    return writer_.add_node(std::move(node), body ? std::optional(nodes_.at(body)) : std::nullopt);
  }

  GlbWriter& writer_;
  const std::map<BodyId, std::size_t>& nodes_;
};

}  // namespace

std::vector<std::string> write_glb_joints(GlbWriter& writer, const World& world,
                                          const std::map<BodyId, std::size_t>& nodes) {
  JointWriter joints(writer, nodes);
  std::vector<std::string> warnings;
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    joints.write(joint, description_of(joint), extras_of(joint));
    if (std::ranges::any_of(exported_freedoms(joint), loses_a_setting))
      warnings.push_back(label_of(world, id) + ": glTF has no servo, ratchet or limit on power");
  }
  for (const LinkId id : world.all<LinkId>()) {
    const LinkDef link = world.get(id);
    const BodyId* a = std::get_if<BodyId>(&link.a);
    const BodyId* b = std::get_if<BodyId>(&link.b);
    if (!link.via.empty()) warnings.push_back(label_of(world, id) + ": a cable with guides is left out");
    if (a == nullptr || b == nullptr || !link.via.empty()) continue;
    const auto frame = [&](BodyId body, const glm::vec3& anchor) {
      return JointFrame{frame_on_body(world, body, {anchor_point(world, body, anchor)}).position};
    };
    joints.write({.name = link.name,
                  .a = *a,
                  .b = *b,
                  .collide_connected = link.collide_connected.value_or(true),
                  .frames = JointFrames{frame(*a, link.anchor_a), frame(*b, link.anchor_b)}},
                 description_of(link), extras_of(link));
  }
  return warnings;
}

}  // namespace mulli::app
