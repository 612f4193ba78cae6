# Reads every data format of the discern program, into a Table or a matrix.
add_library(discern_readers STATIC
  byte_source.cpp cells.cpp encoding.cpp file_plan.cpp label_list.cpp libsvm.cpp
  readers.cpp row_tagger.cpp samples.cpp text_file.cpp unpacker.cpp
  arrays/array.cpp arrays/features.cpp arrays/labels.cpp arrays/mat.cpp arrays/npz.cpp
  arrays/scipy_sparse.cpp arrays/single_array.cpp arrays/variables.cpp
  table/arff.cpp table/choose_columns.cpp table/column_plan.cpp table/delimited.cpp
  table/dialect.cpp table/heading.cpp table/layout.cpp table/match_columns.cpp table/numbers.cpp
  table/profile.cpp table/records.cpp table/row_reader.cpp)
target_link_libraries(discern_readers
  PUBLIC discern_npy discern_speed
  PRIVATE discern_csv discern_matio FastFloat::fast_float LibArchive::LibArchive ZLIB::ZLIB
    $<TARGET_NAME_IF_EXISTS:discern_iconv>)
set_target_properties(discern_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
