#pragma once

// The classifier that chooses. It scores each candidate on rows that it has not seen, and mixes the
// ones that help. auto/ has the candidates, and how they are weighed.

#include "discern/auto/method_list.hpp"

namespace discern {

/// A mixture of boosted trees, linear WCSDLSR and WCSDLSR behind the kernel maps, or as few of them
/// as the data needs. It always has probabilities. X is a `Table`, or has one sample a row in any
/// units, and y has a label for each row.
///
///     Auto<double> model;
///     FitReport report = model.fit(X, y);
///     std::vector<int> labels = model.predict(X_new);
///     model.save("best.model");
///
/// `Scalar` is float or double, and `Label` an integer type or std::string. The calls that all
/// classifiers share are explained in model/classifier.hpp and model/predictor.hpp.
template <typename Scalar = double, typename Label = int>
class Auto : public detail::Estimator<Auto<Scalar, Label>, detail::AutoModel<Scalar>, Label> {
  using Base = typename Auto::Estimator;

 public:
  /// Auto() has the default options, and Auto(options) takes an `AutoOptions`.
  using Base::Base;

  /// fit(X, y) returns a `FitReport`, whose `trials` are the candidates and their figures. It takes
  /// weights and groups, and sparse X. Bad data throws `InvalidInput`.
  using Base::fit;

  /// predict(X) gives each row's likeliest class, and predict_proba(X) the probabilities. Before
  /// `fit` they throw `NotFitted`.
  using Base::predict;
  using Base::predict_proba;

  /// save(path) writes the model to a file, and Auto::load(path) reads it.
  using Base::load;
  using Base::save;
};

}  // namespace discern
