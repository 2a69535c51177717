#include "document/selection_ops.hpp"

#include "document/edit/connections.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <tuple>

namespace mulli::app {
namespace {

std::vector<CompoundPart> convex_parts(const Shape& shape) {
  using Parts = std::vector<CompoundPart>;
  const auto of = [&]<class Kind>(const Kind& kind) -> Parts {
    if constexpr (std::is_same_v<Kind, Compound>) return kind.parts;
    if constexpr (std::is_assignable_v<ConvexShape&, Kind>) return {{kind}};
    return internal::convex_pieces(SharedShape(shape)).parts;
  };
  return std::visit(of, shape);
}

/// Returns the first body's definition, with a compound of all the bodies' shapes as its shape. Each part keeps
/// its surface. A given centre of mass, inertia or model is dropped, because it described one body alone.
BodyDef merged(const World& world, const std::vector<BodyId>& bodies) {
  BodyDef whole = world.get(bodies.front());
  Compound compound;
  float mass = 0;
  for (const BodyId id : bodies) {
    const BodyDef body = world.get(id);
    for (const CompoundPart& part : convex_parts(body.shape)) {
      const JointFrame local_frame =
          frame_on_body(world, bodies.front(), frame_in_world(world, id, {part.position, part.rotation}));
      CompoundPart& moved = compound.parts.emplace_back(part);
      moved.position = local_frame.position;
      moved.rotation = glm::normalize(local_frame.rotation);
      const auto keep = [](std::optional<float>& own, float of_body, float of_whole) {
        if (!own && of_body != of_whole) own = of_body;
      };
      keep(moved.friction, body.friction, whole.friction);
      keep(moved.restitution, body.restitution, whole.restitution);
      keep(moved.rolling_resistance, body.rolling_resistance, whole.rolling_resistance);
    }
    mass += world.mass(id);
    if (body.type == BodyType::Static) whole.type = BodyType::Static;
    if (body.mass || body.density != whole.density) whole.mass = 0;
  }
  if (whole.mass) whole.mass = mass;
  whole.shape = std::move(compound);
  whole.model = {};
  whole.centre_of_mass = whole.inertia = std::nullopt;
  return whole;
}

/// Collects the changes that move the connections and attachments of several bodies to the first of them. That body's
/// shape is about to change, so anchors are measured from its new centre of mass.
class Reparenter {
 public:
  Reparenter(const World& world, const std::vector<BodyId>& from, const BodyDef& changed)
      : world_(world), from_(from), new_parent_(from.front()), rotation_(changed.rotation) {
    World alone;
    centre_ = alone.position(alone.add(changed));
    for (const Thing& thing : all_things(world)) std::visit([this](auto id) { this->reparent(id); }, thing);
  }

  std::vector<FieldChange> changes;

 private:
  [[nodiscard]] bool moves(const LinkEnd& end) const {
    const BodyId* body = std::get_if<BodyId>(&end);
    return body != nullptr && std::ranges::count(from_, *body) > 0;
  }

  [[nodiscard]] glm::vec3 anchor(const LinkEnd& end, const glm::vec3& old) const {
    return glm::conjugate(rotation_) * glm::vec3(anchor_point(world_, end, old) - centre_);
  }

  /// A joint between two of the merged bodies needs no change, because it is removed with one of them.
  void reparent(JointId id) {
    const JointDef joint = world_.get(id);
    if (moves(joint.a) == moves(joint.b)) return;
    JointFrames frames = joint.frames.value_or(JointFrames{});
    const bool first = moves(joint.a);
    JointFrame& frame = first ? frames.a : frames.b;
    frame = frame_on_body(world_, new_parent_, frame_in_world(world_, first ? joint.a : joint.b, frame));
    changes.insert(changes.end(), {{id, first ? "a" : "b", new_parent_}, {id, "frames", std::optional(frames)}});
  }

  void reparent(LinkId id) {
    LinkDef link = world_.get(id);
    for (CableGuide& guide : link.via) {
      if (moves(guide.body)) guide = {.body = new_parent_, .anchor = anchor(guide.body, guide.anchor)};
    }
    if (!link.via.empty()) changes.push_back({id, "via", link.via});
    if (moves(link.a) == moves(link.b)) return;
    const bool first = moves(link.a);
    changes.push_back({id, first ? "a" : "b", LinkEnd(new_parent_)});
    changes.push_back(first ? FieldChange{id, "anchor_a", anchor(link.a, link.anchor_a)}
                            : FieldChange{id, "anchor_b", anchor(link.b, link.anchor_b)});
  }

  void reparent(ClothId id) {
    std::vector<ClothClip> clips = world_.get(id).clips;
    if (std::ranges::none_of(clips, [&](const ClothClip& clip) { return moves(clip.body); })) return;
    for (ClothClip& clip : clips) {
      if (moves(clip.body)) clip = {clip.point, new_parent_, anchor(clip.body, clip.anchor.value_or(glm::vec3(0)))};
    }
    changes.push_back({id, "clips", clips});
  }

  template <class Tag>
  void reparent(Id<Tag> id) {
    if constexpr (requires { world_.get(id).body; }) {
      const auto attachment = world_.get(id);
      if (!moves(attachment.body)) return;
      const glm::quat turn = glm::conjugate(rotation_) * world_.rotation(attachment.body);
      changes.push_back({id, "body", new_parent_});
      if constexpr (requires { attachment.crown; }) {
        changes.push_back({id, "crown", turn * attachment.crown});
      } else {
        changes.push_back({id, "anchor", anchor(attachment.body, attachment.anchor)});
        changes.push_back({id, "direction", turn * attachment.direction});
      }
    }
  }

  const World& world_;
  const std::vector<BodyId>& from_;
  BodyId new_parent_;
  glm::quat rotation_;
  glm::dvec3 centre_{0};
};

/// Returns the edit that gives the first of `bodies` the definition `changed`, and the connections and attachments of
/// them all.
SetFields reshaped(const World& world, const std::vector<BodyId>& bodies, const BodyDef& changed) {
  const BodyId id = bodies.front();
  SetFields edit{"",
                 {{id, "shape", changed.shape},
                  {id, "type", static_cast<std::uint8_t>(changed.type)},
                  {id, "mass", changed.mass},
                  {id, "model", changed.model},
                  {id, "centre_of_mass", changed.centre_of_mass},
                  {id, "inertia", changed.inertia},
                  {id, "position", changed.position},
                  {id, "rotation", changed.rotation}}};
  std::ranges::move(Reparenter(world, bodies, changed).changes, std::back_inserter(edit.changes));
  return edit;
}

}  // namespace

BodyId weld(Document& document, const std::set<Thing>& things) {
  const World& world = document.world();
  std::vector<BodyId> bodies = only<BodyId>(things);
  if (bodies.size() < 2) throw Error("Select two or more bodies to weld");
  std::ranges::stable_sort(bodies, std::greater(), [&](BodyId id) { return world.mass(id); });
  const SetFields edit = reshaped(world, bodies, merged(world, bodies));
  document.edit_group("weld", [&] {
    document.edit(edit);
    document.edit(Remove{{bodies.begin() + 1, bodies.end()}});
  });
  return bodies.front();
}

std::vector<Thing> split(Document& document, BodyId body) {
  const World& world = document.world();
  BodyDef whole = world.get(body);
  whole.model = {};
  whole.centre_of_mass = whole.inertia = std::nullopt;
  if (!std::holds_alternative<Compound>(whole.shape)) throw Error("Only a compound can be split");
  World alone;
  // A given mass scales all the densities alike.
  const float shape_mass = alone.mass(alone.add(BodyDef{.shape = whole.shape, .density = whole.density}));
  const float density_scale = whole.mass.value_or(shape_mass) / shape_mass;
  Create pieces;
  for (const CompoundPart& part : convex_parts(whole.shape)) {
    const JointFrame local_frame = frame_in_world(world, body, {part.position, part.rotation});
    BodyDef piece = whole;
    piece.name.clear();
    piece.shape = std::visit([](const auto& convex) { return Shape(convex); }, part.shape);
    std::tie(piece.position, piece.rotation) = std::pair(local_frame.position, glm::normalize(local_frame.rotation));
    piece.mass.reset();
    piece.groups &= part.groups;
    piece.collides_with &= part.collides_with;
    piece.density = part.density.value_or(whole.density) * density_scale;
    piece.friction = part.friction.value_or(whole.friction);
    piece.restitution = part.restitution.value_or(whole.restitution);
    piece.rolling_resistance = part.rolling_resistance.value_or(whole.rolling_resistance);
    pieces.definitions.emplace_back(piece);
  }
  // The first piece stays a compound, so that its local axes, and with them its joints' frames, do not change.
  BodyDef first = whole;
  first.shape = Compound{{convex_parts(whole.shape).front()}};
  if (whole.mass) first.mass = alone.mass(alone.add(std::get<BodyDef>(pieces.definitions.front())));
  pieces.definitions.erase(pieces.definitions.begin());
  std::vector<Thing> made;
  document.edit_group("split", [&] {
    document.edit(reshaped(world, {body}, first));
    made = document.edit(pieces);
  });
  made.emplace_back(body);
  return made;
}

}  // namespace mulli::app
