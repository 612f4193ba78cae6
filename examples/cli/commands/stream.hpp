#pragma once

#include "commands/data.hpp"

namespace discern::cli {

template <class Scalar>
struct Trained {
  AnyClassifier<Scalar> model;
  FilePlan plan;
};

/// train --stream: parses DATA once, and fits in memory that does not grow with its rows.
template <class Scalar>
Trained<Scalar> train_from_stream(const std::string& method, const Arguments& arguments);

}  // namespace discern::cli
