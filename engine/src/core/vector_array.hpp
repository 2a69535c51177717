#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mulli {

/// Vectors as three arrays, for kernels that take consecutive ones in their lanes.
struct VectorArray {
  std::vector<float> x, y, z;

  void assign(std::size_t count) {
    for (std::vector<float>* values : {&x, &y, &z}) values->assign(count, 0);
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
