cmake_minimum_required(VERSION 3.25)
project(Mulli VERSION 0.1.0 DESCRIPTION "A 3-D physics sandbox" LANGUAGES C CXX)

option(MULLI_BUILD_APP "Build the sandbox and the command line" ${PROJECT_IS_TOP_LEVEL})
option(MULLI_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MULLI_WARNINGS_AS_ERRORS "Stop the build at a warning" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  find_program(CCACHE ccache)
  if(CCACHE)
    # ccache stores nothing that uses a precompiled header unless it is given these two settings.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and the scan would switch unity builds off

# Definition structs are filled with designated initializers that leave most fields at their defaults.
# Fused multiply-adds would make results depend on the instruction set, and so would the sign of char.
function(mulli_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    -ffp-contract=off -fsigned-char -fno-math-errno $<$<BOOL:${MULLI_WARNINGS_AS_ERRORS}>:-Werror>)
  # Clang warns of a deprecated function inside the stable_sort of GCC 12's library.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# Parsing the standard library and GLM is about half the cost of compiling a file, so a target with many files does it
# once. Further arguments are more headers.
function(mulli_precompile_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map>
    <memory> <optional> <span> <string> <unordered_map> <variant> <vector> <glm/gtc/quaternion.hpp> ${ARGN})
endfunction()

# Compiles the sources of each folder as one file, so that the templates of their headers are instantiated once. Highway
# includes a kernel's file again for each instruction set, so a kernel stays alone.
function(mulli_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} kernel REGEX "HWY_TARGET_INCLUDE|-inl\\.hpp" LIMIT_COUNT 1)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(NOT kernel)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Lists the sources under a folder, without those in the folder for the other kind of system.
function(mulli_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/platform/${other_system}/[^/]*$")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

if(WIN32)
  set(other_system posix)
  enable_language(RC)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN SDL_MAIN_HANDLED)
else()
  set(other_system windows)
endif()

include(third_party/engine.cmake)
if(MULLI_BUILD_TESTS)
  enable_testing()
  include(third_party/tests.cmake)
endif()

add_subdirectory(engine)
if(MULLI_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(engine/example/manual)
endif()
if(MULLI_BUILD_APP)
  include(third_party/app.cmake)
  add_subdirectory(app)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(app/package/package.cmake)
endif()
