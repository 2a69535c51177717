#pragma once

#include <cstdint>
#include <vector>

namespace mulli {

inline constexpr std::uint32_t kChainEnd = 0xFFFFFFFF;

/// A node of an intrusive doubly linked list. The entries are in an array and link to each other by index, so inserting
/// and removing never allocate.
struct ChainLink {
  std::uint32_t next = kChainEnd;
  std::uint32_t previous = kChainEnd;
};

/// Inserts an entry at the front of the list that starts at `head`.
template <class Entry>
void chain(std::vector<Entry>& entries, ChainLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  entries[index].*link = {head, kChainEnd};
  if (head != kChainEnd) (entries[head].*link).previous = index;
  head = index;
}

/// Removes an entry from the list that starts at `head`.
template <class Entry>
void unchain(std::vector<Entry>& entries, ChainLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  const ChainLink own = entries[index].*link;
  if (own.next != kChainEnd) (entries[own.next].*link).previous = own.previous;
  (own.previous != kChainEnd ? (entries[own.previous].*link).next : head) = own.next;
}

}  // namespace mulli
