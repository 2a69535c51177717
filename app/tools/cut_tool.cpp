#include "document/edit/connections.hpp"
#include "tools/support/carving.hpp"
#include "tools/support/link_building.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

class CutTool : public Tool {
 public:
  explicit CutTool(Workspace& space)
      : Tool(space, {"Cut", "\uf0c4", "Drag across cloth, hair, ropes, links and bodies to cut them"}) {}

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
    for (const HairId id : world().all<HairId>()) {
      if (std::vector<float> remaining = trimmed_by(segment, id); !remaining.empty())
        cut.trims.push_back({id, std::move(remaining)});
    }
    if (!cut.links.empty() || !cut.tears.empty() || !cut.trims.empty()) document().interact(cut);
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

    /// Returns how far along a line that it crosses it does so, from 0 to 1.
    [[nodiscard]] float share_of(const glm::dvec3& first, const glm::dvec3& second) const {
      const auto height = [&](const glm::dvec3& point) {
        return glm::determinant(glm::mat2(to - from, view.project(point).value() - from));
      };
      const float rise = height(second) - height(first);
      return rise == 0 ? 0 : std::clamp(-height(first) / rise, 0.0F, 1.0F);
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
    const ClothDef def = world().get(id);
    const bool is_mesh = !def.triangles.empty();
    const std::vector<glm::uvec3> triangles = is_mesh ? def.triangles : world().triangles(id);
    std::vector<glm::ivec2> cells;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
      const glm::uvec3& at = triangles[index];
      const auto crosses = [&](std::uint32_t a, std::uint32_t b) { return segment.crosses(points[a], points[b]); };
      if (!crosses(at.x, at.y) && !crosses(at.y, at.z) && !crosses(at.z, at.x)) continue;
      const auto place = [&](std::uint32_t point) { return grid_point(def, {id, point}); };
      const glm::ivec2 cell =
          is_mesh ? glm::ivec2(index, 0) : glm::min(place(at.x), glm::min(place(at.y), place(at.z)));
      if (std::ranges::count(def.torn, cell) == 0) cells.push_back(cell);
    }
    return cells;
  }

  /// Returns what is left of each strand of a hair, or nothing if the segment shortens none.
  [[nodiscard]] std::vector<float> trimmed_by(const CutSegment& segment, HairId id) const {
    constexpr float kStubble = 0.02F;  // the least share of a strand that the engine accepts
    const std::vector<glm::dvec3> points = world().points(id);
    HairDef def = world().get(id);
    def.remaining.resize(def.strands, 1);
    std::vector<float> remaining = def.remaining;
    const auto is_crossed = [&](const glm::dvec3& a, const glm::dvec3& b) { return segment.crosses(a, b); };
    for (std::size_t index = 0; index < remaining.size(); ++index) {
      const auto strand = std::span(points).subspan(index * def.resolution, def.resolution);
      const auto crossed = std::ranges::adjacent_find(strand, is_crossed);
      if (crossed == strand.end()) continue;
      const float along = static_cast<float>(crossed - strand.begin()) + segment.share_of(crossed[0], crossed[1]);
      remaining[index] = std::max(remaining[index] * along / static_cast<float>(def.resolution - 1), kStubble);
    }
    return remaining == def.remaining ? std::vector<float>() : remaining;
  }

  std::vector<glm::vec2> stroke_;
  bool slices_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_cut_tool(Workspace& workspace) { return std::make_unique<CutTool>(workspace); }

}  // namespace mulli::app
