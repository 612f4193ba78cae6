#pragma once

// Labels that are all integers are stored as integers, so any Label type that fits can open them.

#include <string>
#include <vector>

#include "discern/core/labels.hpp"
#include "discern/core/limits.hpp"
#include "discern/file/sections.hpp"

namespace discern::detail {

template <typename Label>
void write_labels(Writer& out, const std::vector<Label>& labels) {
  Texts texts;
  std::vector<std::int64_t> integers;
  for (const Label& label : labels) {
    texts.push_back(label_text(label));
    if (const auto value = label_from_text<std::int64_t>(texts.back())) integers.push_back(*value);
  }
  if (integers.size() == texts.size()) {
    out.numbers<std::int64_t>("integer_labels", integers);
  } else {
    out.texts("text_labels", texts);
  }
}

template <typename Label>
std::vector<Label> read_labels(const Section& file) {
  Texts texts;
  if (const auto integers = file.find("integer_labels")) {
    for (const auto value : integers->numbers<std::int64_t>()) texts.push_back(label_text(value));
  } else {
    texts = file["text_labels"].texts();
  }
  require_intact(count(texts) <= max_classes && sorted_classes(texts).size() == texts.size(),
                 "its labels repeat, or are too many");
  std::vector<Label> labels;
  for (const std::string& text : texts) {
    const std::optional<Label> label = label_from_text<Label>(text);
    if (!label) {
      reject_file(ModelFileError::Cause::other_labels, "the model has the label \"", text,
                  "\", which does not fit this Label type; load it with std::string labels");
    }
    labels.push_back(*label);
  }
  return labels;
}

}  // namespace discern::detail
