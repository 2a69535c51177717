// The challenges are played through the edits that a player may make. Their solutions are in challenge_solutions.json.
#include "assets/presets.hpp"
#include "document/document.hpp"
#include "document/edit/challenge.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transform.hpp"
#include "support/errors.hpp"
#include "tests/support/names.hpp"
#include "tools/support/link_building.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace mulli::app {
namespace {

using Solution = nlohmann::json;

std::vector<std::string> challenge_names() {
  std::vector<std::string> names = preset_names();
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("challenge-"); });
  return names;
}

glm::dvec3 point_in(const Solution& list) {
  return {list.at(0).get<double>(), list.at(1).get<double>(), list.at(2).get<double>()};
}

AddScene part_at(const Document& document, const std::string& name, const glm::dvec3& offset) {
  const std::vector<PartDef>& parts = document.info().parts;
  return {{name, std::ranges::find(parts, name, &PartDef::name)->text}, offset};
}

Outcome play(Document& document, const Solution& solution) {
  const World& world = document.world();
  for (const Solution& part : solution.value("parts", Solution::array()))
    document.edit(part_at(document, part.at("part"), point_in(part.at("at"))));
  for (const Solution& cable : solution.value("cables", Solution::array())) {
    const LinkDef link =
        link_between(world, LinkType::Cable, find_named(world, cable.at("a")), point_in(cable.at("from")),
                     find_named(world, cable.at("b")), point_in(cable.at("to")));
    document.edit(Create{"", {link}});
  }
  const Solution sliders = solution.value("sliders", Solution::object());
  for (const auto& slider : sliders.items()) document.edit(SetVariable{slider.key(), slider.value()});
  const Solution holds = solution.value("keys", Solution::array());
  while (document.rules().state().outcome == Outcome::None && world.time() < 60) {
    KeySet keys;
    for (const Solution& hold : holds) {
      if (world.time() >= hold.at("from") && world.time() < hold.at("to"))
        keys.set(static_cast<std::size_t>(control_key_named(hold.at("key").get<std::string>())));
    }
    if (keys != document.timeline().simulation().runtime().keys()) document.interact(keys);
    document.step();
    EXPECT_THAT(document.rule_events().warnings, testing::IsEmpty());
  }
  return document.rules().state().outcome;
}

class EachChallenge : public testing::TestWithParam<std::string> {
 protected:
  Document document{load_scene(preset_source(GetParam()))};
};

TEST_P(EachChallenge, IsWonByItsSolution) {
  ASSERT_TRUE(is_locked(document.info()));
  const Solution solutions = Solution::parse(std::ifstream(MULLI_SOURCE_DIR "/app/tests/challenge_solutions.json"));
  EXPECT_EQ(play(document, solutions.at(GetParam())), Outcome::Won) << document.rules().state().message;
}

TEST_P(EachChallenge, IsLostByDoingNothing) { EXPECT_EQ(play(document, Solution::object()), Outcome::Lost); }

INSTANTIATE_TEST_SUITE_P(Challenges, EachChallenge, testing::ValuesIn(challenge_names()), name_after_preset);

TEST(Challenges, ThereAreTwelve) { EXPECT_EQ(challenge_names().size(), 12U); }

TEST(Challenges, ALockAllowsOnlyPlacingWhatIsInTheBoxBeforeTheRun) {
  using testing::HasSubstr;
  Document document(load_scene(preset_source("challenge-01-first-ramp")));
  const World& world = document.world();
  const auto refusal = [&](const Edit& edit) { return error_from([&] { document.edit(edit); }); };
  const BodyId ball = find_named(world, "ball");
  EXPECT_THAT(refusal(SetPositions{{ball}, {{1, 1, 0}}}), HasSubstr(R"("ball" is locked)"));
  EXPECT_THAT(refusal(Remove{{ball}}), HasSubstr("locked"));
  EXPECT_THAT(refusal(SetSceneField{"gravity", glm::vec3(0)}), HasSubstr("locked"));
  EXPECT_THAT(refusal(rules_edit(document.info(), "edit")), HasSubstr("locked"));
  EXPECT_THAT(refusal(AddScene{part_source("box")}), HasSubstr("only what is in its box"));
  EXPECT_THAT(refusal(Create{"", {JointDef{.a = ball}}}), HasSubstr("only what is in its box"));
  EXPECT_THROW(document.interact(Grab{ball, {0, 0, 0}}), Error);

  const Thing ramp = document.edit(part_at(document, "ramp", {0, 3, 0})).at(0);
  EXPECT_THAT(refusal(part_at(document, "ramp", {0, 5, 0})), HasSubstr("no ramp left"));
  EXPECT_THAT(refusal(transformed(world, {ramp}, {.scale = glm::vec3(2)}, "size")), HasSubstr("not changed"));
  EXPECT_EQ(refusal(transformed(world, {ramp}, {.translation = {1, 0, 0}}, "move")), "no error");
  document.step();
  EXPECT_THAT(refusal(Remove{{ramp}}), HasSubstr("before the run"));

  Document reopened(load_scene({"saved", write_scene(build_scene(*document.timeline().latest_initial_state()))}));
  const AllowanceDef entry = reopened.info().challenge.value().box.at(0);
  EXPECT_EQ(left_in_box(reopened.scene(), entry), 0);
  reopened.edit(Remove{{find_named(reopened.world(), "ramp")}});
  EXPECT_EQ(left_in_box(reopened.scene(), entry), 1);
}

}  // namespace
}  // namespace mulli::app
