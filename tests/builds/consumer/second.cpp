#include <discern/discern.hpp>

int predict_in_another_unit(const discern::LCTL<>& model) {
  return model.predict(Eigen::RowVector3d(0, 1, 0))[0];
}
