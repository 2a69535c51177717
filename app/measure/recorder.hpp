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

/// The pose of a body or a particle at one step. The centre is NaN if the thing did not exist then.
struct PoseSample {
  glm::dvec3 centre{kUnknown};  ///< the centre of mass, m
  glm::quat rotation = kNoRotation;
};

struct StepImpacts {
  std::vector<Impact> now;             ///< the strongest impacts of this step
  std::shared_ptr<const Impact> last;  ///< the strongest impact of the last step that had any
  double time = 0;                     ///< s
};

struct TimedImpact {
  Impact impact;
  double time = 0;  ///< the time at the end of the impact's step, s
};

using Pair = std::pair<Target, Target>;

/// Records, for each step of a document's run, the data that the display currently needs.
///
/// If past data is missing, as for a new plot or after an undo, it is filled in by replaying a copy of the timeline.
class Recorder {
 public:
  static constexpr std::size_t kMaxSubjects = 256;
  static constexpr std::size_t kMaxTracked = 64;
  static constexpr std::size_t kStepsTimed = 300;

  /// Brings the record in line with the document. Call it once a frame. It replays missing steps for about `budget`
  /// seconds; a budget of 0 defers that to a later call.
  void update(const Document& document, Display& display, double budget);
  /// Steps the document and records the step.
  void step(Document& document, Display& display);

  /// Returns the first kMaxSubjects selected bodies and particles, or the movable ones if nothing is selected.
  [[nodiscard]] const std::vector<Target>& subjects() const { return subjects_; }
  /// Returns the recorded poses of the first kMaxTracked subjects.
  [[nodiscard]] const Series<std::vector<PoseSample>>& track() const { return track_; }
  [[nodiscard]] const Series<EnergyAccount>& energy() const { return energy_; }
  /// Returns the time at which the energy account was opened, s.
  [[nodiscard]] double energy_since() const { return energy_since_; }
  /// Returns the statistics of the most recently computed steps, wherever they are on the timeline.
  [[nodiscard]] const std::deque<StepStats>& timings() const { return timings_; }
  /// Returns the last impact at or before `step`. If `pair` is given, only impacts between those two count.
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

  /// Drops recorded data that no longer matches the timeline, and returns the channels that the display needs.
  Channels prune(const Document& document, Display& display);
  void choose_subjects(const Document& document);
  void replay(const Timeline& timeline, const Channels& channels, std::uint64_t from, double budget);
  void before_step(const World& world, const Channels& channels);
  void record(const Simulation& simulation, const Channels& channels);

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
  std::optional<EnergyAccount> account_;  ///< is set only during a step
  std::deque<StepStats> timings_;
  double step_seconds_ = 0;  ///< the total time of all recorded steps, s
  double steps_ = 0;
};

/// Returns the pair that the contact inspector shows: the two selected solids, or else the last impact or a contact of
/// the selection.
std::optional<Pair> inspected_pair(const Document& document, const Recorder& recorder);

/// Returns the strongest impact of the last step that involves the selection. With one or two solids selected it must
/// involve them all, and with more it must involve any.
std::optional<Impact> impact_on_selection(const Document& document);

}  // namespace mulli::app
