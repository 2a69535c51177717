#include "render/renderer.hpp"

#include "render/geometry.hpp"
#include "render/gl.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <mulli/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace mulli::app {
namespace {

constexpr glm::vec3 kToSun{-0.42F, 0.80F, 0.4285F};
constexpr std::array<const char*, 14> kMaterialNames{
    "PLAIN",  "EDGED", "MARKED", "FABRIC",  "FACETED", "FACETED\n#define PAINTED", "STRAND", "FLOOR", "GEL",
    "LIQUID", "GLASS", "IMAGE",  "OVERLAY", "OVERLAY"};
constexpr std::array<const char*, 8> kTextureNames{"UNTEXTURED", "WOOD", "STEEL",   "STONE",
                                                   "RUBBER",     "ICE",  "CRYSTAL", "WEAVE"};
constexpr std::array<const char*, 3> kBackdropNames{"SKY", "DARK", "WHITE"};
constexpr std::array<const char*, 4> kShapeNames{"DOT", "PUFF", "FLAKE", "STAIN"};
/// For each EffectBlend: the fraction of a particle's colour that is added, and the fraction of the background that it
/// hides.
constexpr std::array<glm::vec2, 3> kBlendFactors{{{0.85F, 0.6F}, {1, 0}, {1, 1}}};
constexpr std::size_t kMaxLights = 4;

/// The uniform block `Frame` of shaders/common.glsl, which documents each member.
struct FrameUniforms {
  glm::mat4 to_clip;
  glm::mat4 to_shadow;
  glm::vec3 to_sun;
  float shadow_texel;
  glm::vec2 screen_size;
  float pixel_angle;
  float target_distance;
  glm::vec2 grid_origin;
  float grid_spacing;
  float shadow_step;
  std::array<PointLight, kMaxLights> lights;
  glm::vec3 forward;
  float setback;
  glm::vec2 depth_range;
  float daylight;
  alignas(16) Color sunlight;
  alignas(16) Color skylight;
  alignas(16) Color haze;
  alignas(16) Color zenith;
};

/// The shadow map covers a square around the camera's target. Its size is quantised and its position is snapped to
/// texels, so that shadow edges do not crawl as the camera moves.
FrameUniforms frame_uniforms(const View& view, const glm::ivec2& pixels, int shadow_size) {
  const float reach = std::exp2(std::ceil(4 * std::log2(1.1F * view.distance())) / 4);
  const float texel = 2 * reach / static_cast<float>(shadow_size);
  const glm::dmat3 to_light(glm::lookAt(kToSun, glm::vec3(0), glm::vec3(0, 0, -1)));
  const glm::dvec3 target = to_light * (view.eye() + glm::dvec3(view.forward() * view.target_depth()));
  const glm::vec3 centre(glm::round(target / double{texel}) * double{texel} - to_light * view.eye());
  const glm::mat4 to_shadow = glm::ortho(-reach, reach, -reach, reach, -2 * reach, 2 * reach) *
                              glm::translate(glm::mat4(1), -centre) * glm::mat4(to_light);
  const float spacing = view.grid_spacing();
  return {.to_clip = view.matrix(),
          .to_shadow = to_shadow,
          .to_sun = kToSun,
          .shadow_texel = texel,
          .screen_size = pixels,
          .pixel_angle =
              view.pixel_size(view.target_depth()) / view.target_depth() * view.size().y / static_cast<float>(pixels.y),
          .target_distance = view.distance(),
          .grid_origin = glm::mod(glm::dvec2(view.eye().x, view.eye().z), 10.0 * spacing),
          .grid_spacing = spacing,
          .shadow_step = 1 / static_cast<float>(shadow_size),
          .forward = view.forward(),
          .setback = view.setback(),
          .depth_range = view.depth_range()};
}

/// At night the sun is dimmed and tinted to act as the moon.
void set_daylight(FrameUniforms& uniforms, float daylight) {
  const float share = daylight * daylight;
  uniforms.daylight = daylight;
  uniforms.sunlight = glm::mix(Color(0.045F, 0.06F, 0.10F), Color(0.92F, 0.84F, 0.71F), share);
  uniforms.skylight = glm::mix(Color(0.022F, 0.03F, 0.055F), Color(0.38F, 0.45F, 0.57F), share);
  uniforms.haze = glm::mix(Color(0.03F, 0.04F, 0.075F), Color(0.76F, 0.81F, 0.87F), share);
  uniforms.zenith = glm::mix(Color(0.01F, 0.015F, 0.04F), Color(0.29F, 0.51F, 0.82F), share);
}

/// Returns the lowest row of pixels that is not below the horizon.
int horizon_row(const View& view, int rows) {
  const float height = view.pixel_size(view.target_depth()) * view.size().y / view.target_depth();  // at a depth of 1
  const float share = 0.5F - view.forward().y / (std::max(view.up().y, 1e-6F) * height);
  return static_cast<int>(std::clamp(share, 0.0F, 1.0F) * static_cast<float>(rows));
}

bool is_two_sided(Material material) {
  return (material >= Material::Fabric && material <= Material::Strand) || material == Material::Glass;
}

void set_enabled(GLenum feature, bool on) { (on ? glEnable : glDisable)(feature); }

void copy(const gl::RenderTarget& from, GLuint to, const glm::ivec2& corner) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from.frame.name());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  const glm::ivec2 end = corner + from.size;
  glBlitFramebuffer(0, 0, from.size.x, from.size.y, corner.x, corner.y, end.x, end.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

class Renderer::Passes {
 public:
  void draw(const DrawList& list, const glm::ivec2& pixels) {
    prepare(list, pixels);
    draw_shadows(list);

    const GLuint frame = (multisampled_ ? multisampled_ : picture)->frame.name();
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glViewport(0, 0, pixels.x, pixels.y);
    glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    draw_materials(list, Material::Plain, Material::Floor);
    const float density = static_cast<float>(pixels.y) / list.view.size().y;
    draw_balls(list, "ball", "PLAIN", [&](const Sprite& ball) {
      return list.view.pixel_size(glm::dot(ball.position, list.view.forward())) / density;
    });
    if (list.quality == Quality::High) draw_occlusion(frame, pixels);
    draw_background(list, pixels);
    draw_translucent(list);
    draw_materials(list, Material::Wire, Material::Wire);
    glDisable(GL_DEPTH_TEST);
    draw_materials(list, Material::Overlay, Material::Overlay);

    if (multisampled_) copy(*multisampled_, picture->frame.name(), {0, 0});
  }

  std::optional<gl::RenderTarget> picture;

 private:
  void prepare(const DrawList& list, const glm::ivec2& pixels) {
    const int shadow_size = std::min(list.quality == Quality::High ? 4096 : 1024, largest_texture_);
    if (!picture || picture->size != pixels) picture.emplace(pixels, 0);
    if (list.quality == Quality::Low || pixels == refused_size_) {
      multisampled_.reset();
    } else if (!multisampled_ || multisampled_->size != pixels) {
      try {
        multisampled_.emplace(pixels, 4);
      } catch (const Error&) {
        refused_size_ = pixels;  // the picture is drawn without multisampling
      }
    }
    if (!shadow_ || shadow_->size != shadow_size) shadow_.emplace(shadow_size);

    FrameUniforms uniforms = frame_uniforms(list.view, pixels, shadow_size);
    shadow_texel_ = uniforms.shadow_texel;
    set_daylight(uniforms, std::clamp(list.daylight, 0.0F, 1.0F));
    const Color plain = list.backdrop == Backdrop::White ? Color(1) : uniforms.haze;
    glClearColor(plain.r, plain.g, plain.b, 1);
    std::ranges::partial_sort_copy(list.lights, uniforms.lights, std::greater(), &PointLight::strength,
                                   &PointLight::strength);
    frame_defines_ = list.quality == Quality::High ? "#define SOFT_SHADOWS\n" : "";
    frame_defines_ += std::string("#define ") + kBackdropNames.at(static_cast<std::size_t>(list.backdrop)) + "\n";
    // The number of lights changes often, so it is rounded up to 1 or kMaxLights to limit the shader variants.
    if (!list.lights.empty())
      frame_defines_ += "#define LIGHTS " + std::to_string(list.lights.size() > 1 ? kMaxLights : 1) + "\n";
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_.name());
    glBufferData(GL_UNIFORM_BUFFER, sizeof(uniforms), &uniforms, GL_STREAM_DRAW);
    geometry_.upload(list);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
  }

  /// Binds a shader program. Programs are compiled on first use, so that the first frame waits only for those it needs.
  GLuint use(const std::string& vertex, const std::string& fragment, const std::string& variant = "PLAIN") {
    const std::string defines = "#define " + variant + "\n" + frame_defines_;
    const std::string key = vertex + fragment + defines;
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, gl::program(vertex, fragment, defines)).first;
    glUseProgram(found->second.name());
    return found->second.name();
  }

  void draw_shadows(const DrawList& list) {
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_->frame.name());
    glViewport(0, 0, shadow_->size, shadow_->size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);  // things in front of the near plane still cast shadows
    use("solid", "shadow", "SHADOW");
    for (const auto& [key, instances] : list.batches) {
      if (key.first.material < Material::Floor || key.first.material == Material::Gel)
        draw_batch(key, instances.size());
    }
    if (list.quality != Quality::Low)
      draw_balls(list, "shadow", "BALL_SHADOW", [&](const Sprite&) { return shadow_texel_; });
    glDisable(GL_DEPTH_CLAMP);
    glBindTexture(GL_TEXTURE_2D, shadow_->depth.name());
  }

  void draw_materials(const DrawList& list, Material first, Material last) {
    for (const auto& [key, instances] : list.batches) {
      const auto [material, texture, striped] = key.first;
      if (material < first || material > last) continue;
      const GLuint program =
          use("solid", "solid",
              std::string(kMaterialNames.at(static_cast<std::size_t>(material))) + "\n#define " +
                  kTextureNames.at(static_cast<std::size_t>(texture)) + (striped ? "\n#define STRIPED" : ""));
      if (material == Material::Painted)
        glUniform1i(glGetUniformLocation(program, "picture"), GpuGeometry::kPictureUnit);
      draw_batch(key, instances.size());
    }
  }

  void draw_batch(const DrawList::BatchKey& key, std::size_t instances) const {
    set_enabled(GL_CULL_FACE, !is_two_sided(key.first.material));
    geometry_.draw_batch(key, instances);
  }

  /// A ball that is wider than the driver's largest point is drawn as a square. `pixel_at` returns a pixel's width, m.
  template <class PixelAt>
  void draw_balls(const DrawList& list, const std::string& fragment, const std::string& variant,
                  const PixelAt& pixel_at) {
    if (list.balls.empty()) return;
    const auto is_wide = [&](const Sprite& ball) {
      const float pixel = pixel_at(ball);
      return pixel > 0 && 2 * ball.radius > largest_point_ * pixel;
    };
    use("ball", fragment, variant);
    if (std::ranges::none_of(list.balls, is_wide)) return geometry_.draw_sprites(list.balls);
    std::vector<Sprite> wide;
    std::vector<Sprite> narrow;
    std::ranges::partition_copy(list.balls, std::back_inserter(wide), std::back_inserter(narrow), is_wide);
    geometry_.draw_sprites(narrow);
    use("ball", fragment, variant + "\n#define SQUARES");
    glDisable(GL_CULL_FACE);
    geometry_.draw_squares(wide);
  }

  /// Darkens creases and the places where things meet, from the depth of what has been drawn into `frame`.
  void draw_occlusion(GLuint frame, const glm::ivec2& pixels) {
    if (!occlusion_ || occlusion_->depth.size != pixels) occlusion_.emplace(pixels);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, occlusion_->depth.frame.name());
    glBlitFramebuffer(0, 0, pixels.x, pixels.y, 0, 0, pixels.x, pixels.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, occlusion_->openness.frame.name());
    glBindTexture(GL_TEXTURE_2D, occlusion_->depth.image.name());
    use("background", "occlusion", "ESTIMATE");
    geometry_.draw_screen();
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glBindTexture(GL_TEXTURE_2D, occlusion_->openness.image.name());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_SRC_COLOR);
    use("background", "occlusion", "BLUR");
    geometry_.draw_screen();
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glBindTexture(GL_TEXTURE_2D, shadow_->depth.name());
  }

  /// The background is drawn after the opaque geometry, so that the depth test skips its covered pixels. Below
  /// the horizon, and on a white backdrop, the clear colour is right already, which spares a software renderer much
  /// work.
  void draw_background(const DrawList& list, const glm::ivec2& pixels) {
    if (list.backdrop == Backdrop::White) return;
    const int bottom = list.backdrop == Backdrop::Sky ? horizon_row(list.view, pixels.y) : 0;
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, bottom, pixels.x, pixels.y - bottom);
    use("background", "background");
    geometry_.draw_screen();
    glDisable(GL_SCISSOR_TEST);
  }

  void draw_translucent(const DrawList& list) {
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_effects(list, [](const EffectBatch& batch) { return batch.shape == QuadShape::Stain; });
    draw_materials(list, Material::Gel, Material::Image);
    // Glowing and additive particles are drawn last, so that smoke does not hide its fire.
    for (const EffectBlend blend : {EffectBlend::Blended, EffectBlend::Glow, EffectBlend::Additive}) {
      draw_effects(list,
                   [&](const EffectBatch& batch) { return batch.blend == blend && batch.shape != QuadShape::Stain; });
    }
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
  }

  template <class Chosen>
  void draw_effects(const DrawList& list, const Chosen& chosen) {
    glDisable(GL_CULL_FACE);
    for (const EffectBatch& batch : list.effects) {
      if (!chosen(batch)) continue;
      const auto start = [&](const char* variant) {
        const glm::vec2 shares = kBlendFactors.at(static_cast<std::size_t>(batch.blend));
        glUniform2f(glGetUniformLocation(use("effect", "effect", variant), "blend_factors"), shares.x, shares.y);
      };
      if (!batch.dots.empty()) {
        start("POINTS");
        geometry_.draw_sprites(batch.dots);
      }
      if (batch.indices.empty()) continue;
      start(kShapeNames.at(static_cast<std::size_t>(batch.shape)));
      geometry_.draw_quads(batch);
    }
  }

  struct OcclusionTargets {
    explicit OcclusionTargets(const glm::ivec2& pixels)
        : depth(pixels, GL_DEPTH_ATTACHMENT), openness(pixels, GL_COLOR_ATTACHMENT0) {}

    gl::TextureTarget depth;
    gl::TextureTarget openness;
  };

  int largest_texture_ = gl::limit(GL_MAX_TEXTURE_SIZE);
  float largest_point_ = gl::largest_point();
  float shadow_texel_ = 0;         ///< m
  glm::ivec2 refused_size_{0, 0};  ///< the last at which the driver could not make a multisampled buffer
  GpuGeometry geometry_;
  std::optional<OcclusionTargets> occlusion_;
  gl::Object uniforms_ = gl::buffer();
  std::optional<gl::RenderTarget> multisampled_;
  std::optional<gl::ShadowMap> shadow_;
  std::string frame_defines_;  ///< the #define lines for every program in this frame
  std::map<std::string, gl::Object> programs_;
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

bool Renderer::is_software() {
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
                             [&](const char* known) { return name.find(known) != std::string_view::npos; });
}

void Renderer::draw(DrawList list, const glm::ivec2& pixels) {
  list.merge();
  passes_->draw(list, glm::max(pixels, 1));
  glBindFramebuffer(GL_FRAMEBUFFER, passes_->picture.value().frame.name());
}

void Renderer::show(const glm::ivec2& corner) const {
  copy(passes_->picture.value(), 0, corner);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

std::vector<std::uint8_t> Renderer::read() const { return passes_->picture.value().read(); }

}  // namespace mulli::app
