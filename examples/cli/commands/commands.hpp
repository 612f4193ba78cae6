#pragma once

#include <string>

#include "arguments.hpp"

namespace discern::cli {

void train(const Arguments& arguments);
void predict(const Arguments& arguments);
void evaluate_model(const Arguments& arguments);
void compare(const Arguments& arguments);
void info(const Arguments& arguments);
void transform(const Arguments& arguments);
void export_model(const Arguments& arguments);

/// Every method's options with their defaults, for --help.
std::string options_help();

}  // namespace discern::cli
