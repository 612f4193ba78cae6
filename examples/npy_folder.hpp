#pragma once

// A folder with train_x.npy, train_y.npy, test_x.npy and test_y.npy: one sample a row, and integer
// labels.

#include <Eigen/Core>
#include <filesystem>
#include <string>
#include <vector>

#include "errors.hpp"
#include "readers/npy/npy.hpp"

template <class Scalar>
class NpyPart {
 public:
  /// `part` is "train" or "test".
  NpyPart(const std::filesystem::path& folder, const std::string& part)
      : x_(discern::cli::read_npy<Scalar>(folder / (part + "_x.npy"))),
        y_(discern::cli::read_npy<int>(folder / (part + "_y.npy"))) {
    if (x_.shape.size() != 2)
      throw discern::cli::DataError(folder / (part + "_x.npy"), "it is not a matrix");
  }

  auto X() const {
    using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<const Rows>(x_.values.data(), static_cast<Eigen::Index>(x_.shape[0]),
                                  static_cast<Eigen::Index>(x_.shape[1]));
  }

  const std::vector<int>& y() const { return y_.values; }

 private:
  discern::cli::NpyArray<Scalar> x_;
  discern::cli::NpyArray<int> y_;
};
