#include "commands/stream.hpp"

#include <discern/accumulator.hpp>
#include <discern/stream.hpp>

#include "commands/fitting.hpp"
#include "commands/recipe.hpp"
#include "commands/spool.hpp"
#include "readers/cells.hpp"

namespace discern::cli {
namespace {

/// Calls `use(first, X)` with the batch's rows, a few megabytes at a time, dense and `width` wide.
template <class Scalar, class Use>
void for_dense_rows(const Samples<Scalar>& batch, std::size_t width, const Use& use) {
  using Rows = Eigen::Map<const DenseRows<Scalar>>;
  if (!batch.is_sparse()) return use(0, Rows(batch.values.data(), batch.rows, batch.width));
  const std::size_t step = (std::size_t{1} << 20U) / width + 1;
  std::vector<Scalar> values;
  for (std::size_t first = 0; first < batch.rows; first += step) {
    const std::size_t rows = std::min(step, batch.rows - first);
    values.assign(rows * width, 0);
    for (std::size_t i = 0; i < rows; ++i) {
      for (int k = batch.row_starts[first + i]; k < batch.row_starts[first + i + 1]; ++k)
        values[i * width + batch.columns[k]] = batch.values[k];
    }
    use(first, Rows(values.data(), rows, width));
  }
}

template <class Value>
Indices slice_of(const std::vector<Value>& values, std::size_t first, Index size) {
  return values.empty() ? Indices() : Indices(&values[first], &values[first] + size);
}

template <class Scalar>
ClassWeight class_weight_of(const AnyClassifier<Scalar>& model) {
  for (const OptionInfo& option : model.describe_options()) {
    if (option.name == "class_weight" && option.value == "balanced") return ClassWeight::balanced;
  }
  return ClassWeight::none;
}

/// Takes a stream's batches, and fits a model to them.
///
/// The rows are spooled, because most fits read them many times. A method that fits from sums needs
/// them only if a gap turns up, so past a few hundred megabytes it keeps the sums alone.
template <class Scalar>
class StreamedRows {
 public:
  StreamedRows(bool fits_sums, ClassWeight weighting) : may_sum_(fits_sums), sums_(weighting) {}

  std::size_t rows() const { return rows_; }
  std::size_t width() const { return width_; }
  bool is_sparse() const { return is_sparse_; }

  FileSummary read(const std::string& file, ReadOptions options, ProgressBar& bar) {
    options.keep_sparse = true;
    return read_batches<Scalar>(file, options, [&](const Samples<Scalar>& batch) {
      add(batch);
      bar.update(-1, concat(rows_, " rows"));
    });
  }

  void fit(AnyClassifier<Scalar>& model, const ProgressCallback& progress) {
    if (spool_ && is_smaller_than_sums() && model.capabilities().sparse) {
      fit_sparse(model, progress);
    } else if (may_sum_) {
      if (spool_) sum_spool();
      model.fit(sums_, progress);
    } else {
      model.fit(stream(), progress);
    }
  }

 private:
  void add(const Samples<Scalar>& batch) {
    if (batch.rows == 0) return;
    if (batch.needs_steps && !spool_) {
      refuse("the first gap comes after row ", rows_,
             ", and the rows before it were not kept; --drop-incomplete leaves such rows out");
    }
    may_sum_ = may_sum_ && !batch.needs_steps;
    rows_ += batch.rows;
    stored_values_ += static_cast<double>(batch.values.size());
    width_ = std::max(width_, batch.width);
    is_sparse_ = batch.is_sparse();
    classes_ = batch.names;
    if (spool_ && !keep(batch)) sum_spool();
    if (!spool_) sum(batch);
  }

  /// Wide sparse data can take less memory as it is than one matrix of features x features.
  bool is_smaller_than_sums() const {
    const auto width = static_cast<double>(width_);
    return is_sparse_ && width > 2000 && stored_values_ < std::min(width * width, 2e9);
  }

  /// Returns false if the batch is to be summed instead.
  bool keep(const Samples<Scalar>& batch) {
    constexpr std::uint64_t most_bytes = std::uint64_t{256} << 20U;
    if (may_sum_ && spool_->bytes() > most_bytes && !is_smaller_than_sums()) return false;
    const std::error_code error = spool_->add(batch);
    if (error && !may_sum_) {
      refuse("--stream cannot keep the rows in a temporary file: ", error.message(),
             "; TMPDIR names the folder for it");
    }
    return !error;
  }

  void sum_spool() {
    spool_->replay([&](const Samples<Scalar>& batch) { sum(batch); });
    spool_.reset();
  }

  void sum(const Samples<Scalar>& batch) {
    sums_.widen(static_cast<Index>(width_));
    for_dense_rows(batch, width_, [&](std::size_t first, const auto& X) {
      std::vector<std::string> labels;
      for (const Index place : slice_of(batch.classes, first, X.rows()))
        labels.push_back(classes_[place]);
      sums_.add(X, labels);
    });
  }

  SampleStream<Scalar, std::string> stream() const {
    SampleStream<Scalar, std::string> samples{classes_, static_cast<Index>(width_)};
    samples.read = [this](const auto& take) {
      spool_->replay([&](const Samples<Scalar>& batch) {
        for_dense_rows(batch, width_, [&](std::size_t first, const auto& X) {
          take(X, slice_of(batch.classes, first, X.rows()),
               {{}, slice_of(batch.groups, first, X.rows())});
        });
      });
    };
    return samples;
  }

  void fit_sparse(AnyClassifier<Scalar>& model, const ProgressCallback& progress) const {
    Samples<Scalar> all;
    all.width = width_;
    all.names = classes_;
    all.row_starts = {0};
    spool_->replay([&](const Samples<Scalar>& batch) {
      append_rows(all, batch);
      all.classes.insert(all.classes.end(), batch.classes.begin(), batch.classes.end());
      all.groups.insert(all.groups.end(), batch.groups.begin(), batch.groups.end());
    });
    with_matrix(all, [&](const auto& X) { model.fit(X, all.labels(), info_of(all), progress); });
  }

  bool may_sum_;
  Accumulator<std::string> sums_;
  std::unique_ptr<Spool<Scalar>> spool_ = std::make_unique<Spool<Scalar>>();
  std::vector<std::string> classes_;
  std::size_t rows_ = 0;
  std::size_t width_ = 1;  // A sparse file may begin with rows that are all zero.
  double stored_values_ = 0;
  bool is_sparse_ = false;
};

[[noreturn]] void refuse_to_stream(const std::string& method) {
  Arguments plain;
  plain.stream = true;
  const std::vector<std::string> able = methods_with(&Capabilities::stream, plain);
  if (std::count(able.begin(), able.end(), method) == 0)
    throw UsageError(concat("--stream cannot train ", method, "; it trains ", joined(able, ", ")));
  throw UsageError(concat("--stream cannot train ", method,
                          " with these flags and options, which need all the samples at once"));
}

}  // namespace

template <class Scalar>
Trained<Scalar> train_from_stream(const std::string& method, const Arguments& arguments) {
  AnyClassifier<Scalar> model = make_model<Scalar>(method, arguments, {}, arguments.seed);
  const Capabilities can = model.capabilities();
  if (!can.stream && !can.sums) refuse_to_stream(method);
  StreamedRows<Scalar> rows(can.sums && arguments.reading.groups.empty(), class_weight_of(model));
  ProgressBar bar;
  try {
    const FileSummary summary = rows.read(arguments.data, arguments.reading, bar);
    tell(summary);
    check_settings({method}, arguments, summary.plan);
    model = make_model<Scalar>(method, arguments, summary.plan, arguments.seed);
    rows.fit(model, showing_on(bar));
    return {model, summary.plan};
  } catch (const std::bad_alloc&) {
    refuse("there is not enough memory for --stream, whose need grows with the square of the ",
           rows.width(), " features",
           rows.is_sparse() || rows.rows() < 20 * rows.width()
               ? "; data of this shape needs less without it"
               : "; --project leaves fewer");
  }
}

template Trained<float> train_from_stream(const std::string&, const Arguments&);
template Trained<double> train_from_stream(const std::string&, const Arguments&);

}  // namespace discern::cli
