#pragma once

#include <mulli/shape.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mulli {

/// The triangles of a model that have one material. Each list is empty, or has one entry for each vertex.
struct ModelSurface {
  Mesh mesh;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uv;                   ///< in the texture, from its top left corner
  std::vector<Color> colors;                   ///< these multiply `color`
  std::optional<Color> color;                  ///< multiplies the texture; left out, it is the body's
  std::shared_ptr<const std::string> texture;  ///< a PNG or JPEG file as a `data:` URI, or null
};

/// A handle to what a body is drawn as, in place of its shape. The engine only stores it. The surfaces never change,
/// and copying the handle does not copy them.
class Model {
 public:
  /// The null handle, which has no surfaces.
  Model() = default;
  /// Throws Error for a list of the wrong length, a bad index, or a number that is not finite.
  explicit Model(std::vector<ModelSurface> surfaces);

  explicit operator bool() const { return surfaces_ != nullptr; }
  [[nodiscard]] std::span<const ModelSurface> surfaces() const;
  /// Whether two handles hold the same object.
  friend bool operator==(const Model&, const Model&) = default;

 private:
  std::shared_ptr<const std::vector<ModelSurface>> surfaces_;
};

}  // namespace mulli
