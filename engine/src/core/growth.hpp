#pragma once

// std::vector doubles its capacity, which can leave half of a large world's memory unused. These functions grow a
// vector by an eighth instead.

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace mulli {

/// Returns the capacity to reserve for `size` items. The added 4 makes a short vector grow too.
inline std::size_t grown_capacity(std::size_t size) { return size + size / 8 + 4; }

template <class T>
void ensure_capacity(std::vector<T>& list, std::size_t size) {
  if (size > list.capacity()) list.reserve(grown_capacity(size));
}

template <class T>
[[gnu::always_inline]] inline T& append(std::vector<T>& list, std::type_identity_t<T>&& item) {
  if (list.size() == list.capacity()) [[unlikely]]
    list.reserve(grown_capacity(list.size()));
  return list.emplace_back(std::move(item));
}

template <class T>
void resize(std::vector<T>& list, std::size_t size) {
  ensure_capacity(list, size);
  list.resize(size);
}

/// Frees the spare capacity of a vector that is less than three quarters full. That threshold is well beyond the growth
/// step, so a vector whose size only fluctuates is not reallocated.
template <class T>
void trim(std::vector<T>& list) {
  if (list.capacity() < list.size() * 4 / 3 + 48) return;
  std::vector<T> smaller;
  smaller.reserve(grown_capacity(list.size()) + 16);
  smaller.assign(std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
  list.swap(smaller);
}

}  // namespace mulli
