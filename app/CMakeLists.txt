file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/assets/* ${PROJECT_SOURCE_DIR}/shaders/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${embedded_paths} COMMENT "Embedding presets and shaders" VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# Each top-level folder is one library, and may include only the libraries that it links.
function(mulli_layer folder)
  mulli_sources(sources ${folder})
  add_library(mulli_${folder} STATIC ${sources})
  mulli_compile_options(mulli_${folder})
  mulli_unity_build(mulli_${folder})
  target_include_directories(mulli_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(mulli_${folder} PUBLIC ${ARGN})
endfunction()

mulli_layer(assets mulli::engine)
target_sources(mulli_assets PRIVATE embedded.cpp)
mulli_layer(platform mulli::engine glad SDL2::SDL2 fmt::fmt PkgConfig::stb Threads::Threads ${system_libraries})
mulli_layer(document mulli_platform nlohmann_json::nlohmann_json)
mulli_layer(measure mulli_document fmt::fmt)
mulli_layer(sound mulli_document)
mulli_layer(draw mulli_document PkgConfig::stb)
mulli_layer(models mulli_draw fmt::fmt PkgConfig::importers)
mulli_layer(render mulli_assets mulli_draw glad)
mulli_layer(tools mulli_draw mulli_measure)
mulli_layer(overlay mulli_tools)
mulli_layer(ui mulli_render mulli_overlay mulli_models mulli_sound PkgConfig::imgui SDL2::SDL2)
mulli_layer(cli mulli_ui nlohmann_json::nlohmann_json)
# These run once a frame or once a click, and are slow to optimise further.
foreach(layer measure models tools overlay ui)
  target_compile_options(mulli_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(mulli main.cpp)
mulli_compile_options(mulli)
target_compile_definitions(mulli PRIVATE MULLI_VERSION="${PROJECT_VERSION}")
target_compile_options(mulli PRIVATE $<$<CONFIG:Release>:-O0>)  # only CLI11, which is slow to optimise
target_link_libraries(mulli PRIVATE mulli_cli mulli_ui CLI11::CLI11)
target_sources(mulli PRIVATE $<$<PLATFORM_ID:Windows>:platform/windows/mulli.rc>)

if(MULLI_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp tests/support/*.cpp tests/tools/*.cpp tests/window/*.cpp)
  add_executable(app_tests ${tests})
  mulli_compile_options(app_tests)
  mulli_unity_build(app_tests)
  target_compile_options(app_tests PRIVATE $<$<CONFIG:Release>:-O0>)
  target_compile_definitions(app_tests PRIVATE MULLI_PROGRAM="$<TARGET_FILE:mulli>"
    MULLI_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MULLI_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/test-cache")
  target_include_directories(app_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/tests)
  target_link_libraries(app_tests PRIVATE mulli_ui GTest::gmock_main)
  add_dependencies(app_tests mulli)
  gtest_discover_tests(app_tests DISCOVERY_MODE PRE_TEST)

  add_executable(drawing_bench bench/drawing.cpp)
  mulli_compile_options(drawing_bench)
  target_link_libraries(drawing_bench PRIVATE mulli_draw benchmark::benchmark_main)

  add_executable(frames_bench bench/frames.cpp)
  mulli_compile_options(frames_bench)
  target_link_libraries(frames_bench PRIVATE mulli_platform mulli_render benchmark::benchmark_main)

  add_executable(editing_bench bench/editing.cpp)
  mulli_compile_options(editing_bench)
  target_link_libraries(editing_bench PRIVATE mulli_document benchmark::benchmark_main)

  find_program(PYTHON python3 HINTS /usr/bin REQUIRED)  # the system's, which has jsonschema
  add_test(NAME Schema.AgreesWithTheReader
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/tests/schema_test.py $<TARGET_FILE:mulli> ${PROJECT_SOURCE_DIR})
  add_test(NAME Setup.NamesTheMissingPackagesOfOtherSystems
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/setup_test ${PROJECT_SOURCE_DIR})
  add_test(NAME Layers.AFolderOfTheAppIncludesOnlyThoseBeforeIt
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/tests/layers_test.py ${PROJECT_SOURCE_DIR})
  add_test(NAME Manual.LinksLeadSomewhereAndScenesOpen
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/tests/docs_test.py $<TARGET_FILE:mulli> ${PROJECT_SOURCE_DIR})

  add_executable(history_tests tests/history/history_test.cpp tests/history/undo_test.cpp)
  mulli_compile_options(history_tests)
  target_compile_options(history_tests PRIVATE $<$<CONFIG:Release>:-O0>)
  target_link_libraries(history_tests PRIVATE mulli_document GTest::gtest_main)
  gtest_discover_tests(history_tests DISCOVERY_MODE PRE_TEST)
endif()
