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
  Low,     ///< hard shadows, fewer hairs and effect particles, and large liquids as drops
  Medium,  ///< adds all the hair, and multisampling
  High,    ///< adds a finer shadow map, soft shadows and ambient occlusion
};

/// A shader variant. Materials are drawn in this order.
enum class Material : std::uint8_t {
  Plain,
  Edged,    ///< a box, with darkened edges
  Marked,   ///< a round shape, with a pattern that shows its spin
  Fabric,   ///< two-sided and chequered
  Faceted,  ///< two-sided
  Painted,  ///< two-sided, with the picture of its mesh
  Strand,   ///< two-sided; its normals run along the strand
  Floor,    ///< gridded; casts no shadow
  Gel,      ///< translucent, yet casts a shadow
  Liquid,
  Glass,
  Image,    ///< faint, and casts no shadow
  Wire,     ///< unlit
  Overlay,  ///< unlit, and in front of everything
};

/// A material with its procedural texture.
struct Shading {
  Shading(Material variant, BodyMaterial surface = BodyMaterial::Plain, bool moves = false)
      : material(variant), texture(surface), striped(moves) {}

  Material material;
  BodyMaterial texture;
  bool striped;  ///< whether it has a conveyor's moving stripes

  friend auto operator<=>(const Shading&, const Shading&) = default;
};

/// One instance of a mesh. A vertex is drawn at position + rotation × (vertex × scale + normal × inflate). The
/// `inflate` term lets one mesh serve for every sphere and capsule, and one for every coil, without distortion.
struct Instance {
  glm::vec3 position{0};  ///< relative to the eye, m
  glm::quat rotation = kNoRotation;
  glm::vec3 scale{1};
  float inflate = 0;  ///< m
  Color color{1};
  float highlight = 0;   ///< 1 when selected
  float seed = 0;        ///< from 0 to 1; it shifts the texture, so that equal bodies differ
  glm::vec4 stripes{0};  ///< a conveyor's stripes in a metre along each local axis, and then their phase in turns
};

/// A point sprite: a soft dot of an effect, or a lit ball. A ball's alpha is 255 if it is selected.
struct Sprite {
  glm::vec3 position{0};  ///< relative to the eye, m
  float radius = 0;       ///< m
  glm::u8vec4 color{255};
};

/// The pattern that the shader draws on a quad. The first values match those of EffectSprite.
enum class QuadShape : std::uint8_t { Dot, Puff, Flake, Stain };

struct QuadVertex {
  glm::vec3 position{0};  ///< relative to the eye, m
  glm::vec3 uv{0};        ///< x and y run from -1 to 1 across the quad; z is a random seed from 0 to 1
  glm::u8vec4 color{255};
};

/// The geometry of one emitter's particles, or of its stains.
struct EffectBatch {
  QuadShape shape = QuadShape::Dot;
  EffectBlend blend = EffectBlend::Glow;
  std::vector<Sprite> dots;
  std::vector<QuadVertex> corners;
  std::vector<std::uint32_t> indices;  ///< three for each triangle
};

/// The light that an emitter casts on the scene.
struct PointLight {
  glm::vec3 position{0};  ///< relative to the eye, m
  float reach = 1;        ///< m
  Color color{0};
  float strength = 0;  ///< from 0 to 1
};

/// Everything that the renderer needs for one frame. Each batch is one draw call.
struct DrawList {
  using BatchKey = std::pair<Shading, MeshHandle>;

  /// The most batches that merge() leaves for each shading and primitive type. It exceeds the number of primitive
  /// meshes, so that those are not merged.
  static constexpr std::size_t kMaxMeshes = 16;

  View view;
  Quality quality = Quality::High;
  std::map<BatchKey, std::vector<Instance>> batches;
  std::vector<Sprite> balls;
  std::vector<EffectBatch> effects;
  std::vector<PointLight> lights;
  float daylight = 1;
  Backdrop backdrop = Backdrop::Sky;
  /// The tensions that map to the full load colour, N. They are 0 if nothing is coloured by load.
  float link_load = 0;
  float cloth_load = 0;

  /// Bounds the number of draw calls, however many different shapes, cloths and emitters there are. It merges the
  /// smallest meshes of each material, and the effects that have the same shape and blend mode.
  void merge();

  void add(Shading shading, const MeshHandle& mesh, const Instance& instance) {
    batches[{shading, mesh}].push_back(instance);
  }
};

/// Returns an instance that stretches a mesh, which runs along y from -1 to 1, between two points.
Instance between(const View& view, const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color);

}  // namespace mulli::app
