#pragma once

#include "collision/broad_phase/cell_grid.hpp"
#include "matter/grain_contacts.hpp"

namespace mulli {

/// What the search for contacts needs of a particle, in groups of four floats.
struct Grain {
  vec3 start{0};  ///< from some origin, m
  float radius = 0;
  vec3 travel{0};    ///< that its velocity foretells for the step, m
  float margin = 0;  ///< how near it must come to another of its size for a contact, m
  float friction = 0;
  std::uint32_t slot = 0;
  std::uint32_t liquid = kNone;    ///< that it is a drop of
  std::uint32_t earlier : 30 = 0;  ///< where its contacts of the last step start, if it had any
  std::uint32_t loose : 1 = 0;     ///< awake, with no link
  std::uint32_t plain : 1 = 0;     ///< and with no bounce or filter either
};

/// The pairs are of indices among the grains. A probe is the `b` of its contact.
struct GrainKernels {
  /// Keeps the pairs that come within their margin in the step, unless they are drops of one liquid.
  void (*keep_near)(const Grain* grains, GridPairs& pairs) = nullptr;
  /// Writes each pair's contact, with the loads that it had in `earlier`.
  void (*meet)(const Grain* grains, const GridPairs& pairs, const GrainContacts& earlier, bool planar,
               GrainContact* contacts) = nullptr;
};

GrainKernels choose_grain_kernels(SimdTargets targets);

}  // namespace mulli
