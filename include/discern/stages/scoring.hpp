#pragma once

// From a model's stages to answers, with the checks on the caller's samples.

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "discern/core/checks.hpp"
#include "discern/stages/affine_stage.hpp"
#include "discern/stages/calibration.hpp"
#include "discern/stages/used_columns.hpp"

namespace discern {

/// One of a sample's best classes.
template <typename Scalar = double>
struct RankedClass {
  Index index = 0;  ///< Its position in `classes()`.
  Scalar score = 0;
};

namespace detail {

/// What made the stages: the method, with its options and whatever else it learned.
class Origin {
 public:
  virtual ~Origin() = default;
  /// Writes the section "model".
  virtual void write_model(Writer& out) const = 0;
};

/// All that a fit leaves.
template <typename Scalar>
struct Fitted {
  Stages<Scalar> stages;
  std::optional<Calibration> calibration = {};
  std::shared_ptr<const Origin> origin = {};  ///< Null if only the stages were read.
  ColumnsPointer columns = {};                ///< Null if the stages take all of the caller's.
  Vector<Scalar> means = {};                  ///< Of the stages' inputs in training, if known.

  /// The map, if the stages are one affine map and perhaps the rule `nearest`.
  const AffineMap<Scalar>* linear_map() const {
    const auto* const affine = stages.list[0]->template as<AffineStage<Scalar>>();
    const bool is_all = stages.list.size() == (stages.list.back()->kind() == "nearest" ? 2U : 1U);
    return affine != nullptr && is_all ? &affine->map() : nullptr;
  }
};

/// Memory for one sample's scores, on the stack unless there are very many.
template <typename Value>
class Room {
 public:
  static constexpr Index few = 256;

  explicit Room(Index size) : many_(size > few ? size : 0) {}
  Value* data() { return many_.empty() ? few_ : many_.data(); }

 private:
  Value few_[few];
  std::vector<Value> many_;
};

/// A fitted model, as the caller's samples meet it.
template <typename Scalar>
class Scoring {
 public:
  using Samples = SampleView<Scalar>;
  using Weights = decltype(AffineMap<Scalar>::weights);

  explicit Scoring(Fitted<Scalar> fitted);

  const Fitted<Scalar>& fitted() const { return fitted_; }
  Index feature_count() const { return features_; }

  /// One sample a row.
  Matrix<Scalar> scores(const Samples& samples) const;
  Matrix<Scalar> probabilities(const Samples& samples) const;
  Indices answers(const Samples& samples, const Strictness& strictness, bool may_not_know) const;
  /// What `map` makes of the samples as the stages see them, one sample a row.
  Matrix<Scalar> mapped(const Samples& samples,
                        const std::function<Matrix<Scalar>(const Samples&)>& map) const;

  /// For one sample. With a linear model these allocate nothing.
  void scores_into(const Samples& sample, Scalar* out) const;
  void probabilities_into(const Samples& sample, Scalar* out) const;
  Index answer(const Samples& sample, const Strictness& strictness, bool may_not_know) const;
  Index rank(const Samples& sample, RankedClass<Scalar>* best, Index wanted) const;

  /// A linear model's weights, with zeros for any columns that are not used.
  const Weights& wide_weights() const {
    if (!fitted_.columns) return fitted_.linear_map()->weights;
    const std::lock_guard<std::mutex> lock(widening_);
    if (wide_weights_.size() == 0)
      wide_weights_ = fitted_.columns->widen(fitted_.linear_map()->weights);
    return wide_weights_;
  }

 private:
  Samples narrow(const Samples& samples, SampleStorage<Scalar>& storage) const {
    return fitted_.columns ? fitted_.columns->narrow(samples, storage) : samples;
  }

  /// Calls `use(first, scores)` for blocks of samples, so that memory does not grow with them.
  void for_scores(const Samples& samples,
                  const std::function<void(Index, Matrix<Scalar>&)>& use) const;

  /// Calls `use(first, scores, size)` for runs of one sample's scores.
  template <typename Use>
  void for_runs(const Samples& sample, const Use& use) const {
    if (map_ == nullptr) {
      Vector<Scalar> scores(classes_);
      scores_into(sample, scores.data());
      return use(0, scores.data(), classes_);
    }
    check_before(sample);
    Scalar scores[Room<Scalar>::few];
    for_blocks(classes_, Room<Scalar>::few, [&](Index first, Index size) {
      linear_scores(sample, first, size, scores);
      use(first, scores, size);
    });
  }

  /// One sample's scores from `map_`, for `size` classes from `first` on.
  void linear_scores(const Samples& sample, Index first, Index size, Scalar* out) const {
    if (sample.is_sparse() || !is_bare_) {
      multiply_entries(sample, first, size, out);
    } else {
      multiply_vector(View<Scalar>(map_->weights).middleRows(first, size), sample.dense.data(),
                      sample.dense.by_rows() ? sample.dense.stride() : 1, out);
    }
    for (Index c = 0; c < size; ++c) out[c] += map_->intercept(first + c);
    check_after(sample, out, size);
  }

  /// Their weights times the sample's features, one at a time.
  void multiply_entries(const Samples& sample, Index first, Index size, Scalar* out) const;

  /// Turns one sample's scores into its probabilities.
  void to_probabilities(Scalar* scores) const;

  // A NaN or an infinity in a sample shows in a linear model's scores, which are far fewer. That
  // does not hold for a column that the model passes over. The common case is kept short, because
  // one small sample takes only some nanoseconds.
  void check_before(const Samples& samples) const {
    if (!is_bare_ || samples.is_sparse() || samples.dense.rows() != features_)
      check_in_full(samples);
  }

  void check_after(const Samples& samples, const Scalar* scores, Index size) const {
    if ((Eigen::Map<const Vector<Scalar>>(scores, size) * Scalar(0)).sum() != 0)
      reject_scores(samples);
  }

  void check_in_full(const Samples& samples) const;
  [[noreturn]] void reject_scores(const Samples& samples) const;

  Fitted<Scalar> fitted_;
  Index classes_;
  Index features_;
  Gaps gaps_;
  // If the stages are this map, perhaps behind this table, one sample needs no memory of its own.
  const AffineMap<Scalar>* map_ = nullptr;
  const TableStage<Scalar>* table_ = nullptr;
  bool is_bare_ = false;  // The map takes the caller's samples as they are.

  mutable std::mutex widening_;
  mutable Weights wide_weights_;
};

template <typename Scalar>
Scoring<Scalar>::Scoring(Fitted<Scalar> fitted)
    : fitted_(std::move(fitted)),
      classes_(fitted_.stages.output_count()),
      features_(fitted_.columns ? fitted_.columns->total() : fitted_.stages.input_count()),
      gaps_(fitted_.stages.takes_gaps() ? Gaps::allowed : Gaps::refused) {
  const auto& list = fitted_.stages.list;
  const auto* const table = list.front()->template as<TableStage<Scalar>>();
  const auto* const affine = list.back()->template as<AffineStage<Scalar>>();
  if (affine == nullptr || list.size() != (table ? 2U : 1U) || (table && fitted_.columns)) return;
  map_ = &affine->map();
  table_ = table;
  is_bare_ = table == nullptr && !fitted_.columns;
}

template <typename Scalar>
void Scoring<Scalar>::check_in_full(const Samples& samples) const {
  check_width(samples.sample_count(), samples.feature_count(), features_);
  if (map_ == nullptr || samples.is_sparse()) {
    check_samples(samples, gaps_);
  } else {
    check_each_entry("X", samples.dense.transpose(), infinity, gaps_);  // It allocates nothing.
  }
}

template <typename Scalar>
void Scoring<Scalar>::reject_scores(const Samples& samples) const {
  check_each_entry("X", samples.dense.transpose(), infinity, gaps_);
  if (table_ != nullptr) table_->refuse_passed_gaps(samples.dense);
  reject("the scores left the range of the scalar type; X is far larger than the training data");
}

template <typename Scalar>
void Scoring<Scalar>::for_scores(const Samples& samples,
                                 const std::function<void(Index, Matrix<Scalar>&)>& use) const {
  check_before(samples);
  const Index block = std::clamp<Index>((Index{1} << 20) / classes_, 256, 4096);
  Matrix<Scalar> scores;
  SampleStorage<Scalar> storage;
  for_blocks(samples.sample_count(), block, [&](Index first, Index size) {
    scores.resize(classes_, size);
    const Samples part = narrow(samples.middleCols(first, size), storage);
    if (map_ != nullptr && table_ == nullptr) {
      fitted_.stages.list[0]->template as<AffineStage<Scalar>>()->apply_into(part, scores);
    } else {
      fitted_.stages.score(part, scores);
    }
    check_after(samples, scores.data(), scores.size());
    use(first, scores);
  });
}

template <typename Scalar>
Matrix<Scalar> Scoring<Scalar>::scores(const Samples& samples) const {
  Matrix<Scalar> result(samples.sample_count(), classes_);
  for_scores(samples, [&](Index first, const Matrix<Scalar>& scores) {
    View<Scalar>(scores).transpose().copy_to(result.middleRows(first, scores.cols()));
  });
  return result;
}

template <typename Scalar>
void Scoring<Scalar>::to_probabilities(Scalar* scores) const {
  Room<double> room(classes_);
  fitted_.calibration->logits(scores, room.data());
  softmax(room.data(), classes_);
  for (Index c = 0; c < classes_; ++c) scores[c] = static_cast<Scalar>(room.data()[c]);
}

template <typename Scalar>
Matrix<Scalar> Scoring<Scalar>::probabilities(const Samples& samples) const {
  Matrix<Scalar> result(samples.sample_count(), classes_);
  for_scores(samples, [&](Index first, Matrix<Scalar>& scores) {
    for (Index i = 0; i < scores.cols(); ++i) to_probabilities(&scores(0, i));
    View<Scalar>(scores).transpose().copy_to(result.middleRows(first, scores.cols()));
  });
  return result;
}

template <typename Scalar>
Indices Scoring<Scalar>::answers(const Samples& samples, const Strictness& strictness,
                                 bool may_not_know) const {
  Indices given(samples.sample_count());
  Room<double> room(classes_);
  for_scores(samples, [&](Index first, const Matrix<Scalar>& scores) {
    for (Index i = 0; i < scores.cols(); ++i) {
      given[first + i] = fitted_.calibration
                             ? detail::answer(*fitted_.calibration, strictness, may_not_know,
                                              &scores(0, i), room.data())
                             : argmax(&scores(0, i), classes_);
    }
  });
  return given;
}

template <typename Scalar>
Matrix<Scalar> Scoring<Scalar>::mapped(
    const Samples& samples, const std::function<Matrix<Scalar>(const Samples&)>& map) const {
  check_width(samples.sample_count(), samples.feature_count(), features_);
  check_samples(samples, gaps_);
  const Index N = samples.sample_count();
  const Index block = samples.is_sparse() ? dense_block(fitted_.stages.input_count()) : N;
  Matrix<Scalar> result;
  SampleStorage<Scalar> storage;
  Index first = 0;
  do {  // Once even for no samples, to learn the width.
    const Index size = lesser(block, N - first);
    const Matrix<Scalar> part = map(narrow(samples.middleCols(first, size), storage));
    if (first == 0) check_entries("the result", N, part.rows());
    result.resize(N, part.rows());
    if (size > 0) View<Scalar>(part).transpose().copy_to(result.middleRows(first, size));
    first += size;
  } while (first < N);
  return result;
}

template <typename Scalar>
void Scoring<Scalar>::multiply_entries(const Samples& sample, Index first, Index size,
                                       Scalar* out) const {
  const auto add = [&](Index feature, Scalar value) {
    if (feature == UsedColumns::unused || value == 0) return;
    for (Index c = 0; c < size; ++c) out[c] += map_->weights(first + c, feature) * value;
  };
  const UsedColumns* const columns = fitted_.columns.get();
  std::fill_n(out, size, Scalar(0));
  if (table_ != nullptr) {
    const Matrix<Scalar> copy = sample.is_sparse() ? sample.to_dense() : Matrix<Scalar>();
    for (Index j = 0; j < features_; ++j)
      table_->for_outputs(j, sample.is_sparse() ? copy(j) : sample.dense(j, 0), add);
  } else if (sample.is_sparse()) {
    sample.sparse.for_each([&](Index /*sample*/, Index column, Scalar value) {
      add(columns ? columns->position(column) : column, value);
    });
  } else {
    for (Index j = 0; j < map_->weights.cols(); ++j) add(j, sample.dense(columns->columns()[j], 0));
  }
}

template <typename Scalar>
void Scoring<Scalar>::scores_into(const Samples& sample, Scalar* out) const {
  check_before(sample);
  if (map_ != nullptr) return linear_scores(sample, 0, classes_, out);
  SampleStorage<Scalar> storage;
  std::copy_n(fitted_.stages.run(narrow(sample, storage), storage).dense.data(), classes_, out);
  check_after(sample, out, classes_);
}

template <typename Scalar>
void Scoring<Scalar>::probabilities_into(const Samples& sample, Scalar* out) const {
  scores_into(sample, out);
  to_probabilities(out);
}

template <typename Scalar>
Index Scoring<Scalar>::answer(const Samples& sample, const Strictness& strictness,
                              bool may_not_know) const {
  if (fitted_.calibration) {
    Room<Scalar> scores(classes_);
    scores_into(sample, scores.data());
    return detail::answer(*fitted_.calibration, strictness, may_not_know, scores.data(),
                          Room<double>(classes_).data());
  }
  RankedClass<Scalar> best;
  for_runs(sample, [&](Index first, const Scalar* scores, Index size) {
    const Index local = argmax(scores, size);
    if (first == 0 || scores[local] > best.score) best = {first + local, scores[local]};
  });
  return best.index;
}

template <typename Scalar>
Index Scoring<Scalar>::rank(const Samples& sample, RankedClass<Scalar>* best, Index wanted) const {
  const auto is_better = [](const RankedClass<Scalar>& a, const RankedClass<Scalar>& b) {
    return a.score != b.score ? a.score > b.score : a.index < b.index;
  };
  Index filled = 0;  // These form a heap, with the worst of them in front.
  const auto offer = [&](Index first, const auto* keys, Index size) {
    for (Index c = 0; c < size && wanted > 0; ++c) {
      if (filled == wanted) {
        if (static_cast<Scalar>(keys[c]) <= best->score) continue;
        std::pop_heap(best, best + filled--, is_better);
      }
      best[filled++] = {first + c, static_cast<Scalar>(keys[c])};
      std::push_heap(best, best + filled, is_better);
    }
  };
  if (!fitted_.calibration) {
    for_runs(sample, offer);
    std::sort_heap(best, best + filled, is_better);
    return filled;
  }
  Room<Scalar> scores(classes_);
  Room<double> logits(classes_);
  scores_into(sample, scores.data());
  fitted_.calibration->logits(scores.data(), logits.data());
  offer(0, static_cast<const double*>(logits.data()), classes_);
  std::sort_heap(best, best + filled, is_better);
  for (Index k = 0; k < filled; ++k) best[k].score = scores.data()[best[k].index];
  return filled;
}

DISCERN_COMPILE_ONCE(class Scoring);

}  // namespace detail
}  // namespace discern
