#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "readers/cells.hpp"
#include "readers/limits.hpp"
#include "readers/row_sink.hpp"

namespace discern::cli {

/// Gathers rows into one matrix, or into batches for `take`.
template <class Scalar>
class Collector final : public RowSink {
 public:
  Collector(const ReadOptions& options, TakeBatch<Scalar> take)
      : options_(options), take_(std::move(take)), names_(options) {}

  bool is_stream() const override { return take_ != nullptr; }
  double largest() const override { return std::numeric_limits<Scalar>::max(); }

  void reserve(std::size_t rows, std::size_t width) override {
    check_table_size(is_stream() ? 1 : rows, width);
    if (!is_stream()) batch_.values.reserve(rows * width);
  }

  void add(const std::vector<double>& row, const std::string& label) override {
    start_row(row.size(), label);
    batch_.values.insert(batch_.values.end(), row.begin(), row.end());
  }

  void add_sparse(const SparseRow& row, std::size_t width, const std::string& label) override {
    start_row(width, label);
    for (const auto& [column, value] : row) {
      entries_.push_back(
          {static_cast<std::uint32_t>(batch_.rows - 1), column, static_cast<Scalar>(value)});
    }
  }

  void drop_row() override {
    if (is_stream() && batch_.dropped_rows.size() >= batch_rows) hand_over();
    batch_.dropped_rows.push_back(batch_.rows + batch_.dropped_rows.size());
    ++dropped_;
  }

  /// Hands over the last batch, or returns the whole, and completes the summary.
  Samples<Scalar> finish(const std::filesystem::path& file) {
    if (rows_ == 0) refuse(dropped_ > 0 ? "every row is incomplete" : "it has no rows of data");
    if (batch_.width == 0) refuse("it has no features");
    if (outside_labels && !is_stream())
      outside_labels->may_have_header &= outside_labels->places.size() == rows_ + dropped_ + 1;
    if (outside_labels && outside_labels->places.size() != first_label() + rows_ + dropped_)
      refuse_label_count("");
    complete();
    if (is_stream()) take_(batch_);

    summary.plan.width = batch_.width;
    std::string sizes = concat(file.string(), ": ", rows_, " rows, ", batch_.width, " features");
    if (options_.needs_labels) sizes += concat(", ", names_.all().size(), " classes");
    if (outside_labels) remarks.insert(remarks.begin(), "labels from " + outside_labels->origin);
    if (dropped_ > 0) remarks.push_back(concat("left out ", dropped_, " incomplete rows"));
    // Among larger classes, one with a single row is often a label that was mistyped.
    const auto lone = std::find(class_sizes_.begin(), class_sizes_.end(), 1);
    if (lone != class_sizes_.end() && !options_.expected && 2 * rows_ >= 3 * class_sizes_.size()) {
      remarks.push_back(
          concat("only one row has the label ", cite(names_.all()[lone - class_sizes_.begin()])));
    }
    remarks.insert(remarks.begin(), sizes);
    summary.description = joined(remarks, "; ");
    return std::move(batch_);
  }

 private:
  static constexpr std::size_t batch_rows = 8192;
  static constexpr std::size_t batch_values = std::size_t{1} << 22U;

  struct Entry {
    std::uint32_t row, column;
    Scalar value;
  };

  void start_row(std::size_t width, const std::string& label) {
    check_features(width);
    width = std::max(width, batch_.width);
    if (is_stream() && batch_.rows > 0 &&
        (batch_.rows >= batch_rows || batch_.rows * width >= batch_values))
      hand_over();
    batch_.width = width;
    check_table_size(++batch_.rows, width);
    ++rows_;
    if (options_.needs_labels && !outside_labels) batch_.classes.push_back(names_.place_of(label));
  }

  void hand_over() {
    complete();
    take_(batch_);
    handed_over_ += batch_.rows + batch_.dropped_rows.size();
    batch_.rows = 0;
    batch_.values.clear();
    batch_.classes.clear();
    batch_.dropped_rows.clear();
  }

  /// Fills in the sparse rows and the outside labels.
  void complete() {
    batch_.values.resize(batch_.rows * batch_.width);
    for (const Entry& entry : entries_)
      batch_.values[entry.row * batch_.width + entry.column] = entry.value;
    entries_.clear();

    auto dropped = batch_.dropped_rows.begin();
    for (std::size_t i = 0; outside_labels && batch_.classes.size() < batch_.rows; ++i) {
      const std::size_t place = first_label() + handed_over_ + i;
      if (place >= outside_labels->places.size()) refuse_label_count("at least ");
      if (dropped != batch_.dropped_rows.end() && *dropped == i) {
        ++dropped;
      } else {
        batch_.classes.push_back(
            names_.place_of(outside_labels->texts[outside_labels->places[place]]));
      }
    }
    batch_.names = names_.all();
    class_sizes_.resize(batch_.names.size());
    for (const std::uint32_t place : batch_.classes) ++class_sizes_[place];
  }

  std::size_t first_label() const { return outside_labels->may_have_header ? 1 : 0; }

  [[noreturn]] void refuse_label_count(const char* bound) const {
    refuse("it has ", bound, rows_ + dropped_, " rows, but ", outside_labels->origin, " has ",
           outside_labels->places.size() - first_label(), " labels");
  }

  const ReadOptions& options_;
  TakeBatch<Scalar> take_;
  LabelNames names_;
  Samples<Scalar> batch_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> class_sizes_;
  std::size_t rows_ = 0;
  std::size_t dropped_ = 0;
  std::size_t handed_over_ = 0;
};

}  // namespace discern::cli
