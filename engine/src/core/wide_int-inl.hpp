// SIMD vectors of 32-bit indices, and the compaction of their lanes into lists.
#if defined(MULLI_CORE_WIDE_INT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_CORE_WIDE_INT_INL
#undef MULLI_CORE_WIDE_INT_INL
#else
#define MULLI_CORE_WIDE_INT_INL
#endif

#include "core/wide-inl.hpp"

#include <array>
#include <bit>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// The lanes are signed, because only signed integers can be compared in one instruction on every instruction set.
using WideIntTag = hn::RebindToSigned<Tag>;
using WideInt = hn::Vec<WideIntTag>;

HWY_INLINE WideInt splat_int(std::uint32_t value) { return hn::Set(WideIntTag(), static_cast<std::int32_t>(value)); }
HWY_INLINE WideInt iota_from(std::uint32_t first) { return hn::Add(hn::Iota(WideIntTag(), 0), splat_int(first)); }
HWY_INLINE WideInt load(const std::uint32_t* from) {
  return hn::LoadU(WideIntTag(), reinterpret_cast<const std::int32_t*>(from));
}
HWY_INLINE void store(WideInt x, std::uint32_t* to) {
  hn::StoreU(x, WideIntTag(), reinterpret_cast<std::int32_t*>(to));
}
HWY_INLINE Mask less(WideInt a, WideInt b) { return hn::RebindMask(Tag(), hn::Lt(a, b)); }
HWY_INLINE Mask same(WideInt a, WideInt b) { return hn::RebindMask(Tag(), hn::Eq(a, b)); }

/// Reinterprets float lanes as integers, for an index that was gathered along with floats.
HWY_INLINE WideInt bits_of(Wide x) { return hn::BitCast(WideIntTag(), x.raw); }

/// Packs a mask into an integer, with lane i in bit i.
HWY_INLINE std::uint32_t mask_bits(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

/// For each mask of up to eight lanes, this table lists the lanes that are set, in order.
inline constexpr auto kCompressIndices = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (unsigned left = bits, place = 0; left != 0; left &= left - 1) table[bits][place++] = std::countr_zero(left);
  }
  return table;
}();

/// Stores the lanes whose bits are set one after another, and returns their count. It writes a full vector, so `to`
/// needs space for kLanes values.
HWY_INLINE std::uint32_t compress_store(std::uint32_t bits, WideInt x, std::uint32_t* to) {
  // Where the processor has no compress instruction, Highway 1.0 copies a whole table in each call of Compress.
  if constexpr (kLanes <= 8) {
    const WideInt lanes =
        hn::PromoteTo(WideIntTag(), hn::LoadU(hn::Rebind<std::uint8_t, WideIntTag>(), kCompressIndices[bits].data()));
    store(hn::TableLookupLanes(x, hn::IndicesFromVec(WideIntTag(), lanes)), to);
  } else {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8)};
    store(hn::Compress(x, hn::LoadMaskBits(WideIntTag(), bytes.data())), to);
  }
  return std::popcount(bits);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
