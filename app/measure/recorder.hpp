#pragma once

#include "measure/display.hpp"

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace mulli::app {

/// Where a body or a particle was. The centre is unknown while it did not exist.
struct PoseSample {
  glm::dvec3 centre{kUnknown};  ///< of mass, m
  glm::quat rotation = kNoRotation;
};

struct StepImpacts {
  std::vector<Impact> now;             ///< the hardest few of one step
  std::shared_ptr<const Impact> last;  ///< the hardest of the last step that had any
  double time = 0;                     ///< s
};

struct TimedImpact {
  Impact impact;
  double time = 0;  ///< at the end of its step, s
};

using Pair = std::pair<Target, Target>;

/// Keeps, step by step, what a display needs of a document's run, and nothing else.
///
/// The past that it lacks, as for a new plot or after an undo, it replays on a copy of the timeline.
class Recorder {
 public:
  static constexpr std::size_t kMaxSubjects = 256;
  static constexpr std::size_t kMaxTracked = 64;
  static constexpr std::size_t kStepsTimed = 300;

  /// Call once a frame. It replays as much as fits in about `budget` seconds. With none, it leaves that for later.
  void update(const Document& document, Display& display, double budget);
  /// Takes one step of the document.
  void step(Document& document, Display& display);

  /// The selected bodies and particles, or with no selection those that can move; the first kMostSubjects of them.
  [[nodiscard]] const std::vector<Target>& subjects() const { return subjects_; }
  /// Of the first kMostTracked subjects.
  [[nodiscard]] const Series<std::vector<PoseSample>>& track() const { return track_; }
  [[nodiscard]] const Series<EnergyAccount>& energy() const { return energy_; }
  /// When that account was opened, s.
  [[nodiscard]] double energy_since() const { return energy_since_; }
  /// Of the steps that were last taken, wherever they lie on the timeline.
  [[nodiscard]] const std::deque<StepStats>& timings() const { return timings_; }
  /// Up to a step, and between a pair if one is given.
  [[nodiscard]] std::optional<TimedImpact> last_impact(std::uint64_t step, const std::optional<Pair>& pair) const;

 private:
  struct Channels {
    std::vector<PlotSeries*> probes;
    bool energy = false;
    bool step_impacts = false;
    bool track = false;
  };

  static Channels channels_for(Display& display);
  template <class Visit>
  void each_series(const Channels& channels, const Visit& visit);

  /// Drops what the timeline no longer holds. Returns the series that are wanted.
  Channels prune(const Document& document, Display& display);
  void choose_subjects(const Document& document);
  void replay(const Timeline& timeline, const Channels& channels, std::uint64_t from, double budget);
  void before_step(const World& world, const Channels& channels);
  void record(const World& world, const Channels& channels);

  std::optional<std::uint64_t> run_;
  std::optional<std::uint64_t> revision_;
  std::set<Thing> selection_;
  std::vector<Target> subjects_;
  bool needs_backfill_ = false;

  Series<std::vector<PoseSample>> track_;
  Series<EnergyAccount> energy_;
  double energy_since_ = 0;
  Series<StepImpacts> step_impacts_;
  Bookkeeper bookkeeper_;
  std::optional<EnergyAccount> account_;  ///< during a step
  std::deque<StepStats> timings_;
  double step_seconds_ = 0;  ///< in all
  double steps_ = 0;
};

/// The pair that the contact inspector shows: two selected solids, else the last impact or a contact of the selection.
std::optional<Pair> inspected_pair(const Document& document, const Recorder& recorder);

/// The hardest impact of the last step that involves all of a selection of one or two solids, or any of a larger one.
std::optional<Impact> impact_on_selection(const Document& document);

}  // namespace mulli::app
