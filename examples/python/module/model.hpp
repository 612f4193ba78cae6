#pragma once

// AnyClassifier. Labels are text here, and answers are positions among the classes.

#include <nanobind/eigen/dense.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

#include <chrono>
#include <discern/any_classifier.hpp>
#include <sstream>
#include <unordered_map>

#include "feature_maps.hpp"

namespace discern::python {

using Texts = std::vector<std::string>;

/// Lets Python handle its signals during a fit; Ctrl-C then throws. Taking the GIL can mean a wait,
/// so it is not done at every iteration.
inline ProgressCallback handling_signals() {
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

template <typename Scalar, typename Model = AnyClassifier<Scalar>>
void bind_fitting(nb::class_<Model>& bound) {
  const CalibrationOptions usual;
  bound
      .def("__init__",
           [](Model* self, const std::string& method, bool paper) {
             new (self) Model(method, paper ? Preset::paper : Preset::defaults);
           })
      .def_static("methods", &Model::methods)
      .def("method", [](const Model& model) { return model.method(); })
      .def("capabilities", [](const Model& model) { return model.capabilities(); })
      .def("options", [](const Model& model) { return model.describe_options(); })
      .def("set", [](Model& model, const std::string& option,
                     const std::string& value) { model.set(option, value); })
      .def("add_maps",
           [](Model& model, const std::vector<Map>& maps) {
             std::vector<FeatureStep> steps;
             steps.reserve(maps.size());
             for (const Map& map : maps) steps.push_back(map.step);
             model = Pipeline(steps, model);
           })
      .def(
          "add_calibration",
          [](Model& model, int folds, double threshold, std::uint64_t seed, double accept) {
            model = Calibrated(model, {folds, threshold, seed, accept});
          },
          nb::arg("folds") = usual.folds, nb::arg("threshold") = usual.threshold,
          nb::arg("seed") = usual.seed, nb::arg("accept") = usual.accept)
      .def("fit",
           [](Model& model, const Samples<Scalar>& X, const Texts& names, const List<Index>& y,
              const List<double>& weights, const List<Index>& groups, int threads) {
             with_samples<Scalar>(X, threads, [&](auto&& rows) {
               Texts labels(y.size());
               for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = names.at(y(i));
               model.fit(std::forward<decltype(rows)>(rows), labels,
                         SampleInfo{vector_of(weights), vector_of(groups)}, handling_signals());
             });
           });
}

template <typename Scalar, typename Model = AnyClassifier<Scalar>>
void bind_predicting(nb::class_<Model>& bound) {
  const auto on_samples = [](auto call) {
    return [call](const Model& model, const Samples<Scalar>& X, int threads) {
      return with_samples<Scalar>(X, threads, [&](const auto& rows) { return call(model, rows); });
    };
  };
  bound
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
      .def(
          "explain",
          [](const Model& model, const Samples<Scalar>& X, int threads, Index most,
             std::optional<Index> class_index) {
            return with_samples<Scalar>(X, threads, [&](const auto& rows) {
              return model.explain(rows, {most, class_index});
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("costs", [](const Model& model) { return model.costs(); })
      .def("set_costs", [](Model& model, const std::map<std::string, double>& costs) {
        model.set_costs(costs);
      });
}

template <typename Scalar, typename Model = AnyClassifier<Scalar>>
void bind_describing(nb::class_<Model>& bound) {
  bound.def("classes", [](const Model& model) { return model.classes(); })
      .def("feature_count", [](const Model& model) { return model.feature_count(); })
      .def("has_probabilities", [](const Model& model) { return model.has_probabilities(); })
      .def("fitted_method", [](const Model& model) { return model.fitted_method(); })
      .def("report", [](const Model& model) { return model.report(); })
      .def(
          "schema", [](const Model& model) { return model.schema(); },
          nb::rv_policy::reference_internal, nb::sig("def schema(self) -> Schema | None"))
      .def("learned_matrices", [](const Model& model) { return model.learned_matrices(); })
      .def("feature_importances", [](const Model& model) { return model.feature_importances(); })
      .def("table_features", [](const Model& model) { return model.table_features(); })
      .def("maps", [](const Model& model) {
        std::vector<std::tuple<std::string, std::vector<OptionInfo>>> maps;
        for (const FittedStep<Scalar>& step : model.steps())
          maps.emplace_back(step.kind, step.options);
        return maps;
      });
}

template <typename Scalar, typename Model = AnyClassifier<Scalar>>
void bind_files(nb::class_<Model>& bound) {
  const auto load = [](const nb::bytes& file) { return Model::load(file.c_str(), file.size()); };
  bound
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
nb::class_<AnyClassifier<Scalar>> bind_model(nb::module_& module, const char* name) {
  nb::class_<AnyClassifier<Scalar>> bound(module, name);
  bind_fitting<Scalar>(bound);
  bind_predicting<Scalar>(bound);
  bind_describing<Scalar>(bound);
  bind_files<Scalar>(bound);
  return bound;
}

}  // namespace discern::python
