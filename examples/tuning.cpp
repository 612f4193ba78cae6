// Grid search by cross-validation, the figures for each class, and a test between two methods.

#include <discern/discern.hpp>
#include <iostream>

#include "digits.hpp"

int main() {
  const Digits digits = load_digits();
  const discern::Grid grid = {{"beta", {"0", "0.1", "1"}}, {"rule", {"argmax", "nearest"}}};
  const auto search = discern::grid_search(discern::WCSDLSR<>(), digits.X, digits.y, grid,
                                           discern::stratified_folds(digits.y, 5));
  for (const auto& [name, value] : search.trials[search.best].settings)
    std::cout << name << '=' << value << '\n';

  const auto metrics = discern::evaluate(digits.y_test, search.model.predict(digits.X_test));
  std::cout << "accuracy " << metrics.accuracy << '\n' << metrics.confusion_matrix() << '\n';

  const auto folds = discern::stratified_folds(digits.y, 10);
  const auto ours = discern::cross_validate(discern::WCSDLSR<>(), digits.X, digits.y, folds);
  const auto ridge = discern::cross_validate(discern::Ridge<>(), digits.X, digits.y, folds);
  const discern::PairedTest test =
      discern::corrected_t_test(ours.accuracies, ridge.accuracies, folds);
  std::cout << "ahead of ridge by " << test.difference << ", p = " << test.p_value << '\n';
}
