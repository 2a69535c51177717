#pragma once

// Each definition struct is described once, as a list of fields. The scene reader, the scene writer and any editor
// work from that list. A field's default is its value in a default-made struct.

#include <mulli/scene.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mulli {

/// One of a scene's lists of things.
template <class IdType, class DefType>
struct SceneList {
  using Id = IdType;
  using Def = DefType;
  std::string_view key;   ///< the list's key in a file
  std::string_view noun;  ///< the singular noun for one of its things
};

/// Calls `visit` with each SceneList, in the order of Thing. A thing's required references point only to earlier lists;
/// a reference to any other list may be null.
template <class Visitor>
void for_each_list(const Visitor& visit) {
  visit(SceneList<BodyId, BodyDef>{"bodies", "body"});
  visit(SceneList<ParticleId, ParticleDef>{"particles", "particle"});
  visit(SceneList<AggregateId, AggregateDef>{"aggregates", "aggregate"});
  visit(SceneList<ClothId, ClothDef>{"cloths", "cloth"});
  visit(SceneList<HairId, HairDef>{"hair", "hair"});
  visit(SceneList<JointId, JointDef>{"joints", "joint"});
  visit(SceneList<LinkId, LinkDef>{"links", "link"});
  visit(SceneList<EmitterId, EmitterDef>{"emitters", "emitter"});
  visit(SceneList<MatterId, MatterDef>{"matter", "matter"});
  visit(SceneList<ThrusterId, ThrusterDef>{"thrusters", "thruster"});
  visit(SceneList<ForceFieldId, ForceFieldDef>{"fields", "field"});
  visit(SceneList<GearId, GearDef>{"gears", "gear"});
}

/// The word for each alternative of Shape, and so of ConvexShape.
inline constexpr std::array<std::string_view, std::variant_size_v<Shape>> kShapeWords{
    "box",  "sphere", "capsule", "cylinder", "hull", "compound", "mesh",   "cone",        "wedge",
    "bowl", "cup",    "funnel",  "ring",     "tube", "arch",     "stairs", "height_field"};

/// An enumeration, with the word for each of its values.
struct Choice {
  std::uint8_t* value = nullptr;
  std::span<const std::string_view> words;
};

using FieldValue =
    std::variant<Choice, bool*, int*, std::uint32_t*, float*, double*, std::string*, glm::ivec2*, glm::vec3*,
                 glm::dvec3*, glm::quat*, Range*, std::optional<bool>*, std::optional<float>*, std::optional<Range>*,
                 std::optional<glm::vec3>*, std::vector<glm::ivec2>*, std::vector<glm::vec3>*, std::vector<glm::uvec3>*,
                 std::vector<ParticleId>*, BodyId*, JointId*, LinkEnd*, Shape*, ConvexShape*,
                 std::vector<CompoundPart>*, std::vector<ClothClip>*, JointFrame*, std::optional<JointFrames>*,
                 std::optional<CameraDef>*, ThrusterId*, EmitterId*, MatterId*, Zone*, std::optional<Zone>*,
                 std::vector<Zone>*, Curve*, Gradient*, std::vector<std::string>*, OverlayDef*, std::vector<PlotDef>*,
                 std::optional<LessonDef>*, std::vector<SliderDef>*, std::vector<PredictionDef>*, std::vector<ViewDef>*,
                 std::vector<GroupDef>*, std::vector<GaugeDef>*, std::vector<GaugePointDef>*, std::vector<Thing>*,
                 std::optional<Thing>*, std::vector<JointId>*, std::vector<double>*, std::vector<CableGuide>*,
                 std::vector<FreedomDef>*, LinkId*, std::vector<float>*, Model*>;

/// One member of one definition. It points into the definition, which must outlive it.
struct Field {
  static constexpr unsigned kRequired = 1;  ///< a file must give it
  static constexpr unsigned kWritten = 2;   ///< saved even at its default
  static constexpr unsigned kColor = 4;
  static constexpr unsigned kBits = 8;     ///< a bit set
  static constexpr unsigned kState = 16;   ///< kept by the simulation rather than chosen by a person
  static constexpr unsigned kUnread = 32;  ///< has no effect while the other fields are as they are
  static constexpr unsigned kLimit = 64;   ///< may be kUnlimited

  std::string_view key;
  FieldValue value;
  std::string_view unit;
  Range range;  ///< the usual values, for a slider; empty where there are none. World checks what is allowed.
  std::string_view help;
  unsigned flags = 0;
  std::string_view section;  ///< the title of a group of fields that begins with this one

  [[nodiscard]] bool is(unsigned flag) const { return (flags & flag) != 0; }
};

std::vector<Field> fields(SceneInfo& info);
/// Returns the fields of a scene's info that refer to its things, apart from the controls. `fields` leaves them out.
std::vector<Field> referring_fields(SceneInfo& info);
std::vector<Field> fields(ViewDef& def);
std::vector<Field> fields(GroupDef& def);
std::vector<Field> fields(GaugeDef& def);
std::vector<Field> fields(GaugePointDef& def);
std::vector<Field> fields(CameraDef& def);
std::vector<Field> fields(ControlDef& def);
std::vector<Field> fields(OverlayDef& def);
std::vector<Field> fields(PlotDef& def);
std::vector<Field> fields(LessonDef& def);
std::vector<Field> fields(SliderDef& def);
std::vector<Field> fields(PredictionDef& def);
std::vector<Field> fields(WorldDef& def);
std::vector<Field> fields(BodyDef& def);
std::vector<Field> fields(ParticleDef& def);
std::vector<Field> fields(AggregateDef& def);
std::vector<Field> fields(ClothDef& def);
std::vector<Field> fields(ClothClip& clip);
std::vector<Field> fields(MatterDef& def);
std::vector<Field> fields(HairDef& def);
std::vector<Field> fields(JointDef& def);
std::vector<Field> fields(JointFrames& frames);
std::vector<Field> fields(JointFrame& frame);
std::vector<Field> fields(FreedomDef& def);
std::vector<Field> fields(GearDef& def);
std::vector<Field> fields(ThrusterDef& def);
std::vector<Field> fields(LinkDef& def);
std::vector<Field> fields(CableGuide& guide);
std::vector<Field> fields(EmitterDef& def);
std::vector<Field> fields(ForceFieldDef& def);
std::vector<Field> fields(Zone& zone);
std::vector<Field> fields(ColorStop& stop);
std::vector<Field> fields(Hull& hull);
std::vector<Field> fields(Compound& compound);
std::vector<Field> fields(CompoundPart& part);
std::vector<Field> fields(Mesh& mesh);
/// Leaves out the texture, which a file gives by its name.
std::vector<Field> fields(ModelSurface& surface);
std::vector<Field> fields(Cone& shape);
std::vector<Field> fields(Wedge& shape);
std::vector<Field> fields(Bowl& shape);
std::vector<Field> fields(Cup& shape);
std::vector<Field> fields(Funnel& shape);
std::vector<Field> fields(Ring& shape);
std::vector<Field> fields(Tube& shape);
std::vector<Field> fields(Arch& shape);
std::vector<Field> fields(Stairs& shape);
std::vector<Field> fields(HeightField& shape);

// The primitive shapes are described in this file, with their words, so that a new one needs no other for its format.

namespace detail {
/// A length of a primitive shape.
inline Field size_field(std::string_view key, const FieldValue& value, std::string_view help) {
  return {key, value, "m", {0.01F, 20}, help, Field::kWritten};
}
}  // namespace detail

inline std::vector<Field> fields(Box& box) { return {detail::size_field("size", &box.size, "Full edge lengths")}; }
inline std::vector<Field> fields(Sphere& sphere) {
  return {detail::size_field("radius", &sphere.radius, "Half the width")};
}

inline std::vector<Field> fields(Capsule& capsule) {
  return {detail::size_field("radius", &capsule.radius, "Half the width"),
          detail::size_field("length", &capsule.length, "Between the cap centres, along y")};
}

inline std::vector<Field> fields(Cylinder& cylinder) {
  return {detail::size_field("radius", &cylinder.radius, "Half the width"),
          detail::size_field("length", &cylinder.length, "Along y")};
}

}  // namespace mulli
