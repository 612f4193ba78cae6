#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "errors.hpp"
#include "readers/read_options.hpp"

namespace discern::cli {

/// A fault in the command line, as opposed to one in a file. The exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Format { text, json, csv, latex };

/// The whole command line. Each command reads the flags that it has.
struct Arguments {
  std::string data;
  std::string model;
  std::string output;
  ReadOptions reading;
  std::optional<int> threads;

  std::string method;
  std::vector<std::string> methods;
  std::string preset;
  std::vector<std::string> settings;
  bool single_precision = false;
  std::uint64_t seed = 0;
  std::string scale;
  std::optional<int> projection;
  std::string kernel;
  std::optional<int> landmarks;

  bool probabilities = false;
  std::optional<double> threshold;
  std::optional<double> accept;
  std::vector<std::string> costs;
  bool stream = false;
  std::vector<std::string> tunings;
  std::string tune_by;
  std::optional<int> folds;

  std::optional<std::string> unknown;
  std::optional<int> top;
  bool scores = false;
  std::optional<int> explain;
  std::optional<std::string> explain_class;
  std::optional<std::string> rank;

  std::string test;
  std::string test_labels;
  std::optional<int> train_per_class;
  std::optional<double> train_fraction;
  std::optional<int> test_folds;
  int repeats = 1;
  std::vector<std::string> sweeps;

  Format format = Format::text;
  std::string report;
  std::optional<std::string> prefix;

  bool calibrates() const {
    return probabilities || threshold || accept || !costs.empty() || tune_by == "log_loss";
  }
};

}  // namespace discern::cli
