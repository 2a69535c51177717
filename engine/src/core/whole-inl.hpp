// Indices with one value in each SIMD lane, and lists of them.
#if defined(MULLI_CORE_WHOLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_CORE_WHOLE_INL
#undef MULLI_CORE_WHOLE_INL
#else
#define MULLI_CORE_WHOLE_INL
#endif

#include "core/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// Signed, because only those can be compared in one instruction everywhere.
using WholeTag = hn::RebindToSigned<Tag>;
using Whole = hn::Vec<WholeTag>;

HWY_INLINE Whole whole(std::uint32_t value) { return hn::Set(WholeTag(), static_cast<std::int32_t>(value)); }
HWY_INLINE Whole whole_from(std::uint32_t first) { return hn::Add(hn::Iota(WholeTag(), 0), whole(first)); }
HWY_INLINE Whole load(const std::uint32_t* from) {
  return hn::LoadU(WholeTag(), reinterpret_cast<const std::int32_t*>(from));
}
HWY_INLINE void store(Whole x, std::uint32_t* to) { hn::StoreU(x, WholeTag(), reinterpret_cast<std::int32_t*>(to)); }
HWY_INLINE Mask less(Whole a, Whole b) { return hn::RebindMask(Tag(), hn::Lt(a, b)); }
HWY_INLINE Mask same(Whole a, Whole b) { return hn::RebindMask(Tag(), hn::Eq(a, b)); }

/// An index that was gathered among floats.
HWY_INLINE Whole bits_of(Wide x) { return hn::BitCast(WholeTag(), x.raw); }

/// Packs the chosen lanes, and returns their number. It writes a whole vector.
HWY_INLINE std::uint32_t store_where(Mask keep, Whole x, std::uint32_t* to) {
  store(hn::Compress(x, hn::RebindMask(WholeTag(), keep)), to);
  return static_cast<std::uint32_t>(hn::CountTrue(Tag(), keep));
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
