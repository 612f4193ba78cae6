# Programs that follow the manuals of earlier releases. They hold the promise that users' code keeps
# working, so if one fails, mend the library. One may change only with an upgrade step in the changelog.
# examples/python/check.sh runs test_python.py.

foreach(name library library2 stored_test)
  add_executable(release_${name} ${name}.cpp)
  target_link_libraries(release_${name} PRIVATE discern_numerics)
  # Options may gain fields at their ends, which these programs cannot know of.
  set_source_files_properties(${name}.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0;-Wno-missing-field-initializers>")
  add_test(NAME release_${name} COMMAND release_${name} "${PROJECT_SOURCE_DIR}/tests/model")
  set_tests_properties(release_${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

if(TARGET discern_program)
  add_test(NAME release_flags COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/flags.sh"
    $<TARGET_FILE:discern_program> "${CMAKE_CURRENT_SOURCE_DIR}/two_arrays.npz")
  set_tests_properties(release_flags PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  foreach(name flags2 stored)
    add_test(NAME release_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" $<TARGET_FILE:discern_program>)
    set_tests_properties(release_${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endforeach()
endif()
