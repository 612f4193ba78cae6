// A program of its own, because it replaces operator new and has Eigen assert on its own heap.

#undef NDEBUG
#define EIGEN_RUNTIME_NO_MALLOC

#include <Eigen/SparseCore>
#include <array>
#include <cstdlib>
#include <discern/fitted_model.hpp>
#include <discern/model/linear_model.hpp>
#include <iostream>

namespace {
int allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

int main() {
  using Model = discern::LinearModel<double, std::string>;
  const auto model = Model::load(DISCERN_TESTS "/model/version1/calibrated.model");
  const auto gated = Model::load(DISCERN_TESTS "/model/version2/strangers.model");
  const auto hashed = Model::load(DISCERN_TESTS "/model/version2/sparse.model");
  const Eigen::MatrixXd X{{5, 1, 0, 1}, {0, 6, 1, 1}};
  const Eigen::VectorXd x = X.row(1);
  Eigen::VectorXd scores(3);
  std::array<discern::RankedClass<>, 2> best;
  const int starts[] = {0, 1}, columns[] = {5'000'000};
  const double values[] = {6};
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> sparse_x(
      1, hashed.feature_count(), 1, starts, columns, values);

  const auto served =
      discern::FittedModel<>::load(DISCERN_TESTS "/model/version2/table_calibrated.model");
  discern::Row row = served.row();
  Eigen::VectorXd probabilities(served.classes().size());

  allocations = 0;
  Eigen::internal::set_is_malloc_allowed(false);
  for (const discern::SchemaColumn& column : served.schema()->columns()) {
    const bool is_number = column.role == discern::Role::number;
    row.set(column.name, is_number ? " 1 234.56789012345678901 "
                                   : "A level that is too long for a short string");
    if (!column.levels().empty()) row.set(column.name, column.levels()[0]);
  }
  const std::string& label = served.predict(row);
  served.probabilities_into(row, probabilities);
  model.scores_into(X.row(0), scores);
  const Eigen::Index strided = model.predict_index(X.row(0));
  const Eigen::Index contiguous = model.predict_index(x);
  model.best_classes(x, best);
  const std::optional<Eigen::Index> known = gated.predict_index_or_unknown(x);
  const Eigen::Index sparse = hashed.predict_index(sparse_x);
  Eigen::internal::set_is_malloc_allowed(true);
  std::cout << allocations << " allocations\n";
  const bool right = model.classes()[strided] == "red" && model.classes()[contiguous] == "green" &&
                     best[0].index == contiguous && known == contiguous && sparse == contiguous &&
                     probabilities(&label - served.classes().data()) == probabilities.maxCoeff();
  return allocations == 0 && right && scores(strided) == scores.maxCoeff() ? 0 : 1;
}
