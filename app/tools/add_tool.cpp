#include "tools/add_tool.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transform.hpp"
#include "tools/machines/wheel_placing.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

Bounds bounds_of_solids(const World& world) {
  std::vector<Thing> things = all_things(world);
  std::erase_if(things,
                [](const Thing& thing) { return !is_solid(thing) && !std::holds_alternative<MatterId>(thing); });
  return bounds_of(world, things);
}

/// Returns the shape that must be free for a part: its sphere if it is one ball, or else its bounding box. The shape is
/// shrunk by `skin`, so that the part may touch other things.
ConvexShape room_for(const World& part, const Bounds& solids, float skin) {
  const std::vector<BodyId> bodies = part.all<BodyId>();
  const Shape shape = all_things(part).size() == 1 && !bodies.empty() ? part.get(bodies.front()).shape : Box{};
  if (const Sphere* ball = std::get_if<Sphere>(&shape)) return Sphere{std::max(ball->radius - skin, 0.001F)};
  return Box{glm::max(glm::vec3(solids.size()) - 2 * skin, 0.001F)};
}

/// Returns the height of the top of the grains and liquid in a cavity, m.
double level_in(const World& world, const Bounds& cavity) {
  double level = cavity.min.y;
  for (const MatterId id : world.all<MatterId>()) {
    const MatterDef matter = world.get(id);
    for (const glm::vec3& offset : matter.points) {
      const glm::dvec3 point = matter.position + glm::dvec3(offset);
      if (point == glm::clamp(point, cavity.min, cavity.max)) level = std::max(level, point.y + matter.radius);
    }
  }
  return level;
}

/// Returns the size of a block of the same volume that is no wider than a cavity, m.
glm::vec3 narrowed(const glm::vec3& size, const Bounds& cavity) {
  const glm::vec3 room(cavity.size());
  const glm::vec2 base = glm::min(glm::vec2(size.x, size.z), glm::vec2(room.x, room.z));
  return base == glm::vec2(size.x, size.z) ? size
                                           : glm::vec3(base.x, size.x * size.y * size.z / (base.x * base.y), base.y);
}

}  // namespace

AddTool::AddTool(Workspace& space)
    : Tool(space, {"Add", "\uf1b2", "Put shapes, soft things and effects in the scene", true}) {}

void AddTool::choose(const SceneSource& part) {
  original_ = load_scene(part);
  name_ = part.name;
  const Bounds bounds = bounds_of_solids(original_.world);
  width_ = bounds.empty() ? 1 : std::max({bounds.size().x, bounds.size().y, bounds.size().z});
  scale_ = 1;
  preview_.reset();
}

std::string AddTool::hint() const {
  const std::optional<BodyDef> wheel = hinged_wheel_of(original_.world);
  if (!wheel) return "Click where it should go, or drag to size it. Right drag looks around.";
  return wheel->teeth > 0 ? "Click beside a gear to mesh with it, or on its hub to share its shaft. Drag to size it."
                          : "Click in the air, on a support or on a load. Connect > Cable threads a cable round it.";
}

std::vector<Field> AddTool::options() {
  if (hinged_wheel_of(original_.world)) return {};
  static constexpr std::array<std::string_view, 4> kTurns{"0°", "90°", "180°", "270°"};
  return {choice("turn", quarter_turns_, kTurns),
          {"height", &height_, "m", {0, 5}, "Above the surface"},
          {"fixed", &fixed_, "", {}, "Bodies and particles stay where they are put"}};
}

void AddTool::update_preview() {
  if (preview_ && preview_for_ == std::tuple(scale_, quarter_turns_, fixed_)) return;
  Scene scene =
      copy_scene(original_.world.snapshot(), {.controls = original_.info.controls, .groups = original_.info.groups});
  const std::set<Thing> top_levels = top_level_things(scene.world, all_things(scene.world));
  const float angle = glm::radians(90.0F) * static_cast<float>(quarter_turns_);
  if (scale_ != 1) apply_edit(scene, transformed(scene.world, top_levels, {.scale = glm::vec3(scale_)}, ""));
  if (angle != 0)
    apply_edit(scene,
               transformed(scene.world, top_levels, {.rotation = glm::angleAxis(angle, glm::vec3(0, 1, 0))}, ""));
  loose_ = is_loose(scene.world);
  for (const Thing& thing : fixed_ ? top_levels : std::set<Thing>()) {
    if (is_one_of<BodyId>(thing))
      apply_changes(scene.world, {{thing, "type", static_cast<std::uint8_t>(BodyType::Static)}});
    if (is_one_of<ParticleId>(thing)) apply_changes(scene.world, {{thing, "pinned", true}});
  }
  solids_ = bounds_of_solids(scene.world);
  preview_ = std::make_shared<Document>(std::move(scene));
  preview_for_ = {scale_, quarter_turns_, fixed_};
}

std::optional<Bounds> AddTool::cavity_for_matter(const PickPoint& picked) const {
  const World& part = original_.world;
  return part.all<MatterId>().empty() || !part.all<BodyId>().empty() ? std::nullopt : cavity_of(world(), picked);
}

glm::dvec3 AddTool::offset_at(const PickPoint& picked) const {
  const glm::dvec3 raised = picked.point + glm::dvec3(0, height_, 0);
  if (const std::optional<Bounds> cavity = cavity_for_matter(picked)) {
    const glm::dvec3 size = solids_.empty() ? glm::dvec3(0) : solids_.size();
    glm::dvec3 base = placed_within(*cavity, picked.point, glm::max(size, 0.3) + 0.02);
    base.y = std::max(base.y, level_in(world(), *cavity)) + height_;
    return solids_.empty() ? base : base + size * glm::dvec3(0, 0.5, 0) - solids_.centre();
  }
  if (solids_.empty()) return raised;
  if (!loose_) return raised - solids_.centre() * glm::dvec3(1, 0, 1);
  const glm::dvec3 normal = picked.target || picked.normal.y == 1 ? glm::dvec3(picked.normal) : glm::dvec3(0);
  glm::dvec3 middle = raised + normal * glm::dot(glm::abs(normal), solids_.size() / 2.0);
  // The part is raised until it overlaps nothing, and then lowered onto what is below it.
  constexpr float kSkin = 0.01F;  // m
  const ConvexShape room = room_for(preview_->world(), solids_, kSkin);
  const double lift = std::max(solids_.size().y, 0.2) / 8;
  int lifts = 0;
  for (; lifts < 64 && !world().overlap(room, middle, kNoRotation).empty(); ++lifts) middle.y += lift;
  const auto gap = world().cast_shape(room, kNoRotation, {middle, {0, -1, 0}, static_cast<float>(lift)});
  if (lifts > 0 && gap) middle.y -= gap->distance - kSkin;
  return middle - solids_.centre();
}

std::optional<Seat> AddTool::wheel_seat(const glm::vec2& pixel) const {
  const std::optional<BodyDef> wheel = hinged_wheel_of(original_.world);
  if (!wheel) return std::nullopt;
  return seat_at(workspace, with_radius(*wheel, scale_ * std::get<Cylinder>(wheel->shape).radius), pixel);
}

bool AddTool::press(const Cursor& cursor) {
  pressed_ = pick_surface(document(), view(), cursor.pixel);
  if (const std::optional<Seat> seat = wheel_seat(cursor.pixel)) pressed_->point = seat->body.position;
  pressed_at_ = cursor.pixel;
  scale_before_ = scale_;
  return true;
}

/// Scales the part so that its edge follows the pointer. If the engine refuses a size, the previous size is kept.
void AddTool::drag(const Cursor& cursor) {
  const double step = snap_step(view());
  const double reach =
      glm::distance(cursor.pixel, pressed_at_) * view().pixel_size(view().depth(pressed_.value().point));
  const float last = std::exchange(scale_, static_cast<float>(std::max(snapped(2 * reach, step), step) / width_));
  try {
    update_preview();
  } catch (const Error&) {
    scale_ = last;
  }
}

void AddTool::release(const Cursor& /*cursor*/) {
  const PickPoint picked = std::exchange(pressed_, std::nullopt).value();
  const std::optional<Seat> seat = wheel_seat(pressed_at_);
  if (!seat) return add_part(picked);
  document().edit_group("add " + name_, [&] { document().select({add_wheel(document(), *seat)}); });
}

void AddTool::add_part(const PickPoint& picked) {
  update_preview();
  const AddScene add{{name_, write_scene(preview_->scene())}, offset_at(picked)};
  document().edit_group(describe(add), [&] {
    const std::vector<Thing> added = document().edit(add);
    for (const MatterId matter : only<MatterId>(added)) {
      if (const std::optional<Bounds> cavity = cavity_for_matter(picked)) fit_into(matter, *cavity);
      // Refills the block around existing things.
      document().edit(SetField{{matter}, "points", std::vector<glm::vec3>()});
    }
    if (solids_.empty()) mount(added, picked);
    document().select(top_level_things(world(), added));
  });
  if (!solids_.empty()) bring_into_view({solids_.min + add.offset, solids_.max + add.offset});
}

void AddTool::fit_into(MatterId id, const Bounds& cavity) {
  const MatterDef def = world().get(id);
  const glm::vec3 size = narrowed(def.size, cavity);
  const glm::dvec3 position = def.position + glm::dvec3(0, (size.y - def.size.y) / 2, 0);
  if (size != def.size) document().edit(SetFields{"", {{id, "size", size}, {id, "position", position}}});
}

/// A loose part lands under the pointer, so it may well lie at the view's edge. A fixed one may hang far above that.
void AddTool::bring_into_view(const Bounds& bounds) {
  const Bounds wanted = loose_ ? Bounds{bounds.centre(), bounds.centre()} : bounds;
  workspace.camera = showing(workspace.camera, workspace.view_size, wanted);
}

void AddTool::mount(const std::vector<Thing>& added, const PickPoint& picked) {
  const BodyId* body = picked.on<BodyId>();
  if (body == nullptr || is_fixed(world(), *body)) return;
  const glm::quat turn = glm::conjugate(world().rotation(*body)) * glm::quat(glm::vec3(0, 1, 0), picked.normal);
  SetFields edit;
  for (const Thing& thing : added) {
    with_fields(world(), thing, [&](const std::vector<Field>& all) {
      const Field* direction = find_field(all, "direction");
      if (direction == nullptr) return;
      edit.changes.insert(
          edit.changes.end(),
          {{thing, "body", *body},
           {thing, "anchor", anchor_at(world(), *body, picked.point + glm::dvec3(0.02F * picked.normal))},
           {thing, "direction", turn * *std::get<glm::vec3*>(direction->value)}});
    });
  }
  document().edit(edit);
}

bool AddTool::cancel() {
  if (pressed_) scale_ = scale_before_;
  return std::exchange(pressed_, std::nullopt).has_value();
}

void AddTool::draw(const Cursor* cursor, Annotations& annotations) {
  if (cursor == nullptr) return;
  if (const std::optional<Seat> seat = wheel_seat(pressed_ ? pressed_at_ : cursor->pixel)) {
    annotations.preview = {std::make_shared<Document>(scene_of(*seat)), glm::dvec3(0)};
    if (seat->body.teeth > 0)
      annotations.labels.push_back({cursor->pixel, std::to_string(seat->body.teeth) + " teeth"});
    return;
  }
  update_preview();
  const PickPoint picked = pressed_.value_or(pick_surface(document(), view(), cursor->pixel));
  annotations.preview = {preview_, offset_at(picked)};
  if (height_ > 0 || !loose_ || solids_.empty()) {
    annotations.line(circle(picked.point, picked.normal, 14 * view().pixel_size(view().depth(picked.point))),
                     kToolColor);
  }
  if (height_ > 0) annotations.line({picked.point, picked.point + glm::dvec3(0, height_, 0)}, kToolColor, 1);
  if (pressed_ && cursor->pixel != pressed_at_)
    annotations.labels.push_back({cursor->pixel, with_unit(scale_ * width_, " m")});
}

}  // namespace mulli::app
