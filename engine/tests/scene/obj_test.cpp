#include "scenes.hpp"
#include "support/worlds.hpp"

#include <fmt/core.h>

namespace mulli::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

SceneSource with_obj(const std::string& type, const std::string& obj) {
  return {"a.json",
          R"({"mulli": 1, "bodies": [{"type": "static", "shape": {"type": ")" + type + R"(", "file": "a.obj"}}]})",
          [obj](const std::string& file) { return file == "a.obj" ? obj : throw Error("no such file"); }};
}

Mesh mesh_of(const std::string& obj) { return std::get<Mesh>(first<BodyId>(load_scene(with_obj("mesh", obj))).shape); }

constexpr const char* kVertices = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1.5 0\n";

TEST(SceneObj, GivesAMeshOrAHull) {
  const std::string obj = kVertices + std::string("f 1 2 3 4\nf -1 -4 -5\n");
  const Mesh mesh = mesh_of(obj);
  EXPECT_EQ(mesh.vertices.back(), vec3(0, 1.5F, 0));
  EXPECT_EQ(mesh.triangles, (std::vector<glm::uvec3>{{0, 1, 3}, {1, 2, 3}, {4, 1, 0}}));
  EXPECT_EQ(std::get<Hull>(first<BodyId>(load_scene(with_obj("hull", obj))).shape).points, mesh.vertices);
}

TEST(SceneObj, TakesFilesAsExportersWriteThem) {
  const std::string vertices = kVertices;
  const std::string faces = "f 1 2 3 4\nf 5 2 1";
  std::string utf16 = "\xFF\xFE";
  for (const char c : vertices + faces) utf16.append({c, '\0'});
  for (const std::string& obj : {
           "# Blender\nmtllib absent.mtl\no Cube\n" + vertices +
               "vn 0 1 0\nvt 0.5 0.5\ns off\nusemtl a\nf 1/1/1 2/1/1 3/1/1 4/1/1\ng b\nf 5//1 2//1 1/1\nl 1 2\n",
           std::string("\xEF\xBB\xBFv 0 0 0 0.5 0.5 0.5\r\nv +1. -0 0 1\r\n\tv\t1e0  0 1.0E+00 # c:\\\r\n"
                       "v 0 0 \\\r\n 1\r\nf -4 -3\\\r\n-2 -1 \r\n\r\nv 1e-60 1.5 .0\r\nf -1 2 1\r\n"),
           std::string("v 0 0 0\rv 1 0 0\rv 1 0 1\rv 0 0 1\rv 0 1.5 0\rf 1 2 3 4\rf 5 2 1\r"),
           std::string(faces).append("\nf 1 2\nf\n").append(vertices),
           utf16,
       }) {
    EXPECT_TRUE(mesh_of(obj) == mesh_of(vertices + faces)) << obj;
  }
}

// tinyobjloader has its own routine for numbers, which must agree with the standard library's.
TEST(SceneObj, NumbersAreReadToTheNearestFloat) {
  TestRng rng(1);
  std::string obj = kVertices + std::string("f 1 2 3\n");
  std::vector<vec3> expected;
  for (int i = 0; i < 20000; ++i) {
    const double number = double{rng.log_between(1e-9F, 1e6F)} * rng.between(-1, 1);
    const std::array words{fmt::format("{}", number), fmt::format("{:.6f}", number), fmt::format("{:.8E}", number)};
    obj += fmt::format("v {} {} {}\n", words[0], words[1], words[2]);
    expected.emplace_back(std::stod(words[0]), std::stod(words[1]), std::stod(words[2]));
  }
  const Mesh mesh = mesh_of(obj);
  EXPECT_TRUE(std::vector(mesh.vertices.begin() + 5, mesh.vertices.end()) == expected);
}

TEST(SceneObj, FacesWithNoAreaDoNoHarm) {
  Scene scene = load_scene(with_obj("mesh", kVertices + std::string("f 1 1 1\nf 1 2 2 1 1 2\nf 1 2 3 3 4 1\n")));
  const BodyId ball = scene.world.add(BodyDef{.shape = Sphere{0.1F}, .position = {0.4, 0.3, 0.5}});
  run(scene.world, 1);
  EXPECT_NEAR(scene.world.position(ball).y, 0.1, 0.01);
}

// The face is a star with random rays, in a random plane. Its triangles must all face the same way as it does, and
// their areas must add up to its area.
TEST(SceneObj, ConcaveFacesAreCoveredExactly) {
  for_seeds(200, [](TestRng& rng) {
    const int corners = rng.integer(0, 9) == 0 ? rng.integer(256, 600) : rng.integer(4, 12);
    const quat turn = rng.rotation();
    std::vector<vec3> star;
    std::string obj;
    std::string face = "f";
    for (int i = 0; i < corners; ++i) {
      const float angle = 2 * kPi * (static_cast<float>(i) + rng.between(0, 0.9F)) / static_cast<float>(corners);
      const vec3 v = star.emplace_back(turn * vec3(std::cos(angle), std::sin(angle), 0) * rng.between(0.1F, 1));
      obj += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
      face += fmt::format(" {}", i + 1);
    }
    const vec3 normal = turn * vec3(0, 0, 1);
    double uncovered = 0;
    for (int i = 0; i < corners; ++i) uncovered += glm::dot(normal, glm::cross(star[i], star[(i + 1) % corners]));
    const Mesh mesh = mesh_of(obj + face);
    EXPECT_EQ(std::ssize(mesh.triangles), corners - 2);
    for (const glm::uvec3& t : mesh.triangles) {
      const float area = glm::dot(normal, glm::cross(star[t.y] - star[t.x], star[t.z] - star[t.x]));
      EXPECT_GT(area, -1e-6);
      uncovered -= area;
    }
    EXPECT_NEAR(uncovered, 0, 1e-4);
  });
}

TEST(SceneObj, ErrorsNameTheFileTheLineAndTheCause) {
  EXPECT_EQ(error_of(with_obj("mesh", kVertices + std::string("f 1 2 \\\n3 9\n"))),
            R"(a.json:1: bodies[0].shape.file: cannot use "a.obj": line 7: a face uses vertex 9 of 5)");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"f 0 1 2", "a face uses vertex 0, but they count from 1"},
      {"f 1 2 -6", "a face uses vertex -6 of 5"},
      {"f 1 2 4294967297", "a face uses vertex 4294967297 of 5"},
      {"f 1 2 3.5", R"(expected the number of a vertex, found "3.5")"},
      {"v 0 nan 0", R"(expected a finite number, found "nan")"},
      {"v 0 1e39 0", R"(expected a finite number, found "1e39")"},
      {"v 0,5 1,5 2", R"(expected a finite number, found "0,5"; decimals take a point)"},
      {"v 1 2", "a vertex needs 3 numbers, but this has 2"},
      {"v1 2 3", R"(expected a plain space after the "v" of "v1")"},
  };
  for (const auto& [line, cause] : cases)
    EXPECT_THAT(error_of(with_obj("mesh", kVertices + line)), EndsWith("line 6: " + cause));
  EXPECT_THAT(error_of(with_obj("hull", "solid cube\nfacet normal 0 0 1\nvertex 0 0 0\n")), HasSubstr("no vertices"));
  EXPECT_THAT(error_of(with_obj("mesh", kVertices)), HasSubstr("must hold a triangle"));
}

TEST(SceneObj, AHullThatIsFlatEmptyOrOutOfScaleIsRefused) {
  EXPECT_THAT(error_of(with_obj("hull", "")), HasSubstr("no vertices"));
  EXPECT_THAT(error_of(with_obj("hull", "v 0 0 0\nv 1 0 0\n")), HasSubstr("at least 4 points"));
  EXPECT_THAT(error_of(with_obj("hull", "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n")), HasSubstr("the hull is flat"));
  EXPECT_THAT(error_of(with_obj("hull", "v 0 0 0\nv 1e-20 0 0\nv 0 1e-20 0\nv 0 0 1e-20\n")), HasSubstr("must span"));
  EXPECT_THAT(error_of(with_obj("hull", "v 0 0 0\nv 1e20 0 0\nv 0 1e20 0\nv 0 0 1e20\n")), HasSubstr("within 1e+07"));
}

// Each mesh would take quadratic time or memory if every triangle kept track of all its neighbours.
TEST(SceneObj, AFanOfManyTrianglesOrOneTriangleManyTimesStillBearsABall) {
  constexpr unsigned kCount = 20000;
  Mesh fan{{vec3(0)}};
  for (unsigned i = 0; i < kCount; ++i) {
    const float angle = 2 * kPi * static_cast<float>(i) / kCount;
    fan.vertices.emplace_back(10 * std::cos(angle), 0, 10 * std::sin(angle));
    fan.triangles.emplace_back(0, 1 + i, 1 + (i + 1) % kCount);
  }
  World world = make_world();
  world.add(BodyDef{.type = BodyType::Static, .shape = fan});
  world.add(BodyDef{.type = BodyType::Static,
                    .shape = Mesh{{{20, 0, 0}, {21, 0, 0}, {20, 0, 1}}, std::vector(kCount, glm::uvec3(0, 1, 2))}});
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.05F}, .position = {9, 0.06, 0}});
  run(world, 0.3F);
  EXPECT_NEAR(world.position(ball).y, 0.05, 0.005);
}

}  // namespace
}  // namespace mulli::test
