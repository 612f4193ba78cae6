// Each form of the vector kernels must train the models that the plain form does. With --best it
// only prints the form that this processor gets.

#include <Eigen/SparseCore>
#include <discern/discern.hpp>
#include <iostream>

#include "../support/forms.hpp"

namespace {

const char* name_of(discern::detail::Vectors form) {
  const char* const names[] = {"plain", "avx2", "avx512"};
  return names[static_cast<int>(form)];
}

/// The number of forms in which the model's scores are not those of the plain form.
template <class Scalar, class Samples>
int count_strays(const std::string& name, discern::AnyClassifier<Scalar, int> model,
                 const Samples& X, const std::vector<int>& y, double allowed) {
  discern::Matrix<Scalar> plain;
  int strays = 0;
  for (const discern::detail::Vectors form : runnable_forms()) {
    const UsingForm in_use(form);
    model.fit(X, y);
    discern::Matrix<Scalar> scores = model.decision_function(X);
    scores.row(0) = model.decision_function(Samples(X.topRows(1)));  // It has its own kernel.
    if (plain.size() == 0) plain = scores;
    const double gap = (scores - plain).norm() / plain.norm();
    if (gap <= allowed) continue;
    std::cout << name << " in " << name_of(form) << " is off by " << gap << '\n';
    ++strays;
  }
  return strays;
}

}  // namespace

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::cout << name_of(discern::detail::best_vectors()) << '\n';
    return 0;
  }
  using Model = discern::AnyClassifier<double, int>;
  constexpr int classes = 19;  // No register holds a whole number of them.
  Eigen::MatrixXd X = discern::detail::gaussian_matrix<double>(150, 53, 1);
  std::vector<int> y;
  for (int i = 0; i < X.rows(); ++i) X(i, y.emplace_back(i % classes)) += 5;

  int strays = 0;
  for (const char* method : {"ridge", "wcsdlsr", "lctl", "rlctl", "src"})
    strays += count_strays(method, Model(method), X, y, 1e-3);
  const Model ridge("ridge");
  strays +=
      count_strays<double>("rbf", discern::Pipeline({discern::RbfKernel()}, ridge), X, y, 1e-3);

  discern::detail::Random random(1);
  Eigen::SparseMatrix<double, Eigen::RowMajor> words(X.rows(), 20'000);
  for (int i = 0; i < X.rows(); ++i) {
    words.insert(i, y[i]) = 1;
    for (long k = 1; k < 10; ++k) words.insert(i, 2000 * k + random.below(40)) = 0.5;
  }
  words.makeCompressed();
  strays += count_strays("sparse wcsdlsr", Model("wcsdlsr"), words, y, 1e-3);
  std::cout << strays << " strays in " << runnable_forms().size() << " forms\n";
  return strays == 0 ? 0 : 1;
}
