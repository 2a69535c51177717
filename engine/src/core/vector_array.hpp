#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

namespace mulli {

/// Starts an array on a cache line, so that a full vector of its numbers never lies across two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new((count * sizeof(T) + 63) / 64 * 64, kAlignment));
  }
  void deallocate(T* values, std::size_t) { ::operator delete(values, kAlignment); }
  friend bool operator==(const LineAllocator&, const LineAllocator&) = default;
};

using AlignedFloats = std::vector<float, LineAllocator<float>>;

/// Vectors as three arrays, for kernels that take consecutive ones in their lanes.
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
