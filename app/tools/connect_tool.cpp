#include "document/edit/connections.hpp"
#include "tools/support/link_building.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

bool is_free(const World& world, const Spot& spot) { return spot.target && !is_fixed(world, owner(*spot.target)); }

/// What a tie between two spots has to move, kg.
float load_between(const World& world, const Spot& a, const Spot& b) {
  float inverse = 0;
  for (const Spot* spot : {&a, &b}) inverse += is_free(world, *spot) ? 1 / world.mass(spot->target.value()) : 0;
  return inverse > 0 ? 1 / inverse : 1;
}

/// Where the way from a spot toward a point leaves the spot's body.
Spot clear_of_body(const World& world, Spot spot, const glm::dvec3& toward) {
  constexpr float kStride = 0.01F;  // m
  const auto inside = [&] {
    return std::ranges::count(world.overlap(Sphere{kStride / 10}, spot.point, kNoRotation), spot.target.value()) > 0;
  };
  while (spot.on<BodyId>() != nullptr && glm::distance(spot.point, toward) > kStride && inside()) {
    spot.point += glm::normalize(toward - spot.point) * double{kStride};
  }
  return spot;
}

class ConnectTool : public Tool {
 public:
  explicit ConnectTool(Workspace& space)
      : Tool(space, {"Connect", "\uf0c1", "Tie two points with a spring, a rod, a cable, a rope or a joint"}) {}

  [[nodiscard]] std::string hint() const override {
    return first_ ? "Click the other end. Esc gives up."
                  : "Click one end, on a thing or in the air, and then the other. An end in the air stays there.";
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 8> kKinds{"spring", "rod",  "cable",  "rope",
                                                            "hinge",  "ball", "slider", "weld"};
    std::vector<Field> all{choice("kind", kind_, kKinds)};
    if (kind_ == Kind::Spring)
      all.push_back({"pull", &pull_, "", {0, 0.9F}, "The share of its length by which it starts stretched"});
    return all;
  }

  bool press(const Cursor& cursor) override {
    const Spot spot = spot_under(cursor);
    dragged_ = !first_ && is_free(world(), spot);
    if (dragged_) first_ = spot;
    pressed_at_ = cursor.pixel;
    return dragged_;
  }

  void release(const Cursor& cursor) override {
    if (cursor.pixel != pressed_at_) finish(spot_under(cursor));
  }

  void click(const Cursor& cursor) override {
    if (std::exchange(dragged_, false)) return;
    if (first_) return finish(spot_under(cursor));
    first_ = spot_under(cursor);
    first_view_ = view();
  }

  bool cancel() override { return std::exchange(first_, std::nullopt).has_value(); }
  [[nodiscard]] bool holds_time() const override { return first_.has_value(); }

  void draw(const Cursor* cursor, Marks& marks) override {
    if (first_ && !exists(world(), *first_)) first_.reset();
    if (first_) draw_spot(*first_, marks);
    if (cursor == nullptr) return;
    const Spot spot = spot_under(*cursor);
    if (first_) draw_span(in_plane_of(*first_, spot).point, spot.point, marks);
    draw_spot(spot, marks);
  }

 private:
  enum class Kind : std::uint8_t { Spring, Rod, Cable, Rope, Hinge, Ball, Slider, Weld };

  /// Near the middle of a ball or a wheel, as seen, its centre of mass is meant.
  [[nodiscard]] Spot spot_under(const Cursor& cursor) const {
    Spot spot = spot_at(world(), view(), cursor.pixel, first_ ? first_->point : workspace.camera.target);
    const BodyId* body = spot.on<BodyId>();
    if (body == nullptr || is_floor(world().get(*body))) return spot;
    const std::optional<glm::vec2> middle = view().project(world().position(*body));
    if (middle && glm::distance(*middle, cursor.pixel) < 9) spot.point = world().position(*body);
    return spot;
  }

  /// A first point in the air has no depth of its own, so it takes that of the second.
  [[nodiscard]] Spot in_plane_of(Spot first, const Spot& second) const {
    const auto pixel = !first.target && first_view_ ? first_view_->project(first.point) : std::nullopt;
    if (pixel) first.point = on_plane(*first_view_, *pixel, second.point, first.normal).value_or(first.point);
    return first;
  }

  void finish(const Spot& second) {
    if (!first_ || !exists(world(), *first_)) return;
    const Spot first = in_plane_of(*std::exchange(first_, std::nullopt), second);
    if (first.target && second.target && owner(*first.target) == owner(*second.target)) {
      throw Error("Both ends are on the same thing");
    }
    if (first.on<ClothPoint>() != nullptr) return hang(first, second);
    if (second.on<ClothPoint>() != nullptr) return hang(second, first);
    if (kind_ != Kind::Rope && !is_free(world(), first) && !is_free(world(), second)) {
      throw Error("One end has to be on something that can move");
    }
    const std::string label =
        "add " + std::string(std::get<Choice>(options().front().value).words[static_cast<int>(kind_)]);
    document().edit_together(label, [&] {
      const Thing made = kind_ < Kind::Rope    ? link(first, second)
                         : kind_ == Kind::Rope ? rope(first, second)
                                               : joint(first, second);
      document().select({made});
    });
  }

  void hang(const Spot& cloth, const Spot& other) {
    const BodyId* body = other.on<BodyId>();
    if (body == nullptr) throw Error("A cloth is clipped to a body. To hold it in the air, use Pin");
    clip(document(), *cloth.on<ClothPoint>(), *body, other.point + glm::dvec3(0.02F * other.normal));
  }

  LinkEnd hook_at(const Spot& spot) {
    return end_at(document(), spot, {.radius = kPointRadius, .pinned = true, .collide = false});
  }

  /// A spring swings its load about once and a half a second, with a little damping.
  Thing link(const Spot& a, const Spot& b) {
    constexpr double kSwing = 10;  // rad/s
    const float load = load_between(world(), a, b);
    const LinkEnd first = hook_at(a);
    LinkDef def = link_between(world(), static_cast<LinkType>(kind_), first, a.point, hook_at(b), b.point);
    if (kind_ == Kind::Spring) {
      def.stiffness = rounded(load * kSwing * kSwing);
      def.damping = rounded(0.05 * load * kSwing);
      def.length = static_cast<float>(glm::distance(a.point, b.point)) * (1 - pull_);
    }
    if (kind_ == Kind::Cable) def.radius = 0.012F;
    return document().edit(Create{"", {def}}).front();
  }

  /// A chain of short rods, the first and last of which reach the ends.
  Thing rope(const Spot& first, const Spot& second) {
    const Spot a = clear_of_body(world(), first, second.point);
    const Spot b = clear_of_body(world(), second, first.point);
    const double length = glm::distance(a.point, b.point);
    if (length < 0.1) throw Error("The ends are too close for a rope");
    const auto rods = static_cast<std::uint32_t>(std::clamp(length / 0.12, 4.0, 40.0));
    const glm::dvec3 piece = (b.point - a.point) / static_cast<double>(rods);
    const AggregateDef def{.type = AggregateType::Rope,
                           .position = a.point + piece,
                           .rotation = glm::quat(glm::vec3(1, 0, 0), glm::normalize(glm::vec3(piece))),
                           .size = static_cast<float>(length * (rods - 2) / rods),
                           .mass = rounded(std::max(0.2 * length, load_between(world(), a, b) / 20.0)),
                           .count = rods - 2,
                           .pinned = false};
    const std::array ends{hook_at(a), hook_at(b)};
    const Thing made = document().edit(Create{"", {def}}).front();
    const std::vector<ParticleId> particles = world().get(std::get<AggregateId>(made)).particles;
    Create ties;
    for (const int end : {0, 1}) {
      const ParticleId particle = end == 0 ? particles.front() : particles.back();
      LinkDef tie = link_between(world(), LinkType::Rod, ends.at(end), (end == 0 ? a : b).point, particle, {});
      tie.radius = 0.9F * world().get(particle).radius;
      tie.collide_connected = false;
      ties.definitions.emplace_back(tie);
    }
    document().edit(ties);
    return made;
  }

  /// It sits at the end that cannot move, or else half-way. A hinge turns in the plane that is being looked at.
  Thing joint(const Spot& first, const Spot& second) {
    if (first.on<ParticleId>() != nullptr || second.on<ParticleId>() != nullptr) {
      throw Error("A joint holds bodies. For a particle, use a rod");
    }
    const Spot& moving = is_free(world(), first) ? first : second;
    const Spot& other = is_free(world(), first) ? second : first;
    constexpr std::array kTypes{JointType::Hinge, JointType::Ball, JointType::Slider, JointType::Weld};
    JointDef def{.type = kTypes.at(static_cast<int>(kind_) - static_cast<int>(Kind::Hinge)),
                 .a = *moving.on<BodyId>(),
                 .b = other.target ? *other.on<BodyId>() : BodyId{},
                 .anchor = is_free(world(), other) ? (first.point + second.point) / 2.0 : other.point,
                 .axis = kind_ == Kind::Hinge ? facing_axis(world(), view()) : glm::vec3(second.point - first.point)};
    def.collide_connected = def.b && is_floor(world().get(def.b));
    return document().edit(Create{"", {def}}).front();
  }

  Kind kind_ = Kind::Spring;
  float pull_ = 0;
  std::optional<Spot> first_;
  std::optional<View> first_view_;  ///< from which a first point in the air was clicked
  bool dragged_ = false;            ///< the first end was set by the press, and a release elsewhere sets the second
  glm::vec2 pressed_at_{0};
};

}  // namespace

std::unique_ptr<Tool> make_connect_tool(Workspace& workspace) { return std::make_unique<ConnectTool>(workspace); }

}  // namespace mulli::app
