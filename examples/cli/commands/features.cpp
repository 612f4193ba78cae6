#include "commands/features.hpp"

#include <algorithm>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

using FeatureKind = TableFeature::Kind;

/// A model from a user's own program has codes, and no names for them.
std::string level_name(const TableFeature& feature, const FilePlan& plan) {
  if (feature.kind == FeatureKind::gap) return "(missing)";
  if (feature.kind == FeatureKind::other_levels) return "(other)";
  if (!plan.schema || plan.schema->input(feature.column).role != Role::category)
    return concat(feature.level);
  const std::vector<std::string>& levels = plan.schema->input(feature.column).levels();
  const bool is_named = feature.level >= 0 && feature.level < static_cast<double>(levels.size());
  return is_named ? levels[static_cast<std::size_t>(feature.level)] : "(other)";
}

struct RankedColumn {
  double importance = 0;
  const TableFeature* leader = nullptr;  ///< The most important of the features made from it.
};

}  // namespace

std::string name_of(const TableFeature& feature, const FilePlan& plan) {
  const std::string column = plan.feature_name(feature.column);
  return feature.kind == FeatureKind::value ? column : column + "=" + level_name(feature, plan);
}

std::vector<std::string> table_remarks(const Schema& schema, bool with_unused) {
  std::map<std::string, std::vector<std::string>> names;  // By what is said of them.
  for (Index j = 0; j < schema.input_count(); ++j) {
    const SchemaColumn& column = schema.input(j);
    if (column.role == Role::category) names["categories in "].push_back(schema.name_of(j));
    if (column.role == Role::words) names["text in "].push_back(schema.name_of(j));
    if (column.role == Role::time) names["dates or times in "].push_back(schema.name_of(j));
    if (column.gap_share > 0) names["gaps in "].push_back(schema.name_of(j));
  }
  for (std::size_t j = 0; with_unused && j < schema.columns().size(); ++j) {
    const SchemaColumn& column = schema.columns()[j];
    if (column.reason.empty()) continue;
    names[concat(column.role == Role::group ? "held out together (" : "left out (", column.reason,
                 "): ")]
        .push_back(column.name.empty() ? concat("column ", j + 1) : column.name);
  }
  std::vector<std::string> lines;
  lines.reserve(names.size());
  for (const auto& [start, columns] : names) lines.push_back(start + first_few(columns));
  return lines;
}

Ranking most_important(const AnyClassifier<double>& model, const FilePlan& plan) {
  constexpr std::size_t most = 10;
  const std::vector<TableFeature> features = model.table_features();
  std::map<Index, RankedColumn> columns;
  for (const TableFeature& feature : features) {
    if (!(feature.importance > 0)) continue;
    RankedColumn& column = columns[feature.column];
    column.importance += feature.importance;
    if (column.leader == nullptr || feature.importance > column.leader->importance)
      column.leader = &feature;
  }
  Ranking ranking;
  for (const auto& [place, column] : columns) {
    const bool is_number = column.leader->kind == FeatureKind::value;
    ranking.emplace_back(plan.feature_name(place) +
                             (is_number ? "" : ", most of all " + level_name(*column.leader, plan)),
                         column.importance);
  }
  std::stable_sort(ranking.begin(), ranking.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  ranking.resize(std::min(ranking.size(), most));
  return ranking;
}

std::vector<Stage<double>> stages_of(const AnyClassifier<double>& model) {
  try {
    return model.stages();
  } catch (const InvalidInput&) {
    return {};
  }
}

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t most = 12;
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return joined(names, ", ");
}

}  // namespace discern::cli
