#include <limits>

#include "commands/commands.hpp"
#include "commands/data.hpp"
#include "commands/decisions.hpp"
#include "output/numpy.hpp"
#include "output/output_file.hpp"
#include "terminal.hpp"

namespace discern::cli {

void transform(const Arguments& arguments) {
  check_output(arguments.output, arguments);
  const AnyClassifier<double> model = load_model(arguments);
  const Samples<double> samples = read_for(model, arguments, false).samples;
  const Matrix<double> codes =
      with_rows(samples, [&](const auto& X) { return model.transform(X); });

  // A row that was left out is all NaN, so that row i still belongs to row i of the file.
  const Indices places = places_of_rows(samples);
  std::vector<double> values;
  values.reserve(places.size() * codes.cols());
  for (const Index place : places) {
    for (Index j = 0; j < codes.cols(); ++j)
      values.push_back(place < 0 ? std::numeric_limits<double>::quiet_NaN() : codes(place, j));
  }
  write_output(arguments.output,
               npy_file(values.data(), {places.size(), static_cast<std::size_t>(codes.cols())}));
  note(concat("wrote ", arguments.output, ", ", places.size(), " x ", codes.cols()));
}

}  // namespace discern::cli
