#include "document/edit/connections.hpp"
#include "tools/machines/coupling.hpp"
#include "tools/machines/threading.hpp"
#include "tools/support/rope_laying.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

bool is_free(const World& world, const PickPoint& picked) {
  return picked.target && !is_fixed(world, owner(*picked.target));
}

/// Returns the reduced mass of the two ends of a connection, kg, or 1 if neither can move.
float load_between(const World& world, const PickPoint& a, const PickPoint& b) {
  float inverse = 0;
  for (const PickPoint* picked : {&a, &b})
    inverse += is_free(world, *picked) ? 1 / world.mass(picked->target.value()) : 0;
  return inverse > 0 ? 1 / inverse : 1;
}

class ConnectTool : public Tool {
 public:
  explicit ConnectTool(Workspace& space)
      : Tool(space,
             {"Connect", "\uf0c1", "Connect two points with a spring, a rod, a cable, a rope, a joint or a belt"}) {}

  [[nodiscard]] std::string hint() const override {
    if (kind_ == Kind::Belt)
      return "Click two wheels for a belt or a bevel pair, or a wheel and a sliding body for a rack.";
    if (kind_ == Kind::Cable && first_)
      return "Click each pulley, Ctrl+click each eyelet, and then click the other end.";
    if (kind_ == Kind::Rope && first_) return "Ctrl+click what it is laid over, and then click the other end.";
    return first_ ? "Click the other end. Esc gives up."
                  : "Click one end, on a thing or in the air, and then the other. An end in the air stays there.";
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 9> kKinds{"spring", "rod",    "cable", "rope", "hinge",
                                                            "ball",   "slider", "weld",  "belt"};
    std::vector<Field> all{choice("kind", kind_, kKinds)};
    if (kind_ == Kind::Spring)
      all.push_back({"pull", &pull_, "", {0, 0.9F}, "The share of its length by which it starts stretched"});
    if (kind_ == Kind::Cable) all.push_back({"winch", &winch_, "", {}, "The arrow keys reel it in at its first end"});
    return all;
  }

  bool press(const Cursor& cursor) override {
    const PickPoint picked = point_under(cursor);
    dragged_ = !first_ && is_free(world(), picked);
    if (dragged_) first_ = picked;
    pressed_at_ = cursor.pixel;
    return dragged_;
  }

  void drag(const Cursor& cursor) override {
    if (kind_ == Kind::Rope && glm::distance(cursor.pixel, stroke_.empty() ? pressed_at_ : stroke_.back()) > 12)
      stroke_.push_back(cursor.pixel);
  }

  void release(const Cursor& cursor) override {
    if (cursor.pixel != pressed_at_) lead_to(cursor);
    stroke_.clear();
  }

  void click(const Cursor& cursor) override {
    if (std::exchange(dragged_, false)) return;
    if (first_) return lead_to(cursor);
    first_ = point_under(cursor);
    first_view_ = view();
  }

  bool cancel() override {
    guides_.clear();
    stroke_.clear();
    return std::exchange(first_, std::nullopt).has_value();
  }

  [[nodiscard]] bool pauses_time() const override { return first_.has_value(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (!is_intact()) cancel();
    if (first_) draw_pick_point(*first_, annotations);
    PickPoint last = first_.value_or(PickPoint{});
    for (const PickPoint& guide : guides_) {
      draw_pick_point(guide, annotations);
      annotations.line({std::exchange(last, guide).point, guide.point}, kToolColor);
    }
    if (stroke_.size() > 1) annotations.paths.push_back({stroke_, kToolColor, 1});
    if (cursor == nullptr) return;
    const PickPoint picked = point_under(*cursor);
    if (first_) draw_span((guides_.empty() ? in_plane_of(last, picked) : last).point, picked.point, annotations);
    draw_pick_point(picked, annotations);
  }

 private:
  enum class Kind : std::uint8_t { Spring, Rod, Cable, Rope, Hinge, Ball, Slider, Weld, Belt };

  /// Returns the point under the cursor. It snaps to a body's centre of mass if that is within 9 pixels.
  [[nodiscard]] PickPoint point_under(const Cursor& cursor) const {
    const glm::dvec3 through = !guides_.empty() ? guides_.back().point
                               : first_         ? first_->point
                                                : workspace.camera.target;
    PickPoint picked = pick_point(document(), view(), cursor.pixel, through);
    const BodyId* body = picked.on<BodyId>();
    if (body == nullptr || is_floor(world().get(*body))) return picked;
    const std::optional<glm::vec2> middle = view().project(world().position(*body));
    if (middle && glm::distance(*middle, cursor.pixel) < 9) picked.point = world().position(*body);
    return picked;
  }

  /// A first point in empty space has no depth of its own, so this moves it to the depth of the second point.
  [[nodiscard]] PickPoint in_plane_of(PickPoint first, const PickPoint& second) const {
    const auto pixel = !first.target && first_view_ ? first_view_->project(first.point) : std::nullopt;
    if (pixel) first.point = on_plane(*first_view_, *pixel, second.point, first.normal).value_or(first.point);
    return first;
  }

  [[nodiscard]] bool is_intact() const {
    const auto is_there = [&](const PickPoint& picked) { return exists(world(), picked); };
    return first_ && is_there(*first_) && std::ranges::all_of(guides_, is_there);
  }

  /// Takes a point after the first. A cable goes on from a pulley or an eyelet, and a rope from what it is laid over.
  /// Anything else ends there.
  void lead_to(const Cursor& cursor) {
    PickPoint picked = point_under(cursor);
    if (!is_intact()) return;
    const bool wraps = is_on_pulley(world(), picked);
    if (wraps && kind_ == Kind::Cable) picked.point = world().position(*picked.on<BodyId>());
    if (guides_.empty()) first_ = in_plane_of(first_.value(), picked);
    if ((kind_ == Kind::Cable && (wraps || cursor.extend)) || (kind_ == Kind::Rope && cursor.extend))
      return guides_.push_back(picked);
    const std::vector<glm::dvec3> route = rope_route(first_.value(), picked);
    const PickPoint first = std::exchange(first_, std::nullopt).value();
    const std::vector<PickPoint> guides = std::exchange(guides_, {});
    kind_ == Kind::Cable && !guides.empty() ? thread(first, guides, picked) : finish(first, route, picked);
  }

  void thread(const PickPoint& first, const std::vector<PickPoint>& guides, const PickPoint& last) {
    if (first.on<ClothPoint>() != nullptr || last.on<ClothPoint>() != nullptr)
      throw Error("A cable cannot end on a cloth");
    document().edit_group("add cable", [&] {
      document().select({link(first, last, guides_through(world(), first.point, guides, last.point))});
    });
  }

  void couple(const PickPoint& first, const PickPoint& second) {
    if (!first.target || !second.target) throw Error("Click on two bodies");
    const GearDef gear = coupling_of(world(), joints_to_couple(world(), {owner(*first.target), owner(*second.target)}));
    document().select({document().edit(Create{"add belt", {gear}}).front()});
  }

  void finish(const PickPoint& first, const std::vector<glm::dvec3>& route, const PickPoint& second) {
    if (kind_ == Kind::Belt) return couple(first, second);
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
    document().edit_group(label, [&] {
      const Thing made = kind_ < Kind::Rope ? link(first, second)
                         : kind_ == Kind::Rope
                             ? add_rope(document(), first, route, second, load_between(world(), first, second))
                             : joint(first, second);
      document().select({made});
    });
  }

  void hang(const PickPoint& cloth, const PickPoint& other) {
    const BodyId* body = other.on<BodyId>();
    if (body == nullptr) throw Error("A cloth is clipped to a body. To hold it in the air, use Pin");
    clip(document(), *cloth.on<ClothPoint>(), *body, other.point + glm::dvec3(0.02F * other.normal));
  }

  /// Adds a link. A spring's stiffness gives its load a natural frequency of 10 rad/s, with light damping.
  Thing link(const PickPoint& a, const PickPoint& b, const std::vector<CableGuide>& via = {}) {
    constexpr double kNaturalFrequency = 10;  // rad/s
    const float load = load_between(world(), a, b);
    const LinkEnd first = link_end_at(document(), a);
    LinkDef def =
        link_between(world(), static_cast<LinkType>(kind_), first, a.point, link_end_at(document(), b), b.point);
    if (kind_ == Kind::Spring) {
      def.stiffness = rounded(load * kNaturalFrequency * kNaturalFrequency);
      def.damping = rounded(0.05 * load * kNaturalFrequency);
      def.length = static_cast<float>(glm::distance(a.point, b.point)) * (1 - pull_);
    }
    if (kind_ == Kind::Cable) def.radius = 0.012F;
    def.via = via;
    const Thing made = document().edit(Create{"", {def}}).front();
    if (kind_ == Kind::Cable && winch_) add_winch(document(), std::get<LinkId>(made));
    return made;
  }

  /// Returns the points that a rope is led through: those over its guides, or else those of the stroke that was
  /// dragged, at depths between those of its ends.
  [[nodiscard]] std::vector<glm::dvec3> rope_route(const PickPoint& first, const PickPoint& last) const {
    std::vector<glm::dvec3> route;
    route.reserve(guides_.size() + stroke_.size());
    for (const PickPoint& guide : guides_) route.push_back(crest_of(world(), guide, first.point, last.point));
    const View seen = view();
    for (std::size_t i = 0; i < stroke_.size() && guides_.empty(); ++i) {
      const float share = static_cast<float>(i + 1) / static_cast<float>(stroke_.size() + 1);
      route.push_back(seen.unproject(stroke_[i], glm::mix(seen.depth(first.point), seen.depth(last.point), share)));
    }
    return route;
  }

  /// Adds a joint at the fixed end, or halfway if both ends can move. A hinge's axis points at the camera.
  Thing joint(const PickPoint& first, const PickPoint& second) {
    if (first.on<ParticleId>() != nullptr || second.on<ParticleId>() != nullptr) {
      throw Error("A joint holds bodies. For a particle, use a rod");
    }
    const PickPoint& moving = is_free(world(), first) ? first : second;
    const PickPoint& other = is_free(world(), first) ? second : first;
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
  bool winch_ = false;
  std::optional<PickPoint> first_;
  std::vector<PickPoint> guides_;   ///< what a cable or a rope has been led through or over so far
  std::vector<glm::vec2> stroke_;   ///< the pixels along which a rope is being dragged
  std::optional<View> first_view_;  ///< the view in which a first point in empty space was clicked
  bool dragged_ = false;            ///< set if the press placed the first end, so that the release places the second
  glm::vec2 pressed_at_{0};
};

}  // namespace

std::unique_ptr<Tool> make_connect_tool(Workspace& workspace) { return std::make_unique<ConnectTool>(workspace); }

}  // namespace mulli::app
