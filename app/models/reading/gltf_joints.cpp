// The extension measures the connected node in the frame of the joint's node, so they are the joint's `a` and `b`.
#include "models/reading/gltf_joints.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace mulli::app {
namespace {

constexpr float kLongestSlide = 1000;  ///< m
constexpr std::size_t kFirstTurn = 3;  ///< in Freedom

bool is_locked(const FreedomDef& freedom) {
  return freedom.limits && freedom.limits->min == 0 && freedom.limits->max == 0;
}

class JointBuilder {
 public:
  JointBuilder(GltfFile& file, int node, World& world, const std::function<BodyId(int)>& body_of)
      : file_(file), node_(node), world_(world), given_(file.node(node).physics.at("joint")) {
    const int connected = given_.at("connectedNode");
    joint_ = {.name = file.node(node).name,
              .type = JointType::General,
              .a = body_of(connected),
              .b = body_of(node),
              .collide_connected = given_.value("enableCollision", false)};
    const RigidPose first(file.node(connected).world);
    const RigidPose second(file.node(node).world);
    if (!joint_.a && joint_.b) joint_.a = fixed_point(first.position);
    frames_ = {frame_on_body(world, joint_.a, {first.position, first.rotation}),
               frame_on_body(world, joint_.b, {second.position, second.rotation})};
  }

  void build() {
    if (joint_.a == joint_.b) return file_.warn(node_, "its joint is left out, because both ends are on one body");
    const GltfJson& description = file_.listed(kPhysicsExtension, "physicsJoints", given_.at("joint"));
    for (const GltfJson& limit : member(description, "limits")) read_limit(limit);
    for (const GltfJson& drive : member(description, "drives")) read_drive(drive);
    try {
      if (distance_) add_link(*distance_);
      if (!distance_ || description.size() > 1 || description.at("limits").size() > 1) add_joint();
    } catch (const Error& error) {
      file_.warn(node_, std::string("its joint is left out: ") + error.what());
    }
  }

 private:
  /// A link's ends and a joint's first end need a body.
  BodyId fixed_point(const glm::dvec3& position) {
    return world_.add(
        BodyDef{.type = BodyType::Static, .shape = Sphere{0.02F}, .position = position, .collide = false});
  }

  FreedomDef& freedom(bool turns, const GltfJson& axis) {
    if (!axis.is_number_unsigned() || axis > 2) throw Error("the axis of a joint must be 0, 1 or 2");
    return freedoms_.at((turns ? kFirstTurn : 0) + axis.get<std::size_t>());
  }

  void read_limit(const GltfJson& limit) {
    const bool turns = limit.contains("angularAxes");
    const GltfJson& axes = limit.at(turns ? "angularAxes" : "linearAxes");
    const float farthest = turns ? std::numbers::pi_v<float> : kLongestSlide;
    Range range{std::clamp(limit.value("min", -farthest), -farthest, farthest),
                std::clamp(limit.value("max", farthest), -farthest, farthest)};
    if (!turns && axes.size() == 3 && (range.max > 0 || limit.contains("stiffness"))) {
      distance_ = limit;
      return;
    }
    if (axes.size() > 1) {
      if (range.max > 0) round_limits_.push_back(limit);
      range = {-range.max, range.max};
    }
    const bool is_spring = limit.contains("stiffness") && range.min == range.max;
    if (limit.contains("stiffness") && !is_spring) file_.warn(node_, "its soft limit is made hard");
    for (const GltfJson& axis : axes) {
      FreedomDef& limited = freedom(turns, axis);
      if (is_spring) add_spring(limited, limit.at("stiffness"), limit.value("damping", 0.0F), range.min);
      if (!is_spring && (range.min > -farthest || range.max < farthest)) limited.limits = range;
    }
  }

  static void add_spring(FreedomDef& freedom, float stiffness, float damping, float rest) {
    if (stiffness > 0) freedom.rest += (rest - freedom.rest) * stiffness / (freedom.stiffness + stiffness);
    freedom.stiffness += stiffness;
    freedom.damping += damping;
  }

  /// Returns the inertia that the two bodies oppose to one freedom, kg or kg·m².
  [[nodiscard]] float effective_mass(bool turns, int axis) const {
    float inverse = 0;
    for (const auto& [body, own] : {std::pair(joint_.a, frames_.a), std::pair(joint_.b, frames_.b)}) {
      if (!body || world_.get_shared(body).type != BodyType::Dynamic) continue;
      const JointFrame frame = frame_in_world(world_, body, own);
      const glm::vec3 way = glm::mat3_cast(frame.rotation)[axis];
      const glm::vec3 arm = glm::cross(way, glm::vec3(world_.position(body) - frame.position));
      inverse += 1 / (turns ? glm::dot(way, world_.inertia(body) * way) + world_.mass(body) * glm::dot(arm, arm)
                            : world_.mass(body));
    }
    return inverse > 0 ? 1 / inverse : 0;
  }

  /// A drive pushes with k·(x₀ − x) + c·(v₀ − v). With k > 0 that is a spring whose rest is x₀ + c·v₀/k. With k = 0 it
  /// is a damper, dry friction, or a motor whose force is what the drive gives when it is held still.
  void read_drive(const GltfJson& drive) {
    const bool turns = drive.at("type") == "angular";
    FreedomDef& driven = freedom(turns, drive.at("axis"));
    const float scale = drive.value("mode", "force") == "acceleration" ? effective_mass(turns, drive.at("axis")) : 1;
    const float stiffness = scale * drive.value("stiffness", 0.0F);
    const float damping = scale * drive.value("damping", 0.0F);
    const float speed = drive.value("velocityTarget", 0.0F);
    const float most = drive.value("maxForce", kUnlimited);
    if (stiffness > 0) {
      add_spring(driven, stiffness, damping, drive.value("positionTarget", 0.0F) + damping * speed / stiffness);
      if (most != kUnlimited) file_.warn(node_, "its drive is a spring, with no limit on its force");
    } else if (speed != 0) {
      driven.motor_speed = speed;
      driven.motor_force = std::min(most, damping * std::abs(speed));
    } else {
      most < damping ? driven.friction += most : driven.damping += damping;
    }
  }

  void add_link(const GltfJson& limit) {
    const glm::dvec3 second = joint_point(world_, joint_.b, frames_.b);
    const BodyId b = joint_.b ? joint_.b : fixed_point(second);
    const float length = limit.value("max", kLongestSlide);
    const bool is_exact = limit.value("min", 0.0F) == length;
    LinkDef link{.name = joint_.name,
                 .type = !is_exact                     ? LinkType::Cable
                         : limit.contains("stiffness") ? LinkType::Spring
                                                       : LinkType::Rod,
                 .a = joint_.a,
                 .b = b,
                 .anchor_a = anchor_at(world_, joint_.a, joint_point(world_, joint_.a, frames_.a)),
                 .anchor_b = anchor_at(world_, b, second),
                 .length = length,
                 .collide_connected = joint_.collide_connected};
    link.stiffness = limit.value("stiffness", link.stiffness);
    link.damping = limit.value("damping", link.damping);
    if (!is_exact && (limit.value("min", 0.0F) > 0 || limit.contains("stiffness")))
      file_.warn(node_, "its distance has only its upper limit, which is hard");
    apply_extras(member(file_.node(node_).extras, "mulli_joint"), fields(link));
    world_.add(link);
  }

  /// Turns both frames so that one of their axes becomes x, which is the axis of the named types of joint.
  void make_first(std::size_t axis) {
    const glm::quat next_axis(0.5F, 0.5F, 0.5F, 0.5F);
    for (std::size_t turn = 0; turn < axis; ++turn) {
      for (JointFrame* frame : {&frames_.a, &frames_.b}) frame->rotation = frame->rotation * next_axis;
    }
  }

  void make_named(JointType type, std::size_t index) {
    const FreedomDef& only = freedoms_.at(index);
    make_first(index % kFirstTurn);
    joint_.type = type;
    std::tie(joint_.limits, joint_.motor_speed, joint_.motor_force, joint_.stiffness, joint_.damping, joint_.rest,
             joint_.friction) = std::tie(only.limits, only.motor_speed, only.motor_force, only.stiffness, only.damping,
                                         only.rest, only.friction);
  }

  /// A ball joint has a cone, a limit on its twist, and one friction for its three turns.
  bool try_ball() {
    const std::span<FreedomDef> turns = std::span(freedoms_).subspan(kFirstTurn);
    const bool has_cone = round_limits_.size() == 1 && member(round_limits_[0], "angularAxes").size() == 2;
    const GltfJson swings = has_cone ? round_limits_[0].at("angularAxes") : GltfJson{1, 2};
    const std::size_t twist =
        (kFirstTurn - swings.at(0).get<std::size_t>() - swings.at(1).get<std::size_t>()) % kFirstTurn;
    for (const FreedomDef& turn : turns) {
      if (turn.motor_force > 0 || turn.stiffness > 0 || turn.damping > 0 || turn.friction != turns[0].friction)
        return false;
      if (turn.limits && !has_cone && &turn != &turns[twist]) return false;
    }
    if (has_cone) joint_.cone = std::min(round_limits_[0].value("max", kUnlimited), std::numbers::pi_v<float>);
    round_limits_.clear();
    make_named(JointType::Ball, kFirstTurn + twist);
    return true;
  }

  /// Returns the freedoms that are not locked. A slide that is locked away from 0 moves the second frame instead.
  std::vector<std::size_t> open_freedoms() {
    std::vector<std::size_t> open;
    for (std::size_t index = 0; index < freedoms_.size(); ++index) {
      FreedomDef& own = freedoms_.at(index);
      own.axis = static_cast<Freedom>(index);
      if (index < kFirstTurn && own.limits && own.limits->min == own.limits->max) {
        frames_.b.position += glm::dvec3(glm::mat3_cast(frames_.b.rotation)[static_cast<int>(index)] * own.limits->min);
        own.limits = Range{0, 0};
      }
      if (!is_locked(own)) open.push_back(index);
    }
    return open;
  }

  void add_joint() {
    const std::vector<std::size_t> open = open_freedoms();
    const bool only_turns = !open.empty() && open.front() >= kFirstTurn;
    if (open.empty()) {
      joint_.type = JointType::Weld;
    } else if (open.size() == 1) {
      make_named(only_turns ? JointType::Hinge : JointType::Slider, open.front());
    } else if (!only_turns || open.size() < (round_limits_.empty() ? 3 : 2) || !try_ball()) {
      for (const std::size_t index : open) joint_.freedoms.push_back(freedoms_.at(index));
    }
    if (!round_limits_.empty()) file_.warn(node_, "a limit over several axes is applied to each of them alone");
    joint_.frames = frames_;
    apply_extras(member(file_.node(node_).extras, "mulli_joint"), fields(joint_));
    world_.add(joint_);
  }

  GltfFile& file_;
  int node_;
  World& world_;
  const GltfJson& given_;
  JointDef joint_;
  JointFrames frames_;
  std::array<FreedomDef, 6> freedoms_;  ///< by Freedom
  std::optional<GltfJson> distance_;    ///< the limit on the distance between the frames, unless that locks it at 0
  std::vector<GltfJson> round_limits_;  ///< the other limits over several axes that leave them some room
};

}  // namespace

void add_gltf_joint(GltfFile& file, int node, World& world, const std::function<BodyId(int)>& body_of) {
  JointBuilder(file, node, world, body_of).build();
}

}  // namespace mulli::app
