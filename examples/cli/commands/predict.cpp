#include <algorithm>
#include <iomanip>
#include <iostream>
#include <numeric>

#include "commands/commands.hpp"
#include "commands/data.hpp"
#include "output/table.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

using Line = std::vector<std::string>;

/// The cells that the flags ask for: the label, and then figures for every class or the best few.
class AnswerCells {
 public:
  AnswerCells(const AnyClassifier<double>& model, const Arguments& arguments)
      : model_(model),
        arguments_(arguments),
        may_not_know_(model.threshold() > 0 || model.accept() < 1),
        unknown_(arguments.unknown.value_or("unknown")),
        top_(std::min<std::size_t>(arguments.top.value_or(0), model.classes().size())) {
    const auto& classes = model.classes();
    if (may_not_know_ && std::count(classes.begin(), classes.end(), unknown_) > 0) {
      throw UsageError(
          concat("a class is named ", cite(unknown_), "; choose another word with --unknown"));
    }
    if (arguments.unknown && !may_not_know_)
      warn("--unknown has no effect, since the model has no threshold");
  }

  bool has_figures() const { return arguments_.probabilities || arguments_.scores || top_ > 0; }

  Line header() const {
    Line names = top_ == 0 && has_figures() ? model_.classes() : Line();
    names.insert(names.begin(), "label");
    for (std::size_t k = 1; k <= top_; ++k) {
      names.push_back(concat("class_", k));
      names.push_back(concat(arguments_.probabilities ? "probability_" : "score_", k));
    }
    return names;
  }

  template <class Rows>
  std::vector<Line> lines(const Rows& X) const {
    std::vector<Line> result;
    if (may_not_know_) {
      for (const auto& label : model_.predict_or_unknown(X))
        result.push_back({label.value_or(unknown_)});
    } else {
      for (const std::string& label : model_.predict(X)) result.push_back({label});
    }
    if (!has_figures()) return result;
    const Matrix<double> figures =
        arguments_.probabilities ? model_.predict_proba(X) : model_.decision_function(X);
    for (Index i = 0; i < figures.rows(); ++i) add_figures(result[i], figures, i);
    return result;
  }

 private:
  void add_figures(Line& line, const Matrix<double>& figures, Index row) const {
    Indices order(figures.cols());
    std::iota(order.begin(), order.end(), 0);
    if (top_ > 0) {
      std::stable_sort(order.begin(), order.end(),
                       [&](Index a, Index b) { return figures(row, a) > figures(row, b); });
      order.resize(top_);
    }
    for (const Index c : order) {
      if (top_ > 0) line.push_back(model_.classes()[c]);
      line.push_back(concat(std::setprecision(arguments_.probabilities ? 6 : 9), figures(row, c)));
    }
  }

  const AnyClassifier<double>& model_;
  const Arguments& arguments_;
  bool may_not_know_;
  std::string unknown_;
  std::size_t top_;
};

}  // namespace

void predict(const Arguments& arguments) {
  const AnyClassifier<double> model = load_model(arguments);
  const AnswerCells answers(model, arguments);
  const Dataset<double> data = read_for(model, arguments, false);
  const Samples<double>& samples = data.samples;

  Line header = answers.header();
  const Line& kept_names = data.summary.kept_names;
  header.insert(header.begin(), kept_names.begin(), kept_names.end());
  const bool is_csv = header.size() > 1;
  if (is_csv) std::cout << csv_line(header) << '\n';

  // A row that was left out gets a line with no answer, so that line i still belongs to row i.
  constexpr Index block = 1024;
  std::vector<Line> ready;
  auto kept = samples.kept.begin();
  for (const Index place : places_of_rows(samples)) {
    if (place % block == 0) {
      ready = with_rows(samples, [&](const auto& X) {
        return answers.lines(rows_of(X, place, std::min(block, X.rows() - place)));
      });
    }
    Line line = place < 0 ? Line(1) : std::move(ready[place % block]);
    if (!kept_names.empty()) {
      const auto first = std::exchange(kept, kept + static_cast<Index>(kept_names.size()));
      line.insert(line.begin(), first, kept);
      line.resize(header.size());
    }
    if (!(std::cout << (is_csv ? csv_line(line) : line[0]) << '\n')) return;
  }
}

}  // namespace discern::cli
