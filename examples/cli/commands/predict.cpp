#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>

#include "commands/commands.hpp"
#include "commands/data.hpp"
#include "commands/decisions.hpp"
#include "output/table.hpp"
#include "terminal.hpp"

namespace discern::cli {
namespace {

using Line = std::vector<std::string>;

struct Answer {
  Line cells = Line(1);
  double rank = -std::numeric_limits<double>::infinity();  ///< What --rank sorts by.
};

/// The cells that the flags ask for: the label, figures for every class or the best few, and
/// reasons.
class AnswerCells {
 public:
  AnswerCells(const AnyClassifier<double>& model, const Arguments& arguments)
      : model_(model),
        arguments_(arguments),
        plan_(plan_of(model)),
        may_not_know_(model.threshold() > 0 || model.accept() < 1),
        unknown_(arguments.unknown.value_or("unknown")),
        top_(std::min<std::size_t>(arguments.top.value_or(0), model.classes().size())),
        reasons_{std::min<Index>(arguments.explain.value_or(0), model.feature_count())} {
    const auto& classes = model.classes();
    if (may_not_know_ && std::count(classes.begin(), classes.end(), unknown_) > 0) {
      throw UsageError(
          concat("a class is named ", cite(unknown_), "; choose another word with --unknown"));
    }
    if (arguments.unknown && !may_not_know_)
      warn("--unknown has no effect, since the model has no threshold");
    if (arguments.rank) ranked_ = class_named(*arguments.rank, classes, "--rank");
    reasons_.class_index = arguments.explain_class
                               ? class_named(*arguments.explain_class, classes, "--explain-class")
                               : ranked_;
  }

  Line header() const {
    Line names = top_ == 0 && has_figures() ? model_.classes() : Line();
    names.insert(names.begin(), "label");
    for (std::size_t k = 1; k <= top_; ++k) {
      names.push_back(concat("class_", k));
      names.push_back(concat(arguments_.probabilities ? "probability_" : "score_", k));
    }
    for (Index k = 1; k <= reasons_.most; ++k)
      names.insert(names.end(), {concat("reason_", k), concat("effect_", k)});
    return names;
  }

  template <class Rows>
  std::vector<Answer> answers(const Rows& X) const {
    std::vector<Answer> all;
    if (may_not_know_) {
      for (const auto& label : model_.predict_or_unknown(X))
        all.push_back({{label.value_or(unknown_)}});
    } else {
      for (const std::string& label : model_.predict(X)) all.push_back({{label}});
    }
    if (has_figures() || ranked_) {
      const bool by_probability = model_.has_probabilities() && !arguments_.scores;
      const Matrix<double> merits =
          by_probability ? model_.predict_proba(X) : model_.decision_function(X);
      add_figures(all,
                  by_probability == arguments_.probabilities ? merits : model_.decision_function(X),
                  merits);
    }
    if (reasons_.most > 0) add_reasons(all, model_.explain(X, reasons_));
    return all;
  }

 private:
  bool has_figures() const { return arguments_.probabilities || arguments_.scores || top_ > 0; }

  /// `merits` give the order of the classes, and that of the rows.
  void add_figures(std::vector<Answer>& all, const Matrix<double>& figures,
                   const Matrix<double>& merits) const {
    if (ranked_) {
      const std::vector<double> ranks = detail::scores_of_class(merits, *ranked_);
      for (std::size_t row = 0; row < all.size(); ++row) all[row].rank = ranks[row];
    }
    for (Index row = 0; has_figures() && row < figures.rows(); ++row) {
      Indices order(figures.cols());
      std::iota(order.begin(), order.end(), 0);
      if (top_ > 0) {
        std::stable_sort(order.begin(), order.end(),
                         [&](Index a, Index b) { return merits(row, a) > merits(row, b); });
        order.resize(top_);
      }
      Line& line = all[row].cells;
      for (const Index c : order) {
        if (top_ > 0) line.push_back(model_.classes()[c]);
        line.push_back(
            concat(std::setprecision(arguments_.probabilities ? 6 : 9), figures(row, c)));
      }
    }
  }

  void add_reasons(std::vector<Answer>& all, const std::vector<Explanation>& explanations) const {
    for (std::size_t row = 0; row < all.size(); ++row) {
      for (const Reason& reason : explanations[row].reasons) {
        all[row].cells.push_back(plan_.feature_name(reason.input) + "=" + reason.value);
        all[row].cells.push_back(concat(reason.effect));
      }
    }
  }

  const AnyClassifier<double>& model_;
  const Arguments& arguments_;
  FilePlan plan_;
  bool may_not_know_;
  std::string unknown_;
  std::size_t top_;
  ExplainOptions reasons_;
  std::optional<Index> ranked_;
};

}  // namespace

void predict(const Arguments& arguments) {
  const AnyClassifier<double> model = load_model(arguments);
  const AnswerCells cells(model, arguments);
  const Dataset<double> data = read_for(model, arguments, false);
  const Samples<double>& samples = data.samples;

  Line header = cells.header();
  const Line& kept_names = data.summary.kept_names;
  header.insert(header.begin(), kept_names.begin(), kept_names.end());
  const bool is_csv = header.size() > 1;
  if (is_csv) std::cout << csv_line(header) << '\n';

  // A row that was left out gets a line with no answer, so that line i still belongs to row i.
  constexpr Index block = 1024;
  std::vector<Answer> ready;
  std::multimap<double, std::string, std::greater<>> ranked;
  auto kept = samples.kept.begin();
  for (const Index place : places_of_rows(samples)) {
    if (place % block == 0) {
      ready = with_rows(samples, [&](const auto& X) {
        return cells.answers(rows_of(X, place, std::min(block, X.rows() - place)));
      });
    }
    auto [line, rank] = place < 0 ? Answer() : std::move(ready[place % block]);
    const auto first = std::exchange(kept, kept + static_cast<Index>(kept_names.size()));
    line.insert(line.begin(), first, kept);
    if (place >= 0 || !kept_names.empty()) line.resize(header.size());
    if (arguments.rank) {
      ranked.emplace(rank, csv_line(line));
    } else if (!(std::cout << (is_csv ? csv_line(line) : line[0]) << '\n')) {
      return;
    }
  }
  for (const auto& row : ranked) std::cout << row.second << '\n';
}

}  // namespace discern::cli
