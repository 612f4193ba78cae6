# A static library with the float and double numerics. It is built in the user's own project, and
# only if it is linked, because Eigen's code must be compiled with the same flags throughout.
function(discern_add_precompiled name)
  set(sources "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/precompiled")
  add_library(${name} STATIC EXCLUDE_FROM_ALL "${sources}/double.cpp" "${sources}/float.cpp")
  target_compile_definitions(${name} PUBLIC DISCERN_PRECOMPILED)
  target_link_libraries(${name} PUBLIC discern::discern)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

# Gives that library the name discern::precompiled. An alias would not do: a user who installs a
# library that links it would be told that it is in no export set. An imported target is exported
# by its name alone, and find_package(discern) makes it again for whoever uses that library.
function(discern_offer_precompiled)
  discern_add_precompiled(discern_precompiled)
  add_library(discern::precompiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(discern::precompiled INTERFACE discern_precompiled)
endfunction()
