#pragma once

// How much of a world's memory and time a thing takes, in the units of kSpawnCap. A simple thing counts 1. The reader
// bounds what a file can build; these bound what its rules can add to that.

#include <mulli/world.hpp>

namespace mulli::internal {

template <class Def>
double thing_size(const Def& /*def*/, bool /*planar*/) {
  return 1;
}

double thing_size(const BodyDef& def, bool planar);
/// Throws Error for a definition that could not be built.
double thing_size(const AggregateDef& def, bool planar);
double thing_size(const ClothDef& def, bool planar);
double thing_size(const HairDef& def, bool planar);
double thing_size(const MatterDef& def, bool planar);
double thing_size(const EmitterDef& def, bool planar);

}  // namespace mulli::internal
