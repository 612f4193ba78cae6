// Answers one row from any saved model, with no solver compiled in.
//
//     serve churn.model plan monthly months 4 bill 80

#include <discern/fitted_model.hpp>
#include <iostream>

int main(int count, char** words) try {
  const auto model = discern::FittedModel<>::load(count > 1 ? words[1] : "churn.model");
  discern::Row row = model.row();  // All gaps. Keep one for each thread, and use it again.
  for (int i = 2; i + 1 < count; i += 2) row.set(words[i], words[i + 1]);
  std::cout << model.predict(row) << '\n';
  for (const discern::ColumnNote& note : row.inspect()) std::cerr << note.text() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
