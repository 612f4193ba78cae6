#pragma once

#include <cstdint>
#include <exception>
#include <iterator>
#include <map>
#include <memory>
#include <numeric>

#include "discern/core/batch_source.hpp"
#include "discern/samples/summed_design.hpp"

namespace discern::detail {

/// A design whose samples come in batches, and may lie in several shards. One pass gives its sums,
/// and keeps the few thousand samples that validation would pick if all were in memory.
template <typename Scalar>
class StreamedDesign final : public SummedDesign<Scalar> {
 public:
  /// `source` must outlive this.
  StreamedDesign(const BatchSource<Scalar>& source, const DesignRequest& request);

  static std::unique_ptr<Design<Scalar>> make(const BatchSource<Scalar>& source,
                                              const DesignRequest& request);

  void for_each_block(const typename Design<Scalar>::Visit& visit) const override;
  void sum_over_shards(double* values, Index size) const override;

 private:
  static constexpr const char* same_rows = "a stream must give the same rows each time it is read";

  /// A distinct sample, and the weight that its copies have in each class.
  struct Kept {
    Vector<Scalar> x;
    std::map<Index, double> weights;
  };

  /// Samples by their group's key, and then by their own.
  struct Keeper {
    std::map<std::uint64_t, std::map<std::uint64_t, Kept>> groups;
    Index size = 0;
    std::uint64_t last_group = ~std::uint64_t{0};
  };

  static BatchSource<Scalar> with_balanced_classes(const BatchSource<Scalar>& source);
  static void keep(const TrainingSet<Scalar>& batch, Keeper& keeper);
  void hold(const Keeper& keeper);
  Sums of_all_shards(const Sums& own) const;
  void prepare(const TrainingSet<Scalar>& batch, SampleBlock<Scalar>& block) const;

  BatchSource<Scalar> source_;
  double own_weight_ = 0;
  mutable std::exception_ptr failure_;  // Of this shard, until the next sum tells the others.
};

template <typename Scalar>
StreamedDesign<Scalar>::StreamedDesign(const BatchSource<Scalar>& source,
                                       const DesignRequest& request)
    : SummedDesign<Scalar>(request.centre),
      source_(request.weighting == ClassWeight::balanced ? with_balanced_classes(source) : source) {
  check_system_size("the number of features of a stream", source.feature_count);
  Sums sums;
  sums.grow(source.feature_count, source.class_count);
  Keeper keeper;
  read_on_every_shard<Scalar>(source_, [&](const TrainingSet<Scalar>& batch) {
    Indices every(batch.sample_count());
    std::iota(every.begin(), every.end(), 0);
    sums.add(batch, every);
    keep(batch, keeper);
  });
  own_weight_ = sums.weight();
  if (source.sum_over_shards) sums = of_all_shards(sums);
  require(sums.class_weights.minCoeff() > 0, same_rows);
  this->summarise(sums);
  hold(keeper);
}

template <typename Scalar>
std::unique_ptr<Design<Scalar>> StreamedDesign<Scalar>::make(const BatchSource<Scalar>& source,
                                                             const DesignRequest& request) {
  return std::make_unique<StreamedDesign>(source, request);
}

template <typename Scalar>
BatchSource<Scalar> StreamedDesign<Scalar>::with_balanced_classes(
    const BatchSource<Scalar>& source) {
  BatchSource<Scalar> weighted = source;
  weighted.read = [&source, factors = balancing_factors(source.class_weights)](
                      const typename BatchSource<Scalar>::Take& take) {
    source.read(
        [&](const TrainingSet<Scalar>& batch) { take(with_class_factors(batch, factors)); });
  };
  return weighted;
}

template <typename Scalar>
void StreamedDesign<Scalar>::keep(const TrainingSet<Scalar>& batch, Keeper& keeper) {
  Vector<Scalar> x(batch.feature_count());
  for (Index i = 0; i < batch.sample_count(); ++i) {
    batch.samples.middleCols(i, 1).copy_to(x);
    const SampleKey key(hash_sample(x.data(), x.size()), batch.groups, i);
    if (key.group > keeper.last_group) continue;
    Kept& kept = keeper.groups[key.group][key.value];
    keeper.size += kept.weights.empty() ? 1 : 0;
    kept.x = x;
    kept.weights[batch.classes[i]] += batch.weight(i);
    while (count(keeper.groups) > enough_probe_groups &&
           keeper.size - count(keeper.groups.rbegin()->second) >= enough_probes) {
      keeper.size -= count(keeper.groups.rbegin()->second);
      keeper.groups.erase(std::prev(keeper.groups.end()));
      keeper.last_group = keeper.groups.rbegin()->first;
    }
  }
}

template <typename Scalar>
void StreamedDesign<Scalar>::hold(const Keeper& keeper) {
  TrainingSet<Scalar> data;
  std::vector<Scalar> values;
  for (const auto& [group, members] : keeper.groups) {
    for (const auto& [value, kept] : members) {
      for (const auto& [label, label_weight] : kept.weights) {
        values.insert(values.end(), kept.x.data(), kept.x.data() + kept.x.size());
        data.classes.push_back(label);
        data.weights.push_back(label_weight);
        SampleKey& key = this->keys_.emplace_back();
        key.group = group;
        key.value = value;
      }
    }
  }
  data.samples =
      Eigen::Map<const Matrix<Scalar>>(values.data(), this->feature_count(), count(data.classes));
  prepare(data, this->held_);
}

/// Sums about different origins do not add up, so the shards first agree on their mean.
template <typename Scalar>
Sums StreamedDesign<Scalar>::of_all_shards(const Sums& own) const {
  Sums all;
  all.class_weights = own.class_weights;
  all.origin = own.origin * own.weight() + own.class_sums.rowwise().sum();
  sum_over_shards(all.class_weights.data(), all.class_weights.size());
  sum_over_shards(all.origin.data(), all.origin.size());
  if (all.weight() > 0) all.origin /= all.weight();

  all.class_sums = own.label_products_about(all.origin).transpose();
  all.products = own.scatter_about(all.origin);
  sum_over_shards(all.class_sums.data(), all.class_sums.size());
  sum_over_shards(all.products.data(), all.products.size());
  return all;
}

template <typename Scalar>
void StreamedDesign<Scalar>::prepare(const TrainingSet<Scalar>& batch,
                                     SampleBlock<Scalar>& block) const {
  block.label_as(batch);
  block.X.resize(batch.feature_count(), batch.sample_count());
  parallel_shares(block.size(), as_double(block.X.size()), [&](Index first, Index size) {
    batch.samples.middleCols(first, size).copy_to(block.X.middleCols(first, size));
    for (Index i = first; i < first + size; ++i)
      block.X.col(i) = (block.X.col(i) - this->mean).cwiseProduct(this->scales) * block.roots(i);
  });
}

template <typename Scalar>
void StreamedDesign<Scalar>::for_each_block(const typename Design<Scalar>::Visit& visit) const {
  SampleBlock<Scalar> block;
  double seen = 0;
  try {
    source_.read([&](const TrainingSet<Scalar>& batch) {
      for (Index i = 0; i < batch.sample_count(); ++i) seen += batch.weight(i);
      prepare(batch, block);
      visit(block);
    });
    require(std::abs(seen - own_weight_) <= 1e-9 * own_weight_, same_rows);
  } catch (...) {
    if (!source_.sum_over_shards) throw;
    failure_ = std::current_exception();
  }
}

/// A count of failures rides along, so that no shard waits for one that has given up.
template <typename Scalar>
void StreamedDesign<Scalar>::sum_over_shards(double* values, Index size) const {
  if (!source_.sum_over_shards) return;
  std::vector<double> message(values, values + size);
  message.push_back(failure_ ? 1 : 0);
  source_.sum_over_shards(message.data(), size + 1);
  if (failure_) std::rethrow_exception(failure_);
  require(message.back() == 0, message.back(), " of the other shards could not be read");
  std::copy_n(message.begin(), size, values);
}

DISCERN_COMPILE_ONCE(class StreamedDesign);

}  // namespace discern::detail
