#include "tools/measure_tool.hpp"

#include "measure/number_format.hpp"
#include "tools/support/pick_point.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kReach = 10;  ///< the distance within which a point snaps to a centre of mass, in pixels

glm::dquat rotation_of(const World& world, const Target& target) {
  const BodyId* body = std::get_if<BodyId>(&target);
  return body != nullptr ? world.rotation(*body) : kNoRotation;
}

bool exists(const World& world, const Target& target) {
  const ClothPoint* point = std::get_if<ClothPoint>(&target);
  return contains(world, owner(target)) && (point == nullptr || point->index < world.points(point->cloth).size());
}

/// Returns a gauge's points in world space, or none if a thing that it is attached to is gone.
std::vector<glm::dvec3> points_of(const World& world, const Gauge& gauge) {
  std::vector<glm::dvec3> points;
  for (const auto& [place, on] : gauge) {
    if (on && !exists(world, *on)) return {};
    points.push_back(on ? world.position(*on) + rotation_of(world, *on) * place : place);
  }
  return points;
}

/// Draws a ruler, with ticks at the smallest power of ten that keeps them 5 pixels apart.
void annotate_ruler(const glm::dvec3& from, const glm::dvec3& to, Annotations& annotations) {
  const double length = glm::distance(from, to);
  const double pixel = annotations.view.pixel_size(annotations.view.depth((from + to) / 2.0));
  annotations.line({from, to}, kHighlightColor);
  if (pixel <= 0 || length == 0) return;
  const double spacing = std::pow(10.0, std::ceil(std::log10(std::max(5 * pixel, length / 300))));
  const glm::dvec3 side(unit_or_up(glm::cross(glm::vec3(to - from), annotations.view.forward())));
  for (int tick = 0; tick * spacing <= length; ++tick) {
    const glm::dvec3 at = glm::mix(from, to, tick * spacing / length);
    annotations.line({at, at + side * pixel * (tick % 5 == 0 ? 10.0 : 5.0)}, kHighlightColor, 1);
  }
}

void annotate_protractor(const std::vector<glm::dvec3>& points, double degrees, Annotations& annotations) {
  constexpr int kPieces = 24;
  annotations.line(points, kHighlightColor);
  const glm::vec3 first = unit_or_up(points[0] - points[1]);
  const glm::vec3 axis = unit_or_up(glm::cross(first, unit_or_up(points[2] - points[1])));
  const float radius = 32 * annotations.view.pixel_size(annotations.view.depth(points[1]));
  std::vector<glm::dvec3> arc;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const auto angle = static_cast<float>(glm::radians(degrees) * piece / kPieces);
    arc.push_back(points[1] + glm::dvec3(glm::angleAxis(angle, axis) * first * radius));
  }
  annotations.line(arc, kHighlightColor, 1.5F);
  annotations.label(arc[kPieces / 2], with_unit(std::round(10 * degrees) / 10, "°"), kHighlightColor);
}

class MeasureTool : public Tool {
 public:
  explicit MeasureTool(Workspace& space)
      : Tool(space, {"Measure", "\uf07e", "Lay a ruler or a protractor. It moves with what it is laid on", true}) {}

  [[nodiscard]] std::string hint() const override {
    if (kind_ == Kind::Ruler)
      return placed_.empty() ? "Click one end. Near a centre of mass, it snaps to that." : "Click the other end.";
    return std::array{"Click a point on one arm.", "Click the corner.", "Click a point on the other arm."}.at(
        placed_.size());
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 2> kKinds{"ruler", "protractor"};
    return {choice("kind", kind_, kKinds)};
  }
  [[nodiscard]] std::vector<const char*> commands() const override { return {"Clear measurements"}; }

  void click(const Cursor& cursor) override {
    placed_.resize(std::min(placed_.size(), points_wanted() - 1));
    placed_.push_back(point_at(cursor.pixel));
    if (placed_.size() < points_wanted()) return;
    workspace.change_display("measure",
                             [&](Display& display) { display.gauges.push_back(std::exchange(placed_, {})); });
  }

  bool cancel() override { return !std::exchange(placed_, {}).empty(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    Gauge shown(placed_.begin(),
                placed_.begin() + std::min<std::ptrdiff_t>(std::ssize(placed_), kind_ == Kind::Ruler ? 1 : 2));
    if (cursor != nullptr) shown.push_back(point_at(cursor->pixel));
    annotate_gauge(world(), shown, annotations);
  }

 private:
  enum class Kind : std::uint8_t { Ruler, Protractor };

  [[nodiscard]] std::size_t points_wanted() const { return kind_ == Kind::Ruler ? 2 : 3; }

  [[nodiscard]] GaugePoint point_at(const glm::vec2& pixel) const {
    const std::vector<glm::dvec3> before = points_of(world(), placed_);
    const PickPoint picked =
        pick_point(document(), view(), pixel, before.empty() ? workspace.camera.target : before.back());
    if (!picked.target) return {picked.point};
    const glm::dvec3 centre = world().position(*picked.target);
    const std::optional<glm::vec2> seen = view().project(centre);
    if (picked.on<BodyId>() == nullptr || (seen && glm::distance(*seen, pixel) < kReach))
      return {glm::dvec3(0), picked.target};
    return {glm::conjugate(rotation_of(world(), *picked.target)) * (picked.point - centre), picked.target};
  }

  Kind kind_ = Kind::Ruler;
  Gauge placed_;
};

}  // namespace

std::unique_ptr<Tool> make_measure_tool(Workspace& workspace) { return std::make_unique<MeasureTool>(workspace); }

double reading_of(const World& world, const Gauge& gauge) {
  const std::vector<glm::dvec3> points = points_of(world, gauge);
  if (points.size() < 3) return points.size() == 2 ? glm::distance(points[0], points[1]) : kUnknown;
  const glm::dvec3 first = points[0] - points[1];
  const glm::dvec3 second = points[2] - points[1];
  return glm::degrees(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
}

void annotate_gauge(const World& world, const Gauge& gauge, Annotations& annotations) {
  const std::vector<glm::dvec3> points = points_of(world, gauge);
  if (points.size() == 3) annotate_protractor(points, reading_of(world, gauge), annotations);
  if (points.size() == 2) {
    annotate_ruler(points[0], points[1], annotations);
    annotations.label((points[0] + points[1]) / 2.0, format_number(reading_of(world, gauge), "m"), kHighlightColor);
  }
  for (const glm::dvec3& point : points) annotations.dot(point, kHighlightColor, 3.5F);
}

}  // namespace mulli::app
