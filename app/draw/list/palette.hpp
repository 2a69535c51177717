#pragma once

#include <mulli/math.hpp>

#include <array>
#include <cstdint>

namespace mulli::app::palette {

constexpr Color rgb(std::uint32_t hex) {
  return {static_cast<float>(hex >> 16U) / 255, static_cast<float>((hex >> 8U) & 255U) / 255,
          static_cast<float>(hex & 255U) / 255};
}

/// The default colours of things: the Okabe-Ito palette, which stays distinct under the common kinds of colour
/// blindness.
inline constexpr std::array<Color, 7> kThings{rgb(0xE69F00), rgb(0x56B4E9), rgb(0x009E73), rgb(0xD55E00),
                                              rgb(0xCC79A7), rgb(0x0072B2), rgb(0xF0E442)};

/// The default colours of bodies, in the order of BodyMaterial from Wood on.
inline constexpr std::array<Color, 7> kMaterials{rgb(0xC8954F), rgb(0xC3CAD2), rgb(0x9A948A), rgb(0xD55E00),
                                                 rgb(0xBFE6F7), rgb(0xBFE8E0), rgb(0xB5527E)};

inline constexpr Color kFloor = rgb(0x888B8E);
inline constexpr Color kStatic = rgb(0x98A1AD);
inline constexpr Color kSteel = rgb(0xC9D1DB);
inline constexpr Color kDarkSteel = rgb(0x4A5260);  ///< for thin things against a light backdrop
inline constexpr Color kHair = rgb(0xA8622D);
inline constexpr Color kSand = rgb(0xE3BC7A);
inline constexpr Color kWater = rgb(0x2E9BE0);
inline constexpr Color kEmitter = rgb(0xE69F00);
inline constexpr Color kField = rgb(0x56B4E9);
inline constexpr Color kPulled = rgb(0xFF6A13);
inline constexpr Color kPushed = rgb(0x2F9BFF);
inline constexpr Color kSensor = rgb(0x56B4E9);
inline constexpr Color kPointer = rgb(0xFFFFFF);
inline constexpr Color kContactGap = rgb(0x33DDFF);
inline constexpr Color kContactTouch = rgb(0xFFF200);
inline constexpr Color kContactDeep = rgb(0xFF2D55);

inline Color for_index(std::uint32_t index) { return kThings.at(index % kThings.size()); }

}  // namespace mulli::app::palette
