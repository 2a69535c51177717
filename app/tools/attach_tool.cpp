// The Attach tool, which fits a hinge, a motor, wheels, steering, a drive, a thruster or hair with one click.
#include "document/edit/connections.hpp"
#include "tools/machines/axles.hpp"
#include "tools/machines/vehicle.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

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

class AttachTool : public Tool {
 public:
  explicit AttachTool(Workspace& space)
      : Tool(space, {"Attach", "\uf013", "Fit a hinge, a motor, wheels that steer and drive, a thruster or hair"}) {}

  [[nodiscard]] std::string hint() const override {
    constexpr std::array kHints{
        "Click a body. The hinge goes straight through, and holds it to what is there, or else to the world.",
        "Click a body. The motor goes straight through, and holds it to what is there, or else to the world.",
        "Click a body where a pair of sprung wheels should go. Then choose Steer and Drive.",
        "Click a front wheel. The left and right arrows steer that pair.",
        "Click a wheel. The up and down arrows drive that pair, and Enter brakes it.",
        "Click a body. The up arrow fires the thruster.",
        "Click a body where the hair should grow."};
    return kHints.at(static_cast<std::size_t>(kind_));
  }

  std::vector<Field> options() override {
    std::vector<Field> all{choice("kind", kind_, kKinds)};
    if (kind_ != Kind::Wheel) return all;
    all.insert(all.end(), {{"radius", &radius_, "m", {0.05F, 2}, "Of each wheel"},
                           {"pair", &pair_, "", {}, "A second wheel on the far side"}});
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
        case Kind::Steer: return document().select(make_steer(document(), body));
        case Kind::Drive: return document().select(make_drive(document(), body));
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
  enum class Kind : std::uint8_t { Hinge, Motor, Wheel, Steer, Drive, Thruster, Hair };
  static constexpr std::array<std::string_view, 7> kKinds{"hinge", "motor",    "wheel", "steer",
                                                          "drive", "thruster", "hair"};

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

  /// Adds a hinge, or powers the one that a gear or a pulley has. A motor gets twice the torque that lifts the whole
  /// machine at the end of an arm as long as the body.
  Thing hinge(BodyId body, const PickPoint& picked) {
    const Thing made = is_on_axle(world(), body) ? mounting_of(world(), body) : add(hinge_through(body, picked));
    if (kind_ != Kind::Motor) return made;
    const double arm = glm::length(bounds_of(world(), body).size());
    const float torque = rounded(2 * machine_mass(world(), body) * kStandardGravity * arm);
    document().edit(SetFields{"", {{made, "motor_speed", 4.0F}, {made, "motor_force", torque}}});
    return made;
  }

  [[nodiscard]] JointDef hinge_through(BodyId body, const PickPoint& picked) const {
    JointDef def{.type = JointType::Hinge, .a = body, .anchor = picked.point, .axis = canonical_axis(picked.normal)};
    def.b = body_near_axle(world(), body, picked, 0.005F);
    // Finds a nearby support, such as the post under a lever.
    if (!def.b) def.b = body_near_axle(world(), body, picked, 0.2F);
    return def;
  }

  /// The hubs stand off from the body by half the wheel's width, and by as much again to leave room for steering.
  std::set<Thing> wheels(BodyId body, const PickPoint& picked) {
    const double offset = radius_ / 2;
    const glm::dvec3 out(picked.normal);
    std::vector<glm::dvec3> hubs{picked.point + out * offset};
    if (pair_) hubs.push_back(picked.point - out * (thickness_at(world(), body, picked) + offset));
    return fit_wheels(document(), body, hubs, canonical_axis(picked.normal), radius_);
  }

  /// Adds a thruster with 1.5 times the weight of the whole machine.
  Thing thruster(BodyId body, const PickPoint& picked) {
    const Thing made = add(ThrusterDef{.body = body,
                                       .anchor = anchor_at(world(), body, picked.point),
                                       .direction = glm::conjugate(world().rotation(body)) * -picked.normal,
                                       .force = rounded(1.5 * kStandardGravity * machine_mass(world(), body)),
                                       .enabled = false});
    bind_keys(document(), {{.key = ControlKey::Up, .thruster = std::get<ThrusterId>(made)}});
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
};

}  // namespace

std::unique_ptr<Tool> make_attach_tool(Workspace& workspace) { return std::make_unique<AttachTool>(workspace); }

}  // namespace mulli::app
