#pragma once

// The formulas of `mulli run`: --until, --print and --trace-values.

#include <mulli/runtime.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

class WatchedFormulas {
 public:
  /// `until` may be empty. Throws Error, which names the flag, for a formula with a mistake.
  WatchedFormulas(const Scene& scene, const std::string& until, const std::vector<std::string>& printed);

  /// Evaluates them all. Call it at the start and after every step, since a formula may use the past.
  void evaluate(const Scene& scene, const Runtime& runtime, const EnergyAccount& energy);
  [[nodiscard]] bool should_stop() const { return stop_; }

  /// These return the first row of a CSV file, and the row of the present step. An unknown value is an empty cell.
  [[nodiscard]] std::string csv_titles() const;
  [[nodiscard]] std::string csv_row(const World& world) const;
  /// Returns the values on one line, with spaces between. An unknown one is "nan".
  [[nodiscard]] std::string line() const;

 private:
  struct Printed {
    std::string text;
    Formula formula;
    double value = 0;
  };

  std::optional<Formula> until_;
  std::vector<Printed> printed_;
  bool stop_ = false;
};

}  // namespace mulli::app
