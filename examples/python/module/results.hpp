#pragma once

// The plain records that a model gives back.

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <discern/any_classifier.hpp>

#include "samples.hpp"

namespace discern::python {

inline void bind_results(nb::module_& module) {
  nb::class_<OptionInfo>(module, "Option")
      .def_ro("name", &OptionInfo::name)
      .def_ro("value", &OptionInfo::value)
      .def_ro("allowed", &OptionInfo::allowed)
      .def_ro("help", &OptionInfo::help);
  nb::class_<Capabilities>(module, "Capabilities")
      .def_ro("weights", &Capabilities::weights)
      .def_ro("gaps", &Capabilities::gaps)
      .def_ro("probabilities", &Capabilities::probabilities);
  nb::class_<Trial>(module, "Trial")
      .def_ro("name", &Trial::name)
      .def_ro("score", &Trial::score)
      .def_ro("chosen", &Trial::chosen)
      .def_ro("log_loss", &Trial::log_loss)
      .def_ro("weight", &Trial::weight);
  const auto ends = [](const Interval& range) { return std::tuple(range.low, range.high); };
  nb::class_<Estimate>(module, "Estimate")
      .def_ro("rows", &Estimate::rows)
      .def_ro("accuracy", &Estimate::accuracy)
      .def_ro("largest_class_share", &Estimate::largest_class_share)
      .def_ro("roc_auc", &Estimate::roc_auc)
      .def_ro("average_precision", &Estimate::average_precision)
      .def_ro("log_loss", &Estimate::log_loss)
      .def_prop_ro("accuracy_interval",
                   [ends](const Estimate& all) { return ends(all.accuracy_interval); })
      .def_prop_ro("roc_auc_interval",
                   [ends](const Estimate& all) { return ends(all.roc_auc_interval); });
  nb::class_<FitReport>(module, "FitReport")
      .def_prop_ro("stop", [](const FitReport& report) { return to_string(report.stop); })
      .def_ro("objective", &FitReport::objective)
      .def_ro("chosen", &FitReport::chosen)
      .def_ro("notes", &FitReport::notes)
      .def_ro("warnings", &FitReport::warnings)
      .def_ro("trials", &FitReport::trials)
      .def_ro("held_out", &FitReport::held_out);
  nb::class_<Reason>(module, "Reason")
      .def_ro("column", &Reason::column)
      .def_ro("value", &Reason::value)
      .def_ro("effect", &Reason::effect)
      .def_prop_ro("parts", [](const Reason& reason) {
        std::vector<std::tuple<std::string, double>> parts;
        parts.reserve(reason.parts.size());
        for (const Reason::Part& part : reason.parts) parts.emplace_back(part.name, part.effect);
        return parts;
      });
  nb::class_<Explanation>(module, "Explanation")
      .def_ro("class_index", &Explanation::class_index)
      .def_ro("score", &Explanation::score)
      .def_ro("base", &Explanation::base)
      .def_ro("reasons", &Explanation::reasons);
  nb::enum_<TableFeature::Kind>(module, "FeatureKind")
      .value("number", TableFeature::Kind::value)
      .value("level", TableFeature::Kind::level)
      .value("other_levels", TableFeature::Kind::other_levels)
      .value("gap", TableFeature::Kind::gap);
  nb::class_<TableFeature>(module, "Feature")
      .def_ro("kind", &TableFeature::kind)
      .def_ro("column", &TableFeature::column)
      .def_ro("level", &TableFeature::level)
      .def_ro("part", &TableFeature::part);
}

}  // namespace discern::python
