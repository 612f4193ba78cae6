// Times the innermost work beside plain Eigen, and prints one JSON object. benchmark.py calls it.

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <discern/baselines/ridge.hpp>
#include <discern/linalg/symmetric_eigen.hpp>

namespace {

/// The least time of one call, in seconds.
template <class Work>
double best_time(int calls, const Work& work) {
  double best = HUGE_VAL;
  for (int run = 0; run < 15; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    best = std::min(
        best,
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls);
  }
  return best;
}

void time_one_sample(int classes, int features) {
  const Eigen::MatrixXd X = discern::detail::gaussian_matrix<double>(classes, features, 1);
  discern::Ridge<double> model;
  model.fit(X, Eigen::VectorXi::LinSpaced(classes, 1, classes));
  const Eigen::VectorXd x = X.row(0);
  const auto by_rows = model.linear_model().weights();
  const Eigen::MatrixXd by_columns = by_rows;
  Eigen::VectorXd scores(classes);
  volatile double sink = 0;
  const auto bare = [&](const auto& weights) {
    return best_time(2000, [&] {
      scores.noalias() = weights * x;
      sink = scores(0);
    });
  };
  std::printf(R"("%d x %d": {"ours": %.4g, "eigen": %.4g})", classes, features,
              best_time(2000, [&] { sink = static_cast<double>(model.predict_index(x)); }),
              std::min(bare(by_rows), bare(by_columns)));
}

/// Each factorisation of our own has to earn its place against Eigen's.
void time_factorisations(int size) {
  using namespace discern::detail;
  const Eigen::MatrixXd sides = gaussian_matrix<double>(size, 2 * Eigen::Index{size}, 1);
  const Eigen::MatrixXd G = gram(sides);
  Cholesky<double> ours;
  Eigen::LLT<Eigen::MatrixXd> eigen;
  Eigen::MatrixXd solved;
  const auto print = [](const char* name, double our_time, double eigen_time) {
    std::printf(R"("%s": {"ours": %.4g, "eigen": %.4g})", name, our_time, eigen_time);
  };
  std::printf(R"("%d": {)", size);
  print("cholesky", best_time(1, [&] { ours.compute(G, 0); }),
        best_time(1, [&] { eigen.compute(G); }));
  std::printf(", ");
  print("triangular", best_time(1, [&] { ours.factor().solve(solved = sides); }),
        best_time(1, [&] { eigen.matrixL().solveInPlace(solved = sides); }));
  std::printf(", ");
  print("eigensolver", best_time(1, [&] { solved = SymmetricEigen<double>(G).vectors; }),
        best_time(
            1, [&] { solved = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(G).eigenvectors(); }));
  std::printf("}");
}

}  // namespace

int main() {
  constexpr int size = 1500;
  const Eigen::MatrixXd A = discern::detail::gaussian_matrix<double>(size, size, 1);
  Eigen::MatrixXd product(size, size);
  const double operations = 2.0 * size * size * size;
  std::printf(R"({"product_rate": {"ours": %.4g, "eigen": %.4g}, "one_sample": {)",
              operations / best_time(1, [&] { discern::detail::assign_product(product, A, A); }),
              operations / best_time(1, [&] { product.noalias() = A * A; }));
  time_one_sample(10, 784);
  std::printf(", ");
  time_one_sample(38, 504);
  std::printf(", ");
  time_one_sample(15, 3000);
  std::printf(R"(}, "factorisations": {)");
  time_factorisations(100);
  std::printf(", ");
  time_factorisations(500);
  std::puts("}}");
}
