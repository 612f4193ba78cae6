// Any bytes give a model that predicts, or an error. Start from the files in model/version*/.

#include <discern/discern.hpp>
#include <discern/fitted_model.hpp>
#include <sstream>

namespace {

template <class Use>
void try_file(const std::string& bytes, const Use& use) {
  try {
    std::istringstream in(bytes);
    use(in);
  } catch (const discern::ModelFileError&) {
    return;
  } catch (const discern::InvalidInput&) {
    return;
  }
}

/// Answers and explains a row of gaps, and then rows of each kind of cell.
void serve(std::istream& in) {
  const auto model = discern::FittedModel<>::load(in);
  if (model.feature_count() >= 1000) return;
  discern::Row row = model.row();
  const auto columns = model.schema()
                           ? static_cast<discern::Index>(model.schema()->columns().size())
                           : model.feature_count();
  for (const char* cell : {"", "2", "2024-05-31", "a refund, please"}) {
    for (discern::Index j = 0; j < columns; ++j) {
      try {
        row.set(j, cell);
      } catch (const discern::InvalidInput&) {
        continue;
      }
    }
    model.explain(row);
    if (model.has_probabilities()) model.predict_index_or_unknown(row);
  }
  model.stages();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const auto use_model = [](std::istream& in) {
    const auto model = discern::AnyClassifier<double>::load(in);
    if (model.feature_count() >= 1000) return;
    model.table_features();
    model.feature_importances();
    model.predict(Eigen::MatrixXd::Ones(2, model.feature_count()));
  };
  const std::string file(bytes, size);
  try_file(file, use_model);
  if (size < 28) return 0;
  // With fresh checksums, the changes reach the sections.
  const std::string mended = discern::detail::framed(file.substr(24, size - 28));
  try_file(mended, use_model);
  try_file(mended, serve);
  try_file(mended, [](std::istream& in) { discern::LinearModel<double, int>::load(in); });
  try_file(mended, [](std::istream& in) { discern::Accumulator<std::string>::load(in); });
  return 0;
}
