#include "scene/scenes.hpp"
#include "scene/temporary_folder.hpp"

#include <clocale>
#include <locale>

namespace mulli {
namespace {

TEST(SceneReading, IsTheSameInALocaleWithDecimalCommas) {
  // The top of the hull is flat only to within rounding, so its mass shows the tolerance that Qhull has read.
  const SceneSource source{
      "a.json",
      R"({"mulli": 1, "bodies": [{"shape": {"type": "hull", "file": "a.obj"}, "position": [1234.5, 0.25, 1e-3],
                    "angular_velocity": [1, 2, 3]}]})",
      [](const std::string&) { return "v 0 -1.5 0\nv 0.5 0 0\nv 0 0.0001 0.5\nv -0.5 0 0\nv 0 0 -0.5\n"; },
      {"world.gravity.y=-1.5"}};
  const auto outcome = [&] {
    Scene scene = load_scene(source);
    scene.world.step();
    return write_scene(scene) + error_of({"a.json", R"({"mulli": 1, "particles": [{"restitution": 1234.5}]})"});
  };
  const std::string expected = outcome();
  const TemporaryFolder folder;
  const std::string command = "localedef -i de_DE -f ISO-8859-1 '" + (folder / "de_DE").string() + "'";
  ASSERT_EQ(std::system(command.c_str()), 0) << "it needs the package locales";  // NOLINT(bugprone-command-processor)
  ::setenv("LOCPATH", (folder / "").c_str(), 1);
  std::locale::global(std::locale("de_DE"));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const std::string found = error_from([&] { throw Error(outcome()); });
  std::locale::global(std::locale::classic());
  ::unsetenv("LOCPATH");
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace mulli
