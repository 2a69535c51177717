// The tools that tie points to each other and to the world.
#include "document/ties.hpp"
#include "tools/spots.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kPointRadius = 0.06F;  ///< m

bool exists(const World& world, const Spot& spot) { return !spot.target || contains(world, owner(*spot.target)); }

bool is_free(const World& world, const Spot& spot) { return spot.target && !is_fixed(world, owner(*spot.target)); }

/// What a tie between two spots has to move, kg.
float load_between(const World& world, const Spot& a, const Spot& b) {
  float inverse = 0;
  for (const Spot* spot : {&a, &b}) inverse += is_free(world, *spot) ? 1 / world.mass(spot->target.value()) : 0;
  return inverse > 0 ? 1 / inverse : 1;
}

glm::ivec2 grid_point(const ClothDef& cloth, ClothPoint point) {
  return {point.index % cloth.resolution.x, point.index / cloth.resolution.x};
}

void clip(Document& document, ClothPoint point, BodyId body, const glm::dvec3& where) {
  ClothDef cloth = document.world().get(point.cloth);
  const glm::ivec2 place = grid_point(cloth, point);
  std::erase(cloth.pins, place);
  std::erase_if(cloth.clips, [&](const ClothClip& old) { return old.point == place; });
  cloth.clips.push_back({place, body, anchor_at(document.world(), body, where)});
  document.edit(SetFields{"clip", {{point.cloth, "pins", cloth.pins}, {point.cloth, "clips", cloth.clips}}});
}

/// The particle or body at a spot. One in the air gets a new particle.
LinkEnd end_at(Document& document, const Spot& spot, const ParticleDef& in_air) {
  if (const auto* body = spot.on<BodyId>()) return *body;
  if (const auto* particle = spot.on<ParticleId>()) return *particle;
  ParticleDef def = in_air;
  def.position = spot.point;
  return std::get<ParticleId>(document.edit(Create{"add particle", {def}}).front());
}

LinkDef link_between(const World& world, LinkType type, const LinkEnd& a, const glm::dvec3& from, const LinkEnd& b,
                     const glm::dvec3& to) {
  return {.type = type, .a = a, .b = b, .anchor_a = anchor_at(world, a, from), .anchor_b = anchor_at(world, b, to)};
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

void draw_spot(const Spot& spot, Marks& marks) {
  marks.dot(spot.point, spot.target ? kHotColor : kToolColor, spot.target ? 4.5F : 6, spot.target ? 16 : 4);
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
    if (first_) {
      const glm::dvec3 from = in_plane_of(*first_, spot).point;
      marks.line({from, spot.point}, kToolColor);
      marks.label((from + spot.point) / 2.0, with_unit(snapped(glm::distance(from, spot.point), 0.01), " m"));
    }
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

class PinTool : public Tool {
 public:
  explicit PinTool(Workspace& space) : Tool(space, {"Pin", "\uf08d", "Hold a point where it is, or let it go"}) {}

  [[nodiscard]] std::string hint() const override {
    return "Click a point of a cloth, a particle or a body to pin it, and again to let it go. Cloth is pinned to a "
           "body "
           "that it touches.";
  }

  void click(const Cursor& cursor) override {
    const Spot spot = spot_under(cursor);
    if (const auto* particle = spot.on<ParticleId>()) {
      const bool pinned = world().get(*particle).pinned;
      document().edit(SetFields{pinned ? "unpin" : "pin", {{*particle, "pinned", !pinned}}});
    } else if (const auto* point = spot.on<ClothPoint>()) {
      toggle(*point);
    } else if (const auto* body = spot.on<BodyId>(); body != nullptr && !is_floor(world().get(*body))) {
      toggle(*body, spot.point);
    }
  }

  void draw(const Cursor* cursor, Marks& marks) override {
    if (cursor == nullptr) return;
    const Spot spot = spot_under(*cursor);
    const BodyId* body = spot.on<BodyId>();
    if (spot.target && (body == nullptr || !is_floor(world().get(*body)))) draw_spot(spot, marks);
  }

 private:
  /// The edge of a cloth is thin, and is often just under the rod that it is meant for. So the nearest point of a cloth
  /// comes first, and one that is held before any other.
  [[nodiscard]] Spot spot_under(const Cursor& cursor) const {
    const View seen = view();
    Spot spot = spot_at(world(), seen, cursor.pixel, workspace.camera.target);
    const float farthest = spot.target ? seen.depth(spot.point) + 0.3F : kUnlimited;
    float least = 14;  // pixels
    for (const ClothId id : world().all<ClothId>()) {
      const ClothDef cloth = world().get(id);
      const std::vector<glm::dvec3> points = world().points(id);
      for (std::uint32_t index = 0; index < points.size(); ++index) {
        const auto pixel = seen.project(points[index]);
        if (!pixel || glm::distance(*pixel, cursor.pixel) > 14 || seen.depth(points[index]) > farthest) continue;
        const float pixels =
            glm::distance(*pixel, cursor.pixel) - (is_held(cloth, grid_point(cloth, {id, index})) ? 5.0F : 0);
        if (pixels < least) std::tie(spot, least) = std::pair(Spot{points[index], {}, ClothPoint{id, index}}, pixels);
      }
    }
    return spot;
  }

  static bool is_held(const ClothDef& cloth, const glm::ivec2& place) {
    return std::ranges::count(cloth.pins, place) > 0 || std::ranges::count(cloth.clips, place, &ClothClip::point) > 0;
  }

  void toggle(ClothPoint point) {
    constexpr float kClipReach = 0.15F;  // m
    ClothDef cloth = world().get(point.cloth);
    const glm::ivec2 place = grid_point(cloth, point);
    const bool held = is_held(cloth, place);
    for (const Target& near : world().overlap(Sphere{kClipReach}, world().position(point), kNoRotation)) {
      const BodyId* body = std::get_if<BodyId>(&near);
      if (!held && body != nullptr && !is_floor(world().get(*body)))
        return clip(document(), point, *body, world().position(point));
    }
    std::erase(cloth.pins, place);
    std::erase_if(cloth.clips, [&](const ClothClip& old) { return old.point == place; });
    if (!held) cloth.pins.push_back(place);
    document().edit(
        SetFields{held ? "unpin" : "pin", {{point.cloth, "pins", cloth.pins}, {point.cloth, "clips", cloth.clips}}});
  }

  /// A body is pinned by a ball joint to the world.
  void toggle(BodyId body, const glm::dvec3& point) {
    const double reach = 12 * view().pixel_size(view().depth(point));
    for (const JointId id : world().all<JointId>()) {
      const JointDef joint = world().get(id);
      if (joint.a != body || joint.b || glm::distance(joint.anchor, point) > reach) continue;
      return document().edit_together("unpin", [&] { document().edit(Remove{{id}}); });
    }
    if (is_fixed(world(), body)) throw Error("That is fixed already. Its context menu frees it");
    document().edit(Create{"pin", {JointDef{.a = body, .anchor = point}}});
  }
};

class SketchTool : public Tool {
 public:
  explicit SketchTool(Workspace& space)
      : Tool(space, {"Sketch", "\uf040", "Draw a frame of particles and links, point by point"}) {}

  [[nodiscard]] std::string hint() const override {
    return last_ ? "Click the next point, or one that is there. Brace makes the frame stiff. Esc or a right click ends "
                   "the line."
                 : "Click to put a point, or to go on from one that is there.";
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 2> kLinks{"rods", "springs"};
    return {choice("links", springs_, kLinks), {"mass", &mass_, "kg", {0.05F, 50}, "Of each new point"}};
  }

  [[nodiscard]] std::vector<const char*> commands() const override { return {"Brace"}; }

  void click(const Cursor& cursor) override {
    forget_gone();
    const Spot spot = spot_under(cursor);
    if (last_ && spot.target == last_->target) return last_.reset();
    document().edit_together("sketch", [&] {
      const LinkEnd end = end_at(document(), spot, {.mass = mass_, .radius = kPointRadius});
      if (last_) tie(end_at(document(), *last_, {}), end, spot.point);
      last_ = {spot.point, spot.normal, std::visit([](auto id) { return Target(id); }, end)};
      std::set<Thing> frame = assembly(world(), all_ties(world()), {thing_of(end)});
      std::erase_if(frame, [](const Thing& thing) { return !std::holds_alternative<ParticleId>(thing); });
      document().select(std::move(frame));
    });
  }

  bool cancel() override { return std::exchange(last_, std::nullopt).has_value(); }
  [[nodiscard]] bool holds_time() const override { return last_.has_value(); }

  void draw(const Cursor* cursor, Marks& marks) override {
    forget_gone();
    if (cursor == nullptr) return;
    const Spot spot = spot_under(*cursor);
    if (last_) {
      marks.line({last_->point, spot.point}, kToolColor);
      marks.label((last_->point + spot.point) / 2.0,
                  with_unit(snapped(glm::distance(last_->point, spot.point), 0.01), " m"));
    }
    draw_spot(spot, marks);
  }

 private:
  void forget_gone() {
    if (last_ && !exists(world(), *last_)) last_.reset();
  }

  /// A point on the floor is a new particle that stands on it.
  [[nodiscard]] Spot spot_under(const Cursor& cursor) const {
    Spot spot = spot_at(world(), view(), cursor.pixel, last_ ? last_->point : workspace.camera.target);
    const BodyId* body = spot.on<BodyId>();
    const bool on_floor = body != nullptr && is_floor(world().get(*body));
    if (on_floor || spot.on<ClothPoint>() != nullptr) return {spot.point + glm::dvec3(kPointRadius * spot.normal)};
    if (spot.target) return spot;
    const Bounds ball{spot.point - double{kPointRadius}, spot.point + double{kPointRadius}};
    const glm::dvec3 up(0, 2 * kPointRadius, 0);
    return {spot.point + up + above_floors(world(), {ball.min + up, ball.max + up}, -up)};
  }

  void tie(const LinkEnd& from, const LinkEnd& to, const glm::dvec3& point) {
    for (const LinkId id : world().all<LinkId>()) {
      const LinkDef link = world().get(id);
      if (std::minmax(link.a, link.b) == std::minmax(from, to)) return;
    }
    LinkDef def =
        link_between(world(), springs_ != 0 ? LinkType::Spring : LinkType::Rod, from, last_.value().point, to, point);
    if (springs_ != 0) std::tie(def.stiffness, def.damping) = std::pair(rounded(600 * mass_), rounded(2 * mass_));
    def.collide = std::holds_alternative<ParticleId>(from) && std::holds_alternative<ParticleId>(to);
    document().edit(Create{"", {def}});
  }

  std::uint8_t springs_ = 0;
  float mass_ = 1;
  std::optional<Spot> last_;
};

}  // namespace

std::unique_ptr<Tool> make_connect_tool(Workspace& workspace) { return std::make_unique<ConnectTool>(workspace); }
std::unique_ptr<Tool> make_pin_tool(Workspace& workspace) { return std::make_unique<PinTool>(workspace); }
std::unique_ptr<Tool> make_sketch_tool(Workspace& workspace) { return std::make_unique<SketchTool>(workspace); }

}  // namespace mulli::app
