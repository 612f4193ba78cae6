#include "commands/stream.hpp"

#include <discern/accumulator.hpp>
#include <discern/stream.hpp>
#include <discern/table/learn_schema.hpp>
#include <random>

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

template <class Scalar>
using Replay = std::function<void(const TakeBatch<Scalar>&)>;

/// Learns from rows that are drawn evenly from the whole stream, and stay in their order.
template <class Scalar>
Schema schema_of_sample(const Replay<Scalar>& replay, std::size_t rows, std::size_t width) {
  const std::size_t wanted = std::clamp<std::size_t>(4'000'000 / width, 1000, 100'000);
  std::mt19937_64 random(0);
  Table outline;
  std::vector<Cells> sample(width);
  std::vector<std::uint32_t> classes;
  replay([&](Samples<Scalar> batch) {
    batch.make_table(nullptr);
    outline = batch.table.take({});
    for (std::size_t row = 0; row < batch.rows; ++row) {
      if (random() % rows >= wanted) continue;
      classes.push_back(batch.classes[row]);
      auto next = sample.begin();
      for (const Table::Column& column : batch.table.columns()) {
        if (column.role != Role::left_out) (next++)->push(*column.cells, static_cast<Index>(row));
      }
    }
  });
  return learn_schema(filled(outline, std::move(sample)), classes);
}

/// The column of ids that repeat, if there is one.
std::optional<std::size_t> group_column(const Schema& schema) {
  for (std::size_t j = 0; j < schema.columns().size(); ++j) {
    if (schema.columns()[j].role == Role::group) return j;
  }
  return std::nullopt;
}

/// The batch as a matrix. Its ids become groups by their hashes, which need no memory.
template <class Scalar>
Samples<Scalar> encoded(Samples<Scalar> batch, const Schema& schema) {
  if (const auto column = group_column(schema); column && batch.groups.empty()) {
    const Cells& ids = *batch.table.columns()[*column].cells;
    for (Index row = 0; row < ids.size(); ++row) {
      const int place = ids.place(row);
      const std::size_t hash = place == Cells::no_text
                                   ? std::hash<double>()(ids.numbers()[row])
                                   : std::hash<std::string>()(ids.texts()[place]);
      batch.groups.push_back(static_cast<int>(hash % std::numeric_limits<int>::max()));
    }
  }
  batch.encode(schema);
  return batch;
}

/// Takes a stream's batches, and fits a model to them.
///
/// The rows are spooled, because a table's columns are judged at its end, and most fits read the
/// rows many times. A method that fits from sums needs neither for plain numbers, so past a few
/// hundred megabytes of those it keeps the sums alone.
template <class Scalar>
class StreamedRows {
 public:
  StreamedRows(bool fits_sums, ClassWeight weighting) : may_sum_(fits_sums), sums_(weighting) {}

  std::size_t rows() const { return rows_; }
  std::size_t width() const { return width_; }
  bool is_sparse() const { return is_sparse_; }

  FileSummary read(const std::string& file, const ReadOptions& options, ProgressBar& bar) {
    FileSummary summary = read_batches<Scalar>(file, options, [&](const Samples<Scalar>& batch) {
      add(batch);
      bar.update(-1, concat(rows_, " rows"));
    });
    if (is_too_wide()) refuse_width();
    if (spool_) judge_columns([&](const auto& take) { spool_->replay(take); });
    if (schema_) summary.plan.adopt(*schema_);
    return summary;
  }

  void fit(AnyClassifier<Scalar>& model, const ProgressCallback& progress) {
    if (may_sum_) {
      if (spool_) spool_->replay([&](const Samples<Scalar>& batch) { sum(batch); });
      model.fit(sums_, progress);
      if (schema_) model.set_schema(*schema_);
      return;
    }
    if (schema_) {
      const std::unique_ptr<Spool<Scalar>> cells =
          std::exchange(spool_, std::make_unique<Spool<Scalar>>());
      cells->replay(
          [&](const Samples<Scalar>& batch) { check(spool_->add(encoded(batch, *schema_))); });
    }
    model.fit(stream(), progress);
  }

 private:
  static void check(std::error_code error) {
    if (!error) return;
    refuse("--stream cannot keep the rows in a temporary file: ", error.message(),
           "; TMPDIR names the folder for it");
  }

  void add(const Samples<Scalar>& batch) {
    if (batch.rows == 0) return;
    if (!spool_ && batch.is_table() && (!schema_ || !schema_->inspect(batch.table).empty())) {
      refuse("the first gap comes after row ", rows_,
             ", and the rows before it were not kept; --drop-incomplete leaves such rows out");
    }
    rows_ += batch.rows;
    stored_values_ += static_cast<double>(batch.values.size());
    width_ = std::max(width_, batch.width);
    is_sparse_ = batch.is_sparse();
    has_table_ = has_table_ || batch.is_table();
    classes_ = batch.names;
    if (is_sparse_ && width_ > 40'000) refuse_width();
    spool_ ? keep(batch) : sum(batch);
  }

  void keep(const Samples<Scalar>& batch) {
    constexpr std::uint64_t most_bytes = std::uint64_t{256} << 20U;
    const std::error_code error = spool_->add(batch);
    if (may_sum_ && (error || spool_->bytes() > most_bytes) && !is_too_wide()) {
      const Replay<Scalar> all = [&](const auto& take) {
        spool_->replay(take);
        if (error) take(batch);
      };
      judge_columns(all);
      const auto is_empty = [](const SchemaColumn& column) { return column.reason == "empty"; };
      // A column that is empty so far may yet begin.
      may_sum_ = may_sum_ && !(schema_ && std::any_of(schema_->columns().begin(),
                                                      schema_->columns().end(), is_empty));
      if (may_sum_) {
        all([&](const Samples<Scalar>& kept) { sum(kept); });
        return spool_.reset();
      }
    }
    check(error);
  }

  void judge_columns(const Replay<Scalar>& all) {
    if (!has_table_) return;
    schema_ = std::make_shared<const Schema>(schema_of_sample(all, rows_, width_));
    may_sum_ = may_sum_ && schema_->is_plain() && !group_column(*schema_);
  }

  /// Such rows take less memory as they are than one matrix of features x features.
  bool is_too_wide() const {
    const auto width = static_cast<double>(width_);
    return is_sparse_ && width > 4000 && stored_values_ < width * width;
  }

  [[noreturn]] void refuse_width() const {
    refuse("--stream needs memory for the square of the ", width_,
           " features; sparse rows so wide need less without it");
  }

  void sum(const Samples<Scalar>& batch) {
    if (batch.is_table()) return sum(encoded(batch, *schema_));
    sums_.widen(features());
    for_dense_rows(batch, width_, [&](std::size_t first, const auto& X) {
      std::vector<std::string> labels;
      for (const Index place : slice_of(batch.classes, first, X.rows()))
        labels.push_back(classes_[place]);
      sums_.add(X, labels);
    });
  }

  Index features() const { return schema_ ? schema_->input_count() : static_cast<Index>(width_); }

  SampleStream<Scalar, std::string> stream() const {
    SampleStream<Scalar, std::string> samples{classes_, features()};
    samples.schema = schema_;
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

  bool may_sum_;
  Accumulator<std::string> sums_;
  std::unique_ptr<Spool<Scalar>> spool_ = std::make_unique<Spool<Scalar>>();
  std::shared_ptr<const Schema> schema_;
  std::vector<std::string> classes_;
  std::size_t rows_ = 0;
  std::size_t width_ = 1;  // A sparse file may begin with rows that are all zero.
  double stored_values_ = 0;
  bool is_sparse_ = false;
  bool has_table_ = false;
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
  } catch (const InvalidInput& error) {
    rethrow_for_file(error, arguments.data, {}, {});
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
