#include "commands/data.hpp"

#include <algorithm>
#include <discern/table/learn_schema.hpp>
#include <numeric>
#include <set>

#include "readers/cells.hpp"
#include "terminal.hpp"

namespace discern::cli {

Table rows_of(const Table& table, Index first, Index count) {
  Indices rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return table.take(rows);
}

void tell(const FileSummary& summary) {
  note(summary.description);
  for (const std::string& line : summary.warnings) warn(line);
}

template <class Scalar>
Dataset<Scalar> read_and_tell(const std::string& file, const ReadOptions& options) {
  Dataset<Scalar> data = read_dataset<Scalar>(file, options);
  tell(data.summary);
  Samples<Scalar>& samples = data.samples;
  if (is_better_dense(static_cast<Index>(samples.rows), static_cast<Index>(samples.width),
                      static_cast<Index>(samples.values.size())))
    samples.make_dense();
  return data;
}

std::string with_flags(std::string text) {
  // A message about a column starts with its name, or with "column" and its name.
  const std::size_t start = starts_with(text, "column ") ? 7 : 0;
  const std::size_t close = text[start] == '"' ? text.find("\" ", start + 1) : start;
  const std::string column = text.substr(start, text.find(' ', close) - start);
  const std::string orders = concat("--dates ", column, ":dmy, :mdy or :ymd");
  if (text.find(", but it must hold dates") != std::string::npos)
    return concat(text, "; if they are in another order, pass ", orders);
  const std::pair<const char*, std::string> advice[] = {
      {"give it the role of numbers", "pass --numbers " + column},
      {"give it the role of times", "pass --dates " + column},
      {"or that of a category", "or --categories " + column + " if it holds codes"},
      {"give the order of its dates: dmy, mdy or ymd", "pass " + orders},
      {"give the decimal mark", "pass --decimal point or --decimal comma"},
      {"fit in memory, or leave that column out of the stream",
       "leave out --stream, or pass --drop-columns " + column},
      {"put a random projection in front of it", "pass --project 1000"},
      {"y has only one class", "the labels have only one class"}};
  for (const auto& [wish, flag] : advice) {
    if (const std::size_t at = text.rfind(wish); at != std::string::npos)
      text.replace(at, std::string_view(wish).size(), flag);
  }
  return text;
}

void rethrow_for_file(const InvalidInput& error, const std::string& file,
                      const FileSummary& summary, const std::vector<std::size_t>& dropped_rows) {
  std::string text = with_flags(error.what());
  if (!starts_with(text, "column ") && !starts_with(text, "the table ")) refuse(text);
  if (const std::size_t at = text.rfind(" at row "); at != std::string::npos) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at + 8), text.size());
    std::size_t row = parse_count(text.substr(at + 8, end - at - 8)).value_or(0);
    for (const std::size_t dropped : dropped_rows) row += dropped <= row ? 1 : 0;
    auto jump = summary.lines.upper_bound(row);
    const bool is_known = jump != summary.lines.begin();
    if (is_known) --jump;
    text.replace(at, end - at,
                 is_known ? concat(" on line ", jump->second + row - jump->first) : "");
  }
  throw DataError(file, text);
}

template <class Scalar>
void learn_columns(const std::string& file, Dataset<Scalar>& data) {
  if (!data.samples.is_table()) return;
  try {
    data.summary.plan.adopt(learn_schema(data.samples.table, data.samples.classes));
  } catch (const InvalidInput& error) {
    rethrow_for_file(error, file, data.summary, data.samples.dropped_rows);
  }
}

template <class Scalar>
void tell_of_cells(const std::string& file, const Dataset<Scalar>& data, const Schema& schema) {
  if (!data.samples.is_table()) return;
  std::vector<ColumnNote> notes;
  try {
    notes = schema.inspect(data.samples.table);
  } catch (const InvalidInput& error) {
    rethrow_for_file(error, file, data.summary, data.samples.dropped_rows);
  }
  constexpr std::size_t most = 8;
  std::stable_partition(notes.begin(), notes.end(),
                        [](const ColumnNote& one) { return one.is_unusual; });
  for (std::size_t k = 0; k < std::min(notes.size(), most); ++k)
    (notes[k].is_unusual ? warn : note)(notes[k].text());
  if (notes.size() > most)
    note(concat(notes.size() - most, " more columns have gaps or new levels"));
}

template Dataset<float> read_and_tell(const std::string&, const ReadOptions&);
template Dataset<double> read_and_tell(const std::string&, const ReadOptions&);
template void learn_columns(const std::string&, Dataset<float>&);
template void learn_columns(const std::string&, Dataset<double>&);
template void tell_of_cells(const std::string&, const Dataset<float>&, const Schema&);
template void tell_of_cells(const std::string&, const Dataset<double>&, const Schema&);

FilePlan plan_of(const AnyClassifier<double>& model) {
  return plan_from(model.metadata(), static_cast<std::size_t>(model.feature_count()),
                   model.schema());
}

Dataset<double> read_for(const AnyClassifier<double>& model, const Arguments& arguments,
                         bool needs_labels) {
  ReadOptions options = arguments.reading;
  options.part = Part::test;
  options.needs_labels = needs_labels;
  options.expected = plan_of(model);
  options.known_labels = model.classes();
  Dataset<double> data = read_and_tell<double>(arguments.data, options);
  if (model.schema() != nullptr) tell_of_cells(arguments.data, data, *model.schema());
  return data;
}

Indices places_of_rows(const Samples<double>& samples) {
  Indices places(samples.rows + samples.dropped_rows.size());
  for (const std::size_t row : samples.dropped_rows) places[row] = -1;
  Index next = 0;
  for (Index& place : places) place = place < 0 ? place : next++;
  return places;
}

std::vector<bool> are_known(const std::vector<std::string>& labels,
                            const std::vector<std::string>& classes) {
  const std::set<std::string> known(classes.begin(), classes.end());
  std::vector<bool> found;
  found.reserve(labels.size());
  for (const std::string& label : labels) found.push_back(known.count(label) > 0);
  return found;
}

void check_test_labels(const std::string& file, const std::vector<std::string>& labels,
                       const std::vector<std::string>& classes) {
  const std::vector<bool> known = are_known(labels, classes);
  const auto others = static_cast<std::size_t>(std::count(known.begin(), known.end(), false));
  if (others == 0) return;
  const std::string example =
      cite(labels[std::find(known.begin(), known.end(), false) - known.begin()]);
  if (others == labels.size()) {
    refuse(file, ": none of its labels, such as ", example, ", is one of the model's, such as ",
           cite(classes[0]));
  }
  note(concat(others, " rows count as wrong, because the model lacks their labels, such as ",
              example));
}

}  // namespace discern::cli
