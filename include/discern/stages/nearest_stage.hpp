#pragma once

#include <cmath>

#include "discern/core/kernels/product.hpp"
#include "discern/core/training_set.hpp"
#include "discern/core/unit_columns.hpp"
#include "discern/stages/stages.hpp"

namespace discern::detail {

/// The rule `nearest`: a class scores minus the distance to its nearest training sample, among
/// any classifier's outputs, centred and, unless they lie along one line, scaled to unit length.
template <typename Scalar>
class NearestStage final : public BasicStage<Scalar> {
 public:
  static constexpr std::string_view name = "nearest";
  using Samples = SampleView<Scalar>;

  NearestStage(Matrix<Scalar> outputs, const TrainingSet<Scalar>& data) : classes_(data.classes) {
    Vector<double> sum = Vector<double>::Zero(outputs.rows());
    double weight = 0;
    for (Index i = 0; i < outputs.cols(); ++i) {
      sum += data.weight(i) * outputs.col(i).template cast<double>();
      weight += data.weight(i);
    }
    centre_ = (sum / weight).cast<Scalar>();
    unit_length_ = outputs.rows() > 2 && !lie_along_a_line(outputs);
    points_ = to_points(std::move(outputs));
  }

  NearestStage(const Section& in, Index class_count)
      : centre_(in["centre"].matrix<Scalar>(class_count, 1)),
        points_(in["points"].matrix<Scalar>(class_count, Section::any)),
        classes_(in["classes"].indices(points_.cols(), class_count)),
        unit_length_(class_count > 2 && !in.find("keep_lengths")) {}

  std::string_view kind() const override { return name; }
  Index input_count() const override { return centre_.size(); }
  double work() const override { return as_double(points_.size()); }

  Samples apply(const Samples& samples, SampleStorage<Scalar>& storage) const override {
    rescore(storage.dense = samples.dense.copy());
    return {storage.dense};
  }

  void write(Writer& out) const override {
    out.section(name, [&] {
      out.matrix("centre", centre_);
      out.matrix("points", points_);
      out.numbers<std::int64_t>("classes", classes_);
      if (unit_length_ || centre_.size() == 2) return;
      out.text("keep_lengths", "");
    });
  }

 private:
  void rescore(Matrix<Scalar>& scores) const;

  Matrix<Scalar> to_points(Matrix<Scalar> outputs) const {
    outputs.colwise() -= centre_;
    return unit_length_ ? unit_columns(std::move(outputs)) : outputs;
  }

  /// On a line, as with two classes or one feature, unit length would leave only the sign.
  bool lie_along_a_line(const Matrix<Scalar>& outputs) const;

  Vector<Scalar> centre_;
  Matrix<Scalar> points_;
  Indices classes_;
  bool unit_length_ = true;
};

template <typename Scalar>
bool NearestStage<Scalar>::lie_along_a_line(const Matrix<Scalar>& outputs) const {
  // The power method. If one direction has nearly all of the variance, a few rounds find it.
  Vector<double> direction = Vector<double>::Zero(outputs.rows());
  Vector<double> point, pull = direction;
  double total = 0, along = 0;
  for (int round = 0; round < 4; ++round) {
    total = along = 0;
    for (Index i = 0; i < outputs.cols(); ++i) {
      point = (outputs.col(i) - centre_).template cast<double>();
      const double projection = point.dot(direction);
      total += point.squaredNorm();
      along += projection * projection;
      pull += (round > 0 ? projection : std::copysign(1.0, point.dot(pull))) * point;
    }
    direction = pull.normalized();
    pull.setZero();
  }
  return along > 0.95 * total;
}

template <typename Scalar>
void NearestStage<Scalar>::rescore(Matrix<Scalar>& scores) const {
  const Matrix<Scalar> queries = to_points(scores);
  const Vector<Scalar> squares = points_.colwise().squaredNorm();
  parallel_blocks(
      scores.cols(), 48, size_product(points_.size(), scores.cols()), [&](Index first, Index size) {
        // The least |point|^2 - 2 <point, query> of each class; one query a row.
        Matrix<Scalar> least =
            Matrix<Scalar>::Constant(size, scores.rows(), (std::numeric_limits<Scalar>::max)());
        for_blocks(points_.cols(), 1024, [&](Index begin, Index width) {
          const Matrix<Scalar> products = product(queries.middleCols(first, size).transpose(),
                                                  points_.middleCols(begin, width));
          for (Index j = 0; j < width; ++j) {
            auto best = least.col(classes_[begin + j]).array();
            best = best.cwiseMin(squares(begin + j) - 2 * products.col(j).array());
          }
        });
        for (Index i = 0; i < size; ++i) {
          const Scalar square = queries.col(first + i).squaredNorm();
          scores.col(first + i) =
              -(least.row(i).transpose().array() + square).cwiseMax(Scalar(0)).sqrt();
        }
      });
}

DISCERN_COMPILE_ONCE(class NearestStage);

}  // namespace discern::detail
