#include "scene/scene_files.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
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

class PosixFiles : public SceneFiles {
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
};

TEST_F(PosixFiles, SaveReplacesTheFileAndKeepsItsLinkModeAndOwner) {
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

TEST_F(PosixFiles, ALinkToAFileThatIsYetToBeMadeStaysALink) {
  fs::create_symlink("new.json", folder / "link.json");
  save_scene({}, folder / "link.json");
  EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
  EXPECT_EQ(folder.read("new.json"), write_scene({}));
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "loop"); }), HasSubstr("symbolic links"));
}

TEST_F(PosixFiles, AnOpenFileThatIsNamedByItsNumberIsWrittenToAndNotReplaced) {
  const int number = ::open(file.c_str(), O_RDWR | O_CLOEXEC);
  const std::string name = "/dev/fd/" + std::to_string(number);
  fs::remove(file);
  save_scene(scene, name);
  save_scene({}, name);
  EXPECT_EQ(read_scene_file(name).text, write_scene({}));
  ::close(number);
  EXPECT_EQ(folder.names(), Names{});
}

TEST_F(PosixFiles, AFullDeviceIsReported) {
  EXPECT_EQ(error_from([&] { save_scene({}, "/dev/full"); }), "/dev/full: cannot save: No space left on device");
}

// A sync leaves no trace, but opening the folder for it does.
TEST_F(PosixFiles, TheFolderIsOpenedForSyncingAfterTheRename) {
  const int watch = ::inotify_init1(IN_NONBLOCK);
  ::inotify_add_watch(watch, (folder / "").c_str(), IN_MOVED_TO | IN_OPEN);
  save_scene({}, file);
  alignas(inotify_event) std::array<char, 4096> bytes{};
  std::vector<std::uint32_t> events;
  for (ssize_t at = 0, end = ::read(watch, bytes.data(), bytes.size()); at < end;) {
    const auto* event = reinterpret_cast<const inotify_event*>(&bytes.at(at));
    events.push_back(event->mask);
    at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
  }
  ::close(watch);
  EXPECT_THAT(events, testing::ElementsAre(IN_OPEN, IN_MOVED_TO, IN_OPEN | IN_ISDIR));
}

TEST_F(PosixFiles, AFullDiskIsReportedAndTheOldFileIsWhole) {
  EXPECT_EXIT(save_with_size_limit(SIG_IGN), ExitedWithCode(0), "json: cannot save: File too large");
  EXPECT_EQ(read_scene_file(file).text, "old");
  EXPECT_EQ(folder.names(), Names{file.filename()});
}

TEST_F(PosixFiles, AKillInMidSaveLeavesTheOldFileWhole) {
  EXPECT_EXIT(save_with_size_limit(SIG_DFL), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(PosixFiles, AReadOnlyFolderOrFileIsReportedAndTheOldFileIsWhole) {
  fs::permissions(file, fs::perms(0666));
  fs::permissions(folder / "", fs::perms(0555));
  EXPECT_EXIT(save_as_a_user(), ExitedWithCode(0), "json: cannot save, as its folder is read-only");
  fs::permissions(file, fs::perms(0444));
  fs::permissions(folder / "", fs::perms(0777));
  EXPECT_EXIT(save_as_a_user(), ExitedWithCode(0), "json: cannot save: Permission denied");
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(PosixFiles, WhatIsNotAFileIsRefusedWithoutWaiting) {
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

TEST_F(PosixFiles, ASceneMayComeThroughAPipe) {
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
