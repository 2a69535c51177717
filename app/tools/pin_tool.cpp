#include "document/edit/connections.hpp"
#include "tools/support/link_building.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

class PinTool : public Tool {
 public:
  explicit PinTool(Workspace& space) : Tool(space, {"Pin", "\uf08d", "Hold a point where it is, or let it go"}) {}

  [[nodiscard]] std::string hint() const override {
    return "Click a point of a cloth, a particle or a body to pin it, and again to let it go. "
           "Cloth is pinned to a body that it touches.";
  }

  void click(const Cursor& cursor) override {
    const PickPoint picked = point_under(cursor);
    if (const auto* particle = picked.on<ParticleId>()) {
      const bool pinned = world().get(*particle).pinned;
      document().edit(SetFields{pinned ? "unpin" : "pin", {{*particle, "pinned", !pinned}}});
    } else if (const auto* point = picked.on<ClothPoint>()) {
      toggle(*point);
    } else if (const auto* body = picked.on<BodyId>(); body != nullptr && !is_floor(world().get(*body))) {
      toggle(*body, picked.point);
    }
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (cursor == nullptr) return;
    const PickPoint picked = point_under(*cursor);
    const BodyId* body = picked.on<BodyId>();
    if (picked.target && (body == nullptr || !is_floor(world().get(*body)))) draw_pick_point(picked, annotations);
  }

 private:
  /// Returns the point to pin. A cloth's edge is thin and often lies just behind its rail, so a nearby cloth point has
  /// priority, and a pinned one has priority over other points.
  [[nodiscard]] PickPoint point_under(const Cursor& cursor) const {
    const View seen = view();
    PickPoint picked = pick_point(document(), seen, cursor.pixel, workspace.camera.target);
    const float farthest = picked.target ? seen.depth(picked.point) + 0.3F : kUnlimited;
    float least = 14;  // pixels
    for (const ClothId id : world().all<ClothId>()) {
      const ClothDef cloth = world().get(id);
      const std::vector<glm::dvec3> points = world().points(id);
      for (std::uint32_t index = 0; index < points.size(); ++index) {
        const auto pixel = seen.project(points[index]);
        if (!pixel || glm::distance(*pixel, cursor.pixel) > 14 || seen.depth(points[index]) > farthest) continue;
        const float pixels =
            glm::distance(*pixel, cursor.pixel) - (is_held(cloth, grid_point(cloth, {id, index})) ? 5.0F : 0);
        if (pixels < least)
          std::tie(picked, least) = std::pair(PickPoint{points[index], {}, ClothPoint{id, index}}, pixels);
      }
    }
    return picked;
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
    unpin(cloth, place);
    if (!held) cloth.pins.push_back(place);
    document().edit(
        SetFields{held ? "unpin" : "pin", {{point.cloth, "pins", cloth.pins}, {point.cloth, "clips", cloth.clips}}});
  }

  /// Pins a body with a ball joint to the world, or removes such a joint near the point.
  void toggle(BodyId body, const glm::dvec3& point) {
    const double reach = 12 * view().pixel_size(view().depth(point));
    for (const JointId id : world().all<JointId>()) {
      const JointDef joint = world().get(id);
      if (joint.a != body || joint.b || glm::distance(joint.anchor, point) > reach) continue;
      return document().edit_group("unpin", [&] { document().edit(Remove{{id}}); });
    }
    if (is_fixed(world(), body)) throw Error("That is fixed already. Its context menu frees it");
    document().edit(Create{"pin", {JointDef{.a = body, .anchor = point}}});
  }
};

}  // namespace

std::unique_ptr<Tool> make_pin_tool(Workspace& workspace) { return std::make_unique<PinTool>(workspace); }

}  // namespace mulli::app
