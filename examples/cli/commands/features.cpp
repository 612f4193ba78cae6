#include "commands/features.hpp"

#include <algorithm>

#include "readers/cells.hpp"

namespace discern::cli {
namespace {

using FeatureKind = TableFeature::Kind;

/// Empty for a plain number. A model from a user's own program has codes, and no names for them.
std::string level_name(const TableFeature& feature, const FilePlan& plan) {
  if (feature.kind == FeatureKind::gap) return "(missing)";
  if (feature.kind == FeatureKind::value) return feature.part;
  if (feature.kind == FeatureKind::other_levels) return "(other)";
  if (!plan.schema || plan.schema->input(feature.column).role != Role::category)
    return concat(feature.level);
  const std::vector<std::string>& levels = plan.schema->input(feature.column).levels();
  const bool is_named = feature.level >= 0 && feature.level < static_cast<double>(levels.size());
  return is_named ? levels[static_cast<std::size_t>(feature.level)] : "(other)";
}

}  // namespace

std::string name_of(const TableFeature& feature, const FilePlan& plan) {
  const std::string level = level_name(feature, plan);
  return plan.feature_name(feature.column) + (level.empty() ? "" : "=" + level);
}

std::vector<std::string> table_remarks(const Schema& schema, bool with_unused) {
  std::map<std::string, std::vector<std::string>> names;  // By what is said of them.
  for (Index j = 0; j < schema.input_count(); ++j) {
    const SchemaColumn& column = schema.input(j);
    if (column.role == Role::category) names["categories in "].push_back(schema.name_of(j));
    if (column.role == Role::words) names["free text in "].push_back(schema.name_of(j));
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
  std::map<Index, const TableFeature*> leaders;  // Each column's most important feature.
  for (const TableFeature& feature : features) {
    if (!(feature.importance > 0)) continue;
    const TableFeature*& leader = leaders[feature.column];
    if (leader == nullptr || feature.importance > leader->importance) leader = &feature;
  }
  // A matrix may have millions of columns, and each that is used is one feature.
  const Vector<double> shares = plan.schema ? model.feature_importances() : Vector<double>();
  Ranking ranking;
  for (const auto& [column, leader] : leaders) {
    const std::string level = level_name(*leader, plan);
    ranking.emplace_back(
        plan.feature_name(column) + (level.empty() ? "" : ", most of all " + level),
        shares.size() > 0 ? shares(column) : leader->importance);
  }
  std::stable_sort(ranking.begin(), ranking.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  ranking.resize(std::min(ranking.size(), most));
  return ranking;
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
