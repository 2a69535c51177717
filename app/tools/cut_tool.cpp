#include "document/edit/connections.hpp"
#include "tools/support/carving.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

class CutTool : public Tool {
 public:
  explicit CutTool(Workspace& space)
      : Tool(space, {"Cut", "\uf0c4", "Drag across cloth, ropes, links and bodies to cut them"}) {}

  std::vector<Field> options() override {
    return {{"bodies", &slices_, "", {}, "Slices the bodies that the line between the stroke's ends crosses whole"}};
  }

  bool press(const Cursor& cursor) override {
    stroke_ = {cursor.pixel};
    return true;
  }

  void drag(const Cursor& cursor) override {
    if (cursor.pixel == stroke_.back()) return;
    const CutSegment segment{view(), stroke_.back(), cursor.pixel};
    stroke_.push_back(cursor.pixel);
    Cut cut;
    for (const LinkId id : world().all<LinkId>()) {
      const std::vector<glm::dvec3> path = world().points(id);
      const auto is_crossed = [&](const glm::dvec3& a, const glm::dvec3& b) { return segment.crosses(a, b); };
      if (std::ranges::adjacent_find(path, is_crossed) != path.end()) cut.links.push_back(id);
    }
    for (const ClothId id : world().all<ClothId>()) {
      if (std::vector<glm::ivec2> cells = cells_under(segment, id); !cells.empty())
        cut.tears.push_back({id, std::move(cells)});
    }
    if (!cut.links.empty() || !cut.tears.empty()) document().interact(cut);
  }

  void release(const Cursor& /*cursor*/) override {
    const std::vector<glm::vec2> stroke = std::exchange(stroke_, {});
    if (slices_ && stroke.size() > 1 && stroke.front() != stroke.back()) slice_along(stroke.front(), stroke.back());
  }

  bool cancel() override { return !std::exchange(stroke_, {}).empty(); }

  void draw(const Cursor* /*cursor*/, Annotations& annotations) override {
    if (stroke_.size() > 1) annotations.paths.push_back({stroke_, palette::kContactDeep});
    if (stroke_.size() > 1 && slices_) annotations.paths.push_back({{stroke_.front(), stroke_.back()}, kToolColor, 1});
  }

 private:
  /// One segment of the stroke on screen. It cuts at any depth.
  struct CutSegment {
    View view;
    glm::vec2 from, to;

    [[nodiscard]] bool crosses(const glm::dvec3& first, const glm::dvec3& second) const {
      const auto side = [](const glm::vec2& p, const glm::vec2& q, const glm::vec2& r) {
        return (q.x - p.x) * (r.y - p.y) > (q.y - p.y) * (r.x - p.x);
      };
      const auto a = view.project(first);
      const auto b = view.project(second);
      return a && b && side(from, to, *a) != side(from, to, *b) && side(*a, *b, from) != side(*a, *b, to);
    }
  };

  /// Returns the bodies that are under a line on screen, but under neither of its ends.
  [[nodiscard]] std::set<BodyId> bodies_across(const glm::vec2& from, const glm::vec2& to) const {
    const auto each_under = [&](const glm::vec2& pixel, const std::function<void(BodyId)>& use) {
      for (const CastHit& hit : world().cast_ray_all(view().ray(pixel))) {
        if (const BodyId* body = std::get_if<BodyId>(&hit.target)) use(*body);
      }
    };
    std::set<BodyId> bodies;
    const int samples = 1 + static_cast<int>(glm::distance(from, to) / 2);
    for (int i = 1; i < samples; ++i)
      each_under(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(samples)),
                 [&](BodyId id) { bodies.insert(id); });
    for (const glm::vec2& end : {from, to}) each_under(end, [&](BodyId id) { bodies.erase(id); });
    std::erase_if(bodies,
                  [&](BodyId id) { return is_floor(world().get(id)) || document().unselectable().contains(id); });
    return bodies;
  }

  void slice_along(const glm::vec2& from, const glm::vec2& to) {
    const glm::dvec3 start = view().unproject(from, view().target_depth());
    const glm::vec3 along(view().unproject(to, view().target_depth()) - start);
    const glm::vec3 normal = glm::normalize(glm::cross(along, view().ray(from).direction));
    const std::set<BodyId> bodies = bodies_across(from, to);
    document().edit_group("slice", [&] {
      for (const BodyId body : bodies) slice(document(), body, start, normal);
    });
  }

  /// Returns the untorn cells of a cloth that the segment crosses.
  [[nodiscard]] std::vector<glm::ivec2> cells_under(const CutSegment& segment, ClothId id) const {
    const std::vector<glm::dvec3> points = world().points(id);
    const auto columns = static_cast<std::uint32_t>(world().get(id).resolution.x);
    std::vector<glm::ivec2> cells;
    for (const glm::uvec3& triangle : world().triangles(id)) {
      const std::uint32_t corner = std::min({triangle.x, triangle.y, triangle.z});
      for (int edge = 0; edge < 3; ++edge) {
        if (segment.crosses(points[triangle[edge]], points[triangle[(edge + 1) % 3]]))
          cells.emplace_back(corner % columns, corner / columns);
      }
    }
    return cells;
  }

  std::vector<glm::vec2> stroke_;
  bool slices_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_cut_tool(Workspace& workspace) { return std::make_unique<CutTool>(workspace); }

}  // namespace mulli::app
