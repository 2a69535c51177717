// The character controller. A character is a dynamic body with no friction, so the solver makes it push, be pushed and
// weigh on what it stands on. Before each step the controller adds its grip on the ground as an impulse, and sets it
// down at the height of the ground ahead. Steps and slopes thus give it no upward speed that would launch it.
#include "api/characters.hpp"

#include "api/checks.hpp"
#include "core/limits.hpp"
#include "dynamics/contacts/surface_velocity.hpp"
#include "state/attachments.hpp"
#include "step/simulation.hpp"

namespace mulli {
namespace {

constexpr float kSkin = 0.05F;         ///< the gap within which it stands, over its inner radius
constexpr float kLookAhead = 0.1F;     ///< the least distance at which it looks for a step, over its inner radius
constexpr float kLeavingSpeed = 0.5F;  ///< the upward speed above which it has left the ground, m/s
constexpr float kLeastSpeed = 1e-3F;   ///< a smaller change is not made, so that a character at rest can sleep, m/s
/// It ends a step this far from a slope or a wall, over its skin. Touching one would be an impact, and take its speed.
constexpr float kClearance = 0.5F;
constexpr float kAirControl = 0.3F;  ///< the share of its acceleration that it has in the air
/// A body with less than this share of the character's mass is kicked aside, and is not climbed or pushed back.
constexpr float kLightMass = 0.25F;
/// A round foot stands on an edge while the upward part of the normal is above this.
constexpr float kLeastEdgeNormal = 0.05F;

struct Ground {
  CastHit hit;
  float lift = 0;  ///< how far the character has to rise to rest on it, m

  [[nodiscard]] BodyId body() const { return std::get<BodyId>(hit.target); }
};

bool is_character(const WorldState& state, std::uint32_t slot) {
  return state.details[slot].character && state.details[slot].character->def.enabled;
}

ConvexShape convex_of(const Shape& shape) {
  ConvexShape convex;
  const auto take = [&]<class Kind>(const Kind& kind) {
    if constexpr (std::is_assignable_v<ConvexShape&, Kind>) convex = kind;
  };
  std::visit(take, shape);
  return convex;
}

/// Finds the ground and the walls round a character, by casting its shape.
class CharacterProbe {
 public:
  CharacterProbe(const World& world, const WorldState& state, BodyId id)
      : body(state.bodies[id.index]),
        def(state.details[id.index].character->def),
        up(normalize_or(-state.gravity(), vec3(0, 1, 0))),
        skin(kSkin * body.inner_radius),
        world_(world),
        state_(state),
        id_(id),
        shape_(convex_of(state.details[id.index].geometry->shape)) {}

  [[nodiscard]] vec3 level(const vec3& vector) const { return vector - up * glm::dot(vector, up); }
  [[nodiscard]] bool is_light(const Body& other) const { return body.inverse_mass < kLightMass * other.inverse_mass; }
  [[nodiscard]] vec3 velocity_over(const Ground& ground) const {
    const std::uint32_t slot = ground.body().index;
    return body.velocity - world_.velocity_at(ground.body(), ground.hit.point) -
           surface_velocity_of(state_.bodies[slot], state_.details[slot], ground.hit.normal);
  }

  /// Returns the ground that it stands on. That may be up to a step below, if it stood a step ago.
  [[nodiscard]] std::optional<Ground> footing() const {
    const std::optional<Ground> ground = ground_at(vec3(0), skin, def.step_height + skin);
    if (!ground) return std::nullopt;
    // A slope or an edge that it walks into turns some of its speed upward, and that is no take-off.
    const bool stood = state_.characters.at(id_).stood;
    const vec3 velocity = velocity_over(*ground);
    if (glm::dot(velocity, up) > kLeavingSpeed + (stood ? glm::length(level(velocity)) : 0)) return std::nullopt;
    return stood || ground->lift > -skin ? ground : std::nullopt;
  }

  /// Returns the ground that it can step onto, a level offset away (m).
  [[nodiscard]] std::optional<Ground> step_at(const vec3& offset) const {
    const float rise = def.step_height + skin;
    const std::vector<CastHit> above = cast(vec3(0), up, rise);
    const auto ceiling = std::ranges::find_if(above, [&](const CastHit& hit) { return !is_light(body_of(hit)); });
    const std::optional<Ground> ground = ground_at(offset, ceiling == above.end() ? rise : ceiling->distance, skin);
    if (!ground) return std::nullopt;
    const Part& part = state_.details[id_.index].geometry->parts[0];
    const Pose pose = Pose{vec3(0), body.rotation} * part.pose;
    const vec3 foot = pose.position + pose.rotation * support(part.convex, glm::conjugate(pose.rotation) * -up);
    return glm::dot(vec3(ground->hit.point - body.position) - foot, up) <= rise ? ground : std::nullopt;
  }

  /// Takes from a level velocity what would carry it into a static wall or up too steep a slope in this step.
  [[nodiscard]] vec3 slide_along_walls(vec3 velocity) const {
    for (int wall = 0; wall < 2 && length_squared(velocity) > square(kLeastSpeed); ++wall) {
      const std::vector<CastHit> hits = cast(vec3(0), velocity, glm::length(velocity) * state_.dt() + skin);
      const auto first = std::ranges::find_if(
          hits, [&](const CastHit& hit) { return body_of(hit).type == BodyType::Static && !is_gentle(hit.normal); });
      if (first == hits.end()) break;
      const vec3 away = normalize_or(level(first->normal), vec3(0));
      const float approach = -glm::dot(velocity, away);
      const float gap = first->distance * approach / glm::length(velocity) - kClearance * skin;
      velocity += away * std::max(approach - std::max(gap, 0.0F) / state_.dt(), 0.0F);
    }
    return velocity;
  }

  const Body& body;
  const CharacterDef& def;
  const vec3 up;
  const float skin;  ///< m

 private:
  [[nodiscard]] const Body& body_of(const CastHit& hit) const {
    return state_.bodies[std::get<BodyId>(hit.target).index];
  }
  [[nodiscard]] bool is_gentle(const vec3& normal) const { return glm::dot(normal, up) >= cos_sin(def.max_slope).x; }

  /// Returns the bodies that would stop it, if it moved along a line from an offset (m), nearest first.
  [[nodiscard]] std::vector<CastHit> cast(const vec3& offset, const vec3& direction, float distance) const {
    const dvec3 origin = origin_of(body, state_.details[id_.index]) + dvec3(offset);
    std::vector<CastHit> hits =
        world_.cast_shape_all(shape_, body.rotation, {origin, direction, distance}, {.ignore = {id_}});
    std::erase_if(hits, [&](const CastHit& hit) {
      const auto* other = std::get_if<BodyId>(&hit.target);
      if (other == nullptr || !may_collide(state_, id_.index, other->index)) return true;
      const vec3 top = body_of(hit).rotation * vec3(0, 1, 0);
      return body_of(hit).one_way && (hit.distance == 0 || glm::dot(hit.normal, top) < kOneWayCosine);
    });
    return hits;
  }

  /// A round foot on the edge of a step has a steep normal, so a ray finds the slope of the surface behind the edge.
  [[nodiscard]] bool is_walkable(const CastHit& hit) const {
    if (is_gentle(hit.normal)) return true;
    if (glm::dot(hit.normal, up) < kLeastEdgeNormal) return false;
    const vec3 behind = 2 * skin * up - 0.25F * skin * normalize_or(level(hit.normal), vec3(0));
    const std::optional<CastHit> surface =
        world_.cast_ray({hit.point + dvec3(behind), -up, 4 * skin}, {.ignore = {id_}});
    return surface && is_gentle(surface->normal);
  }

  /// Lowers its shape, at a level offset, from `rise` above its height to `drop` below it. All are in m.
  [[nodiscard]] std::optional<Ground> ground_at(const vec3& offset, float rise, float drop) const {
    for (const CastHit& hit : cast(offset + up * rise, -up, rise + drop)) {
      const Ground ground{hit, rise - hit.distance};
      if (is_light(body_of(hit)) && (ground.lift > skin / 2 || !is_gentle(hit.normal))) continue;
      return hit.distance > 0 && is_walkable(hit) ? std::optional(ground) : std::nullopt;
    }
    return std::nullopt;
  }

  const World& world_;
  const WorldState& state_;
  BodyId id_;
  ConvexShape shape_;
};

/// Moves one character.
class CharacterMove {
 public:
  CharacterMove(World& world, const WorldState& state, BodyId id)
      : world_(world), state_(state), id_(id), probe_(world, state, id), body_(probe_.body) {}

  /// Returns its state for the next step.
  CharacterState run(const CharacterState& input) {
    const std::optional<Ground> ground = probe_.footing();
    const vec3 wanted = probe_.level(input.velocity);
    if (ground) {
      walk(*ground, wanted, input.jump);
    } else if (wanted != vec3(0)) {
      steer_in_air(wanted);
    }
    return {.stood = ground && !input.jump};
  }

 private:
  void steer_in_air(const vec3& wanted) {
    const vec3 velocity = probe_.level(body_.velocity);
    const vec3 steered = probe_.slide_along_walls(approach(velocity, wanted, kAirControl * probe_.def.acceleration));
    world_.apply_impulse(id_, (steered - velocity) / body_.inverse_mass, body_.position);
  }

  [[nodiscard]] vec3 approach(const vec3& velocity, const vec3& wanted, float acceleration) const {
    const float most = acceleration * state_.dt();
    const float change = glm::distance(velocity, wanted);
    return change > most ? velocity + (wanted - velocity) * (most / change) : wanted;
  }

  void walk(const Ground& ground, const vec3& wanted, bool jump) {
    const vec3 velocity = probe_.velocity_over(ground);
    vec3 next = approach(probe_.level(velocity), wanted, probe_.def.acceleration);
    float lift = ground.lift;
    bool climbs = false;
    if (wanted != vec3(0) || next != vec3(0)) {
      std::optional<Ground> ahead = step_along(next);
      if (!ahead) ahead = step_along(next = probe_.slide_along_walls(next));
      climbs = ahead && ahead->lift > lift + probe_.skin / 50;
      if (climbs) lift = ahead->lift + kClearance * probe_.skin;
    }
    // A landing is left to the contact, which passes its momentum on through whatever is below.
    const float rising = glm::dot(velocity, probe_.up);
    const bool lands = rising < -kLeavingSpeed && ground.lift > -probe_.skin;
    push_off(ground, next + probe_.up * (jump ? probe_.def.jump_speed : lands ? rising : 0) - velocity);
    if ((climbs || std::abs(lift) > probe_.skin / 4) && !lands) {
      const dvec3 origin = origin_of(body_, state_.details[id_.index]);
      world_.set_pose(id_, origin + dvec3(probe_.up * lift), body_.rotation);
    }
    if (!jump && !climbs && next == vec3(0)) hold_on_slope(ground);
  }

  [[nodiscard]] std::optional<Ground> step_along(const vec3& velocity) const {
    const float distance = std::max(glm::length(velocity) * state_.dt(), kLookAhead * body_.inner_radius);
    return probe_.step_at(normalize_or(velocity, vec3(0)) * distance);
  }

  [[nodiscard]] bool takes_reaction(const Ground& ground) const {
    const Body& other = state_.bodies[ground.body().index];
    return other.dynamic() && !probe_.is_light(other);
  }

  /// Changes its velocity over the ground by an impulse between the two, which keeps their momentum.
  void push_off(const Ground& ground, const vec3& change) {
    if (length_squared(change) < square(kLeastSpeed)) return;
    float response = body_.inverse_mass;
    if (takes_reaction(ground)) {
      const Body& other = state_.bodies[ground.body().index];
      const vec3 turn = glm::cross(vec3(ground.hit.point - other.position), glm::normalize(change));
      response += other.inverse_mass + glm::dot(turn, inverse_inertia(other, state_.settings.planar) * turn);
      world_.apply_impulse(ground.body(), -change / response, ground.hit.point);
    }
    world_.apply_impulse(id_, change / response, body_.position);
  }

  /// The normal force that bears a weight W on a slope θ also pushes it downhill with W·tan θ, which this cancels.
  void hold_on_slope(const Ground& ground) {
    const float weight = glm::length(state_.gravity()) * body_.gravity_scale / body_.inverse_mass;
    const vec3 tangent = probe_.level(ground.hit.normal) / glm::dot(ground.hit.normal, probe_.up);
    if (length_squared(tangent) < 1e-6F) return;
    world_.apply_force(id_, -weight * tangent);
    if (takes_reaction(ground)) world_.apply_force(ground.body(), weight * tangent, ground.hit.point);
  }

  World& world_;
  const WorldState& state_;
  BodyId id_;
  CharacterProbe probe_;
  const Body& body_;
};

void check_character(const WorldState& state, BodyId id) {
  if (!is_character(state, slot_of(state, id))) throw Error("body", "is not a character");
}

}  // namespace

void move_characters(World& world, WorldState& state) {
  std::erase_if(state.characters, [&](const auto& entry) {
    return !world.contains(entry.first) || !is_character(state, entry.first.index);
  });
  for (auto& [id, character] : state.characters) {
    const bool active = state.is_awake(id.index) || character.jump || character.velocity != vec3(0);
    const bool moves = active && state.bodies[id.index].dynamic();
    character = moves ? CharacterMove(world, state, id).run(character) : CharacterState{.stood = character.stood};
  }
}

void World::walk(BodyId id, const glm::vec3& velocity, bool jump) {
  check_character(impl_->state, id);
  check_vector("velocity", velocity, kFastest);
  CharacterState& character = impl_->state.characters.at(id);
  character.velocity = velocity;
  character.jump = jump;
}

std::optional<CastHit> World::ground(BodyId id) const {
  check_character(impl_->state, id);
  const std::optional<Ground> ground = CharacterProbe(*this, impl_->state, id).footing();
  if (!ground) return std::nullopt;
  return CastHit{ground->hit.target, ground->hit.point, ground->hit.normal, -ground->lift};
}

}  // namespace mulli
