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
  const auto levels = plan.levels.find(feature.column);
  const bool is_named = levels != plan.levels.end() && feature.level >= 0 &&
                        feature.level < static_cast<double>(levels->second.size());
  return is_named ? levels->second[static_cast<std::size_t>(feature.level)] : concat(feature.level);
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

std::vector<std::string> table_remarks(const std::vector<TableFeature>& features,
                                       const FilePlan& plan) {
  std::map<std::size_t, std::size_t> own_levels;
  std::size_t from_categories = 0;
  std::vector<std::string> filled, pooled, lines;
  for (const TableFeature& feature : features) {
    const bool is_category = plan.levels.count(feature.column) > 0;
    from_categories += is_category ? 1 : 0;
    if (feature.kind == FeatureKind::level) ++own_levels[feature.column];
    if (feature.kind == FeatureKind::gap && !is_category)
      filled.push_back(plan.feature_name(feature.column));
  }
  for (const auto& [column, levels] : plan.levels) {
    if (own_levels[column] < levels.size()) pooled.push_back(plan.feature_name(column));
  }
  if (!plan.levels.empty()) {
    lines.push_back(concat("categories became ", from_categories, " features of 0 and 1",
                           pooled.empty() ? "" : "; rare levels are pooled in ",
                           first_few(pooled)));
  }
  if (!filled.empty())
    lines.push_back("gaps are filled with the median, and marked, in " + first_few(filled));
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
