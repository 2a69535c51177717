// The Attach tool, which fits a hinge, a motor, wheels, a thruster or hair to a body with one click.
#include "document/edit/connections.hpp"
#include "document/edit/transform.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kGravity = 9.81;  ///< the gravity for which default strengths are chosen, m/s²

/// Returns the distance from a surface point, along the inward normal, to the far side of the body's local bounding
/// box, m.
double thickness_at(const World& world, BodyId body, const PickPoint& picked) {
  const Bounds box = bounds_of(world.get(body).shape);
  const glm::dvec3 from = frame_on_body(world, body, {picked.point}).position;
  const glm::dvec3 inward(glm::conjugate(world.rotation(body)) * -picked.normal);
  double depth = glm::length(box.size());
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(inward[axis]) < 1e-6) continue;
    depth = std::min(depth, ((inward[axis] > 0 ? box.max : box.min)[axis] - from[axis]) / inward[axis]);
  }
  return std::max(depth, 0.0);
}

/// Returns the index of the component with the largest magnitude.
int longest(const glm::vec3& vector) {
  const glm::vec3 size = glm::abs(vector);
  return size.z >= std::max(size.x, size.y) ? 2 : size.x > size.y ? 0 : 1;
}

/// Moves a point from the top of a body to the middle of the side that faces `way`, because the side of a thin plank is
/// hard to click.
PickPoint on_side(const World& world, BodyId body, const PickPoint& top, const glm::vec3& way) {
  const Bounds box = bounds_of(world.get(body).shape);
  const glm::quat inverse = glm::conjugate(world.rotation(body));
  const int up = longest(inverse * top.normal);
  const int out = longest(inverse * way);
  glm::vec3 normal(0);
  normal[out] = glm::sign((inverse * way)[out]);
  glm::dvec3 point = frame_on_body(world, body, {top.point}).position;
  point[up] = box.centre()[up];
  point[out] = (normal[out] > 0 ? box.max : box.min)[out];
  return {joint_point(world, body, {point}), world.rotation(body) * normal, top.target};
}

/// Gives an axis the same sign whichever side it was picked from, so that all the wheels of a cart drive it the same
/// way.
glm::vec3 canonical_axis(const glm::vec3& normal) { return normal[longest(normal)] > 0 ? -normal : normal; }

/// Returns the body to hinge to, among those within `radius` (m) of an axle through `body`. A fixed body is preferred,
/// then the heaviest. Returns null if there is none.
BodyId body_near_axle(const World& world, BodyId body, const PickPoint& picked, float radius) {
  constexpr double kReach = 0.06;  // how far the search extends behind the body, m
  const double depth = thickness_at(world, body, picked) + kReach;
  BodyId best;
  const auto weight = [&](BodyId id) { return is_fixed(world, id) ? kUnlimited : world.mass(id); };
  for (const Target& near : world.overlap(Cylinder{radius, static_cast<float>(depth)},
                                          picked.point - glm::dvec3(picked.normal) * depth / 2.0,
                                          glm::quat(glm::vec3(0, 1, 0), picked.normal))) {
    const BodyId* other = std::get_if<BodyId>(&near);
    if (other == nullptr || *other == body || is_floor(world.get(*other))) continue;
    if (!best || weight(*other) > weight(best)) best = *other;
  }
  return best;
}

double jointed_mass(const World& world, BodyId body) {
  double mass = 0;
  for (const BodyId id : only<BodyId>(jointed_component(world, {body}))) mass += world.mass(id);
  return mass;
}

class AttachTool : public Tool {
 public:
  explicit AttachTool(Workspace& space)
      : Tool(space, {"Attach", "\uf013", "Fit a hinge, a motor, wheels, a thruster or hair to a body"}) {}

  [[nodiscard]] std::string hint() const override {
    constexpr std::array kHints{
        "Click a body. The hinge goes straight through, and holds it to what is there, or else to the world.",
        "Click a body. The motor goes straight through, and holds it to what is there, or else to the world.",
        "Click a body where the wheels should go. The left and right arrows drive wheels that have a motor.",
        "Click a body. The up arrow fires the thruster.", "Click a body where the hair should grow."};
    return kHints.at(static_cast<std::size_t>(kind_));
  }

  std::vector<Field> options() override {
    std::vector<Field> all{choice("kind", kind_, kKinds)};
    if (kind_ != Kind::Wheel) return all;
    all.insert(all.end(), {{"radius", &radius_, "m", {0.05F, 2}, "Of each wheel"},
                           {"pair", &pair_, "", {}, "A second wheel on the far side"},
                           {"motor", &driven_, "", {}, "Driven by the left and right arrows"}});
    return all;
  }

  void click(const Cursor& cursor) override {
    const std::optional<PickPoint> picked = point_under(cursor);
    if (!picked) throw Error("Click on a body");
    const BodyId body = *picked->on<BodyId>();
    if (kind_ != Kind::Wheel && kind_ != Kind::Hair && is_fixed(world(), body)) throw Error("That body is fixed");
    document().edit_group("add " + std::string(kKinds.at(static_cast<std::size_t>(kind_))), [&] {
      switch (kind_) {
        case Kind::Wheel: return document().select(wheels(body, *picked));
        case Kind::Thruster: return document().select({thruster(body, *picked)});
        case Kind::Hair: return document().select({hair(body, *picked)});
        default: return document().select({hinge(body, *picked)});
      }
    });
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    const std::optional<PickPoint> picked = cursor != nullptr ? point_under(*cursor) : std::nullopt;
    if (!picked) return;
    const double pixel = view().pixel_size(view().depth(picked->point));
    const glm::dvec3 out = glm::dvec3(picked->normal) * 45.0 * pixel;
    if (kind_ == Kind::Thruster) annotations.arrow(picked->point + out, picked->point, kHighlightColor);
    if (kind_ == Kind::Thruster) return;
    annotations.line(circle(picked->point, picked->normal, kind_ == Kind::Wheel ? radius_ : 12 * pixel),
                     kHighlightColor);
    annotations.line({picked->point, picked->point + out}, kHighlightColor);
    annotations.dot(picked->point, kHighlightColor, 3);
  }

 private:
  enum class Kind : std::uint8_t { Hinge, Motor, Wheel, Thruster, Hair };
  static constexpr std::array<std::string_view, 5> kKinds{"hinge", "motor", "wheel", "thruster", "hair"};

  /// Returns the attachment point. On a sphere or a capsule, an axle points at the camera instead of along the normal.
  [[nodiscard]] std::optional<PickPoint> point_under(const Cursor& cursor) const {
    PickPoint picked = pick_point(document(), view(), cursor.pixel, workspace.camera.target);
    const BodyId* body = picked.on<BodyId>();
    if (body == nullptr || is_floor(world().get(*body))) return std::nullopt;
    const bool round = is_one_of<Sphere, Capsule>(world().get(*body).shape);
    if (kind_ <= Kind::Wheel && (round || world().settings().planar)) picked.normal = facing_axis(world(), view());
    if (kind_ == Kind::Wheel && picked.normal.y > 0.9F)
      return on_side(world(), *body, picked, facing_axis(world(), view()));
    return picked;
  }

  Thing add(const Definition& definition) { return document().edit(Create{"", {definition}}).front(); }

  void bind(const std::vector<ControlDef>& more) {
    SetControls edit{document().info().controls};
    edit.controls.insert(edit.controls.end(), more.begin(), more.end());
    document().edit(edit);
  }

  /// Adds a hinge. A motor gets twice the torque that lifts the body at the end of an arm as long as the body.
  Thing hinge(BodyId body, const PickPoint& picked) {
    JointDef def{.type = JointType::Hinge, .a = body, .anchor = picked.point, .axis = canonical_axis(picked.normal)};
    def.b = body_near_axle(world(), body, picked, 0.005F);
    // Finds a nearby support, such as the post under a lever.
    if (!def.b) def.b = body_near_axle(world(), body, picked, 0.2F);
    if (kind_ == Kind::Motor) {
      def.motor_speed = 4;
      def.motor_force = rounded(2 * world().mass(body) * kGravity * glm::length(bounds_of(world(), body).size()));
    }
    return add(def);
  }

  std::set<Thing> wheels(BodyId body, const PickPoint& picked) {
    const double width = 0.5 * radius_;
    const glm::dvec3 out(picked.normal);
    std::vector<glm::dvec3> hubs{picked.point + out * (width / 2 + 0.01)};
    if (pair_) hubs.push_back(picked.point - out * (thickness_at(world(), body, picked) + width / 2 + 0.01));
    const glm::dvec3 rise = lift_for_wheel(body, hubs.front(), picked.normal);
    const double mass = is_fixed(world(), body) ? 100 : world().mass(body);
    std::set<Thing> axles;
    std::vector<ControlDef> controls;
    for (const glm::dvec3& hub : hubs) {
      const Thing wheel = add(BodyDef{.shape = Cylinder{radius_, static_cast<float>(width)},
                                      .position = hub + rise,
                                      .rotation = glm::quat(glm::vec3(0, 1, 0), picked.normal),
                                      .mass = rounded(mass / 10),
                                      .friction = 1.2F,
                                      .rolling_resistance = 0.01F,
                                      .color = palette::rgb(0x4D535E),
                                      .material = BodyMaterial::Rubber});
      const auto axle = std::get<JointId>(add(JointDef{.type = JointType::Hinge,
                                                       .a = std::get<BodyId>(wheel),
                                                       .b = body,
                                                       .anchor = hub + rise,
                                                       .axis = canonical_axis(picked.normal)}));
      const float speed = rounded(4 / radius_);  // drives at 4 m/s
      const float torque = rounded(1.5 * mass * radius_);
      controls.insert(controls.end(),
                      {{ControlKey::Right, axle, speed, torque}, {ControlKey::Left, axle, -speed, torque}});
      axles.insert(axle);
    }
    if (driven_) bind(controls);
    return axles;
  }

  /// Raises a body until its new wheel stands on the ground instead of sinking into it, and returns the offset.
  glm::dvec3 lift_for_wheel(BodyId body, const glm::dvec3& hub, const glm::vec3& axis) {
    const std::optional<CastHit> ground = world().cast_ray({hub, {0, -1, 0}, radius_});
    const bool vertical_line = std::abs(axis.y) < 0.5F;
    if (!ground || !vertical_line || is_fixed(world(), body) || !is_fixed(world(), owner(ground->target)))
      return glm::dvec3(0);
    const glm::dvec3 rise(0, radius_ - ground->distance, 0);
    if (rise.y > 1e-3)
      document().edit(transformed(world(), jointed_component(world(), {body}), {.translation = rise}, ""));
    return rise.y > 1e-3 ? rise : glm::dvec3(0);
  }

  /// Adds a thruster with 1.5 times the weight of the body and everything that is jointed to it.
  Thing thruster(BodyId body, const PickPoint& picked) {
    const Thing made = add(ThrusterDef{.body = body,
                                       .anchor = anchor_at(world(), body, picked.point),
                                       .direction = glm::conjugate(world().rotation(body)) * -picked.normal,
                                       .force = rounded(1.5 * kGravity * jointed_mass(world(), body)),
                                       .enabled = false});
    bind({{.key = ControlKey::Up, .thruster = std::get<ThrusterId>(made)}});
    return made;
  }

  Thing hair(BodyId body, const PickPoint& picked) {
    return add(HairDef{.body = body,
                       .length = rounded(0.3 * glm::length(bounds_of(world(), body).size())),
                       .crown = anchor_at(world(), body, picked.point)});
  }

  Kind kind_ = Kind::Hinge;
  float radius_ = 0.35F;
  bool pair_ = true;
  bool driven_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_attach_tool(Workspace& workspace) { return std::make_unique<AttachTool>(workspace); }

}  // namespace mulli::app
