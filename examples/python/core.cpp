// The module discern._core: tables, AnyClassifier and the solvers, in float and double. The classes
// that users see are made from it in Python.

#include <nanobind/nanobind.h>

#include "module/feature_maps.hpp"
#include "module/model.hpp"
#include "module/results.hpp"
#include "module/solvers.hpp"
#include "module/table.hpp"

NB_MODULE(_core, module) {
  using namespace discern;
  using namespace discern::python;
  // nanobind itself turns InvalidInput into ValueError, and std::bad_alloc into MemoryError.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const ModelFileError& error) {
      const bool io = error.cause() == ModelFileError::Cause::io;
      PyErr_SetString(io ? PyExc_OSError : PyExc_ValueError, error.what());
    }
  });
  bind_table(module);
  bind_results(module);
  bind_feature_maps(module);
  bind_solvers(bind_model<double>(module, "DoubleModel"));
  bind_solvers(bind_model<float>(module, "FloatModel"));
}
