#pragma once

#include "draw/list/camera.hpp"
#include "draw/list/meshes.hpp"

#include <glm/ext/vector_uint4_sized.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace mulli::app {

enum class Quality : std::uint8_t {
  Low,     ///< plain shadows, thinned-out hair and effects, and much liquid as drops
  Medium,  ///< all the hair, and smooth edges
  High,    ///< also finer, softer shadows
};

/// In the order of drawing.
enum class Material : std::uint8_t {
  Plain,
  Edged,    ///< a box, with its edges picked out
  Marked,   ///< round, with marks that show its spin
  Fabric,   ///< two-sided and chequered
  Faceted,  ///< two-sided
  Strand,   ///< two-sided; its normals run along the strand
  Floor,    ///< gridded; casts no shadow
  Gel,      ///< translucent, yet casts a shadow
  Liquid,
  Glass,
  Image,    ///< faint, and casts no shadow
  Wire,     ///< unlit
  Overlay,  ///< unlit, and in front of everything
};

/// A vertex goes to position + rotation × (vertex × scale + normal × inflate). So one mesh serves for every sphere and
/// capsule, and one for every coil, without distortion.
struct Instance {
  glm::vec3 position{0};  ///< from the eye, m
  glm::quat rotation = kNoRotation;
  glm::vec3 scale{1};
  float inflate = 0;  ///< m
  Color color{1};
  float highlight = 0;  ///< 1 when selected
};

/// A soft dot, or a lit ball, whose alpha is 255 when it is selected.
struct Sprite {
  glm::vec3 position{0};  ///< from the eye, m
  float radius = 0;       ///< m
  glm::u8vec4 color{255};
};

/// The first are those of EffectSprite.
enum class QuadShape : std::uint8_t { Dot, Puff, Flake, Stain };

struct QuadVertex {
  glm::vec3 position{0};  ///< from the eye, m
  glm::vec3 uv{0};        ///< from -1 to 1 across the patch each way, and a random number from 0 to 1
  glm::u8vec4 color{255};
};

/// One emitter's particles, or its stains.
struct EffectBatch {
  QuadShape shape = QuadShape::Dot;
  EffectBlend blend = EffectBlend::Glow;
  std::vector<Sprite> dots;
  std::vector<QuadVertex> corners;
  std::vector<std::uint32_t> indices;  ///< of triangles
};

/// The light that an emitter sheds.
struct PointLight {
  glm::vec3 position{0};  ///< from the eye, m
  float reach = 1;        ///< m
  Color color{0};
  float strength = 0;  ///< from 0 to 1
};

/// All that the renderer needs for one picture. Each batch is one draw call.
struct DrawList {
  using BatchKey = std::pair<Material, MeshHandle>;

  /// For each material's triangles or lines, after merge(). There are fewer stock meshes than this.
  static constexpr std::size_t kMaxMeshes = 16;

  View view;
  Quality quality = Quality::High;
  std::map<BatchKey, std::vector<Instance>> batches;
  std::vector<Sprite> balls;
  std::vector<EffectBatch> effects;
  std::vector<PointLight> lights;
  float daylight = 1;
  /// The loads that have the full colour, N; 0 where nothing is coloured by load.
  float link_load = 0;
  float cloth_load = 0;

  /// Bounds the number of batches, however many different shapes, cloths and emitters there are: the smallest of a
  /// material's meshes become one, and so do effects that are drawn alike.
  void merge();

  void add(Material material, const MeshHandle& mesh, const Instance& instance) {
    batches[{material, mesh}].push_back(instance);
  }
};

/// For a mesh that runs along y from -1 to 1: lays it from one point to another, with a scale across.
Instance between(const View& view, const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color);

}  // namespace mulli::app
