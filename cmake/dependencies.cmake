# Each dependency comes from the system if it is there, and by a pinned download if not.

function(discern_download name)
  message(STATUS "discern: ${name} is not installed, so it is being downloaded")
  include(FetchContent)
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  FetchContent_Declare(${name} ${ARGN})
  FetchContent_MakeAvailable(${name})
  set(${name}_SOURCE_DIR "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(discern_find_eigen)
  if(TARGET Eigen3::Eigen)
    return()
  endif()
  # Asking for version 3.4 would refuse Eigen 5.
  find_package(Eigen3 QUIET NO_MODULE)
  if(Eigen3_FOUND AND Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "discern needs Eigen 3.4 or later, and found ${Eigen3_VERSION}. Set Eigen3_DIR, "
      "or pass -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON to have it downloaded.")
  elseif(NOT Eigen3_FOUND)
    # Only the headers are wanted, so SOURCE_SUBDIR names a folder without a CMake project.
    discern_download(eigen
      URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
      URL_HASH SHA256=8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72
      SOURCE_SUBDIR headers-only)
    add_library(Eigen3::Eigen INTERFACE IMPORTED)
    target_include_directories(Eigen3::Eigen INTERFACE "${eigen_SOURCE_DIR}")
  endif()
endfunction()

macro(discern_find_catch)
  find_package(Catch2 QUIET)
  if(NOT Catch2_FOUND)
    discern_download(catch2
      GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.5.4 GIT_SHALLOW ON)
    set(Catch2_VERSION_MAJOR 3)
  endif()
endmacro()

# Makes the target discern_NAME of a C library that comes with no CMake package.
function(discern_find_c_library name)
  find_path(Lib${name}_INCLUDE_DIR ${name}.h)
  find_library(Lib${name}_LIBRARY ${name})
  if(Lib${name}_INCLUDE_DIR AND Lib${name}_LIBRARY)
    set(Lib${name}_FOUND ON PARENT_SCOPE)
    add_library(discern_${name} INTERFACE IMPORTED)
    target_include_directories(discern_${name} INTERFACE "${Lib${name}_INCLUDE_DIR}")
    target_link_libraries(discern_${name} INTERFACE "${Lib${name}_LIBRARY}")
  endif()
endfunction()

# Sets `missing` to the Debian packages that the discern program still needs.
macro(discern_find_program_packages missing)
  find_package(CLI11 2 QUIET)
  find_package(nlohmann_json 3.9 QUIET)
  find_package(FastFloat QUIET)
  find_package(LibArchive 3.4 QUIET)
  find_package(ZLIB QUIET)
  discern_find_c_library(csv)
  discern_find_c_library(matio)
  # iconv is in the C library, but GNU's separate one hides it where that is installed, as by conda.
  discern_find_c_library(iconv)

  set(${missing} "")
  set(_libraries CLI11 nlohmann_json FastFloat LibArchive Libmatio Libcsv ZLIB)
  set(_packages libcli11-dev nlohmann-json3-dev libfast-float-dev libarchive-dev libmatio-dev libcsv-dev
    zlib1g-dev)
  foreach(_library _package IN ZIP_LISTS _libraries _packages)
    if(NOT ${_library}_FOUND)
      string(APPEND ${missing} " ${_package}")
    endif()
  endforeach()
endmacro()
