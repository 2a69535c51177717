#pragma once

// A vector doubles its room, which can leave half of a large world's memory unused. These grow by an eighth.

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace mulli {

inline std::size_t room_for(std::size_t size) { return size + size / 8 + 4; }

template <class T>
void make_room(std::vector<T>& list, std::size_t size) {
  if (size > list.capacity()) list.reserve(room_for(size));
}

template <class T>
[[gnu::always_inline]] inline T& append(std::vector<T>& list, std::type_identity_t<T>&& item) {
  if (list.size() == list.capacity()) [[unlikely]]
    list.reserve(room_for(list.size()));
  return list.emplace_back(std::move(item));
}

template <class T>
void resize(std::vector<T>& list, std::size_t size) {
  make_room(list, size);
  list.resize(size);
}

/// Gives back the room of a list that fills under three quarters of it. One that only wavers keeps it.
template <class T>
void trim(std::vector<T>& list) {
  if (list.capacity() < list.size() * 4 / 3 + 48) return;
  std::vector<T> smaller;
  smaller.reserve(room_for(list.size()) + 16);
  smaller.assign(std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
  list.swap(smaller);
}

}  // namespace mulli
