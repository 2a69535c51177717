#pragma once

#include "collision/broad_phase/cell_grid.hpp"
#include "matter/grain_contacts.hpp"

namespace mulli {

/// A particle's data for the contact search, in groups of four floats for SIMD gathers.
struct Grain {
  vec3 start{0};  ///< its position relative to a common origin, m
  float radius = 0;
  vec3 travel{0};    ///< its displacement over the step at constant velocity, m
  float margin = 0;  ///< its contact margin against a particle of the same size, m
  float friction = 0;
  std::uint32_t slot = 0;
  std::uint32_t liquid = kNone;    ///< the matter that it is a drop of, if any
  std::uint32_t earlier : 30 = 0;  ///< the index of its first contact in the last step, if it had any
  std::uint32_t loose : 1 = 0;     ///< whether it is awake and has no link
  std::uint32_t plain : 1 = 0;     ///< whether it is loose, with no restitution or collision filter
};

/// The pairs hold indices into `grains`. A pair's probe becomes the `b` of its contact.
struct GrainKernels {
  /// Keeps the pairs that come within their margin in the step, unless they are drops of one liquid.
  void (*keep_near)(const Grain* grains, GridPairs& pairs) = nullptr;
  /// Writes each pair's contact, warm started from `earlier`.
  void (*make_contacts)(const Grain* grains, const GridPairs& pairs, const GrainContacts& earlier, bool planar,
                        GrainContact* contacts) = nullptr;
};

GrainKernels choose_grain_kernels(SimdTargets targets);

}  // namespace mulli
