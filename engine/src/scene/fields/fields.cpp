#include "dynamics/joints/kinds.hpp"
#include "scene/fields/field_parts.hpp"
#include "scene/fields/machine_fields.hpp"

namespace mulli {
namespace {

using namespace scene;

constexpr Words<3> kBodyTypes{"dynamic", "static", "kinematic"};
constexpr Words<8> kMaterials{"plain", "wood", "steel", "stone", "rubber", "ice", "glass", "fabric"};
constexpr Words<5> kCombines{"default", "average", "minimum", "maximum", "multiply"};
constexpr Words<3> kBackdrops{"sky", "dark", "white"};
constexpr Words<9> kJointTypes{"ball",        "hinge",     "slider", "weld", "general",
                               "cylindrical", "universal", "planar", "wheel"};
constexpr Words<3> kLinkTypes{"spring", "rod", "cable"};
constexpr Words<8> kAggregateTypes{"triangle", "square", "cube", "web", "stick_figure", "rope", "blob", "jelly"};
constexpr Words<2> kMatterTypes{"grains", "liquid"};
constexpr Words<3> kBroadPhases{"bvh", "octree", "grid"};
constexpr Words<2> kContactModes{"clipped", "coherent"};
// clang-format off
constexpr Words<47> kControlKeys{
    "up", "down", "left", "right",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "enter", "backspace", "insert", "home", "end", "page_up", "page_down"};
// clang-format on

constexpr Range kMass{0.001F, 10000};

Field color(std::optional<Color>& value) {
  return {"color", &value, "", {}, "Left out, the sandbox picks one", Field::kColor};
}
Field friction(float& value) {
  return {"friction", &value, "", {0, 2}, "Two surfaces combine as the square root of their product"};
}
Field restitution(float& value) {
  return {"restitution", &value, "", kFraction, "Bounciness. Two surfaces combine as the larger"};
}
Field gravity_scale(float& value) { return {"gravity_scale", &value, "", {-2, 2}, "Multiplies the world's gravity"}; }
Field groups(std::uint32_t& value) { return {"groups", &value, "", {}, "The groups it is in", Field::kBits}; }
Field collides_with(std::uint32_t& value) {
  return {"collides_with", &value, "", {}, "The groups it collides with", Field::kBits};
}
Field break_force(float& value) {
  return {"break_force", &value, "N", {1, 1e6F}, "The load at which it breaks", Field::kLimit};
}

std::vector<Field> character_fields(CharacterDef& def, unsigned dynamic) {
  const unsigned walks = dynamic | only_if(def.enabled);
  return {
      {"character", &def.enabled, "", {}, "It stays upright, and keys or a program make it walk", dynamic, "Character"},
      {"step_height", &def.step_height, "m", {0, 1}, "The highest step that it walks up or down", walks},
      {"max_slope", &def.max_slope, "rad", {0, 1.4F}, "The steepest ground that it stands on", walks},
      {"walk_acceleration", &def.acceleration, "m/s²", {1, 100}, "Times its mass, this is how hard it pushes", walks},
      {"jump_speed", &def.jump_speed, "m/s", {0, 10}, "With which it leaves the ground", walks},
  };
}

std::vector<Field> mass_and_lock_fields(BodyDef& def, unsigned moving, unsigned dynamic) {
  return {
      {"centre_of_mass",
       &def.centre_of_mass,
       "m",
       {},
       "From the shape's origin. Left out, the shape's own",
       moving,
       "Mass distribution"},
      {"inertia",
       &def.inertia,
       "kg·m²",
       {1e-6F, 1e6F},
       "Principal moments. Left out, they follow from the shape",
       dynamic},
      {"inertia_axes",
       &def.inertia_axes,
       "",
       {},
       "From the axes of the inertia to the body's",
       dynamic | only_if(def.inertia.has_value())},
      {"lock_x", &def.lock_position.x, "", {}, "It does not move along the world's x axis", dynamic, "Locked axes"},
      {"lock_y", &def.lock_position.y, "", {}, "It does not move along the world's y axis", dynamic},
      {"lock_z", &def.lock_position.z, "", {}, "It does not move along the world's z axis", dynamic},
      {"lock_rotation_x", &def.lock_rotation.x, "", {}, "It does not turn about the world's x axis", dynamic},
      {"lock_rotation_y", &def.lock_rotation.y, "", {}, "It does not turn about the world's y axis", dynamic},
      {"lock_rotation_z", &def.lock_rotation.z, "", {}, "It does not turn about the world's z axis", dynamic},
  };
}

}  // namespace

std::vector<Field> fields(SceneInfo& info) {
  return {
      {"name", &info.name, "", {}, "Shown in the window's title"},
      {"description", &info.description, "", {}, "What to try"},
      {"topic", &info.topic, "", {}, "What the gallery files it under"},
      {"show_load", &info.show_load, "", {}, "Colour links and cloth by how hard they pull or push"},
      {"daylight", &info.daylight, "", kFraction, "From 0, a dark night, to 1"},
      {"camera", &info.camera, "", {}, "Left out, the view frames the scene", Field::kState},
      {"overlays", &info.overlays, "", {}, "What is drawn over the scene", Field::kState},
      {"plots", &info.plots, "", {}, "Of formulas against time or each other", Field::kState},
      {"lesson", &info.lesson, "", {}, "Text, sliders and predictions", Field::kState},
      {"paused", &info.paused, "", {}, "The scene opens paused"},
      {"time_scale", &info.time_scale, "×", {0.02F, 4}, "Simulated seconds for each real second", Field::kState},
      {"backdrop", choice(info.backdrop, kBackdrops), "", {}, "What is drawn behind the scene", Field::kState},
      {"views", &info.views, "", {}, "Cameras that are kept under a name", Field::kState},
  };
}

std::vector<Field> referring_fields(SceneInfo& info) {
  return {
      {"groups", &info.groups, "", {}, "Things that are selected, hidden and locked together"},
      {"gauges", &info.gauges, "", {}, "Rulers and protractors"},
      {"follow", &info.follow, "", {}, "The thing that the camera follows"},
  };
}

std::vector<Field> fields(CameraDef& def) {
  return {
      {"eye", &def.eye, "m", {}, "Where the camera is", Field::kWritten},
      {"target", &def.target, "m", {}, "What it looks at and orbits", Field::kWritten},
      {"orthographic", &def.orthographic, "", {}, "Things keep their size at any distance"},
  };
}

std::vector<Field> fields(ControlDef& def) {
  return {
      {"key", choice(def.key, kControlKeys), "", {}, "On the keyboard", Field::kRequired},
      {"joint", &def.joint, "", {}, "The joint that it drives"},
      {"motor_speed", &def.motor_speed, "", {}, "The joint's motor_speed while the key is held"},
      {"motor_force", &def.motor_force, "", {}, "The joint's motor_force while the key is held"},
      {"rest", &def.rest, "", {}, "The joint's rest while the key is held"},
      {"tilt", &def.tilt, "rad", {}, "Gravity is turned about this vector, by its length, while the key is held"},
      {"thruster", &def.thruster, "", {}, "Fires while the key is held"},
      {"emitter", &def.emitter, "", {}, "Emits while the key is held"},
      {"toggle", &def.toggle, "", {}, "One press starts it and the next stops it"},
      {"character", &def.character, "", {}, "The body that it makes walk or jump"},
      {"walk", &def.walk, "m/s", {}, "The character's velocity while the key is held"},
      {"jump", &def.jump, "", {}, "The character jumps while the key is held"},
      {"target", &def.target, "", {}, "The joint's target while the key is held"},
      {"steer", &def.steer, "rad", {}, "The wheel joint's steer while the key is held"},
      {"brake", &def.brake, "N·m", {}, "The wheel joint's brake while the key is held"},
      {"link", &def.link, "", {}, "The cable whose winch it runs"},
      {"winch_speed", &def.winch_speed, "m/s", {-5, 5}, "That cable's winch_speed while the key is held"},
  };
}

std::vector<Field> fields(WorldDef& def) {
  return {
      {"gravity", &def.gravity, "m/s²", {}, "The acceleration of a free fall"},
      {"wind", &def.wind, "m/s", {}, "On cloth, hair and bodies with air_drag. The first two get gusts"},
      {"rate", &def.rate, "Hz", {10, 1000}, "Steps a second"},
      {"broad_phase", choice(def.broad_phase, kBroadPhases), "", {}, "How nearby pairs are found. All agree"},
      {"contacts", choice(def.contacts, kContactModes), "", {}, "All of a pair's contacts at once, or one a step"},
      {"sleep", &def.sleep, "", {}, "Things at rest cost nothing until they are disturbed"},
      {"planar", &def.planar, "", {}, "Nothing moves along z, or turns but about z"},
      {"clock", &def.clock, "s", {}, "How far gusts and dances have run", Field::kState},
      {"air_density", &def.air_density, "kg/m³", {0, 10}, "For bodies and cloth with air_drag"},
  };
}

std::vector<Field> fields(BodyDef& def) {
  const unsigned dynamic = only_if(def.type == BodyType::Dynamic);
  const unsigned moving = only_if(def.type != BodyType::Static);
  std::vector<Field> all{
      name(def.name),
      {"type", choice(def.type, kBodyTypes), "", {}, "Static never moves; kinematic keeps its velocity"},
      {"shape", &def.shape, "", {}, "What it looks like and collides as", Field::kRequired},
      {"position", &def.position, "m", {}, "Of the shape's origin"},
      {"rotation", &def.rotation, "", {}, "From its own axes to the world's"},
      {"velocity", &def.velocity, "m/s", {}, "Of the centre of mass", moving},
      {"angular_velocity", &def.angular_velocity, "rad/s", {}, "In world axes", moving},
      {"mass", &def.mass, "kg", kMass, "Left out, it follows from the density", dynamic},
      {"density", &def.density, "kg/m³", {10, 20000}, "Water has 1000", dynamic | only_if(!def.mass)},
      restitution(def.restitution),
      friction(def.friction),
      {"rolling_resistance", &def.rolling_resistance, "", {0, 0.2F}, "Resisting torque over normal force × radius"},
      {"linear_damping", &def.linear_damping, "/s", {0, 5}, "How fast its velocity decays", dynamic},
      {"angular_damping", &def.angular_damping, "/s", {0, 5}, "How fast its spin decays", dynamic},
      gravity_scale(def.gravity_scale),
      {"collide", &def.collide, "", {}, "Whether it touches anything"},
      {"sensor", &def.sensor, "", {}, "It notices what enters it, and stops nothing"},
      groups(def.groups),
      collides_with(def.collides_with),
      color(def.color),
      {"glass", &def.glass, "", {}, "Drawn see-through"},
      {"material", choice(def.material, kMaterials), "", {}, "Its texture and its sound"},
      {"teeth", &def.teeth, "", {0, 100}, "A cylinder is drawn as a gear with this many, from 6 up"},
      {"strength", &def.strength, "N·s", {0.01F, 1e4F}, "A blow with a greater impulse shatters it", Field::kLimit},
      {"model",
       &def.model,
       "",
       {},
       "What it is drawn as, in place of its shape",
       only_if(static_cast<bool>(def.model))},
      {"model_scale", &def.model_scale, "", {}, "Along the body's axes", only_if(static_cast<bool>(def.model))},
      {"surface_velocity",
       &def.surface_velocity,
       "m/s",
       {},
       "Its surface slides as a conveyor's does. In its own axes"},
      {"air_drag", &def.air_drag, "", {0, 2}, "1 is the drag, lift and buoyancy of real air, 0 a vacuum", dynamic},
      {"one_way", &def.one_way, "", {}, "It stops only what lands on its top"},
      {"sticky", &def.sticky, "", {}, "What presses on it is held fast"},
      {"stick_force",
       &def.stick_force,
       "N",
       {1, 1e6F},
       "The load that tears a thing off",
       Field::kLimit | only_if(def.sticky)},
  };
  for (const Field& field : mass_and_lock_fields(def, moving, dynamic)) all.push_back(field);
  for (const Field& field : character_fields(def.character, dynamic)) all.push_back(field);
  all.push_back({"friction_combine",
                 choice(def.friction_combine, kCombines),
                 "",
                 {},
                 "The default is √(a·b)",
                 0,
                 "Combining surfaces"});
  all.push_back(
      {"restitution_combine", choice(def.restitution_combine, kCombines), "", {}, "The default is the greater"});
  return all;
}

std::vector<Field> fields(ParticleDef& def) {
  return {
      name(def.name),
      {"position", &def.position, "m", {}, "Of the centre"},
      {"velocity", &def.velocity, "m/s", {}, "Of the centre"},
      {"mass", &def.mass, "kg", kMass, "All at the centre"},
      {"radius", &def.radius, "m", {0.005F, 1}, "For collisions"},
      {"pinned", &def.pinned, "", {}, "It stays where it is"},
      restitution(def.restitution),
      friction(def.friction),
      {"drag", &def.drag, "N·s/m", {0, 5}, "Force against the motion for each unit of speed"},
      {"collide", &def.collide, "", {}, "With bodies, cloth and other particles"},
      groups(def.groups),
      collides_with(def.collides_with),
      color(def.color),
  };
}

std::vector<Field> fields(AggregateDef& def) {
  using enum AggregateType;
  const auto only = [&](auto... types) { return only_if(((def.type == types) || ...)); };
  const Range counts = def.type == Web ? Range{3, 300} : Range{2, 100};
  return {
      name(def.name),
      {"type", choice(def.type, kAggregateTypes), "", {}, "What it is built as", Field::kWritten},
      {"count", &def.count, "", counts, "A web's particles, or a rope's rods", only(Web, Rope)},
      {"size", &def.size, "m", {0.1F, 10}, "Its edge, height, length or diameter", only_if(def.type != Jelly)},
      {"shape", &def.shape, "", {}, "What the lattice fills", only(Jelly)},
      {"cells", &def.cells, "", {1, 12}, "Along the shape's longest side", only(Jelly)},
      {"mass", &def.mass, "kg", {0.1F, 1000}, "In all, without a rope's weight"},
      {"braced", &def.braced, "", {}, "Whether it has diagonals", only(Square, Cube)},
      {"stiffness", &def.stiffness, "N/m", {0.1F, 1e4F}, "Of each spring", only(Web, Jelly)},
      {"damping", &def.damping, "N·s/m", {0.001F, 100}, "Of each spring", only(Web, Jelly)},
      {"dance", &def.dance, "", {0, 2}, "How wildly; at 0 it only stands", only(StickFigure)},
      {"seed", &def.seed, "", {}, "For a web's places, or a figure's dance", only(Web, StickFigure)},
      {"weight", &def.weight, "kg", {0, 1000}, "The mass at the rope's end", only(Rope)},
      {"pinned", &def.pinned, "", {}, "Whether the rope's start stays where it is", only(Rope)},
      {"radius", &def.radius, "m", {0.002F, 0.1F}, "Of the rope. Left out, it follows from its size", only(Rope)},
      {"bending",
       &def.bending,
       "N·m²",
       {0, 10},
       "The rope's stiffness: 0 for a cord, about 0.1 for a hose",
       only(Rope)},
      {"path", &def.path, "m", {}, "Points that the rope is laid along when it is built", only(Rope)},
      {"pressure", &def.pressure, "Pa", {20, 10000}, "Of the gas, at the first size", only(Blob)},
      {"position", &def.position, "m", {}, "Where it is built"},
      {"rotation", &def.rotation, "", {}, "How it is turned when it is built"},
      {"velocity", &def.velocity, "m/s", {}, "That it is built with"},
      {"angular_velocity", &def.angular_velocity, "rad/s", {}, "That it is built with"},
      restitution(def.restitution),
      friction(def.friction),
      color(def.color),
      {"particles", &def.particles, "", {}, "When given, it is made of these, and nothing is added", Field::kState},
  };
}

std::vector<Field> fields(ClothDef& def) {
  const unsigned sheet = def.vertices.empty() ? Field::kWritten : Field::kUnread;
  const unsigned mesh = only_if(!def.vertices.empty());
  return {
      name(def.name),
      {"origin", &def.origin, "m", {}, "Where point (0, 0) lies at rest"},
      {"u", &def.u, "m", {}, "The first edge", sheet},
      {"v", &def.v, "m", {}, "The second edge", sheet},
      {"resolution", &def.resolution, "", {2, 128}, "Points along u and along v", sheet},
      {"outline",
       &def.outline,
       "m",
       {},
       "The corners that it is cut to, from the origin. Further loops are holes",
       only_if(def.vertices.empty())},
      {"vertices", &def.vertices, "m", {}, "Of a mesh that it is instead of a sheet, from the origin", mesh},
      {"triangles", &def.triangles, "", {}, "Of that mesh, each by three vertices", mesh},
      {"gas", &def.gas, "", {0, 1.1F}, "The air in a closed mesh, as a share of its volume; 0 for none", mesh},
      {"mass", &def.mass, "kg", {0.01F, 100}, "Of the whole sheet"},
      {"pins", &def.pins, "", {}, "Points [i, j] that stay where they are"},
      {"clips", &def.clips, "", {}, "Points that are held to bodies"},
      {"self_collision", &def.self_collision, "", {}, "With itself and other cloths"},
      friction(def.friction),
      {"shear", &def.shear, "", kFraction, "From 0, a net, to 1, paper"},
      {"bending", &def.bending, "", kFraction, "From 0, silk, to 1, leather"},
      {"damping", &def.damping, "", kFraction, "Of a body that lands on it: from 0, a trampoline, to 1, a sack"},
      {"air_drag", &def.air_drag, "", {0, 2}, "1 is the lift and drag of real air, 0 a vacuum"},
      {"tear_force", &def.tear_force, "N", {0.1F, 1e4F}, "The pull at which one thread breaks", Field::kLimit},
      color(def.color),
      {"torn", &def.torn, "", {}, "The cells [i, j] that are gone", Field::kState},
      {"points", &def.points, "m", {}, "Each point from the origin, row by row", Field::kState},
      {"velocities", &def.velocities, "m/s", {}, "Of each point", Field::kState},
  };
}

std::vector<Field> fields(ClothClip& clip) {
  return {
      {"point", &clip.point, "", {}, "[i, j] of the cloth", Field::kRequired},
      {"body", &clip.body, "", {}, "What it is held to", Field::kRequired},
      {"anchor", &clip.anchor, "m", {}, "From the body's centre of mass, in its axes. Left out, where the point is"},
  };
}

std::vector<Field> fields(MatterDef& def) {
  const bool liquid = def.type == MatterType::Liquid;
  return {
      name(def.name),
      {"type", choice(def.type, kMatterTypes), "", {}, "Grains heap up; a liquid finds its level", Field::kWritten},
      {"position", &def.position, "m", {}, "Of the middle of the block"},
      {"size",
       &def.size,
       "m",
       {0, 3},
       "Of the block that it starts as; 0 if it is only poured. A change fills it again"},
      {"velocity", &def.velocity, "m/s", {}, "Of the block as it is filled"},
      {"radius", &def.radius, "m", {0.005F, 0.2F}, "Of a grain or drop. A change fills the block again"},
      {"density", &def.density, "kg/m³", {100, 14000}, "Of the liquid, or of the stuff of a grain"},
      {"friction", &def.friction, "", {0, 2}, "More makes a steeper heap", only_if(!liquid)},
      {"viscosity", &def.viscosity, "Pa·s", {0.001F, 200}, "Water has 0.001, honey 10", only_if(liquid)},
      {"cap", &def.cap, "", {100, 100000}, "Pouring stops at this many"},
      color(def.color),
      {"points", &def.points, "m", {}, "Each grain or drop, from the position", Field::kState},
      {"velocities", &def.velocities, "m/s", {}, "Of each", Field::kState},
  };
}

std::vector<Field> fields(HairDef& def) {
  return {
      name(def.name),
      {"body", &def.body, "", {}, "What it grows on", Field::kRequired},
      {"strands", &def.strands, "", {10, 5000}, "How many"},
      {"resolution", &def.resolution, "", {3, 32}, "Points on each strand"},
      {"length", &def.length, "m", {0.02F, 2}, "Of each strand"},
      {"crown", &def.crown, "", {}, "Toward the middle of the patch, in the body's axes"},
      {"spread", &def.spread, "rad", kHalfTurn, "From the crown to the edge of the patch"},
      {"comb", &def.comb, "", {}, "The way it is brushed; at a length of 1 it lies nearly flat"},
      {"curls", &def.curls, "", {0, 6}, "Turns along a strand at rest"},
      {"stiffness", &def.stiffness, "", {0, 3}, "About the share of its length that a strand holds up"},
      {"mass", &def.mass, "kg", {0.01F, 10}, "In all"},
      friction(def.friction),
      {"air_drag", &def.air_drag, "", {0, 2}, "1 is that of a lock of real hair, 0 a vacuum"},
      color(def.color),
      {"remaining", &def.remaining, "", {}, "The share of each strand that has not been cut off", Field::kState},
      {"points", &def.points, "m", {}, "Each point from its strand's root, strand by strand", Field::kState},
      {"velocities", &def.velocities, "m/s", {}, "Of each point", Field::kState},
  };
}

std::vector<Field> fields(JointDef& def) {
  const JointLayout& layout = layout_of(def.type);
  // The spring and the limits of a wheel joint are on a slide, and its motor is on a turn.
  const bool slides = layout.slides();
  const bool pushes = def.type == JointType::Slider;
  const unsigned driven = only_if(has_motor(def.type));
  const unsigned limited = only_if(has_motor(def.type) || def.type == JointType::Ball);
  const std::string_view coordinate = slides ? "m" : "rad";
  std::vector<Field> all{
      name(def.name),
      {"type", choice(def.type, kJointTypes), "", {}, "What motion it allows", Field::kWritten},
      {"a", &def.a, "", {}, "The first body", Field::kRequired},
      {"b", &def.b, "", {}, "The second body. Left out, the world"},
      {"anchor", &def.anchor, "m", {}, "Where the bodies are joined, in the world", only_if(!def.frames)},
      {"axis", &def.axis, "", {}, "Of turning or sliding, in the world", only_if(!def.frames)},
      {"limits", &def.limits, coordinate, {}, "Of a's turn or slide against b", limited},
      {"cone", &def.cone, "rad", kHalfTurn, "How far the axis may swing", only_if(layout.has_cone())},
      {"motor_speed", &def.motor_speed, pushes ? "m/s" : "rad/s", {-30, 30}, "What the motor aims for", driven},
      {"motor_force", &def.motor_force, pushes ? "N" : "N·m", {0, 1e5F}, "The most it gives; 0 is no motor", driven},
      {"stiffness", &def.stiffness, slides ? "N/m" : "N·m/rad", {0, 1e5F}, "Of a spring on the joint", driven},
      {"damping", &def.damping, slides ? "N·s/m" : "N·m·s/rad", {0, 1e4F}, "Of that spring", driven},
      {"rest", &def.rest, coordinate, {-3, 3}, "Where that spring is slack", driven},
      break_force(def.break_force),
      {"break_torque", &def.break_torque, "N·m", {1, 1e6F}, "The torque at which it breaks", Field::kLimit},
      {"collide_connected", &def.collide_connected, "", {}, "Whether the two bodies collide with each other"},
      {"frames", &def.frames, "", {}, "Where it sits on each body, in place of anchor and axis", Field::kState},
      {"turns", &def.turns, "", {}, "The whole turns that a hinge has made", Field::kState},
  };
  for (const Field& field : machine_fields(def)) all.push_back(field);
  return all;
}

std::vector<Field> fields(JointFrames& frames) {
  return {
      {"a", &frames.a, "", {}, "On the first body"},
      {"b", &frames.b, "", {}, "On the second body, or in the world"},
  };
}

std::vector<Field> fields(JointFrame& frame) {
  return {
      {"position", &frame.position, "m", {}, "From the shape's origin, in the body's axes"},
      {"rotation", &frame.rotation, "", {}, "Its x axis is the joint's axis"},
  };
}

std::vector<Field> fields(ThrusterDef& def) {
  return {
      name(def.name),
      {"body", &def.body, "", {}, "What it pushes", Field::kRequired},
      {"force", &def.force, "N", {0.1F, 1e5F}, "How hard it pushes"},
      {"enabled", &def.enabled, "", {}, "Whether it fires with no key held"},
      {"anchor", &def.anchor, "m", {}, "From the body's centre of mass, in its axes"},
      {"direction", &def.direction, "", {}, "Of the push, in the body's axes"},
  };
}

std::vector<Field> fields(LinkDef& def) {
  const unsigned spring = only_if(def.type == LinkType::Spring);
  const auto on_body = [](const LinkEnd& end) { return only_if(std::holds_alternative<BodyId>(end)); };
  const unsigned muscle = only_if(def.muscle_amplitude != 0);
  const unsigned cable = only_if(def.type == LinkType::Cable);
  return {
      name(def.name),
      {"type", choice(def.type, kLinkTypes), "", {}, "A rod keeps its length; a cable only pulls", Field::kWritten},
      {"a", &def.a, "", {}, "A particle or a body", Field::kRequired},
      {"b", &def.b, "", {}, "A particle or a body", Field::kRequired},
      {"anchor_a", &def.anchor_a, "m", {}, "From the body's centre of mass, in its axes", on_body(def.a)},
      {"anchor_b", &def.anchor_b, "m", {}, "From the body's centre of mass, in its axes", on_body(def.b)},
      {"length", &def.length, "m", kSize, "At rest. Left out, the present distance"},
      {"stiffness", &def.stiffness, "N/m", {0.1F, 1e5F}, "Force for each metre of stretch", spring},
      {"damping", &def.damping, "N·s/m", {0, 1000}, "Along the spring", spring},
      break_force(def.break_force),
      {"muscle_amplitude", &def.muscle_amplitude, "", {0, 0.9F}, "The share by which the length swings"},
      {"muscle_frequency", &def.muscle_frequency, "Hz", {0, 10}, "Of that swing", muscle},
      {"muscle_phase", &def.muscle_phase, "turns", kFraction, "Of that swing", muscle},
      {"collide", &def.collide, "", {}, "Whether the link itself hits things"},
      {"radius", &def.radius, "m", {0.001F, 0.5F}, "Half its thickness"},
      {"collide_connected", &def.collide_connected, "", {}, "Whether its ends collide. Left out: if one is a body"},
      color(def.color),
      {"via", &def.via, "", {}, "The eyelets and wheels that it runs through, from a to b", cable},
      {"winch_speed", &def.winch_speed, "m/s", {-2, 2}, "How fast a winch at a reels it in", cable},
      {"winch_force", &def.winch_force, "N", {1, 1e6F}, "The tension at which the winch stalls", cable},
  };
}

std::vector<Field> fields(Hull& hull) { return {{"points", &hull.points, "m", {}, "What the hull is wrapped around"}}; }

std::vector<Field> fields(Compound& compound) {
  return {{"parts", &compound.parts, "", {}, "Convex shapes fixed to each other", Field::kRequired}};
}

std::vector<Field> fields(CompoundPart& part) {
  return {
      {"shape", &part.shape, "", {}, "A box, sphere, capsule, cylinder or hull", Field::kRequired},
      {"position", &part.position, "m", {}, "In the body's axes"},
      {"rotation", &part.rotation, "", {}, "From the part's axes to the body's"},
      {"density", &part.density, "kg/m³", {10, 20000}, "Left out, it is the body's"},
      {"friction", &part.friction, "", {0, 2}, "Left out, it is the body's"},
      {"restitution", &part.restitution, "", kFraction, "Left out, it is the body's"},
      {"rolling_resistance", &part.rolling_resistance, "", {0, 0.2F}, "Left out, it is the body's"},
      {"groups", &part.groups, "", {}, "Those of the body's groups that it is in", Field::kBits},
      {"collides_with", &part.collides_with, "", {}, "Those of the body's that it collides with", Field::kBits},
  };
}

std::vector<Field> fields(ModelSurface& surface) {
  std::vector<Field> all = fields(surface.mesh);
  all.insert(all.end(), {{"normals", &surface.normals, "", {}, "One for each vertex"},
                         {"uv", &surface.uv, "", {}, "Each vertex's place in the texture, from the top left"},
                         {"colors", &surface.colors, "", {}, "One for each vertex, from 0 to 1"},
                         color(surface.color)});
  return all;
}

std::vector<Field> fields(Mesh& mesh) {
  return {
      {"vertices", &mesh.vertices, "m", {}, "The corners of the triangles"},
      {"triangles", &mesh.triangles, "", {}, "Three vertices each, counted from 0"},
  };
}

}  // namespace mulli
