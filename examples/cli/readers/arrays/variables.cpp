// Tells which of a file's arrays are the features and the labels: by shape, and then by name.

#include <algorithm>
#include <set>

#include "readers/arrays/array.hpp"
#include "readers/cells.hpp"
#include "readers/table/layout.hpp"

namespace discern::cli {
namespace {

struct Choice {
  const Array* features;
  const Array* labels;  // May be null if none are needed.
};

using Choices = std::vector<Choice>;

bool is_usual_stem(const std::string& stem) {
  const std::set<std::string> usual = {"x",        "y",     "fea",    "gnd",    "featuremat",
                                       "labelmat", "dat",   "data",   "feats",  "features",
                                       "ls",       "label", "labels", "target", "images"};
  return usual.count(stem) > 0;
}

/// A name as the part that it tells of, and the rest: X_train, trls and Xte have x, ls and x.
std::pair<std::optional<Part>, std::string> split_name(const Array& array) {
  const std::string name = loose_name(array.name);
  for (const std::string_view word : {"training", "train", "testing", "test"}) {
    const std::size_t at = name.find(word);
    if (at != std::string::npos)
      return {word[1] == 'r' ? Part::training : Part::test,
              std::string(name).erase(at, word.size())};
  }
  for (const std::string_view mark : {"tr", "trn", "tt", "te", "ts", "tst"}) {
    for (const std::size_t at : {name.find(mark), name.rfind(mark)}) {
      if (at == std::string::npos || (at != 0 && at + mark.size() != name.size())) continue;
      const std::string stem = std::string(name).erase(at, mark.size());
      if (is_usual_stem(stem)) return {mark[1] == 'r' ? Part::training : Part::test, stem};
    }
  }
  return {std::nullopt, name};
}

std::optional<Part> part_of(const Array& array) {
  return split_name(array).first;
}

bool has_usual_name(const Array& array) {
  return is_usual_stem(split_name(array).second);
}

bool is_named_like_ids(const Array& array) {
  const std::string stem = split_name(array).second;
  const bool is_plural = !stem.empty() && array.name.back() == 's';
  return stem == "idx" || stem == "indices" || stem == "groups" || is_id_name(stem) ||
         is_id_name(array.name.substr(0, array.name.size() - (is_plural ? 1 : 0)));
}

bool has_end(const Array& array, std::size_t length) {
  const std::vector<std::size_t>& shape = array.layout.shape;
  return !shape.empty() && (shape.front() == length || shape.back() == length);
}

template <class Is>
bool narrow(Choices& choices, const Is& is) {
  Choices kept;
  std::copy_if(choices.begin(), choices.end(), std::back_inserter(kept), is);
  if (!kept.empty()) choices = kept;
  return !kept.empty();
}

class VariableChooser {
 public:
  VariableChooser(const std::vector<Array>& arrays, const ReadOptions& options)
      : arrays_(arrays), options_(options) {}

  const Array& named(const std::string& name) const {
    const Array* const found = find(name);
    if (found == nullptr) refuse_choice("it has no array " + cite(name));
    return *found;
  }

  Choice choose(FileSummary& summary) const {
    const std::vector<std::string> names = names_to_take();
    if (names.size() > 2) refuse(flag(), " takes two names at most: FEATURES,LABELS");
    if (names.size() == 2) return {&named(names[0]), &named(names[1])};
    if (names.size() == 1 && !options_.labels_inside()) return {&named(names[0]), nullptr};
    if (arrays_.size() == 1 && options_.labels_inside()) {
      arrays_[0].check_readable();
      refuse_lone_array(options_);
    }
    Choices choices = choices_by_shape();
    if (!names.empty()) {
      const Array* const features = &named(names[0]);
      if (!narrow(choices, [&](const Choice& c) { return c.features == features; }))
        choices.clear();
    }
    if (choices.empty()) {
      refuse_choice(concat("no array fits as ",
                           options_.expected
                               ? concat("the model's ", options_.expected->width, " features")
                               : "features",
                           options_.labels_inside() ? " with labels of the same length" : ""));
    }
    const auto is_of = [](Part part) {
      return [part](const Choice& c) { return part_of(*c.features) == part; };
    };
    if (std::any_of(choices.begin(), choices.end(), is_of(Part::training)) &&
        std::any_of(choices.begin(), choices.end(), is_of(Part::test))) {
      summary.has_both_parts = true;
      narrow(choices, is_of(options_.part));
    }
    narrow(choices, [](const Choice& c) { return has_usual_name(*c.features); });
    narrow(choices,
           [](const Choice& c) { return c.labels != nullptr && has_usual_name(*c.labels); });
    if (choices.size() > 1) refuse_choice("several arrays could be the features or the labels");
    return choices[0];
  }

 private:
  const char* flag() const {
    return options_.follows_training ? "--test-variables" : "--variables";
  }

  const Array* find(const std::string& name) const {
    const Array* found = nullptr;
    for (const Array& array : arrays_) {
      if (array.name == name) return &array;
      if (lower_case(array.name) == lower_case(name)) found = &array;
    }
    return found;
  }

  /// The names of the training arrays hold for a test file only if it has no test arrays.
  std::vector<std::string> names_to_take() const {
    if (options_.part == Part::test && !options_.test_variables.empty())
      return options_.test_variables;
    if (!options_.follows_training || options_.variables.empty()) return options_.variables;
    const Array* const features = find(options_.variables[0]);
    const bool has_test_arrays =
        std::any_of(arrays_.begin(), arrays_.end(),
                    [](const Array& array) { return part_of(array) == Part::test; });
    if (features == nullptr || (has_test_arrays && part_of(*features) == Part::training)) return {};
    return options_.variables;
  }

  [[noreturn]] void refuse_choice(const std::string& cause) const {
    std::vector<std::string> shown;
    std::string fault;
    for (const Array& array : arrays_) {
      shown.push_back(array.shown());
      if (!array.fault.empty() && fault.empty())
        fault = concat(". ", array.shown(), " cannot be read: ", array.fault);
    }
    refuse(cause, "; it holds ", short_list(shown, 20), ". Choose with ", flag(),
           " FEATURES,LABELS", fault);
  }

  /// The number of labels that the array could give, or 0.
  std::size_t label_count(const Array& array) const {
    const std::vector<std::size_t> axes = array.long_axes();
    if (axes.size() != 2 || !array.fault.empty()) return axes.size() == 1 ? axes[0] : 0;
    // Only its values tell a one-hot matrix, so this reads those that could have a partner.
    const auto is_partner = [&](const Array& other) {
      return &other != &array && other.long_axes().size() > 1 &&
             has_end(other, std::max(axes[0], axes[1]));
    };
    if (std::none_of(arrays_.begin(), arrays_.end(), is_partner)) return 0;
    const std::optional<LabelList> labels = labels_in(array);
    return labels ? labels->size() : 0;
  }

  /// An array that cannot be read takes part, so that another is not chosen for want of it.
  Choices choices_by_shape() const {
    std::vector<std::size_t> counts;
    std::vector<std::optional<Part>> parts;
    std::vector<bool> may_label;
    for (const Array& array : arrays_) {
      counts.push_back(label_count(array));
      parts.push_back(part_of(array));
      may_label.push_back(!is_named_like_ids(array) &&
                          (options_.groups.empty() || array.name != options_.groups));
    }
    const bool any_matrix = std::any_of(arrays_.begin(), arrays_.end(),
                                        [](const Array& a) { return a.long_axes().size() > 1; });
    const std::size_t width = options_.expected ? options_.expected->width : 0;
    Choices choices;
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      const Array& X = arrays_[i];
      const std::size_t count = X.layout.count();
      if (X.layout.type.is_text() || count < 2 || (any_matrix && counts[i] > 0)) continue;
      if (width > 0 && !has_end(X, count / width) && count != width) continue;
      if (!options_.labels_inside()) choices.push_back({&X, nullptr});
      for (std::size_t j = 0; options_.labels_inside() && j < arrays_.size(); ++j) {
        const Array& y = arrays_[j];
        const bool has_unknown_shape = !y.fault.empty() && y.layout.shape.empty();
        const bool fits = has_unknown_shape || (counts[j] > 0 && has_end(X, counts[j]));
        if (j != i && fits && may_label[j] && parts[i] == parts[j]) choices.push_back({&X, &y});
      }
    }
    return choices;
  }

  const std::vector<Array>& arrays_;
  const ReadOptions& options_;
};

}  // namespace

void read_variables(const std::vector<Array>& arrays, const ReadOptions& options, RowSink& sink) {
  const VariableChooser chooser(arrays, options);
  const Choice choice = chooser.choose(sink.summary);
  if (options.labels_inside()) {
    const LabelList& labels = sink.outside_labels.emplace(labels_of(*choice.labels));
    if (options.variables.size() < 2 && !options.expected && !has_usual_name(*choice.labels) &&
        labels.size() >= 20 && labels.distinct() == labels.size()) {
      refuse("the labels would come from ", choice.labels->shown(),
             ", but it has a value for each sample, like an id; choose with --variables "
             "FEATURES,LABELS");
    }
  } else if (options.needs_labels && choice.labels != nullptr) {
    sink.summary.warnings.push_back(concat("the labels come from ", options.labels_flag,
                                           ", and not from ", choice.labels->shown()));
  }
  if (!options.groups.empty() && !sink.outside_groups)
    sink.outside_groups = labels_of(chooser.named(options.groups));
  sink.summary.features_variable = choice.features->name;
  sink.remarks.push_back(choice.features->sparse && arrays.size() == 1
                             ? "a sparse matrix"
                             : "features from " + cite(choice.features->name));
  read_features(*choice.features, options, sink);
}

}  // namespace discern::cli
