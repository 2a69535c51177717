#include "overlay/rule_overlays.hpp"

#include "measure/number_format.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mulli::app {

void annotate_rays(const Document& document, Annotations& annotations) {
  constexpr Color kRayColor = palette::rgb(0xD55E00);
  if (document.info().rules.empty()) return;
  const Simulation& simulation = document.timeline().simulation();
  for (const internal::SensorRay& ray : simulation.rules().rays(document.scene(), simulation.runtime().keys())) {
    annotations.line({ray.from, ray.to}, kRayColor, 1.5F);
    if (ray.hit) annotations.dot(ray.to, kRayColor, 3.5F);
  }
}

std::optional<Legend> variables_legend(const Document& document) {
  const RuleState& state = document.rules().state();
  Legend legend{"Variables"};
  for (std::size_t i = 0; i < state.variables.size(); ++i) {
    const VariableDef& variable = state.variables[i];
    if (variable.show == VariableWidget::Readout || variable.show == VariableWidget::Slider)
      legend.rows.push_back({variable.name + "  " + format_variable(state.values[i], variable.unit), kToolColor});
  }
  return legend.rows.empty() ? std::nullopt : std::optional(legend);
}

std::string format_variable(double value, const std::string& unit) {
  if (value != std::round(value) || std::abs(value) >= 1e12) return format_number(value, unit);
  return fmt::format("{}{}{}", static_cast<long long>(value), unit.empty() ? "" : " ", unit);
}

}  // namespace mulli::app
