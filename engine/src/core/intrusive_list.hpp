#pragma once

#include <cstdint>
#include <vector>

namespace mulli {

inline constexpr std::uint32_t kListEnd = 0xFFFFFFFF;

/// A node of an intrusive doubly linked list. The entries are in an array and link to each other by index, so inserting
/// and removing never allocate.
struct ListLink {
  std::uint32_t next = kListEnd;
  std::uint32_t previous = kListEnd;
};

/// Inserts an entry at the front of the list that starts at `head`.
template <class Entry>
void list_push_front(std::vector<Entry>& entries, ListLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  entries[index].*link = {head, kListEnd};
  if (head != kListEnd) (entries[head].*link).previous = index;
  head = index;
}

/// Removes an entry from the list that starts at `head`.
template <class Entry>
void list_remove(std::vector<Entry>& entries, ListLink Entry::*link, std::uint32_t& head, std::uint32_t index) {
  const ListLink own = entries[index].*link;
  if (own.next != kListEnd) (entries[own.next].*link).previous = own.previous;
  (own.previous != kListEnd ? (entries[own.previous].*link).next : head) = own.next;
}

}  // namespace mulli
