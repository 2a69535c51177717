#include "document/edit/transform.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// Collects the field changes that apply a transform to one thing.
class TransformVisitor {
 public:
  TransformVisitor(const World& world, const Thing& thing, const Transform& transform)
      : world_(world), thing_(thing), to_(transform), is_scaled_(transform.scale != glm::vec3(1)) {}

  void operator()(const BodyDef& body) {
    put("position", to_.point(body.position));
    put("rotation", to_.rotation == kNoRotation ? body.rotation : glm::normalize(to_.rotation * body.rotation));
    if (!is_scaled_) return;
    put("shape", scaled(body.shape, to_.scale));
    if (body.model) put("model_scale", body.model_scale * to_.scale);
    if (body.mass) put("mass", std::optional(*body.mass * to_.scale.x * to_.scale.y * to_.scale.z));
    if (body.centre_of_mass) put("centre_of_mass", std::optional(*body.centre_of_mass * to_.scale));
    // Inertia goes as the fifth power of length. For an uneven scale, this takes the geometric mean of the factors.
    const float volume = to_.scale.x * to_.scale.y * to_.scale.z;
    if (body.inertia) put("inertia", std::optional(*body.inertia * std::pow(volume, 5.0F / 3)));
  }

  void operator()(const ParticleDef& particle) {
    put("position", to_.point(particle.position));
    if (is_scaled_) put("radius", particle.radius * to_.scale.x);
  }

  void operator()(ClothDef cloth) {
    for (std::vector<glm::vec3>* points : {&cloth.points, &cloth.outline, &cloth.vertices}) {
      for (glm::vec3& point : *points) point = to_.vector(point);
    }
    put("origin", to_.point(cloth.origin));
    put("u", glm::vec3(to_.vector(cloth.u)));
    put("v", glm::vec3(to_.vector(cloth.v)));
    put("outline", cloth.outline);
    put("vertices", cloth.vertices);
    put("points", cloth.points);
  }

  void operator()(const MatterDef& matter) {
    put("position", to_.point(matter.position));
    if (is_scaled_) put("size", matter.size * to_.scale);
  }

  void operator()(const ThrusterDef& thruster) { aim(thruster.body, thruster.anchor, thruster.direction); }

  void operator()(const EmitterDef& emitter) {
    if (!emitter.body) put("position", to_.point(emitter.position));
    aim(emitter.body, emitter.anchor, emitter.direction);
    if (emitter.zone.type != ZoneType::Point) put("zone", turned(emitter.body, emitter.zone));
  }

  void operator()(const ForceFieldDef& field) {
    if (!field.body) put("position", to_.point(field.position));
    aim(field.body, field.anchor, field.direction);
    if (field.zone) put("zone", std::optional(turned(field.body, *field.zone)));
    if (is_scaled_) put("radius", field.radius * to_.scale.x);
  }

  /// Aggregates, hair, joints and links have no pose of their own: they follow their particles or bodies.
  template <class Def>
  void operator()(const Def& /*def*/) {}

  std::vector<FieldChange> changes;

 private:
  void put(const char* key, std::any value) { changes.push_back({thing_, key, std::move(value)}); }

  /// Returns the transform's rotation in the local space of the parent body, if there is one.
  [[nodiscard]] glm::quat own_turn(BodyId body) const {
    return body ? glm::conjugate(world_.rotation(body)) * to_.rotation * world_.rotation(body) : to_.rotation;
  }

  void aim(BodyId body, const glm::vec3& anchor, const glm::vec3& direction) {
    if (body) put("anchor", anchor_at(world_, body, to_.point(anchor_point(world_, body, anchor))));
    if (to_.rotation != kNoRotation) put("direction", own_turn(body) * direction);
  }

  [[nodiscard]] Zone turned(BodyId body, Zone zone) const {
    const float by = to_.scale.x;
    zone.position = own_turn(body) * zone.position * by;
    zone.rotation = glm::normalize(own_turn(body) * zone.rotation);
    zone.radius *= by;
    zone.length *= by;
    zone.size *= by;
    zone.thickness *= by;
    return zone;
  }

  const World& world_;
  Thing thing_;
  const Transform& to_;
  bool is_scaled_;
};

/// Collects the field changes that keep joints, links, clips and attachments consistent with the transformed solids.
class AttachmentUpdater {
 public:
  AttachmentUpdater(const World& world, const std::set<Thing>& moved, const Transform& transform,
                    std::vector<FieldChange>& changes)
      : world_(world), moved_(moved), to_(transform), changes_(changes) {}

  void operator()(JointId id) const {
    const JointDef joint = world_.get(id);
    const bool a = moved_.contains(joint.a);
    const bool b = moved_.contains(joint.b);
    const bool goes = a || moved_.contains(id) || (b && is_fixed(world_, joint.b));
    if ((!goes && !b) || (a && b && !is_scaled())) return;
    const JointFrames frames = joint.frames.value_or(JointFrames{});
    const JointFrames new_frames{local_frame(joint.a, frames.a, goes), local_frame(joint.b, frames.b, goes)};
    changes_.push_back({id, "frames", std::optional(new_frames)});
  }

  void operator()(LinkId id) const {
    const LinkDef link = world_.get(id);
    const bool a = moved_.contains(thing_of(link.a));
    const bool b = moved_.contains(thing_of(link.b));
    if (!link.via.empty()) return move_guides(id, link, a && b);
    if ((!a && !b) || (a && b && !is_scaled())) return;
    if (a && is_scaled()) changes_.push_back({id, "anchor_a", link.anchor_a * to_.scale});
    if (b && is_scaled()) changes_.push_back({id, "anchor_b", link.anchor_b * to_.scale});
    const glm::dvec3 from = anchor_point(world_, link.a, link.anchor_a);
    const glm::dvec3 to = anchor_point(world_, link.b, link.anchor_b);
    const auto span = static_cast<float>(glm::distance(a ? to_.point(from) : from, b ? to_.point(to) : to));
    if (a && b) {
      changes_.push_back({id, "length", std::optional(link.length.value_or(0) * to_.scale.x)});
    } else if (link.type != LinkType::Spring) {
      changes_.push_back({id, "length", unstrained_length(world_, link, span)});
    }
  }

  void operator()(ClothId id) const {
    std::vector<ClothClip> clips = world_.get(id).clips;
    const int columns = world_.get(id).resolution.x;
    bool changed = false;
    for (ClothClip& clip : clips) {
      const bool body = moved_.contains(clip.body);
      if (body == moved_.contains(id) && !(body && is_scaled())) continue;
      const glm::dvec3 point =
          world_.position(ClothPoint{id, static_cast<std::uint32_t>(clip.point.y * columns + clip.point.x)});
      const glm::dvec3 arm = (moved_.contains(id) ? to_.point(point) : point) -
                             (body ? to_.point(world_.position(clip.body)) : world_.position(clip.body));
      clip.anchor = glm::conjugate(rotation_of(clip.body)) * glm::vec3(arm);
      changed = true;
    }
    if (changed) changes_.push_back({id, "clips", clips});
  }

  void operator()(HairId id) const {
    const HairDef hair = world_.get(id);
    if (is_scaled() && moved_.contains(hair.body)) changes_.push_back({id, "length", hair.length * to_.scale.y});
  }

  template <class Tag>
  void operator()(Id<Tag> id) const {
    if constexpr (requires { world_.get(id).anchor + world_.get(id).direction; }) {
      const auto attachment = world_.get(id);
      if (is_scaled() && moved_.contains(attachment.body))
        changes_.push_back({id, "anchor", attachment.anchor * to_.scale});
    }
  }

 private:
  [[nodiscard]] bool is_scaled() const { return to_.scale != glm::vec3(1); }

  /// A cable's eyelets in the world go along when both of its ends do. A change of its path is left to the engine,
  /// which takes the length of the new one.
  void move_guides(LinkId id, LinkDef link, bool ends_move) const {
    bool any = moved_.contains(thing_of(link.a)) || moved_.contains(thing_of(link.b));
    bool all = ends_move;
    for (CableGuide& guide : link.via) {
      const BodyId body = guide.wheel ? guide.wheel : guide.body;
      any = any || moved_.contains(body);
      all = all && (!body || moved_.contains(body));
      if (!body && ends_move) guide.position = to_.point(guide.position);
      if (moved_.contains(guide.body)) guide.anchor *= to_.scale;
    }
    if (!any) return;
    if (moved_.contains(thing_of(link.a))) changes_.push_back({id, "anchor_a", link.anchor_a * to_.scale});
    if (moved_.contains(thing_of(link.b))) changes_.push_back({id, "anchor_b", link.anchor_b * to_.scale});
    if (!all || is_scaled()) changes_.push_back({id, "length", std::optional<float>()});
    changes_.push_back({id, "via", link.via});
  }

  [[nodiscard]] glm::quat rotation_of(BodyId body) const {
    return moved_.contains(body) ? to_.rotation * world_.rotation(body) : world_.rotation(body);
  }

  /// Returns a joint's new frame in a body's local space. `goes` says whether the joint moves with the transform.
  [[nodiscard]] JointFrame local_frame(BodyId body, const JointFrame& frame, bool goes) const {
    JointFrame placed = frame_in_world(world_, body, frame);
    if (goes) placed = {to_.point(placed.position), to_.rotation * placed.rotation};
    if (!moved_.contains(body)) return frame_on_body(world_, body, placed);
    const glm::quat inverse = glm::conjugate(rotation_of(body));
    return {glm::dquat(inverse) * (placed.position - to_.point(world_.transform(body)[3])), inverse * placed.rotation};
  }

  const World& world_;
  const std::set<Thing>& moved_;
  const Transform& to_;
  std::vector<FieldChange>& changes_;
};

/// Expands a selection by the particles of its aggregates, and by each cloth that hangs only from selected bodies.
std::set<Thing> all_that_moves(const World& world, const std::set<Thing>& things) {
  const std::vector<Thing> listed = with_particles(world, things);
  std::set<Thing> moved(listed.begin(), listed.end());
  for (const ClothId id : world.all<ClothId>()) {
    const ClothDef cloth = world.get(id);
    const auto goes = [&](const ClothClip& clip) { return moved.contains(clip.body); };
    if (cloth.pins.empty() && !cloth.clips.empty() && std::ranges::all_of(cloth.clips, goes)) moved.insert(id);
  }
  return moved;
}

/// Scales an aggregate by changing its definition. The engine then rebuilds it, so that its gas volume, skin and
/// muscles match the new size.
FieldChange resized(const World& world, AggregateId id, float by) {
  const AggregateDef def = world.get(id);
  if (def.type == AggregateType::Jelly) return {id, "shape", scaled(def.shape, glm::vec3(by))};
  return {id, "size", def.size * by};
}

}  // namespace

glm::dvec3 Transform::point(const glm::dvec3& point) const {
  const bool only_shifts = rotation == kNoRotation && scale == glm::vec3(1);
  return only_shifts ? point + translation : pivot + translation + vector(point - pivot);
}

glm::dvec3 Transform::vector(const glm::dvec3& vector) const {
  if (scale == glm::vec3(1)) return glm::dquat(rotation) * vector;
  return glm::dquat(rotation * axes) * (glm::dvec3(scale) * (glm::conjugate(glm::dquat(axes)) * vector));
}

std::vector<FieldChange> transform_changes(const World& world, const Thing& thing, const Transform& transform) {
  TransformVisitor visitor(world, thing, transform);
  std::visit(visitor, definition_of(world, thing));
  return std::move(visitor.changes);
}

SetFields transformed(const World& world, const std::set<Thing>& things, const Transform& transform,
                      std::string label) {
  SetFields edit{std::move(label)};
  const AggregateId* alone = things.size() == 1 ? std::get_if<AggregateId>(&*things.begin()) : nullptr;
  if (alone != nullptr && transform.scale != glm::vec3(1)) {
    edit.changes.push_back(resized(world, *alone, transform.scale.x));
    return edit;
  }
  const std::set<Thing> moved = all_that_moves(world, things);
  for (const Thing& thing : moved) {
    if (!moved.contains(parent_body(world, thing))) {
      std::ranges::move(transform_changes(world, thing, transform), std::back_inserter(edit.changes));
    }
  }
  const AttachmentUpdater updater(world, moved, transform, edit.changes);
  for (const Thing& thing : all_things(world)) std::visit(updater, thing);
  return edit;
}

}  // namespace mulli::app
