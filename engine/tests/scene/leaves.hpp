#pragma once

#include <mulli/fields.hpp>

#include <functional>
#include <type_traits>

namespace mulli {

/// A handle within a definition, represented by its generation.
struct Handle {
  std::uint32_t* generation = nullptr;
};
/// A leaf of a definition's tree of fields: a number, an enumeration or a handle.
using Leaf = std::variant<float*, double*, int*, std::uint32_t*, Choice, Handle>;

/// Walks a definition's tree of fields. It visits every part that is present, and the first two items of each list.
struct LeafWalker {
  std::function<void(const Field& outermost, const Field& innermost, Leaf leaf)> on_leaf;
  std::function<void(const Field& field)> on_field = [](const Field&) {};
  const Field* outermost = nullptr;
  const Field* innermost = nullptr;

  template <class T>
  void operator()(T* value) const {
    if constexpr (std::is_constructible_v<Leaf, T*>) {
      on_leaf(*outermost, *innermost, value);
    } else if constexpr (!std::is_same_v<T, bool> && !std::is_same_v<T, std::string> && !std::is_same_v<T, Model>) {
      for (const Field& field : fields(*value)) {
        on_field(field);
        std::visit(LeafWalker{on_leaf, on_field, outermost != nullptr ? outermost : &field, &field}, field.value);
      }
    }
  }
  template <class T>
  void operator()(std::optional<T>* value) const {
    if (*value) (*this)(&**value);
  }
  template <class T>
  void operator()(std::vector<T>* values) const {
    for (std::size_t i = 0; i < values->size() && i < 2; ++i) (*this)(&(*values)[i]);
  }
  template <class... Kinds>
  void operator()(std::variant<Kinds...>* value) const {
    std::visit([this](auto& kind) { (*this)(&kind); }, *value);
  }
  template <glm::length_t Size, class T>
  void operator()(glm::vec<Size, T>* vector) const {
    for (int i = 0; i < Size; ++i) (*this)(&(*vector)[i]);
  }
  template <class Tag>
  void operator()(Id<Tag>* id) const {
    on_leaf(*outermost, *innermost, Handle{&id->generation});
  }
  void operator()(glm::quat* rotation) const {
    for (int i = 0; i < 4; ++i) (*this)(&(*rotation)[i]);
  }
  void operator()(Range* range) const {
    (*this)(&range->min);
    (*this)(&range->max);
  }
  void operator()(Choice choice) const { on_leaf(*outermost, *innermost, choice); }
};

}  // namespace mulli
