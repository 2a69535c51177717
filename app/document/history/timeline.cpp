#include "document/history/timeline.hpp"

#include "document/edit/challenge.hpp"

#include <algorithm>
#include <utility>

namespace mulli::app {
namespace {

constexpr std::uint64_t kStepsBetweenKeyframes = 30;
constexpr std::size_t kMaxAbandoned = 1024;
/// A step with more actions than this gets a keyframe, which is cheaper than replaying them.
constexpr std::ptrdiff_t kMaxActionsOfAStep = 4;

constexpr auto step_of = [](const std::shared_ptr<const Timeline::Keyframe>& key) { return key->checkpoint.step; };

Timeline::Actions::const_iterator first_after(const Timeline::Actions& actions, std::uint64_t step) {
  return std::ranges::upper_bound(actions, step, {}, &StampedAction::step);
}

}  // namespace

Timeline::Timeline(SavedRun run, std::size_t budget)
    : simulation_(std::move(run)),
      budget_(budget),
      last_step_(now()),
      latest_initial_state_(simulation_.initial_state()) {}

std::uint64_t Timeline::first_step() const { return keyframes_.empty() ? now() : step_of(keyframes_.front()); }

bool Timeline::has_edits_ahead() const {
  return std::any_of(first_after(actions_, now()), actions_.end(),
                     [](const auto& stamped) { return std::holds_alternative<Edit>(stamped->action); });
}

std::size_t Timeline::bytes() const {
  std::size_t sum = 0;
  for (const Keyframes* list : {&keyframes_, &abandoned_}) {
    for (const auto& keyframe : *list) sum += keyframe->bytes;
  }
  return sum;
}

void Timeline::step(const std::function<void()>& stepped, const std::function<void()>& prepared) {
  if (wants_keyframe()) add_keyframe();
  simulation_.step(prepared);
  last_step_ = std::max(last_step_, now());
  if (stepped) stepped();
  replay_actions();
}

void Timeline::seek(std::uint64_t step) {
  step = std::clamp(step, first_step(), last_step_);
  if (step == now()) return;
  const auto& nearest = *std::prev(std::ranges::upper_bound(keyframes_, step, {}, step_of));
  if (step < now() || step_of(nearest) > now()) simulation_.restore(nearest->checkpoint);
  while (now() < step) this->step();
}

std::vector<Thing> Timeline::apply(const Action& action) {
  std::visit([&](const auto& wanted) { check_allowed(simulation_.scene(), wanted); }, action);
  abandon_from(now());
  if (now() < last_step_) {
    std::erase_if(actions_, [&](const auto& stamped) { return stamped->step > now(); });
    last_step_ = now();
    latest_initial_state_ = simulation_.initial_state();
    release_input();
  }
  std::vector<Thing> added = simulation_.apply(action);
  latest_initial_state_ = simulation_.initial_state();
  if (keyframes_.empty()) {
    actions_.clear();
  } else {
    actions_.push_back(std::make_shared<StampedAction>(StampedAction{now(), action}));
  }
  return added;
}

bool Timeline::restart() {
  const bool repeats = !keyframes_.empty() && first_step() == 0 && actions_.empty() &&
                       !keyframes_.front()->checkpoint.context.interacted;
  if (repeats) {
    seek(0);
    return true;
  }
  abandon_from(0);
  actions_.clear();
  ++run_;
  simulation_.restart(latest_initial_state_);
  last_step_ = now();
  return false;
}

Timeline::State Timeline::state() const {
  return {
      simulation_.checkpoint(), {keyframes_.begin(), keyframes_.end()}, actions_, last_step_, latest_initial_state_};
}

void Timeline::restore(const State& state) {
  abandon_from(0);
  ++run_;
  simulation_.restore(state.present);
  for (const auto& weak : state.keyframes) {
    if (auto keyframe = weak.lock()) keyframes_.push_back(std::move(keyframe));
  }
  std::erase_if(abandoned_, [&](const auto& key) { return std::ranges::find(keyframes_, key) != keyframes_.end(); });
  actions_ = state.actions;
  last_step_ = state.last_step;
  latest_initial_state_ = state.latest_initial_state;
  if (now() < last_step_ && (keyframes_.empty() || first_step() > now())) {
    keyframes_.push_front(std::make_shared<Keyframe>(Keyframe{state.present, state.present.scene->base_bytes}));
  }
  trim();
}

void Timeline::amend(const State& before, const Edit& edit) {
  const State after = state();
  const std::uint64_t run = run_;
  restore(before);
  try {
    apply(edit);
  } catch (const Error&) {
    restore(after);
  }
  run_ = run;
}

bool Timeline::wants_keyframe() const {
  if (keyframes_.empty()) return true;
  const std::uint64_t last = step_of(keyframes_.back());
  if (now() <= last) return false;
  return now() >= last + kStepsBetweenKeyframes ||
         first_after(actions_, now()) - first_after(actions_, now() - 1) > kMaxActionsOfAStep;
}

void Timeline::add_keyframe() {
  Keyframe keyframe{simulation_.checkpoint()};
  keyframe.bytes = keyframe.checkpoint.scene->base_bytes;
  // Keyframes share the snapshot under their initial states, so only the first one that uses it counts it.
  const SceneVersion& initial = simulation_.initial_state()->base();
  if (!keyframes_.empty() && &keyframes_.back()->checkpoint.context.initial_state->base() != &initial)
    keyframe.bytes += initial.base_bytes;
  keyframes_.push_back(std::make_shared<Keyframe>(std::move(keyframe)));
  trim();
}

void Timeline::abandon_from(std::uint64_t step) {
  const auto first = std::ranges::lower_bound(keyframes_, step, {}, step_of);
  abandoned_.insert(abandoned_.end(), first, keyframes_.end());
  keyframes_.erase(first, keyframes_.end());
}

/// Drops the oldest keyframes to meet the time and memory limits. The keyframe before the current step is always kept.
void Timeline::trim() {
  const auto steps_kept = static_cast<std::uint64_t>(kSecondsKept * simulation_.scene().world.settings().rate);
  std::size_t held = bytes();
  while (!abandoned_.empty() && (held > budget_ || abandoned_.size() > kMaxAbandoned)) {
    held -= abandoned_.front()->bytes;
    abandoned_.pop_front();
  }
  while (keyframes_.size() > 2 && step_of(keyframes_[1]) <= now() &&
         (held > budget_ || step_of(keyframes_[1]) + steps_kept <= now())) {
    held -= keyframes_.front()->bytes;
    keyframes_.pop_front();
  }
  while (!actions_.empty() && actions_.front()->step <= first_step()) actions_.pop_front();
}

void Timeline::release_input() {
  if (now() < last_step_) return;
  if (simulation_.scene().world.grabbed_point() || simulation_.tool_effector()) apply(Interaction(Release{}));
  if (!simulation_.held_button().empty()) apply(Interaction(HoldButton{}));
  if (simulation_.runtime().keys().any()) apply(Interaction(KeySet()));
}

void Timeline::replay_actions() {
  std::for_each(first_after(actions_, now() - 1), first_after(actions_, now()),
                [&](const auto& stamped) { simulation_.apply(stamped->action); });
}

}  // namespace mulli::app
