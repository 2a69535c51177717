#pragma once

#include <mulli/ids.hpp>

#include "core/growth.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace mulli {

inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

/// A slot array with a free list, in which an item keeps its index until it is erased. A slot's generation is odd while
/// the slot is in use.
template <class T>
class Pool {
 public:
  std::uint32_t insert(const T& item) { return insert(T(item)); }

  std::uint32_t insert(T&& item) {
    if (free_.empty()) {
      append(items_, std::move(item));
      generations_.push_back(1);
      return slots() - 1;
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    items_[index] = std::move(item);
    ++generations_[index];
    return index;
  }

  void reserve(std::size_t count) { items_.reserve(count); }

  void erase(std::uint32_t index) {
    items_[index] = T{};
    ++generations_[index];
    free_.push_back(index);
  }

  T& operator[](std::uint32_t index) { return items_[index]; }
  const T& operator[](std::uint32_t index) const { return items_[index]; }
  [[nodiscard]] std::uint32_t slots() const { return static_cast<std::uint32_t>(items_.size()); }
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(items_.size() - free_.size()); }
  [[nodiscard]] bool empty() const { return count() == 0; }
  [[nodiscard]] bool used(std::uint32_t index) const { return generations_[index] % 2 == 1; }

  template <class Tag>
  [[nodiscard]] bool contains(Id<Tag> id) const {
    return id.index < slots() && used(id.index) && generations_[id.index] == id.generation;
  }

  template <class IdType>
  [[nodiscard]] IdType id(std::uint32_t index) const {
    return {index, generations_[index]};
  }

  /// Calls `visit(index)` for each slot in use, in order.
  template <class Visit>
  void each(Visit&& visit) const {
    for (std::uint32_t index = 0; index < slots(); ++index) {
      if (used(index)) visit(index);
    }
  }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> generations_;
  std::vector<std::uint32_t> free_;
};

template <class Container>
std::uint32_t count_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

}  // namespace mulli
