#pragma once

#include "draw/effects.hpp"
#include "draw/list/draw_list.hpp"
#include "draw/model_meshes.hpp"
#include "draw/transmissions.hpp"

#include <mulli/scene.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace mulli::app {

/// One drawable part of a body's shape, in the body's local space.
struct PartVisual {
  enum class Form : std::uint8_t { Fixed, Capsule, Cylinder };

  Form form = Form::Fixed;
  Material material = Material::Plain;
  MeshHandle mesh;  ///< set for Form::Fixed; other forms get a level of detail in each frame
  Instance instance;
  BodyId body;
  BodyMaterial texture = BodyMaterial::Plain;
  float stripe_rate = 0;  ///< how many of a conveyor's stripes pass in a second; 0 for any other body
};

struct FloorVisual {
  /// Lifts a point of a sagging cable onto this floor if it would sink into it. `hung_at` is the point's height without
  /// sag. All lengths are in m.
  [[nodiscard]] glm::dvec3 rest(const glm::dvec3& point, double hung_at, double radius) const;

  Pose pose;
  glm::vec3 half{0};  ///< half the floor's size, m
};

struct ParticleVisual {
  ParticleId id;
  float radius = 0;  ///< m
  bool pinned = false;
  Color color{1};
  bool hidden = false;  ///< set if a skin covers the particle, or its group is hidden
};

/// The surface mesh of a blob or a jelly.
struct SkinVisual {
  AggregateId id;
  std::vector<ParticleId> particles;
  std::vector<glm::uvec3> triangles;
  float radius = 0;  ///< the radius of the particles, m
  bool translucent = false;
  Color color{1};
};

struct HairVisual {
  HairId id;
  std::size_t resolution = 0;
  float width = 0;  ///< the width of a strand, m
  Color color{1};
};

struct ClothVisual {
  ClothId id;
  MeshData mesh;  ///< holds only the vertices' uv coordinates
  std::vector<std::uint32_t> pins;
  float pin_radius = 0;  ///< m
  Color color{1};
};

struct JointVisual {
  JointId id;
  BodyId a, b;
  JointFrames frames;
  glm::vec3 centre_a{0}, centre_b{0};  ///< the ends of the joint's arms, in each body's local space, m
  float radius = 0;                    ///< the radius of the arms, m
};

struct LinkVisual {
  enum class Style : std::uint8_t { Solid, Line, Hidden };

  LinkId id;
  LinkDef def;  ///< its anchors are measured from the shapes' origins
  Style style = Style::Solid;
};

/// Returns the colour that a body is drawn in.
Color body_color(BodyId id, const BodyDef& body);

/// The meshes, colours and sizes of everything in a world. Steps do not change them, so they are rebuilt only after an
/// edit.
class RenderCache {
 public:
  void update(const World& world, const std::set<Thing>& hidden);

  PrimitiveMeshes primitives;
  std::vector<BodyCentre> bodies;
  std::vector<PartVisual> parts;  ///< sorted by body
  std::vector<FloorVisual> floors;
  std::vector<ParticleVisual> particles;
  std::vector<SkinVisual> skins;
  std::vector<ClothVisual> cloths;
  std::vector<HairVisual> hair;
  std::vector<JointVisual> joints;
  std::vector<LinkVisual> links;
  std::vector<BeltVisual> belts;
  std::vector<EmitterVisual> emitters;

 private:
  using MeshCache = std::unordered_map<std::string, MeshHandle>;

  class ShapeVisitor;

  void style_aggregates(const World& world);
  void hide(const std::set<Thing>& hidden);

  ModelMeshes models_;
  MeshCache meshes_;  ///< keyed by the bytes of the hull or mesh, so that equal shapes share a draw call
};

}  // namespace mulli::app
