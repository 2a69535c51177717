#include <mulli/internal/quantities.hpp>

#include "inspect/access.hpp"
#include "runtime/number_field.hpp"
#include "state/transmissions.hpp"

#include <mulli/internal/bounds.hpp>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::internal {
namespace {

using Read = std::function<double(const FormulaContext&)>;

constexpr std::string_view kAxes = "xyzw";

class QuantityList {
 public:
  /// With a key, the list takes only the first quantity that has it.
  explicit QuantityList(std::optional<std::string_view> wanted) : wanted_(wanted) {}

  template <class Reader>
  void add(std::string key, std::string_view unit, const Reader& read) {
    if (!wanted_ || (key == *wanted_ && all.empty())) all.push_back({std::move(key), unit, group, Read(read)});
  }

  /// Adds a vector's magnitude (unless `length` is empty) and its components, such as "speed", "vx", "vy" and "vz".
  template <class Reader>
  void add_vector(const std::string& length, const std::string& prefix, std::string_view unit, const Reader& read) {
    if (!length.empty()) add(length, unit, [read](const FormulaContext& now) { return glm::length(read(now)); });
    for (int i = 0; i < 3; ++i)
      add(prefix + kAxes[i], unit, [read, i](const FormulaContext& now) { return read(now)[i]; });
  }

  /// Adds the numbers among the fields of a thing, or else of the world's settings.
  void add_fields(const World& world, const std::optional<Thing>& thing) {
    group = "Fields";
    if (wanted_ && !all.empty()) return;
    for (const NumberField& field : NumberField::all_of(world, thing, wanted_.value_or(""))) {
      if (std::ranges::count(all, field.key(), &Quantity::key) == 0)
        add(field.key(), field.unit(), [field](const FormulaContext& now) { return field.read(now.world); });
    }
  }

  std::vector<Quantity> all;
  std::string_view group;

 private:
  std::optional<std::string_view> wanted_;
};

std::vector<ContactPoint> contacts_of(const World& world, const Target& target) {
  std::vector<ContactPoint> points = world.contacts();
  std::erase_if(points, [&](const ContactPoint& point) { return point.a != target && point.b != target; });
  return points;
}

void add_forces(QuantityList& list, const Target& target) {
  list.group = "Forces";
  list.add_vector("force", "f", "N",
                  [target](const FormulaContext& now) { return glm::dvec3(net_force(forces_on(now.world, target))); });
  constexpr std::array kKeys{"weight",      "normal_force",   "friction_force", "spring_force", "joint_force",
                             "field_force", "thruster_force", "hand_force",     "drag_force",   "liquid_force"};
  for (std::size_t source = 0; source < kKeys.size(); ++source) {
    list.add(kKeys.at(source), "N", [target, source](const FormulaContext& now) {
      std::vector<Force> forces = forces_on(now.world, target);
      std::erase_if(forces, [&](const Force& force) { return force.source != static_cast<ForceSource>(source); });
      return glm::length(net_force(forces));
    });
  }
  list.group = "Engine";
  list.add("contacts", "", [target](const FormulaContext& now) { return std::ssize(contacts_of(now.world, target)); });
  list.add("contact_age", "steps", [target](const FormulaContext& now) {
    const std::vector<ContactPoint> points = contacts_of(now.world, target);
    return points.empty() ? kUnknown : std::ranges::max(points, {}, &ContactPoint::age).age;
  });
  list.add("asleep", "", [target](const FormulaContext& now) { return now.world.asleep(target); });
}

double rotational_energy(const World& world, const Target& target) {
  const BodyId* id = std::get_if<BodyId>(&target);
  return id != nullptr ? glm::dot(world.angular_velocity(*id), angular_momentum(world, *id)) / 2 : 0;
}

/// Adds the motion of the common centre of mass of the bodies or particles that `members(world)` lists.
template <class Members>
void add_motion(QuantityList& list, const Members& members) {
  const auto sum = [members](auto of) {
    return [members, of](const FormulaContext& now) {
      decltype(of(now.world, Target())) total(0);
      for (const Target& member : members(now.world)) total += of(now.world, member);
      return total;
    };
  };
  const auto mass = sum([](const World& world, const Target& t) { return double{world.mass(t)}; });
  const auto mean = [members](auto of) {
    return [members, of](const FormulaContext& now) {
      const auto all = members(now.world);
      if (all.size() == 1) return of(now.world, all[0]);
      glm::dvec4 moment(0);
      for (const Target& member : all) moment += double{now.world.mass(member)} * glm::dvec4(of(now.world, member), 1);
      return glm::dvec3(moment) / moment.w;
    };
  };
  const auto position = mean([](const World& world, const Target& t) { return world.position(t); });
  const auto velocity = mean([](const World& world, const Target& t) { return glm::dvec3(world.velocity(t)); });
  const auto force =
      sum([](const World& world, const Target& t) { return glm::dvec3(net_force(forces_on(world, t))); });
  list.group = "Motion";
  list.add_vector("", "", "m", position);
  list.add_vector("speed", "v", "m/s", velocity);
  list.add_vector("acceleration", "a", "m/s²", [=](const FormulaContext& now) { return force(now) / mass(now); });
  list.group = "Energy and momentum";
  list.add("kinetic_energy", "J", sum([](const World& world, const Target& t) {
             return world.mass(t) * glm::dot(world.velocity(t), world.velocity(t)) / 2 + rotational_energy(world, t);
           }));
  list.add("potential_energy", "J", [=](const FormulaContext& now) {
    return -mass(now) * glm::dot(glm::dvec3(now.world.settings().gravity), position(now));
  });
  list.add("mass", "kg", mass);
  list.add_vector("momentum", "p", "kg·m/s", [=](const FormulaContext& now) { return mass(now) * velocity(now); });
}

void add_rotation(QuantityList& list, BodyId id) {
  list.add_vector("angular_momentum", "l", "kg·m²/s",
                  [id](const FormulaContext& now) { return glm::dvec3(angular_momentum(now.world, id)); });
  list.group = "Rotation";
  list.add_vector("spin", "w", "rad/s",
                  [id](const FormulaContext& now) { return glm::dvec3(now.world.angular_velocity(id)); });
  for (int i = 0; i < 4; ++i) {
    list.add(std::string("q") + kAxes[i], "", [id, i](const FormulaContext& now) {
      const glm::quat q = now.world.rotation(id);
      return glm::vec4(q.x, q.y, q.z, q.w)[i];
    });
  }
  list.group = "Matrix and tensor";
  for (int i = 0; i < 9; ++i) {
    list.add(fmt::format("m{}{}", 1 + i / 3, 1 + i % 3), "",
             [id, i](const FormulaContext& now) { return now.world.transform(id)[i % 3][i / 3]; });
  }
  for (int i = 0; i < 9; ++i) {
    if (i % 3 < i / 3) continue;
    list.add(fmt::format("i{}{}", kAxes[i / 3], kAxes[i % 3]), "kg·m²",
             [id, i](const FormulaContext& now) { return now.world.inertia(id)[i % 3][i / 3]; });
  }
}

void add_extent(QuantityList& list, const Thing& thing) {
  list.group = "Extent";
  constexpr std::array kKeys{"width", "height", "depth"};
  for (int i = 0; i < 3; ++i)
    list.add(kKeys.at(i), "m", [thing, i](const FormulaContext& now) { return bounds_of(now.world, thing).size()[i]; });
}

template <class IdType>
void add_points(QuantityList& list, IdType id) {
  list.group = "Motion";
  list.add_vector("", "", "m", [id](const FormulaContext& now) {
    const std::vector<glm::dvec3> points = now.world.points(id);
    glm::dvec3 sum(0);
    for (const glm::dvec3& point : points) sum += point;
    return sum / static_cast<double>(points.size());
  });
  add_extent(list, id);
  list.add("count", "", [id](const FormulaContext& now) { return std::ssize(now.world.points(id)); });
}

void add_link(QuantityList& list, const World& world, LinkId id) {
  const auto distance = [id](const FormulaContext& now) {
    const LinkDef def = now.world.get(id);
    const WorldState& state = WorldAccess::state(now.world);
    if (!def.via.empty()) return LinkPath(state, state.links[id.index]).measured.total();
    return glm::distance(anchor_point(now.world, def.a, def.anchor_a), anchor_point(now.world, def.b, def.anchor_b));
  };
  list.add("tension", "N", [id](const FormulaContext& now) { return now.world.tension(id); });
  list.add("distance", "m", distance);
  list.add("stretch", "m",
           [=](const FormulaContext& now) { return distance(now) - now.world.get(id).length.value_or(0); });
  if (world.get(id).type != LinkType::Cable) return;
  list.add("power", "W", [id](const FormulaContext& now) {
    const WorldState& state = WorldAccess::state(now.world);
    const std::uint32_t route = state.links[id.index].route;
    if (route == kNone || state.routes[route].record.rows.empty()) return 0.0;
    const Transmission& cable = state.routes[route].record;
    return -cable.rows[0].load * cable.reeled / state.dt();
  });
}

/// Adds what one freedom of a joint is doing. The keys end with `suffix`.
void add_freedom(QuantityList& list, JointId id, Freedom axis, const std::string& suffix) {
  const auto add = [&](const char* key, std::string_view unit, auto read) {
    list.add(key + suffix, unit,
             [id, axis, read](const FormulaContext& now) { return std::invoke(read, now.world.freedom(id, axis)); });
  };
  const std::string_view load = is_slide(axis) ? "N" : "N·m";
  if (!suffix.empty())
    add(is_slide(axis) ? "travel" : "angle", is_slide(axis) ? "m" : "rad", &FreedomState::coordinate);
  add(is_slide(axis) ? "speed" : "spin", is_slide(axis) ? "m/s" : "rad/s", &FreedomState::speed);
  add(is_slide(axis) ? "thrust" : "torque", load, &FreedomState::motor_load);
  add(is_slide(axis) ? "spring_force" : "spring_torque", load, &FreedomState::spring_load);
  add(is_slide(axis) ? "friction_force" : "friction_torque", load, &FreedomState::friction_load);
  add(is_slide(axis) && !suffix.empty() ? "slide_power" : "power", "W",
      [](const FreedomState& state) { return state.motor_load * state.speed; });
}

void add_joint(QuantityList& list, const World& world, JointId id) {
  const JointDef def = world.get(id);
  const bool slides = def.type == JointType::Slider;
  const Read coordinate = [id](const FormulaContext& now) { return now.world.coordinate(id); };
  if (!slides) list.add("angle", "rad", coordinate);
  list.add("total_angle", "rad", [id](const FormulaContext& now) { return now.world.total_angle(id); });
  if (!is_general(def.type)) list.add("travel", "m", coordinate);
  list.add("force", "N", [id](const FormulaContext& now) { return now.world.force(id); });
  if (has_motor(def.type)) add_freedom(list, id, main_freedom(def.type), "");
  list.group = "Freedoms";
  for (int index = 0; is_general(def.type) && index < 6; ++index) {
    const auto axis = static_cast<Freedom>(index);
    if (has_freedom(def, axis)) add_freedom(list, id, axis, std::string("_") + kAxes[index % 3]);
  }
}

void add_gear(QuantityList& list, const World& world, GearId id) {
  const std::vector<JointId> joints = world.get(id).joints;
  for (std::size_t index = 0; index < joints.size(); ++index) {
    // An edit may have taken the joint out of the gear since the formula was compiled.
    const auto load = [id, index](const FormulaContext& now) {
      const std::vector<float> loads = now.world.loads(id);
      return index < loads.size() ? loads[index] : kUnknown;
    };
    const auto speed = [id, index](const FormulaContext& now) -> double {
      const std::vector<JointId> present = now.world.get(id).joints;
      if (index >= present.size()) return kUnknown;
      return now.world.freedom(present[index], main_freedom(now.world.get(present[index]).type)).speed;
    };
    const bool slides = world.get(joints[index]).type == JointType::Slider;
    list.add(fmt::format("load_{}", index), slides ? "N" : "N·m", load);
    list.add(fmt::format("speed_{}", index), slides ? "m/s" : "rad/s", speed);
    list.add(fmt::format("power_{}", index), "W", [=](const FormulaContext& now) { return load(now) * speed(now); });
  }
}

/// A conveyor's drive works against the friction on its surface.
void add_conveyor(QuantityList& list, BodyId id) {
  list.add("power", "W", [id](const FormulaContext& now) {
    const glm::vec3 velocity = now.world.rotation(id) * now.world.get_shared(id).surface_velocity;
    double power = 0;
    for (const Force& force : forces_on(now.world, id)) {
      if (force.source == ForceSource::Friction) power -= glm::dot(force.force, velocity);
    }
    return power;
  });
}

void add_thing(QuantityList& list, const World& world, const Thing& thing) {
  list.group = "Measured";
  if (const BodyId* body = std::get_if<BodyId>(&thing);
      body != nullptr && world.get_shared(*body).surface_velocity != glm::vec3(0))
    add_conveyor(list, *body);
  if (const std::optional<Target> solid = as_solid(thing)) {
    add_motion(list, [target = *solid](const World&) { return std::array{target}; });
    if (const BodyId* body = std::get_if<BodyId>(&thing)) add_rotation(list, *body);
    return add_forces(list, *solid);
  }
  const auto aggregate = [&](AggregateId id) {
    add_motion(list, [id](const World& now) {
      const std::vector<ParticleId> particles = now.get(id).particles;
      return std::vector<Target>(particles.begin(), particles.end());
    });
    add_extent(list, id);
  };
  const auto cloth = [&](ClothId id) {
    list.add("tension", "N",
             [id](const FormulaContext& now) { return std::ranges::max(cloth_tension(now.world, id)); });
    add_points(list, id);
  };
  const auto emitter = [&](EmitterId id) {
    list.add("alive", "", [id](const FormulaContext& now) { return std::ssize(now.world.effects(id).x); });
  };
  std::visit(
      Overloaded{aggregate, cloth, emitter, [&](JointId id) { add_joint(list, world, id); },
                 [&](GearId id) { add_gear(list, world, id); }, [&](LinkId id) { add_link(list, world, id); },
                 [&](HairId id) { add_points(list, id); }, [&](MatterId id) { add_points(list, id); }, [](auto) {}},
      thing);
}

void add_energy(QuantityList& list) {
  using Account = EnergyAccount;
  const auto add = [&](const char* key, auto entry) {
    list.add(key, "J", [entry](const FormulaContext& now) {
      return now.energy != nullptr ? std::invoke(entry, *now.energy) : kUnknown;
    });
  };
  const auto vector = [](glm::dvec3 Account::*entry) {
    return [entry](const FormulaContext& now) {
      return now.energy != nullptr ? now.energy->*entry : glm::dvec3(kUnknown);
    };
  };
  using Entries = std::initializer_list<std::pair<const char*, double Account::*>>;
  const auto add_all = [&](std::string_view group, Entries entries) {
    list.group = group;
    for (const auto& [key, entry] : entries) add(key, entry);
  };
  add_all("Held", {{"moving", &Account::moving},
                   {"turning", &Account::turning},
                   {"gravitational", &Account::gravitational},
                   {"elastic", &Account::elastic}});
  add("held", &Account::held);
  add_all("Put in", {{"opening", &Account::opening},
                     {"motors", &Account::motors},
                     {"fields", &Account::fields},
                     {"hand", &Account::hand},
                     {"edits", &Account::edits}});
  add_all("Taken out", {{"friction", &Account::friction},
                        {"impacts", &Account::impacts},
                        {"damping", &Account::damping},
                        {"soft", &Account::soft}});
  add("remainder", &Account::remainder);
  list.group = "Momentum";
  list.add_vector("momentum", "p", "kg·m/s", vector(&Account::momentum));
  list.add_vector("angular_momentum", "l", "kg·m²/s", vector(&Account::angular_momentum));
}

void add_engine(QuantityList& list) {
  list.group = "Counts";
  list.add("pairs", "", [](const FormulaContext& now) { return std::ssize(candidate_pairs(now.world)); });
  list.add("brute_force", "", [](const FormulaContext& now) { return brute_force_pairs(now.world); });
  list.add("contacts", "", [](const FormulaContext& now) { return std::ssize(now.world.contacts()); });
  list.add("cells", "", [](const FormulaContext& now) { return std::ssize(broad_phase_cells(now.world)); });
  const auto add = [&](const char* key, std::string_view unit, auto member) {
    list.add(key, unit, [member](const FormulaContext& now) { return now.world.stats().*member; });
  };
  add("islands", "", &StepStats::islands);
  add("awake", "", &StepStats::awake);
  add("sub_steps", "", &StepStats::sub_steps);
  list.group = "Times";
  add("step_ms", "ms", &StepStats::total_ms);
  add("broad_phase_ms", "ms", &StepStats::broad_phase_ms);
  add("narrow_phase_ms", "ms", &StepStats::narrow_phase_ms);
  add("solver_ms", "ms", &StepStats::solver_ms);
  add("effects_ms", "ms", &StepStats::effects_ms);
}

void add_impact(QuantityList& list) {
  list.group = "The last impact";
  const auto add = [&](const char* key, std::string_view unit, auto term) {
    list.add(key, unit, [term](const FormulaContext& now) {
      return now.impact != nullptr ? std::invoke(term, *now.impact) : kUnknown;
    });
  };
  add("impulse", "N·s", &Impact::impulse);
  add("formula", "N·s", &Impact::predicted_impulse);
  add("speed", "m/s", [](const Impact& impact) { return -impact.speed; });
  add("restitution", "", &Impact::restitution);
}

std::vector<Quantity> list_quantities(const World& world, Scope scope, const Thing& thing,
                                      std::optional<std::string_view> wanted) {
  QuantityList list(wanted);
  switch (scope) {
    case Scope::Energy: add_energy(list); break;
    case Scope::Engine: add_engine(list); break;
    case Scope::Impact: add_impact(list); break;
    case Scope::World:
      list.group = "Measured";
      list.add("time", "s", [](const FormulaContext& now) { return now.world.time() + now.time_offset; });
      list.add("g", "m/s²", [](const FormulaContext& now) { return glm::length(now.world.settings().gravity); });
      list.add_fields(world, std::nullopt);
      break;
    case Scope::Thing:
      add_thing(list, world, thing);
      list.add_fields(world, thing);
      break;
    case Scope::Variable: break;
  }
  return std::move(list.all);
}

}  // namespace

std::vector<Quantity> quantities_of(const World& world, Scope scope, const Thing& thing) {
  return list_quantities(world, scope, thing, std::nullopt);
}

std::optional<Quantity> find_quantity(const World& world, Scope scope, const Thing& thing, std::string_view key) {
  std::vector<Quantity> found = list_quantities(world, scope, thing, key);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::optional<Target> as_solid(const Thing& thing) {
  if (const BodyId* body = std::get_if<BodyId>(&thing)) return *body;
  if (const ParticleId* particle = std::get_if<ParticleId>(&thing)) return *particle;
  return std::nullopt;
}

glm::vec3 net_force(const std::vector<Force>& forces) {
  glm::vec3 sum(0);
  for (const Force& force : forces) sum += force.force;
  return sum;
}

glm::vec3 angular_momentum(const World& world, BodyId id) { return world.inertia(id) * world.angular_velocity(id); }

double brute_force_pairs(const World& world) {
  const auto parts = static_cast<double>(bounding_boxes(world).size());
  return parts * std::max(parts - 1, 0.0) / 2;
}

}  // namespace mulli::internal
