#pragma once

#include <numeric>

#include "discern/solvers/trees/bins.hpp"

namespace discern::detail {

/// Turns a category, or a pair of them, into features: the mean labels of its levels.
///
/// Each fold has codes of its own, which know nothing of the rows that it holds out. Where levels
/// have few rows, a code would also give a training row's own label away. So there the rows are
/// dealt into parts, a row's code leaves out its part, and the level's size is one more feature.
class LevelCoder {
 public:
  /// `keys` has each row's key. Those that two rows or more have go into `table`.
  LevelCoder(const std::vector<std::uint64_t>& keys, const TreeRows& rows, LevelBins& table,
             Random random)
      : rows_(rows), table_(table), random_(random) {
    const Index distinct = find_entries(keys);
    parts_ = distinct > 2 && rows.size() < 80 * distinct ? 8 : 0;
    const std::uint64_t salt = random_.bits();
    for (Index i = 0; i < rows.size() && parts_ > 0; ++i) {
      const auto unit = static_cast<std::uint64_t>(rows.groups.empty() ? i : rows.groups[i]);
      part_of_.push_back(static_cast<std::uint8_t>(scramble(salt + unit) % parts_));
    }
  }

  /// The features of the first fold, then those of the second, and so on.
  std::vector<BinnedFeature> make_features() {
    const Index most_codes = 4;
    const Index codes =
        lesser(lesser(rows_.output_count(), most_codes), count(table_.keys) - (parts_ > 0 ? 0 : 1));
    std::vector<BinnedFeature> features;
    if (codes <= 0) return features;
    table_.width = rows_.fold_count * (codes + (parts_ > 0 ? 1 : 0));
    table_.bins.resize(entry_count() * table_.width);
    for (Index fold = 0; fold < rows_.fold_count; ++fold) {
      const std::vector<double> sizes =
          sum_by_slot(fold, std::vector<double>(rows_.class_count, 1));
      for (Index code = 0; code < codes; ++code)
        add_feature(mean_labels(fold, labels_for(code, codes), sizes), fold, features);
      if (parts_ > 0) add_feature(sizes, fold, features);
    }
    return features;
  }

 private:
  Index entry_count() const { return count(table_.keys) + 1; }

  /// An entry has a slot for each part, and a last one for rows that its codes have not seen.
  Index slot(Index row, Index fold) const {
    const bool seen = parts_ > 0 && rows_.folds[row] != fold;
    return entry_of_[row] * (parts_ + 1) + (seen ? part_of_[row] : parts_);
  }

  /// Returns the number of different keys.
  Index find_entries(const std::vector<std::uint64_t>& keys) {
    Indices order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    for (const unsigned shift : {0U, 32U}) {  // A counting sort by each of the two levels.
      const auto level = [&](Index row) { return (keys[row] >> shift) & 0xFFFFFFFFU; };
      Indices starts;
      for (const Index row : order) {
        if (starts.size() < level(row) + 2) starts.resize(level(row) + 2);
        ++starts[level(row) + 1];
      }
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (const Index row : Indices(order)) order[starts[level(row)]++] = row;
    }
    Index distinct = 0;
    entry_of_.assign(keys.size(), -1);
    for (Index first = 0, end = 0; first < count(order); first = end, ++distinct) {
      while (end < count(order) && keys[order[end]] == keys[order[first]]) ++end;
      if (end - first < 2) continue;
      for (Index k = first; k < end; ++k) entry_of_[order[k]] = count(table_.keys);
      table_.keys.push_back(keys[order[first]]);
    }
    std::replace(entry_of_.begin(), entry_of_.end(), Index{-1}, count(table_.keys));
    return distinct;
  }

  /// What each class counts as in a code. If there are fewer codes than outputs, it is random.
  std::vector<double> labels_for(Index code, Index codes) {
    std::vector<double> labels(rows_.class_count);
    if (codes == rows_.output_count()) {
      labels[rows_.class_of(code)] = 1;
    } else {
      for (double& label : labels) label = random_.normal_pair().first;
    }
    return labels;
  }

  /// For each slot, the weighted sum of the labels of the training rows that it may know.
  std::vector<double> sum_by_slot(Index fold, const std::vector<double>& labels) const {
    std::vector<double> sums(entry_count() * (parts_ + 1));
    for (Index i = 0; i < rows_.size(); ++i) {
      if (rows_.folds[i] != fold)
        sums[slot(i, fold)] += rows_.weights[i] * labels[rows_.classes[i]];
    }
    std::fill(sums.end() - (parts_ + 1), sums.end(), 0.0);  // The last entry is no one level.
    for (auto own = sums.begin(); own != sums.end(); own += parts_ + 1) {
      const double all = std::accumulate(own, own + parts_ + 1, 0.0);
      for (Index part = 0; part < parts_; ++part) own[part] = all - own[part];
      own[parts_] = all;
    }
    return sums;
  }

  std::vector<double> mean_labels(Index fold, const std::vector<double>& labels,
                                  const std::vector<double>& sizes) const {
    double total = 0;
    double weight = 0;
    for (Index i = 0; i < rows_.size(); ++i) {
      const double own = rows_.folds[i] == fold ? 0 : rows_.weights[i];
      total += own * labels[rows_.classes[i]];
      weight += own;
    }
    const double prior_rows = 3;
    std::vector<double> means = sum_by_slot(fold, labels);
    for (Index s = 0; s < count(means); ++s)
      means[s] = (means[s] + prior_rows * total / weight) / (sizes[s] + prior_rows);
    return means;
  }

  void add_feature(const std::vector<double>& codes, Index fold,
                   std::vector<BinnedFeature>& features) {
    std::vector<double> sample;
    for_sample(rows_.size(), 2000, random_, [&](Index i) {
      if (rows_.folds[i] != fold) sample.push_back(codes[slot(i, fold)]);
    });
    if (parts_ == 0) sample.insert(sample.end(), codes.begin(), codes.end());
    const NumberBins scale{0,
                           find_cuts(std::move(sample), parts_ > 0 ? 31 : NumberBins::most_cuts)};
    std::vector<Bin> bins(codes.size());
    for (Index s = 0; s < count(codes); ++s) bins[s] = scale.bin(codes[s]);
    for (Index entry = 0; entry < entry_count(); ++entry)
      table_.bins[entry * table_.width + count(features)] = bins[entry * (parts_ + 1) + parts_];

    BinnedFeature& feature = features.emplace_back();
    feature.bins.reserve(rows_.padded_size());
    for (Index i = 0; i < rows_.size(); ++i) feature.bins.push_back(bins[slot(i, fold)]);
    feature.finish();
  }

  const TreeRows& rows_;
  LevelBins& table_;
  Random random_;
  Index parts_ = 0;
  Indices entry_of_;
  std::vector<std::uint8_t> part_of_;
};

}  // namespace discern::detail
