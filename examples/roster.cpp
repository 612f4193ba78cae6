// A service that enrols and forgets people while other threads go on predicting. Digits stand in
// for the people.

#include <atomic>
#include <chrono>
#include <discern/wcsdlsr.hpp>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "digits.hpp"

/// WCSDLSR needs the samples, so the roster keeps them, and each change fits a new model beside the
/// one in use. The model holds no samples, and the next one has never seen a person who has left.
class Roster {
 public:
  using Model = discern::WCSDLSR<>;

  /// `samples` has one a row, and replaces any that the person had.
  void enrol(int person, const Eigen::MatrixXd& samples) {
    change([&](People& people) { people[person] = samples; });
  }

  void forget(int person) {
    change([&](People& people) { people.erase(person); });
  }

  /// Null while there are fewer than two people. It stays valid through later changes.
  std::shared_ptr<const Model> model() const {
    const std::lock_guard lock(publishing_);
    return model_;
  }

 private:
  using People = std::map<int, Eigen::MatrixXd>;

  /// If the fit throws, nothing has changed.
  template <typename Edit>
  void change(const Edit& edit) {
    const std::lock_guard one_writer(changing_);
    People people = people_;
    edit(people);
    const std::shared_ptr<const Model> next = people.size() < 2 ? nullptr : fit(people);
    people_ = std::move(people);
    const std::lock_guard lock(publishing_);
    model_ = next;
  }

  static std::shared_ptr<const Model> fit(const People& people) {
    std::vector<int> y;
    for (const auto& [person, samples] : people) y.insert(y.end(), samples.rows(), person);
    Eigen::MatrixXd X(y.size(), people.begin()->second.cols());
    Eigen::Index row = 0;
    for (const auto& [person, samples] : people) {
      if (samples.cols() != X.cols()) throw discern::InvalidInput("the samples' widths differ");
      X.middleRows(row, samples.rows()) = samples;
      row += samples.rows();
    }
    const auto model = std::make_shared<Model>();
    model->fit(X, y);
    return model;
  }

  std::mutex changing_;            // Held through a fit, by writers alone.
  mutable std::mutex publishing_;  // Held only while a pointer is copied.
  People people_;
  std::shared_ptr<const Model> model_;
};

int main() {
  const Digits digits = load_digits();
  Roster roster;
  std::atomic<bool> open = true;
  std::atomic<std::size_t> answers = 0;
  const auto serve = [&] {
    for (Eigen::Index i = 0; open; i = (i + 1) % digits.X_test.rows()) {
      if (const auto model = roster.model()) answers += model->predict(digits.X_test.row(i)).size();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  };
  std::thread first(serve), second(serve);

  for (int person = 0; person < 10; ++person) {
    std::vector<Eigen::Index> rows;
    for (Eigen::Index i = 0; i < digits.X.rows(); ++i) {
      if (digits.y[i] == person) rows.push_back(i);
    }
    roster.enrol(person, digits.X(rows, Eigen::seqN(0, digits.X.cols())));
  }
  roster.forget(7);
  open = false;
  first.join();
  second.join();

  std::cout << answers << " answers during the changes; enrolled:";
  const auto model = roster.model();
  for (const int person : model->classes()) std::cout << ' ' << person;
  std::cout << '\n';
}
