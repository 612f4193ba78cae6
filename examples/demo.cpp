// Trains the estimators on handwritten digits, and prints their accuracy and time.

#include <chrono>
#include <cstdio>
#include <discern/auto.hpp>
#include <discern/lctl.hpp>

#include "digits.hpp"

discern::FitReport measure(const char* name, discern::Classifier<>&& model, const Digits& digits) {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto start = Clock::now();
  model.fit(digits.X, digits.y);
  const auto fitted = Clock::now();
  const double accuracy = model.score(digits.X_test, digits.y_test);
  const Milliseconds predicting = Clock::now() - fitted;
  std::printf("%-24s %7.1f%% %9.1f ms %9.2f us\n", name, 100 * accuracy,
              Milliseconds(fitted - start).count(),
              1000 * predicting.count() / static_cast<double>(digits.y_test.size()));
  return model.report();
}

int main() {
  const Digits digits = load_digits();
  std::printf("Handwritten digits: %zu to train on, %zu to test on, 64 features, 10 classes\n\n",
              digits.y.size(), digits.y_test.size());
  std::printf("%-24s %8s %12s %12s\n", "", "accuracy", "training", "a sample");
  const discern::FitReport automatic = measure("Auto", discern::Auto<>(), digits);
  measure("Rectified LCTL", discern::RectifiedLCTL<>(), digits);
  measure("WCSDLSR", discern::WCSDLSR<>(), digits);
  measure("LCTL", discern::LCTL<>(), digits);
  measure("Ridge", discern::Ridge<>(), digits);

  std::printf("\nWhat Auto tried, on training rows that it held out:\n");
  for (const discern::Trial& trial : automatic.trials)
    std::printf("%-24s %7.1f%%%s\n", trial.name.c_str(), 100 * trial.score,
                trial.chosen ? "  chosen" : "");
}
