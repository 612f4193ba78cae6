#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "readers/cells.hpp"
#include "readers/row_sink.hpp"

namespace discern::cli {

/// Counts the gaps of dense rows, and sees to it that a model with no Impute step meets none: it
/// takes the means of a training table, and puts them into the gaps of later files.
class Gaps {
 public:
  explicit Gaps(const ReadOptions& options) : options_(options) {}

  template <class Scalar>
  void pass(Samples<Scalar>& batch) {
    sums_.resize(batch.width);
    in_feature_.resize(batch.width);
    rows_ += batch.rows;
    const bool fills = options_.expected && !options_.expected->needs_steps();
    for (std::size_t row = 0; row < batch.rows; ++row) {
      Scalar* const values = &batch.values[row * batch.width];
      bool has_gap = false;
      for (std::size_t j = 0; j < batch.width; ++j) {
        sums_[j] += values[j];
        if (!std::isnan(values[j])) continue;
        has_gap = in_feature_[j] = true;
        if (fills) values[j] = static_cast<Scalar>(options_.expected->means[j]);
      }
      rows_with_gaps_ += has_gap ? 1 : 0;
    }
  }

  bool any() const { return rows_with_gaps_ > 0; }

  void report(RowSink& sink) const {
    FilePlan& plan = sink.summary.plan;
    sink.summary.rows_with_gaps = rows_with_gaps_;
    if (!options_.expected) plan.has_gaps = rows_with_gaps_ > 0;
    if (!options_.expected && !plan.needs_steps() && !plan.roles.empty()) {
      for (const double sum : sums_) plan.means.push_back(sum / static_cast<double>(rows_));
    }
    if (rows_with_gaps_ == 0) return;
    constexpr std::size_t named = 8;
    std::vector<std::string> names;
    for (std::size_t j = 0; j < in_feature_.size(); ++j) {
      if (!in_feature_[j]) continue;
      const std::string name = names.size() < named ? plan.feature_name(j) : "";
      names.push_back(plan.feature_names.empty() ? name : cite(name));
    }
    sink.remarks.push_back(concat(rows_with_gaps_, rows_with_gaps_ == 1 ? " row has" : " rows have",
                                  " gaps, in ", short_list(names, named)));
  }

 private:
  const ReadOptions& options_;
  std::vector<double> sums_;
  std::vector<bool> in_feature_;
  std::size_t rows_ = 0;
  std::size_t rows_with_gaps_ = 0;
};

}  // namespace discern::cli
