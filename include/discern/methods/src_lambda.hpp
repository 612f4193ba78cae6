#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "discern/methods/class_atoms.hpp"
#include "discern/samples/distinct_samples.hpp"
#include "discern/solvers/coding/class_residuals.hpp"
#include "discern/solvers/homotopy.hpp"
#include "discern/solvers/penalty/smoothed_error.hpp"

namespace discern::detail {

/// Chooses SRC's l1 penalty by classifying some training samples without their own atoms.
///
/// No measure of the atoms tells it. Faces under changing light want long codes, since much of a
/// face is shared among the classes, while views of objects that lie as close want short ones.
template <typename Scalar>
class SrcLambda {
 public:
  /// `dictionary` holds the atoms that `drawn` took from `data`.
  SrcLambda(const TrainingSet<Scalar>& data, const ClassAtoms<Scalar>& drawn,
            const Dictionary<Scalar>& dictionary, std::uint64_t seed);

  /// `usual` is the answer unless another value is clearly better.
  double choose(double usual) const;

 private:
  static constexpr Index most_probes = 256;

  struct Trial {
    double lambda, error, code_length;
  };
  Trial try_out(double lambda) const;

  const TrainingSet<Scalar>& data_;
  const Indices& atom_classes_;
  const Dictionary<Scalar>& dictionary_;
  Indices rows_;
  Matrix<Scalar> probes_, correlations_;
  std::vector<Indices> left_out_;  // For each probe, the atoms that are its copies or in its group.
};

template <typename Scalar>
SrcLambda<Scalar>::SrcLambda(const TrainingSet<Scalar>& data, const ClassAtoms<Scalar>& drawn,
                             const Dictionary<Scalar>& dictionary, std::uint64_t seed)
    : data_(data),
      atom_classes_(drawn.classes),
      dictionary_(dictionary),
      rows_(DistinctSamples<Scalar>(data).choose(most_probes, seed)),
      probes_(unit_columns(data.samples.copy_columns(rows_))),
      correlations_(product(dictionary.atoms().transpose(), probes_)),
      left_out_(rows_.size()) {
  for (Index i = 0; i < count(rows_); ++i) {
    for (Index atom = 0; atom < dictionary.size(); ++atom) {
      const bool related =
          !data.groups.empty() && data.groups[drawn.rows[atom]] == data.groups[rows_[i]];
      if (related || correlations_(atom, i) > 1 - 64 * epsilon<Scalar>)
        left_out_[i].push_back(atom);
    }
  }
}

template <typename Scalar>
auto SrcLambda<Scalar>::try_out(double lambda) const -> Trial {
  SparseCodes<Scalar> codes(rows_.size());
  parallel_blocks(
      count(rows_), 8, size_product(1000, correlations_.size()), [&](Index first, Index size) {
        Homotopy<Scalar> path(dictionary_);
        for (Index i = first; i < first + size; ++i)
          codes[i] = path.solve(&correlations_(0, i), static_cast<Scalar>(lambda), left_out_[i]);
      });
  Matrix<Scalar> scores(data_.class_count, count(rows_));
  score_by_residuals(dictionary_.atoms(), atom_classes_, probes_, codes, scores);
  double length = 0;
  for (const SparseCode<Scalar>& code : codes) length += as_double(code.atoms.size());
  return {lambda, smoothed_error(std::move(scores), data_, rows_),
          length / as_double(codes.size())};
}

template <typename Scalar>
double SrcLambda<Scalar>::choose(double usual) const {
  // While the codes are short the error may be level before it falls, and a trial costs little.
  // Past `long_code` atoms, a further step would make each prediction ten times as slow.
  const double short_code = lesser(40.0, as_double(dictionary_.most_independent()) / 2);
  constexpr double long_code = 120;
  Trial best{usual, infinity, 0};
  for (const double factor : {10., 3., 1., 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4}) {
    const Trial trial = try_out(factor * usual);
    // Half a sample is no evidence, so such a tie goes to the value that is nearer to `usual`.
    const bool better = trial.error < best.error + (factor >= 1 ? 0.5 : -0.5);
    if (better) best = trial;
    if (trial.code_length > (better ? long_code : short_code)) break;
  }
  return best.lambda;
}

DISCERN_COMPILE_ONCE(class SrcLambda);

}  // namespace discern::detail
