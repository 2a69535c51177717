#include "measure/recorder.hpp"

#include "document/edit/connections.hpp"

#include <algorithm>
#include <chrono>

namespace mulli::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kStepsKept = 65536;
constexpr std::size_t kStepsTracked = 8192;
constexpr std::size_t kMaxImpactsPerStep = 16;
/// The fewest steps that are worth replaying, because the seek to their start replays some steps too.
constexpr double kMinReplaySteps = 60;
/// The estimated cost of recording one step, not counting the step itself, s.
constexpr double kRecordingCost = 2e-5;

bool is_between(const Impact& impact, const Pair& pair) {
  return Pair(impact.a, impact.b) == pair || Pair(impact.b, impact.a) == pair;
}

std::vector<Target> selected_solids(const Document& document) {
  std::vector<Target> solids;
  for (const Thing& thing : with_particles(document.world(), document.selection())) {
    if (const std::optional<Target> solid = as_solid(thing)) solids.push_back(*solid);
  }
  return solids;
}

std::vector<PoseSample> sample_poses(const World& world, const std::vector<Target>& subjects) {
  std::vector<PoseSample> samples(std::min(subjects.size(), Recorder::kMaxTracked));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!contains(world, owner(subjects[i]))) continue;
    samples[i].centre = world.position(subjects[i]);
    if (const BodyId* body = std::get_if<BodyId>(&subjects[i])) samples[i].rotation = world.rotation(*body);
  }
  return samples;
}

StepImpacts impacts_of_step(const World& world, const StepImpacts* before) {
  StepImpacts step_impacts{impacts(world), before != nullptr ? before->last : nullptr, world.time()};
  step_impacts.now.resize(std::min(step_impacts.now.size(), kMaxImpactsPerStep));
  step_impacts.now.shrink_to_fit();
  if (!step_impacts.now.empty()) step_impacts.last = std::make_shared<Impact>(step_impacts.now.front());
  return step_impacts;
}

}  // namespace

Recorder::Channels Recorder::channels_for(Display& display) {
  Channels channels{.energy = display.panel == Panel::Energy,
                    .step_impacts = display.panel == Panel::Contact || display.overlays.separation,
                    .track = display.overlays.trails || display.overlays.strobe};
  for (Plot& plot : display.plots) {
    const auto offer = [&](PlotSeries& probe) {
      display.panel ? channels.probes.push_back(&probe) : probe.readings.clear();
    };
    offer(plot.x);
    for (PlotSeries& probe : plot.y) offer(probe);
  }
  if (display.lesson) {
    for (Prediction& p : display.lesson->predictions)
      channels.probes.insert(channels.probes.end(), {&p.predicted, &p.measured});
  }
  for (const PlotSeries* probe : channels.probes) {
    channels.energy |= probe->formula.uses(Scope::Energy);
    channels.step_impacts |= probe->formula.uses(Scope::Impact);
  }
  return channels;
}

template <class Visit>
void Recorder::each_series(const Channels& channels, const Visit& visit) {
  if (channels.energy) visit(energy_);
  if (channels.step_impacts) visit(step_impacts_);
  if (channels.track) visit(track_);
  for (PlotSeries* probe : channels.probes) visit(probe->readings);
}

Recorder::Channels Recorder::prune(const Document& document, Display& display) {
  const Timeline& timeline = document.timeline();
  const bool revised = std::exchange(revision_, document.revision()) != document.revision();
  const bool other_run = std::exchange(run_, timeline.run()) != timeline.run();
  Channels channels = channels_for(display);
  if (revised) display.rebind(document.scene());
  if (revised || selection_ != document.selection()) choose_subjects(document);
  if (!channels.energy) energy_.clear();
  if (!channels.step_impacts) step_impacts_.clear();
  if (!channels.track) track_.clear();
  each_series(channels, [&](auto& series) {
    series.cut_after(timeline.last_step());
    const bool edited_at_start = revised && series.first() == timeline.last_step();
    if (other_run || edited_at_start || series.at(timeline.now()) == nullptr) series.clear();
    needs_backfill_ |= series.empty();
  });
  return channels;
}

void Recorder::choose_subjects(const Document& document) {
  const World& world = document.world();
  selection_ = document.selection();
  std::vector<Target> chosen = selected_solids(document);
  const auto add_moving = [&](const auto& ids) {
    for (std::size_t i = 0; i < ids.size() && chosen.size() < kMaxSubjects; ++i) {
      if (!is_fixed(world, ids[i])) chosen.emplace_back(ids[i]);
    }
  };
  if (chosen.empty()) {
    add_moving(world.all<BodyId>());
    add_moving(world.all<ParticleId>());
  }
  chosen.resize(std::min(chosen.size(), kMaxSubjects));
  if (std::exchange(subjects_, chosen) != chosen) track_.clear();
}

void Recorder::update(const Document& document, Display& display, double budget) {
  const Timeline& timeline = document.timeline();
  const Channels channels = prune(document, display);
  if (budget > 0 && std::exchange(needs_backfill_, false)) {
    const double affordable = budget / (kRecordingCost + step_seconds_ / std::max(steps_, 1.0));
    const auto held = static_cast<double>(timeline.now() - timeline.first_step());
    const std::uint64_t from = timeline.now() - static_cast<std::uint64_t>(std::min(affordable, held));
    if (affordable >= kMinReplaySteps && timeline.last_step() > from) replay(timeline, channels, from, budget);
  }
  each_series(channels, [&](auto& series) {
    if (series.at(timeline.now()) == nullptr) series.clear();
  });
  record(timeline.simulation(), channels);
}

/// Fills the series from step `from` by replaying a copy of the timeline. It continues past the current step while the
/// time budget lasts.
void Recorder::replay(const Timeline& timeline, const Channels& channels, std::uint64_t from, double budget) {
  const Clock::time_point start = Clock::now();
  each_series(channels, [&](auto& series) {
    if (series.first() > from && series.end() - series.first() < kMinReplaySteps) series.clear();
  });
  Timeline copy{Scene()};
  copy.restore(timeline.state());
  copy.seek(from);
  const World& world = copy.simulation().scene().world;
  record(copy.simulation(), channels);
  while (copy.now() < timeline.last_step()) {
    const double spent = std::chrono::duration<double>(Clock::now() - start).count();
    if (spent > (copy.now() < timeline.now() ? 3 * budget : budget)) break;
    copy.step([&] { record(copy.simulation(), channels); }, [&] { before_step(world, channels); });
  }
}

void Recorder::step(Document& document, Display& display) {
  const World& world = document.world();
  const Channels channels = prune(document, display);
  const Simulation& simulation = document.timeline().simulation();
  record(simulation, channels);
  document.step([&] { record(simulation, channels); }, [&] { before_step(world, channels); });
  timings_.push_back(world.stats());
  if (timings_.size() > kStepsTimed) timings_.pop_front();
  step_seconds_ += world.stats().total_ms / 1000;
  ++steps_;
}

void Recorder::before_step(const World& world, const Channels& channels) {
  if (!channels.energy || energy_.end() != world.step_count() + 1 || energy_.empty()) return;
  bookkeeper_.before_step(world, account_.emplace(*energy_.at(world.step_count())));
}

void Recorder::record(const Simulation& simulation, const Channels& channels) {
  const World& world = simulation.scene().world;
  const std::uint64_t step = world.step_count();
  if (account_) {
    bookkeeper_.after_step(world, *account_);
    energy_.add(step, *account_, kStepsKept);
    account_.reset();
  } else if (channels.energy && energy_.empty()) {
    energy_.add(step, open_account(world), kStepsKept);
    energy_since_ = world.time();
  }
  if (channels.step_impacts && step_impacts_.comes_next(step))
    step_impacts_.add(step, impacts_of_step(world, step_impacts_.at(step - 1)), kStepsKept);
  if (channels.track && track_.comes_next(step)) track_.add(step, sample_poses(world, subjects_), kStepsTracked);
  const StepImpacts* step_impacts = step_impacts_.at(step);
  FormulaContext now = simulation.rules().context(simulation.scene(), simulation.runtime().keys());
  now.energy = energy_.at(step);
  now.impact = step_impacts != nullptr ? step_impacts->last.get() : nullptr;
  for (PlotSeries* probe : channels.probes) {
    Series<FormulaValue>& readings = probe->readings;
    if (readings.comes_next(step)) readings.add(step, probe->formula.read(now, readings.at(step - 1)), kStepsKept);
  }
}

std::optional<TimedImpact> Recorder::last_impact(std::uint64_t step, const std::optional<Pair>& pair) const {
  for (const StepImpacts* step_impacts = step_impacts_.at(step); step_impacts != nullptr && step_impacts->last;
       step_impacts = step_impacts_.at(--step)) {
    for (const Impact& impact : step_impacts->now) {
      if (!pair || is_between(impact, *pair)) return TimedImpact{impact, step_impacts->time};
    }
  }
  return std::nullopt;
}

std::optional<Pair> inspected_pair(const Document& document, const Recorder& recorder) {
  const World& world = document.world();
  const std::vector<Target> solids = selected_solids(document);
  if (solids.size() == 2) return Pair(solids[0], solids[1]);
  const auto suits = [&](const Target& a, const Target& b) {
    const auto testable = [&](const Target& t) { return as_solid(owner(t)) && contains(world, owner(t)); };
    const auto chosen = [&](const Target& t) { return std::ranges::binary_search(solids, t); };
    return testable(a) && testable(b) && a != b && (solids.empty() || chosen(a) || chosen(b));
  };
  const std::optional<TimedImpact> last = recorder.last_impact(world.step_count(), std::nullopt);
  if (last && suits(last->impact.a, last->impact.b)) return Pair(last->impact.a, last->impact.b);
  for (const ContactPoint& contact : world.contacts()) {
    if (suits(contact.a, contact.b)) return Pair(contact.a, contact.b);
  }
  for (const CandidatePair& near : candidate_pairs(world)) {
    if (suits(near.a, near.b)) return Pair(near.a, near.b);
  }
  return std::nullopt;
}

std::optional<Impact> impact_on_selection(const Document& document) {
  const std::vector<Target> solids = selected_solids(document);
  for (const Impact& impact : impacts(document.world())) {
    const auto involved = std::ranges::count(solids, impact.a) + std::ranges::count(solids, impact.b);
    if (involved >= (solids.size() > 2 ? 1 : std::ssize(solids))) return impact;
  }
  return std::nullopt;
}

}  // namespace mulli::app
