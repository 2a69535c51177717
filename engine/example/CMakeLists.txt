cmake_minimum_required(VERSION 3.25)
project(Bounce LANGUAGES CXX)

# With -DMULLI_GIT_URL=... the engine is fetched and built; without, an installed one is found.
if(MULLI_GIT_URL)
  set(MULLI_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  include(FetchContent)
  FetchContent_Declare(mulli GIT_REPOSITORY ${MULLI_GIT_URL} GIT_TAG ${MULLI_GIT_TAG})
  FetchContent_MakeAvailable(mulli)
elseif(NOT TARGET mulli::engine)
  find_package(mulli REQUIRED)
endif()

add_executable(bounce bounce.cpp)
target_link_libraries(bounce PRIVATE mulli::engine)
