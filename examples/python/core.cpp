// The module discern._core: AnyClassifier and the solvers, in float and double. The classes that
// users see are made from it in Python.

#include <nanobind/eigen/dense.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <Eigen/SparseCore>
#include <chrono>
#include <discern/discern.hpp>
#include <sstream>
#include <unordered_map>

namespace nb = nanobind;
using namespace discern;

namespace {

using Texts = std::vector<std::string>;

template <typename Number>
using List = nb::ndarray<nb::numpy, const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Scalar>
using Dense = nb::ndarray<nb::numpy, const Scalar, nb::ndim<2>, nb::device::cpu>;

/// The number of columns, and SciPy's three CSR arrays.
template <typename Scalar>
using Sparse = std::tuple<Index, List<int>, List<int>, List<Scalar>>;

template <typename Scalar>
using Samples = std::variant<Dense<Scalar>, Sparse<Scalar>>;

template <typename Scalar>
auto map_of(const Dense<Scalar>& X) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Eigen::Map<const Matrix<Scalar>, Eigen::Unaligned, Strides>(
      X.data(), X.shape(0), X.shape(1), Strides(X.stride(1), X.stride(0)));
}

template <typename Scalar>
auto map_of(const Sparse<Scalar>& X) {
  const auto& [columns, starts, indices, values] = X;
  return Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor>>(
      starts.size() - 1, columns, values.size(), starts.data(), indices.data(), values.data());
}

/// Calls `use` with X as an Eigen matrix in Python's own memory, while other Python threads run.
template <typename Scalar, typename Use>
auto with_samples(const Samples<Scalar>& X, int threads, const Use& use) {
  const nb::gil_scoped_release released;
  const ThreadLimit limit(threads);
  return std::visit([&](const auto& arrays) { return use(map_of<Scalar>(arrays)); }, X);
}

/// Lets Python handle its signals during a fit; Ctrl-C then throws. Taking the GIL can mean a wait,
/// so it is not done at every iteration.
ProgressCallback handling_signals() {
  using Clock = std::chrono::steady_clock;
  return [last = Clock::now()](const Progress&) mutable {
    if (Clock::now() - last < std::chrono::milliseconds(50)) return true;
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    last = Clock::now();
    return true;
  };
}

/// The position of each label in `classes`, or -1 where there is no label.
template <typename Label>
Vector<Index> positions_in(const Texts& classes, const std::vector<Label>& labels) {
  std::unordered_map<Label, Index> position;
  for (std::size_t c = 0; c < classes.size(); ++c) position[classes[c]] = static_cast<Index>(c);
  Vector<Index> positions(labels.size());
  for (Index i = 0; i < positions.size(); ++i) {
    const auto found = position.find(labels[i]);
    positions(i) = found == position.end() ? -1 : found->second;
  }
  return positions;
}

template <typename Scalar>
nb::class_<AnyClassifier<Scalar>> bind_model(nb::module_& module, const char* name) {
  using Model = AnyClassifier<Scalar>;
  const auto on_samples = [](auto call) {
    return [call](const Model& model, const Samples<Scalar>& X, int threads) {
      return with_samples<Scalar>(X, threads, [&](const auto& rows) { return call(model, rows); });
    };
  };
  const auto load = [](const nb::bytes& file) { return Model::load(file.c_str(), file.size()); };

  return nb::class_<Model>(module, name)
      .def("__init__",
           [](Model* self, const std::string& method, bool paper) {
             new (self) Model(method, paper ? Preset::paper : Preset::defaults);
           })
      .def_static("methods", &Model::methods)
      .def("method", [](const Model& model) { return model.method(); })
      .def("takes_weights", [](const Model& model) { return model.capabilities().weights; })
      .def("options",
           [](const Model& model) {
             std::vector<std::tuple<std::string, std::string, std::string, std::string>> options;
             for (const OptionInfo& option : model.describe_options())
               options.emplace_back(option.name, option.value, option.allowed, option.help);
             return options;
           })
      .def("set", [](Model& model, const std::string& option,
                     const std::string& value) { model.set(option, value); })
      .def("add_table_steps",
           [](Model& model, const Indices& categories) {
             std::vector<FeatureStep> steps = {Impute()};
             OneHot one_hot;
             one_hot.columns = categories;
             if (!categories.empty()) steps.insert(steps.begin(), one_hot);
             model = Pipeline(steps, model);
           })
      .def("add_calibration", [](Model& model) { model = Calibrated(model); })
      .def("fit",
           [](Model& model, const Samples<Scalar>& X, const Texts& names, const List<Index>& y,
              const List<double>& weights, const List<Index>& groups, int threads) {
             with_samples<Scalar>(X, threads, [&](const auto& rows) {
               Texts labels(y.size());
               for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = names.at(y(i));
               const SampleInfo info = {{weights.data(), weights.data() + weights.size()},
                                        {groups.data(), groups.data() + groups.size()}};
               model.fit(rows, labels, info, handling_signals());
             });
           })
      .def("predict", on_samples([](const Model& model, const auto& X) {
             return positions_in(model.classes(), model.predict(X));
           }))
      .def("predict_or_unknown", on_samples([](const Model& model, const auto& X) {
             return positions_in(model.classes(), model.predict_or_unknown(X));
           }))
      .def("decision_function",
           on_samples([](const Model& model, const auto& X) { return model.decision_function(X); }))
      .def("predict_proba",
           on_samples([](const Model& model, const auto& X) { return model.predict_proba(X); }))
      .def("transform",
           on_samples([](const Model& model, const auto& X) { return model.transform(X); }))
      .def("classes", [](const Model& model) { return model.classes(); })
      .def("feature_count", [](const Model& model) { return model.feature_count(); })
      .def("has_probabilities", [](const Model& model) { return model.has_probabilities(); })
      .def("report", [](const Model& model) { return model.report(); })
      .def("learned_matrices", [](const Model& model) { return model.learned_matrices(); })
      .def("feature_importances", [](const Model& model) { return model.feature_importances(); })
      .def_prop_rw(
          "metadata", [](const Model& model) { return model.metadata(); },
          [](Model& model, const Metadata& metadata) { model.metadata() = metadata; })
      .def(
          "save", [](const Model& model, const std::filesystem::path& path) { model.save(path); },
          nb::sig("def save(self, path: os.PathLike[str], /) -> None"))
      .def_static("load", load)
      .def("__getstate__",
           [](const Model& model) {
             std::ostringstream out;
             model.save(out);
             const std::string file = out.str();
             return nb::bytes(file.data(), file.size());
           })
      .def("__setstate__",
           [load](Model& self, const nb::bytes& file) { new (&self) Model(load(file)); });
}

template <typename Scalar>
void bind_solvers(nb::class_<AnyClassifier<Scalar>> model) {
  using Array = const Dense<Scalar>&;
  const nb::call_guard<nb::gil_scoped_release> released;
  model.def_static(
      "lasso_homotopy",
      [](Array D, Array Y, double lambda) { return lasso_homotopy(map_of(D), map_of(Y), lambda); },
      released);
  model.def_static(
      "lasso_ista",
      [](Array D, Array Y, double lambda, std::optional<int> max_iterations,
         std::optional<double> tolerance) {
        IstaOptions options;
        options.max_iterations = max_iterations.value_or(options.max_iterations);
        options.tolerance = tolerance.value_or(options.tolerance);
        IstaResult<Scalar> result = lasso_ista(map_of(D), map_of(Y), lambda, options);
        return std::tuple(std::move(result.codes), result.converged);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), released);
  model.def_static(
      "omp", [](Array D, Array Y, Index sparsity) { return omp(map_of(D), map_of(Y), sparsity); },
      released);
  model.def_static(
      "transform_update",
      [](Array X, Array Z, double mu) {
        return TransformUpdate<Scalar>(map_of(X), mu).solve(map_of(Z));
      },
      released);
}

}  // namespace

NB_MODULE(_core, module) {
  // nanobind itself turns InvalidInput into ValueError, and std::bad_alloc into MemoryError.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const ModelFileError& error) {
      const bool io = error.cause() == ModelFileError::Cause::io;
      PyErr_SetString(io ? PyExc_OSError : PyExc_ValueError, error.what());
    }
  });
  nb::class_<Trial>(module, "Trial")
      .def_ro("name", &Trial::name)
      .def_ro("score", &Trial::score)
      .def_ro("chosen", &Trial::chosen);
  nb::class_<FitReport>(module, "FitReport")
      .def_prop_ro("stop", [](const FitReport& report) { return to_string(report.stop); })
      .def_ro("objective", &FitReport::objective)
      .def_ro("chosen", &FitReport::chosen)
      .def_ro("notes", &FitReport::notes)
      .def_ro("warnings", &FitReport::warnings)
      .def_ro("trials", &FitReport::trials);
  bind_solvers(bind_model<double>(module, "DoubleModel"));
  bind_solvers(bind_model<float>(module, "FloatModel"));
}
