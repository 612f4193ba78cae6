// The headers must work under the macros that users' programs have.

#define EIGEN_DEFAULT_TO_ROW_MAJOR

// These come with <windows.h>.
#define min(a, b) a_macro_named_min
#define max(a, b) a_macro_named_max
#define small char
#define near
#define far
#define interface struct

#include <discern/discern.hpp>
#include <iostream>
#include <sstream>

int main() {
  Eigen::MatrixXd X = discern::detail::gaussian_matrix<double>(30, 5, 1);
  std::vector<int> y;
  for (int i = 0; i < X.rows(); ++i) X(i, y.emplace_back(i % 3)) += 12;
  discern::Ridge<> model;
  model.fit(X, y);
  std::stringstream file;
  model.save(file);
  const double accuracy = discern::Ridge<>::load(file).score(X, y);

  const auto older =
      discern::LinearModel<double, std::string>::load(DISCERN_TESTS "/model/version1/lctl.model");
  const std::vector<std::string> colours =
      older.predict(Eigen::MatrixXd{{5, 1, 0, 1}, {0, 6, 1, 1}, {1, 0, 4, 2}});
  std::cout << "accuracy " << accuracy << ", " << discern::detail::comma_list(colours) << '\n';
  return accuracy == 1 && colours == std::vector<std::string>{"red", "green", "blue"} ? 0 : 1;
}
