// Lines of the form "label index:value index:value ... # comment".

#include <algorithm>
#include <charconv>
#include <cmath>

#include "readers/cells.hpp"
#include "readers/formats.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

/// Removes the first word from `rest`, and returns it. A comment has no words.
std::string_view take_word(std::string_view& rest) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto* const begin = std::find_if_not(rest.begin(), rest.end(), is_blank);
  const auto* const end = std::find_if(begin, rest.end(), is_blank);
  const std::string_view word = rest.substr(begin - rest.begin(), end - begin);
  rest.remove_prefix(word.substr(0, 1) == "#" ? rest.size() : end - rest.begin());
  return word.substr(0, 1) == "#" ? "" : word;
}

bool is_entry(std::string_view word) {
  const std::size_t colon = word.find_first_not_of("0123456789");
  return colon > 0 && colon != std::string_view::npos && word[colon] == ':';
}

template <class Is>
bool opening_has_word(const TextFile& file, const Is& is) {
  for (std::string_view rest : file.opening()) {
    for (std::string_view word; !(word = take_word(rest)).empty();) {
      if (is(word)) return true;
    }
  }
  return false;
}

class LibsvmReader {
 public:
  LibsvmReader(const TextFile& file, const ReadOptions& options, RowSink& sink)
      : options_(options), sink_(sink) {
    const bool has_zero =
        opening_has_word(file, [](std::string_view word) { return word.substr(0, 2) == "0:"; });
    first_index_ = options.zero_based || has_zero ? 0 : 1;
    if (options.expected && options.expected->first_index)
      first_index_ = *options.expected->first_index;
    sink.summary.plan.first_index = first_index_;
    if (options.labels_inside()) sink.remarks.emplace_back("labels from the start of each line");
    if (first_index_ == 0) sink.remarks.emplace_back("indices from 0");
  }

  bool read(std::string_view rest, std::size_t line) {
    std::string_view word = take_word(rest);
    if (word.empty()) return false;
    const std::string_view label = is_entry(word) ? "" : word;
    if (label.empty() && options_.labels_inside()) refuse("line ", line, " has no label");
    if (label.find(',') != std::string_view::npos)
      refuse("line ", line, " has the labels ", cite(label), "; a sample has one class");

    row_.clear();
    bool whole = true;
    for (word = label.empty() ? word : take_word(rest); !word.empty(); word = take_word(rest)) {
      if (word.substr(0, 4) != "qid:") whole = read_entry(word, line) && whole;
    }
    std::sort(row_.begin(), row_.end());
    const auto twice = std::adjacent_find(row_.begin(), row_.end(),
                                          [](auto a, auto b) { return a.first == b.first; });
    if (twice != row_.end())
      refuse("line ", line, " has the index ", twice->first + first_index_, " twice");
    const std::size_t width = options_.expected ? options_.expected->width
                              : row_.empty()    ? 0
                                                : row_.back().first + 1;
    whole ? sink_.add_sparse(row_, width, plain_number_label(label)) : sink_.drop_row();
    return true;
  }

 private:
  bool read_entry(std::string_view word, std::size_t line) {
    if (!is_entry(word)) refuse("line ", line, " has ", cite(word), " where index:value belongs");
    const std::size_t colon = word.find(':');
    std::size_t index = most_features + 1;  // Stays so if the text is too long for it.
    std::from_chars(word.data(), word.data() + colon, index);
    if (index >= most_features + first_index_) {
      refuse("line ", line, " has the index ", cite(word.substr(0, colon)), "; the limit is ",
             most_features, " features");
    }
    if (index < first_index_) {
      refuse("line ", line, " has the index 0",
             options_.expected && options_.expected->first_index
                 ? ", but the training file's start at 1"
                 : "; pass --zero-based");
    }
    const std::optional<double> value = parse_number(word.substr(colon + 1));
    if (!value || std::abs(*value) > sink_.largest()) {
      if (options_.drops_rows()) return false;
      refuse(
          "line ", line, " has ", cite(word),
          ", whose value is not a number that fits; pass --drop-incomplete to leave out such rows");
    }
    const std::size_t column = index - first_index_;
    if (!options_.expected || column < options_.expected->width) {
      row_.emplace_back(column, *value);
    } else if (!options_.expected->first_index) {
      refuse("line ", line, " has the index ", index, " but the model takes ",
             options_.expected->width, " features");
    } else if (!std::exchange(has_extra_, true)) {
      sink_.remarks.emplace_back("left out features that the training file never had");
    }
    return true;
  }

  const ReadOptions& options_;
  RowSink& sink_;
  std::size_t first_index_;
  bool has_extra_ = false;
  RowSink::SparseRow row_;
};

}  // namespace

bool is_libsvm(const TextFile& file) {
  std::ptrdiff_t lead = 0;
  for (std::string_view rest : file.opening()) {
    const std::string_view first = take_word(rest);
    std::string_view word = take_word(rest);
    if (word.substr(0, 4) == "qid:") word = take_word(rest);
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
  file.for_each_line(
      [&](std::string_view line, std::size_t number) { return reader.read(line, number); });
}

}  // namespace discern::cli
