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

class Writer {
 public:
  const std::string& bytes() const { return bytes_; }

  /// The oldest format whose readers understand, or else refuse, all that was written.
  std::uint32_t version() const { return version_; }

  /// Call this with a section that a reader of an older format would pass over, and so go wrong.
  void needs_version(std::uint32_t version) { version_ = greater(version_, version); }

  /// A section that holds whatever `fill()` writes.
  template <typename Fill>
  void section(std::string_view tag, const Fill& fill) {
    put_text(tag);
    put<std::uint64_t>(bytes_, 0);
    const std::size_t start = bytes_.size();
    fill();
    std::string length;
    put<std::uint64_t>(length, bytes_.size() - start);
    bytes_.replace(start - length.size(), length.size(), length);
  }

  void text(std::string_view tag, std::string_view value) {
    section(tag, [&] { bytes_ += value; });
  }

  void texts(std::string_view tag, const Texts& values) {
    section(tag, [&] {
      for (const std::string& value : values) put_text(value);
    });
  }

  /// `Stored` is double or a 64-bit integer.
  template <typename Stored, typename Values>
  void numbers(std::string_view tag, const Values& values) {
    section(tag, [&] {
      for (const auto value : values) put(bytes_, static_cast<Stored>(value));
    });
  }

  void real(std::string_view tag, double value) {
    section(tag, [&] { put(bytes_, value); });
  }

  template <typename Derived>
  void matrix(std::string_view tag, const Derived& values) {
    section(tag, [&] {
      put<std::uint32_t>(bytes_, sizeof(typename Derived::Scalar));
      put<std::int64_t>(bytes_, values.rows());
      put<std::int64_t>(bytes_, values.cols());
      for (Index j = 0; j < values.cols(); ++j) {
        for (Index i = 0; i < values.rows(); ++i) put(bytes_, values(i, j));
      }
    });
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

  std::string bytes_;
  std::uint32_t version_ = 1;
};

/// One section of a file. Readers ask for children by tag, so unknown ones are passed over.
class Section {
 public:
  static constexpr Index any = -1;  ///< For a size that the file decides.

  explicit Section(std::string_view bytes, int depth = 0) : bytes_(bytes), depth_(depth) {
    require_intact(depth < 32, "its sections are nested too deeply");
  }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (std::string_view rest = bytes_; !rest.empty();) {
      const std::string_view tag = take_sized(rest);
      visit(tag, Section(take_sized(rest), depth_ + 1));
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

  std::string_view bytes_;
  int depth_;
};

}  // namespace discern::detail
