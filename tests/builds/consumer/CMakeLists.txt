# A user's project, which takes discern in the way that WAY names.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(WAY STREQUAL "package")
  find_package(discern CONFIG REQUIRED)
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory("${SOURCE}" discern)
else()
  include(FetchContent)
  FetchContent_Declare(discern GIT_REPOSITORY "file://${SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(discern)
endif()

add_library(second STATIC second.cpp)
target_link_libraries(second PUBLIC discern::${LIBRARY})
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE second)
target_compile_definitions(consumer PRIVATE "WANTS_OPENMP=$<NOT:$<STREQUAL:${DISCERN_OPENMP},OFF>>")

# A library that links discern can itself be installed.
if(WAY STREQUAL "package" OR LIBRARY STREQUAL "precompiled")
  install(TARGETS second EXPORT consumer-targets)
  install(EXPORT consumer-targets DESTINATION share/cmake/consumer)
endif()
