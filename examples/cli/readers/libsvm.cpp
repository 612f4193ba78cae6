// Lines of the form "label index:value index:value ... # comment".

#include <algorithm>
#include <cmath>

#include "readers/cells.hpp"
#include "readers/formats.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

bool is_entry(std::string_view word) {
  const auto is_in_index = [](char c) { return c >= '0' && c <= '9'; };
  const auto colon = std::find_if_not(word.begin(), word.end(), is_in_index);
  return colon != word.begin() && colon != word.end() && *colon == ':';
}

/// Removes the first word from `rest`, and returns it. A comment has no words. It may follow an
/// entry with no space, but a label such as C# is whole.
std::string_view take_word(std::string_view& rest) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const auto begin = std::find_if_not(rest.begin(), rest.end(), is_space);
  const auto end = std::find_if(begin, rest.end(), is_space);
  const std::string_view word = rest.substr(begin - rest.begin(), end - begin);
  const std::size_t hash = word.find('#');
  const bool has_comment = hash == 0 || (hash != std::string_view::npos && is_entry(word));
  rest.remove_prefix(has_comment ? rest.size() : end - rest.begin());
  return has_comment ? word.substr(0, hash) : word;
}

/// Some programs begin a file with its numbers of rows and features, and perhaps of classes.
/// Returns the rows, if this is such a line.
std::optional<std::size_t> rows_in_sizes_line(std::string_view rest) {
  const std::optional<std::size_t> rows = parse_count(take_word(rest));
  const bool has_features = parse_count(take_word(rest)).has_value();
  const std::string_view classes = take_word(rest);
  const bool ends = classes.empty() || (parse_count(classes) && take_word(rest).empty());
  return has_features && ends ? rows : std::nullopt;
}

/// The first index, if a flag gives it or the opening shows it.
std::optional<std::size_t> evident_first_index(const TextFile& file, const ReadOptions& options) {
  if (options.zero_based || options.one_based) return options.zero_based ? 0 : 1;
  for (std::string_view rest : file.opening()) {
    // scikit-learn writes one of these when it is given a comment.
    if (rest == "# Column indices are zero-based") return 0;
    if (rest == "# Column indices are one-based") return 1;
    for (std::string_view word; !(word = take_word(rest)).empty();) {
      if (starts_with(word, "0:")) return 0;
    }
  }
  return std::nullopt;
}

class LibsvmReader {
 public:
  LibsvmReader(const TextFile& file, const ReadOptions& options, RowSink& sink)
      : options_(options), sink_(sink) {
    const std::optional<std::size_t> evident = evident_first_index(file, options);
    const std::optional<std::size_t> trained =
        options.expected ? options.expected->first_index : std::nullopt;
    first_index_ = evident.value_or(trained.value_or(1));
    is_assumed_ = !evident && !trained;
    awaits_zero_ = !evident && trained == 0U;
    if (evident == 0U && trained == 1U &&
        (options.expected->first_index_is_assumed || !options.zero_based)) {
      refuse(
          "its indices start at 0, but the training file's were taken to start at 1. Train with "
          "--zero-based or --one-based, whichever is true of that file; after --one-based, "
          "pass --zero-based for this one");
    }
    sink.summary.plan.first_index = first_index_;
    sink.summary.plan.first_index_is_assumed = is_assumed_;
    if (options.labels_inside()) sink.remarks.emplace_back("labels from the start of each line");
    if (first_index_ == 0) sink.remarks.emplace_back("indices from 0");
  }

  /// Returns whether the line held anything.
  bool read(std::string_view rest, std::size_t line) {
    if (rows_ == 0 && !promised_rows_ && (promised_rows_ = rows_in_sizes_line(rest))) return true;
    std::string_view word = take_word(rest);
    if (word.empty()) return false;
    ++rows_;
    const std::string_view label = is_entry(word) ? "" : word;
    bool whole = read_label(label, line);
    row_.clear();
    for (word = label.empty() ? word : take_word(rest); !word.empty(); word = take_word(rest)) {
      if (!starts_with(word, "qid:")) whole = read_entry(word, line) && whole;
    }
    if (!std::is_sorted(row_.begin(), row_.end())) std::sort(row_.begin(), row_.end());
    const auto twice = std::adjacent_find(row_.begin(), row_.end(),
                                          [](auto a, auto b) { return a.first == b.first; });
    if (twice != row_.end())
      refuse("line ", line, " has the index ", twice->first + first_index_, " twice");
    if (!row_.empty()) width_ = std::max<std::size_t>(width_, row_.back().first + 1);
    whole ? sink_.add_sparse(row_, options_.expected ? options_.expected->width : width_, tags_)
          : sink_.drop_row(tags_);
    return true;
  }

  void finish() const {
    if (promised_rows_ && promised_rows_ != rows_)
      refuse("its first line promises ", *promised_rows_, " rows, but it has ", rows_);
    if (awaits_zero_ && has_extra_) {
      refuse("it lacks the index 0 and passes the model's last, so it may count from 1, where the ",
             "training file counted from 0; pass --one-based or --zero-based");
    }
    // Only an index at one end of the model's range tells where the count starts.
    if (options_.expected && is_assumed_ && width_ > 0 && width_ < options_.expected->width) {
      refuse("it has neither the index 0 nor ", options_.expected->width,
             ", so its first feature may be 0 or 1; pass --zero-based, as scikit-learn writes, or "
             "--one-based");
    }
  }

 private:
  bool read_label(std::string_view label, std::size_t line) {
    if (label.find(',') != std::string_view::npos)
      refuse("line ", line, " has the labels ", cite(label), "; a sample has one class");
    if (!options_.labels_inside()) return true;
    const bool missing = is_missing_label(label, false, options_);
    if (missing && !options_.drops_rows()) {
      refuse("line ", line, " has no label", label.empty() ? "" : ", but " + cite(label),
             "; pass --drop-incomplete to leave out such rows", not_missing_advice(label));
    }
    tags_.label = missing ? "" : plain_number_label(label);
    return !missing;
  }

  bool read_entry(std::string_view word, std::size_t line) {
    if (!is_entry(word)) refuse("line ", line, " has ", cite(word), " where index:value belongs");
    const std::size_t colon = word.find(':');
    const std::optional<std::size_t> index = parse_count(word.substr(0, colon));
    if (!index || *index >= most_sparse_features + first_index_) {
      refuse("line ", line, " has the index ", cite(word.substr(0, colon)), "; the limit is ",
             most_sparse_features, " features");
    }
    if (*index < first_index_) {
      refuse("line ", line, " has the index 0",
             is_assumed_ ? "; pass --zero-based" : ", but indices are taken to start at 1");
    }
    const std::optional<double> value = parse_number(word.substr(colon + 1));
    if (!value || std::abs(*value) > sink_.largest()) {
      if (options_.drops_rows()) return false;
      refuse(
          "line ", line, " has ", cite(word),
          ", whose value is not a number that fits; pass --drop-incomplete to leave out such rows");
    }
    const std::size_t column = *index - first_index_;
    awaits_zero_ = awaits_zero_ && column > 0;
    if (!options_.expected || column < options_.expected->width) {
      row_.emplace_back(column, *value);
    } else if (!options_.expected->first_index) {
      refuse("line ", line, " has the index ", *index, " but the model takes ",
             options_.expected->width, " features");
    } else if (!std::exchange(has_extra_, true)) {
      sink_.remarks.emplace_back("left out features that the training file never had");
    }
    return true;
  }

  const ReadOptions& options_;
  RowSink& sink_;
  std::size_t first_index_;
  bool is_assumed_;
  bool awaits_zero_;  // Only the training file says that indices start at 0.
  bool has_extra_ = false;
  std::optional<std::size_t> promised_rows_;
  std::size_t rows_ = 0;
  std::size_t width_ = 0;  // Of the rows so far.
  SparseRow row_;
  RowTags tags_;
};

}  // namespace

bool is_libsvm(const TextFile& file) {
  std::ptrdiff_t lead = 0;
  for (std::string_view rest : file.opening()) {
    if (rest.data() == file.opening()[0].data() && rows_in_sizes_line(rest)) continue;
    const std::string_view first = take_word(rest);
    std::string_view word = take_word(rest);
    if (starts_with(word, "qid:")) word = take_word(rest);
    if (word.empty() && is_entry(first)) word = first;
    // A table may hold a time of day, but it has separators too.
    const bool separated = word.find_first_of(",;|") != std::string_view::npos;
    if (!word.empty())
      lead +=
          is_entry(word) && !separated && std::count(word.begin(), word.end(), ':') == 1 ? 1 : -1;
  }
  return lead > 0;
}

void read_libsvm(TextFile& file, const ReadOptions& options, RowSink& sink) {
  LibsvmReader reader(file, options, sink);
  for (std::string_view line; file.next_line(line);) {
    if (reader.read(line, file.line_number())) file.found_data(line.substr(0, line.find(' ')));
  }
  reader.finish();
}

}  // namespace discern::cli
