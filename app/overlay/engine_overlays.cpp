#include "overlay/engine_overlays.hpp"

#include "document/edit/connections.hpp"
#include "draw/contact_overlay.hpp"
#include "measure/number_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// Contacts are labelled only up to this number, because more labels would hide the scene.
constexpr std::size_t kMaxLabels = 16;
constexpr std::size_t kMaxJoints = 300;

constexpr Color kAwake = palette::rgb(0xE69F00);
constexpr Color kAsleep = palette::rgb(0x3D6C9E);
constexpr Color kBox = palette::rgb(0xDCE3EC);
constexpr Color kApart = palette::kContactGap;
constexpr Color kTouching = palette::kContactTouch;
constexpr Color kLimit = palette::rgb(0xF0E442);

/// Returns the colour for a depth in the broad phase, on a ramp from dark blue through green to light yellow.
Color depth_color(int depth, int deepest) {
  constexpr std::array kStops{palette::rgb(0x8A7CFF), palette::rgb(0x3FB8E8), palette::rgb(0x4FDB8F),
                              palette::rgb(0xFDE725)};
  const float at = 2.999F * static_cast<float>(depth) / static_cast<float>(std::max(deepest, 1));
  const auto below = static_cast<std::size_t>(at);
  return glm::mix(kStops.at(below), kStops.at(below + 1), at - static_cast<float>(below));
}

Instance outline(const View& view, const Extent& box, const Color& color) {
  return {.position = view.relative((box.lower + box.upper) / 2.0F),
          .scale = (box.upper - box.lower) / 2.0F,
          .color = color};
}

Legend paint_cells(const World& world, int only_depth, const PrimitiveMeshes& meshes, DrawList& list) {
  std::vector<Extent> cells = broad_phase_cells(world);
  std::ranges::sort(cells, {}, &Extent::depth);
  const int deepest = cells.empty() ? 0 : cells.back().depth;
  if (only_depth >= 0) std::erase_if(cells, [&](const Extent& cell) { return cell.depth != only_depth; });
  std::vector<Instance>& boxes = list.batches[{Material::Wire, meshes.wire_box}];
  for (const Extent& cell : cells) boxes.push_back(outline(list.view, cell, depth_color(cell.depth, deepest)));
  const BroadPhaseType type = world.settings().broad_phase;
  const bool grid = type == BroadPhaseType::Grid;
  Legend legend{grid ? format_count(cells.size(), "grid cell", "grid cells")
                     : fmt::format("{} {} nodes", cells.size(), type == BroadPhaseType::Bvh ? "BVH" : "octree")};
  if (only_depth >= 0) legend.rows.push_back({fmt::format("only depth {}", only_depth)});
  for (int depth = 0; depth <= deepest; ++depth) legend.ramp.push_back(depth_color(depth, deepest));
  legend.ramp_from = grid ? "finest" : "root";
  legend.ramp_to = fmt::format("{} {}", grid ? "level" : "depth", deepest);
  return legend;
}

Legend paint_pairs(const World& world, const PrimitiveMeshes& meshes, DrawList& list) {
  const std::vector<CandidatePair> pairs = candidate_pairs(world);
  std::map<BodyId, Bounds> scenery;
  // A floor's centre may be far away, so a line to a static body ends at the nearest point of its bounds.
  const auto end = [&](BodyId id, const glm::dvec3& centre, const glm::dvec3& other) {
    if (!scenery.contains(id)) scenery[id] = is_fixed(world, id) ? bounds_of(world, id) : Bounds{};
    return scenery[id].empty() ? centre : glm::clamp(other, scenery[id].min, scenery[id].max);
  };
  for (const CandidatePair& pair : pairs) {
    const glm::dvec3 a = end(pair.a, pair.centre_a, pair.centre_b);
    const glm::dvec3 b = end(pair.b, pair.centre_b, pair.centre_a);
    const float pixel = list.view.pixel_size(std::max(list.view.depth(a), 0.0F));
    list.add(Material::Overlay, meshes.cylinder(1),
             between(list.view, a, b, pixel, pair.touching ? kTouching : kApart));
  }
  return {format_count(pairs.size(), "pair tested", "pairs tested"),
          {{"of " + format_number(brute_force_pairs(world)) + " by brute force"},
           {"touching", kTouching},
           {"apart", kApart}}};
}

void annotate_limits(const JointDef& joint, const JointFrame& b, double size, Annotations& annotations) {
  const auto on_b = [&](const glm::dvec3& local) { return b.position + glm::dquat(b.rotation) * local; };
  if (joint.cone) {
    const double cone = *joint.cone;
    const std::vector<glm::dvec3> rim =
        circle(on_b({size * std::cos(cone), 0, 0}), b.rotation * glm::vec3(1, 0, 0), size * std::sin(cone));
    annotations.line(rim, kLimit, 1.5F);
    for (std::size_t i = 1; i < rim.size(); i += rim.size() / 4) annotations.line({b.position, rim[i]}, kLimit, 1);
  }
  if (!joint.limits || joint.type == JointType::Weld) return;
  if (joint.type == JointType::Wheel)
    annotations.line({on_b({0, joint.limits->min, 0}), on_b({0, joint.limits->max, 0})}, kLimit, 1.5F);
  if (joint.type >= JointType::General) return;
  if (joint.type == JointType::Slider) {
    annotations.line({on_b({joint.limits->min, 0, 0}), on_b({joint.limits->max, 0, 0})}, kLimit, 1.5F);
    for (const double end : {joint.limits->min, joint.limits->max})
      annotations.line({on_b({end, -size / 4, 0}), on_b({end, size / 4, 0})}, kLimit);
    return;
  }
  constexpr int kPieces = 24;
  std::vector<glm::dvec3> sector{b.position};
  for (int piece = 0; piece <= kPieces; ++piece) {
    const double angle = glm::mix<double>(joint.limits->min, joint.limits->max, 1.0 * piece / kPieces);
    sector.push_back(on_b(0.7 * size * glm::dvec3(0, std::cos(angle), std::sin(angle))));
  }
  sector.push_back(b.position);
  annotations.line(sector, kLimit, 1.5F);
}

}  // namespace

Coloring color_solids(const World& world, const OverlayDef& overlays, std::vector<Legend>& legends) {
  Coloring coloring;
  if (!overlays.islands && !overlays.sleep) return coloring;
  const std::vector<Island> all = islands(world);
  std::array<std::size_t, 2> solids{};
  for (const Island& island : all) {
    // An island is coloured by its first member's index, so that the colour is stable from step to step.
    const Color own = palette::for_index(std::visit([](auto id) { return id.index; }, owner(island.members.front())));
    const Color color = overlays.sleep && island.asleep ? kAsleep : overlays.islands ? own : kAwake;
    for (const Target& member : island.members) coloring.set(member, color);
    solids.at(island.asleep ? 1 : 0) += island.members.size();
  }
  if (overlays.islands) legends.push_back({format_count(all.size(), "island", "islands"), {{"one colour for each"}}});
  if (!overlays.sleep) return coloring;
  legends.push_back({"Sleep",
                     {{fmt::format("{} awake", solids[0]), overlays.islands ? std::nullopt : std::optional(kAwake)},
                      {fmt::format("{} asleep", solids[1]), kAsleep}}});
  return coloring;
}

void paint_broad_phase(const World& world, const OverlayDef& overlays, const PrimitiveMeshes& meshes, DrawList& list,
                       std::vector<Legend>& legends) {
  if (overlays.boxes) {
    const std::vector<Extent> boxes = bounding_boxes(world);
    for (const Extent& box : boxes) list.add(Material::Wire, meshes.wire_box, outline(list.view, box, kBox));
    legends.push_back({format_count(boxes.size(), "bounding box", "bounding boxes"), {{"with room to move", kBox}}});
  }
  if (overlays.cells) legends.push_back(paint_cells(world, overlays.cell_depth, meshes, list));
  if (overlays.pairs) legends.push_back(paint_pairs(world, meshes, list));
}

/// Labels the depths of the selection's contacts, or of all contacts if nothing is selected.
void annotate_contact_depths(const Document& document, std::vector<ContactPoint> contacts, Annotations& annotations,
                             std::vector<Legend>& legends) {
  float deepest = 0;
  for (const ContactPoint& contact : contacts) deepest = std::max(deepest, contact.depth);
  legends.push_back({format_count(contacts.size(), "contact", "contacts"),
                     {{fmt::format("deepest {:.2f} mm", 1000 * deepest)},
                      {"about to touch", palette::kContactGap},
                      {"touching", palette::kContactTouch},
                      {fmt::format("over {:g} mm deep", 1000 * kDeepContact), palette::kContactDeep}}});
  const std::vector<Thing> selection = with_particles(document.world(), document.selection());
  const auto is_selected = [&](const Target& target) { return std::ranges::binary_search(selection, owner(target)); };
  std::erase_if(contacts, [&](const ContactPoint& contact) {
    return !selection.empty() && !is_selected(contact.a) && !is_selected(contact.b);
  });
  if (contacts.size() > kMaxLabels) return;
  std::ranges::sort(contacts, std::greater(), &ContactPoint::depth);
  for (const ContactPoint& contact : contacts)
    annotations.label(contact.position, fmt::format("{:.2f} mm", 1000 * contact.depth));
}

void annotate_joints(const Document& document, Annotations& annotations, std::vector<Legend>& legends) {
  const World& world = document.world();
  const std::vector<JointId> joints = world.all<JointId>();
  std::size_t drawn = 0;
  for (const JointId id : joints) {
    const JointDef joint = world.get(id);
    const auto selected = [&](const Thing& thing) { return document.selection().contains(thing); };
    const bool chosen = selected(id) || selected(joint.a);
    if (!joint.frames || (!chosen && ++drawn > kMaxJoints)) continue;
    const JointFrame a = frame_in_world(world, joint.a, joint.frames->a);
    const JointFrame b = frame_in_world(world, joint.b, joint.frames->b);
    const double pixel = annotations.view.pixel_size(annotations.view.depth(a.position));
    const double diagonal = glm::length(bounds_of(world.get(joint.a).shape).size());
    const double size = std::min(std::max(0.4 * diagonal, (selected(id) ? 50 : 8) * pixel), 60 * pixel);
    annotate_limits(joint, b, size, annotations);
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 way = size * glm::dmat3(1)[axis];
      annotations.line({b.position, b.position + glm::dquat(b.rotation) * way * 0.6}, 0.6F * kAxisColors.at(axis),
                       1.5F);
      annotations.line({a.position, a.position + glm::dquat(a.rotation) * way}, kAxisColors.at(axis));
    }
    if (joint.type == JointType::Weld || !(chosen || joints.size() <= 6)) continue;
    const float at = world.coordinate(id);
    annotations.label(a.position,
                      joint.type == JointType::Slider ? with_unit(at, " m") : fmt::format("{:.1f}°", glm::degrees(at)));
  }
  legends.push_back({format_count(joints.size(), "joint", "joints"),
                     {{"its axis, x", kAxisColors[0]}, {"y, the pointer", kAxisColors[1]}, {"limits", kLimit}}});
}

Range shown_interval(const AxisTest& axis) {
  const float shorter = std::min(axis.a.max - axis.a.min, axis.b.max - axis.b.min);
  const float room = 1.5F * shorter + std::max(axis.gap, 0.0F);
  return {std::max(std::min(axis.a.min, axis.b.min), -room), std::min(std::max(axis.a.max, axis.b.max), room)};
}

void annotate_separation(const Workspace& workspace, Annotations& annotations, std::vector<Legend>& legends) {
  const World& world = workspace.document.world();
  const std::optional<Pair> pair = inspected_pair(workspace.document, workspace.recorder);
  if (!pair) return legends.push_back({"Separating axis", {{"select two things"}}});
  const PairTest test = test_pair(world, pair->first, pair->second);
  const std::size_t index = std::min(workspace.display.axis.value_or(test.winner), test.axes.size() - 1);
  const AxisTest& axis = test.axes[index];
  const Range shown = shown_interval(axis);
  const glm::dvec3 side = unit_or_up(glm::cross(axis.axis, annotations.view.forward())) *
                          (4 * annotations.view.pixel_size(annotations.view.depth(test.origin)));
  const auto at = [&](float along) { return test.origin + glm::dvec3(axis.axis * along); };
  const auto shadow = [&](Range range, const glm::dvec3& shift, const Color& color) {
    annotations.line({at(std::clamp(range.min, shown.min, shown.max)) + shift,
                      at(std::clamp(range.max, shown.min, shown.max)) + shift},
                     color, 5);
  };
  const float margin = (shown.max - shown.min) / 8;
  annotations.arrow(at(shown.min - margin), at(shown.max + 2 * margin), palette::kPointer, 1.5F);
  shadow(axis.a, side, kFirstOfPair);
  shadow(axis.b, -side, kSecondOfPair);
  annotations.label(at(shown.max + 2 * margin),
                    (axis.gap > 0 ? "gap " : "overlap ") + format_number(1000 * std::abs(axis.gap), "mm", 3));
  legends.push_back(
      {index == test.winner ? "The axis that won" : "An axis that lost",
       {{label_of(world, owner(pair->first)), kFirstOfPair}, {label_of(world, owner(pair->second)), kSecondOfPair}}});
}

}  // namespace mulli::app
