#include "document/edit/connections.hpp"
#include "tools/support/cloth_making.hpp"
#include "tools/support/drawn_shapes.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

class DrawTool : public Tool {
 public:
  explicit DrawTool(Workspace& space)
      : Tool(space,
             {"Draw", "\uf1fc", "Draw an outline for a solid or a cloth, or a path for a tube or a marble track"}) {}

  [[nodiscard]] std::string hint() const override {
    if (!line_.empty()) return "Click the next corner. A click on the first or the last one finishes.";
    if (kind_ == Kind::Spun)
      return "Drag round half of a cross-section, or click its corners. It is spun about its left edge.";
    return !is_path() ? "Drag round an outline, or click its corners."
                      : "Drag along a path, or click its corners. One that is drawn from above runs downhill.";
  }

  std::vector<Field> options() override {
    std::vector<Field> all{choice("kind", kind_, kKinds)};
    if (kind_ == Kind::Slab) all.push_back({"depth", &depth_, "m", {0.02F, 4}, "How far the outline is pulled"});
    if (is_path()) all.push_back({"radius", &radius_, "m", {0.02F, 1}, "Inside"});
    if (kind_ == Kind::Cloth) return all;
    all.push_back({"fixed", is_path() ? &path_fixed_ : &solid_fixed_, "", {}, "It stays where it is drawn"});
    return all;
  }

  bool press(const Cursor& cursor) override {
    if (line_.empty()) choose_plane();
    pressed_at_ = cursor.pixel;
    return true;
  }

  void drag(const Cursor& cursor) override {
    if (!std::exchange(freehand_, true)) extend(point_at(pressed_at_, false));
    extend(point_at(cursor.pixel, false));
  }

  void release(const Cursor& /*cursor*/) override {
    if (!std::exchange(freehand_, false)) return;
    line_ = is_path() ? simplified(line_, 4 * pixel_size())
                      : simplified(without_overrun(line_, 12 * pixel_size()), 1.5F * pixel_size());
    finish();
  }

  void click(const Cursor& cursor) override {
    const std::optional<glm::vec2> point = point_at(cursor.pixel, true);
    const bool ends = point && line_.size() > 1 && (is_near(*point, line_.front()) || is_near(*point, line_.back()));
    ends ? finish() : extend(point);
  }

  bool cancel() override {
    freehand_ = false;
    return !std::exchange(line_, {}).empty();
  }

  [[nodiscard]] bool pauses_time() const override { return !line_.empty(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (line_.empty()) choose_plane();
    std::vector<glm::vec2> shown = line_;
    const std::optional<glm::vec2> next = cursor != nullptr ? point_at(cursor->pixel, !freehand_) : std::nullopt;
    if (next) annotations.dot(in_world(shown.emplace_back(*next)), kToolColor);
    for (std::size_t i = 1; i < shown.size(); ++i)
      annotations.line({in_world(shown[i - 1]), in_world(shown[i])}, kToolColor);
    if (shown.size() < 3 || is_path()) return;
    annotations.line({in_world(shown.back()), in_world(shown.front())}, kToolColor, 1);
    const float left = std::ranges::min(shown, {}, &glm::vec2::x).x;
    const auto [low, high] = std::ranges::minmax(shown, {}, &glm::vec2::y);
    if (kind_ == Kind::Spun) annotations.line({in_world({left, low.y}), in_world({left, high.y})}, kHighlightColor, 1);
  }

 private:
  enum class Kind : std::uint8_t { Slab, Spun, Tube, Track, Cloth };
  static constexpr std::array<std::string_view, 5> kKinds{"slab", "spun", "tube", "track", "cloth"};

  [[nodiscard]] bool is_path() const { return kind_ == Kind::Tube || kind_ == Kind::Track; }
  [[nodiscard]] float pixel_size() const { return view().pixel_size(view().target_depth()); }
  [[nodiscard]] bool is_near(const glm::vec2& a, const glm::vec2& b) const {
    return glm::distance(a, b) < 9 * pixel_size();
  }
  [[nodiscard]] glm::vec3 normal() const { return axes_ * glm::vec3(0, 0, 1); }
  [[nodiscard]] glm::dvec3 in_world(const glm::vec2& point) const {
    return origin_ + glm::dvec3(axes_ * glm::vec3(point, 0));
  }

  /// The plane faces the eye, and goes through the camera's target.
  void choose_plane() {
    const glm::vec3 facing = facing_axis(world(), view());
    const glm::vec3 up = facing.y == 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -1);
    axes_ = glm::mat3(glm::cross(up, facing), up, facing);
    origin_ = workspace.camera.target;
    for (int axis = 0; axis < 3; ++axis) origin_[axis] = snapped(origin_[axis], snap_step(view()));
    if (world().settings().planar) origin_.z = 0;
  }

  [[nodiscard]] std::optional<glm::vec2> point_at(const glm::vec2& pixel, bool snaps) const {
    const std::optional<glm::dvec3> point = on_plane(view(), pixel, origin_, normal());
    if (!point) return std::nullopt;
    const glm::vec2 local(glm::vec3(*point - origin_) * axes_);
    const double step = snap_step(view());
    return snaps ? glm::vec2(snapped(local.x, step), snapped(local.y, step)) : local;
  }

  void extend(const std::optional<glm::vec2>& point) {
    if (point && (line_.empty() || glm::distance(*point, line_.back()) > 2 * pixel_size())) line_.push_back(*point);
  }

  /// Returns the path in the world's axes. One that is level sinks toward its end, so that a marble runs along it.
  [[nodiscard]] std::vector<glm::vec3> path_of(const std::vector<glm::vec2>& line) const {
    constexpr float kSlope = 0.1F;
    std::vector<glm::vec3> path;
    float drop = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (i > 0 && normal().y != 0) drop += kSlope * glm::distance(line[i - 1], line[i]);
      path.push_back(axes_ * glm::vec3(line[i], 0) - glm::vec3(0, drop, 0));
    }
    return path;
  }

  [[nodiscard]] Mesh mesh_from(const std::vector<glm::vec2>& line) const {
    if (is_path()) return (kind_ == Kind::Tube ? tube_along : track_along)(path_of(line), radius_);
    Mesh mesh = kind_ == Kind::Spun ? spun_from(line) : slab_from(line, kind_ == Kind::Slab ? depth_ : 0.01F);
    for (glm::vec3& vertex : mesh.vertices) vertex = axes_ * vertex;
    return mesh;
  }

  /// Returns the plane's origin, raised so that what lies within `bounds` of it is out of any floor.
  [[nodiscard]] glm::dvec3 raised_origin(const Bounds& bounds) const {
    const glm::dvec3 high = origin_ + glm::dvec3(0, 1000, 0);
    return high + above_floors(world(), {high + bounds.min, high + bounds.max}, origin_ - high);
  }

  /// The body has its origin at its middle.
  [[nodiscard]] BodyDef body_from(const std::vector<glm::vec2>& line) const {
    Mesh mesh = mesh_from(line);
    const Bounds bounds = bounds_of(mesh);
    for (glm::vec3& vertex : mesh.vertices) vertex -= glm::vec3(bounds.centre());
    return {.type = (is_path() ? path_fixed_ : solid_fixed_) ? BodyType::Static : BodyType::Dynamic,
            .position = raised_origin(bounds) + bounds.centre(),
            .density = 600,
            .glass = kind_ == Kind::Tube,
            .shared_shape = SharedShape(std::move(mesh))};
  }

  [[nodiscard]] ClothDef cloth_from(const std::vector<glm::vec2>& line) const {
    constexpr float kAboveFloor = 0.04F;  // m
    const glm::dvec3 origin = raised_origin(bounds_of(mesh_from(line)));
    ClothDef cloth = cloth_within(line, axes_);
    cloth.origin += origin + glm::dvec3(0, origin.y > origin_.y ? kAboveFloor : 0, 0);
    return cloth;
  }

  void finish() {
    const std::vector<glm::vec2> line = std::exchange(line_, {});
    const Definition def = kind_ == Kind::Cloth ? Definition(cloth_from(line)) : body_from(line);
    document().select({document().edit(Create{"draw", {def}}).front()});
  }

  Kind kind_ = Kind::Slab;
  float depth_ = 0.5F;   ///< m
  float radius_ = 0.2F;  ///< m
  bool solid_fixed_ = false;
  bool path_fixed_ = true;
  glm::dvec3 origin_{0};         ///< of the plane that is drawn on, m
  glm::mat3 axes_{1};            ///< of that plane: right, up and toward the eye
  std::vector<glm::vec2> line_;  ///< in that plane, m
  glm::vec2 pressed_at_{0};
  bool freehand_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_draw_tool(Workspace& workspace) { return std::make_unique<DrawTool>(workspace); }

}  // namespace mulli::app
