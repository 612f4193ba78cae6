#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "discern/auto/tryouts.hpp"
#include "discern/model/wrapper.hpp"

namespace discern::detail {

/// A model of any kind. The list of methods, which has Auto too, defines it.
template <typename Scalar>
ModelPointer<Scalar> read_any_model(const Section& in, Index classes);

/// A mixture of calibrated members. What only one model can tell, such as its steps, is told by the
/// weightiest.
template <typename Scalar_>
class AutoModel final : public Wrapper<Scalar_> {
 public:
  using Scalar = Scalar_;
  using Options = AutoOptions;
  static constexpr const char* name = "auto";

  explicit AutoModel(const Options& options) : options_(options) {}
  AutoModel(const Section& in, Index classes);

  const Options& options() const { return options_; }

  std::string kind() const override { return name; }
  std::string method() const override { return name; }
  std::shared_ptr<Model<Scalar>> blank() const override {
    return std::make_shared<AutoModel>(options_);
  }
  void list_options(FieldList& fields) override { list_fields(options_, fields); }
  bool is_balanced() const override { return options_.class_weight == ClassWeight::balanced; }
  Capabilities capabilities() const override;

  FitReport fit(const TrainingSet<Scalar>& given, const ProgressCallback& progress) override;
  HeldOutScores take_held_out() override { return std::exchange(held_out_, {}); }

  ScoreScale score_scale() const override {
    return is_bare() ? this->inner_->score_scale() : ScoreScale::logits;
  }

  Stages<Scalar> stages() const override;
  std::optional<Calibration> calibration() const override;
  Vector<double> importances() const override;

 private:
  void write(Writer& out) const override;

  /// Whether the scores are those of one model, as it is. So a linear one stays a `LinearModel`.
  bool is_bare() const { return this->inner_ && members_.size() <= 1 && !range_; }

  Options options_;
  std::vector<Member<Scalar>> members_;  // Empty for a file of version 1 or 2, which has one model.
  StagePointer<Scalar> range_;
  HeldOutScores held_out_;
};

template <typename Scalar>
FitReport AutoModel<Scalar>::fit(const TrainingSet<Scalar>& given,
                                 const ProgressCallback& progress) {
  TrainingSet<Scalar> data = given;
  Matrix<Scalar> storage;
  if (data.is_sparse() &&
      is_better_dense(data.sample_count(), data.feature_count(), data.sparse.entry_count()))
    data.make_dense(storage, name);

  std::optional<TableColumns<Scalar>> gaps;
  if (data.is_sparse()) check_samples(data.view());
  if (data.table == nullptr && has_gap(data.samples))
    data.table = &gaps.emplace(schema_of_gaps(data.samples));

  // The weights are fixed here, so that every fold and every judgement has the same.
  if (is_balanced()) data = with_class_factors(data, balancing_factors(data.class_weights()));

  Tryouts<Scalar> tryouts(data, options_, progress);
  tryouts.run();
  members_ = std::move(tryouts.members);
  this->inner_ = members_[0].model;
  const bool is_text = data.table != nullptr && data.table->fit_of_scores;
  const bool trees_alone = members_.size() == 1 && members_[0].gives_logits();
  if (!data.is_sparse() && options_.family != AutoFamily::linear && !trees_alone && !is_text)
    range_ = range_of(data);
  held_out_ =
      std::move(score_scale() == ScoreScale::logits ? tryouts.held_out : tryouts.raw_scores);
  return tryouts.report;
}

template <typename Scalar>
Stages<Scalar> AutoModel<Scalar>::stages() const {
  if (is_bare()) return this->inner_->stages();
  if (members_.size() == 1) return members_[0].stages(range_);
  const auto mixture = std::make_shared<MixtureStage<Scalar>>();
  for (const Member<Scalar>& member : members_) {
    mixture->members.push_back(member.stages(range_));
    mixture->weights.push_back(member.weight);
  }
  return {{mixture}};
}

template <typename Scalar>
std::optional<Calibration> AutoModel<Scalar>::calibration() const {
  if (members_.empty()) return std::nullopt;
  const ScoreCurve& first = members_[0].curve;
  return Calibration{is_bare() ? first : ScoreCurve::identity(first.offsets.size())};
}

template <typename Scalar>
Vector<double> AutoModel<Scalar>::importances() const {
  if (members_.size() <= 1) return this->inner_->importances();
  Vector<double> mean;
  for (const Member<Scalar>& member : members_) {
    const Vector<double> own = member.model->importances();
    if (own.size() == 0 || !(own.sum() > 0)) continue;
    if (mean.size() == 0) mean.setZero(own.size());
    mean += member.weight / own.sum() * own;
  }
  return mean;
}

template <typename Scalar>
Capabilities AutoModel<Scalar>::capabilities() const {
  Capabilities can;
  can.weights = can.sparse = can.probabilities = true;
  can.linear = options_.family == AutoFamily::linear;
  can.gaps = !can.linear;
  can.exportable = options_.family != AutoFamily::any && options_.rule == Rule::argmax;
  can.keeps_samples = options_.rule == Rule::nearest;
  if (!this->inner_)
    can.keeps_samples |= options_.family == AutoFamily::any && options_.keep_samples;
  if (this->inner_) can.keeps_samples |= this->inner_->capabilities().keeps_samples;
  for (const Member<Scalar>& member : members_)
    can.keeps_samples |= member.model->capabilities().keeps_samples;
  return can;
}

template <typename Scalar>
void AutoModel<Scalar>::write(Writer& out) const {
  write_options(out, options_);
  if (members_.empty()) return this->inner_->write_model(out);
  if (range_) range_->write(out);
  out.section("members", [&] {
    for (const Member<Scalar>& member : members_) {
      out.section("member", [&] {
        out.real("weight", member.weight);
        write_curve(out, member.curve);
        member.model->write_model(out);
      });
    }
  });
}

template <typename Scalar>
AutoModel<Scalar>::AutoModel(const Section& in, Index classes)
    : options_(read_options<Options>(in)) {
  if (const auto only = in.find("model")) {
    this->inner_ = read_any_model<Scalar>(*only, classes);
    return;
  }
  in["members"].for_each([&](std::string_view /*tag*/, const Section& member) {
    members_.push_back({read_any_model<Scalar>(member["model"], classes),
                        read_curve(member, classes), read_share(member["weight"])});
    require_intact(members_.size() <= 16 && members_.back().model->stages().input_count() ==
                                                members_[0].model->stages().input_count(),
                   "the members of its mixture disagree");
  });
  require_intact(!members_.empty(), "its mixture is empty");
  this->inner_ = members_[0].model;
  if (const auto range = in.find("clamp"))
    range_ = std::make_shared<ClampStage<Scalar>>(*range, this->inner_->stages().input_count());
}

}  // namespace discern::detail
