// Bullet's single-threaded world.
#include "other_engine.hpp"

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <map>

namespace mulli::bench {
namespace {

btVector3 convert(const glm::vec3& v) { return {v.x, v.y, v.z}; }

std::unique_ptr<btCollisionShape> convert(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return std::make_unique<btBoxShape>(convert(box->size / 2.0F));
  if (const auto* ball = std::get_if<Sphere>(&shape)) return std::make_unique<btSphereShape>(ball->radius);
  return std::make_unique<btCapsuleShape>(std::get<Capsule>(shape).radius, std::get<Capsule>(shape).length);
}

class Bullet final : public OtherEngine {
 public:
  explicit Bullet(const World& source) : dt_(1 / source.settings().rate) {
    world_.setGravity(convert(source.settings().gravity));
    std::map<BodyId, btRigidBody*> copies;
    for (const BodyId id : source.all<BodyId>()) copies[id] = &add(source.get(id), source.mass(id), true);
    for (const ParticleId id : source.all<ParticleId>()) add(as_body(source.get(id)), source.mass(id), false);
    for (const JointId id : source.all<JointId>()) {
      const JointDef def = source.get(id);
      const JointFrames frames = def.frames.value_or(JointFrames{});
      joints_.emplace_back(*copies[def.a], *copies[def.b], convert(glm::vec3(frames.a.position)),
                           convert(glm::vec3(frames.b.position)));
      world_.addConstraint(&joints_.back(), true);
    }
  }

  void step() override { world_.stepSimulation(dt_, 0); }

  [[nodiscard]] double mean_height() const override {
    glm::dvec2 sum(0);
    for (const btRigidBody& body : bodies_) {
      if (body.getInvMass() > 0) sum += glm::dvec2(body.getCenterOfMassPosition().y(), 1);
    }
    return sum.x / sum.y;
  }

 private:
  btRigidBody& add(const BodyDef& def, float weight, bool turns) {
    btCollisionShape& shape = *shapes_.emplace_back(convert(def.shape));
    const float mass = def.type == BodyType::Dynamic ? weight : 0;
    btVector3 inertia(0, 0, 0);
    if (turns) shape.calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);
    const glm::quat& q = def.rotation;
    info.m_startWorldTransform = btTransform({q.x, q.y, q.z, q.w}, convert(glm::vec3(def.position)));
    info.m_friction = std::sqrt(def.friction);  // Bullet multiplies the two
    btRigidBody& body = bodies_.emplace_back(info);
    body.setLinearVelocity(convert(def.velocity));
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    def.collide ? world_.addRigidBody(&body) : world_.addRigidBody(&body, 1, 0);
    return body;
  }

  float dt_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::deque<btRigidBody> bodies_;
  std::deque<btPoint2PointConstraint> joints_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<OtherEngine> make_bullet(const World& world) {
  if (!world.all<ClothId>().empty() || !world.all<MatterId>().empty()) return nullptr;
  return std::make_unique<Bullet>(world);
}

}  // namespace mulli::bench
