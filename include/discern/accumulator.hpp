#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/options.hpp"
#include "discern/core/sample_info.hpp"
#include "discern/model/classifier.hpp"
#include "discern/samples/tally_table.hpp"
#include "discern/solvers/penalty/folds.hpp"

namespace discern {

/// Sums of samples that arrive in batches or lie in shards. Its size is bounded by the numbers of
/// features and classes, however many samples there are. `Ridge`, and `LCTL` with the ridge coder,
/// fit from it.
///
///     Accumulator<int> sums;
///     while (read(X, y)) sums.add(X, y);
///     Ridge<double> model;
///     model.fit(sums);
///
/// It keeps the sums of ten folds apart, so that the ridge penalty can be cross-validated. All sums
/// are in double. A call that throws, even for want of memory, leaves the accumulator as it was.
template <typename Label = int>
class Accumulator {
 public:
  Accumulator() = default;

  /// A fit with `ClassWeight::balanced` needs an accumulator that was made with it. That keeps one
  /// more set of sums for each class, because the classes' weights are not known until the end.
  explicit Accumulator(ClassWeight weighting)
      : table_(weighting == ClassWeight::balanced ? Layout::folds_and_classes : Layout::folds) {}

  /// An accumulator that allows `remove_class`, and balanced weights too. It keeps each class of
  /// each fold apart: as the samples themselves, until there are more of them than features.
  static Accumulator with_removable_classes() {
    Accumulator made;
    made.table_ = detail::TallyTable(Layout::classes_by_folds);
    return made;
  }

  /// The columns that a batch must have; 0 before the first.
  Index feature_count() const { return table_.feature_count(); }

  /// The labels that have samples, sorted.
  std::vector<Label> classes() const { return detail::sorted_classes(labels_); }

  /// The total weight of the samples: their number, if they had no weights.
  double weight() const {
    double total = 0;
    for (const double class_weight : table_.class_weights()) total += class_weight;
    return total;
  }

  /// Adds a batch, which may bring new classes. X has one sample a row. `info` is a vector of
  /// weights, or a `SampleInfo`, whose groups keep their numbers from batch to batch. Throws
  /// InvalidInput for bad values or sizes.
  template <typename Derived, typename Labels = std::vector<Label>,
            typename Info = std::vector<double>>
  void add(const Eigen::DenseBase<Derived>& X, const Labels& y, const Info& info = {}) {
    add_samples(detail::Input<double>(X).samples(), detail::to_labels<Label>(y), as_info(info));
  }

  /// Takes out rows that were added, with the labels, weights and groups that they had then. They
  /// need not have come in one batch. A class goes with its last row.
  ///
  /// Throws InvalidInput if the sums show that the rows were never added, which they cannot always
  /// show, or that the rows were so large that the others were lost in rounding.
  template <typename Derived, typename Labels = std::vector<Label>,
            typename Info = std::vector<double>>
  void remove(const Eigen::DenseBase<Derived>& X, const Labels& y, const Info& info = {}) {
    remove_samples(detail::Input<double>(X).samples(), detail::to_labels<Label>(y), as_info(info));
  }

  /// Drops a class without needing its rows, and leaves no trace of it. Throws InvalidInput if
  /// there is no such class, or if the accumulator is not from `with_removable_classes`.
  void remove_class(const Label& label);

  /// Adds features that are zero in all the samples so far, as a sparse file may need.
  void widen(Index features) {
    detail::require(features >= feature_count(), "the sums have ", feature_count(),
                    " features, and cannot be narrowed to ", features);
    table_.grow(features, detail::count(labels_));
  }

  /// Adds the samples of `other`, which may have seen other classes. Throws InvalidInput unless it
  /// was made in the same way, and has as many features.
  void merge(const Accumulator& other);

  /// Writes the sums to a file, which is whole or untouched, or to a binary stream.
  void save(const std::filesystem::path& path) const { write_to(path); }
  void save(std::ostream& out) const { write_to(out); }

  /// Reads what `save` wrote, or throws ModelFileError.
  static Accumulator load(const std::filesystem::path& path) {
    return detail::load_path<Accumulator>(path);
  }
  static Accumulator load(std::istream& in);

 private:
  template <typename, typename>
  friend class Classifier;

  using Layout = detail::TallyTable::Layout;

  template <typename Info>
  static SampleInfo as_info(const Info& info) {
    if constexpr (std::is_same_v<Info, SampleInfo>) {
      return info;
    } else {
      return {detail::to_doubles(info), {}};
    }
  }

  void check_width(Index features) const {
    detail::require(feature_count() == 0 || features == feature_count(), "the new samples have ",
                    features, " features but the sums have ", feature_count());
  }

  /// Checks a batch, and returns its rows that have weight.
  Indices checked_rows(const detail::View<double>& samples, Index labels,
                       const SampleInfo& info) const;

  /// Makes room for `labels` and `features`, and returns the position of each label.
  Indices admit(const std::vector<Label>& labels, Index features);

  /// The batch with its classes numbered, for those of its `rows` that count.
  detail::TrainingSet<double> admit_batch(const detail::View<double>& samples,
                                          const std::vector<Label>& labels, const SampleInfo& info,
                                          const Indices& rows);

  void keep_classes(const Indices& kept) {
    if (kept.size() == labels_.size()) return;
    table_.keep_classes(kept);
    labels_ = detail::pick(labels_, kept);
  }

  void add_samples(const detail::View<double>& samples, const std::vector<Label>& labels,
                   const SampleInfo& info);
  void remove_samples(const detail::View<double>& samples, const std::vector<Label>& labels,
                      const SampleInfo& info);

  template <typename Scalar>
  std::unique_ptr<detail::Design<Scalar>> design(const detail::DesignRequest& request) const {
    return std::make_unique<detail::FoldedDesign<Scalar>>(
        table_.folded_sums(detail::class_indices(labels_, classes()), request.weighting),
        request.centre);
  }

  template <typename Destination>
  void write_to(Destination& destination) const {
    detail::Writer out;
    detail::write_labels(out, labels_);
    table_.write(out);
    detail::write_file(destination, out.bytes());
  }

  // Each change is made to a copy, which shares the sums, and is moved here when it is complete.
  std::vector<Label> labels_;  // In the order of their coming, as the table has them.
  detail::TallyTable table_;
};

template <typename Label>
Indices Accumulator<Label>::checked_rows(const detail::View<double>& samples, Index labels,
                                         const SampleInfo& info) const {
  using namespace detail;
  check_label_count(samples.cols(), samples.rows(), labels);
  check_weights(info.weights, labels);
  require(info.groups.empty() || count(info.groups) == labels, "groups has ", info.groups.size(),
          " entries but X has ", labels, " rows");
  if (labels == 0) return {};
  check_width(samples.rows());
  check_training_samples(samples);
  return positive_entries(info.weights.empty() ? std::vector<double>(labels, 1) : info.weights);
}

template <typename Label>
Indices Accumulator<Label>::admit(const std::vector<Label>& labels, Index features) {
  std::vector<Label> known = labels_;
  std::sort(known.begin(), known.end());
  for (const Label& label : detail::sorted_classes(labels)) {
    if (!std::binary_search(known.begin(), known.end(), label)) labels_.push_back(label);
  }
  table_.grow(features, detail::count(labels_));
  return detail::class_indices(labels, labels_);
}

template <typename Label>
detail::TrainingSet<double> Accumulator<Label>::admit_batch(const detail::View<double>& samples,
                                                            const std::vector<Label>& labels,
                                                            const SampleInfo& info,
                                                            const Indices& rows) {
  const Indices positions = admit(detail::pick(labels, rows), samples.rows());
  Indices class_of_row(labels.size());
  for (Index k = 0; k < detail::count(rows); ++k) class_of_row[rows[k]] = positions[k];
  return {samples, class_of_row, detail::count(labels_), info.weights, info.groups};
}

template <typename Label>
void Accumulator<Label>::add_samples(const detail::View<double>& samples,
                                     const std::vector<Label>& labels, const SampleInfo& info) {
  const Indices rows = checked_rows(samples, detail::count(labels), info);
  if (labels.empty()) return;
  Accumulator next = *this;
  next.table_.add(next.admit_batch(samples, labels, info, rows), rows);
  *this = std::move(next);
}

template <typename Label>
void Accumulator<Label>::remove_samples(const detail::View<double>& samples,
                                        const std::vector<Label>& labels, const SampleInfo& info) {
  const Indices rows = checked_rows(samples, detail::count(labels), info);
  if (rows.empty()) return;
  Accumulator next = *this;
  const detail::TrainingSet<double> batch = next.admit_batch(samples, labels, info, rows);
  if (next.labels_.size() > labels_.size())
    detail::reject("the sums have no class ", detail::label_text<Label>(next.labels_.back()));
  next.table_.remove(batch, rows);
  next.keep_classes(detail::positive_entries(next.table_.class_weights()));
  *this = std::move(next);
}

template <typename Label>
void Accumulator<Label>::remove_class(const Label& label) {
  detail::require(table_.layout() == Layout::classes_by_folds,
                  "these sums mix their classes; pass the class's rows to remove, or start from ",
                  "Accumulator::with_removable_classes()");
  Indices others;
  for (Index c = 0; c < detail::count(labels_); ++c) {
    if (labels_[c] != label) others.push_back(c);
  }
  detail::require(others.size() < labels_.size(), "the sums have no class ", label);
  Accumulator next = *this;
  next.keep_classes(others);
  *this = std::move(next);
}

template <typename Label>
void Accumulator<Label>::merge(const Accumulator& other) {
  const bool removable = table_.layout() == Layout::classes_by_folds ||
                         other.table_.layout() == Layout::classes_by_folds;
  detail::require(table_.layout() == other.table_.layout(), "only one of the two accumulators ",
                  removable ? "has removable classes" : "is balanced");
  if (other.labels_.empty()) return;
  check_width(other.feature_count());
  Accumulator next = *this;
  next.table_.merge(other.table_, next.admit(other.labels_, other.feature_count()));
  *this = std::move(next);
}

template <typename Label>
Accumulator<Label> Accumulator<Label>::load(std::istream& in) {
  const std::string body = detail::read_body(in);
  const detail::Section file(body);
  if (file.find("model")) {
    detail::reject_file(ModelFileError::Cause::other_method,
                        "the file holds a model, not an accumulator's sums");
  }
  Accumulator loaded;
  loaded.labels_ = detail::read_labels<Label>(file);
  loaded.table_ = detail::TallyTable(file, detail::count(loaded.labels_));
  return loaded;
}

}  // namespace discern
