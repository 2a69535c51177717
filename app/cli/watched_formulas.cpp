#include "cli/watched_formulas.hpp"

#include "measure/csv.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mulli::app {
namespace {

Formula formula_of_flag(const char* flag, const std::string& text, const Scene& scene) {
  try {
    return {text, scene};
  } catch (const Error& error) {
    const std::string_view cause = std::string_view(error.what()).substr(error.field().size());
    throw Error(fmt::format(R"({} "{}"{})", flag, text, cause));
  }
}

}  // namespace

WatchedFormulas::WatchedFormulas(const Scene& scene, const std::string& until,
                                 const std::vector<std::string>& printed) {
  if (!until.empty()) until_ = formula_of_flag("--until", until, scene);
  for (const std::string& text : printed) printed_.push_back({text, formula_of_flag("--print", text, scene)});
}

void WatchedFormulas::evaluate(const Scene& scene, const Runtime& runtime, const EnergyAccount& energy) {
  stop_ = until_ && until_->evaluate(scene, runtime, &energy) > 0;
  for (Printed& each : printed_) each.value = each.formula.evaluate(scene, runtime, &energy);
}

std::string WatchedFormulas::csv_titles() const {
  std::string titles = "step,time";
  for (const Printed& each : printed_) titles += "," + csv_cell(escape_spreadsheet_formulas(each.text));
  return titles + '\n';
}

std::string WatchedFormulas::csv_row(const World& world) const {
  std::string row = fmt::format("{},{}", world.step_count(), world.time());
  for (const Printed& each : printed_) row += std::isnan(each.value) ? "," : fmt::format(",{}", each.value);
  return row + '\n';
}

std::string WatchedFormulas::line() const {
  std::string values;
  for (const Printed& each : printed_) values += fmt::format("{}{:.9g}", values.empty() ? "" : " ", each.value);
  return values;
}

}  // namespace mulli::app
