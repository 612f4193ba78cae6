#pragma once

#include "readers/table/dialect.hpp"
#include "readers/table/layout.hpp"

namespace discern::cli {

/// Tells the titles, the header and any row of units from the data.
Layout find_heading(Opening opening, const ReadOptions& options);

}  // namespace discern::cli
