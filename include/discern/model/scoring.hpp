#pragma once

// From a model's scores to answers, with the checks on the caller's samples.

#include <algorithm>
#include <functional>
#include <utility>

#include "discern/core/checks.hpp"
#include "discern/model/model.hpp"
#include "discern/model/used_columns.hpp"

namespace discern {

/// One of a sample's best classes.
template <typename Scalar = double>
struct RankedClass {
  Index index = 0;  ///< Its position in `classes()`.
  Scalar score = 0;
};

namespace detail {

/// A fitted model, as the caller's samples meet it.
template <typename Scalar>
class Scoring {
 public:
  using Samples = SampleView<Scalar>;

  /// `columns` is null if the model uses them all.
  Scoring(ModelPointer<Scalar> model, Index classes, ColumnsPointer columns)
      : model_(std::move(model)),
        columns_(std::move(columns)),
        classes_(classes),
        features_(columns_ ? columns_->total() : model_->feature_count()),
        gaps_(model_->capabilities().gaps ? Gaps::allowed : Gaps::refused) {
    const LinearForm<Scalar> form = model_->linear_form();
    if (form.nearest == nullptr) map_ = form.map;
  }

  const ModelPointer<Scalar>& model() const { return model_; }
  const ColumnsPointer& columns() const { return columns_; }
  Index feature_count() const { return features_; }

  /// One sample a row.
  Matrix<Scalar> scores(const Samples& samples) const;
  Matrix<Scalar> probabilities(const Samples& samples, const Calibration& calibration) const;
  Indices best_classes(const Samples& samples) const;
  Indices answers(const Samples& samples, const Calibration& calibration,
                  const Strictness& strictness) const;

  /// What `map` makes of the samples as the model sees them, one sample a row.
  Matrix<Scalar> mapped(const Samples& samples,
                        const std::function<Matrix<Scalar>(const Samples&)>& map) const;

  /// For one sample. With a linear model these allocate nothing.
  void scores_into(const Samples& sample, Scalar* out) const;
  Index best_class(const Samples& sample) const;
  Index rank(const Samples& sample, RankedClass<Scalar>* best, Index wanted) const;
  Index answer(const Samples& sample, const Calibration& calibration,
               const Strictness& strictness) const;

 private:
  static constexpr Index chunk = 256;  // The scores of one sample that are held on the stack.

  Samples narrow(const Samples& samples, SampleStorage<Scalar>& storage) const {
    return columns_ ? columns_->narrow(samples, storage) : samples;
  }

  /// Calls `use(first, scores)` for blocks of samples, so that memory does not grow with them.
  template <typename Use>
  void for_scores(const Samples& samples, const Use& use) const {
    check_before(samples);
    const Index block = std::clamp<Index>((Index{1} << 20) / classes_, 256, 4096);
    Matrix<Scalar> scores;
    SampleStorage<Scalar> storage;
    for_blocks(samples.sample_count(), block, [&](Index first, Index size) {
      scores.resize(classes_, size);
      model_->score_any(narrow(samples.middleCols(first, size), storage), scores);
      check_after(samples, scores.data(), scores.size());
      use(first, scores);
    });
  }

  /// Calls `use(first, scores, size)` for runs of one sample's scores.
  template <typename Use>
  void for_runs(const Samples& sample, const Use& use) const {
    if (map_ == nullptr) {
      Vector<Scalar> scores(classes_);
      scores_into(sample, scores.data());
      return use(0, scores.data(), classes_);
    }
    check_before(sample);
    Scalar scores[chunk];
    for_blocks(classes_, chunk, [&](Index first, Index size) {
      linear_scores(sample, first, size, scores);
      use(first, scores, size);
    });
  }

  /// One sample's scores from `map_`, for `size` classes from `first` on.
  void linear_scores(const Samples& sample, Index first, Index size, Scalar* out) const {
    if (sample.is_sparse() || columns_) {
      multiply_entries(sample, first, size, out);
    } else {
      multiply_vector(View<Scalar>(map_->weights).middleRows(first, size), sample.dense.data(),
                      sample.dense.by_rows() ? sample.dense.stride() : 1, out);
    }
    for (Index c = 0; c < size; ++c) out[c] += map_->intercept(first + c);
    check_after(sample, out, size);
  }

  /// Their weights times the sample, one of its entries at a time.
  void multiply_entries(const Samples& sample, Index first, Index size, Scalar* out) const;

  // A NaN or an infinity in a sample shows in a linear model's scores, which are far fewer. That
  // does not hold for a column that the model passes over. The common case is kept short, because
  // one small sample takes only some nanoseconds.
  void check_before(const Samples& samples) const {
    if (map_ == nullptr || columns_ || samples.is_sparse() || samples.dense.rows() != features_)
      check_in_full(samples);
  }

  void check_after(const Samples& samples, const Scalar* scores, Index size) const {
    if ((Eigen::Map<const Vector<Scalar>>(scores, size) * Scalar(0)).sum() != 0)
      reject_scores(samples);
  }

  void check_in_full(const Samples& samples) const;
  [[noreturn]] void reject_scores(const Samples& samples) const;

  ModelPointer<Scalar> model_;
  ColumnsPointer columns_;
  Index classes_;
  Index features_;
  Gaps gaps_;
  const AffineMap<Scalar>* map_ = nullptr;  // If that is all there is to the model.
};

template <typename Scalar>
void Scoring<Scalar>::check_in_full(const Samples& samples) const {
  check_width(samples.sample_count(), samples.feature_count(), features_);
  if (map_ == nullptr || samples.is_sparse()) {
    check_samples(samples, gaps_);
  } else {
    check_each_entry("X", samples.dense.transpose());  // This one allocates nothing.
  }
}

template <typename Scalar>
void Scoring<Scalar>::reject_scores(const Samples& samples) const {
  check_each_entry("X", samples.dense.transpose(), infinity, gaps_);
  reject("the scores left the range of the scalar type; X is far larger than the training data");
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
Matrix<Scalar> Scoring<Scalar>::probabilities(const Samples& samples,
                                              const Calibration& calibration) const {
  Matrix<Scalar> result(samples.sample_count(), classes_);
  Vector<double> odds;
  for_scores(samples, [&](Index first, const Matrix<Scalar>& scores) {
    for (Index i = 0; i < scores.cols(); ++i) {
      odds = scores.col(i).template cast<double>();
      odds =
          (odds.array() - odds.maxCoeff()) / calibration.temperature + calibration.offsets.array();
      odds = (odds.array() - odds.maxCoeff()).exp();
      result.row(first + i) = (odds / odds.sum()).cast<Scalar>();
    }
  });
  return result;
}

template <typename Scalar>
Indices Scoring<Scalar>::best_classes(const Samples& samples) const {
  Indices best(samples.sample_count());
  for_scores(samples, [&](Index first, const Matrix<Scalar>& scores) {
    for (Index i = 0; i < scores.cols(); ++i) best[first + i] = argmax(&scores(0, i), classes_);
  });
  return best;
}

template <typename Scalar>
Indices Scoring<Scalar>::answers(const Samples& samples, const Calibration& calibration,
                                 const Strictness& strictness) const {
  Indices given(samples.sample_count());
  for_scores(samples, [&](Index first, const Matrix<Scalar>& scores) {
    for (Index i = 0; i < scores.cols(); ++i)
      given[first + i] = detail::answer(calibration, strictness, &scores(0, i));
  });
  return given;
}

template <typename Scalar>
Matrix<Scalar> Scoring<Scalar>::mapped(
    const Samples& samples, const std::function<Matrix<Scalar>(const Samples&)>& map) const {
  check_width(samples.sample_count(), samples.feature_count(), features_);
  check_samples(samples, gaps_);
  const Index N = samples.sample_count();
  const Index block = samples.is_sparse() ? dense_block(model_->feature_count()) : N;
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
  std::fill_n(out, size, Scalar(0));
  if (sample.is_sparse()) {
    sample.sparse.for_each([&](Index /*sample*/, Index column, Scalar value) {
      add(columns_ ? columns_->position(column) : column, value);
    });
  } else {
    for (Index j = 0; j < map_->weights.cols(); ++j)
      add(j, sample.dense(columns_->columns()[j], 0));
  }
}

template <typename Scalar>
void Scoring<Scalar>::scores_into(const Samples& sample, Scalar* out) const {
  check_before(sample);
  if (map_ != nullptr) return linear_scores(sample, 0, classes_, out);
  SampleStorage<Scalar> storage;
  Eigen::Map<Matrix<Scalar>> scores(out, classes_, 1);
  model_->score_any(narrow(sample, storage), scores);
  check_after(sample, out, classes_);
}

template <typename Scalar>
Index Scoring<Scalar>::best_class(const Samples& sample) const {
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
  for_runs(sample, [&](Index first, const Scalar* scores, Index size) {
    for (Index c = 0; c < size && wanted > 0; ++c) {
      if (filled == wanted) {
        if (scores[c] <= best->score) continue;
        std::pop_heap(best, best + filled--, is_better);
      }
      best[filled++] = {first + c, scores[c]};
      std::push_heap(best, best + filled, is_better);
    }
  });
  std::sort_heap(best, best + filled, is_better);
  return filled;
}

template <typename Scalar>
Index Scoring<Scalar>::answer(const Samples& sample, const Calibration& calibration,
                              const Strictness& strictness) const {
  Scalar few[chunk];
  Vector<Scalar> many(classes_ > chunk ? classes_ : 0);
  Scalar* const scores = classes_ > chunk ? many.data() : few;
  scores_into(sample, scores);
  return detail::answer(calibration, strictness, scores);
}

DISCERN_COMPILE_ONCE(class Scoring);

}  // namespace detail
}  // namespace discern
