#pragma once

#include <cstdint>
#include <vector>

namespace mulli {

inline constexpr std::uint32_t kChainEnd = 0xFFFFFFFF;

/// An entry's place in a doubly linked list that is threaded through an array, so that changes never allocate.
struct ChainLink {
  std::uint32_t next = kChainEnd;
  std::uint32_t previous = kChainEnd;
};

template <class Entry>
void chain(std::vector<Entry>& entries, ChainLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  entries[index].*link = {head, kChainEnd};
  if (head != kChainEnd) (entries[head].*link).previous = index;
  head = index;
}

template <class Entry>
void unchain(std::vector<Entry>& entries, ChainLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  const ChainLink own = entries[index].*link;
  if (own.next != kChainEnd) (entries[own.next].*link).previous = own.previous;
  (own.previous != kChainEnd ? (entries[own.previous].*link).next : head) = own.next;
}

}  // namespace mulli
