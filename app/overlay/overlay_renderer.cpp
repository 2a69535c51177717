#include "overlay/overlay_renderer.hpp"

#include "draw/contact_overlay.hpp"
#include "measure/number_format.hpp"
#include "overlay/engine_overlays.hpp"
#include "overlay/rule_overlays.hpp"
#include "tools/measure_tool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

std::vector<Target> existing(const World& world, std::vector<Target> subjects) {
  std::erase_if(subjects, [&](const Target& subject) { return !contains(world, owner(subject)); });
  return subjects;
}

/// Returns the earliest step that trails and strobe images show.
std::uint64_t first_shown(const Workspace& workspace) {
  const World& world = workspace.document.world();
  const auto steps = static_cast<std::uint64_t>(workspace.display.overlays.trail_time * world.settings().rate);
  return std::max(workspace.recorder.track().first(), world.step_count() - std::min(steps, world.step_count()));
}

Legend paint_strobe(const Workspace& workspace, const ScenePainter& painter, DrawList& list) {
  constexpr std::uint64_t kMaxImages = 64;
  const World& world = workspace.document.world();
  const float rate = world.settings().rate;
  const std::uint64_t period = std::max(std::lround(workspace.display.overlays.strobe_period * rate), 1L);
  const std::uint64_t now = world.step_count();
  const std::uint64_t first = std::max(first_shown(workspace), now - std::min(now, kMaxImages * period));
  for (std::uint64_t step = (first + period - 1) / period * period; step < now; step += period) {
    const std::vector<PoseSample>* samples = workspace.recorder.track().at(step);
    const float age = static_cast<float>(now - step) / (workspace.display.overlays.trail_time * rate);
    for (std::size_t i = 0; samples != nullptr && i < samples->size(); ++i) {
      const Target& subject = workspace.recorder.subjects()[i];
      const PoseSample& sample = (*samples)[i];
      if (std::isnan(sample.centre.x) || !contains(world, owner(subject))) continue;
      const BodyId* body = std::get_if<BodyId>(&subject);
      const bool turned = body != nullptr && std::abs(glm::dot(sample.rotation, world.rotation(*body))) < 0.9999F;
      if (!turned && glm::distance(sample.centre, world.position(subject)) < 1e-3) continue;
      painter.paint_strobe_image(subject, sample.centre, sample.rotation, age, list);
    }
  }
  return {"Strobe", {{"an image every " + format_number(static_cast<double>(period) / rate, "s", 3)}}};
}

void add_load_legends(const DrawList& list, std::vector<Legend>& legends) {
  const auto add = [&](const char* title, float full, int least) {
    Legend& legend = legends.emplace_back(Legend{title});
    for (int shade = least; shade <= 8; ++shade) legend.ramp.push_back(load_color(static_cast<float>(shade) / 8));
    legend.ramp_from = least < 0 ? "pushed" : "slack";
    legend.ramp_to = "pulled";
    legend.rows.push_back({"full colour at " + format_number(full, "N", 3)});
  };
  if (list.link_load > 0) add("Load on links", list.link_load, -8);
  if (list.cloth_load > 0) add("Load on cloth", list.cloth_load, 0);
  if (list.link_load == 0 && list.cloth_load == 0) legends.push_back({"Load", {{"no links or cloth here"}}});
}

Color color_of(const World& world, const Target& solid) {
  if (!contains(world, owner(solid))) return palette::kStatic;
  if (const BodyId* id = std::get_if<BodyId>(&solid))
    return world.get(*id).color.value_or(palette::for_index(id->index));
  return world.get(std::get<ParticleId>(solid)).color.value_or(palette::kThings[0]);
}

void annotate_trails(const Workspace& workspace, float lag, Annotations& annotations) {
  constexpr std::uint64_t kMaxPoints = 600;
  const World& world = workspace.document.world();
  const std::vector<Target>& subjects = workspace.recorder.subjects();
  const std::uint64_t first = first_shown(workspace);
  const std::uint64_t stride = 1 + (std::max(world.step_count(), first) - first) / kMaxPoints;
  for (std::size_t i = 0; i < std::min(subjects.size(), Recorder::kMaxTracked); ++i) {
    Annotations::Path path{{}, glm::mix(color_of(world, subjects[i]), Color(1), 0.3F), 2, 0.9F};
    const auto reach = [&](const glm::dvec3& point) {
      const std::optional<glm::vec2> pixel = std::isnan(point.x) ? std::nullopt : annotations.view.project(point);
      if (pixel && (path.pixels.empty() || glm::distance(*pixel, path.pixels.back()) > 1))
        path.pixels.push_back(*pixel);
      if (!pixel && !path.pixels.empty())
        annotations.paths.push_back({std::exchange(path.pixels, {}), path.color, 2, 0.9F});
    };
    for (std::uint64_t step = (first + stride - 1) / stride * stride; step < world.step_count(); step += stride) {
      if (const std::vector<PoseSample>* samples = workspace.recorder.track().at(step)) reach((*samples)[i].centre);
    }
    if (contains(world, owner(subjects[i]))) reach(interpolated_centre(world, subjects[i], lag));
    annotations.paths.push_back(std::move(path));
  }
}

/// Draws the centre-of-mass symbol: a disc with two dark quarters.
void annotate_centre(const glm::dvec3& centre, float radius, const Color& color, Annotations& annotations) {
  const std::optional<glm::vec2> pixel = annotations.view.project(centre);
  if (!pixel) return;
  annotations.dot(centre, color, radius);
  for (const float r : {radius - 1, 1 - radius}) {
    annotations.paths.push_back(
        {{*pixel, *pixel + glm::vec2(r, 0), *pixel + 0.71F * r, *pixel + glm::vec2(0, r)}, Color(0.05F), 0, 0.99F});
  }
}

void annotate_centres(const World& world, const std::vector<Target>& subjects, float lag, Annotations& annotations,
                      std::vector<Legend>& legends) {
  double mass = 0;
  glm::dvec3 moment(0);
  for (const Target& subject : subjects) {
    const glm::dvec3 centre = interpolated_centre(world, subject, lag);
    if (std::holds_alternative<BodyId>(subject)) annotate_centre(centre, 6, palette::kPointer, annotations);
    mass += world.mass(subject);
    moment += double{world.mass(subject)} * centre;
  }
  if (subjects.size() < 2 || mass == 0) return;
  annotate_centre(moment / mass, 8, kHighlightColor, annotations);
  legends.push_back(
      {"Centre of mass",
       {{fmt::format("of {} things, {}", subjects.size(), format_number(mass, "kg", 3)), kHighlightColor}}});
}

Legend annotate_axes(const World& world, const std::vector<Target>& subjects, float lag, Annotations& annotations) {
  for (const Target& subject : subjects) {
    const BodyId* body = std::get_if<BodyId>(&subject);
    if (body == nullptr) continue;
    const PrincipalAxes axes = principal_axes(world, *body);
    const glm::dvec3 centre = interpolated_centre(world, subject, lag);
    const double reach = 0.62 * glm::length(bounds_of(world.get(*body).shape).size());
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 arm = reach * glm::dvec3(axes.rotation * glm::mat3(1)[axis]);
      annotations.line({centre - 0.4 * arm, centre + arm}, kAxisColors.at(axis), 1.5F);
      if (subjects.size() == 1)
        annotations.label(centre + arm, format_number(axes.moments[axis], "kg·m²", 3), kAxisColors.at(axis));
    }
  }
  return {"Principal axes",
          {{"least inertia", kAxisColors[0]}, {"middle", kAxisColors[1]}, {"most inertia", kAxisColors[2]}}};
}

}  // namespace

DrawList OverlayRenderer::paint(const Workspace& workspace, ScenePainter& painter, float blend, Quality quality) {
  const World& world = workspace.document.world();
  const OverlayDef& overlays = workspace.display.overlays;
  painted_.clear();
  Coloring coloring = color_solids(world, overlays, painted_);
  coloring.load = workspace.display.load;
  coloring.selection = highlights_selection;
  DrawList list = painter.paint(workspace.document, workspace.view(), blend, quality, coloring);
  list.backdrop = workspace.display.backdrop;
  if (coloring.load) add_load_legends(list, painted_);
  if (overlays.strobe) painted_.push_back(paint_strobe(workspace, painter, list));
  contacts_ = overlays.contacts ? world.contacts() : std::vector<ContactPoint>();
  if (overlays.contacts) paint_contacts(contacts_, painter.meshes(), list);
  paint_broad_phase(world, overlays, painter.meshes(), list, painted_);
  return list;
}

std::vector<Legend> OverlayRenderer::annotate(const Workspace& workspace, float blend, Annotations& annotations) {
  const World& world = workspace.document.world();
  const OverlayDef& overlays = workspace.display.overlays;
  const float lag = (1 - blend) / world.settings().rate;
  const std::vector<Target> subjects = existing(world, workspace.recorder.subjects());
  std::vector<Legend> legends;
  annotate_rays(workspace.document, annotations);
  if (overlays.trails) annotate_trails(workspace, lag, annotations);
  if (overlays.axes) legends.push_back(annotate_axes(world, subjects, lag, annotations));
  if (overlays.joints) annotate_joints(workspace.document, annotations, legends);
  if (overlays.separation) annotate_separation(workspace, annotations, legends);
  arrows_.annotate(workspace, subjects, lag, annotations, legends);
  if (overlays.centres) annotate_centres(world, subjects, lag, annotations, legends);
  for (const Gauge& gauge : workspace.display.gauges) annotate_gauge(world, gauge, annotations);
  if (overlays.contacts) annotate_contact_depths(workspace.document, contacts_, annotations, legends);
  legends.insert(legends.end(), painted_.begin(), painted_.end());
  return legends;
}

}  // namespace mulli::app
