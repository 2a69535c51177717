#pragma once

#include <mulli/fields.hpp>
#include "scene/json/json.hpp"

#include <random>

namespace mulli::fuzz {

/// Draws JSON at random, with the form that the reader expects of a field.
class Values {
 public:
  /// When `wild`, most numbers are extreme.
  explicit Values(unsigned seed, bool wild = false) : bits_(seed), wild_(wild) {}

  [[nodiscard]] bool wild() const { return wild_; }

  /// From 0 to just under `count`.
  std::size_t below(std::size_t count) { return bits_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  double between(double low, double high);

  template <class List>
  auto& pick(List& list) {
    return list[below(std::size(list))];
  }

  /// At or about a bound of the engine or of a type, of either sign.
  double extreme();
  scene::Json of(const Field& field);
  /// Some of the fields, and all that are required.
  scene::Json object(const std::vector<Field>& known);
  /// One of the first few of a list.
  scene::Json reference(std::string_view noun);
  /// The text of an OBJ file.
  std::string obj();

 private:
  scene::Json number(bool whole);
  scene::Json shape(std::size_t kinds);

  template <class T>
  scene::Json draw(T* kind);
  template <class T>
  scene::Json draw(std::optional<T>* kind);
  template <class T>
  scene::Json draw(std::vector<T>* kind);
  template <glm::length_t Size, class T>
  scene::Json draw(glm::vec<Size, T>* kind);
  template <class Tag>
  scene::Json draw(Id<Tag>* kind);
  scene::Json draw(Choice choice);

  std::mt19937 bits_;  ///< its output is fixed by the standard, unlike that of the distributions
  bool wild_;
  Range usual_;  ///< of the field that is being drawn
};

}  // namespace mulli::fuzz
