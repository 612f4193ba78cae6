discern_find_catch()
find_package(Threads REQUIRED)

add_library(discern_test_main STATIC support/main.cpp)
target_include_directories(discern_test_main PUBLIC .)
target_compile_definitions(discern_test_main PUBLIC
  DISCERN_CATCH_VERSION=${Catch2_VERSION_MAJOR} DISCERN_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(discern_test_main PUBLIC Catch2::Catch2 Threads::Threads discern_warnings)

# A test program has every *_test.cpp in its FOLDERS. They are compiled as one unit, so that Catch2
# and Eigen are parsed once for it.
function(discern_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;FOLDERS;LINK")
  foreach(folder IN LISTS test_FOLDERS)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    list(APPEND test_SOURCES ${found})
  endforeach()
  list(FILTER test_SOURCES EXCLUDE REGEX /model/allocation_test.cpp)  # It replaces malloc.
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE discern_test_main ${test_LINK})
  target_compile_options(${name} PRIVATE "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive TIMEOUT 900)
endfunction()

discern_test(solver_tests LINK discern_numerics FOLDERS linalg solvers dictionaries)
discern_test(contract_tests LINK discern_numerics FOLDERS methods accuracy)
discern_test(model_tests LINK discern_numerics FOLDERS model features evaluation table)
discern_test(tree_tests LINK discern_numerics FOLDERS trees)
discern_test(allocation_test LINK discern_speed SOURCES model/allocation_test.cpp)
discern_test(macros_test LINK discern::discern SOURCES builds/macros.cpp)
add_executable(every_form builds/every_form.cpp)
target_link_libraries(every_form PRIVATE discern_numerics)
target_compile_options(every_form PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0>")
add_test(NAME every_form COMMAND every_form)
set_tests_properties(every_form PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
add_test(NAME exported_consumer COMMAND ${CMAKE_COMMAND} -DWAY=subdirectory -DLIBRARY=precompiled
  "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DEigen3_DIR=${Eigen3_DIR}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
  -S "${CMAKE_CURRENT_SOURCE_DIR}/builds/consumer" -B "${CMAKE_CURRENT_BINARY_DIR}/consumer")
add_subdirectory(release)

if(TARGET discern_demo)
  foreach(name demo quickstart sparse_coding string_labels own_memory kernel probabilities batches stream tuning roster)
    add_test(NAME example_${name} COMMAND discern_${name})
    set_tests_properties(example_${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endforeach()
  add_test(NAME example_table COMMAND discern_table)
  add_test(NAME example_serve COMMAND discern_serve churn.model plan yearly months 30 bill 25)
  set_tests_properties(example_table PROPERTIES PASS_REGULAR_EXPRESSION "^leaves" FIXTURES_SETUP churn)
  set_tests_properties(example_serve PROPERTIES PASS_REGULAR_EXPRESSION "^stays" FIXTURES_REQUIRED churn)
  add_test(NAME example_predict_only
    COMMAND discern_predict_only "${CMAKE_CURRENT_SOURCE_DIR}/model/version1/lctl.model" 0 6 1 1)
  set_tests_properties(example_predict_only PROPERTIES PASS_REGULAR_EXPRESSION "^green")
  set_tests_properties(example_quickstart PROPERTIES PASS_REGULAR_EXPRESSION "^2")
  set_tests_properties(example_string_labels PROPERTIES PASS_REGULAR_EXPRESSION "It is a banana")
endif()

if(TARGET discern_program)
  discern_test(reader_tests FOLDERS readers
    LINK discern_readers LibArchive::LibArchive discern_csv discern_matio)
  discern_test(program_tests FOLDERS cli LINK nlohmann_json::nlohmann_json)
  target_compile_definitions(program_tests PRIVATE DISCERN_PROGRAMS="${PROJECT_BINARY_DIR}/examples")
  add_dependencies(program_tests discern_program)
  if(TARGET discern_shards AND MPIEXEC_EXECUTABLE)
    add_test(NAME mpi_shards COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/mpi/shards.sh" "${MPIEXEC_EXECUTABLE}"
      $<TARGET_FILE:discern_shards> $<TARGET_FILE:discern_program> "${PROJECT_SOURCE_DIR}/examples/data/digits.csv")
    set_tests_properties(mpi_shards PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()
endif()

option(DISCERN_FUZZ "Build the fuzzers, with Clang" OFF)
if(DISCERN_FUZZ)
  add_subdirectory(fuzz)
endif()
