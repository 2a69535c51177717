// clang-format off
#include <Jolt/Jolt.h>  // before its other headers
// clang-format on

#include "other_engine.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <map>
#include <optional>

namespace mulli::bench {
namespace {

enum Layer : JPH::ObjectLayer { kFixed, kMoving, kIntangible, kLayers };

JPH::Vec3 convert(const glm::vec3& v) { return {v.x, v.y, v.z}; }

JPH::Ref<JPH::Shape> convert(const Hull& hull) {
  JPH::Array<JPH::Vec3> points;
  for (const glm::vec3& point : hull.points) points.push_back(convert(point));
  return JPH::ConvexHullShapeSettings(points).Create().Get();
}

JPH::Ref<JPH::Shape> convert(const Mesh& mesh) {
  JPH::VertexList vertices;
  JPH::IndexedTriangleList triangles;
  for (const glm::vec3& vertex : mesh.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
  for (const glm::uvec3& corners : mesh.triangles) triangles.emplace_back(corners.x, corners.y, corners.z, 0);
  return JPH::MeshShapeSettings(vertices, triangles).Create().Get();
}

JPH::Ref<JPH::Shape> convert(const Shape& shape) {
  if (const auto* hull = std::get_if<Hull>(&shape)) return convert(*hull);
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return convert(*mesh);
  if (const auto* cylinder = std::get_if<Cylinder>(&shape))
    return new JPH::CylinderShape(cylinder->length / 2, cylinder->radius);
  if (const auto* box = std::get_if<Box>(&shape))
    return new JPH::BoxShape(convert(box->size / 2.0F), std::min(0.05F, convert(box->size).ReduceMin() / 20));
  if (const auto* ball = std::get_if<Sphere>(&shape)) return new JPH::SphereShape(ball->radius);
  return new JPH::CapsuleShape(std::get<Capsule>(shape).length / 2, std::get<Capsule>(shape).radius);
}

/// Jolt's own globals, for as long as a world needs them.
struct Library {
  Library() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = &factory.emplace();
    JPH::RegisterTypes();
  }
  ~Library() {
    JPH::UnregisterTypes();
    JPH::Factory::sInstance = nullptr;
  }

  std::optional<JPH::Factory> factory;
};

class Jolt final : public OtherEngine {
 public:
  Jolt(const World& source, int threads)
      : dt_(1 / source.settings().rate), jobs_(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1) {
    pairs_.EnableCollision(kMoving, kMoving);
    pairs_.EnableCollision(kMoving, kFixed);
    for (const Layer layer : {kFixed, kMoving, kIntangible})
      layers_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
    const auto count = static_cast<JPH::uint>(source.all<BodyId>().size() + source.all<ParticleId>().size()) + 64;
    system_.Init(count, 0, 16 * count, 10 * count, layers_, filter_.emplace(layers_, kLayers, pairs_, kLayers), pairs_);
    system_.SetGravity(convert(source.settings().gravity));
    std::map<BodyId, JPH::Body*> copies{{BodyId{}, &JPH::Body::sFixedToWorld}};
    for (const BodyId id : source.all<BodyId>()) copies[id] = add(source.get(id), source.mass(id), true);
    for (const ParticleId id : source.all<ParticleId>()) add(as_body(source.get(id)), source.mass(id), false);
    for (const JointId id : source.all<JointId>()) {
      const JointDef def = source.get(id);
      add(def, *copies[def.a], *copies[def.b]);
    }
    for (const ClothId id : source.all<ClothId>()) add(source, id);
    system_.OptimizeBroadPhase();
  }

  void step() override {
    if (system_.Update(dt_, 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None)
      throw Error("Jolt", "ran out of room for contacts");
  }

  [[nodiscard]] double mean_height() const override {
    glm::dvec2 sum(0);
    for (const JPH::Body* body : bodies_) {
      if (body->IsRigidBody() && body->IsDynamic()) sum += glm::dvec2(body->GetPosition().GetY(), 1);
      if (!body->IsSoftBody()) continue;
      for (const auto& vertex :
           static_cast<const JPH::SoftBodyMotionProperties*>(body->GetMotionProperties())->GetVertices())
        sum += glm::dvec2((body->GetCenterOfMassTransform() * vertex.mPosition).GetY(), 1);
    }
    return sum.x / sum.y;
  }

 private:
  JPH::Body* enter(JPH::Body* body) {
    system_.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    return bodies_.emplace_back(body);
  }

  JPH::Body* add(const BodyDef& def, float mass, bool turns) {
    const bool fixed = def.type == BodyType::Static;
    const glm::quat& q = def.rotation;
    JPH::BodyCreationSettings body(convert(def.shape), convert(glm::vec3(def.position)), JPH::Quat(q.x, q.y, q.z, q.w),
                                   fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
                                   def.collide ? (fixed ? kFixed : kMoving) : kIntangible);
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = mass;
    body.mLinearVelocity = convert(def.velocity);
    body.mAngularVelocity = convert(def.angular_velocity);
    body.mRestitution = def.restitution;
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mFriction = def.friction;
    body.mAllowSleeping = false;
    using Freedom = JPH::EAllowedDOFs;
    if (!turns) body.mAllowedDOFs = Freedom::TranslationX | Freedom::TranslationY | Freedom::TranslationZ;
    return enter(system_.GetBodyInterface().CreateBody(body));
  }

  void add(const JointDef& def, JPH::Body& a, JPH::Body& b) {
    JPH::PointConstraintSettings ball;
    JPH::HingeConstraintSettings hinge;
    ball.mPoint1 = ball.mPoint2 = hinge.mPoint1 = hinge.mPoint2 = convert(glm::vec3(def.anchor));
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = convert(def.axis);
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = convert(def.axis).GetNormalizedPerpendicular();
    system_.AddConstraint(def.type == JointType::Hinge ? hinge.Create(a, b) : ball.Create(a, b));
    if (!def.b || a.GetObjectLayer() == kIntangible) return;
    // Jointed bodies do not collide with each other.
    if (joined_ == nullptr) joined_ = new JPH::GroupFilterTable(system_.GetMaxBodies());
    joined_->DisableCollision(a.GetID().GetIndex(), b.GetID().GetIndex());
    for (JPH::Body* body : {&a, &b}) body->SetCollisionGroup({joined_, 0, body->GetID().GetIndex()});
  }

  void add(const World& source, ClothId id) {
    using Sheet = JPH::SoftBodySharedSettings;
    const JPH::Ref<Sheet> mesh = new Sheet;
    const float inverse_mass = 1 / source.mass(ClothPoint{id, 0});
    for (const glm::vec3 point : source.points(id))
      mesh->mVertices.emplace_back(JPH::Float3(point.x, point.y, point.z), JPH::Float3(0, 0, 0), inverse_mass);
    for (const glm::uvec3& corners : source.triangles(id)) mesh->AddFace({corners.x, corners.y, corners.z});
    // The compliance of shear and bending follows the mass, because a light, stiff sheet explodes.
    const Sheet::VertexAttributes fabric(0, 1e-4F * inverse_mass, 1e-2F * inverse_mass);
    mesh->CreateConstraints(&fabric, 1, Sheet::EBendType::Distance);
    mesh->Optimize();
    JPH::SoftBodyCreationSettings body(mesh, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), kMoving);
    body.mAllowSleeping = false;
    body.mFriction = source.get(id).friction;
    body.mVertexRadius = 0.01F;
    enter(system_.GetBodyInterface().CreateSoftBody(body));
  }

  Library library_;
  float dt_;
  JPH::TempAllocatorImpl scratch_{1024 << 20};
  JPH::JobSystemThreadPool jobs_;
  JPH::BroadPhaseLayerInterfaceTable layers_{kLayers, kLayers};
  JPH::ObjectLayerPairFilterTable pairs_{kLayers};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
  JPH::Ref<JPH::GroupFilterTable> joined_;
  JPH::PhysicsSystem system_;
  std::vector<JPH::Body*> bodies_;
};

}  // namespace

std::unique_ptr<OtherEngine> make_jolt(const World& world, int threads) {
  if (!can_copy(world)) return nullptr;
  return std::make_unique<Jolt>(world, threads);
}

}  // namespace mulli::bench
