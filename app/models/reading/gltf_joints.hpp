#pragma once

#include "models/reading/gltf_file.hpp"

namespace mulli::app {

/// Adds the joint of a node: as a joint, as a link if it limits a distance, or as both. `body_of` returns the body that
/// a node belongs to, or null.
void add_gltf_joint(GltfFile& file, int node, World& world, const std::function<BodyId(int)>& body_of);

}  // namespace mulli::app
