#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/stages/effects.hpp"
#include "discern/stages/scoring.hpp"

namespace discern {

/// What one cell does to a score.
struct Reason {
  Index input = 0;  ///< Its column of X, or for a table its place in `Schema::inputs()`.
  std::string column;
  /// The cell, "(missing)" for a gap, or "(other)" for an unknown level. Of a text, the few words
  /// that most have its effect.
  std::string value;
  double effect = 0;  ///< Against a typical row. Above 0 it speaks for the class.

  struct Part {
    std::string name;
    double effect = 0;
  };
  /// A time's shares of the effect, such as that of "weekday". Or each word of a text, with what it
  /// adds to the text's own score for the class. Those that speak most for the class come first.
  std::vector<Part> parts = {};
};

/// Why a class got its score.
struct Explanation {
  Index class_index = 0;  ///< Its position in `classes()`.
  double score = 0;
  /// The score less the effects of all the columns. For a linear model and for trees that is the
  /// score of a typical row.
  double base = 0;
  std::vector<Reason> reasons;  ///< Those that speak most for the class come first.
};

/// What `explain` is asked for.
struct ExplainOptions {
  Index most = (std::numeric_limits<Index>::max)();  ///< The most reasons for a row.
  std::optional<Index> class_index = {};             ///< By default, that of the row's answer.
};

namespace detail {

inline constexpr const char* gap_text = "(missing)";

inline void sort_parts(Reason& reason) {
  Indices order(reason.parts.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by(order, [&](Index a, Index b) {
    const double first = reason.parts[a].effect, second = reason.parts[b].effect;
    return first != second ? first > second : a < b;
  });
  reason.parts = pick(reason.parts, order);
}

/// Fills in the reason of a cell that holds a time or words.
inline void quote_text(Reason& reason, std::string_view text, const SchemaColumn& column,
                       Index class_index) {
  reason.value = text;
  if (!column.word_scores) return;
  TextSet words;
  column.word_scores->for_effects(text, class_index, [&](std::string_view word, double effect) {
    const int place = words.add(word);
    if (place == count(reason.parts)) reason.parts.push_back({std::string(word)});
    reason.parts[place].effect += effect;
  });
  sort_parts(reason);
  std::vector<std::string> strongest;
  const Index size = count(reason.parts);
  for (Index k = 0; k < lesser<Index>(size, 3); ++k) {
    const Reason::Part& word = reason.parts[reason.effect < 0 ? size - 1 - k : k];
    if (word.effect * reason.effect > 0) strongest.push_back(word.name);
  }
  reason.value = strongest.empty() ? "(no telling word)" : comma_list(strongest);
}

template <typename Scalar>
class Explainer {
 public:
  /// `schema` may be null.
  Explainer(const Scoring<Scalar>& scoring, const Schema* schema)
      : scoring_(scoring),
        schema_(schema),
        codes_(schema ? &schema->codes() : nullptr),
        effects_(typical_row(scoring.fitted(), codes_), codes_) {}

  std::vector<Explanation> explain(const SampleView<Scalar>& samples, const Strictness& strictness,
                                   const ExplainOptions& options) const;

 private:
  Explanation explain_one(const SampleView<Scalar>& sample, Index c, Index most) const;

  static Vector<Scalar> typical_row(const Fitted<Scalar>& fitted, const Schema* schema) {
    if (fitted.means.size() > 0 && (schema == nullptr || schema->is_plain())) return fitted.means;
    Vector<Scalar> row = Vector<Scalar>::Zero(fitted.stages.input_count());
    for (Index i = 0; schema != nullptr && !fitted.columns && i < row.size(); ++i) {
      const SchemaColumn& column = schema->input(i);
      const double value = column.role == Role::number ? column.mean : column.typical;
      row(i) = std::isnan(value) ? 0 : static_cast<Scalar>(value);
    }
    return row;
  }

  std::string value_text(Index input, double value) const {
    if (std::isnan(value)) return gap_text;
    if (schema_ == nullptr || schema_->input(input).role != Role::category)
      return with_digits(value, std::numeric_limits<Scalar>::digits10);
    const SchemaColumn& column = schema_->input(input);
    const bool is_known = value >= 0 && value < column.new_level();
    return is_known ? column.levels()[static_cast<Index>(value)] : "(other)";
  }

  const Scoring<Scalar>& scoring_;
  const Schema* schema_;
  const Schema* codes_;
  Effects<Scalar> effects_;
};

template <typename Scalar>
std::vector<Explanation> Explainer<Scalar>::explain(const SampleView<Scalar>& samples,
                                                    const Strictness& strictness,
                                                    const ExplainOptions& options) const {
  const Indices answers = scoring_.answers(samples, strictness, false);
  std::vector<Explanation> all(answers.size());
  parallel_for(count(all), size_product(1e4, all.size()), [&](Index i) {
    all[i] = explain_one(samples.middleCols(i, 1), options.class_index.value_or(answers[i]),
                         options.most);
  });
  return all;
}

template <typename Scalar>
Explanation Explainer<Scalar>::explain_one(const SampleView<Scalar>& sample, Index c,
                                           Index most) const {
  const Fitted<Scalar>& fitted = scoring_.fitted();
  require(c >= 0 && c < fitted.stages.output_count(), "class_index is ", c, " but the model has ",
          fitted.stages.output_count(), " classes");
  require(most >= 0, "most is ", most, "; it must be at least 0");
  SampleStorage<Scalar> storage;
  const Vector<Scalar> x =
      (fitted.columns ? fitted.columns->narrow(sample, storage) : sample).to_dense();
  const Vector<double> of_codes = effects_.of(fitted.stages, x, c);
  const auto first_code = [&](Index j) { return codes_ != schema_ ? schema_->first_code(j) : j; };
  Vector<double> effects(codes_ != schema_ ? schema_->input_count() : x.size());
  for (Index j = 0; j < effects.size(); ++j)
    effects(j) = of_codes.segment(first_code(j), first_code(j + 1) - first_code(j)).sum();
  const double score = fitted.stages.outputs({x})(c);

  Indices order(effects.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + lesser(most, effects.size());
  std::partial_sort(order.begin(), last, order.end(), [&](Index a, Index b) {
    return effects(a) != effects(b) ? effects(a) > effects(b) : a < b;
  });
  Explanation explanation{c, score, score - effects.sum(), {}};
  for (auto j = order.begin(); j != last; ++j) {
    const Index input = fitted.columns ? fitted.columns->columns()[*j] : *j;
    explanation.reasons.push_back({input,
                                   schema_ ? schema_->name_of(input) : concat("column ", input + 1),
                                   value_text(input, x(first_code(*j))), effects(*j)});
    if (codes_ == schema_ || schema_->input(input).role != Role::time) continue;
    Index code = first_code(input);
    for (const SchemaColumn& part : schema_->input(input).parts)
      explanation.reasons.back().parts.push_back({part.name, of_codes(code++)});
    sort_parts(explanation.reasons.back());
  }
  return explanation;
}

DISCERN_COMPILE_ONCE(class Explainer);

/// Shows each cell as the table has it, where the model saw a filled gap or an unknown level.
inline void quote_cells(std::vector<Explanation>& all, const Table& table, const Schema& schema) {
  const Indices places = schema.match(table);
  for (Index row = 0; row < count(all); ++row) {
    for (Reason& reason : all[row].reasons) {
      const Cells& cells = *table.columns()[places[reason.input]].cells;
      if (cells.place(row) != Cells::no_text) {
        reason.value = cells.texts()[cells.place(row)];
        if (std::isnan(schema.input(reason.input).read(reason.value).value_or(0)))
          reason.value = gap_text;
      } else {
        reason.value =
            std::isnan(cells.numbers()[row]) ? gap_text : with_digits(cells.numbers()[row], 15);
      }
      if (const SchemaColumn& column = schema.input(reason.input);
          column.word_scores && reason.value != gap_text)
        quote_text(reason, std::string(reason.value), column, all[row].class_index);
    }
  }
}

}  // namespace detail
}  // namespace discern
