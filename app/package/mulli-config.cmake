# The engine is a static library, so a program links what it links.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(glm)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(PkgConfig)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)
include(${CMAKE_CURRENT_LIST_DIR}/mulli-targets.cmake)
