// Reading and writing glTF, OBJ and STL files.
#include "assets/presets.hpp"
#include "draw/render_cache.hpp"
#include "models/reading/model_file.hpp"
#include "models/writing/glb_export.hpp"
#include "scene/temporary_folder.hpp"
#include "tests/support/names.hpp"

#include <gmock/gmock.h>

namespace mulli::app {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class ModelFiles : public testing::Test {
 protected:
  ModelFile read(const std::string& name, const std::string& bytes) const {
    return read_model_file(folder.write(name, bytes));
  }

  /// The first node holds the others. Shape 0 is a unit box, and shape 1 a plane.
  ModelFile read_nodes(const std::string& nodes, const std::string& lists = "") const {
    return read("a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [)" + nodes +
                              R"(], "extensions": {
      "KHR_implicit_shapes": {"shapes": [{"type": "box"}, {"type": "plane"}, {"type": "torus"}]}, "KHR_physics_rigid_bodies": {)" +
                              lists + "}}}");
  }

  static std::string node(const std::string& keys, const std::string& physics) {
    return ", {" + keys + R"(, "extensions": {"KHR_physics_rigid_bodies": {)" + physics + "}}}";
  }

  /// Returns a triangle whose buffer is a file with this name.
  static std::string triangle_in(const std::string& uri, int count = 3) {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "sail", "mesh": 0, "scale": [-2, 2, 2]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 9}],
      "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": )" +
           std::to_string(count) + R"(}], "buffers": [{"byteLength": 9, "uri": ")" + uri + "\"}]}";
  }

  void expect_refusal(const std::string& name, const std::string& bytes, const std::string& cause) const {
    EXPECT_THAT([&] { read(name, bytes); },
                testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr(name), HasSubstr(cause))));
  }

  static void step(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step();
  }

  const std::string box = R"("collider": {"geometry": {"shape": 0}})";
  const std::string corners = "\0\0\0\1\0\0\0\1\0"s;
  const std::string picture = "P6 2 1 255\n\xff\0\0\0\0\xff"s;
  TemporaryFolder folder;
};

TEST_F(ModelFiles, AnObjFileKeepsItsColoursTextureAndNormalsThroughSavingAndExporting) {
  folder.write("my skin.ppm", picture);
  folder.write("tip.mtl", "\xEF\xBB\xBFnewmtl skin\r\nmap_Kd C:\\Users\\me\\my skin.ppm\r\nnewmtl red\r\nKd 1 0 0");
  const ModelFile model = read("tip.OBJ",
                               "mtllib tip.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 1\nvt 1 1\nvn 0.6 0 0.8\n"
                               "usemtl skin\nf 1/1/1 2/2/1 3/1/1\nusemtl red\nf 1 2 4");
  EXPECT_THAT(model.warnings, testing::IsEmpty());
  const Scene scene = load_scene(scene_source_of(read_model_file(folder / "tip.OBJ"), "tip"));
  GlbExport(scene).save(folder / "tip.glb");
  const ModelFile again = read_model_file(folder / "tip.glb");
  for (const World* world : {&scene.world, &again.physics.value().world}) {
    RenderCache cache;
    cache.update(*world, {});
    ASSERT_EQ(cache.parts.size(), 2U);
    const MeshData& painted = *cache.parts[0].mesh;
    EXPECT_EQ(cache.parts[0].material, Material::Painted);
    EXPECT_THAT(painted.texture->colors,
                testing::ElementsAre(glm::u8vec4(255, 0, 0, 255), glm::u8vec4(0, 0, 255, 255)));
    EXPECT_EQ(painted.vertices[1].uv, glm::vec3(1, 0, 0));
    EXPECT_NEAR(painted.vertices[1].normal.x, 0.6, 1e-6);
    EXPECT_LT(glm::distance(cache.parts[1].instance.color, Color(1, 0, 0)), 1e-3);
  }
}

TEST_F(ModelFiles, AMissingMaterialLibraryIsAWarning) {
  const ModelFile model = read("tip.obj", "mtllib gone.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(model.warnings, testing::ElementsAre(HasSubstr("gone.mtl")));
  EXPECT_EQ(merged_mesh(model.surfaces).triangles.size(), 1U);
}

TEST_F(ModelFiles, APropertyOutsideAnyMaterialIsPassedOver) {
  folder.write("a.mtl", "Kd 0 1 0\nmap_Kd a.png\nnewmtl red\nKd 1 0 0\n");
  const ModelFile model = read("a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_EQ(model.surfaces.at(0).color, Color(1, 0, 0));
}

TEST_F(ModelFiles, TextAndBinaryStlGiveTheSameMesh) {
  const std::array<float, 12> facet{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0};
  const std::string binary = "solid" + std::string(75, ' ') + "\1\0\0\0"s +
                             std::string(reinterpret_cast<const char*>(facet.data()), sizeof(facet)) + "\0\0"s;
  const std::string text =
      "solid a\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 2 0 0\r\nvertex 0 3 "
      "0\r\nendloop\r\nendfacet\r\nendsolid";
  const Mesh expected{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}, {{0, 1, 2}}};
  for (const std::string& bytes : {binary, text, "\xEF\xBB\xBF" + text})
    EXPECT_EQ(merged_mesh(read("a.stl", bytes).surfaces), expected);
  expect_refusal("a.stl", binary.substr(0, 100), "cut short");
}

TEST_F(ModelFiles, AGltfMeshIsPlacedByItsNodeAndReadOnlyFromBesideIt) {
  std::filesystem::create_directory(folder / "inner");
  folder.write("my data.bin", corners);
  const Mesh mirrored{{{0, 0, 0}, {-2, 0, 0}, {0, 2, 0}}, {{0, 2, 1}}};
  EXPECT_EQ(merged_mesh(read("a.gltf", "\xEF\xBB\xBF" + triangle_in("my%20data.bin")).surfaces), mirrored);
  for (const std::string& uri : {"../my data.bin"s, (folder / "my data.bin").string()})
    expect_refusal("inner/a.gltf", triangle_in(uri), "inner/my data.bin");
  expect_refusal("a.gltf", triangle_in("my data.bin", 4), "sail: an accessor runs past the end");
  expect_refusal("a.gltf", triangle_in("my data.bin", 2'000'000'000), "sail: an accessor has over");
  std::string lost = triangle_in("my data.bin");
  expect_refusal("a.gltf", lost.insert(lost.find("\"POSITION"), R"("NORMAL": 9, )"), "sail: there is no accessor 9");
  expect_refusal("a.gltf", triangle_in("my data.bin").substr(0, 90), "line 1");
}

TEST_F(ModelFiles, BodiesTakeTheirMotionMaterialsAndFiltersFromGltf) {
  ModelFile model = read_nodes(
      R"({"children": [1, 2, 3, 4], "rotation": [0, 0.70710678, 0, 0.70710678]})" +
          node(R"("name": "ground")", R"("collider": {"geometry": {"shape": 1}, "collisionFilter": 0})") +
          node(
              R"("name": "puck", "translation": [0, 0.1, 0], "scale": [1, 0.2, 1])",
              R"("motion": {"linearVelocity": [0, 0, 5]}, "collider": {"geometry": {"shape": 0}, "physicsMaterial": 0})") +
          node(R"("name": "ghost", "translation": [5, 0.5, 0])",
               R"("motion": {}, "collider": {"geometry": {"shape": 0}, "collisionFilter": 1})") +
          node(R"("name": "odd")", R"("trigger": {"geometry": {"shape": 2}})"),
      R"("physicsMaterials": [{"dynamicFriction": 0.1, "staticFriction": 0.1, "frictionCombine": "minimum"}],
         "collisionFilters": [{"collisionSystems": ["ground"]}, {"notCollideWithSystems": ["ground"]}])");
  EXPECT_THAT(model.warnings, testing::ElementsAre(HasSubstr("odd: its shape")));
  World& world = model.physics.value().world;
  step(world, 60);
  EXPECT_NEAR(world.velocity(find_named(world, "puck")).x, 5 - 0.981, 0.01);
  EXPECT_NEAR(world.position(find_named(world, "ghost")).y, 0.5 - 9.81 / 2, 0.1);
}

TEST_F(ModelFiles, ADriveTurnsTheConnectedNodeAboutItsAxis) {
  for (const int axis : {0, 1, 2}) {
    const std::string locked = std::to_string((axis + 1) % 3) + ", " + std::to_string((axis + 2) % 3);
    ModelFile model =
        read_nodes(R"({"children": [1, 2]})" + node(R"("name": "wheel")", R"("motion": {}, )" + box) +
                       node(R"("name": "axle")", R"("joint": {"connectedNode": 1, "joint": 0})"),
                   R"("physicsJoints": [{"limits": [{"linearAxes": [0, 1, 2], "max": 0}, {"angularAxes": [)" + locked +
                       R"(], "min": 0, "max": 0}],
           "drives": [{"type": "angular", "mode": "acceleration", "velocityTarget": 2, "damping": 5, "axis": )" +
                       std::to_string(axis) + "}]}]");
    World& world = model.physics.value().world;
    EXPECT_EQ(world.get(find_named<JointId>(world, "axle")).type, JointType::Hinge);
    step(world, 60);
    EXPECT_NEAR(world.angular_velocity(find_named(world, "wheel"))[axis], 2, 1e-3);
  }
}

TEST_F(ModelFiles, ABrokenNodeIsNamed) {
  const auto refusal = [&](const std::string& nodes, const char* cause) {
    EXPECT_THAT([&] { read_nodes(nodes); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
  };
  const std::string root = R"({"children": [1]})";
  refusal(root + node(R"("name": "n")", R"("collider": {"geometry": {"shape": 7}})"), "n: shapes has no entry 7");
  refusal(root + node(R"("name": "n")", R"("motion": {"mass": "heavy"}, )" + box), "n: type must be number");
  refusal(root + node(R"("children": [0])", box), "its own ancestor");
}

TEST_F(ModelFiles, AnExportedSceneMovesAsBefore) {
  Scene scene = load_scene({"", R"({"mulli": 1, "world": {"gravity": [0, -4, 0], "rate": 120}, "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [99, 1, 99]}, "position": [0, -0.5, 0], "friction": 0.8},
    {"shape": {"type": "sphere"}, "position": [0, 1, 0], "velocity": [1, 0, 0], "restitution": 0.6, "rolling_resistance": 0.05},
    {"shape": {"type": "wedge"}, "position": [0, 0.55, 3], "velocity": [2, 0, 0], "friction": 0.1, "linear_damping": 0.3},
    {"shape": {"type": "compound", "parts": [{"shape": {"type": "capsule"}, "density": 50}, {"shape": {"type": "box"}, "position": [1, 0, 0]}]},
     "position": [0, 9, 6], "rotation": [0.6, 0, 0, 0.8], "angular_velocity": [1, 2, 0]},
    {"shape": {"type": "box"}, "position": [0, 0.5, -6], "groups": 4, "collides_with": 6},
    {"name": "a", "shape": {"type": "cylinder"}, "position": [11, 5, 0]}, {"name": "b", "shape": {"type": "box"}, "position": [13, 5, 0]},
    {"name": "c", "shape": {"type": "box"}, "position": [21, 5, 0]}, {"name": "d", "shape": {"type": "box"}, "position": [24, 5, 0]}],
    "joints": [{"type": "hinge", "a": "a", "anchor": [10, 5, 0], "axis": [0, 1, 0], "motor_speed": 0.5, "motor_force": 3000},
      {"type": "ball", "a": "b", "b": "a", "anchor": [12, 5, 0], "axis": [1, 0, 0], "cone": 0.4, "friction": 300},
      {"type": "slider", "a": "c", "anchor": [21, 5, 0], "limits": [-2, 1], "stiffness": 9000, "damping": 500, "rest": 0.1}],
    "links": [{"a": "c", "b": "d", "anchor_b": [0.2, 0, 0], "stiffness": 2000, "damping": 100}]})"});
  GlbExport file(scene);
  step(scene.world, 180);
  file.save(folder / "a.glb");
  ModelFile again = read_model_file(folder / "a.glb");
  EXPECT_THAT(file.warnings(), testing::IsEmpty());
  EXPECT_THAT(again.warnings, testing::IsEmpty());
  World& world = again.physics.value().world;
  step(world, 180);
  const std::vector<BodyId> before = scene.world.all<BodyId>();
  for (std::size_t i = 0; i < before.size(); ++i)
    EXPECT_LT(glm::distance(scene.world.position(before[i]), world.position(world.all<BodyId>().at(i))), 2e-3) << i;
}

TEST_F(ModelFiles, AnExportNamesWhatItLeavesOutAndHoldsTheRun) {
  Scene scene = load_scene(preset_source("welcome"));
  GlbExport file(scene);
  EXPECT_THAT(file.warnings(), testing::Contains(HasSubstr("cloths")));
  scene.world.step();
  file.add_frame(scene.world);
  file.save(folder / "a.glb");
  EXPECT_THAT(read_model_file(folder / "a.glb").warnings, testing::Contains(HasSubstr("its animation is left out")));
  const std::string bytes = folder.read("a.glb");
  expect_refusal("cut.glb", bytes.substr(0, bytes.size() / 2), "");
}

}  // namespace
}  // namespace mulli::app
