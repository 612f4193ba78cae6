// Finds a model's features, and the label, among the columns of a later table.

#include <algorithm>
#include <set>

#include "readers/cells.hpp"
#include "readers/encoding.hpp"
#include "readers/table/column_plan.hpp"

namespace discern::cli {
namespace {

bool has_place(const Places& columns, std::size_t column) {
  return std::find(columns.begin(), columns.end(), column) != columns.end();
}

void match_by_name(const Layout& table, const ReadOptions& options, ColumnPlan& plan) {
  const FilePlan& model = *options.expected;
  const NameIndex index(table.unique_names());
  Places spare = std::exchange(plan.features, {});
  std::vector<bool> used(table.width);
  for (const std::string& name : model.feature_names) {
    const std::optional<std::size_t> column = index.find(name.empty() ? "unnamed" : name);
    if (!column || used[*column]) {
      const bool is_garbled =
          !is_utf8(name) || !std::all_of(table.names.begin(), table.names.end(),
                                         [](const std::string& text) { return is_utf8(text); });
      refuse("it has no column ", cite(name), ", which the model needs; its columns are ",
             table.listed(table.all_columns(), 20),
             is_garbled ? ". One of the two files is not UTF-8, and needs --encoding" : "");
    }
    if (!std::binary_search(spare.begin(), spare.end(), *column))
      refuse("the model needs column ", cite(name), " as a feature, but a flag takes it away");
    plan.features.push_back(*column);
    used[*column] = true;
  }
  // Columns of one name are told apart by their order, which holds only if none was added.
  for (const std::size_t column : plan.features) {
    const std::optional<std::size_t> twin = index.find(table.names[column] + " (2)");
    if (twin && !used[*twin] && table.names[*twin] == table.names[column] &&
        table.width != model.roles.size() && std::binary_search(spare.begin(), spare.end(), *twin))
      refuse("columns ", column + 1, " and ", *twin + 1, " are both named ", table.shown(column));
  }
  if (!options.labels_inside() || plan.label) return;
  plan.label = index.find(model.label_name);
  remove_columns(spare, [&](std::size_t c) {
    return used[c] || table.is_row_id(c) || table.profiles[c].is_blank;
  });
  if (!plan.label && spare.size() == 1 && model.roles.find('d') == std::string::npos)
    plan.label = spare[0];
}

/// Without names, the columns are those of the training file, with or without its label and the
/// columns that it dropped. Their contents must bear out which of those it is.
class PlaceMatcher {
 public:
  PlaceMatcher(const Layout& table, const ReadOptions& options, ColumnPlan& plan)
      : table_(table), options_(options), model_(*options.expected), plan_(plan) {}

  void match() {
    std::optional<Reading> unlikely;
    for (const Places& columns : sets_of_columns()) {
      std::vector<Reading> likely;
      for (const Reading& reading : readings_of(columns)) {
        if (is_likely(reading)) likely.push_back(reading);
        if (!unlikely) unlikely = reading;
      }
      if (likely.empty()) continue;
      const bool wants_label = options_.labels_inside() && !plan_.label;
      if (!wants_label && likely.back().features != likely.front().features) ask();
      if (!wants_label && may_start_with_index(likely.front())) ask();
      return take(likely.front());
    }
    if (!unlikely) {
      refuse("it has ", plan_.features.size(), " columns but the model takes ", model_.width,
             " features");
    }
    // A word among the numbers is better refused by the rows' reader, which has its line.
    if (has_likely_features(*unlikely)) ask();
    take(*unlikely);
  }

 private:
  struct Reading {
    Places features;
    std::optional<std::size_t> label;
  };

  [[noreturn]] void ask() const {
    refuse("it has more columns than the model's ", model_.width,
           " features, and no names to tell which they are; name the others with --drop-columns "
           "or --label-column");
  }

  void take(const Reading& reading) {
    plan_.features = reading.features;
    if (reading.label) plan_.label = reading.label;
  }

  /// The sets of columns that may be the training file's, the likeliest first.
  std::vector<Places> sets_of_columns() const {
    const auto without = [](Places columns, const auto& is) {
      remove_columns(columns, is);
      return columns;
    };
    const bool dropped_none = model_.roles.find('d') == std::string::npos;
    const Places free = without(plan_.features, [&](std::size_t c) {
      return dropped_none && (table_.is_row_id(c) || c == plan_.label_id);
    });
    const auto is_padding = [&](std::size_t c) { return c >= table_.least_cells; };
    const Places filled = without(free, is_padding);
    return {
        filled,
        free,
        without(table_.all_columns(), is_padding),
        without(free, [&](std::size_t c) { return c + 1 == table_.width && is_padding(c); }),
        without(filled,
                [&](std::size_t c) { return has_place(plan_.kept, c) || c == plan_.label_id; }),
        without(filled, [&](std::size_t c) { return c == 0 && table_.profiles[0].counts_rows; }),
        without(filled, [&](std::size_t c) { return table_.profiles[c].is_blank; })};
  }

  std::vector<Reading> readings_of(const Places& columns) const {
    std::string all = model_.roles.empty() ? std::string(model_.width, 'f') : model_.roles;
    if (all.find('l') == std::string::npos) all += 'l';
    std::vector<Reading> readings;
    for (const std::string_view letters : {"fld", "fl", "fd", "f"}) {
      std::string roles;
      std::copy_if(all.begin(), all.end(), std::back_inserter(roles),
                   [&](char role) { return letters.find(role) != std::string_view::npos; });
      if (roles.size() != columns.size()) continue;
      Reading reading;
      bool obeys_flags = true;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool is_free =
            std::binary_search(plan_.features.begin(), plan_.features.end(), columns[i]);
        if (roles[i] == 'f') reading.features.push_back(columns[i]);
        if (roles[i] == 'l') reading.label = columns[i];
        if (roles[i] == 'f' && !is_free) obeys_flags = false;
        if (roles[i] == 'l' && plan_.label && plan_.label != columns[i]) obeys_flags = false;
        if (roles[i] == 'l' && !plan_.label && !is_free) reading.label.reset();
      }
      if (obeys_flags) readings.push_back(reading);
    }
    return readings;
  }

  bool has_likely_features(const Reading& reading) const {
    for (std::size_t feature = 0; feature < model_.width; ++feature) {
      const Profile& profile = table_.profiles[reading.features[feature]];
      const SchemaColumn& input = input_of(model_, feature);
      if (profile.words > profile.numbers && input.role == Role::number && !input.words_are_gaps)
        return false;
    }
    return true;
  }

  /// Whether a column that is passed over as the label might as well be a feature.
  bool may_be_feature(const Reading& reading) const {
    if (!reading.label || plan_.label || options_.labels_inside()) return false;
    const Profile& profile = table_.profiles[*reading.label];
    return profile.numbers > profile.words || (profile.words > 0 && !model_.takes_only_numbers());
  }

  bool is_likely(const Reading& reading) const {
    if (!has_likely_features(reading)) return false;
    if (!may_be_feature(reading) || options_.known_labels.empty()) return true;
    const Profile& profile = table_.profiles[*reading.label];
    if (profile.filled() > 2 && profile.distinct == 1) return true;  // A placeholder.
    std::set<std::string> known;
    for (const std::string& label : options_.known_labels) known.insert(lower_case(label));
    const auto hits = std::count_if(table_.rows.begin(), table_.rows.end(), [&](const Record& row) {
      return known.count(lower_case(plain_number_label(row[*reading.label]))) > 0;
    });
    return 2 * static_cast<std::size_t>(hits) >= profile.filled();
  }

  /// pandas writes its index first, and then the last feature stands where a label would.
  bool may_start_with_index(const Reading& reading) const {
    return reading.features[0] == 0 && table_.profiles[0].counts_rows && may_be_feature(reading) &&
           table_.profiles[*reading.label].words == 0;
  }

  const Layout& table_;
  const ReadOptions& options_;
  const FilePlan& model_;
  ColumnPlan& plan_;
};

}  // namespace

void match_columns(const Layout& table, const ReadOptions& options, ColumnPlan& plan,
                   RowSink& sink) {
  const FilePlan& model = *options.expected;
  Places unused = plan.features;
  if (!model.feature_names.empty() && !table.names.empty()) {
    match_by_name(table, options, plan);
  } else {
    PlaceMatcher(table, options, plan).match();
    if (!model.feature_names.empty() || !table.names.empty()) {
      sink.remarks.push_back(concat(table.names.empty() ? "it" : "the training file",
                                    " has no header, so columns are matched by place"));
    }
  }
  std::vector<bool> used(table.width);
  for (std::size_t feature = 0; feature < model.width; ++feature) {
    const std::size_t column = plan.features[feature];
    used[column] = true;
    const Role role = input_of(model, feature).role;
    if (plan.roles[column].value_or(role) != role)
      refuse("a flag gives column ", table.shown(column), " another role than the model does");
  }
  remove_columns(unused, [&](std::size_t c) {
    return used[c] || c == plan.label || table.profiles[c].is_blank || has_place(plan.kept, c) ||
           (!table.names.empty() && table.names[c] == model.label_name);
  });
  if (!unused.empty()) sink.remarks.push_back("left out " + table.listed(unused));
}

}  // namespace discern::cli
