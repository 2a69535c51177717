// The renderer on drivers with low limits, which are imitated by replacing functions in the loader's table.
#include "draw/scene_painter.hpp"
#include "platform/window.hpp"
#include "render/renderer.hpp"

#include <SDL_video.h>
#include <glad/gl.h>
#include <gtest/gtest.h>

namespace mulli::app {
namespace {

constexpr glm::ivec2 kDriverPicture{160, 120};
constexpr const char* kGrainsAndBox = R"({"mulli": 1, "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [9, 1, 9]}, "position": [0, -0.5, 0]},
    {"shape": {"type": "box"}, "position": [-1.5, 1, 0]}],
  "matter": [{"position": [0.5, 1, 0], "size": [1.3, 1.3, 1.3], "radius": 0.3}]})";

class WeakDriver : public testing::Test {
 protected:
  std::vector<std::uint8_t> picture(Quality quality, bool with_grains = true) {
    const View view(CameraDef{.eye = {0, 3, 4}, .target = {0, 0.5, 0}}, kDriverPicture);
    DrawList list = ScenePainter().paint(document, view, 1, quality, {});
    if (!with_grains) list.balls.clear();
    Renderer renderer;
    renderer.draw(std::move(list), kDriverPicture);
    return renderer.read();
  }

  /// Counts the channels that differ visibly.
  static int differences(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) count += std::abs(a[i] - b[i]) > 30 ? 1 : 0;
    return count;
  }

  Window window{Window::Kind::Offscreen};
  Document document{load_scene({"a", kGrainsAndBox})};
};

TEST_F(WeakDriver, WithoutMultisamplingThePictureIsStillDrawn) {
  const auto smooth = picture(Quality::High);
  glad_glRenderbufferStorageMultisample = [](GLenum target, GLsizei samples, GLenum format, GLsizei x, GLsizei y) {
    if (samples == 0) glRenderbufferStorage(target, format, x, y);
  };
  const int changed = differences(picture(Quality::High), smooth);
  EXPECT_GT(changed, 0);
  EXPECT_LT(changed, std::ssize(smooth) / 50);
}

TEST_F(WeakDriver, TheShadowMapIsNoLargerThanATextureMayBe) {
  const auto fine = picture(Quality::High);
  glad_glGetIntegerv = [](GLenum name, GLint* value) {
    GLint64 own = 1024;
    if (name != GL_MAX_TEXTURE_SIZE) glGetInteger64v(name, &own);
    *value = static_cast<GLint>(own);
  };
  glad_glTexImage2D = [](GLenum target, GLint level, GLint stored, GLsizei x, GLsizei y, GLint border, GLenum format,
                         GLenum type, const void* texels) {
    EXPECT_LE(std::max(x, y), 1024);
    reinterpret_cast<PFNGLTEXIMAGE2DPROC>(SDL_GL_GetProcAddress("glTexImage2D"))(target, level, stored, x, y, border,
                                                                                 format, type, texels);
  };
  EXPECT_LT(differences(picture(Quality::High), fine), std::ssize(fine) / 100);
}

TEST_F(WeakDriver, GrainsThatAreWiderThanAPointLookTheSame) {
  const auto points = picture(Quality::Medium);
  const int grains = differences(picture(Quality::Medium, false), points);
  ASSERT_GT(grains, 2000);
  glad_glGetFloatv = [](GLenum /*point size range*/, GLfloat* range) { range[0] = range[1] = 4; };
  glad_glDrawArrays = [](GLenum mode, GLint first, GLsizei count) {
    if (mode != GL_POINTS) glDrawArraysInstanced(mode, first, count, 1);
  };
  EXPECT_LT(differences(picture(Quality::Medium), points), grains / 20);
}

}  // namespace
}  // namespace mulli::app
