cmake_minimum_required(VERSION 3.21)
project(discern VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Fast multiclass classification of feature vectors")

option(DISCERN_BUILD_EXAMPLES "Build the examples and the discern program" ${PROJECT_IS_TOP_LEVEL})
option(DISCERN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DISCERN_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(DISCERN_OPENMP "Train on every core, if the compiler has OpenMP" ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/openmp.cmake)
include(cmake/precompiled.cmake)

discern_find_eigen()
add_library(discern INTERFACE)
add_library(discern::discern ALIAS discern)
target_compile_features(discern INTERFACE cxx_std_17)
target_include_directories(discern INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(discern INTERFACE "$<BUILD_INTERFACE:Eigen3::Eigen>")
discern_add_openmp(discern)

discern_offer_precompiled()

if(DISCERN_INSTALL)
  include(cmake/install.cmake)
endif()

if(DISCERN_BUILD_EXAMPLES OR DISCERN_BUILD_TESTS)
  include(cmake/programs.cmake)
endif()
if(DISCERN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(DISCERN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
