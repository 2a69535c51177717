#include "overlay/arrows.hpp"

#include "measure/number_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace mulli::app {
namespace {

/// With more subjects than this, arrows get no labels, which would hide the scene.
constexpr std::size_t kMaxLabelled = 4;
/// Forces are shown for at most this many subjects, because each takes a pass over all contacts.
constexpr std::size_t kMaxWithForces = 24;
constexpr float kMaxArrowLength = 8 * Legend::kBar;  ///< pixels

struct ArrowStyle {
  const char* name;
  Color color;
};

/// The style of each force, indexed by ForceSource.
constexpr std::array<ArrowStyle, 10> kForceStyles{{{"weight", palette::rgb(0xF0E442)},
                                                   {"normal", palette::rgb(0x56B4E9)},
                                                   {"friction", palette::rgb(0xFF7A33)},
                                                   {"spring", palette::rgb(0x3DDC97)},
                                                   {"joint", palette::rgb(0xE58FC0)},
                                                   {"field", palette::rgb(0xA99BFF)},
                                                   {"thrust", palette::rgb(0xFFB82E)},
                                                   {"hand", palette::rgb(0xFFD9B8)},
                                                   {"drag", palette::rgb(0xAEB8C4)},
                                                   {"liquid", palette::rgb(0x4D8DFF)}}};

class ArrowBuilder {
 public:
  ArrowBuilder(const Workspace& workspace, const std::vector<Target>& subjects, Arrows::Peaks& peaks, float lag,
               Annotations& annotations)
      : subjects_(subjects),
        peaks_(peaks),
        world_(workspace.document.world()),
        overlays_(workspace.display.overlays),
        lag_(lag),
        annotations_(annotations) {}

  void annotate(std::vector<Legend>& legends) {
    const auto of_body = [](auto read) {
      return [read](const Target& t) {
        return std::holds_alternative<BodyId>(t) ? read(std::get<BodyId>(t)) : glm::vec3(0);
      };
    };
    if (overlays_.velocity)
      from_centres(0, {"v", palette::rgb(0x7FF0D0)}, "m/s", [&](const Target& t) { return world_.velocity(t); });
    if (overlays_.spin)
      from_centres(1, {"ω", palette::rgb(0xFF9BD2)}, "rad/s",
                   of_body([&](BodyId id) { return world_.angular_velocity(id); }));
    if (overlays_.momentum) {
      from_centres(2, {"p", palette::rgb(0xC3E86B)}, "kg·m/s",
                   [&](const Target& t) { return world_.mass(t) * world_.velocity(t); });
      from_centres(3, {"L", palette::rgb(0xC9B8FF)}, "kg·m²/s",
                   of_body([&](BodyId id) { return angular_momentum(world_, id); }));
    }
    if (!legend_.rows.empty()) legends.push_back(legend_);
    if (!overlays_.forces) return;
    legend_ = {"Forces"};
    labelled_ = subjects_.size() == 1;
    forces();
    legends.push_back(legend_);
  }

 private:
  /// Returns the value that one legend bar represents, chosen so that the longest arrow so far fits the view.
  float bar_for(std::size_t kind, float largest) {
    float& peak = peaks_.at(kind);
    peak = std::max({peak, largest, 1e-9F});
    const float longest = std::min(0.36F * annotations_.view.size().y, 4 * Legend::kBar) * overlays_.arrow_size;
    return static_cast<float>(nice_ceiling(peak * Legend::kBar / longest));
  }

  void arrow(const glm::dvec3& from, const glm::vec3& value, float bar, const ArrowStyle& style, const char* unit) {
    const float size = glm::length(value);
    const float pixels = std::min(Legend::kBar * size / bar, kMaxArrowLength);
    if (!(pixels >= 1)) return;
    const glm::dvec3 tip =
        from + glm::dvec3(value / size * (pixels * annotations_.view.pixel_size(annotations_.view.distance())));
    annotations_.arrow(from, tip, style.color, subjects_.size() <= kMaxLabelled ? 2.5F : 1.5F);
    const std::optional<glm::vec2> tail = annotations_.view.project(from);
    const std::optional<glm::vec2> head = annotations_.view.project(tip);
    if (!labelled_ || pixels < 2 || !tail || !head) return;
    annotations_.labels.push_back(
        {*head, std::string(style.name) + " " + format_number(size, unit, 3), style.color, *head - *tail});
  }

  void from_centres(std::size_t kind, const ArrowStyle& style, const char* unit,
                    const std::function<glm::vec3(const Target&)>& read) {
    float largest = 0;
    for (const Target& subject : subjects_) {
      // A subject that moves only by rounding error must not set the scale, so each counts as moving at 0.5 or more.
      const BodyId* body = std::get_if<BodyId>(&subject);
      const bool turning = kind % 2 == 1 && body != nullptr;
      const float motion = glm::length(turning ? world_.angular_velocity(*body) : world_.velocity(subject));
      if (motion > 0) largest = std::max(largest, glm::length(read(subject)) * std::max(0.5F / motion, 1.0F));
    }
    const float bar = bar_for(kind, largest);
    for (const Target& subject : subjects_)
      arrow(interpolated_centre(world_, subject, lag_), read(subject), bar, style, unit);
    const bool scaled = peaks_.at(kind) > 1e-9F;
    legend_.rows.push_back(
        {std::string(style.name) + "  " + (scaled ? format_number(bar, unit) : "none yet"), style.color, true});
  }

  /// Draws the force arrows. Impact forces are far larger than steady ones, so contact forces set the scale only if
  /// there are no others.
  void forces() {
    const std::span<const Target> subjects = std::span(subjects_).first(std::min(subjects_.size(), kMaxWithForces));
    std::vector<std::vector<Force>> all;
    std::array<float, kForceStyles.size()> largest{};
    for (const Target& subject : subjects) {
      for (const Force& force : all.emplace_back(forces_on(world_, subject))) {
        float& size = largest.at(static_cast<std::size_t>(force.source));
        size = std::max(size, glm::length(force.force));
      }
    }
    float lasting = 0;
    for (const ForceSource source :
         {ForceSource::Weight, ForceSource::Spring, ForceSource::Field, ForceSource::Thruster})
      lasting = std::max(lasting, largest.at(static_cast<std::size_t>(source)));
    const float bar = bar_for(4, lasting > 0 ? lasting : std::ranges::max(largest));
    for (std::size_t i = 0; i < subjects.size(); ++i) forces_on_one(subjects[i], all[i], bar);
    legend_.rows.push_back({peaks_[4] > 1e-9F ? format_number(bar, "N") : "none yet", palette::kPointer, true});
    for (std::size_t source = 0; source < largest.size() && !labelled_; ++source) {
      if (largest.at(source) > 0) legend_.rows.push_back({kForceStyles.at(source).name, kForceStyles.at(source).color});
    }
    if (all.size() == 1 && !all[0].empty() && Legend::kBar * glm::length(net_force(all[0])) < 2 * bar)
      legend_.rows.push_back({"sum " + format_number(shown_sum(all[0], bar), "N", 3)});
    if (subjects.size() < subjects_.size()) legend_.rows.push_back({fmt::format("on the first {}", subjects.size())});
  }

  /// Returns the net force when it is too small for an arrow, rounded to about the precision of the other labels.
  static double shown_sum(const std::vector<Force>& forces, float bar) {
    const double step = bar / 100;
    return step * std::round(glm::length(net_force(forces)) / step);
  }

  void forces_on_one(const Target& subject, const std::vector<Force>& forces, float bar) {
    const glm::dvec3 centre = interpolated_centre(world_, subject, lag_);
    for (const Force& force : forces) {
      ArrowStyle style = kForceStyles.at(static_cast<std::size_t>(force.source));
      if (force.source == ForceSource::Joint && std::holds_alternative<ParticleId>(subject)) style.name = "link";
      arrow(force.point + centre - world_.position(subject), force.force, bar, style, "N");
    }
    if (forces.size() > 1 && labelled_) arrow(centre, net_force(forces), bar, {"sum", palette::kPointer}, "N");
  }

  const std::vector<Target>& subjects_;
  Arrows::Peaks& peaks_;
  const World& world_;
  const OverlayDef& overlays_;
  float lag_;  ///< s
  Annotations& annotations_;
  bool labelled_ = subjects_.size() <= kMaxLabelled;
  Legend legend_{"Arrows"};
};

}  // namespace

void Arrows::annotate(const Workspace& workspace, const std::vector<Target>& subjects, float lag,
                      Annotations& annotations, std::vector<Legend>& legends) {
  if (std::exchange(subjects_, subjects) != subjects || workspace.document.world().step_count() == 0) peaks_ = {};
  ArrowBuilder(workspace, subjects_, peaks_, lag, annotations).annotate(legends);
}

}  // namespace mulli::app
