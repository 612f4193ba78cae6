#include "readers/table/row_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "readers/cells.hpp"
#include "readers/limits.hpp"
#include "readers/table/numbers.hpp"

namespace discern::cli {
namespace {

/// Codes that are whole numbers have one spelling, as labels have, with either decimal mark.
std::string plain_code(std::string_view cell) {
  const bool has_comma = cell.find(',') != std::string_view::npos;
  return plain_number_label(cell, has_comma && !parse_grouped_number(cell, '.') ? ',' : '.');
}

/// The quick way for pixels and counts, which fill the tables with the most cells for their size.
bool read_short_count(std::string_view cell, double& value) {
  if (cell.empty() || cell.size() > 3) return false;
  int count = 0;
  for (const char digit : cell) {
    if (digit < '0' || digit > '9') return false;
    count = 10 * count + (digit - '0');
  }
  value = count;
  return true;
}

bool starts_like_totals(const Record& row) {
  if (row[0].size() < 3 || row[0].size() > 11 || row[0][0] < 'A') return false;
  const std::string word = lower_case(row[0]);
  return word == "total" || word == "totals" || word == "total:" || word == "grand total" ||
         word == "sum";
}

}  // namespace

RowReader::RowReader(const Table& table, const ReadOptions& options, RowSink& sink)
    : table_(table),
      options_(options),
      sink_(sink),
      plan_(plan_columns(table, options, sink)),
      dialect_(table.dialect),
      largest_(sink.largest()),
      values_(plan_.features.size()) {
  Places numbers;
  for (std::size_t feature = 0; feature < plan_.features.size(); ++feature) {
    if (plan_.types[feature] != FeatureType::category) {
      numbers.push_back(plan_.features[feature]);
      continue;
    }
    Category& category = categories_[feature];
    sink.summary.plan.levels[feature] = {};  // Batches show that there are categories.
    if (options.expected) category.levels = options.expected->levels.at(feature);
    for (std::size_t k = 0; k < category.levels.size(); ++k)
      category.places[category.levels[k]] = k;
    // A spelling in other case is no new level.
    for (std::size_t k = 0; k < category.levels.size(); ++k) {
      if (category.levels[k].size() > 1) category.places.emplace(lower_case(category.levels[k]), k);
    }
  }
  if (!dialect_.decimal_mark) settle_marks(table.rows, numbers, options, dialect_);

  const auto omits_zero = [&](std::size_t c) { return (*table.rows.front().omitted)[c] == "0"; };
  if (table.rows.front().omitted != nullptr && categories_.empty() &&
      std::all_of(numbers.begin(), numbers.end(), omits_zero)) {
    feature_of_.resize(table.width);
    for (std::uint32_t feature = 0; feature < numbers.size(); ++feature)
      feature_of_[numbers[feature]] = feature;
  }
}

void RowReader::read(const Record& row) {
  if (const Outcome fault = convert(row)) {
    if (!options_.drops_rows()) refuse_row(row, *fault);
    sink_.drop_row(tags_);
  } else {
    if (options_.needs_labels && starts_like_totals(row))
      totals_line_ = totals_line_ ? 0 : row.line;
    feature_of_.empty() ? sink_.add(values_, tags_)
                        : sink_.add_sparse(entries_, values_.size(), tags_);
    sink_.summary.rows_with_new_levels += has_new_level_ ? 1 : 0;
  }
  ++rows_;
}

RowReader::Outcome RowReader::convert(const Record& row) {
  line_ = row.line;
  has_new_level_ = false;
  tags_.label.clear();
  tags_.kept.clear();
  for (const std::size_t column : plan_.kept) tags_.kept.emplace_back(row[column]);
  if (row.size() < table_.least_cells || (row.size() > table_.width && row.extent() > table_.width))
    return Fault{concat(" has ", row.size(), " columns where the table has ", table_.width), ""};
  if (Outcome fault = read_tags(row)) return fault;
  if (!feature_of_.empty()) return read_sparse_features(row);
  for (std::size_t feature = 0; feature < values_.size(); ++feature) {
    const std::string_view cell = row[plan_.features[feature]];
    if (plan_.types[feature] == FeatureType::number && read_short_count(cell, values_[feature]))
      continue;
    if (Outcome fault = read_cell(feature, cell, values_[feature])) return fault;
  }
  return std::nullopt;
}

RowReader::Outcome RowReader::read_tags(const Record& row) {
  Outcome fault;
  if (options_.labels_inside()) fault = read_tag(row, *plan_.label, "label", tags_.label);
  if (fault && options_.label_column.empty() && !options_.expected &&
      !is_label_name(table_.name(*plan_.label)))
    fault->remedy += ". If another column has the labels, name it with --label-column";
  if (plan_.label_id)
    fault = look_up(row, *plan_.label_id, *sink_.outside_labels, "label", tags_.label);
  if (fault) return fault;
  if (plan_.group) return read_tag(row, *plan_.group, "group", tags_.group);
  if (plan_.group_id)
    return look_up(row, *plan_.group_id, *sink_.outside_groups, "group", tags_.group);
  return std::nullopt;
}

RowReader::Outcome RowReader::read_tag(const Record& row, std::size_t column, const char* what,
                                       std::string& tag) const {
  const std::string_view cell = row[column];
  const Profile& profile = table_.profiles[column];
  const bool among_numbers = profile.numbers > 0 && profile.numbers >= profile.words;
  if (is_missing_label(cell, among_numbers, options_))
    return Fault{concat(place(column, cell), ", so the row has no ", what),
                 not_missing_advice(cell)};
  tag = among_numbers && table_.declared[column] != Declared::category ? plain_code(cell) : cell;
  if (tag != cell &&
      std::count(options_.known_labels.begin(), options_.known_labels.end(), cell) > 0)
    tag = cell;
  return std::nullopt;
}

RowReader::Outcome RowReader::look_up(const Record& row, std::size_t column, const LabelList& list,
                                      const char* what, std::string& tag) const {
  const std::optional<std::size_t> entry = list.entry_of(plain_number_label(row[column]), rows_);
  const std::string_view text = entry ? std::string_view(list[*entry]) : std::string_view();
  if (is_missing_label(text, list.holds_numbers(), options_)) {
    return Fault{concat(" has the id ", cite(row[column]), ", for which ", list.origin, " has no ",
                        what, text.empty() ? "" : " but " + cite(text)),
                 not_missing_advice(text)};
  }
  tag = text;
  return std::nullopt;
}

RowReader::Outcome RowReader::read_sparse_features(const Record& row) {
  entries_.clear();
  for (std::size_t k = 0; k < row.listed(); ++k) {
    const std::size_t column = row.listed_column(k);
    if (column >= table_.width || !feature_of_[column]) continue;
    double value = 0;
    if (Outcome fault = read_cell(*feature_of_[column], row.listed_cell(k), value)) return fault;
    entries_.emplace_back(*feature_of_[column], value);
  }
  std::sort(entries_.begin(), entries_.end());
  return std::nullopt;
}

RowReader::Outcome RowReader::read_cell(std::size_t feature, std::string_view cell, double& value) {
  FeatureType& type = plan_.types[feature];
  if (type == FeatureType::undecided && !is_missing(cell))
    type = is_number(cell) ? FeatureType::number : FeatureType::category;
  if (type == FeatureType::category) return read_level(feature, cell, value);
  if (const std::optional<double> number = read_number(cell, dialect_)) {
    value = *number;
    if (std::abs(value) <= largest_) return std::nullopt;
    return Fault{place(plan_.features[feature], cell) + ", which is too large", ""};
  }
  if (is_missing(cell)) return read_gap(feature, cell, value);
  if (is_number(cell)) {
    refuse("line ", line_, place(plan_.features[feature], cell),
           ", whose marks differ from the other numbers'",
           parse_grouped_number(cell, dialect_.decimal_mark.value_or('.'))
               ? concat("; if it sets thousands apart, pass --decimal ",
                        dialect_.decimal_mark == ',' ? "comma" : "point")
               : "");
  }
  if (type == FeatureType::number_or_gap) return read_gap(feature, cell, value);
  return stray_word(feature, cell);
}

RowReader::Outcome RowReader::read_gap(std::size_t feature, std::string_view cell,
                                       double& value) const {
  value = std::numeric_limits<double>::quiet_NaN();
  if (allows_gaps(options_) && feature_of_.empty()) return std::nullopt;
  return Fault{place(plan_.features[feature], cell) +
                   (feature_of_.empty() ? ", and this model has no value for a gap"
                                        : ", and sparse rows cannot have gaps"),
               ""};
}

RowReader::Outcome RowReader::read_level(std::size_t feature, std::string_view cell,
                                         double& value) {
  Category& category = categories_[feature];
  auto found = category.places.find(std::string(cell));
  if (found != category.places.end()) {
    value = static_cast<double>(found->second);
    return std::nullopt;
  }
  const std::vector<std::string>& real = options_.not_missing;
  if (is_missing_among_words(cell) && std::find(real.begin(), real.end(), cell) == real.end())
    return read_gap(feature, cell, value);

  const std::string level = plain_code(cell);
  found = category.places.find(level);
  if (found == category.places.end() && options_.expected && level.size() > 1)
    found = category.places.find(lower_case(level));
  const bool is_new = found == category.places.end();
  const std::size_t code = is_new ? category.levels.size() : found->second;
  value = static_cast<double>(code);
  const std::size_t column = plan_.features[feature];
  if (is_new && options_.expected) {
    has_new_level_ = true;
    if (new_level_.empty()) new_level_ = cite(cell) + " in column " + table_.shown(column);
    return std::nullopt;
  }
  if (is_new && code == most_levels) {
    refuse("column ", table_.shown(column), " has more than the limit of ", most_levels,
           " levels; pass --drop-columns ", table_.key(column));
  }
  if (is_new) category.levels.push_back(level);
  category.places.emplace(level, code);
  category.places.emplace(cell, code);
  return std::nullopt;
}

RowReader::Fault RowReader::stray_word(std::size_t feature, std::string_view cell) const {
  const std::size_t column = plan_.features[feature];
  Fault fault{place(column, cell) + ", which is not a number", ""};
  if (options_.drops_rows() || is_amount(cell)) return fault;
  if (allows_gaps(options_) && feature_of_.empty())
    fault.remedy = ". To take such words as gaps, pass --numbers " + table_.key(column);
  if (!options_.expected && !table_.profiles[column].has_fractions)
    fault.remedy += ". If the column holds codes, pass --categories " + table_.key(column);
  return fault;
}

std::string RowReader::place(std::size_t column, std::string_view cell) const {
  return concat(", column ", table_.shown(column),
                cell.empty() ? " is empty" : " holds " + cite(cell));
}

void RowReader::refuse_row(const Record& row, const Fault& fault) {
  refuse("line ", row.line, fault.cause,
         dropping_loses_a_class() ? "" : "; pass --drop-incomplete to leave out such rows",
         fault.remedy);
}

/// Tries --drop-incomplete on the first rows.
bool RowReader::dropping_loses_a_class() {
  if (!options_.needs_labels || options_.expected) return false;
  struct Fate {
    std::size_t rows = 0, spared = 0;
  };
  std::unordered_map<std::string, Fate> classes;
  const auto is_gap = [](double value) { return std::isnan(value); };
  rows_ = 0;
  for (const Record& row : table_.rows) {
    const bool whole = !convert(row) && std::none_of(values_.begin(), values_.end(), is_gap);
    ++rows_;
    ++classes[tags_.label].rows;
    classes[tags_.label].spared += whole ? 1 : 0;
  }
  classes.erase("");
  // One stray line, such as a total, is no class.
  return std::any_of(classes.begin(), classes.end(), [](const auto& entry) {
    return entry.second.rows > 1 && entry.second.spared == 0;
  });
}

void RowReader::finish() {
  FilePlan& plan = sink_.summary.plan;
  dialect_.encoding = plan.dialect.encoding;
  plan.dialect = dialect_;
  for (std::size_t feature = 0; feature < plan_.types.size(); ++feature) {
    if (plan_.types[feature] == FeatureType::number_or_gap) plan.words_are_gaps.insert(feature);
  }
  for (auto& [feature, category] : categories_) plan.levels[feature] = std::move(category.levels);
  if (totals_line_ == line_) {
    refuse("its last line, ", line_,
           ", starts like a row of totals, which is no sample; remove it");
  }
  if (!options_.expected) return report_categories();
  const std::size_t rows = sink_.summary.rows_with_new_levels;
  if (rows == 0) return;
  sink_.remarks.push_back(concat(rows, rows == 1 ? " row has" : " rows have",
                                 " levels that the training file lacked, such as ", new_level_));
}

void RowReader::report_categories() {
  Places columns;
  std::string twins;  // The first two levels that differ only in case.
  for (const auto& [feature, levels] : sink_.summary.plan.levels) {
    columns.push_back(plan_.features[feature]);
    std::unordered_map<std::string, std::string> spellings;
    for (std::size_t k = 0; k < levels.size() && twins.empty(); ++k) {
      const auto [first, fresh] = spellings.emplace(lower_case(levels[k]), levels[k]);
      if (!fresh && levels[k].size() > 1) {
        twins = concat(cite(first->second), " and ", cite(levels[k]), " in column ",
                       table_.shown(columns.back()));
      }
    }
  }
  if (!columns.empty()) sink_.remarks.push_back("categories in " + table_.listed(columns));
  if (!twins.empty())
    sink_.summary.warnings.push_back("levels that differ only in case are kept apart, as " + twins);
}

}  // namespace discern::cli
