# The flags of this project's own programs. None of them reaches a user of the library.

option(DISCERN_NATIVE "Build for this processor alone, with -march=native" OFF)
option(DISCERN_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")  # At most 7% slower.
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()

add_library(discern_warnings INTERFACE)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(discern_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow "$<$<BOOL:${DISCERN_WERROR}>:-Werror>")
endif()

add_library(discern_speed INTERFACE)
target_link_libraries(discern_speed INTERFACE discern::discern discern_warnings)
if(DISCERN_NATIVE)
  target_compile_options(discern_speed INTERFACE -march=native)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns about its own AVX-512 headers. Builds without -march=native keep these checks.
    target_compile_options(discern_speed INTERFACE -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
endif()

discern_add_precompiled(discern_numerics)
target_link_libraries(discern_numerics PUBLIC discern_speed)
set(DISCERN_NUMERICS_FLAGS "" CACHE STRING "More flags for the numerics alone, such as -O1 in a debug build")
target_compile_options(discern_numerics PRIVATE ${DISCERN_NUMERICS_FLAGS})

discern_find_program_packages(discern_missing_packages)
