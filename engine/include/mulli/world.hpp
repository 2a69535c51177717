#pragma once

#include <mulli/aggregate.hpp>
#include <mulli/body.hpp>
#include <mulli/cloth.hpp>
#include <mulli/emitter.hpp>
#include <mulli/error.hpp>
#include <mulli/events.hpp>
#include <mulli/force_field.hpp>
#include <mulli/gear.hpp>
#include <mulli/hair.hpp>
#include <mulli/ids.hpp>
#include <mulli/joint.hpp>
#include <mulli/link.hpp>
#include <mulli/matter.hpp>
#include <mulli/particle.hpp>
#include <mulli/query.hpp>
#include <mulli/thruster.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace mulli {

enum class BroadPhaseType : std::uint8_t { Bvh, Octree, Grid };
enum class ContactMode : std::uint8_t { Clipped, Coherent };

struct WorldDef {
  glm::vec3 gravity{0, -9.81F, 0};  ///< m/s²
  bool sleep = true;
  float rate = 60;  ///< steps a second
  BroadPhaseType broad_phase = BroadPhaseType::Bvh;
  ContactMode contacts = ContactMode::Clipped;
  bool planar = false;         ///< whether motion is limited to the xy plane, and rotation to the z axis
  glm::vec3 wind{0};           ///< on bodies with `air_drag`; on cloth and hair it comes in gusts around this mean, m/s
  double clock = 0;            ///< the time that drives gusts and dances, when the world's time is 0, s
  float air_density = 1.225F;  ///< for bodies and cloths with `air_drag`, kg/m³
};

/// What a step solved less exactly than it should, because of a cap on its cost. In most scenes all are zero.
struct Approximations {
  /// Deep heaps and wide lattices that got fewer sub-steps than they need, and so are softer and buckle sooner.
  std::uint32_t capped_islands = 0;
  /// Contacts in a dense heap that were too heavily loaded for the iterative solver, and so sink further.
  std::uint32_t overloaded_contacts = 0;
  /// Joints, rods and cables of wide lattices, which are solved iteratively and so stretch under load.
  std::uint32_t iterated_joints = 0;
  /// Springs too stiff for the most sub-steps, which are solved implicitly and so lose the energy of their vibration.
  std::uint32_t implicit_springs = 0;
  /// Shapes and particles that overlap more than 512 others, and meet only that many until they have spread.
  std::uint32_t crowded = 0;

  friend bool operator==(const Approximations&, const Approximations&) = default;
};

/// The timings and counts of the last step.
struct StepStats {
  double broad_phase_ms = 0;
  double narrow_phase_ms = 0;
  double solver_ms = 0;
  double effects_ms = 0;
  double total_ms = 0;
  std::uint32_t awake = 0;  ///< bodies and particles
  std::uint32_t pairs = 0;  ///< the pairs that the narrow phase examined
  std::uint32_t contacts = 0;
  std::uint32_t islands = 0;
  std::uint32_t sub_steps = 0;  ///< the most that an island took
  double islands_ms = 0;        ///< the part of `solver_ms` that formed the islands
  Approximations approximations;
};

struct WorldState;

/// The whole state of a world at one moment. Copies share it, and it never changes.
class Snapshot {
  friend class World;
  std::shared_ptr<const WorldState> state_;
};

/// Particles, mass aggregates and rigid bodies, advanced by a fixed step.
///
/// A bad definition or a stale handle throws Error and changes nothing. A world is used by one thread at a time.
class World {
 public:
  explicit World(const WorldDef& def = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  [[nodiscard]] const WorldDef& settings() const;
  void set(const WorldDef& def);
  /// Sets the number of threads. The default, 0, is one for each core. Results do not depend on it.
  void set_threads(int count);

  void step();
  [[nodiscard]] std::uint64_t step_count() const;
  [[nodiscard]] double time() const;  ///< s
  [[nodiscard]] const Events& events() const;
  [[nodiscard]] const StepStats& stats() const;
  /// Returns a hash of the simulated state. It is the same for any thread count, SIMD width and broad phase.
  [[nodiscard]] std::uint64_t hash() const;

  [[nodiscard]] Snapshot snapshot() const;
  /// Restores a snapshot, which may come from another world. Handles mean what they did when it was taken.
  void restore(const Snapshot& snapshot);

  BodyId add(const BodyDef& def);
  JointId add(const JointDef& def);
  ThrusterId add(const ThrusterDef& def);
  ParticleId add(const ParticleDef& def);
  LinkId add(const LinkDef& def);
  AggregateId add(const AggregateDef& def);
  ClothId add(const ClothDef& def);
  MatterId add(const MatterDef& def);
  HairId add(const HairDef& def);
  EmitterId add(const EmitterDef& def);
  ForceFieldId add(const ForceFieldDef& def);
  GearId add(const GearDef& def);

  /// Each returns the definition that would create the object as it is now.
  [[nodiscard]] BodyDef get(BodyId id) const;
  [[nodiscard]] JointDef get(JointId id) const;
  [[nodiscard]] ThrusterDef get(ThrusterId id) const;
  [[nodiscard]] ParticleDef get(ParticleId id) const;
  [[nodiscard]] LinkDef get(LinkId id) const;
  [[nodiscard]] AggregateDef get(AggregateId id) const;
  [[nodiscard]] ClothDef get(ClothId id) const;
  [[nodiscard]] MatterDef get(MatterId id) const;
  [[nodiscard]] HairDef get(HairId id) const;
  [[nodiscard]] EmitterDef get(EmitterId id) const;
  [[nodiscard]] ForceFieldDef get(ForceFieldId id) const;
  [[nodiscard]] GearDef get(GearId id) const;
  /// Works like `get`, but puts the shape in `shared_shape`, so that a mesh, hull or compound is not copied.
  [[nodiscard]] BodyDef get_shared(BodyId id) const;

  /// Each changes any fields of an object, and wakes it and what it touches.
  void set(BodyId id, const BodyDef& def);
  void set(JointId id, const JointDef& def);
  void set(ThrusterId id, const ThrusterDef& def);
  void set(ParticleId id, const ParticleDef& def);
  void set(LinkId id, const LinkDef& def);
  void set(AggregateId id, const AggregateDef& def);
  void set(ClothId id, const ClothDef& def);
  void set(MatterId id, const MatterDef& def);
  void set(HairId id, const HairDef& def);
  void set(EmitterId id, const EmitterDef& def);
  void set(ForceFieldId id, const ForceFieldDef& def);
  void set(GearId id, const GearDef& def);

  /// Each of these changes one thing, keeps the contacts and the warm start, and costs the same in a world of any size.
  /// A pose is that of the shape's origin, as in BodyDef. A static body or a pinned particle takes no velocity.
  void set_pose(BodyId id, const glm::dvec3& position, const glm::quat& rotation);
  void set_position(ParticleId id, const glm::dvec3& position);
  void set_velocity(BodyId id, const glm::vec3& velocity, const glm::vec3& angular_velocity);
  void set_velocity(ParticleId id, const glm::vec3& velocity);
  /// Gives a kinematic body the velocity that takes it to a pose in the next step. It keeps that velocity afterwards.
  void move_kinematic(BodyId id, const glm::dvec3& position, const glm::quat& rotation);
  /// These set the `motor_speed` and `motor_force`, and the `rest`, of a hinge, slider or wheel, as in JointDef.
  void set_motor(JointId id, float speed, float max_force);
  void set_spring_rest(JointId id, float rest);
  void set_rest_length(LinkId id, float length);  ///< m

  /// These read and write the `user_data` of any kind of object, without copying its definition.
  template <class Tag>
  [[nodiscard]] std::uint64_t user_data(Id<Tag> id) const;
  template <class Tag>
  void set_user_data(Id<Tag> id, std::uint64_t data);

  /// Removing an object also removes the joints, gears, links, hair, thrusters, emitters, fields and grab on it.
  void remove(BodyId id);
  void remove(JointId id);
  void remove(ThrusterId id);
  void remove(ParticleId id);
  void remove(LinkId id);
  void remove(AggregateId id);
  void remove(ClothId id);
  void remove(MatterId id);
  void remove(HairId id);
  void remove(EmitterId id);
  void remove(ForceFieldId id);
  void remove(GearId id);

  template <class Tag>
  [[nodiscard]] bool contains(Id<Tag> id) const;
  /// Returns every handle of one kind, in order of index: `world.all<BodyId>()`.
  template <class IdType>
  [[nodiscard]] std::vector<IdType> all() const;

  [[nodiscard]] glm::dvec3 position(const Target& target) const;  ///< of the centre of mass, m
  [[nodiscard]] glm::vec3 velocity(const Target& target) const;   ///< m/s
  [[nodiscard]] float mass(const Target& target) const;           ///< kg
  [[nodiscard]] bool asleep(const Target& target) const;
  [[nodiscard]] glm::quat rotation(BodyId id) const;
  [[nodiscard]] glm::vec3 angular_velocity(BodyId id) const;  ///< in world axes, rad/s
  [[nodiscard]] glm::dmat4 transform(BodyId id) const;        ///< from the shape's axes to the world
  [[nodiscard]] glm::mat3 inertia(BodyId id) const;           ///< about the centre of mass, in world axes, kg·m²
  /// Returns the velocity of the point of a body that is now at a place in the world, m/s.
  [[nodiscard]] glm::vec3 velocity_at(BodyId id, const glm::dvec3& point) const;
  /// Returns a slider's travel (m), or another joint's angle (rad). The angle wraps: it is within half a turn of the
  /// middle of the limits, or of `rest` if there are none.
  [[nodiscard]] float coordinate(JointId id) const;
  /// Returns the angle about the axis with all its whole turns, rad. For a ball, slider or weld it is the coordinate.
  [[nodiscard]] double total_angle(JointId id) const;
  /// Works for every type of joint. A hinge's coordinate is its TurnX, and a slider's its X.
  [[nodiscard]] FreedomState freedom(JointId id, Freedom axis) const;
  [[nodiscard]] float force(JointId id) const;  ///< the magnitude of `reaction(id).force`, N
  /// Returns the force and torque of a joint's locked axes and limits in the last sub-step, without its motor and
  /// spring. The joint breaks when their magnitudes exceed `break_force` or `break_torque`.
  [[nodiscard]] JointReaction reaction(JointId id) const;
  /// Returns the mean torque (N·m) or force (N) that a gear gave the body `a` of each of its joints in the last step.
  [[nodiscard]] std::vector<float> loads(GearId id) const;
  /// Returns the tension, which is negative when the link pushes, N. That of a cable over wheels is the highest in it.
  [[nodiscard]] float tension(LinkId id) const;
  /// Returns the path of a link from `a` to `b`, m. Round a wheel there is a point for every 10° or less.
  [[nodiscard]] std::vector<glm::dvec3> points(LinkId id) const;
  [[nodiscard]] std::vector<glm::dvec3> points(ClothId id) const;     ///< by ClothPoint index, m
  [[nodiscard]] std::vector<glm::uvec3> triangles(ClothId id) const;  ///< of the points
  [[nodiscard]] std::vector<glm::dvec3> points(HairId id) const;      ///< strand after strand, roots first, m
  [[nodiscard]] std::vector<glm::dvec3> points(MatterId id) const;    ///< grains or drops, oldest first, m
  [[nodiscard]] bool asleep(HairId id) const;
  [[nodiscard]] std::vector<glm::uvec3> triangles(AggregateId id) const;  ///< of the particles of a blob or jelly
  [[nodiscard]] EffectView effects(EmitterId id) const;
  [[nodiscard]] std::vector<ContactPoint> contacts() const;
  /// Returns those contacts that a body is in, each with that body as `a`. It searches all the world's contacts.
  [[nodiscard]] std::vector<ContactPoint> contacts(BodyId id) const;

  /// Makes a character walk through the next step, at a velocity over its ground (m/s), and jump if it stands. Without
  /// a call it stops. Throws Error for a body that is not a character.
  void walk(BodyId id, const glm::vec3& velocity, bool jump = false);
  /// Returns what a character stands on, or nothing while it is in the air or on too steep a slope.
  [[nodiscard]] std::optional<CastHit> ground(BodyId id) const;

  /// Forces (N) and torques (N·m) act through the next step; impulses (N·s) act at once. All are in world axes.
  void apply_force(BodyId id, const glm::vec3& force);
  void apply_force(BodyId id, const glm::vec3& force, const glm::dvec3& point);
  void apply_torque(BodyId id, const glm::vec3& torque);
  void apply_impulse(BodyId id, const glm::vec3& impulse, const glm::dvec3& point);
  void apply_force(ParticleId id, const glm::vec3& force);
  void apply_impulse(ParticleId id, const glm::vec3& impulse);

  /// Grabs an object at a point in the world with a mouse joint, which replaces any earlier grab. An object that cannot
  /// move is not grabbed.
  void grab(const Target& target, const glm::dvec3& point);
  /// Grabs the strands that pass within `radius` (m) of a point, in the same way. If there are none, nothing is
  /// grabbed.
  void grab(HairId id, const glm::dvec3& point, float radius);
  void move_grab(const glm::dvec3& goal);
  void release_grab();
  /// Returns the present position of the grabbed point (m), or nothing if there is no grab.
  [[nodiscard]] std::optional<glm::dvec3> grabbed_point() const;

  /// Returns the nearest hit on a body, particle or cloth along a ray.
  [[nodiscard]] std::optional<CastHit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
  /// Returns the first body or particle that a shape hits as its origin moves along a ray. What the shape only touches
  /// at the start is hit if the ray leads into it. A deeper overlap is always a hit, at distance 0.
  [[nodiscard]] std::optional<CastHit> cast_shape(const ConvexShape& shape, const glm::quat& rotation, const Ray& ray,
                                                  const QueryFilter& filter = {}) const;
  /// These work like `cast_ray` and `cast_shape`, but return the first hit on each object, nearest first.
  [[nodiscard]] std::vector<CastHit> cast_ray_all(const Ray& ray, const QueryFilter& filter = {}) const;
  [[nodiscard]] std::vector<CastHit> cast_shape_all(const ConvexShape& shape, const glm::quat& rotation, const Ray& ray,
                                                    const QueryFilter& filter = {}) const;
  /// Returns the bodies and particles that a shape overlaps.
  [[nodiscard]] std::vector<Target> overlap(const ConvexShape& shape, const glm::dvec3& position,
                                            const glm::quat& rotation, const QueryFilter& filter = {}) const;

 private:
  friend struct WorldAccess;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mulli
