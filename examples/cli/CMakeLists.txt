add_subdirectory(readers)

# One unit, because every file would otherwise parse Eigen again.
add_library(discern_commands STATIC
  terminal.cpp
  commands/compare.cpp commands/data.cpp commands/decisions.cpp commands/evaluate.cpp
  commands/export.cpp commands/features.cpp commands/fitting.cpp commands/info.cpp
  commands/predict.cpp commands/protocol.cpp commands/recipe.cpp commands/spool.cpp commands/stream.cpp
  commands/train.cpp commands/transform.cpp
  output/c_cells.cpp output/c_forest.cpp output/c_header.cpp output/c_stages.cpp
  output/c_times.cpp output/c_writer.cpp
  output/chart.cpp output/curves.cpp output/numpy.cpp output/output_file.cpp
  output/report.cpp output/results.cpp output/table.cpp output/training.cpp)
target_link_libraries(discern_commands
  PUBLIC discern_readers
  PRIVATE discern_numerics LibArchive::LibArchive nlohmann_json::nlohmann_json
    $<TARGET_NAME_IF_EXISTS:discern_iconv>)
set_target_properties(discern_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(discern_program main.cpp)
target_compile_definitions(discern_program PRIVATE DISCERN_VERSION="${PROJECT_VERSION}")
target_link_libraries(discern_program PRIVATE discern_commands discern::discern discern_warnings CLI11::CLI11)
set_target_properties(discern_program PROPERTIES
  OUTPUT_NAME discern
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS discern_program)
