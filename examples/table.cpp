// Trains on a table of strings, as a database or a CSV file gives them, and saves the model.

#include <discern/table.hpp>
#include <discern/wcsdlsr.hpp>
#include <iostream>

int main() {
  discern::Table table;
  table.add("plan",
            {"monthly", "monthly", "Monthly", "yearly", "yearly", "yearly", "monthly", "?"});
  table.add("months", {"2", "5", "", "40", "26", "33", "3", "51"});
  table.add("bill", {"$70.50", "$99", "$85", "$20", "$64.25", "$30", "$91", "$25"});
  const std::vector<std::string> y = {"leaves", "leaves", "leaves", "stays",
                                      "stays",  "stays",  "leaves", "stays"};

  discern::WCSDLSR<double, std::string> model;  // Or discern::Auto, from <discern/auto.hpp>.
  model.fit(table, y);
  model.save("churn.model");

  std::cout << model.predict(table)[0] << '\n';  // leaves
}
