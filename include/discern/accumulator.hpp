#pragma once

#include <filesystem>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/core/options.hpp"
#include "discern/core/random.hpp"
#include "discern/model/classifier.hpp"
#include "discern/samples/sums.hpp"

namespace discern {

/// Sums of samples that arrive in batches or lie in shards. Its size depends on the numbers of
/// features and classes, and not on the number of samples. `Ridge`, and `LCTL` with the ridge
/// coder, fit from it.
///
///     Accumulator<int> sums;
///     while (read(X, y)) sums.add(X, y);
///     Ridge<double> model;
///     model.fit(sums);
///
/// It keeps ten sets of sums, and a hash of each sample says which one it joins, so that the ridge
/// penalty can be cross-validated. All sums are in double.
template <typename Label = int>
class Accumulator {
 public:
  Accumulator() = default;

  /// A fit with `ClassWeight::balanced` needs an accumulator that was made with it. That keeps one
  /// more set of sums for each class, because the classes' weights are not known until the end.
  explicit Accumulator(ClassWeight weighting) : by_class_(weighting == ClassWeight::balanced) {}

  Index feature_count() const { return folds_[0].feature_count(); }
  std::vector<Label> classes() const { return detail::sorted_classes(labels_); }

  /// The total weight of the samples: their number, if they had no weights.
  double weight() const {
    double total = 0;
    for (const detail::Sums& fold : folds_) total += fold.weight();
    return total;
  }

  /// X has one sample a row. A batch that is refused leaves the sums as they were.
  template <typename Derived, typename Labels = std::vector<Label>,
            typename Weights = std::vector<double>>
  void add(const Eigen::DenseBase<Derived>& X, const Labels& y, const Weights& weights = {}) {
    add_samples(detail::Input<double>(X).samples(), detail::to_labels<Label>(y),
                detail::to_doubles(weights));
  }

  /// Adds features that are zero in all the samples so far, as a sparse file may need.
  void widen(Index features) {
    detail::require(features >= feature_count(), "the sums have ", feature_count(),
                    " features, and cannot be narrowed to ", features);
    admit({}, features);
  }

  /// Adds the samples of `other`, which may have seen other classes.
  void merge(const Accumulator& other) {
    if (&other == this) return merge(Accumulator(other));
    detail::require(by_class_ == other.by_class_, "only one of the two accumulators is balanced");
    if (other.labels_.empty()) return;
    check_width(other.feature_count());
    const Indices classes = admit(other.labels_, other.feature_count());
    for (Index f = 0; f < fold_count; ++f) folds_[f].merge(other.folds_[f], classes);
    for (Index c = 0; c < detail::count(other.class_sums_); ++c)
      class_sums_[classes[c]].merge(other.class_sums_[c], {0});
  }

  void save(const std::filesystem::path& path) const { detail::write_file(path, sections()); }
  void save(std::ostream& out) const { detail::write_file(out, sections()); }

  static Accumulator load(const std::filesystem::path& path) {
    return detail::load_path<Accumulator>(path);
  }
  static Accumulator load(std::istream& in);

 private:
  template <typename, typename>
  friend class Classifier;

  static constexpr Index fold_count = 10;

  void check_width(Index features) const {
    detail::require(feature_count() == 0 || features == feature_count(), "the new samples have ",
                    features, " features but the sums have ", feature_count());
  }

  /// Makes room for `labels` and `features`, and returns the position of each label.
  Indices admit(const std::vector<Label>& labels, Index features);

  void add_samples(const detail::View<double>& samples, const std::vector<Label>& labels,
                   const std::vector<double>& weights);
  detail::FoldedSums folded_sums(ClassWeight weighting) const;
  std::string sections() const;

  bool by_class_ = false;
  std::vector<Label> labels_;  // In the order in which they were first seen, as the sums have them.
  std::map<Label, Index> positions_;
  std::vector<detail::Sums> folds_ = std::vector<detail::Sums>(fold_count);
  std::vector<detail::Sums> class_sums_;  // Each has one class.
};

template <typename Label>
Indices Accumulator<Label>::admit(const std::vector<Label>& labels, Index features) {
  std::vector<Label> fresh;
  for (const Label& label : detail::sorted_classes(labels)) {
    if (positions_.count(label) == 0) fresh.push_back(label);
  }
  const Index classes = detail::count(labels_) + detail::count(fresh);
  detail::check_class_count(classes);
  detail::check_system_size("the number of features", features);
  detail::check_entries("the sums", features * (fold_count + (by_class_ ? classes : 0)), features);

  for (const Label& label : fresh) {
    positions_[label] = detail::count(labels_);
    labels_.push_back(label);
  }
  for (detail::Sums& fold : folds_) fold.grow(features, classes);
  if (by_class_) class_sums_.resize(classes);
  for (detail::Sums& sums : class_sums_) sums.grow(features, 1);
  Indices indices;
  for (const Label& label : labels) indices.push_back(positions_[label]);
  return indices;
}

template <typename Label>
void Accumulator<Label>::add_samples(const detail::View<double>& samples,
                                     const std::vector<Label>& labels,
                                     const std::vector<double>& weights) {
  using namespace detail;
  check_label_count(samples.cols(), samples.rows(), count(labels));
  check_weights(weights, samples.cols());
  if (labels.empty()) return;
  check_width(samples.rows());
  check_training_samples(samples);

  const Indices kept =
      positive_entries(weights.empty() ? std::vector<double>(labels.size(), 1) : weights);
  const Indices classes = admit(pick(labels, kept), samples.rows());
  TrainingSet<double> data{samples, Indices(labels.size()), count(labels_), weights};
  std::vector<Indices> in_fold(fold_count), in_class(class_sums_.size());
  Vector<double> x(samples.rows());
  for (Index k = 0; k < count(kept); ++k) {
    samples.middleCols(kept[k], 1).copy_to(x);
    in_fold[hash_sample(x.data(), x.size()) % fold_count].push_back(kept[k]);
    if (by_class_) in_class[classes[k]].push_back(kept[k]);
    data.classes[kept[k]] = classes[k];
  }
  const double work = size_product(samples.rows(), samples.rows(), samples.cols());
  parallel_for(fold_count, work, [&](Index f) { folds_[f].add(data, in_fold[f]); });
  const TrainingSet<double> one_class{samples, Indices(labels.size()), 1, weights};
  parallel_for(count(in_class), work, [&](Index c) { class_sums_[c].add(one_class, in_class[c]); });
}

template <typename Label>
detail::FoldedSums Accumulator<Label>::folded_sums(ClassWeight weighting) const {
  const Indices sorted = detail::class_indices(labels_, classes());
  detail::FoldedSums sums{{}, folds_};
  if (weighting == ClassWeight::none) {
    for (const detail::Sums& fold : folds_) sums.total.merge(fold, sorted);
    return sums;
  }
  detail::require(
      by_class_,
      "class_weight is balanced, so the Accumulator must be made with ClassWeight::balanced");
  std::vector<double> weights;
  for (const detail::Sums& own : class_sums_) weights.push_back(own.weight());
  const std::vector<double> factors = detail::balancing_factors(weights);
  for (Index c = 0; c < detail::count(factors); ++c)
    sums.total.merge(class_sums_[c], {sorted[c]}, factors[c]);
  return sums;
}

template <typename Label>
std::string Accumulator<Label>::sections() const {
  detail::Writer out;
  detail::write_labels(out, labels_);
  const auto write_all = [&](const char* tag, const std::vector<detail::Sums>& list) {
    out.section(tag, [&] {
      for (Index i = 0; !labels_.empty() && i < detail::count(list); ++i) {
        out.section("sums", [&] {
          out.matrix("origin", list[i].origin);
          out.matrix("class_weights", list[i].class_weights);
          out.matrix("class_sums", list[i].class_sums);
          out.triangle("products", list[i].products);
        });
      }
    });
  };
  write_all("accumulator", folds_);
  if (by_class_) write_all("by_class", class_sums_);
  return out.bytes();
}

template <typename Label>
Accumulator<Label> Accumulator<Label>::load(std::istream& in) {
  using namespace detail;
  const std::string body = read_body(in);
  const Section file(body);
  if (file.find("model"))
    reject_file(ModelFileError::Cause::other_method,
                "the file holds a model, not an accumulator's sums");
  Accumulator loaded(file.find("by_class") ? ClassWeight::balanced : ClassWeight::none);
  loaded.labels_ = read_labels<Label>(file);
  const Index C = count(loaded.labels_);
  if (C == 0) return loaded;
  for (Index c = 0; c < C; ++c) loaded.positions_[loaded.labels_[c]] = c;

  Index n = Section::any;
  const auto read_all = [&](const Section& stored, Index size, Index classes) {
    std::vector<Sums> list;
    stored.for_each([&](std::string_view /*tag*/, const Section& part) {
      Sums& sums = list.emplace_back();
      sums.origin = part["origin"].matrix<double>(n, 1);
      n = sums.origin.size();
      sums.class_weights = part["class_weights"].matrix<double>(classes, 1);
      sums.class_sums = part["class_sums"].matrix<double>(n, classes);
      sums.products = part["products"].triangle<double>(n);
      require_intact(sums.class_weights.minCoeff() >= 0, "a weight is negative");
    });
    require_intact(count(list) == size, "some of its sums are missing");
    return list;
  };
  loaded.folds_ = read_all(file["accumulator"], fold_count, C);
  if (loaded.by_class_) loaded.class_sums_ = read_all(file["by_class"], C, 1);
  Vector<double> seen = Vector<double>::Zero(C);
  for (const Sums& fold : loaded.folds_) seen += fold.class_weights;
  for (Index c = 0; c < count(loaded.class_sums_); ++c) seen(c) *= loaded.class_sums_[c].weight();
  require_intact(seen.minCoeff() > 0, "a class has no samples");
  return loaded;
}

}  // namespace discern
