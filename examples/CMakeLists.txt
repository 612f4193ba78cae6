add_subdirectory(cli/readers/npy)

# The program `name`, from name.cpp. Target names have a prefix, because a user's project shares them.
function(discern_example name)
  cmake_path(GET name FILENAME program)
  add_executable(discern_${program} ${name}.cpp)
  target_compile_definitions(discern_${program} PRIVATE DISCERN_DIGITS="${CMAKE_CURRENT_SOURCE_DIR}/data/digits.csv")
  target_include_directories(discern_${program} PRIVATE .)
  target_link_libraries(discern_${program} PRIVATE ${ARGN})
  set_target_properties(discern_${program} PROPERTIES OUTPUT_NAME ${program})
endfunction()

# On its own and at -O1 the demo builds in a fraction of the time that the whole library takes.
discern_example(demo discern_speed)
target_compile_options(discern_demo PRIVATE "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>")

foreach(name quickstart table sparse_coding string_labels own_memory kernel probabilities batches stream tuning)
  discern_example(${name} discern_numerics)
endforeach()
find_package(Threads REQUIRED)
discern_example(roster discern_numerics Threads::Threads)
discern_example(serve discern_numerics)
discern_example(predict_only discern_speed)
discern_example(npy_folder discern_numerics discern_npy)
discern_example(benchmark/time_method discern_numerics discern_npy)
discern_example(benchmark/time_table discern_numerics discern_npy)
discern_example(benchmark/time_sentence discern_numerics)
discern_example(benchmark/time_kernels discern_numerics)

if(discern_missing_packages)
  message(STATUS "discern: skipping the discern program and the MPI example, which need${discern_missing_packages}")
  return()
endif()
add_subdirectory(cli)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  discern_example(mpi/shards discern_numerics discern_readers MPI::MPI_CXX
    CLI11::CLI11 nlohmann_json::nlohmann_json)
else()
  message(STATUS "discern: skipping the MPI example, which needs libopenmpi-dev")
endif()
