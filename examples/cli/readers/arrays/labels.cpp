// An array as labels: a vector of numbers or of text, or a one-hot matrix.

#include <algorithm>
#include <array>

#include "readers/arrays/array.hpp"
#include "readers/cells.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

/// Finds the place of the one 1 in each row or column of a matrix, whose rest is all 0 or -1.
class OneHotFinder {
 public:
  explicit OneHotFinder(const Array& array) : array_(array) {}

  /// Returns false once the matrix cannot be one-hot.
  bool add(std::size_t row, std::size_t column, double value) {
    const std::vector<std::size_t>& shape = array_.layout.shape;
    if (possible_ && value == 1) ones_.push_back({row, column});
    possible_ = possible_ && (value == 1 || value == 0 || value == -1) &&
                ones_.size() <= std::max(shape[0], shape[1]);
    return possible_;
  }

  std::optional<LabelList> labels() {
    for (std::size_t axis = 0; possible_ && axis < 2; ++axis) {
      std::sort(ones_.begin(), ones_.end(), [&](auto a, auto b) { return a[axis] < b[axis]; });
      LabelList list;
      while (list.size() < ones_.size() && ones_[list.size()][axis] == list.size())
        list.add(std::to_string(ones_[list.size()][1 - axis] + (array_.from_matlab ? 1 : 0)));
      if (list.size() == ones_.size() && list.size() == array_.layout.shape[axis]) return list;
    }
    return std::nullopt;
  }

 private:
  const Array& array_;
  std::vector<std::array<std::size_t, 2>> ones_;
  bool possible_ = true;
};

std::optional<LabelList> one_hot_labels(const Array& array) {
  const ArrayLayout& layout = array.layout;
  if (layout.shape.size() != 2 || layout.type.is_text()) return std::nullopt;
  OneHotFinder finder(array);
  if (array.sparse) {
    array.sparse->for_each(
        [&](std::size_t row, std::size_t column, double value) { finder.add(row, column, value); });
    return finder.labels();
  }
  NumberStream numbers(layout, array.open());
  const std::size_t fastest = layout.shape[layout.fortran_order ? 0 : 1];
  for (std::size_t i = 0, count = layout.count(); i < count; ++i) {
    const std::size_t slow = i / fastest;
    const std::size_t fast = i % fastest;
    if (!(layout.fortran_order ? finder.add(fast, slow, numbers.next())
                               : finder.add(slow, fast, numbers.next())))
      break;
  }
  return finder.labels();
}

}  // namespace

std::optional<LabelList> labels_in(const Array& array) {
  array.check_readable();
  const ArrayLayout& layout = array.layout;
  const std::size_t count = layout.count();
  if (count == 0) return std::nullopt;
  if (array.long_axes().size() > 1) return one_hot_labels(array);
  check_rows(count);
  LabelList labels;
  if (array.sparse) {
    std::vector<double> values(count);
    array.sparse->for_each(
        [&](std::size_t row, std::size_t column, double value) { values[row + column] += value; });
    for (const double value : values) labels.add(number_text(value));
    return labels;
  }
  const std::string bytes = read_all(array);
  for (std::size_t i = 0; i < count; ++i)
    labels.add(std::string(trimmed(decode_text(layout.type, &bytes[i * layout.type.size]))));
  return labels;
}

LabelList labels_of(const Array& array) {
  std::optional<LabelList> labels = labels_in(array);
  if (!labels) refuse(array.shown(), " is neither a vector of labels nor one-hot");
  labels->origin = "variable " + cite(array.name);
  return std::move(*labels);
}

}  // namespace discern::cli
