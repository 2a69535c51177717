#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

namespace mulli::app {

/// A time series with one value for each of a range of consecutive steps.
template <class T>
class Series {
 public:
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] std::uint64_t first() const { return first_; }
  /// Returns the step after the last one.
  [[nodiscard]] std::uint64_t end() const { return first_ + values_.size(); }
  /// Returns the value at a step, or null if the step is out of range.
  [[nodiscard]] const T* at(std::uint64_t step) const {
    return step >= first_ && step < end() ? &values_[step - first_] : nullptr;
  }
  [[nodiscard]] bool comes_next(std::uint64_t step) const { return empty() || step == end(); }

  /// Appends a value, for which comes_next(step) must hold. The oldest value is dropped if there are more than `most`.
  void add(std::uint64_t step, T value, std::size_t most) {
    if (empty()) first_ = step;
    values_.push_back(std::move(value));
    if (values_.size() <= most) return;
    values_.pop_front();
    ++first_;
  }

  void cut_after(std::uint64_t step) {
    while (!empty() && end() - 1 > step) values_.pop_back();
  }
  void clear() { values_.clear(); }

 private:
  std::uint64_t first_ = 0;
  std::deque<T> values_;
};

}  // namespace mulli::app
