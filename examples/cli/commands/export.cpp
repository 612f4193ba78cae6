#include <algorithm>

#include "commands/commands.hpp"
#include "commands/files.hpp"
#include "output/c_header.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

/// Each scaling to unit length becomes an empty map.
std::vector<AffineMap<double>> stages_of(const AnyClassifier<double>& model) {
  using Kind = Stage<double>::Kind;
  std::vector<AffineMap<double>> maps;
  for (const Stage<double>& stage : model.stages()) {
    if (stage.kind != Kind::affine && stage.kind != Kind::unit_length)
      refuse("this model has a stage that cannot be exported");
    maps.push_back(stage.map);
  }
  return maps;
}

}  // namespace

void export_model(const Arguments& arguments) {
  if (!is_c_name(arguments.prefix)) {
    throw UsageError(concat("--prefix is ", cite(arguments.prefix),
                            "; it must be a letter and then letters, digits or _"));
  }
  check_output(arguments.output, arguments);
  auto model = AnyClassifier<double>::load(arguments.model);
  ExportedModel exported{stages_of(model), model.feature_count(), model.classes(), {}};
  if (model.has_probabilities()) exported.calibration = model.calibration();
  write_output(arguments.output, c_header(exported, arguments.prefix, arguments.single_precision));
  note(concat("wrote ", arguments.output, "; call ", arguments.prefix, "_predict"));
}

}  // namespace discern::cli
