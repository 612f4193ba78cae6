#pragma once

#include <cmath>

#include "support/data.hpp"

using Texts = std::vector<std::string>;

/// Customers who leave by their plan, their town and their bill. Some bills and towns are missing.
struct Customers {
  Texts plans, towns, emails;
  std::vector<double> bills, ages;
  std::vector<int> y;

  explicit Customers(int rows, std::uint64_t seed = 1, int town_count = 6) {
    const MatrixXd pulls = gaussian(town_count, 1, 77);
    detail::Random random(seed);
    for (int i = 0; i < rows; ++i) {
      const Index plan = random.below(3), town = random.below(town_count);
      const auto [bill, noise] = random.normal_pair();
      plans.emplace_back(plan == 0 ? "Monthly" : plan == 1 ? "2" : "Zürich plus");
      towns.push_back(random.below(30) == 0 ? "NA" : "town " + std::to_string(town));
      emails.push_back("user" + std::to_string(random.bits()) + "@example.org");
      bills.push_back(random.below(10) == 0 ? std::nan("") : 500 + 100 * bill);
      ages.push_back(std::round(20 + 50 * random.uniform()));
      y.push_back(2 * (plan == 0 ? 1 : -0.5) + 2 * pulls(town) + bill + 0.3 * noise > 0 ? 1 : 0);
    }
  }

  Table table() const {
    Table all;
    all.add("plan", plans);
    all.add("email", emails);
    all.add("home town", towns);
    all.add("bill", bills);
    all.add("age", ages);
    return all;
  }

  void fill(Row& row, Index i) const {
    row.set("plan", plans[i]);
    row.set("email", emails[i]);
    row.set("home town", towns[i]);
    row.set("bill", bills[i]);
    row.set("age", ages[i]);
  }
};

template <class Model>
Model fitted(Model model, const Customers& data) {
  model.fit(data.table(), data.y);
  return model;
}
