#include "scenes.hpp"
#include "temporary_folder.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace mulli {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::ExitedWithCode;
using testing::HasSubstr;
using Names = std::set<std::string>;

constexpr uid_t kNobody = 65534;
constexpr const char* kTetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

class SceneFiles : public testing::Test {
 protected:
  /// Saves, prints the error message and exits. It runs in the child process of a death test.
  [[noreturn]] void save_and_exit() const {
    std::fputs(error_from([&] { save_scene(scene, file); }).c_str(), stderr);
    std::_Exit(0);
  }

  /// Drops root's privileges before saving, because root ignores file permissions.
  [[noreturn]] void save_as_a_user() const {
    if (::geteuid() == 0 && ::setuid(kNobody) != 0) std::_Exit(1);
    save_and_exit();
  }

  /// Saves with a file size limit of 4 KiB, to imitate a full disk. The system then sends SIGXFSZ, which kills the
  /// process unless it is ignored.
  [[noreturn]] void save_with_size_limit(void (*on_signal)(int)) const {
    constexpr rlimit kSizeLimit{4096, 4096};
    constexpr rlimit kNoCore{0, 0};
    ::setrlimit(RLIMIT_FSIZE, &kSizeLimit);
    ::setrlimit(RLIMIT_CORE, &kNoCore);
    std::signal(SIGXFSZ, on_signal);
    save_and_exit();
  }

  fs::path scene_naming(const std::string& obj) const {
    return folder.write("a.json", R"({"mulli": 1, "bodies": [{"shape": {"type": "hull", "file": ")" + obj + "\"}}]}");
  }

  TemporaryFolder folder;
  fs::path file = folder.write("scène 공.json", "old");
  Scene scene = load_scene(version_1_files()[0]);
};

TEST_F(SceneFiles, SaveReplacesTheFileAndKeepsItsLinkModeAndOwner) {
  constexpr fs::perms kMode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  const uid_t owner = ::geteuid() == 0 ? kNobody : ::geteuid();
  ASSERT_EQ(::chown(file.c_str(), owner, -1), 0);
  fs::permissions(file, kMode);
  fs::create_symlink(file.filename(), folder / "link.json");
  save_scene(scene, folder / "link.json");
  EXPECT_EQ(read_scene_file(file).text, write_scene(scene));
  EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
  EXPECT_EQ(fs::status(file).permissions(), kMode);
  struct stat status {};
  ASSERT_EQ(::stat(file.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, owner);
  EXPECT_EQ(folder.names(), (Names{"link.json", file.filename()}));
}

TEST_F(SceneFiles, ALinkToAFileThatIsYetToBeMadeStaysALink) {
  fs::create_symlink("new.json", folder / "link.json");
  save_scene({}, folder / "link.json");
  EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
  EXPECT_EQ(folder.read("new.json"), write_scene({}));
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "loop"); }), HasSubstr("symbolic links"));
}

TEST_F(SceneFiles, AnOpenFileThatIsNamedByItsNumberIsWrittenToAndNotReplaced) {
  const int number = ::open(file.c_str(), O_RDWR | O_CLOEXEC);
  const std::string name = "/dev/fd/" + std::to_string(number);
  fs::remove(file);
  save_scene(scene, name);
  save_scene({}, name);
  EXPECT_EQ(read_scene_file(name).text, write_scene({}));
  ::close(number);
  EXPECT_EQ(folder.names(), Names{});
}

TEST_F(SceneFiles, AFailedSaveSaysWhyAndLeavesNothingBehind) {
  fs::create_directory(folder / "taken");
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "taken"); }), EndsWith("taken: cannot save: Is a directory"));
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "absent/a.json"); }), HasSubstr("No such file"));
  EXPECT_EQ(error_from([&] { save_scene({}, "/dev/full"); }), "/dev/full: cannot save: No space left on device");
  EXPECT_EQ(folder.names(), (Names{"taken", file.filename()}));
}

TEST_F(SceneFiles, AFullDiskIsReportedAndTheOldFileIsWhole) {
  EXPECT_EXIT(save_with_size_limit(SIG_IGN), ExitedWithCode(0), "json: cannot save: File too large");
  EXPECT_EQ(read_scene_file(file).text, "old");
  EXPECT_EQ(folder.names(), Names{file.filename()});
}

TEST_F(SceneFiles, AKillInMidSaveLeavesTheOldFileWhole) {
  EXPECT_EXIT(save_with_size_limit(SIG_DFL), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(SceneFiles, AReadOnlyFolderOrFileIsReportedAndTheOldFileIsWhole) {
  fs::permissions(file, fs::perms(0666));
  fs::permissions(folder / "", fs::perms(0555));
  EXPECT_EXIT(save_as_a_user(), ExitedWithCode(0), "json: cannot save, as its folder is read-only");
  fs::permissions(file, fs::perms(0444));
  fs::permissions(folder / "", fs::perms(0777));
  EXPECT_EXIT(save_as_a_user(), ExitedWithCode(0), "json: cannot save: Permission denied");
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(SceneFiles, WhatCouldNotBeOpenedAgainDoesNotReplaceAFile) {
  for (int i = 0; i < 10'000; ++i) scene.world.add(ForceFieldDef{});
  EXPECT_THAT(error_from([&] { save_scene(scene, file); }), HasSubstr("fields: this passes the limit of 10,000"));
  Scene bursts;
  for (int i = 0; i < 3; ++i)
    bursts.world.add(EmitterDef{.cap = 20'000'000, .when = EmitterTrigger::Burst, .count = 20'000'000});
  EXPECT_THAT(error_from([&] { save_scene(bursts, file); }),
              HasSubstr("opened again: emitters[2]: this passes the limit of 50,000,000 effect particles"));
  EXPECT_THAT(error_from([&] { save_scene({{.controls = {{}}}}, file); }), HasSubstr("controls[0]: a key needs"));
  EXPECT_THAT(error_from([&] { save_scene({{.daylight = 5}}, file); }), HasSubstr("daylight: must be from 0 to 1"));
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(SceneFiles, ControlCharactersAreEscapedAndComeBack) {
  const std::string name = "\"\\\n\x1b\x7f\u009bé";
  save_scene({{.name = name}}, file);
  EXPECT_THAT(read_scene_file(file).text, HasSubstr(R"("\"\\\n\u001b\u007f\u009bé")"));
  EXPECT_EQ(load_scene(read_scene_file(file)).info.name, name);
  EXPECT_THAT(error_of({"a", R"({"mulli": 1, "\u009b": 0})"}), HasSubstr(R"(a:1: \u009b: unknown key)"));
}

TEST_F(SceneFiles, ASavedSceneNoLongerNeedsItsObjFile) {
  fs::create_directory(folder / "my modèls");
  folder.write("my modèls/돌.obj", kTetrahedron);
  const TemporaryFolder elsewhere;
  save_scene(load_scene(read_scene_file(scene_naming(R"(my modèls\\돌.obj)"))), elsewhere / "b.json");
  fs::remove_all(folder / "my modèls");
  const Scene reopened = load_scene(read_scene_file(elsewhere / "b.json"));
  EXPECT_NEAR(reopened.world.mass(reopened.world.all<BodyId>().at(0)), 1000.0 / 6, 0.01);
}

TEST_F(SceneFiles, WhatIsNotAFileIsRefusedWithoutWaiting) {
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const auto error_naming = [&](const std::string& obj) { return error_of(read_scene_file(scene_naming(obj))); };
  EXPECT_THAT(error_naming("pipe"), EndsWith("this is a pipe, not a file"));
  EXPECT_THAT(error_naming("."), EndsWith("this is a directory, not a file"));
  EXPECT_THAT(error_naming("/dev/zero"), EndsWith("this is a device or a socket, not a file"));
  EXPECT_THAT(error_naming("absent.obj"), HasSubstr("No such file"));
  EXPECT_THAT(error_naming(R"(models\rock.obj)"), HasSubstr("put / between folders"));
  EXPECT_THAT(error_from([] { read_scene_file("/dev/zero"); }), HasSubstr("a device"));
  EXPECT_THAT(error_of(read_scene_file(folder / "pipe")), EndsWith("the file is empty"));
}

TEST_F(SceneFiles, ASceneMayComeThroughAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const std::string text = write_scene(scene);
  const std::jthread writer([&] {
    EXPECT_EQ(::write(ends[1], text.data(), text.size()), std::ssize(text));
    ::close(ends[1]);
  });
  EXPECT_TRUE(read_scene_file("/dev/fd/" + std::to_string(ends[0])).text == text);
  ::close(ends[0]);
}

}  // namespace
}  // namespace mulli
