# Gives the target OpenMP, unless DISCERN_OPENMP is off. Whether there is one depends on the user's
# compiler, so an installed package asks again and does not inherit the answer.
function(discern_add_openmp target)
  if(NOT CMAKE_CXX_COMPILER_LOADED OR (DEFINED DISCERN_OPENMP AND NOT DISCERN_OPENMP))
    return()
  endif()
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:OpenMP::OpenMP_CXX>")
  elseif(NOT discern_FIND_QUIETLY)
    message(STATUS "discern: OpenMP was not found, so training uses one thread (Clang needs libomp-dev)")
  endif()
endfunction()
