#pragma once

#include <memory>

#include "discern/model/classifier.hpp"
#include "discern/model/method_model.hpp"

namespace discern::detail {

/// The public class of one method. `Shell` derives from it, and adds what the method learns.
template <typename Shell, typename Method, typename Label>
class Estimator : public Classifier<typename Method::Scalar, Label> {
  using Base = Classifier<typename Method::Scalar, Label>;
  using Held = ModelOf<Method>;

 public:
  using Options = typename Method::Options;

  Estimator() : Estimator(Options()) {}

  /// The options are checked by `fit`.
  explicit Estimator(const Options& options) : Base(std::make_shared<Held>(options)) {}

  /// The options of the next `fit`.
  const Options& options() const { return as_kind<Held>(Base::recipe_of(*this)).options(); }

  /// Opens a model of this method, from a binary stream, a path or memory. It converts between
  /// float and double. Throws `ModelFileError`.
  static Shell load(std::istream& in) { return Base::template load_as<Shell>(in); }
  static Shell load(const std::filesystem::path& path) { return load_path<Shell>(path); }
  static Shell load(const void* bytes, std::size_t size) { return load_bytes<Shell>(bytes, size); }

 protected:
  const Method& learned() const { return this->template model_as<Held>().learned(); }

  /// A value from `report().chosen`.
  double chosen(const char* name) const {
    this->template model_as<Held>();
    const auto found = this->report().chosen.find(name);
    require(found != this->report().chosen.end(), "this model's report has no ", name);
    return found->second;
  }

 private:
  friend Base;

  static ModelPointer<typename Method::Scalar> read_model(const Section& in, Index classes) {
    check_kind(in, Held::name);
    return std::make_shared<Held>(in, classes);
  }
};

}  // namespace discern::detail
