#pragma once

// Which rows Auto's candidates train on, and which they are judged by.

#include <algorithm>
#include <cmath>
#include <vector>

#include "discern/model/folds.hpp"

namespace discern::detail {

/// Every split is cut from the same four folds, so that the candidates have rows in common.
class RowPlan {
 public:
  template <typename Scalar>
  RowPlan(const TrainingSet<Scalar>& data, std::uint64_t seed)
      : classes_(data.classes),
        class_count_(data.class_count),
        seed_(seed),
        ties_(RowTies::of(data)),
        folds_(splits_of(deal_folds(classes_, class_count_, ties_, 4, seed))) {}

  /// Whether any row can be held out.
  bool has_folds() const { return !folds_.empty(); }

  /// As many folds as it takes to hold out `enough` unrelated rows, each training on at most about
  /// `most`.
  std::vector<Split> folds(Index enough, Index most) const {
    std::vector<Split> splits;
    for (const Split& fold : folds_) {
      if (enough <= 0) break;
      splits.push_back({sample(fold.train, most), fold.test});
      for (const Index row : fold.test) enough -= ties_.head_of(row) == row ? 1 : 0;
    }
    return splits;
  }

  /// Holds out about `rows` rows of the first fold, and trains on all the others.
  Split nearly_all(Index rows) const {
    Indices side(classes_.size());

    const double share = as_double(rows) / as_double(folds_[0].test.size());
    Random random(seed_);
    for (Indices& own : members(folds_[0].test)) {
      if (!ties_.are_a_series) random.shuffle(own);
      const auto size = static_cast<Index>(std::ceil(share * as_double(own.size())));
      for (Index k = 0; k < lesser(size, count(own)); ++k) side[ties_.head_of(own[k])] = 1;
    }
    for (Index row = 0; row < count(side); ++row) side[row] = side[ties_.head_of(row)];
    return split_at_part(side, 1);
  }

  /// About so many rows of one half of the data to train on, and of the other to test on.
  Split small_split(Index training, Index testing) const {
    const std::vector<Split> halves =
        splits_of(deal_folds(classes_, class_count_, ties_, 2, seed_));
    const Split& split = halves.empty() ? folds_[0] : halves[0];
    return {sample(split.train, training), sample(split.test, testing)};
  }

 private:
  /// The `rows` of each class.
  std::vector<Indices> members(const Indices& rows) const {
    std::vector<Indices> all(class_count_);
    for (const Index row : rows) all[classes_[row]].push_back(row);
    return all;
  }

  /// About `wanted` of the rows in the classes' proportions, with a few of even the rarest class.
  Indices sample(const Indices& rows, Index wanted) const {
    if (wanted >= count(rows)) return rows;
    const double share = as_double(wanted) / as_double(rows.size());
    Random random(seed_);
    Indices chosen;
    for (const Indices& own : members(rows)) {
      const auto size = static_cast<Index>(std::ceil(share * as_double(own.size())));
      for (const Index k : random.choose(greater<Index>(size, 12), count(own)))
        chosen.push_back(own[k]);
    }
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  const Indices& classes_;
  Index class_count_;
  std::uint64_t seed_;
  RowTies ties_;
  std::vector<Split> folds_;
};

}  // namespace discern::detail
