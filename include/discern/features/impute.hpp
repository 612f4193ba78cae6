#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/features/table_map.hpp"

namespace discern {

/// Fills each gap, which is NaN, with its column's median in training. For each column that had
/// gaps in training it adds, at the end, a feature that is 1 where there is one.
struct Impute {};

namespace detail {

template <typename Scalar>
class ImputeMap final : public TableMap<Scalar> {
 public:
  std::string kind() const override { return "impute"; }
  std::unique_ptr<FeatureMap<Scalar>> blank() const override {
    return std::make_unique<ImputeMap>();
  }
  void fit(const TrainingSet<Scalar>& data, FitReport& choices) override;

 private:
  /// The least value that has half of the weight at or below it. It reorders the pairs of a value
  /// and its weight. Without any it is 0.
  static double median(std::vector<std::pair<double, double>>& weighted_values);
};

template <typename Scalar>
void ImputeMap<Scalar>::fit(const TrainingSet<Scalar>& data, FitReport& /*choices*/) {
  const Index N = data.sample_count(), n = data.feature_count();
  std::vector<TableFeature> features(n);
  Indices gaps(n);
  parallel_for(n, size_product(10, N, n), [&](Index column) {
    std::vector<std::pair<double, double>> present;
    present.reserve(N);
    for (Index i = 0; i < N; ++i) {
      if (const double x = data.samples(column, i); !std::isnan(x))
        present.emplace_back(x, data.weight(i));
    }
    gaps[column] = N - count(present);
    features[column] = {TableFeature::Kind::value, column, 0, median(present)};
  });
  for (Index column = 0; column < n; ++column) {
    if (gaps[column] > 0) features.push_back({TableFeature::Kind::gap, column});
  }
  this->keep(std::move(features), n);
}

template <typename Scalar>
double ImputeMap<Scalar>::median(std::vector<std::pair<double, double>>& weighted_values) {
  if (weighted_values.empty()) return 0;
  const auto weight_of = [](auto first, auto last) {
    double total = 0;
    for (; first != last; ++first) total += first->second;
    return total;
  };
  // Each round keeps the half that holds the median, so the time is linear.
  auto first = weighted_values.begin(), last = weighted_values.end();
  double wanted = weight_of(first, last) / 2;
  while (last - first > 1) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    const double lower = weight_of(first, middle);
    if (lower >= wanted) {
      last = middle;
    } else {
      wanted -= lower;
      first = middle;
    }
  }
  return first->first;
}

DISCERN_COMPILE_ONCE(class ImputeMap);

}  // namespace detail
}  // namespace discern
