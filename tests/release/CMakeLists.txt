# Programs written against version 0.1.0. They hold its promise that users' code keeps working, so
# never edit them: if one fails, mend the library. A later release gets a folder of its own.

add_executable(release_library library.cpp)
target_link_libraries(release_library PRIVATE discern_numerics)
# Options may gain fields at their ends, which these programs cannot know of.
set_source_files_properties(library.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0;-Wno-missing-field-initializers>")
add_test(NAME release_library COMMAND release_library)
set_tests_properties(release_library PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

if(TARGET discern_program)
  add_test(NAME release_flags COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/flags.sh"
    $<TARGET_FILE:discern_program> "${CMAKE_CURRENT_SOURCE_DIR}/two_arrays.npz")
  set_tests_properties(release_flags PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endif()
