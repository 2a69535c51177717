#include "document/timeline.hpp"

#include "document/things.hpp"

#include <algorithm>
#include <utility>

namespace mulli::app {
namespace {

constexpr std::uint64_t kStepsBetweenCheckpoints = 30;
constexpr float kSecondsKept = 60;
constexpr std::size_t kBytesKept = std::size_t{256} << 20U;

}  // namespace

Timeline::Timeline(Scene scene) : simulation_(std::move(scene)) { forget_all(); }

bool Timeline::has_edits_ahead() const {
  return std::any_of(std::ranges::upper_bound(actions_, now(), {}, &StampedAction::step), actions_.end(),
                     [](const StampedAction& stamped) { return std::holds_alternative<Edit>(stamped.action); });
}

void Timeline::step() {
  simulation_.step();
  last_step_ = std::max(last_step_, now());
  if (now() >= checkpoints_.back().step + kStepsBetweenCheckpoints) add_checkpoint();
  replay_actions();
}

void Timeline::seek(std::uint64_t step) {
  step = std::clamp(step, first_step(), last_step_);
  const auto& nearest = *std::prev(std::ranges::upper_bound(checkpoints_, step, {}, &Simulation::Checkpoint::step));
  if (step < now() || nearest.step > now()) {
    simulation_.restore(nearest);
    replay_actions();
  }
  while (now() < step) this->step();
}

std::vector<Thing> Timeline::apply(const Action& action) {
  if (now() < last_step_) {
    std::erase_if(actions_, [&](const StampedAction& stamped) { return stamped.step > now(); });
    std::erase_if(checkpoints_, [&](const Simulation::Checkpoint& checkpoint) { return checkpoint.step > now(); });
    last_step_ = now();
    let_go();
  }
  std::vector<Thing> added = simulation_.apply(action);
  actions_.push_back({now(), action});
  return added;
}

void Timeline::restart() {
  simulation_.restart();
  forget_all();
}

void Timeline::restore(const Simulation::Checkpoint& checkpoint) {
  simulation_.restore(checkpoint);
  forget_all();
  let_go();
}

void Timeline::forget_all() {
  checkpoints_ = {simulation_.checkpoint()};
  actions_.clear();
  last_step_ = now();
}

/// A moment of the past may have a grab or a key held, whose release is no longer ahead.
void Timeline::let_go() {
  if (simulation_.scene().world.grabbed_point()) apply(Play(ReleaseGrab{}));
  if (simulation_.keys().any()) apply(Play(HeldKeys()));
}

void Timeline::replay_actions() {
  for (auto next = std::ranges::lower_bound(actions_, now(), {}, &StampedAction::step);
       next != actions_.end() && next->step == now(); ++next) {
    simulation_.apply(next->action);
  }
}

void Timeline::add_checkpoint() {
  const World& world = simulation_.scene().world;
  const auto for_time = static_cast<std::size_t>(kSecondsKept * world.settings().rate) / kStepsBetweenCheckpoints + 2;
  const std::size_t kept = std::clamp<std::size_t>(kBytesKept / snapshot_bytes(world), 2, for_time);
  while (checkpoints_.size() >= kept) checkpoints_.pop_front();
  checkpoints_.push_back(simulation_.checkpoint());
  while (!actions_.empty() && actions_.front().step < first_step()) actions_.pop_front();
}

}  // namespace mulli::app
