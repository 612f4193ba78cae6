// Any bytes give whole, finite samples or a DataError. Start from one folder of seeds/ for each
// format.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "readers/readers.hpp"
#include "support/scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace discern::cli;
  static const Scratch scratch;
  const auto file = scratch.write("data", {bytes, size});
  ReadOptions training, predicting, labelling;
  training.drop_unusable = size % 2 == 0;
  predicting.needs_labels = false;
  predicting.expected = plan_from({{"feature_names", {"a", "b"}}, {"column_roles", {"dffl"}}}, 2);
  labelling.labels_file = file;
  for (const ReadOptions& options : {training, predicting, labelling}) {
    try {
      const Samples<float> samples = read_dataset<float>(file, options).samples;
      const bool sound = samples.values.size() == samples.rows * samples.width &&
                         samples.labels().size() == (options.needs_labels ? samples.rows : 0) &&
                         std::all_of(samples.values.begin(), samples.values.end(),
                                     [](float value) { return std::isfinite(value); });
      if (!sound) std::abort();
    } catch (const DataError&) {
      continue;
    }
  }
  return 0;
}
