#pragma once

#include "draw/effects.hpp"
#include "draw/list/draw_list.hpp"

#include <mulli/world.hpp>

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace mulli::app {

/// One piece of a body's shape, in the body's axes.
struct PartVisual {
  enum class Form : std::uint8_t { Fixed, Capsule, Cylinder };

  Form form = Form::Fixed;
  Material material = Material::Plain;
  MeshHandle mesh;  ///< for Form::Fixed; the others get one that suits their size on screen
  Instance instance;
  BodyId body;
};

struct FloorVisual {
  /// Where a point of a line of this radius comes to lie, when it sinks to `point` from the height `hung_at`; m.
  [[nodiscard]] glm::dvec3 rest(const glm::dvec3& point, double hung_at, double radius) const;

  Pose pose;
  glm::vec3 half{0};  ///< of its size, m
};

struct ParticleVisual {
  ParticleId id;
  float radius = 0;  ///< m
  bool pinned = false;
  Color color{1};
  bool hidden = false;  ///< under a skin
};

/// The surface of a blob or a jelly.
struct SkinVisual {
  AggregateId id;
  std::vector<ParticleId> particles;
  std::vector<glm::uvec3> triangles;
  float radius = 0;  ///< of the particles, m
  bool translucent = false;
  Color color{1};
};

struct HairVisual {
  HairId id;
  std::size_t resolution = 0;
  float width = 0;  ///< of a strand, m
  Color color{1};
};

struct ClothVisual {
  ClothId id;
  MeshData mesh;  ///< only the weave of its vertices
  std::vector<std::uint32_t> pins;
  float pin_radius = 0;  ///< m
  Color color{1};
};

struct JointVisual {
  JointId id;
  BodyId a, b;
  JointFrames frames;
  glm::vec3 centre_a{0}, centre_b{0};  ///< where its arms end, in each body's axes, m
  float radius = 0;                    ///< of the arms, m
};

struct LinkVisual {
  enum class Style : std::uint8_t { Solid, Line, Hidden };

  LinkId id;
  LinkDef def;  ///< with the anchors measured from the shapes' origins
  Style style = Style::Solid;
};

/// What each thing looks like. Only an edit changes that, so it is not worked out for every frame.
class RenderCache {
 public:
  void update(const World& world);

  PrimitiveMeshes primitives;
  std::vector<BodyCentre> bodies;
  std::vector<PartVisual> parts;  ///< in the order of their bodies
  std::vector<FloorVisual> floors;
  std::vector<ParticleVisual> particles;
  std::vector<SkinVisual> skins;
  std::vector<ClothVisual> cloths;
  std::vector<HairVisual> hair;
  std::vector<JointVisual> joints;
  std::vector<LinkVisual> links;
  std::vector<EmitterVisual> emitters;

 private:
  using MeshCache = std::unordered_map<std::string, MeshHandle>;

  class ShapeVisitor;

  void style_aggregates(const World& world);

  MeshCache meshes_;  ///< by the bytes of the hull or mesh, so that equal shapes are one draw call
};

}  // namespace mulli::app
