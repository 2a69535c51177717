// The public Formula: a CompiledFormula that throws for bad text, and that keeps its own state between steps.
#include <mulli/internal/rule_runner.hpp>

namespace mulli {

struct Formula::Program {
  internal::CompiledFormula formula;
};

struct Formula::History {
  std::uint64_t step = 0;          ///< the step of the last evaluation
  internal::FormulaValue before;   ///< the result of the last evaluation in an earlier step
  internal::FormulaValue current;  ///< the result in `step`
  std::optional<Impact> impact;    ///< the strongest impact of the last step that had any
};

Formula::Formula(const std::string& text, const World& world)
    : program_(std::make_shared<Program>(Program{{text, world}})) {
  if (const std::string problem = program_->formula.problem(); !problem.empty()) throw Error("formula", problem);
}

Formula::Formula(const std::string& text, const Scene& scene)
    : program_(std::make_shared<Program>(Program{{text, scene}})) {
  if (!program_->formula.is_valid()) throw Error("formula", program_->formula.explain(scene));
}

double Formula::evaluate(const World& world, const EnergyAccount* energy) { return advance({world, energy}); }

double Formula::evaluate(const Scene& scene, const Runtime& runtime, const EnergyAccount* energy) {
  std::optional<internal::RuleRunner> unstarted;
  const internal::RuleRunner* runner = internal::runner_of(runtime);
  internal::FormulaContext now =
      (runner != nullptr ? *runner : unstarted.emplace(scene)).context(scene, runtime.keys());
  now.energy = energy;
  return advance(std::move(now));
}

double Formula::advance(internal::FormulaContext now) {
  const World& world = now.world;
  History next{.step = world.step_count()};
  if (history_) {
    next.before = history_->step == next.step ? history_->before : history_->current;
    next.impact = history_->impact;
  }
  if (program_->formula.uses(internal::Scope::Impact)) {
    if (const std::vector<Impact> latest = impacts(world); !latest.empty()) next.impact = latest.front();
  }
  now.impact = next.impact ? &*next.impact : nullptr;
  next.current = program_->formula.read(now, &next.before);
  history_ = std::make_shared<History>(std::move(next));
  return history_->current.value;
}

const std::string& Formula::unit() const { return program_->formula.unit(); }

}  // namespace mulli
