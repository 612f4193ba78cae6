include(CMakeFindDependencyMacro)
if(NOT TARGET Eigen3::Eigen)
  find_dependency(Eigen3 NO_MODULE)
endif()

if(NOT TARGET discern::discern)
  include("${CMAKE_CURRENT_LIST_DIR}/discern-targets.cmake")
  target_link_libraries(discern::discern INTERFACE Eigen3::Eigen)
endif()

if(NOT TARGET discern::precompiled)
  include("${CMAKE_CURRENT_LIST_DIR}/precompiled.cmake")
  discern_offer_precompiled()
endif()
