#pragma once

// The nested, tagged sections that a model file is made of. docs/model-file.md has the layout.

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "discern/core/affine_map.hpp"
#include "discern/file/bytes.hpp"

namespace discern::detail {

using Texts = std::vector<std::string>;

/// In a section's length: its content is elsewhere in the file, and only that place follows.
inline constexpr std::uint64_t reference_mark = std::uint64_t{1} << 63U;
inline constexpr std::size_t most_leaves = 1000;  // Later ones are not looked for again.

[[noreturn]] inline void reject_unknown(const char* what, std::string_view kind) {
  reject_file(ModelFileError::Cause::newer, "the file holds a ", what, " of the unknown kind ",
              kind, "; update discern");
}

class Writer {
 public:
  const std::string& bytes() const { return bytes_; }

  /// A section that holds whatever `fill()` writes.
  template <typename Fill>
  void section(std::string_view tag, const Fill& fill) {
    const std::size_t start = open(tag);
    fill();
    close(start);
  }

  void text(std::string_view tag, std::string_view value) {
    leaf(tag, [&] { bytes_ += value; });
  }

  void texts(std::string_view tag, const Texts& values) {
    section(tag, [&] {
      for (const std::string& value : values) put_text(value);
    });
  }

  /// `Stored` is double or a 64-bit integer.
  template <typename Stored, typename Values>
  void numbers(std::string_view tag, const Values& values) {
    leaf(tag, [&] {
      for (const auto value : values) put(bytes_, static_cast<Stored>(value));
    });
  }

  void real(std::string_view tag, double value) {
    section(tag, [&] { put(bytes_, value); });
  }

  template <typename Derived>
  void matrix(std::string_view tag, const Derived& values) {
    put_matrix(tag, View<typename Derived::Scalar>(values));
  }

  /// The lower triangle of a square matrix, as one column.
  template <typename Scalar>
  void triangle(std::string_view tag, const Matrix<Scalar>& square) {
    const Index n = square.rows();
    Vector<Scalar> packed(n * (n + 1) / 2);
    for (Index j = 0, at = 0; j < n; at += n - j++)
      packed.segment(at, n - j) = square.col(j).tail(n - j);
    matrix(tag, packed);
  }

  template <typename Scalar>
  void affine(std::string_view tag, const AffineMap<Scalar>& map) {
    section(tag, [&] {
      matrix("weights", map.weights);
      matrix("intercept", map.intercept);
    });
  }

 private:
  void put_text(std::string_view value) {
    put<std::uint64_t>(bytes_, value.size());
    bytes_ += value;
  }

  template <typename Scalar>
  void put_matrix(std::string_view tag, const View<Scalar>& values) {
    leaf(tag, [&] {
      put<std::uint32_t>(bytes_, sizeof(Scalar));
      put<std::int64_t>(bytes_, values.rows());
      put<std::int64_t>(bytes_, values.cols());
      for (Index j = 0; j < values.cols(); ++j) {
        for (Index i = 0; i < values.rows(); ++i) put(bytes_, values(i, j));
      }
    });
  }

  /// Returns where the section's content starts.
  std::size_t open(std::string_view tag) {
    put_text(tag);
    put<std::uint64_t>(bytes_, 0);
    return bytes_.size();
  }

  void close(std::size_t start) { set_length(start, bytes_.size() - start); }

  void set_length(std::size_t start, std::uint64_t length) {
    std::string little;
    put(little, length);
    bytes_.replace(start - little.size(), little.size(), little);
  }

  /// A section of plain data. The stages repeat what the methods learned, so large data that is
  /// already in the file becomes a reference to it.
  template <typename Fill>
  void leaf(std::string_view tag, const Fill& fill) {
    const std::size_t start = open(tag);
    fill();
    close_or_refer(start);
  }

  void close_or_refer(std::size_t start) {
    const std::size_t size = bytes_.size() - start;
    if (size < 128) return close(start);
    for (const auto& [earlier, earlier_size] : leaves_) {
      if (earlier_size != size || bytes_.compare(earlier, size, bytes_, start, size) != 0) continue;
      bytes_.resize(start);
      set_length(start, size | reference_mark);
      return put<std::uint64_t>(bytes_, earlier);
    }
    if (leaves_.size() < most_leaves) leaves_.emplace_back(start, size);
    close(start);
  }

  std::string bytes_;
  std::vector<std::pair<std::size_t, std::size_t>> leaves_;  // The start and size of each.
};

/// One section of a file. Readers ask for children by tag, so unknown ones are passed over.
class Section {
 public:
  static constexpr Index any = -1;  ///< For a size that the file decides.

  /// A whole file's sections.
  explicit Section(std::string_view body) : bytes_(body), body_(body) {}

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (std::string_view rest = bytes_; !rest.empty();) {
      const std::string_view tag = take_sized(rest);
      visit(tag, take_child(rest));
    }
  }

  std::optional<Section> find(std::string_view tag) const {
    std::optional<Section> found;
    for_each([&](std::string_view name, const Section& child) {
      if (name == tag) found = child;
    });
    return found;
  }

  Section operator[](std::string_view tag) const {
    const std::optional<Section> child = find(tag);
    require_intact(child.has_value(), "the section ", tag, " is missing");
    return *child;
  }

  std::string text() const { return std::string(bytes_); }

  Texts texts() const {
    Texts values;
    for (std::string_view rest = bytes_; !rest.empty();) values.emplace_back(take_sized(rest));
    return values;
  }

  template <typename Stored>
  std::vector<Stored> numbers() const {
    std::vector<Stored> values;
    for (std::string_view rest = bytes_; !rest.empty();) values.push_back(take<Stored>(rest));
    return values;
  }

  double real() const {
    std::string_view rest = bytes_;
    const auto value = take<double>(rest);
    require_intact(std::isfinite(value), "a number is not finite");
    return value;
  }

  /// A whole number from 1 to `most`.
  Index size(Index most) const {
    const double value = real();
    require_intact(value >= 1 && value <= as_double(most), "a size is out of range");
    return static_cast<Index>(value);
  }

  /// `size` numbers from 0 to below `bound`.
  Indices indices(Index size, Index bound) const {
    const auto values = numbers<std::int64_t>();
    require_intact(size == any || count(values) == size, "a list has the wrong length");
    for (const auto value : values)
      require_intact(value >= 0 && value < bound, "a class or a column is unknown");
    return {values.begin(), values.end()};
  }

  template <typename Scalar>
  Matrix<Scalar> matrix(Index rows, Index cols) const {
    std::string_view rest = bytes_;
    const auto width = take<std::uint32_t>(rest);
    const auto stored_rows = take<std::int64_t>(rest);
    const auto stored_cols = take<std::int64_t>(rest);
    require_intact((width == 4 || width == 8) && stored_rows > 0 && stored_cols > 0 &&
                       size_product(width, stored_rows, stored_cols) == as_double(rest.size()),
                   "a matrix does not fill its section");
    require_intact((rows == any || rows == stored_rows) && (cols == any || cols == stored_cols),
                   "the sizes of its matrices disagree");
    Matrix<Scalar> values(stored_rows, stored_cols);
    for (Index i = 0; i < values.size(); ++i) {
      const double value = width == 4 ? take<float>(rest) : take<double>(rest);
      if (!(std::abs(value) <= (std::numeric_limits<Scalar>::max)())) {
        require_intact(std::isfinite(value), "a number is not finite");
        reject("the model holds ", value, ", which does not fit a float; load it as double");
      }
      values(i) = static_cast<Scalar>(value);
    }
    return values;
  }

  template <typename Scalar>
  Matrix<Scalar> triangle(Index n) const {
    const Vector<Scalar> packed = matrix<Scalar>(n * (n + 1) / 2, 1);
    Matrix<Scalar> square = Matrix<Scalar>::Zero(n, n);
    for (Index j = 0, at = 0; j < n; at += n - j++)
      square.col(j).tail(n - j) = packed.segment(at, n - j);
    return square;
  }

  template <typename Scalar>
  AffineMap<Scalar> affine(Index outputs, Index inputs) const {
    AffineMap<Scalar> map;
    map.weights = (*this)["weights"].matrix<Scalar>(outputs, inputs);
    map.intercept = (*this)["intercept"].matrix<Scalar>(map.weights.rows(), 1);
    return map;
  }

 private:
  static std::string_view take_sized(std::string_view& bytes) {
    const auto size = take<std::uint64_t>(bytes);
    return take_bytes(bytes, size);
  }

  Section take_child(std::string_view& rest) const {
    require_intact(depth_ < 32, "its sections are nested too deeply");
    Section child = *this;
    ++child.depth_;
    const auto size = take<std::uint64_t>(rest);
    if ((size & reference_mark) == 0) {
      child.bytes_ = take_bytes(rest, size);
      return child;
    }
    take_bytes(child.body_, take<std::uint64_t>(rest));
    child.bytes_ = take_bytes(child.body_, size ^ reference_mark);
    child.depth_ = 32;  // It is plain data, with no sections of its own.
    return child;
  }

  std::string_view bytes_;
  std::string_view body_;
  int depth_ = 0;
};

}  // namespace discern::detail
