#pragma once

// The readers of the text formats. arrays/ has those of the binary ones.

#include "readers/row_sink.hpp"
#include "readers/text_file.hpp"

namespace discern::cli {

void read_table(TextFile& file, const ReadOptions& options, RowSink& sink);

/// One label or group a line, perhaps beside an id. At most `most` may be different.
LabelList read_label_table(TextFile& file, std::size_t most);

bool is_arff(const TextFile& file);
void read_arff(TextFile& file, const ReadOptions& options, RowSink& sink);

bool is_libsvm(const TextFile& file);
void read_libsvm(TextFile& file, const ReadOptions& options, RowSink& sink);

}  // namespace discern::cli
