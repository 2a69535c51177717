#pragma once

// A vector doubles its room, which can leave half of a large world's memory unused. These grow by a quarter.

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace mulli {

template <class T>
void make_room(std::vector<T>& list, std::size_t size) {
  if (size > list.capacity()) list.reserve(size + size / 4 + 3);
}

template <class T>
T& append(std::vector<T>& list, T item) {
  make_room(list, list.size() + 1);
  return list.emplace_back(std::move(item));
}

template <class T>
void resize(std::vector<T>& list, std::size_t size) {
  make_room(list, size);
  list.resize(size);
}

/// Gives back the room of a list that has shrunk to under a third of it. One that only wavers keeps it.
template <class T>
void trim(std::vector<T>& list) {
  if (list.capacity() < 3 * list.size() + 48) return;
  std::vector<T> smaller;
  smaller.reserve(list.size() + list.size() / 4 + 16);
  smaller.assign(std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
  list.swap(smaller);
}

}  // namespace mulli
