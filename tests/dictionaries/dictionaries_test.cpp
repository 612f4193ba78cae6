// The K-SVD classifiers and DTL against plain versions. Only the random start and the automatic
// penalties are taken from the library.

#include "dictionaries/plain_dictionaries.hpp"
#include "support/data.hpp"

namespace dictionaries {

constexpr int classes = 3, atoms_per_class = 4, sparsity = 3, sweeps = 6;

struct Problem {
  explicit Problem(std::uint64_t seed)
      : data(clouds(60, 14, classes, seed, 1.2)), test(clouds(12, 14, classes, seed + 100, 1.2)) {}

  Labelled data, test;
  MatrixXd X = plain::unit_columns(data.X.transpose());
  MatrixXd X_test = plain::unit_columns(test.X.transpose());
  MatrixXd H = plain::one_hot(data.y, classes);

  /// Samples of each class, which SRC draws in the same way.
  MatrixXd drawn_atoms() const {
    SRCOptions options;
    options.atoms_per_class = atoms_per_class;
    return fitted(SRC<>(options), data).dictionary();
  }

  /// The start of D-KSVD and LC-KSVD: k-means on directions, inside each class.
  MatrixXd class_dictionaries() const {
    MatrixXd D = drawn_atoms();
    for (Index c = 0; c < classes; ++c) {
      MatrixXd own(X.rows(), X.cols() / classes);
      for (Index i = 0; i < own.cols(); ++i) own.col(i) = X.col(i * classes + c);
      auto atoms = D.middleCols(c * atoms_per_class, atoms_per_class);
      atoms = plain::ksvd(own, atoms, 1, 20, 1e-3).D;
    }
    return D;
  }

  template <typename Model>
  Model fit(typename Model::Options options) const {
    options.atoms_per_class = atoms_per_class;
    options.sparsity = sparsity;
    options.max_iterations = sweeps;
    options.tolerance = 0;
    return fitted(Model(options), data);
  }

  std::pair<plain::Learned, MatrixXd> stacked(const MatrixXd& start, double alpha, double beta,
                                              double penalty) const {
    const MatrixXd Q = plain::one_hot(data.y, classes, atoms_per_class);
    return plain::stacked_ksvd(X, start, {Q, H, alpha, beta, penalty}, sparsity, sweeps);
  }

  /// Checks the dictionary, the objective after each sweep, and the scores: those of W, or of ridge
  /// if W is empty.
  template <typename Model>
  void check(const Model& model, const plain::Learned& expected, const MatrixXd& W) const {
    CHECK(error_of(model.dictionary(), expected.D) < 1e-7);
    REQUIRE(model.report().iterations() == sweeps);
    for (int i = 0; i < sweeps; ++i)
      CHECK(model.report().objective[i] == Approx(expected.errors[i]));
    const MatrixXd codes = plain::pursuit(expected.D, X_test, sparsity);
    const MatrixXd scores = W.size() > 0
                                ? MatrixXd(W * codes)
                                : plain::ridge_scores(plain::pursuit(expected.D, X, sparsity), H,
                                                      head_penalty(model), codes);
    CHECK(error_of(model.transform(test.X), codes.transpose()) < 1e-7);
    CHECK(error_of(model.decision_function(test.X), scores.transpose()) < 1e-7);
  }

  static double head_penalty(const Classifier<>& model) {
    return model.report().chosen.at("head_penalty");
  }
};

TEST_CASE("K-SVD with a ridge head matches its plain version", "[dictionaries]") {
  const Problem problem(GENERATE(1, 2));
  problem.check(problem.fit<KSVD<>>({}),
                plain::ksvd(problem.X, problem.drawn_atoms(), sparsity, sweeps), {});
}

TEST_CASE("D-KSVD matches its plain version", "[dictionaries]") {
  const Problem problem(GENERATE(1, 2));
  DKSVDOptions options;
  options.beta = GENERATE(0.01, 2.0);
  const auto model = problem.fit<DKSVD<>>(options);
  const auto [learned, W] =
      problem.stacked(problem.class_dictionaries(), 0, options.beta, Problem::head_penalty(model));
  problem.check(model, learned, W);
}

TEST_CASE("Both LC-KSVDs match plain versions with the whole of Q and A", "[dictionaries]") {
  const Problem problem(GENERATE(1, 2));
  LCKSVD2Options options;
  options.alpha = GENERATE(0.001, 0.5);
  options.beta = options.alpha / 4;
  const MatrixXd start = problem.class_dictionaries();
  const auto second = problem.fit<LCKSVD2<>>(options);
  const double penalty = Problem::head_penalty(second);
  const auto [learned, W] = problem.stacked(start, options.alpha, options.beta, penalty);
  problem.check(second, learned, W);
  problem.check(problem.fit<LCKSVD1<>>(options),
                problem.stacked(start, options.alpha, 0, penalty).first, {});
}

/// Like faces: one large shared part, a few strong directions of lighting, and a faint identity.
Labelled faces(Index samples, std::uint64_t seed) {
  Labelled data = clouds(samples, 120, 15, seed, 0.5);
  data.X += 2 * gaussian(samples, 12, seed + 50) * gaussian(12, 120, 98);
  data.X.array() += 40;
  return data;
}

TEST_CASE("SRC's lambda follows the data, and is kept in the file", "[dictionaries]") {
  const std::uint64_t seed = GENERATE(1, 2);
  const Labelled train = faces(75, seed), test = faces(150, seed + 10);
  SRCOptions given;
  given.lambda = 0.01;
  const auto fixed = fitted(SRC<>(given), train), automatic = fitted(SRC<>(), train);
  CHECK(fixed.report().chosen.at("lambda") == 0.01);
  CHECK(automatic.score(test.X, test.y) > fixed.score(test.X, test.y) + 0.1);
  const auto loaded = from_bytes<SRC<>>(bytes_of(automatic));
  CHECK(loaded.options().lambda == SRCOptions::automatic_lambda);
  CHECK(error_of(loaded.decision_function(test.X), automatic.decision_function(test.X)) < 1e-12);

  // A copy would code its original perfectly, at any lambda.
  Indices twice = range(75);
  for (Index i = 0; i < 75; ++i) twice.push_back(i);
  CHECK(fitted(SRC<>(), train.rows(twice)).report().chosen.at("lambda") ==
        automatic.report().chosen.at("lambda"));

  // Where noise is all that a long code could fit, the codes stay short.
  CHECK(fitted(SRC<>(), clouds(200, 12, 4, seed, 1.5)).report().chosen.at("lambda") > 0.01);
}

TEST_CASE("DTL matches its plain version, with tall and with wide data", "[dictionaries]") {
  const Index features = GENERATE(10, 50);
  const Labelled data = clouds(36, features, classes, 1, 1.5);
  const MatrixXd X_test = clouds(9, features, classes, 2, 1.5).X.transpose();
  DTLOptions options;
  options.atoms_per_class = 2;
  options.mu = 0.3;
  options.lambda = 0.05;
  options.beta = 0.7;
  options.eta = 0.4;
  options.coder = GENERATE(TransformCoder::homotopy, TransformCoder::ridge);
  options.max_iterations = sweeps;
  options.tolerance = 0;
  const auto model = fitted(DTL<>(options), data);

  const VectorXd mean = data.X.colwise().mean();
  MatrixXd X = data.X.transpose().colwise() - mean;
  const double scale = std::sqrt(36 / X.squaredNorm());
  X *= scale;
  const MatrixXd H = plain::one_hot(data.y, classes), I = plain::identity(6);
  MatrixXd Z = plain::one_hot(data.y, classes, 2) + 0.1 * gaussian(6, features, options.seed) * X;
  MatrixXd T, W = plain::ridge(Z, H, options.eta);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    T = plain::transform_update(X, Z, *options.mu);
    const MatrixXd G = I + options.beta * W.transpose() * W;
    const MatrixXd pull = T * X + options.beta * W.transpose() * H;
    Z = options.coder == TransformCoder::ridge ? plain::solve(G + options.lambda * I, pull)
                                               : plain::lasso(G, pull, options.lambda);
    W = plain::ridge(Z, H, options.eta);
  }
  const MatrixXd outputs = scale * T * MatrixXd(X_test.colwise() - mean);
  CHECK(error_of(model.head(), W) < 1e-6);
  CHECK(error_of(model.transform(X_test.transpose()), outputs.transpose()) < 1e-6);
  CHECK(error_of(model.decision_function(X_test.transpose()),
                 MatrixXd((W * outputs).array() + 1.0 / classes).transpose()) < 1e-6);
}

}  // namespace dictionaries
