#pragma once

// The whole library.

#include "discern/accumulator.hpp"
#include "discern/any_classifier.hpp"
#include "discern/baselines/dictionary_learning.hpp"
#include "discern/baselines/tl.hpp"
#include "discern/evaluation/grid_search.hpp"
#include "discern/evaluation/paired_test.hpp"
#include "discern/evaluation/related_rows.hpp"
#include "discern/fitted_model.hpp"
#include "discern/model/linear_model.hpp"
#include "discern/stream.hpp"
