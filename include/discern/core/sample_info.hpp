#pragma once

#include <vector>

#include "discern/core/types.hpp"

namespace discern {

/// What belongs to each sample besides its label. A list is empty, or has an entry for each row.
struct SampleInfo {
  /// Numbers of at least 0. A weight of 2 is the row given twice. Empty stands for all ones.
  std::vector<double> weights;

  /// Rows with the same number are related, as the frames of a video or the visits of a patient
  /// are. Every validation leaves them out together, so that none is predicted by its near copy.
  Indices groups;
};

}  // namespace discern
