#pragma once

// The steps of a pipeline, each under its name in a model file.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <discern/features/pipeline.hpp>

#include "samples.hpp"

namespace discern::python {

struct Map {
  FeatureStep step;
};

inline void bind_feature_maps(nb::module_& module) {
  using Count = std::optional<int>;
  using Seed = std::uint64_t;
  const auto automatic = [](const char* name) { return nb::arg(name) = nb::none(); };
  nb::class_<Map>(module, "Map")
      .def_static("standard", [] { return Map{StandardScaling()}; })
      .def_static("unit", [] { return Map{UnitLength()}; })
      .def_static("impute", [] { return Map{Impute()}; })
      .def_static(
          "onehot",
          [](const Indices& columns, Count least, Count most) {
            return Map{OneHot{columns, least, most}};
          },
          nb::arg("columns"), automatic("min_count"), automatic("max_levels"))
      .def_static(
          "projection",
          [](int size, Seed seed) {
            return Map{RandomProjection{size, seed}};
          },
          nb::arg("dimensions"), nb::arg("seed") = 0)
      .def_static(
          "rbf",
          [](Count size, std::optional<double> gamma, Seed seed, bool keeps) {
            return Map{RbfKernel{size, gamma, seed, keeps}};
          },
          automatic("landmarks"), automatic("gamma"), nb::arg("seed") = 0,
          nb::arg("keep_samples") = true)
      .def_static(
          "learned",
          [](Count size, Seed seed, bool keeps) {
            return Map{LearnedKernel{size, seed, keeps}};
          },
          automatic("landmarks"), nb::arg("seed") = 0, nb::arg("keep_samples") = true);
}

}  // namespace discern::python
