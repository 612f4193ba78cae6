#include <sys/resource.h>

#include <Eigen/SparseCore>
#include <csignal>

#include "support/data.hpp"
#include "support/scratch.hpp"

namespace {

using Cause = ModelFileError::Cause;

template <class Model = Any>
Cause fault_in(const std::string& bytes) {
  try {
    from_bytes<Model>(bytes);
  } catch (const ModelFileError& error) {
    return error.cause();
  }
  throw std::logic_error("the file was not refused");
}

int version_of(const std::string& bytes) {
  return bytes.at(8);
}

std::string with_header(const std::string& bytes, std::uint32_t version, std::uint64_t length) {
  std::string header = bytes.substr(0, 8);
  detail::put(header, version);
  detail::put(header, length);
  detail::put(header, detail::checksum(header));
  return header + bytes.substr(24);
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("A file that is cut, damaged, newer or foreign gets its own error", "[model]") {
  const std::string bytes = bytes_of(fitted(Any("ridge"), clouds(9, 2, 3)));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << (i % 8)));
    CAPTURE(i);
    CHECK(fault_in(bytes.substr(0, i)) == Cause::truncated);
    CHECK(fault_in(flipped) == Cause::damaged);
  }
  CHECK(fault_in(with_header(bytes, detail::format_version + 1, bytes.size() - 28)) ==
        Cause::newer);
  CHECK(fault_in(with_header(bytes, 1, std::uint64_t{1} << 60U)) == Cause::truncated);
  CHECK(fault_in("a,b,label\n1,2,3\n4,5,6\n7,8,9\n") == Cause::not_a_model);
  CHECK(fault_in<LCTL<>>(bytes) == Cause::other_method);
  CHECK(fault_in<Accumulator<>>(bytes) == Cause::other_method);
  CHECK(detail::checksum("123456789") == 0xCBF43926);
}

TEST_CASE("Sizes are checked even where the checksum is right", "[model]") {
  const Labelled data = clouds(6, 2, 2);
  Any model =
      Pipeline({StandardScaling(), RbfKernel()}, Any(GENERATE("lctl", "src", "llc", "ridge")));
  if (model.method() == "ridge")
    model = Calibrated(Pipeline({OneHot{{0}}, Impute()}, Ridge<>()), {2, 0.5, 0, 0.9});
  const std::string bytes = bytes_of(fitted(model, data));
  int refused = 0;
  for (std::size_t i = 24; i + 4 < bytes.size(); ++i) {
    std::string body = bytes.substr(24, bytes.size() - 28);
    body[i - 24] = static_cast<char>(body[i - 24] ^ 0x41);
    try {
      const Any loaded = from_bytes<Any>(detail::framed(body));
      loaded.predict(data.X);
      loaded.table_features();
      if (loaded.has_probabilities()) loaded.predict_or_unknown(data.X);
    } catch (const ModelFileError&) {
      ++refused;
    } catch (const InvalidInput&) {
      ++refused;
    }
  }
  CHECK(refused > 500);
}

TEST_CASE("Loading converts scalars and labels", "[model]") {
  const Labelled data = clouds(12, 3, 3);
  std::vector<std::string> numbers, words;
  for (const int label : data.y) {
    numbers.push_back(std::to_string(5 * label));
    words.push_back("class " + numbers.back());
  }
  WCSDLSR<double, std::string> model;
  model.fit(data.X, numbers);
  const auto converted = from_bytes<WCSDLSR<float, int>>(bytes_of(model));
  CHECK(converted.classes() == std::vector{0, 5, 10});
  CHECK(error_of(converted.decision_function(data.X), model.decision_function(data.X)) < 1e-5);
  CHECK(from_bytes<AnyClassifier<>>(bytes_of(converted.linear_model())).predict(data.X) ==
        model.predict(data.X));
  model.fit(data.X, words);
  CHECK(fault_in(bytes_of(model)) == Cause::other_labels);
}

TEST_CASE("The locale changes nothing", "[model]") {
  const auto train = [] {
    Any model("wcsdlsr");
    model.set("lambda", "1234.5");
    return bytes_of(from_bytes<Any>(bytes_of(fitted(model, clouds(12, 3, 3)))));
  };
  const std::string expected = train();
  const std::locale usual =
      std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  CHECK(train() == expected);
  std::locale::global(usual);
}

TEST_CASE("A failed save harms nothing, and a good one keeps links and permissions", "[model]") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const Any model = fitted(Any("lctl"), clouds(30, 20, 3));
  const fs::path file = scratch.write("old.model", "the old model");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit nearly_full{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &nearly_full);
  try {
    model.save(file);
  } catch (const ModelFileError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK_THAT(message, says("cannot write"));
  CHECK(content_of(file) == "the old model");
  CHECK(std::distance(fs::directory_iterator(scratch.folder), {}) == 1);

  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("old.model", scratch.folder / "link");
  model.save(scratch.folder / "link");
  CHECK(content_of(file) == bytes_of(model));
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_THROWS_WITH(Any::load(scratch.folder / "absent"), says("cannot open"));
  CHECK_THROWS_WITH(Any::load(scratch.folder), says("cannot open"));
}

// These files stand for users' files: add new ones, and never rewrite them.
TEST_CASE("The files of format version 1 open, and predict what they did", "[model]") {
  const std::filesystem::path folder = DISCERN_TESTS "/model/version1";
  const MatrixXd X{{5, 1, 0, 1}, {0, 6, 1, 1}, {1, 0, 4, 2}};
  CHECK(std::distance(std::filesystem::directory_iterator(folder), {}) >= 19);
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    CAPTURE(file.path());
    const auto model = AnyClassifier<>::load(file.path());
    CHECK(version_of(bytes_of(model)) == 3);
    if (!model.capabilities().keeps_samples || model.learned_matrices().count("dictionary") == 0) {
      CHECK(error_of(FittedModel<>::load(file.path()).decision_function(X),
                     model.decision_function(X)) < 1e-9);
    }
    CHECK(model.predict(X) == std::vector<std::string>{"red", "green", "blue"});
    CHECK(model.metadata().at("label_name")[0] == "colour");
    CHECK(bytes_of(from_bytes<AnyClassifier<>>(bytes_of(model))) == bytes_of(model));
  }
}

TEST_CASE("The files of format version 2 open, and answer what they did", "[model]") {
  const auto open = [](const std::string& name) {
    const std::string bytes = content_of(DISCERN_TESTS "/model/version2/" + name + ".model");
    CHECK(version_of(bytes) == 2);

    return from_bytes<AnyClassifier<>>(bytes);
  };
  const std::vector<std::string> colours = {"red", "green", "blue"};
  const MatrixXd X{{5, 1, 0, 1}, {0, 6, 1, 1}, {1, 0, 4, 2}};
  CHECK(open("offsets").predict_proba(MatrixXd{{3, 3, 1, 1}})(0, 2) == Approx(0.6677082));
  CHECK(open("scaled_rbf").predict(X) == colours);
  CHECK(open("line").predict(MatrixXd{{1}, {2}, {3}}) == colours);

  auto gated = open("strangers");
  CHECK(gated.threshold() == 0.6);
  CHECK(gated.accept() == 0.95);
  CHECK(gated.predict_or_unknown(X)[1] == "green");
  const MatrixXd stranger{{4, 3, 0, 1}};
  CHECK(!gated.predict_or_unknown(stranger)[0].has_value());
  gated.set_accept(1);
  CHECK(gated.predict_or_unknown(stranger)[0] == "red");

  Eigen::SparseMatrix<double, Eigen::RowMajor> hashed(3, Index{1} << 24);
  for (Index i = 0; i < 3; ++i) hashed.coeffRef(i, 5'000'000 * i) = 5;
  CHECK(open("sparse").predict(hashed) == colours);
}

TEST_CASE("A file keeps its report", "[model]") {
  FitReport report;
  report.warnings = {"one", "two"};
  report.trials = {{"a", 0.5, false}, {"b", 0.75, true, 0.25, 1}};
  detail::Writer out;
  detail::write_report(out, report);
  const FitReport loaded = detail::read_report(detail::Section(out.bytes())["report"]);
  CHECK(loaded.warnings == report.warnings);
  REQUIRE(loaded.trials.size() == 2);
  CHECK(loaded.trials[1].name == "b");
  CHECK(loaded.trials[1].score == 0.75);
  CHECK(loaded.trials[1].chosen);
  CHECK(loaded.trials[1].log_loss == 0.25);
  CHECK(loaded.trials[1].weight == 1);
}
