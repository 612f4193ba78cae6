#include "readers/table/row_reader.hpp"

#include <algorithm>
#include <cmath>

#include "readers/cells.hpp"
#include "readers/table/numbers.hpp"

namespace discern::cli {
namespace {

/// Labels and groups that are whole numbers have one spelling, with either decimal mark.
std::string plain_code(std::string_view cell) {
  const bool has_comma = cell.find(',') != std::string_view::npos;
  return plain_number_label(cell, has_comma && !spelled_number(cell, '.', true) ? ',' : '.');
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

RowReader::RowReader(const Layout& table, const ReadOptions& options, RowSink& sink)
    : table_(table),
      options_(options),
      sink_(sink),
      plan_(plan_columns(table, options, sink)),
      dialect_(table.dialect),
      largest_(sink.largest()),
      values_(plan_.features.size()) {
  options.expected ? plan_later_features(*options.expected) : plan_training_features();

  Places numeric;
  for (const Feature& feature : features_) {
    if (feature.is_numeric) numeric.push_back(feature.column);
  }
  if (!dialect_.decimal_mark) settle_marks(table.rows, numeric, options, dialect_);
  sink.outline.decimal_mark = dialect_.decimal_mark.value_or(0);
  sink.outline.not_missing = options.not_missing;
  for (SchemaColumn& judge : judges_) judge.decimal_mark = sink.outline.decimal_mark;
  find_sparse_form();
}

/// The table gets every column of the file, so that each keeps its number and its name.
void RowReader::plan_training_features() {
  std::vector<std::optional<Role>> roles(table_.width, Role::left_out);
  for (const std::size_t column : plan_.features) {
    std::optional<Role>& role = roles[column] = plan_.roles[column];
    const Declared declared = table_.declared[column];
    if (!role && declared == Declared::category) role = Role::category;
    const SchemaColumn* judge = nullptr;
    if (!role && declared == Declared::number && !table_.is_row_id(column)) {
      role = Role::number;
      judge = &plain_numbers();
    } else if (options_.drops_rows()) {
      judge = &judges_.emplace_back(judge_opening(table_, column, role, options_));
      if (!judge->is_input()) judge = nullptr;
    }
    const Profile& profile = table_.profiles[column];
    features_.push_back(
        {column, role ? role == Role::number : profile.numbers >= profile.words, judge});
  }
  std::vector<std::string> names = table_.unique_names();
  if (!names.empty() && table_.names[0].empty()) names[0].clear();  // As over row numbers.
  // Without names, a later table is matched by place, and seldom has labels.
  if (names.empty() && plan_.label == table_.width - 1) roles.pop_back();
  names.resize(table_.width);
  for (std::size_t column = 0; column < roles.size(); ++column)
    sink_.outline.add(names[column], Cells(), roles[column]);
  for (const auto& [column, order] : plan_.date_orders) {
    if (column < roles.size()) sink_.outline.set_date_order(static_cast<Index>(column), order);
  }
}

void RowReader::plan_later_features(const FilePlan& model) {
  if (model.schema) sink_.outline = outline_of(*model.schema);
  for (std::size_t k = 0; k < plan_.features.size(); ++k) {
    const SchemaColumn* input = &input_of(model, k);
    const auto given = plan_.date_orders.find(plan_.features[k]);
    if (given != plan_.date_orders.end()) {
      sink_.outline.set_date_order(model.schema->inputs()[k], given->second);
      judges_.emplace_back(*input).timeline.order = given->second;
      input = &judges_.back();
    }
    features_.push_back({plan_.features[k], input->role == Role::number, input});
  }
}

void RowReader::find_sparse_form() {
  const std::vector<std::string>* const omitted = table_.rows.front().omitted;
  const auto omits_zero = [&](const Feature& f) {
    return f.is_numeric && (*omitted)[f.column] == "0";
  };
  if (omitted == nullptr || !std::all_of(features_.begin(), features_.end(), omits_zero)) return;
  feature_of_.resize(table_.width);
  for (std::uint32_t k = 0; k < features_.size(); ++k) {
    feature_of_[features_[k].column] = k;
    if (features_[k].judge == nullptr) features_[k].judge = &plain_numbers();
  }
}

void RowReader::read(const Record& row) {
  const Outcome fault = convert(row);
  ++rows_;
  if (fault && !options_.drops_rows()) {
    refuse("line ", row.line, fault->cause, "; pass --drop-incomplete to leave out such rows",
           fault->remedy);
  }
  if (fault) return sink_.drop_row(tags_);
  if (options_.needs_labels && starts_like_totals(row)) totals_line_ = totals_line_ ? 0 : row.line;
  if (!feature_of_.empty()) return sink_.add_sparse(entries_, values_.size(), tags_);
  sink_.outline.cols() > 0 ? sink_.add_cells(values_, texts_, tags_) : sink_.add(values_, tags_);
}

RowReader::Outcome RowReader::convert(const Record& row) {
  tags_.line = row.line;
  tags_.label.clear();
  tags_.kept.clear();
  texts_.clear();
  for (const std::size_t column : plan_.kept) tags_.kept.emplace_back(row[column]);
  if (row.size() < table_.least_cells || (row.size() > table_.width && row.extent() > table_.width))
    return Fault{concat(" has ", row.size(), " columns where the table has ", table_.width), ""};
  if (Outcome fault = read_tags(row)) return fault;
  if (!feature_of_.empty()) return read_sparse_features(row);
  for (std::size_t k = 0; k < features_.size(); ++k) {
    const std::string_view cell = row[features_[k].column];
    if (features_[k].is_numeric && read_short_count(cell, values_[k])) continue;
    if (Outcome fault = read_cell(k, cell, values_[k])) return fault;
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
  const bool among_numbers = table_.profiles[column].holds_numbers();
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
  const std::size_t column = features_[feature].column;
  if (detail::is_long_code(cell) && sink_.outline.cols() > 0) {
    const SchemaColumn* const judge = features_[feature].judge;
    if (judge == nullptr || judge->role != Role::number) return read_text(feature, cell, value);
  }
  if (!features_[feature].is_numeric) {
    // The library knows a level such as 1.5 by its value.
    const auto level = dialect_.decimal_mark == ',' ? parse_number(cell, ',') : std::nullopt;
    value = level.value_or(0);
    return level && std::isfinite(value) ? std::nullopt : read_text(feature, cell, value);
  }
  if (const std::optional<double> number = read_number(cell, dialect_)) {
    value = *number;
    if (std::abs(value) <= largest_) return std::nullopt;
    return Fault{place(column, cell) + ", which is too large", ""};
  }
  if (spelled_number(cell, '.', true) || spelled_number(cell, ',', true)) {
    const char mark = dialect_.decimal_mark.value_or('.');
    refuse("line ", tags_.line, place(column, cell), ", whose marks differ from the other numbers'",
           spelled_number(cell, mark, true)
               ? concat("; if it sets thousands apart, pass --decimal ",
                        mark == ',' ? "comma" : "point")
           : options_.expected ? ""
                               : "; if it is a code, pass --categories " + table_.key(column));
  }
  return read_text(feature, cell, value);
}

RowReader::Outcome RowReader::read_text(std::size_t feature, std::string_view cell, double& value) {
  const auto [column, is_numeric, judge] = features_[feature];
  const bool holds_numbers = judge != nullptr && judge->role == Role::number;
  const bool takes_gaps = allows_gaps(options_) && feature_of_.empty();
  std::optional<double> read = 0;
  if (holds_numbers && dialect_.decimal_mark.value_or(judge->decimal_mark) != judge->decimal_mark) {
    SchemaColumn in_dialect = *judge;
    in_dialect.decimal_mark = *dialect_.decimal_mark;
    read = in_dialect.read(cell);
  } else if (holds_numbers || (judge != nullptr && !takes_gaps)) {
    read = judge->read(cell);
  }
  if (!read && plan_.roles[column] == Role::number && !is_number(cell)) read = NAN;
  if (!read) {
    return Fault{place(column, cell) + ", which is not one of the column's numbers",
                 takes_gaps && !is_number(cell)
                     ? ". To take such words as gaps, pass --numbers " + table_.key(column)
                     : ""};
  }
  if (std::isnan(*read) && !takes_gaps) {
    return Fault{
        place(column, cell) + (feature_of_.empty() ? ", and this model has no value for a gap"
                                                   : ", and sparse rows cannot have gaps"),
        ""};
  }
  value = *read;
  // In training the library must see an amount's sign, to know it again.
  if (!holds_numbers || !options_.expected) texts_.emplace_back(feature, cell);
  return std::nullopt;
}

std::string RowReader::place(std::size_t column, std::string_view cell) const {
  return concat(", column ", table_.shown(column),
                cell.empty() ? " is empty" : " holds " + cite(cell));
}

void RowReader::finish() {
  FilePlan& plan = sink_.summary.plan;
  dialect_.encoding = plan.dialect.encoding;
  plan.dialect = dialect_;
  sink_.outline.decimal_mark = dialect_.decimal_mark.value_or(0);
  if (totals_line_ == tags_.line) {
    refuse("its last line, ", tags_.line,
           ", starts like a row of totals, which is no sample; remove it");
  }
}

}  // namespace discern::cli
