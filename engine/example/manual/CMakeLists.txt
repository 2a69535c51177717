# Every C++ example in the manual is compiled and run, with its assertions.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT examples.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=examples.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  DEPENDS extract.cmake ${pages} COMMENT "Extracting the manual's examples" VERBATIM)
add_executable(manual_tests examples.cpp)
mulli_compile_options(manual_tests)
target_compile_options(manual_tests PRIVATE -O0 -UNDEBUG)
target_link_libraries(manual_tests PRIVATE mulli::engine GTest::gtest_main)
gtest_discover_tests(manual_tests DISCOVERY_MODE PRE_TEST)
