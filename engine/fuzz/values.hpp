#pragma once

#include <mulli/fields.hpp>
#include "scene/json/json.hpp"

#include <random>

namespace mulli::fuzz {

/// Generates random JSON of the form that the reader expects for a field.
class Values {
 public:
  /// If `wild` is set, most numbers are extreme.
  explicit Values(unsigned seed, bool wild = false) : bits_(seed), wild_(wild) {}

  [[nodiscard]] bool wild() const { return wild_; }

  /// Returns an integer in [0, count).
  std::size_t below(std::size_t count) { return bits_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  double between(double low, double high);

  template <class List>
  auto& pick(List& list) {
    return list[below(std::size(list))];
  }

  /// Returns a number of either sign that is at or near a bound of the engine or of a numeric type.
  double extreme();
  scene::Json of(const Field& field);
  /// Returns an object with all the required fields and a random choice of the others.
  scene::Json object(const std::vector<Field>& known);
  /// Returns a reference to one of the first few objects of a list.
  scene::Json reference(std::string_view noun);
  /// Returns the text of a random OBJ file.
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
  Range usual_;  ///< the usual range of the field that is being generated
};

}  // namespace mulli::fuzz
