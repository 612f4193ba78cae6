// An array as samples, dense or sparse.

#include <algorithm>
#include <cmath>

#include "readers/arrays/array.hpp"
#include "readers/limits.hpp"

namespace discern::cli {
namespace {

bool has_samples_in_rows(const Array& array, const ReadOptions& options, const RowSink& sink) {
  const std::vector<std::size_t>& shape = array.layout.shape;
  if (options.samples_in) return *options.samples_in == SamplesIn::rows;
  const auto fits = [&](std::size_t samples) {
    const auto& labels = sink.outside_labels;
    return (!options.expected || array.layout.count() / samples == options.expected->width) &&
           (!labels || labels->size() == samples ||
            (labels->may_have_header && labels->size() == samples + 1));
  };
  const bool rows = fits(shape.front());
  const bool columns = fits(shape.back());
  if (rows && columns && array.from_matlab && array.layout.count() > 1) {
    refuse("the samples of ", array.shown(),
           " may be its rows or its columns; pass --samples-in rows or --samples-in columns");
  }
  return rows || !columns;
}

void drop_sample(std::size_t sample, std::size_t feature, double value, const ReadOptions& options,
                 RowSink& sink) {
  if (!options.drops_rows()) {
    refuse("sample ", sample + 1, ", feature ", feature + 1, " is ", number_text(value),
           "; pass --drop-incomplete to leave out such samples");
  }
  sink.drop_row({});
}

[[noreturn]] void refuse_stream_order() {
  refuse("--stream needs an array that is stored sample by sample, and this one is not");
}

/// A sample with several axes, such as an image, is flattened as the training file's were.
void read_dense_samples(const Array& array, std::size_t axis, const ReadOptions& options,
                        RowSink& sink) {
  const ArrayLayout& layout = array.layout;
  const std::size_t samples = layout.shape[axis];
  const std::size_t width = layout.count() / samples;
  sink.reserve(samples, width);
  std::vector<std::size_t> shape = layout.shape;
  std::vector<std::size_t> strides = layout.strides();
  const std::size_t sample_stride = strides[axis];
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
  strides.erase(strides.begin() + static_cast<std::ptrdiff_t>(axis));
  const bool in_order = sample_stride == width || samples == 1;
  if (!in_order && sink.is_stream()) refuse_stream_order();
  const bool first_is_fastest = sink.summary.plan.first_axis_is_fastest;
  if (first_is_fastest) {
    std::reverse(shape.begin(), shape.end());
    std::reverse(strides.begin(), strides.end());
  }
  const bool flat = in_order && (shape.size() == 1 || layout.fortran_order == first_is_fastest);

  const ReadBytes read = in_order ? array.open() : nullptr;
  const std::size_t size = layout.type.size;
  std::string bytes = in_order ? std::string(width * size, '\0') : read_all(array);
  std::string gathered(width * size, '\0');
  std::vector<double> row(width);
  const auto is_bad = [most = sink.largest(), gaps = allows_gaps(options)](double value) {
    return !(std::abs(value) <= most) && !(gaps && std::isnan(value));
  };
  for (std::size_t sample = 0; sample < samples; ++sample) {
    if (in_order) read_exactly(read, bytes.data(), bytes.size());
    if (!flat) {
      const char* const first = bytes.data() + (in_order ? 0 : sample * sample_stride * size);
      char* to = gathered.data();
      for_each_place(shape, strides,
                     [&](std::size_t place) { to = std::copy_n(first + place * size, size, to); });
    }
    decode_numbers(layout.type, (flat ? bytes : gathered).data(), width, row.data());
    const auto bad = std::find_if(row.begin(), row.end(), is_bad);
    bad == row.end() ? sink.add(row, {})
                     : drop_sample(sample, bad - row.begin(), *bad, options, sink);
  }
}

/// Makes rows of entries that come sample by sample.
class SparseSampleWriter {
 public:
  SparseSampleWriter(std::size_t width, const ReadOptions& options, RowSink& sink)
      : width_(width), options_(options), sink_(sink) {}

  void add(std::size_t sample, std::size_t feature, double value) {
    write_up_to(sample);
    entries_.emplace_back(feature, value);
  }

  void write_up_to(std::size_t sample) {
    for (; written_ < sample; ++written_) {
      std::sort(entries_.begin(), entries_.end(), [](auto a, auto b) { return a.first < b.first; });
      row_.clear();
      for (const auto& entry : entries_) {
        if (row_.empty() || row_.back().first != entry.first) row_.emplace_back(entry.first, 0);
        row_.back().second += entry.second;
      }
      entries_.clear();
      const auto bad = std::find_if(row_.begin(), row_.end(), [most = sink_.largest()](auto entry) {
        return !(std::abs(entry.second) <= most);
      });
      bad == row_.end() ? sink_.add_sparse(row_, width_, {})
                        : drop_sample(written_, bad->first, bad->second, options_, sink_);
    }
  }

 private:
  std::size_t width_;
  const ReadOptions& options_;
  RowSink& sink_;
  std::size_t written_ = 0;
  SparseRow entries_, row_;
};

void read_sparse_samples(const Array& array, std::size_t axis, const ReadOptions& options,
                         RowSink& sink) {
  const std::size_t samples = array.layout.shape[axis];
  const std::size_t width = array.layout.shape[1 - axis];
  check_features(width, most_sparse_features);
  if (!sink.is_stream()) check_rows(samples);
  SparseSampleWriter writer(width, options, sink);
  const bool in_order = array.sparse->sorted_axis == axis;
  if (!in_order && sink.is_stream()) refuse_stream_order();

  struct Entry {
    std::uint32_t sample, feature;
    double value;
  };
  std::vector<Entry> unsorted;
  array.sparse->for_each([&](std::size_t sample, std::size_t feature, double value) {
    if (axis == 1) std::swap(sample, feature);
    if (in_order) return writer.add(sample, feature, value);
    unsorted.push_back(
        {static_cast<std::uint32_t>(sample), static_cast<std::uint32_t>(feature), value});
  });
  std::sort(unsorted.begin(), unsorted.end(), [](auto a, auto b) { return a.sample < b.sample; });
  for (const Entry& entry : unsorted) writer.add(entry.sample, entry.feature, entry.value);
  writer.write_up_to(samples);
}

}  // namespace

void read_features(const Array& array, const ReadOptions& options, RowSink& sink) {
  array.check_readable();
  Array shaped = array;
  ArrayLayout& layout = shaped.layout;
  if (layout.count() == 0) refuse(array.shown(), " is empty");
  if (layout.type.is_text()) refuse(array.shown(), " holds text, and features must be numbers");
  layout.shape.resize(std::max<std::size_t>(layout.shape.size(), 2), 1);

  const bool in_rows = has_samples_in_rows(shaped, options, sink);
  const std::size_t axis = in_rows ? 0 : layout.shape.size() - 1;
  const std::size_t width = layout.count() / layout.shape[axis];
  if (options.expected && width != options.expected->width) {
    refuse(array.shown(), " has ", width, " features but the model takes ",
           options.expected->width);
  }
  sink.summary.plan.first_axis_is_fastest =
      options.expected ? options.expected->first_axis_is_fastest : array.from_matlab;
  if (!in_rows) sink.remarks.emplace_back("samples in columns");
  (array.sparse ? read_sparse_samples : read_dense_samples)(shaped, axis, options, sink);
}

}  // namespace discern::cli
