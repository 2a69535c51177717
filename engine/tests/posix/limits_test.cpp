#include "scene/limit_scenes.hpp"
#include "scene/load.hpp"
#include "scene/save.hpp"
#include "scene/temporary_folder.hpp"

#include <sys/resource.h>

namespace mulli {
namespace {

using scene::Limits;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Limits, ARefusedTextIsNamedWithItsLineAndNeverReachesTheFileThroughALink) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.write("a.json", "old");
  const std::filesystem::path kept = folder / "a.json.refused";
  const Scene scene = load_scene(scene_with(R"("matter": [{}])"));
  const Limits limits{.grains = 1};
  const auto refusal = [&] { return error_from([&] { scene::save_within(scene, file, limits); }); };
  const std::string message = refusal();
  const std::string note = ". Its text is kept in " + kept.string() + ", where that is on line ";
  ASSERT_THAT(message, HasSubstr(note));
  EXPECT_THAT(error_from([&] { scene::load_within(read_scene_file(kept), limits); }),
              StartsWith(kept.string() + ":" + message.substr(message.rfind(' ') + 1) + ": matter[0]"));

  std::filesystem::remove(kept);
  std::filesystem::create_symlink(file, kept);
  EXPECT_THAT(refusal(), HasSubstr("is in the way"));
  std::filesystem::remove(kept);
  std::filesystem::rename(file, kept);
  std::filesystem::create_symlink(kept, file);
  EXPECT_THAT(refusal(), HasSubstr("is in the way"));
  EXPECT_EQ(folder.read("a.json"), "old");
}

/// Runs a call with only a little more memory than the process has now, and exits with its error.
template <class Call>
[[noreturn]] void exit_with_error_in_little_memory(const Call& call) {
#ifdef __SANITIZE_ADDRESS__
  constexpr rlim_t kAllowed = 600 << 20;  // bytes; AddressSanitizer quarantines freed memory
#else
  constexpr rlim_t kAllowed = 96 << 20;  // bytes
#endif
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * ::getpagesize() + kAllowed, RLIM_INFINITY};
  ::setrlimit(RLIMIT_AS, &limit);
  std::fputs(error_from(call).c_str(), stderr);
  std::_Exit(0);
}

TEST(Limits, AScenePastThemIsRefusedBeforeAnythingIsBuilt) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {list_of("particles", "{}", 2'000'001), "2,000,000 entries"},
      {list_of("cloths", R"({"resolution": [1024, 1024]})", 4), "4,000,000 points of cloth"},
      {kHead + list_of("hair", R"({"body": "head", "strands": 200000, "resolution": 32})", 2),
       "8,000,000 points of hair"},
      {list_of("matter", R"({"type": "liquid", "size": [5, 5, 5], "cap": 1000000})", 5), "4,000,000 grains"},
      {list_of("emitters", R"({"when": "burst", "count": 2e7, "cap": 2e7})", 3), "50,000,000 effect particles"},
      {list_of("aggregates", R"({"type": "web", "count": 300})", 45), "2,000,000 links"},
      {R"("name": )" + std::string(100000, '['), "32 nested brackets"},
      {R"("aggregates": [{"type": "rope", "count": 1000, "name": ")" + std::string(1000000, 'n') + "\"}]",
       "1000 bytes"},
  };
  for (const auto& one : cases) {
    EXPECT_EXIT(exit_with_error_in_little_memory([&] { load_scene(scene_with(one.first)); }),
                testing::ExitedWithCode(0), one.second);
  }
}

TEST(Limits, AFileThatIsTooLargeIsNotRead) {
  const TemporaryFolder folder;
  std::filesystem::resize_file(folder.write("a.obj", ""), scene::kLargestFile + 1);
  folder.write("a.json", scene_with(kHead).text);
  for (const char* name : {"a.obj", "a.json"}) {
    EXPECT_EXIT(exit_with_error_in_little_memory([&] { load_scene(read_scene_file(folder / name)); }),
                testing::ExitedWithCode(0), "a.obj: this passes the limit of 256 MiB");
  }
}

}  // namespace
}  // namespace mulli
