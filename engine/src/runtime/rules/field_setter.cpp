#include "runtime/rules/field_setter.hpp"

#include "core/prefetch.hpp"
#include "inspect/access.hpp"

#include <mulli/internal/quantities.hpp>

#include <cfloat>
#include <cmath>

namespace mulli::internal {
namespace {

/// Returns the field that a short key such as "vx" stands for, or else the key.
std::string long_key(const std::string& key) {
  if (key.empty() || key.size() > 2 || key.back() < 'x' || key.back() > 'z') return key;
  const std::string axis(1, key.back());
  if (key.size() == 1) return "position." + axis;
  return key[0] == 'v' ? "velocity." + axis : key[0] == 'w' ? "angular_velocity." + axis : key;
}

}  // namespace

FieldSetter::Path FieldSetter::path_for(const World& world, const std::optional<Thing>& thing, std::string_view key) {
  if (!thing) return Path::General;
  if (as_solid(*thing)) {
    if (key.starts_with("position.")) return Path::Origin;
    if (key.starts_with("velocity.")) return Path::Velocity;
    if (key.starts_with("angular_velocity.")) return Path::Spin;
  }
  if (const auto* joint = std::get_if<JointId>(&*thing); joint != nullptr && has_motor(world.get(*joint).type)) {
    if (key == "motor_speed") return Path::MotorSpeed;
    if (key == "motor_force") return Path::MotorForce;
    if (key == "rest") return Path::Rest;
  }
  return is_one_of<LinkId>(*thing) && key == "length" ? Path::Length : Path::General;
}

std::optional<FieldSetter> FieldSetter::find(const World& world, const std::optional<Thing>& thing,
                                             const std::string& key) {
  const std::string whole_key = thing && as_solid(*thing) ? long_key(key) : key;
  std::vector<NumberField> found = NumberField::all_of(world, thing, whole_key, true);
  if (found.empty() || key.empty()) return std::nullopt;
  FieldSetter setter;
  setter.field_ = std::move(found.front());
  setter.path_ = key.size() == 1 && whole_key != key ? Path::Centre : path_for(world, thing, whole_key);
  setter.axis_ = whole_key.back() - 'x';
  return setter;
}

void FieldSetter::prefetch_joint(const World& world) const {
  if (path_ < Path::MotorSpeed || path_ > Path::Rest) return;
  const Pool<Joint>& joints = WorldAccess::state(world).joints;
  const std::uint32_t slot = std::get<JointId>(*field_.thing()).index;
  if (slot < joints.slots()) prefetch<sizeof(Joint)>(&joints[slot]);
}

FieldSetter::Result FieldSetter::set(World& world, double value, double room) const {
  if (path_ == Path::General) {
    const std::optional<double> growth = field_.write(world, value, room);
    return {growth.has_value(), growth.has_value(), growth.value_or(0)};
  }
  if (path_ <= Path::Centre) return place(world, value);
  if (std::abs(value) > FLT_MAX) throw Error("is too large");
  const auto single = static_cast<float>(value);
  return {path_ <= Path::Spin ? set_motion(world, single) : drive(world, single)};
}

FieldSetter::Result FieldSetter::place(World& world, double value) const {
  if (const auto* particle = std::get_if<ParticleId>(&*field_.thing())) {
    glm::dvec3 position = world.position(*particle);
    if (std::exchange(position[axis_], value) == value) return {};
    world.set_position(*particle, position);
    return {true};
  }
  const BodyId body = std::get<BodyId>(*field_.thing());
  glm::dvec3 origin(world.transform(body)[3]);
  const double now = path_ == Path::Centre ? world.position(body)[axis_] : origin[axis_];
  if (now == value) return {};
  origin[axis_] = value + (origin[axis_] - now);
  world.set_pose(body, origin, world.rotation(body));
  return {true, WorldAccess::state(world).bodies[body.index].type == BodyType::Static};
}

bool FieldSetter::set_motion(World& world, float value) const {
  const auto* body = std::get_if<BodyId>(&*field_.thing());
  const Target target = body != nullptr ? Target(*body) : Target(std::get<ParticleId>(*field_.thing()));
  glm::vec3 velocity = world.velocity(target);
  glm::vec3 spin = body != nullptr ? world.angular_velocity(*body) : glm::vec3(0);
  if (std::exchange((path_ == Path::Spin ? spin : velocity)[axis_], value) == value) return false;
  body != nullptr ? world.set_velocity(*body, velocity, spin)
                  : world.set_velocity(std::get<ParticleId>(target), velocity);
  return true;
}

bool FieldSetter::drive(World& world, float value) const {
  const WorldState& state = WorldAccess::state(world);
  if (const auto* link = std::get_if<LinkId>(&*field_.thing())) {
    if (state.links[link->index].def.length == value) return false;
    world.set_rest_length(*link, value);
    return true;
  }
  const JointId id = std::get<JointId>(*field_.thing());
  const JointDef& joint = state.joints[id.index].def;
  const float speed = path_ == Path::MotorSpeed ? value : joint.motor_speed;
  const float force = path_ == Path::MotorForce ? value : joint.motor_force;
  if (path_ == Path::Rest ? joint.rest == value : speed == joint.motor_speed && force == joint.motor_force)
    return false;
  path_ == Path::Rest ? world.set_spring_rest(id, value) : world.set_motor(id, speed, force);
  return true;
}

}  // namespace mulli::internal
