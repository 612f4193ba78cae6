#include <discern/discern.hpp>

#if defined(WANTS_OPENMP) && defined(_OPENMP) != WANTS_OPENMP
#error "The target must bring OpenMP, unless DISCERN_OPENMP is off"
#endif

int predict_in_another_unit(const discern::LCTL<>& model);

int main() {
  discern::LCTL<> model;
  model.fit(Eigen::Matrix3d::Identity(), {7, 8, 9});
  return predict_in_another_unit(model) == 8 ? 0 : 1;
}
