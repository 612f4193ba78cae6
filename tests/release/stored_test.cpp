// Every method has a stored file, every stored file opens, and stored sums still fit.
//
//   stored_test FOLDER       the one that holds version1/, version2/ and so on

#include <discern/accumulator.hpp>
#include <discern/any_classifier.hpp>
#include <set>

#include "expect.hpp"

int main(int argc, char** argv) try {
  using namespace discern;
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];

  std::set<std::string> stored;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.path().extension() == ".model")
      stored.insert(AnyClassifier<>::load(file.path()).method());
  }
  for (const std::string& method : AnyClassifier<>::methods())
    expect(__LINE__, stored.count(method) == 1, ("a file of " + method + " is stored").c_str());

  auto sums = Accumulator<std::string>::load(folder / "version2/removable.sums");
  EXPECT(sums.weight() == 30);
  sums.remove_class("elm");
  AnyClassifier<> model("ridge");
  model.set("lambda", "1");
  model.fit(sums);
  const Eigen::MatrixXd X{{4, 0.5, -1}, {0.25, 3.5, 1}};
  EXPECT(is_near(model.decision_function(X),
                 Eigen::MatrixXd{{1.01875539, -0.01875539}, {0.25695999, 0.74304001}}));
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
