# Reads every data format of the discern program. It needs neither Eigen nor the library.
add_library(discern_readers STATIC
  byte_source.cpp cells.cpp file_plan.cpp label_list.cpp libsvm.cpp readers.cpp text_file.cpp
  arrays/array.cpp arrays/mat.cpp arrays/npz.cpp arrays/single_array.cpp arrays/variables.cpp
  table/column_plan.cpp table/dialect.cpp table/heading.cpp table/records.cpp table/table.cpp)
target_link_libraries(discern_readers
  PUBLIC discern_npy
  PRIVATE discern_warnings ZLIB::ZLIB discern_csv PkgConfig::Matio PkgConfig::Minizip)
set_target_properties(discern_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
