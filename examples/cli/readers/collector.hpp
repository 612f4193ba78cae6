#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "readers/cells.hpp"
#include "readers/limits.hpp"
#include "readers/row_tagger.hpp"

namespace discern::cli {

/// Gathers rows into one Samples, or into batches for `take`.
template <class Scalar>
class Collector final : public RowSink {
 public:
  Collector(const ReadOptions& options, TakeBatch<Scalar> take)
      : options_(options), take_(std::move(take)), tagger_(options, *this) {}

  bool is_stream() const override { return take_ != nullptr; }
  double largest() const override { return std::numeric_limits<Scalar>::max(); }

  void reserve(std::size_t rows, std::size_t width) override {
    check_table_size(is_stream() ? 1 : rows, width);
    promised_rows_ = rows;
    batch_.width = width;
    if (!is_stream()) batch_.values.reserve(rows * width);
  }

  void add(const std::vector<double>& row, const RowTags& tags) override {
    start_row(row.size(), true, tags);
    batch_.values.insert(batch_.values.end(), row.begin(), row.end());
  }

  void add_cells(const std::vector<double>& row, const RowTexts& texts,
                 const RowTags& tags) override {
    start_row(row.size(), true, tags);
    cells_.resize(row.size());
    auto text = texts.begin();
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (text == texts.end() || text->first != j) {
        cells_[j].push(row[j]);
      } else {
        text_bytes_ += text->second.size();
        cells_[j].push((text++)->second);
      }
    }
  }

  void add_sparse(const SparseRow& row, std::size_t width, const RowTags& tags) override {
    start_row(width, false, tags);
    if (batch_.values.size() + row.size() > most_values)
      refuse("it passes the limit of ", most_values, " values in memory");
    if (batch_.row_starts.empty()) batch_.row_starts.push_back(0);
    for (const auto& [column, value] : row) {
      if (static_cast<Scalar>(value) == 0) continue;
      batch_.columns.push_back(static_cast<int>(column));
      batch_.values.push_back(static_cast<Scalar>(value));
    }
    batch_.row_starts.push_back(static_cast<int>(batch_.values.size()));
  }

  void drop_row(const RowTags& tags) override {
    if (is_stream() && batch_.dropped_rows.size() >= batch_rows) hand_over();
    check_rows(rows_in_batch() + 1);
    batch_.dropped_rows.push_back(rows_in_batch());
    batch_.kept.insert(batch_.kept.end(), tags.kept.begin(), tags.kept.end());
    tagger_.note_dropped(tags.label);
  }

  /// Hands over the last batch, or returns the whole, and completes the summary.
  Samples<Scalar> finish(const std::filesystem::path& file) {
    if (rows_ + dropped_ + rows_in_batch() == 0) refuse("it has no rows of data");
    tagger_.match_lists(rows_ + dropped_ + rows_in_batch());
    complete();
    if (rows_ == 0) refuse("every row is incomplete");
    if (batch_.width == 0) refuse("it has no features");
    if (is_stream()) take_(batch_);

    summary.plan.width = batch_.width;
    if (dropped_ > 0) remarks.push_back(concat("left out ", dropped_, " incomplete rows"));
    tagger_.report();
    std::string sizes = concat(file.string(), ": ", rows_, " rows, ", batch_.width, " features");
    if (options_.needs_labels) sizes += concat(", ", batch_.names.size(), " classes");
    remarks.insert(remarks.begin(), sizes);
    summary.description = joined(remarks, "; ");
    for (std::string& warning : summary.warnings) warning.insert(0, file.string() + ": ");
    return std::move(batch_);
  }

  /// Gives up the rows so far, and throws with the advice that fits them.
  [[noreturn]] void refuse_for_memory() {
    const std::size_t rows = std::max(batch_.rows, promised_rows_);
    // A stream holds a matrix of features x features, so it helps only with many more rows.
    const bool stream_helps = !is_stream() && (batch_.is_sparse() || rows > 20 * batch_.width);
    batch_ = {};
    cells_ = {};
    const bool trains = !options_.expected;
    refuse(
        "there is not enough memory to read it",
        trains && stream_helps ? "; train --stream holds no rows" : "",
        trains && sizeof(Scalar) > sizeof(float) ? "; --float halves the need of its values" : "");
  }

 private:
  static constexpr std::size_t batch_rows = 8192;
  static constexpr std::size_t batch_values = std::size_t{1} << 22U;

  std::size_t rows_in_batch() const { return batch_.rows + batch_.dropped_rows.size(); }

  void start_row(std::size_t width, bool is_dense, const RowTags& tags) {
    width = std::max(width, batch_.width);
    check_features(width, is_dense ? most_features : most_sparse_features);
    const std::size_t values = is_dense ? batch_.rows * width : batch_.values.size();
    if (is_stream() && (batch_.rows >= batch_rows || values + text_bytes_ / 8 >= batch_values))
      hand_over();
    note_line(tags.line);
    batch_.width = width;
    check_table_size(++batch_.rows, is_dense ? width : 0);
    if (options_.needs_labels && !tagger_.labels_are_listed())
      batch_.classes.push_back(tagger_.count_class(tags.label));
    if (!options_.groups.empty() && !tagger_.groups_are_listed())
      batch_.groups.push_back(tagger_.group_number(tags.group));
    batch_.kept.insert(batch_.kept.end(), tags.kept.begin(), tags.kept.end());
  }

  void note_line(std::size_t line) {
    if (line == 0 || is_stream()) return;
    const std::size_t offset = line - rows_in_batch();
    if (std::exchange(line_offset_, offset) != offset) summary.lines[rows_in_batch()] = line;
  }

  void hand_over() {
    complete();
    take_(batch_);
    Samples<Scalar> next;
    next.width = batch_.width;
    next.values = std::move(batch_.values);  // For its memory.
    next.values.clear();
    batch_ = std::move(next);
    text_bytes_ = 0;
  }

  void complete() {
    if (!cells_.empty()) batch_.table = filled(outline, std::exchange(cells_, {}));
    if (tagger_.labels_are_listed() || tagger_.groups_are_listed()) attach_lists();
    batch_.names = tagger_.names();
    rows_ += batch_.rows;
    dropped_ += batch_.dropped_rows.size();
    const auto is_nan = [](Scalar value) { return std::isnan(value); };
    if (std::any_of(batch_.values.begin(), batch_.values.end(), is_nan))
      batch_.make_table(options_.expected ? options_.expected->schema.get() : nullptr);
  }

  /// Gives each row its entries from the lists, and closes up over the rows that lack one. This
  /// waits for the end of a whole file, since only the count of rows tells a list's header.
  void attach_lists() {
    const std::size_t places = rows_in_batch();
    const std::vector<std::size_t> dropped = std::exchange(batch_.dropped_rows, {});
    Indices kept;
    Index row = 0;
    std::vector<std::uint32_t> classes;
    std::vector<int> groups;
    for (std::size_t place = 0; place < places; ++place) {
      const bool was_read = !std::binary_search(dropped.begin(), dropped.end(), place);
      RowTags tags;
      if (tagger_.take_from_lists(rows_ + dropped_ + place, tags) && was_read) {
        kept.push_back(row);
        if (options_.needs_labels)
          classes.push_back(tagger_.labels_are_listed() ? tagger_.count_class(tags.label)
                                                        : batch_.classes[row]);
        if (!options_.groups.empty())
          groups.push_back(tagger_.groups_are_listed() ? tagger_.group_number(tags.group)
                                                       : batch_.groups[row]);
      } else {
        batch_.dropped_rows.push_back(place);
        tagger_.note_dropped(tags.label);
      }
      row += was_read ? 1 : 0;
    }
    batch_.classes = std::move(classes);
    batch_.groups = std::move(groups);
    if (kept.size() < batch_.rows) keep_rows(kept);
  }

  /// Closes up the features in place. `kept` ascends.
  void keep_rows(const Indices& kept) {
    batch_.rows = kept.size();
    if (batch_.is_table()) {
      batch_.table = batch_.table.take(kept);
      return;
    }
    const bool is_sparse = batch_.is_sparse();
    const std::vector<int> starts =
        std::exchange(batch_.row_starts, std::vector<int>(is_sparse ? 1 : 0));
    const auto start_of = [&](std::size_t row) {
      return is_sparse ? starts[row] : row * batch_.width;
    };
    std::size_t to = 0;
    for (const Index row : kept) {
      for (std::size_t k = start_of(row); k < start_of(row + 1); ++k, ++to) {
        batch_.values[to] = batch_.values[k];
        if (is_sparse) batch_.columns[to] = batch_.columns[k];
      }
      if (is_sparse) batch_.row_starts.push_back(static_cast<int>(to));
    }
    batch_.values.resize(to);
    batch_.columns.resize(is_sparse ? to : 0);
  }

  const ReadOptions& options_;
  TakeBatch<Scalar> take_;
  RowTagger tagger_;
  Samples<Scalar> batch_;
  std::vector<Cells> cells_;  // Of a table, until the batch is complete.
  std::size_t text_bytes_ = 0;
  std::size_t line_offset_ = 0;
  std::size_t promised_rows_ = 0;
  std::size_t rows_ = 0;  // In completed batches, as is `dropped_`.
  std::size_t dropped_ = 0;
};

}  // namespace discern::cli
