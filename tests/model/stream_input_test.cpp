#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/data.hpp"
#include "support/shells.hpp"

namespace {

/// Adds up arrays over threads, as MPI_Allreduce does over processes.
class ThreadSums {
 public:
  explicit ThreadSums(int threads) : threads_(threads) {}

  void operator()(double* values, Index size) {
    std::unique_lock<std::mutex> lock(mutex_);
    waiting_.push_back(values);
    const int round = round_;
    if (detail::count(waiting_) < threads_)
      return done_.wait(lock, [&] { return round_ != round; });
    for (Index i = 0; i < size; ++i) {
      double sum = 0;
      for (const double* own : waiting_) sum += own[i];
      for (double* own : waiting_) own[i] = sum;
    }
    waiting_.clear();
    ++round_;
    done_.notify_all();
  }

 private:
  int threads_, round_ = 0;
  std::vector<double*> waiting_;
  std::mutex mutex_;
  std::condition_variable done_;
};

/// What each shard saves, or else the message of its error.
std::vector<std::string> fit_in_threads(const Any& model, const std::vector<Labelled>& shards) {
  ThreadSums sums(static_cast<int>(shards.size()));
  std::vector<std::string> results(shards.size());
  std::vector<std::thread> threads;
  threads.reserve(shards.size());
  for (std::size_t i = 0; i < shards.size(); ++i) {
    threads.emplace_back([&, i] {
      SampleStream<> stream = stream_of(shards[i], 50);
      stream.classes = {0, 1, 2};
      stream.sum_over_shards = std::ref(sums);
      try {
        Any own = model;
        own.fit(stream);
        results[i] = bytes_of(own);
      } catch (const InvalidInput& error) {
        results[i] = error.what();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return results;
}

}  // namespace

TEST_CASE("A stream gives the model in memory, with steps and class weights", "[stream]") {
  Labelled data = clouds(150, 4, 3, 1, 1.5);
  for (Index i = 0; i < 150; ++i) {
    if (i < 90 && data.y[i] == 2) data.y[i] = 0;
    data.X(i, 3) = i % 11 == 0 ? std::nan("") : static_cast<double>(i % 4);
    if (i % 7 == 0) data.X(i, 0) = std::nan("");
  }
  Pipeline model({OneHot{{3}}, Impute(), StandardScaling()}, Ridge<>({2.0}));
  model.set("class_weight", GENERATE("none", "balanced"));
  const MatrixXd expected = fitted(model, data).decision_function(data.X);
  model.fit(stream_of(data, 32));
  CHECK(error_of(model.decision_function(data.X), expected) < 1e-9);
}

TEST_CASE("A stream's labels may be in any order, and its rows may have weights", "[stream]") {
  const Labelled data = clouds(30, 4, 3, 1, 1.5);
  const std::vector<std::string> names = {"pear", "fig", "lime"};
  SampleInfo info;
  for (int i = 0; i < 30; ++i) info.weights.push_back(i % 4);
  Ridge<double, std::string> streamed({2.0}), whole({2.0});
  streamed.fit(SampleStream<double, std::string>{names, 4, [&](const auto& take) {
                                                   take(MatrixXd(0, 4), {}, {});
                                                   take(data.X, data.classes(), info);
                                                 }});
  whole.fit(data.X, detail::pick(names, data.classes()), info);
  CHECK(streamed.classes() == whole.classes());
  CHECK(error_of(streamed.decision_function(data.X), whole.decision_function(data.X)) < 1e-9);
}

TEST_CASE("The steps see the whole of a long stream, in a bounded sample", "[stream]") {
  Labelled data = clouds(30'000, 1, 2);
  data.X.bottomRows(10'000).array() += 30;
  Pipeline model({StandardScaling()}, Ridge<>({1.0}));
  CHECK_THAT(model.fit(stream_of(data, 5000)).notes.at(0), says("sample of 20000 rows"));
  CHECK(model.steps()[0].matrices.at("mean")(0) == Approx(data.X.mean()).margin(0.3));
}

TEST_CASE("Shards agree on their steps, and fail together", "[stream]") {
  const Labelled data = clouds(300, 4, 3);
  Indices rest;
  for (Index i = 0; i < 300; ++i) {
    if (i % 3 != 0) rest.push_back(i);
  }
  std::vector<Labelled> shards = {data.rows(range(300, 3)), {MatrixXd(0, 4), {}}, data.rows(rest)};
  const Any model = Pipeline({StandardScaling(), UnitLength()}, Ridge<>({1.0}));
  std::vector<std::string> results = fit_in_threads(model, shards);
  CHECK(results[1] == results[0]);
  CHECK(results[2] == results[0]);
  CHECK(error_of(from_bytes<Any>(results[0]).decision_function(data.X),
                 fitted(model, data).decision_function(data.X)) < 0.01);

  shards[2].X(60, 1) = HUGE_VAL;
  results = fit_in_threads(model, shards);
  CHECK_THAT(results[0], says("1 of the other shards"));
  CHECK_THAT(results[2], says("starts at row 50") && says("inf at row 10, column 1"));
}

TEST_CASE("A faulty stream is refused with its fault", "[stream]") {
  const Labelled data = clouds(30, 4, 3);
  const auto fit_changed = [&](const std::function<void(SampleStream<>&)>& change) {
    SampleStream<> stream = stream_of(data, 10);
    change(stream);
    Ridge<>().fit(stream);
  };
  CHECK_THROWS_WITH(fit_changed([](auto& s) { s.classes = {0, 1}; }), says("position is 2"));
  CHECK_THROWS_WITH(fit_changed([](auto& s) { s.classes = {0, 1, 1}; }), says("repeat"));
  CHECK_THROWS_WITH(fit_changed([](auto& s) { s.classes.push_back(9); }),
                    says("no sample of the class 9"));
  CHECK_THROWS_WITH(fit_changed([](auto& s) { s.feature_count = 5; }), says("X has 4 columns"));
  CHECK_THROWS_WITH(fit_changed([](auto& s) { s.read = nullptr; }), says("no read function"));
  const auto read_once = [](SampleStream<>& stream) {
    stream.read = [read = stream.read, spent = false](const auto& take) mutable {
      if (!std::exchange(spent, true)) read(take);
    };
  };
  CHECK_THROWS_WITH(fit_changed(read_once), says("gave 30 rows and then 0"));
}
