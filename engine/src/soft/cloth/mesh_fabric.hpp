#pragma once

// The scalar counterparts of ClothKernels, for a cloth that has a ClothMesh.

#include "soft/cloth/cloth_kernels.hpp"

namespace mulli {

/// Sets the normals, and clears what a step sums.
void start_mesh_fabric(SolverCloth& sheet);

/// Solves bending, shear, stretch and the gas, reading `scratch` and writing `next`.
void solve_mesh_fabric(SolverCloth& sheet);

/// Gives each point the greatest tension of its threads, and tears out the cells beside those that break.
void finish_mesh_fabric(SolverCloth& sheet);

}  // namespace mulli
