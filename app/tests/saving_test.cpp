#include "document/autosave.hpp"
#include "scene/temporary_folder.hpp"
#include "tests/support/editing.hpp"

namespace mulli::app {
namespace {

TEST_F(Editing, SavingKeepsTheOldFileOnceAndCanWriteTimeZero) {
  const TemporaryFolder folder;
  const std::string start = text();
  const auto file = folder.write("a.json", "precious");
  run(10);
  document.save(file, Document::SaveTime::Now, workspace.camera);
  EXPECT_EQ(write_scene(load_scene(read_scene_file(file))), text());
  EXPECT_EQ(write_scene(load_scene_start(read_scene_file(file))), start);
  document.save(file, Document::SaveTime::Start, workspace.camera);
  EXPECT_EQ(folder.read("a.json"), start);
  EXPECT_EQ(folder.read("a.json.bak"), "precious");
  edit(Remove{{named("ball")}});
  document.save(folder / "start.json", Document::SaveTime::Start, workspace.camera);
  EXPECT_EQ(document.file(), file);
  EXPECT_TRUE(document.modified());
}

TEST_F(Editing, AnEarlierBackupIsReplacedRatherThanWrittenInto) {
  const TemporaryFolder folder;
  std::filesystem::create_hard_link(folder.write("older.json", "older"), folder / "a.json.bak");
  document.save(folder.write("a.json", "old"), Document::SaveTime::Now, workspace.camera);
  EXPECT_EQ(folder.read("a.json.bak"), "old");
  EXPECT_EQ(folder.read("older.json"), "older");
  EXPECT_EQ(folder.names().size(), 3U);
}

TEST_F(Editing, ARunReopensAtItsMomentAndItsEditsReachItsStart) {
  const TemporaryFolder folder;
  document.interact(Spawn{BodyDef{.name = "shot", .position = {0, 9, 0}}});
  document.interact(Cut{{named<LinkId>("tie")}});
  run(30);
  document.save(folder / "a.json", Document::SaveTime::Now, {});
  Document reopened(load_run(read_scene_file(folder / "a.json")));
  const World& other = reopened.world();
  EXPECT_FALSE(reopened.modified());
  EXPECT_LT(glm::distance(other.position(find_named(other, "ball")), world().position(named("ball"))), 1e-6);
  EXPECT_TRUE(other.all<LinkId>().empty());
  reopened.edit(SetField{{find_named(other, "ball"), find_named(other, "shot")}, "friction", 0.9F});
  reopened.step();
  reopened.restart();
  EXPECT_EQ(other.position(find_named(other, "ball")).y, 4);
  EXPECT_EQ(other.get(find_named(other, "ball")).friction, 0.9F);
  EXPECT_EQ(other.all<LinkId>().size(), 1U);
  EXPECT_FALSE(thing_named(other, "shot"));
}

TEST_F(Editing, AChangeOnDiskIsReportedOnceAndOverrulingItKeepsABackup) {
  using enum FileWatch::Change;
  const TemporaryFolder folder;
  const auto save = [&] { document.save(folder / "a.json", Document::SaveTime::Now, {}); };
  save();
  folder.write("a.json", folder.read("a.json"));
  EXPECT_EQ(document.file_watch().poll(), None);
  folder.write("a.json", "theirs");
  EXPECT_EQ(document.file_watch().poll(), Edited);
  EXPECT_EQ(document.file_watch().poll(), None);
  EXPECT_TRUE(document.file_watch().is_edited());
  document.overrule_file();
  EXPECT_FALSE(document.file_watch().is_edited());
  save();
  EXPECT_EQ(folder.read("a.json.bak"), "theirs");
  std::filesystem::remove(folder / "a.json");
  EXPECT_EQ(document.file_watch().poll(), Removed);
}

TEST(Autosaves, AreWrittenAtMostEveryHalfMinuteAndOfferedOnlyWhenTheOwnerIsGone) {
  const TemporaryFolder folder;
  const UserFolders folders(folder / "user");
  Document document(load_scene({"scene", kScene}), folder / "mine.json");
  const auto name_in = [](const Autosave::RecoveryFile& recovery) {
    return load_scene(read_scene_file(recovery.copy)).info.name;
  };
  Autosave other(folders);
  for (const double second_edit_at : {29.0, 30.0}) {
    std::optional<Autosave> autosave(std::in_place, folders);
    document.edit(SetSceneField{"name", std::string("first")});
    autosave->update(document, {}, 0);
    autosave->finish();
    document.edit(SetSceneField{"name", std::string("second")});
    autosave->update(document, {}, second_edit_at);
    EXPECT_FALSE(other.find_recovery_file());
    autosave.reset();
    const Autosave::RecoveryFile recovery = other.find_recovery_file().value();
    EXPECT_EQ(name_in(recovery), second_edit_at < 30 ? "first" : "second");
    EXPECT_EQ(recovery.original, folder / "mine.json");
    recovery.discard();
  }
  other.update(document, {}, 0);
  document.save(document.file(), Document::SaveTime::Now, {});
  other.update(document, {}, 1);
  EXPECT_TRUE(std::filesystem::is_empty(folder / "user/recovery"));
}

TEST_F(Editing, ASceneThatHasGrownPastALimitKeepsItsFileAndItsAutosaveUntilItIsWithinItAgain) {
  const TemporaryFolder folder;
  const UserFolders folders(folder / "user");
  const EmitterDef burst{.cap = 20'000'000, .when = EmitterTrigger::Burst, .count = 20'000'000};
  const auto save = [&] { document.save(folder / "a.json", Document::SaveTime::Now, {}); };
  save();
  const std::string saved = folder.read("a.json");
  Autosave autosave(folders);
  edit(Create{"add", {burst, burst}});
  autosave.update(document, {}, 0);
  autosave.finish();
  edit(Create{"add", {burst}});
  autosave.update(document, {}, 30);
  EXPECT_THAT([&] { autosave.finish(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("could not be autosaved")));
  EXPECT_THROW(save(), Error);
  EXPECT_EQ(folder.read("a.json"), saved);
  EXPECT_EQ(load_scene({"", folder.read("a.json.refused"), {}, {"emitters[2].cap=1"}}).world.all<EmitterId>().size(),
            3U);
  EXPECT_TRUE(document.modified());
  const Scene kept = load_scene(read_scene_file(scene_files_in(folder / "user/recovery").at(0)));
  EXPECT_EQ(kept.world.all<EmitterId>().size(), 2U);
  document.undo();
  save();
  EXPECT_FALSE(document.modified());
  autosave.update(document, {}, 31);
  EXPECT_TRUE(std::filesystem::is_empty(folder / "user/recovery"));
}

TEST(UserFiles, MatchNamesInAnyCaseAndListTheLatestFirst) {
  const TemporaryFolder folder;
  const auto summer = folder.write("Été.json", "");
  const auto other = folder.write("\xff.json", "");
  EXPECT_EQ(file_named_like(folder / "éTÉ.JSON"), summer);
  EXPECT_EQ(file_named_like(folder / "ete.json"), std::nullopt);
  const UserFolders folders(folder / "user");
  for (const auto& file : {summer, other, folder / "gone.json", summer}) add_recent_file(folders, file);
  EXPECT_THAT(recent_files(folders), testing::ElementsAre(summer, other));
  std::filesystem::create_hard_link(folder / "user/recent", folder / "before");
  add_recent_file(folders, other);
  EXPECT_THAT(folder.read("before"), testing::StartsWith(summer));  // it was replaced, not written in place
  EXPECT_NO_THROW(add_recent_file(UserFolders(summer), other));
}

}  // namespace
}  // namespace mulli::app
