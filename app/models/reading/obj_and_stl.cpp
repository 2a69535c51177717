#include "models/reading/obj_and_stl.hpp"

#include "draw/list/textures.hpp"
#include "models/reading/files_beside.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>
#include <mulli/internal/decode_text.hpp>

#include <cstring>
#include <list>
#include <map>

namespace mulli::app {
namespace {

/// Serves an OBJ file's material libraries to Assimp, which takes the ownership of this and of each stream.
class MaterialLibraries : public Assimp::IOSystem {
 public:
  MaterialLibraries(FilesBeside& files, std::vector<std::string>& warnings) : files_(files), warnings_(warnings) {}

  bool Exists(const char* /*name*/) const override { return true; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    // Assimp refuses an empty library, and crashes on a property that comes before the first material.
    std::string& text = texts_.emplace_back("newmtl " AI_DEFAULT_MATERIAL_NAME "\n");
    try {
      text += internal::decode_text(files_.read(name)) + '\n';
    } catch (const Error& error) {
      warnings_.push_back(std::string("its materials are left out: ") + error.what());
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  }

 private:
  FilesBeside& files_;
  std::vector<std::string>& warnings_;
  std::list<std::string> texts_;
};

glm::vec3 vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

class AssimpReader {
 public:
  explicit AssimpReader(const SceneSource& source) : files_(source) {
    importer_.SetIOHandler(new MaterialLibraries(files_, model_.warnings));
    importer_.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS, aiComponent_NORMALS);
  }

  /// `steps` are further steps of Assimp's processing.
  ModelFile read(const std::string& bytes, const char* format, unsigned steps) && {
    const aiScene* scene = importer_.ReadFileFromMemory(
        bytes.data(), bytes.size(), steps | aiProcess_Triangulate | aiProcess_FlipUVs | aiProcess_JoinIdenticalVertices,
        format);
    if (scene == nullptr) throw Error(importer_.GetErrorString());
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      ModelSurface surface = surface_of(*mesh);
      if (surface.mesh.triangles.empty()) continue;
      paint(surface, *scene->mMaterials[mesh->mMaterialIndex]);
      model_.surfaces.push_back(std::move(surface));
    }
    return std::move(model_);
  }

 private:
  static ModelSurface surface_of(const aiMesh& mesh) {
    ModelSurface surface;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      surface.mesh.vertices.push_back(vector_of(mesh.mVertices[i]));
      if (mesh.HasNormals()) surface.normals.push_back(vector_of(mesh.mNormals[i]));
      if (mesh.HasTextureCoords(0)) surface.uv.emplace_back(vector_of(mesh.mTextureCoords[0][i]));
      if (!mesh.HasVertexColors(0)) continue;
      const aiColor4D& color = mesh.mColors[0][i];
      surface.colors.push_back(glm::clamp(Color(color.r, color.g, color.b), 0.0F, 1.0F));
      surface.color = Color(1);
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices == 3)
        surface.mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
    }
    return surface;
  }

  /// An OBJ file's picture takes the place of its diffuse colour, which exporters leave at some grey.
  void paint(ModelSurface& surface, const aiMaterial& material) {
    if (material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME)) return;
    aiColor3D color(1);
    aiString file;
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &file) == aiReturn_SUCCESS)
      surface.texture = texture(file.C_Str());
    surface.color = surface.texture ? Color(1) : glm::clamp(Color(color.r, color.g, color.b), 0.0F, 1.0F);
  }

  std::shared_ptr<const std::string> texture(const std::string& name) {
    const auto [known, is_new] = textures_.try_emplace(name);
    try {
      if (is_new) known->second = std::make_shared<const std::string>(texture_from(files_.read(name)));
    } catch (const Error& error) {
      model_.warnings.push_back("the texture " + name + " is left out: " + error.what());
    }
    return known->second;
  }

  FilesBeside files_;
  ModelFile model_;
  std::map<std::string, std::shared_ptr<const std::string>> textures_;
  Assimp::Importer importer_;
};

/// Reads the triangles as a scene's "file" does, whose errors name the line. The scene that refers to the file is
/// generated, so its key path is stripped from any error.
Mesh checked_obj(const std::string& bytes) {
  constexpr const char* kText =
      R"({"mulli": 1, "bodies": [{"type": "static", "shape": {"file": "OBJ", "type": "mesh"}}]})";
  try {
    const World world = load_scene({"", kText, [&](const std::string&) { return bytes; }}).world;
    return std::get<Mesh>(world.get(world.all<BodyId>().front()).shape);
  } catch (const Error& error) {
    std::string cause = error.what();
    for (const std::string_view place : {"bodies[0]", "\"OBJ\""}) {
      if (const std::size_t at = cause.find(place); at != std::string::npos) cause.erase(0, cause.find(' ', at) + 1);
    }
    throw Error(cause);
  }
}

}  // namespace

// Assimp is only asked for the looks, so a file that it refuses still gives its shape.
ModelFile read_obj(const SceneSource& source) {
  ModelFile plain{.surfaces = {{checked_obj(source.text)}}};
  try {
    ModelFile painted = AssimpReader(source).read(internal::decode_text(source.text) + '\n', "obj", 0);
    if (has_looks(painted.surfaces)) return painted;
    plain.warnings = painted.warnings;
  } catch (const Error& error) {
    plain.warnings.push_back(std::string("its materials and normals are left out: ") + error.what());
  }
  return plain;
}

// A binary file has a header of 84 bytes, which ends with the number of triangles, and then 50 bytes for each.
ModelFile read_stl(const SceneSource& source) {
  constexpr std::size_t kHeader = 84;
  constexpr std::size_t kTriangle = 50;
  std::uint32_t count = 0;
  if (source.text.size() >= kHeader) std::memcpy(&count, &source.text[kHeader - sizeof(count)], sizeof(count));
  const bool is_binary = source.text.size() == kHeader + kTriangle * count;
  if (is_binary && count > kMostModelElements / 2)
    throw Error("it has over " + std::to_string(kMostModelElements / 2) + " triangles");
  const std::string bytes = is_binary ? source.text : internal::decode_text(source.text);
  if (!is_binary && bytes.find("endsolid") == std::string::npos) throw Error("it is cut short, or is not an STL file");
  ModelFile model = AssimpReader(source).read(bytes, "stl", aiProcess_RemoveComponent);
  for (ModelSurface& surface : model.surfaces) surface = {std::move(surface.mesh)};
  return model;
}

}  // namespace mulli::app
