// The tools that affect only the current run. They also unpause the simulation, because they do nothing while it is
// paused.
#include "document/edit/connections.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/support/picking.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// Returns the surface point under a pixel, or else the point at the depth of the camera's target.
glm::dvec3 aim_at(const Document& document, const View& view, const glm::vec2& pixel) {
  if (document.world().settings().planar)
    return on_plane(view, pixel, glm::dvec3(0), {0, 0, 1}).value_or(glm::dvec3(0));
  const std::optional<CastHit> hit = surface_at(document, view, pixel);
  return hit ? hit->point : view.unproject(pixel, view.target_depth());
}

ForceFieldDef on_everything(ForceFieldDef field) {
  field.bodies = field.particles = field.cloth = field.hair = field.matter = true;
  return field;
}

class ShootTool : public Tool {
 public:
  explicit ShootTool(Workspace& space) : Tool(space, {"Shoot", "\uf140", "Click to shoot a ball there", true}) {}

  std::vector<Field> options() override {
    return {{"speed", &speed_, "m/s", {2, 200}, "Toward the pointer"},
            {"radius", &radius_, "m", {0.02F, 1}, "Of the ball"},
            {"mass", &mass_, "kg", {0.1F, 1000}, "Of the ball"}};
  }

  /// Shoots a ball, aimed high enough to make up for its fall. In a planar world the ball comes from the left.
  void click(const Cursor& cursor) override {
    const View seen = view();
    const glm::dvec3 goal = aim_at(document(), seen, cursor.pixel);
    const float depth = seen.setback() + std::min((seen.depth(goal) - seen.setback()) / 2, 12 * radius_);
    const glm::dvec3 from = world().settings().planar ? aim_at(document(), seen, {0, cursor.pixel.y})
                                                      : seen.unproject(seen.size() * glm::vec2(0.5F, 0.9F), depth);
    const float flight = std::max(static_cast<float>(glm::distance(from, goal)), 0.01F) / std::max(speed_, 0.1F);
    document().interact(
        Spawn{BodyDef{.shape = Sphere{radius_},
                      .position = from,
                      .velocity = glm::vec3(goal - from) / flight - world().settings().gravity * flight / 2.0F,
                      .mass = mass_,
                      .restitution = 0.2F,
                      .rolling_resistance = 0.03F,
                      .color = palette::kSteel}});
    workspace.playback.paused = false;
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (cursor == nullptr) return;
    annotations.line(circle(aim_at(document(), view(), cursor->pixel), view().forward(), radius_), kHighlightColor);
  }

 private:
  float speed_ = 25;
  float radius_ = 0.15F;
  float mass_ = 40;
};

class ExplodeTool : public Tool {
 public:
  explicit ExplodeTool(Workspace& space) : Tool(space, {"Explode", "\uf1e2", "Click to set off a blast there"}) {}

  std::vector<Field> options() override {
    return {{"kick", &kick_, "m/s", {1, 50}, "The speed that it gives at its middle"},
            {"radius", &radius_, "m", {0.2F, 20}, "Where the kick has fallen to nothing"}};
  }

  void click(const Cursor& cursor) override {
    document().interact(SetToolEffector{on_everything({.type = ForceFieldType::Explosion,
                                                       .position = aim_at(document(), view(), cursor.pixel),
                                                       .strength = kick_,
                                                       .radius = radius_})});
    workspace.playback.paused = false;
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (cursor == nullptr) return;
    const glm::dvec3 middle = aim_at(document(), view(), cursor->pixel);
    annotations.line(circle(middle, world().settings().planar ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0), radius_),
                     palette::kPulled);
    annotations.dot(middle, palette::kPulled);
  }

 private:
  float kick_ = 12;
  float radius_ = 3;
};

/// A base for tools that keep a force field or an emitter in the scene while the button is held.
class EffectorTool : public Tool {
 public:
  using Tool::Tool;

  bool press(const Cursor& cursor) override {
    pressed_at = pixel = cursor.pixel;
    update_effector();
    held_ = true;
    workspace.playback.paused = false;
    return true;
  }

  void drag(const Cursor& cursor) override {
    if (std::exchange(pixel, cursor.pixel) != cursor.pixel) update_effector();
  }

  void release(const Cursor& /*cursor*/) override { cancel(); }

  bool cancel() override {
    if (held_) document().interact(Release{});
    return std::exchange(held_, false);
  }

 protected:
  virtual void update_effector() = 0;
  [[nodiscard]] bool held() const { return held_; }

  glm::vec2 pressed_at{0};
  glm::vec2 pixel{0};

 private:
  bool held_ = false;
};

class BlowTool : public EffectorTool {
 public:
  explicit BlowTool(Workspace& space)
      : EffectorTool(space, {"Blow", "\uf124", "Hold to blow away from you, or drag the way the wind should go"}) {}

  std::vector<Field> options() override {
    return {{"speed", &speed_, "m/s", {1, 50}, "Of the air"}, {"radius", &radius_, "m", {0.2F, 10}, "Of the stream"}};
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (cursor == nullptr) return;
    if (!held())
      return annotations.line(circle(aim_at(document(), view(), cursor->pixel), view().forward(), radius_), kToolColor);
    for (const double share : {0.0, 0.5, 1.0}) {
      annotations.line(circle(glm::mix(from_, to_, share), glm::normalize(glm::vec3(to_ - from_)), radius_), kToolColor,
                       1);
    }
    annotations.arrow(from_, to_, kToolColor);
  }

 private:
  /// Returns the depth of the first movable thing along the drag, m. The surface under the press may be a floor far
  /// behind it.
  [[nodiscard]] std::optional<float> depth_to_blow_at(const View& seen) const {
    constexpr int kProbes = 32;
    for (int probe = 0; probe <= kProbes && !world().settings().planar; ++probe) {
      const auto hit = world().cast_ray(seen.ray(glm::mix(pressed_at, pixel, static_cast<float>(probe) / kProbes)));
      if (hit && !is_fixed(world(), owner(hit->target))) return seen.depth(hit->point);
    }
    return std::nullopt;
  }

  void update_effector() override {
    const View seen = view();
    if (!held()) {
      start_ = aim_at(document(), seen, pressed_at);
      depth_.reset();
    }
    if (!depth_) depth_ = depth_to_blow_at(seen);
    if (depth_) start_ = seen.unproject(pressed_at, *depth_);
    const bool sideways = glm::distance(pixel, pressed_at) > 20;
    const glm::dvec3 way =
        sideways ? seen.unproject(pixel, seen.depth(start_)) - start_ : glm::dvec3(seen.ray(pixel).direction);
    const glm::dvec3 along = glm::normalize(way);
    from_ = sideways ? start_ : start_ - 2.0 * radius_ * along;
    to_ = from_ + along * std::max(glm::length(way), 4.0 * radius_);
    const Zone stream{.type = ZoneType::Cylinder,
                      .rotation = glm::quat(glm::vec3(0, 1, 0), glm::vec3(along)),
                      .radius = radius_,
                      .length = static_cast<float>(glm::distance(from_, to_))};
    document().interact(SetToolEffector{on_everything({.type = ForceFieldType::Wind,
                                                       .position = (from_ + to_) / 2.0,
                                                       .direction = along,
                                                       .strength = 1.5F,
                                                       .speed = speed_,
                                                       .zone = stream})});
  }

  float speed_ = 10;
  float radius_ = 1;
  std::optional<float> depth_;  ///< the stream's depth, once the drag has crossed a movable thing, m
  glm::dvec3 start_{0};         ///< the point under the press, m
  glm::dvec3 from_{0};          ///< the start of the stream, m
  glm::dvec3 to_{0};
};

class PourTool : public EffectorTool {
 public:
  explicit PourTool(Workspace& space)
      : EffectorTool(space, {"Pour", "\uf043", "Hold to pour from above the pointer"}) {}

  std::vector<Field> options() override {
    return {choice("stuff", material_, kMaterials),
            {"height", &height_, "m", {0.2F, 5}, "Above the surface under the pointer"}};
  }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    if (cursor == nullptr) return;
    const glm::dvec3 spout = spout_at(cursor->pixel);
    annotations.line(circle(spout, {0, 1, 0}, kSpoutRadius), kToolColor);
    if (!held()) annotations.line({spout, spout - glm::dvec3(0, height_, 0)}, kToolColor, 1);
  }

 private:
  static constexpr std::array<std::string_view, 2> kMaterials{"sand", "water"};
  static constexpr float kSpoutRadius = 0.12F;  ///< m

  [[nodiscard]] glm::dvec3 spout_at(const glm::vec2& at) const {
    glm::dvec3 aim = aim_at(document(), view(), at);
    if (const std::optional<Bounds> cavity = cavity_of(world(), pick_surface(document(), view(), at))) {
      const glm::dvec3 inside = placed_within(*cavity, aim, glm::dvec3(4 * kSpoutRadius));
      aim = {inside.x, aim.y, inside.z};
    }
    return aim + glm::dvec3(0, height_, 0);
  }

  /// Returns the matter to pour into. It reuses the matter from earlier pouring, even if the user has edited that
  /// since.
  MatterId matter() {
    const std::string name = "poured " + std::string(kMaterials.at(material_));
    for (const MatterId id : world().all<MatterId>()) {
      if (world().get(id).name == name) return id;
    }
    const bool sand = material_ == 0;
    const MatterDef def{.name = name,
                        .type = sand ? MatterType::Grains : MatterType::Liquid,
                        .size = glm::vec3(0),
                        .radius = 0.035F,
                        .density = sand ? 2600.0F : 1000.0F,
                        .cap = 10000};
    return std::get<MatterId>(document().interact(Spawn{def}).front());
  }

  void update_effector() override {
    EmitterDef spout{
        .position = spout_at(pixel), .rate = 200, .direction = {0, -1, 0}, .spread = 0.03F, .speed = {2, 2}};
    spout.zone = {.type = ZoneType::Disc, .radius = kSpoutRadius};
    spout.pours = matter();
    document().interact(SetToolEffector{spout});
  }

  std::uint8_t material_ = 0;
  float height_ = 1.5F;
};

}  // namespace

std::unique_ptr<Tool> make_shoot_tool(Workspace& workspace) { return std::make_unique<ShootTool>(workspace); }
std::unique_ptr<Tool> make_explode_tool(Workspace& workspace) { return std::make_unique<ExplodeTool>(workspace); }
std::unique_ptr<Tool> make_blow_tool(Workspace& workspace) { return std::make_unique<BlowTool>(workspace); }
std::unique_ptr<Tool> make_pour_tool(Workspace& workspace) { return std::make_unique<PourTool>(workspace); }

}  // namespace mulli::app
