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
    const PickPoint picked = point_under(cursor);
    if (last_ && picked.target == last_->target) return last_.reset();
    document().edit_group("sketch", [&] {
      const LinkEnd end = end_at(document(), picked, {.mass = mass_, .radius = kPointRadius});
      if (last_) add_link(end_at(document(), *last_, {}), end, picked.point);
      last_ = {picked.point, picked.normal, std::visit([](auto id) { return Target(id); }, end)};
      std::set<Thing> frame = connected_component(world(), all_connections(world()), {thing_of(end)});
      std::erase_if(frame, [](const Thing& thing) { return !std::holds_alternative<ParticleId>(thing); });
      document().select(std::move(frame));
    });
  }

  bool cancel() override { return std::exchange(last_, std::nullopt).has_value(); }
  [[nodiscard]] bool pauses_time() const override { return last_.has_value(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    forget_gone();
    if (cursor == nullptr) return;
    const PickPoint picked = point_under(*cursor);
    if (last_) draw_span(last_->point, picked.point, annotations);
    draw_pick_point(picked, annotations);
  }

 private:
  void forget_gone() {
    if (last_ && !exists(world(), *last_)) last_.reset();
  }

  /// Returns the point under the cursor. On a floor or terrain, it is raised so that a new particle there rests on the
  /// surface.
  [[nodiscard]] PickPoint point_under(const Cursor& cursor) const {
    const glm::dvec3 through = last_ ? last_->point : workspace.camera.target;
    const auto on_ground = [&](const PickPoint& picked) {
      if (picked.on<BodyId>() == nullptr) return false;
      const BodyDef body = world().get(*picked.on<BodyId>());
      return is_floor(body) || is_one_of<Mesh, HeightField>(body.shape);
    };
    PickPoint picked = pick_point(document(), view(), cursor.pixel, through);
    if (on_ground(picked)) picked = pick_point_over_ground(document(), view(), cursor.pixel, through);
    if (on_ground(picked) || picked.on<ClothPoint>() != nullptr)
      return {picked.point + glm::dvec3(kPointRadius * picked.normal)};
    if (picked.target) return picked;
    const Bounds ball{picked.point - double{kPointRadius}, picked.point + double{kPointRadius}};
    const glm::dvec3 up(0, 2 * kPointRadius, 0);
    return {picked.point + up + above_floors(world(), {ball.min + up, ball.max + up}, -up)};
  }

  void add_link(const LinkEnd& from, const LinkEnd& to, const glm::dvec3& point) {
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
  std::optional<PickPoint> last_;
};

}  // namespace

std::unique_ptr<Tool> make_sketch_tool(Workspace& workspace) { return std::make_unique<SketchTool>(workspace); }

}  // namespace mulli::app
