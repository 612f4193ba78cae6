// Any bytes give sound samples or a DataError. Start from one folder of seeds/ for each format.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "readers/readers.hpp"
#include "support/scratch.hpp"

namespace {

using namespace discern::cli;

bool is_sound(const Dataset<float>& data, const ReadOptions& options) {
  const Samples<float>& samples = data.samples;
  const bool may_have_gaps =
      !samples.is_sparse() && options.expected.value_or(data.summary.plan).needs_steps();
  const auto is_value = [&](float value) {
    return std::isfinite(value) || (may_have_gaps && std::isnan(value));
  };
  const auto is_column = [&](int column) {
    return static_cast<std::size_t>(column) < samples.width;
  };
  const std::size_t values =
      samples.is_sparse() ? samples.row_starts.at(samples.rows) : samples.rows * samples.width;
  return samples.values.size() == values &&
         samples.labels().size() == (options.needs_labels ? samples.rows : 0) &&
         std::all_of(samples.values.begin(), samples.values.end(), is_value) &&
         std::all_of(samples.columns.begin(), samples.columns.end(), is_column);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const Scratch scratch;
  const auto file = scratch.write("data", {bytes, size});
  const auto read = [&](ReadOptions options) -> std::optional<Dataset<float>> {
    options.keep_sparse = true;
    try {
      Dataset<float> data = read_dataset<float>(file, options);
      if (!is_sound(data, options)) std::abort();
      return data;
    } catch (const DataError&) {
      return std::nullopt;
    }
  };
  ReadOptions training, predicting, labelling;
  training.drop_unusable = size % 3 == 0;
  predicting.needs_labels = false;
  predicting.expected = plan_from(
      {{"feature_names", {"a", "b"}}, {"column_roles", {"dffl"}}, {"levels_1", {"x", "y"}}}, 2);
  labelling.labels_file = file;
  labelling.drop_incomplete = size % 2 == 0;
  read(predicting);
  read(labelling);
  if (const auto data = read(training)) {
    predicting.expected = plan_from(stored_form(data->summary.plan), data->samples.width);
    predicting.known_labels = data->samples.names;
    read(predicting);
  }
  return 0;
}
