#include "document/edit/connections.hpp"
#include "tools/support/link_building.hpp"
#include "tools/toolbox.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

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
    if (last_) draw_span(last_->point, spot.point, marks);
    draw_spot(spot, marks);
  }

 private:
  void forget_gone() {
    if (last_ && !exists(world(), *last_)) last_.reset();
  }

  /// A point on a floor or on terrain is a new particle that stands on it.
  [[nodiscard]] Spot spot_under(const Cursor& cursor) const {
    const glm::dvec3 through = last_ ? last_->point : workspace.camera.target;
    const auto on_ground = [&](const Spot& spot) {
      if (spot.on<BodyId>() == nullptr) return false;
      const BodyDef body = world().get(*spot.on<BodyId>());
      return is_floor(body) || is_one_of<Mesh>(body.shape);
    };
    Spot spot = spot_at(world(), view(), cursor.pixel, through);
    if (on_ground(spot)) spot = spot_over_ground(world(), view(), cursor.pixel, through);
    if (on_ground(spot) || spot.on<ClothPoint>() != nullptr)
      return {spot.point + glm::dvec3(kPointRadius * spot.normal)};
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

std::unique_ptr<Tool> make_sketch_tool(Workspace& workspace) { return std::make_unique<SketchTool>(workspace); }

}  // namespace mulli::app
