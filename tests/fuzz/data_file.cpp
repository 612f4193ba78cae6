// Any bytes give sound samples or an error. Start from one folder of seeds/ for each format.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <discern/table/learn_schema.hpp>

#include "readers/readers.hpp"
#include "support/scratch.hpp"

namespace {

using namespace discern::cli;

bool is_sound(const Samples<float>& samples, const ReadOptions& options) {
  const auto is_value = [](float value) { return std::isfinite(value); };
  const auto is_column = [&](int column) {
    return static_cast<std::size_t>(column) < samples.width;
  };
  const std::size_t values = samples.is_table()    ? 0
                             : samples.is_sparse() ? samples.row_starts.at(samples.rows)
                                                   : samples.rows * samples.width;
  return samples.values.size() == values &&
         (!samples.is_table() || static_cast<std::size_t>(samples.table.rows()) == samples.rows) &&
         samples.labels().size() == (options.needs_labels ? samples.rows : 0) &&
         std::all_of(samples.values.begin(), samples.values.end(), is_value) &&
         std::all_of(samples.columns.begin(), samples.columns.end(), is_column);
}

FilePlan plan_with_category() {
  discern::Table table;
  table.add("id", {1, 2, 3, 4});
  table.add("a", {0.5, 1, 1, 2});
  table.add("b", {"x", "y", "x", "y"});
  const discern::Schema schema = discern::learn_schema(table);
  return plan_from({{"column_roles", {"dffl"}}}, 2, &schema);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const Scratch scratch;
  const auto file = scratch.write("data", {bytes, size});
  const auto read = [&](const ReadOptions& options) -> std::optional<Dataset<float>> {
    try {
      Dataset<float> data = read_dataset<float>(file, options);
      if (!is_sound(data.samples, options)) std::abort();
      if (!data.samples.is_table()) return data;
      if (!options.expected)
        data.summary.plan.adopt(discern::learn_schema(data.samples.table, data.samples.classes));
      options.expected.value_or(data.summary.plan).schema->inspect(data.samples.table);
      return data;
    } catch (const DataError&) {
      return std::nullopt;
    } catch (const discern::InvalidInput&) {
      return std::nullopt;
    }
  };
  ReadOptions training, predicting, labelling;
  training.drop_unusable = size % 3 == 0;
  predicting.needs_labels = false;
  predicting.expected = plan_with_category();
  labelling.labels_file = file;
  labelling.drop_incomplete = size % 2 == 0;
  read(predicting);
  read(labelling);
  if (const auto data = read(training)) {
    const FilePlan& plan = data->summary.plan;
    predicting.expected = plan_from(stored_form(plan), plan.width, plan.schema.get());
    predicting.known_labels = data->samples.names;
    read(predicting);
  }
  return 0;
}
