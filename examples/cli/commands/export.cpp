#include <charconv>

#include "commands/commands.hpp"
#include "commands/data.hpp"
#include "commands/decisions.hpp"
#include "commands/features.hpp"
#include "output/c_header.hpp"
#include "output/numpy.hpp"
#include "output/output_file.hpp"
#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

void export_c(const AnyClassifier<double>& model, const Arguments& arguments) {
  const std::string prefix = arguments.prefix.value_or("model");
  const FilePlan plan = plan_of(model);
  ExportedModel exported{
      {}, model.feature_count(), plan.schema ? &*plan.schema : nullptr, model.classes()};
  try {
    exported.stages = model.stages();
  } catch (const InvalidInput& error) {
    if (std::string_view(error.what()).find("leave that column out") != std::string_view::npos)
      refuse(error.what(), " with --drop-columns");
    refuse(error.what(), model.fitted_method() != model.method()
                             ? "; train with --set family=exportable"
                             : "; -o FILE.npz writes what any model has learned");
  }
  if (model.has_probabilities()) exported.calibration = model.calibration();
  write_output(arguments.output, c_header(exported, prefix, arguments.single_precision));
  note(concat("wrote ", arguments.output, "; call ", prefix, "_predict"));
}

/// Whole numbers if they all are, so that they compare with the labels in the user's arrays.
std::string npy_of_classes(const std::vector<std::string>& classes) {
  std::vector<long long> numbers;
  for (const std::string& label : classes) {
    std::from_chars(label.data(), label.data() + label.size(), numbers.emplace_back());
    if (std::to_string(numbers.back()) != label) return npy_file(classes);
  }
  return npy_file(numbers);
}

std::string npy_of_matrix(const std::string& name, const DenseRows<double>& matrix) {
  const std::vector<std::size_t> shape(
      {static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())});
  if (name == "columns")
    return npy_file(std::vector<long long>(matrix.data(), matrix.data() + matrix.size()));
  // A model of one feature still has matrices of weights.
  const bool is_vector = matrix.cols() == 1 && name != "weights" && name != "T";
  return npy_file(matrix.data(), is_vector ? std::vector{shape[0]} : shape);
}

/// The library's matrices, with "weights" in the form that NumPy can multiply the data by.
NamedMatrices<double> matrices_of(const AnyClassifier<double>& model) {
  NamedMatrices<double> matrices = model.learned_matrices();
  constexpr Index most_weights = 50'000'000;
  if (matrices.count("weights") > 0 && matrices.count("columns") > 0 && model.is_linear() &&
      matrices["weights"].rows() * model.feature_count() <= most_weights)
    matrices["weights"] = model.linear_model().weights();
  return matrices;
}

void export_npz(const AnyClassifier<double>& model, const Arguments& arguments) {
  if (arguments.prefix || arguments.single_precision)
    warn("--prefix and --float have no effect on a .npz file");
  if (arguments.calibrates())
    warn("--cost, --threshold and --accept have no effect on a .npz file");
  std::map<std::string, std::string> arrays;
  for (const auto& [name, matrix] : matrices_of(model)) arrays[name] = npy_of_matrix(name, matrix);
  for (const auto& step : model.steps()) {
    for (const auto& [name, matrix] : step.matrices)
      arrays[step.kind + "_" + name] = npy_of_matrix(name, matrix);
  }
  arrays["classes"] = npy_of_classes(model.classes());
  const std::vector<double>& objective = model.report().objective;
  arrays["objective"] = npy_file(objective.data(), {objective.size()});
  if (const Vector<double> shares = model.feature_importances(); shares.size() > 0)
    arrays["importances"] = npy_file(shares.data(), {static_cast<std::size_t>(shares.size())});

  const FilePlan plan = plan_of(model);
  if (!plan.feature_names.empty()) arrays["feature_names"] = npy_file(plan.feature_names);
  if (plan.schema && !plan.schema->is_plain()) {
    std::vector<std::string> names;
    for (const TableFeature& feature : model.table_features())
      names.push_back(name_of(feature, plan));
    arrays["encoded_names"] = npy_file(names);
  }
  write_output(arguments.output, npz_file(arrays));
  std::vector<std::string> names;
  names.reserve(arrays.size());
  for (const auto& array : arrays) names.push_back(array.first);
  note(concat("wrote ", arguments.output, ", with ", joined(names, ", ")));
}

}  // namespace

void export_model(const Arguments& arguments) {
  if (arguments.prefix && !is_c_name(*arguments.prefix)) {
    throw UsageError(concat("--prefix is ", cite(*arguments.prefix),
                            "; it must be a letter and then letters, digits or _"));
  }
  check_output(arguments.output, arguments);
  const bool for_numpy =
      lower_case(std::filesystem::path(arguments.output).extension().string()) == ".npz";
  (for_numpy ? export_npz : export_c)(load_model(arguments), arguments);
}

}  // namespace discern::cli
