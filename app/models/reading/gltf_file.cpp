#include "models/reading/gltf_file.hpp"

#include "draw/list/textures.hpp"
#include "draw/model_meshes.hpp"
#include "models/reading/files_beside.hpp"
#include "models/reading/gltf_meshes.hpp"
#include "models/reading/model_file.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <mulli/internal/decode_text.hpp>

#include <algorithm>
#include <set>

namespace mulli::app {
namespace {

bool read_beside(std::vector<unsigned char>* out, std::string* cause, const std::string& name, void* files) {
  try {
    const std::string bytes = static_cast<FilesBeside*>(files)->read(name);
    out->assign(bytes.begin(), bytes.end());
    return true;
  } catch (const Error& error) {
    *cause = error.what();
    return false;
  }
}

/// Newer versions of tinygltf have a callback for a file's size, and ignore a set that lacks any. The size serves only
/// a limit that FilesBeside enforces itself.
template <class Callbacks>
Callbacks callbacks_for(FilesBeside& files) {
  Callbacks callbacks{};
  callbacks.FileExists = [](const std::string&, void*) { return true; };
  callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
  callbacks.ReadWholeFile = read_beside;
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
      *size = 0;
      return true;
    };
  }
  callbacks.user_data = &files;
  return callbacks;
}

/// Keeps an image's file as it is. One in a buffer view is read later, when the view has been checked.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                int /*height*/, const unsigned char* bytes, int size, void* /*data*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

std::unique_ptr<tinygltf::Model> parsed(const SceneSource& source) {
  FilesBeside files(source);
  tinygltf::TinyGLTF parser;
  parser.SetStoreOriginalJSONForExtrasAndExtensions(true);
  parser.SetImageLoader(keep_image, nullptr);
  parser.SetFsCallbacks(callbacks_for<tinygltf::FsCallbacks>(files));
  const bool is_binary = source.text.starts_with("glTF");
  const std::string bytes = is_binary ? source.text : internal::decode_text(source.text);
  const auto size = static_cast<unsigned>(bytes.size());
  auto file = std::make_unique<tinygltf::Model>();
  std::string cause;
  std::string ignored;
  const bool read = is_binary ? parser.LoadBinaryFromMemory(file.get(), &cause, &ignored,
                                                            reinterpret_cast<const unsigned char*>(bytes.data()), size)
                              : parser.LoadASCIIFromString(file.get(), &cause, &ignored, bytes.data(), size, "");
  if (!read) throw Error(cause.empty() ? "it is not a glTF 2.0 file" : cause.substr(0, cause.find('\n')));
  for (const std::string& name : file->extensionsRequired) {
    if (name.ends_with("_compression"))
      throw Error("its meshes are compressed with " + name + "; export it without compression");
  }
  return file;
}

GltfJson object_from(const std::string& text) { return text.empty() ? GltfJson::object() : GltfJson::parse(text); }

glm::dmat4 local_matrix(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  const std::vector<double>& q = node.rotation;
  glm::dmat4 matrix =
      q.size() == 4 ? glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]))) : glm::dmat4(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (node.scale.size() == 3) matrix[axis] *= node.scale[axis];
    if (node.translation.size() == 3) matrix[3][axis] = node.translation[axis];
  }
  return matrix;
}

}  // namespace

RigidPose::RigidPose(const glm::dmat4& matrix) : position(matrix[3]), rotation(kNoRotation) {
  const glm::dvec3 x(matrix[0]);
  const glm::dvec3 z = glm::cross(x, glm::dvec3(matrix[1]));
  if (!(glm::length(z) > 0)) return;
  rotation = glm::quat_cast(glm::dmat3(glm::normalize(x), glm::normalize(glm::cross(z, x)), glm::normalize(z)));
}

glm::dmat4 RigidPose::within(const glm::dmat4& matrix) const {
  glm::dmat4 shifted = matrix;
  shifted[3] -= glm::dvec4(position, 0);
  return glm::mat4_cast(glm::conjugate(glm::normalize(glm::dquat(rotation)))) * shifted;
}

GltfFile::GltfFile(const SceneSource& source)
    : file_(parsed(source)),
      extensions_(object_from(file_->extensions_json_string)),
      extras_(object_from(file_->asset.extras_json_string)) {
  read_nodes();
  place_nodes();
  list_scene();
  warn_of_unused();
}

GltfFile::~GltfFile() = default;

void GltfFile::read_nodes() {
  for (const tinygltf::Node& given : file_->nodes) {
    nodes_.push_back({.name = given.name.empty() ? fmt::format("node {}", nodes_.size()) : given.name,
                      .children = given.children,
                      .mesh = given.mesh,
                      .local = local_matrix(given),
                      .physics = member(object_from(given.extensions_json_string), kPhysicsExtension),
                      .extras = object_from(given.extras_json_string)});
  }
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    at_node(index, [&] {
      for (const int child : nodes_[index].children) {
        if (node(child).parent >= 0) throw Error(fmt::format("its child {} has another parent too", child));
        nodes_[child].parent = index;
      }
    });
  }
}

void GltfFile::place_nodes() {
  std::vector<int> order;
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    if (nodes_[index].parent < 0) order.push_back(index);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    GltfNode& placed = nodes_[order[next]];
    placed.world = placed.parent < 0 ? placed.local : nodes_[placed.parent].world * placed.local;
    order.insert(order.end(), placed.children.begin(), placed.children.end());
  }
  if (order.size() < nodes_.size()) throw Error("a node is its own ancestor");
}

void GltfFile::list_scene() {
  if (file_->scenes.empty()) throw Error("it holds no scene");
  const std::vector<int>& roots = entry_of(file_->scenes, std::max(file_->defaultScene, 0), "scene").nodes;
  std::set<int> seen;
  for (std::vector<int> open(roots.rbegin(), roots.rend()); !open.empty();) {
    const int index = open.back();
    open.pop_back();
    if (!seen.insert(index).second) continue;
    open.insert(open.end(), node(index).children.rbegin(), node(index).children.rend());
    scene_nodes_.push_back(index);
  }
}

void GltfFile::warn_of_unused() {
  std::set<int> animated;
  for (const tinygltf::Animation& animation : file_->animations) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) animated.insert(channel.target_node);
  }
  for (const int index : scene_nodes_) {
    if (animated.contains(index)) warn(index, "its animation is left out");
    if (file_->nodes[index].skin >= 0) warn(index, "its skin is left out, so it keeps its pose");
  }
  for (const std::string& name : file_->extensionsRequired) {
    constexpr std::array kKnown{kPhysicsExtension, kShapesExtension, "KHR_texture_transform", "KHR_mesh_quantization"};
    if (std::ranges::count(kKnown, name) == 0) warnings_.push_back("the extension " + name + " is passed over");
  }
}

const GltfNode& GltfFile::node(int index) const { return entry_of(nodes_, index, "node"); }

bool GltfFile::has_physics() const {
  return std::ranges::any_of(scene_nodes_, [&](int index) { return !nodes_[index].physics.empty(); });
}

const GltfJson& GltfFile::listed(const char* extension, const char* list, const GltfJson& index) const {
  const GltfJson& entries = member(member(extensions_, extension), list);
  if (!entries.is_array() || !index.is_number_unsigned() || index >= entries.size())
    throw Error(fmt::format("{} has no entry {}", list, index.dump()));
  return entries.at(index.get<std::size_t>());
}

std::shared_ptr<const std::string> GltfFile::texture(int image) {
  const auto [known, is_new] = textures_.try_emplace(image);
  if (!is_new) return known->second;
  std::string name = std::to_string(image);
  try {
    const tinygltf::Image& given = entry_of(file_->images, image, "image");
    if (!given.uri.empty()) name = given.uri;
    const std::string bytes = given.bufferView >= 0 ? std::string(bytes_in_view(*file_, given.bufferView))
                                                    : std::string(given.image.begin(), given.image.end());
    if (bytes.empty()) throw Error("it is not beside the model");
    known->second = std::make_shared<const std::string>(texture_from(bytes));
  } catch (const Error& error) {
    warnings_.push_back(fmt::format("the image {} is left out: {}", name, error.what()));
  }
  return known->second;
}

const std::vector<ModelSurface>& GltfFile::surfaces_of(int mesh) {
  const auto [known, is_new] = meshes_.try_emplace(mesh);
  if (!is_new) return known->second;
  std::size_t vertices = 0;
  for (const tinygltf::Primitive& primitive : entry_of(file_->meshes, mesh, "mesh").primitives) {
    ModelSurface surface = surface_from(*file_, primitive, [this](int image) { return texture(image); });
    vertices += surface.mesh.vertices.size() + surface.mesh.triangles.size();
    if (vertices > kMostModelElements)
      throw Error(fmt::format("it has over {} vertices and triangles", kMostModelElements));
    if (!surface.mesh.triangles.empty()) known->second.push_back(Model({std::move(surface)}).surfaces().front());
  }
  return known->second;
}

void GltfFile::add_mesh(int mesh, const glm::dmat4& matrix, std::vector<ModelSurface>& surfaces) {
  for (const ModelSurface& surface : surfaces_of(mesh)) {
    elements_ += surface.mesh.vertices.size() + surface.mesh.triangles.size();
    if (elements_ > kMostModelElements)
      throw Error(fmt::format("the model has over {} vertices and triangles, counted at each use", kMostModelElements));
    surfaces.push_back(mapped(surface, matrix));
  }
}

void GltfFile::add_surfaces(int index, const glm::dmat4& matrix, std::vector<ModelSurface>& surfaces) {
  const int mesh = node(index).mesh;
  if (mesh < 0) return;
  at_node(index, [&] { add_mesh(mesh, matrix, surfaces); });
  if (meshes_.at(mesh).size() < file_->meshes[mesh].primitives.size()) warn(index, "its points and lines are left out");
}

void GltfFile::at_node(int index, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Error& error) {
    throw Error(node(index).name + ": " + error.what());
  } catch (const GltfJson::exception& error) {
    const std::string_view cause = error.what();  // begins with the library's number for it, in brackets
    throw Error(node(index).name + ": " + std::string(cause.substr(cause.find("] ") + 2)));
  }
}

void GltfFile::warn(int index, const std::string& problem) {
  const std::string warning = node(index).name + ": " + problem;
  if (warnings_.empty() || warnings_.back() != warning) warnings_.push_back(warning);
}

}  // namespace mulli::app
