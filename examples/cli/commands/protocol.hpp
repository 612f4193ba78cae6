#pragma once

#include <discern/evaluation/splits.hpp>
#include <optional>
#include <string>
#include <vector>

#include "commands/data.hpp"

namespace discern::cli {

/// All the samples of a comparison, and how they are split.
template <class Scalar>
class Protocol {
 public:
  /// Reads DATA, and the test data if there is any.
  explicit Protocol(const Arguments& arguments);

  /// The training rows come first. Their labels and groups are below.
  const Samples<Scalar>& samples() const { return data_.samples; }
  const std::vector<std::string>& labels() const { return labels_; }
  const SampleInfo& info() const { return info_; }
  const FilePlan& plan() const { return data_.summary.plan; }

  /// Whether the user gave the one split, so that no seed changes it.
  bool is_given() const { return given_.has_value(); }

  std::vector<Split> splits(std::uint64_t seed) const;

  /// The data and the splits, in two sentences.
  std::string description() const;

 private:
  void add_test_data();

  const Arguments& arguments_;
  Dataset<Scalar> data_;
  std::vector<std::string> labels_;
  SampleInfo info_;
  Indices related_;  // The groups that no split parts: those of `info_`, copies and repeating ids.
  std::optional<Split> given_;
};

}  // namespace discern::cli
