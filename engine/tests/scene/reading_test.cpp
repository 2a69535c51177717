#include "scenes.hpp"

namespace mulli {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Returns the error for a scene with these JSON members, which start on line 2.
std::string error_in(const std::string& members) { return error_of({"a.json", "{\"mulli\": 1,\n" + members + "}"}); }

std::string body_error(const std::string& members) {
  return error_in(R"("bodies": [{"shape": {"type": "box"}, )" + members + "}]");
}

TEST(SceneReading, GivesEachValueToItsField) {
  const Scene scene = load(R"({"mulli": 1, "name": "N", "description": "D",
    "world": {"gravity": [1, 2, 3], "rate": 120, "broad_phase": "grid", "contacts": "coherent", "sleep": false},
    "camera": {"eye": [0, 1, 2], "target": [3, 4, 5]},
    "bodies": [{"name": "b", "type": "kinematic", "shape": {"type": "capsule", "radius": 0.1, "length": 2},
                "position": [1000.000001, 0, 0], "rotation": [0, 1, 0, 0], "color": "#ff0000"}],
    "particles": [{"name": "p", "position": [1000, 2, 0], "pinned": true}],
    "links": [{"type": "cable", "a": "p", "b": "b", "length": 3}],
    "emitters": [{"speed": [1, 2], "life": 3}]})");
  EXPECT_EQ(scene.info.name, "N");
  EXPECT_EQ(scene.info.description, "D");
  EXPECT_EQ(scene.info.camera.value().target, glm::dvec3(3, 4, 5));
  EXPECT_EQ(scene.world.settings().gravity, glm::vec3(1, 2, 3));
  EXPECT_EQ(scene.world.settings().broad_phase, BroadPhaseType::Grid);
  EXPECT_EQ(scene.world.settings().contacts, ContactMode::Coherent);
  const BodyDef body = first<BodyId>(scene);
  EXPECT_EQ(body.type, BodyType::Kinematic);
  EXPECT_EQ(body.shape, Shape(Capsule{0.1F, 2}));
  EXPECT_EQ(body.position.x, 1000.000001);
  EXPECT_EQ(body.rotation, glm::quat(0, 0, 1, 0));
  EXPECT_EQ(body.color, Color(1, 0, 0));
  EXPECT_EQ(first<LinkId>(scene).a, LinkEnd(scene.world.all<ParticleId>()[0]));
  EXPECT_EQ(first<LinkId>(scene).b, LinkEnd(scene.world.all<BodyId>()[0]));
  EXPECT_EQ(first<EmitterId>(scene).speed, (Range{1, 2}));
  EXPECT_EQ(first<EmitterId>(scene).life, (Range{3, 3}));
}

TEST(SceneReading, TextOutsideTheBracketsIsNamedAsTheCause) {
  for (const char* text : {"```json\n{\"mulli\": 1}\n```", "{\"mulli\": 1} Regards", "# A model\nv 0 0 0\n"})
    EXPECT_EQ(error_of({"a.json", text}), "a.json:1: this is not JSON: there is text outside the brackets { }");
}

TEST(SceneReading, TakesFilesAsPeopleAndEditorsWriteThem) {
  const std::string plain = R"({"mulli": 1, "name": "a // b,]", "particles": [{"position": [1, 20, 3]}]})";
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16.append({c, '\0'});
  for (const std::string& text : {
           "\xEF\xBB\xBF" + plain,
           utf16,
           utf16.substr(2),
           plain + '\0',
           R"({"$schema": "mulli.schema.json", )" + plain.substr(1),
           "// old line ends\r" + plain + "\r// end",
           std::string("{\"mulli\": 1, // \"note\r\n\"name\": \"a // b,]\", /* x,] */\r\n"
                       R"("particles": [{"position": [1, 20, 3,], /* last */ },],})"),
           std::string(R"({"particles": [{"Position": [1.0, 2e1, 3]}], "NAME": "a // b,]", "mulli": 1.0})"),
       }) {
    EXPECT_EQ(write_scene(load(text)), write_scene(load(plain))) << text;
  }
}

TEST(SceneReading, DecodesUtf16BeyondAscii) {
  std::string text = "\xFE\xFF";
  for (const char16_t c : std::u16string(u"{\"mulli\": 1, \"name\": \"é공🙂\"}")) {
    text.append({static_cast<char>(c >> 8U), static_cast<char>(c)});
  }
  EXPECT_EQ(load(text).info.name, "é공🙂");
}

TEST(SceneReading, TakesTypeWordsInAnyCaseAndRoughQuaternions) {
  const BodyDef body = first<BodyId>(load(R"({"Mulli": 1, "BODIES": [
    {"TYPE": "Static", "Shape": {"Type": "SPHERE"}, "rotation": [0, 0.707, 0, 0.707], "groups": 1.2E+1}]})"));
  EXPECT_EQ(body.type, BodyType::Static);
  EXPECT_EQ(body.shape, Shape(Sphere{}));
  EXPECT_FLOAT_EQ(body.rotation.y, std::sqrt(0.5F));
  EXPECT_EQ(body.groups, 12U);
}

TEST(SceneErrors, ExplainTypingMistakesAtTheirKey) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("friction": 0,8)", "bodies[0].friction: a number stands where a key should; decimals take a point"},
      {R"("position": [0,5, 1, 2])", "bodies[0].position: expected a list of 3 numbers, found a list of 4; decimals"},
      {R"("mass": 1e999)", "bodies[0].mass: the number 1e999 is too large"},
      {R"("mass": .5)", "bodies[0].mass: a number begins with a digit"},
      {R"("mass": NaN)", "bodies[0].mass: expected a number, true, false, or text"},
      {R"("name": “a”)", "bodies[0].name: there is a character that is not ASCII"},
      {"\"name\": \"caf\xE9\"", "bodies[0].name: the text is not UTF-8"},
      {"\"name\": \"a,\n", "bodies[0].name: text in quotes runs past the end of its line"},
      {R"("mass": 1 "friction": 1)",
       "bodies[0]: this is not JSON: unexpected string literal; expected '}'; is a comma"},
      {std::string("\0\0", 2), "bodies: there is a zero byte"},
      {R"("position": [0, 1e8, 0])", "bodies[0].position: must be from -3e+07 to 3e+07"},
      {R"("a\u001b[2J\n\u0000": 1)", R"(bodies[0].a\u001b[2J\n\u0000: unknown key)"},
  };
  for (const auto& [members, message] : cases) EXPECT_THAT(body_error(members), StartsWith("a.json:2: " + message));
  EXPECT_LT(body_error('"' + std::string(100000, 'k') + "\": 1").size(), 200U);
  EXPECT_THAT(error_in(R"("camera": {"eye": [1e300, 0, 0]})"), StartsWith("a.json:2: camera.eye: must be from"));
  EXPECT_THAT(error_in(R"("aggregates": [{"shape": {"type": "sphere", "radius": -1}}])"),
              StartsWith("a.json:2: aggregates[0].shape.radius: "));
}

TEST(SceneErrors, NameTheFileLineKeyPathAndCause) {
  EXPECT_EQ(body_error("\n\"mass\": \"3\"\n"), R"(a.json:3: bodies[0].mass: expected a number, found the text "3")");
  EXPECT_EQ(body_error("\n\"position\": [1, 2]"),
            "a.json:3: bodies[0].position: expected a list of 3 numbers, found a list of 2");
  EXPECT_EQ(body_error("\"collide\": 1\n"), "a.json:2: bodies[0].collide: expected true or false, found a number");
  EXPECT_THAT(body_error(R"("type": "fixed")"), HasSubstr(R"("dynamic", "static" or "kinematic")"));
  EXPECT_THAT(body_error(R"("groups": 1.5)"), HasSubstr("groups: must be a whole number"));
  EXPECT_THAT(body_error(R"("groups": -1)"), HasSubstr("groups: must not be negative"));
  EXPECT_THAT(body_error(R"("mass": 1e39)"), HasSubstr("mass: is too large"));
  EXPECT_THAT(body_error(R"("color": [255, 0, 0])"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(body_error(R"("color": "red")"), HasSubstr("expected a colour"));
  EXPECT_EQ(error_in(R"("bodies": [{}])"), R"(a.json:2: bodies[0]: "shape" is missing)");
}

TEST(SceneErrors, PointAtTheValueThatTheWorldRefused) {
  EXPECT_THAT(error_in("\"bodies\": [{\"shape\":\n{\"type\": \"sphere\",\n\"radius\": -1}}]"),
              StartsWith("a.json:4: bodies[0].shape.radius: "));
  EXPECT_THAT(error_in("\"world\": {\n\"rate\": 0}"), StartsWith("a.json:3: world.rate: "));
}

TEST(SceneErrors, SuggestTheNearestKnownKey) {
  EXPECT_EQ(body_error(R"("restitusion": 1)"),
            R"(a.json:2: bodies[0].restitusion: unknown key. Did you mean "restitution"?)");
  EXPECT_THAT(error_in(R"("bodys": [])"), HasSubstr(R"(Did you mean "bodies"?)"));
}

TEST(SceneErrors, RefuseWhatIsGivenTwice) {
  EXPECT_EQ(body_error("\"mass\": 1,\n\"Mass\": 2"), "a.json:3: bodies[0].Mass: the key is also given on line 2");
  EXPECT_EQ(error_in("\"particles\": [{\"name\": \"x\"}],\n\"emitters\": [{\"name\": \"x\"}]"),
            R"(a.json:3: emitters[0].name: the name "x" is also used on line 2)");
  EXPECT_THAT(error_in(R"("bodies": [{"shape": {"type": "box"}}],
                          "joints": [{"a": {"body": 0}, "frames": {}, "anchor": [0, 1, 0]}])"),
              StartsWith(R"(a.json:3: joints[0]: give either "frames", or an "anchor")"));
}

TEST(SceneErrors, RefuseReferencesToNothing) {
  const std::string hook = R"("particles": [{"name": "hook"}], )";
  EXPECT_THAT(error_in(hook + R"("links": [{"a": "hook", "b": "hok"}])"),
              AllOf(HasSubstr("links[0].b: "), HasSubstr(R"("hok". Did you mean "hook"?)")));
  EXPECT_THAT(error_in(hook + R"("links": [{"a": "hook", "b": {"particle": 1}}])"), HasSubstr("there are only 1"));
  EXPECT_THAT(error_in(hook + R"("joints": [{"a": "hook"}])"), HasSubstr("expected a body, found a particle"));
}

TEST(SceneErrors, ExplainFilesThatAreNotScenes) {
  EXPECT_EQ(error_of({"a.json", " \n"}), "a.json:1: the file is empty");
  EXPECT_THAT(error_of({"a.json", "[1]"}), HasSubstr("not a scene"));
  EXPECT_THAT(error_of({"a.json", R"({"mulli": 2, "novelty": 1})"}), HasSubstr("newer Mulli"));
  EXPECT_THAT(error_of({"a.json", "{\"mulli\": 1,\n\"bodies\": [{"}),
              AllOf(HasSubstr(":2: bodies[0]"), HasSubstr("cut off")));
  EXPECT_THAT(error_in(R"("bodies": [,])"), HasSubstr("not JSON"));
}

TEST(SceneErrors, AreCleanWhereverAFileIsCutOff) {
  const std::string text = R"({"mulli": 1, /* c */ "name": "a\"b", "particles": [{"position": [1, 2.5e0, 3]}]})";
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(error_of({"a.json", text.substr(0, length)}),
                AllOf(StartsWith("a.json:1: "), HasSubstr(length == 0 ? "empty" : "cut off")))
        << length;
  }
}

TEST(SceneAdding, MovesThingsRenamesClashesAndKeepsReferences) {
  const SceneSource source{"a.json", R"({"mulli": 1, "bodies": [{"name": "bob", "shape": {"type": "box"}}],
    "joints": [{"type": "hinge", "a": "bob", "anchor": [0, 2, 0], "name": "pivot"}],
    "controls": [{"key": "left", "joint": "pivot", "motor_speed": 1}]})"};
  Scene scene = load_scene(source);
  for (const SceneSource& form : {source, SceneSource{"saved", write_scene(scene)}}) {
    const std::vector<Thing> added = add_scene(scene, form, {10, 0, 0});
    ASSERT_EQ(added.size(), 2U);
    const JointDef joint = scene.world.get(std::get<JointId>(added[1]));
    EXPECT_EQ(Thing(joint.a), added[0]);
    EXPECT_EQ(scene.world.position(joint.a), glm::dvec3(10, 0, 0));
    EXPECT_EQ(joint.frames.value().b.position, glm::dvec3(10, 2, 0));
    EXPECT_EQ(Thing(scene.info.controls.back().joint), added[1]);
  }
  EXPECT_EQ(scene.world.get(scene.world.all<BodyId>()[2]).name, "bob 3");
}

TEST(SceneAdding, RenamesAnAggregateWithItsParticlesAndLeavesTiltsBehind) {
  const SceneSource source{"a.json", R"({"mulli": 1, "aggregates": [{"name": "frame", "type": "square"}],
    "particles": [{"name": "hook", "position": [0, 3, 0]}], "links": [{"a": "hook", "b": "frame/3"}],
    "controls": [{"key": "left", "tilt": [0, 0, 1]}]})"};
  Scene scene = load_scene(source);
  for (const SceneSource& form : {source, SceneSource{"saved", write_scene(scene)}}) {
    const std::vector<Thing> added = add_scene(scene, form, {10, 0, 0});
    const AggregateDef frame = scene.world.get(scene.world.all<AggregateId>().back());
    EXPECT_EQ(scene.world.get(frame.particles.at(3)).name, frame.name + "/3");
    EXPECT_EQ(scene.world.position(frame.particles[3]), glm::dvec3(10.5, 0.5, 0));
    EXPECT_EQ(scene.world.get(std::get<LinkId>(added.back())).b, LinkEnd(frame.particles[3]));
  }
  EXPECT_EQ(scene.world.get(scene.world.all<AggregateId>().back()).name, "frame 3");
  EXPECT_EQ(scene.world.all<LinkId>().size(), 3 * 7U);
  EXPECT_EQ(scene.info.controls.size(), 1U);
}

TEST(SceneAdding, ChangesNothingWhenItFails) {
  Scene scene = load(R"({"mulli": 1, "particles": [{}]})");
  const std::string before = write_scene(scene);
  EXPECT_THROW(add_scene(scene, {"b", R"({"mulli": 1, "particles": [{}, {"mass": -1}]})"}, glm::dvec3(1)), Error);
  EXPECT_EQ(write_scene(scene), before);
}

}  // namespace
}  // namespace mulli
