// Moves groups of four floats between records in memory and SIMD lanes, one record a lane.
#if defined(MULLI_CORE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_CORE_TRANSPOSE_INL
#undef MULLI_CORE_TRANSPOSE_INL
#else
#define MULLI_CORE_TRANSPOSE_INL
#endif

#include <array>
#include <cstring>

#include "core/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// The address of each lane's record.
template <class Record>
using Records = std::array<Record*, kLanes>;

template <class Record>
HWY_INLINE Records<Record> consecutive(Record* first) {
  Records<Record> records;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) records[lane] = first + lane;
  return records;
}

/// Works like Records, but holds byte offsets from one base address, which a load instruction adds for free.
template <class Record>
struct RecordsAt {
  Record* base;
  const std::uint32_t* offsets;

  HWY_INLINE Record* operator[](std::size_t lane) const {
    using Byte = std::conditional_t<std::is_const_v<Record>, const char, char>;
    return reinterpret_cast<Record*>(reinterpret_cast<Byte*>(base) + offsets[lane]);
  }
};

/// Returns a member's address as a pointer to floats.
template <class Record, class Member, class Owner>
HWY_INLINE auto* floats_at(Record* record, Member Owner::*member) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<Record>, const float, float>*>(&(record->*member));
}

#if HWY_TARGET == HWY_SCALAR

template <class Addresses, class Member>
HWY_INLINE Wide4 gather(const Addresses& records, Member member) {
  std::array<float, 4> group{};
  std::memcpy(group.data(), floats_at(records[0], member), sizeof group);
  return {{group[0], group[1], group[2]}, group[3]};
}

template <class Addresses, class Member>
HWY_INLINE void scatter(const Wide4& value, const Addresses& records, Member member) {
  const std::array<float, 4> group{value.xyz.x.raw.raw, value.xyz.y.raw.raw, value.xyz.z.raw.raw, value.w.raw.raw};
  std::memcpy(floats_at(records[0], member), group.data(), sizeof group);
}

#else

/// Transposes the 4×4 matrix in each block of four lanes.
HWY_INLINE Wide4 transpose(const Wide4& m) {
  const Tag tag;
  const auto xz_low = hn::InterleaveLower(tag, m.xyz.x.raw, m.xyz.z.raw);
  const auto xz_high = hn::InterleaveUpper(tag, m.xyz.x.raw, m.xyz.z.raw);
  const auto yw_low = hn::InterleaveLower(tag, m.xyz.y.raw, m.w.raw);
  const auto yw_high = hn::InterleaveUpper(tag, m.xyz.y.raw, m.w.raw);
  return {{hn::InterleaveLower(tag, xz_low, yw_low), hn::InterleaveUpper(tag, xz_low, yw_low),
           hn::InterleaveLower(tag, xz_high, yw_high)},
          hn::InterleaveUpper(tag, xz_high, yw_high)};
}

/// Loads a block of four floats from every fourth record, starting at record `lane`.
template <class D, class Addresses, class Member>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const Addresses& records, std::size_t lane, Member member) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(tag, floats_at(records[lane], member));
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_blocks(half, records, lane + hn::MaxLanes(half), member),
                       load_blocks(half, records, lane, member));
  }
}

template <class D, class Addresses, class Member>
HWY_INLINE void store_blocks(D tag, hn::Vec<D> blocks, const Addresses& records, std::size_t lane, Member member) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(blocks, tag, floats_at(records[lane], member));
  } else {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, blocks), records, lane, member);
    store_blocks(half, hn::UpperHalf(half, blocks), records, lane + hn::MaxLanes(half), member);
  }
}

/// Loads the four floats that start at a member of each record, and transposes them to one record in each lane.
template <class Addresses, class Member>
HWY_INLINE Wide4 gather(const Addresses& records, Member member) {
  const Tag tag;
  return transpose({{load_blocks(tag, records, 0, member), load_blocks(tag, records, 1, member),
                     load_blocks(tag, records, 2, member)},
                    load_blocks(tag, records, 3, member)});
}

template <class Addresses, class Member>
HWY_INLINE void scatter(const Wide4& value, const Addresses& records, Member member) {
  const Tag tag;
  const Wide4 rows = transpose(value);
  store_blocks(tag, rows.xyz.x.raw, records, 0, member);
  store_blocks(tag, rows.xyz.y.raw, records, 1, member);
  store_blocks(tag, rows.xyz.z.raw, records, 2, member);
  store_blocks(tag, rows.w.raw, records, 3, member);
}

#endif

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
