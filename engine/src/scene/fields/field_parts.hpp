#pragma once

// What the descriptions of several definitions share.

#include <mulli/fields.hpp>

#include <type_traits>

namespace mulli::scene {

template <std::size_t Count>
using Words = std::array<std::string_view, Count>;

inline constexpr Range kFraction{0, 1};
inline constexpr Range kSize{0.01F, 20};
inline constexpr Range kHalfTurn{0, 3.14159F};

template <class Enum>
Choice choice(Enum& value, std::span<const std::string_view> words) {
  static_assert(std::is_same_v<std::underlying_type_t<Enum>, std::uint8_t>);
  return {reinterpret_cast<std::uint8_t*>(&value), words};
}

inline unsigned only_if(bool read) { return read ? 0 : Field::kUnread; }

inline Field name(std::string& value) { return {"name", &value, "", {}, "Optional, and unique in the scene"}; }

}  // namespace mulli::scene
