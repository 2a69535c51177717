file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(mulli_engine STATIC ${sources})
add_library(mulli::engine ALIAS mulli_engine)
mulli_compile_options(mulli_engine)
mulli_precompile_headers(mulli_engine)
# With its generic tuning GCC clears a struct of 100 to 250 bytes by a string instruction, which is slow to start on every
# recent processor. This changes neither the instruction set nor any result.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(mulli_engine PRIVATE -mtune=skylake)
endif()
target_compile_features(mulli_engine PUBLIC cxx_std_20)
target_include_directories(mulli_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(mulli_engine SYSTEM PRIVATE ${TINYOBJLOADER_INCLUDE_DIR})
# Kernels keep vectors in structs, which the scalable instruction sets do not allow.
target_compile_definitions(mulli_engine PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(mulli_engine
  PUBLIC glm::glm
  PRIVATE Threads::Threads hwy::hwy fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    PkgConfig::qhull)

if(MULLI_BUILD_TESTS)
  # One test program for each folder under tests/.
  file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tests CONFIGURE_DEPENDS tests/*)
  foreach(folder IN LISTS folders)
    file(GLOB tests CONFIGURE_DEPENDS tests/${folder}/*.cpp)
    if(tests)
      add_executable(${folder}_tests ${tests})
      mulli_compile_options(${folder}_tests)
      mulli_precompile_headers(${folder}_tests <gmock/gmock.h>)
      target_compile_options(${folder}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
      target_include_directories(${folder}_tests PRIVATE src tests)
      target_link_libraries(${folder}_tests PRIVATE mulli::engine fmt::fmt GTest::gmock_main)
      gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
    endif()
  endforeach()
  target_compile_definitions(scene_tests PRIVATE MULLI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_definitions(machines_tests PRIVATE MULLI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_source_files_properties(tests/world/layers_test.cpp
    PROPERTIES COMPILE_DEFINITIONS MULLI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_subdirectory(bench)
  add_subdirectory(example)
  add_test(NAME Example.Runs COMMAND bounce)
endif()
if(MULLI_BUILD_TESTS OR MULLI_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
