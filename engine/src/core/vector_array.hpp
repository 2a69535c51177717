#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

namespace mulli {

/// An allocator that aligns an array to a cache line, so that a full SIMD vector of it never straddles two lines.
template <class T>
struct CacheAlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  CacheAlignedAllocator() = default;
  template <class Other>
  explicit CacheAlignedAllocator(const CacheAlignedAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new((count * sizeof(T) + 63) / 64 * 64, kAlignment));
  }
  void deallocate(T* values, std::size_t) { ::operator delete(values, kAlignment); }
  friend bool operator==(const CacheAlignedAllocator&, const CacheAlignedAllocator&) = default;
};

using AlignedFloats = std::vector<float, CacheAlignedAllocator<float>>;

/// 3-D vectors in structure-of-arrays layout, for kernels that load consecutive ones into their lanes.
struct VectorArray {
  AlignedFloats x, y, z;

  void assign(std::size_t count) {
    for (AlignedFloats* values : {&x, &y, &z}) values->assign(count, 0);
  }

  void resize(std::size_t count) {
    for (AlignedFloats* values : {&x, &y, &z}) values->resize(count);
  }

  void fill(const vec3& value) {
    std::fill(x.begin(), x.end(), value.x);
    std::fill(y.begin(), y.end(), value.y);
    std::fill(z.begin(), z.end(), value.z);
  }

  vec3 operator[](std::uint32_t index) const { return {x[index], y[index], z[index]}; }

  void set(std::uint32_t index, const vec3& value) {
    x[index] = value.x;
    y[index] = value.y;
    z[index] = value.z;
  }

  void add(std::uint32_t index, const vec3& change) { set(index, (*this)[index] + change); }
};

}  // namespace mulli
