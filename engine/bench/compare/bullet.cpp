// Bullet's single-threaded world.
#include "other_engine.hpp"

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <map>

namespace mulli::bench {
namespace {

btVector3 convert(const glm::vec3& v) { return {v.x, v.y, v.z}; }

/// A mesh's shape refers to its triangles, which are kept in `meshes`.
std::unique_ptr<btCollisionShape> convert(const Shape& shape, std::deque<btTriangleMesh>& meshes) {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    btTriangleMesh& triangles = meshes.emplace_back();
    const auto vertex = [&](unsigned index) { return convert(mesh->vertices[index]); };
    for (const glm::uvec3& at : mesh->triangles) triangles.addTriangle(vertex(at.x), vertex(at.y), vertex(at.z));
    return std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
  }
  if (const auto* hull = std::get_if<Hull>(&shape))
    return std::make_unique<btConvexHullShape>(&hull->points[0].x, std::ssize(hull->points), sizeof(glm::vec3));
  if (const auto* cylinder = std::get_if<Cylinder>(&shape))
    return std::make_unique<btCylinderShape>(btVector3(cylinder->radius, cylinder->length / 2, cylinder->radius));
  if (const auto* box = std::get_if<Box>(&shape)) return std::make_unique<btBoxShape>(convert(box->size / 2.0F));
  if (const auto* ball = std::get_if<Sphere>(&shape)) return std::make_unique<btSphereShape>(ball->radius);
  return std::make_unique<btCapsuleShape>(std::get<Capsule>(shape).radius, std::get<Capsule>(shape).length);
}

class Bullet final : public OtherEngine {
 public:
  explicit Bullet(const World& source) : dt_(1 / source.settings().rate) {
    world_.setGravity(convert(source.settings().gravity));
    std::map<BodyId, btRigidBody*> copies{{BodyId{}, &btTypedConstraint::getFixedBody()}};
    for (const BodyId id : source.all<BodyId>()) copies[id] = &add(source.get(id), source.mass(id), true);
    for (const ParticleId id : source.all<ParticleId>()) add(as_body(source.get(id)), source.mass(id), false);
    for (const JointId id : source.all<JointId>()) {
      const JointDef def = source.get(id);
      add(def, *copies[def.a], *copies[def.b]);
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
  void add(const JointDef& def, btRigidBody& a, btRigidBody& b) {
    const auto anchor = [&](btRigidBody& body) { return body.getWorldTransform().invXform(convert(def.anchor)); };
    const auto axis = [&](btRigidBody& body) { return convert(def.axis) * body.getWorldTransform().getBasis(); };
    if (def.type == JointType::Hinge) {
      joints_.push_back(std::make_unique<btHingeConstraint>(a, b, anchor(a), anchor(b), axis(a), axis(b)));
    } else {
      joints_.push_back(std::make_unique<btPoint2PointConstraint>(a, b, anchor(a), anchor(b)));
    }
    world_.addConstraint(joints_.back().get(), static_cast<bool>(def.b));
  }

  btRigidBody& add(const BodyDef& def, float weight, bool turns) {
    btCollisionShape& shape = *shapes_.emplace_back(convert(def.shape, meshes_));
    const float mass = def.type == BodyType::Dynamic ? weight : 0;
    btVector3 inertia(0, 0, 0);
    if (turns && mass > 0) shape.calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);
    const glm::quat& q = def.rotation;
    info.m_startWorldTransform = btTransform({q.x, q.y, q.z, q.w}, convert(glm::vec3(def.position)));
    info.m_friction = std::sqrt(def.friction);  // Bullet multiplies the two
    info.m_restitution = def.restitution;
    btRigidBody& body = bodies_.emplace_back(info);
    body.setLinearVelocity(convert(def.velocity));
    body.setAngularVelocity(convert(def.angular_velocity));
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    def.collide ? world_.addRigidBody(&body) : world_.addRigidBody(&body, 1, 0);
    return body;
  }

  float dt_;
  std::deque<btTriangleMesh> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::deque<btRigidBody> bodies_;
  std::vector<std::unique_ptr<btTypedConstraint>> joints_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<OtherEngine> make_bullet(const World& world) {
  if (!world.all<ClothId>().empty() || !can_copy(world)) return nullptr;
  return std::make_unique<Bullet>(world);
}

}  // namespace mulli::bench
