#include <Eigen/SparseCore>

#include "support/shells.hpp"

TEST_CASE("A few wild cells cost next to nothing, and their rows are named", "[messy]") {
  for (int seed = 0; seed < 18; ++seed) {
    const Labelled clean = clouds(300, 12, 3, seed + 1, 1.5), test = clouds(600, 12, 3, 99, 1.5);
    Labelled spoiled = clean;
    detail::Random random(seed);
    const Index row = random.below(300);
    const double value = seed % 2 == 0 ? -9999 : 1e9;
    spoiled.X(row, random.below(12)) = value;
    if (seed % 4 < 2) spoiled.X.row(row).setConstant(value);

    const int form = seed % 3;
    Any model(form > 0 ? "wcsdlsr" : seed % 2 == 0 ? "lctl" : "rlctl");
    if (form == 0) model = Calibrated(model);
    const auto fit = [&](const Labelled& data) {
      if (form == 0) return model.fit(data.X, data.y);
      return form == 1 ? model.fit(data.X.sparseView(), data.y) : model.fit(stream_of(data, 64));
    };
    CAPTURE(seed);
    CHECK_THAT(detail::comma_list(fit(clean).notes), !says("wild"));
    const double accuracy = model.score(test.X, test.y);
    const auto loss = [&] {
      return log_loss(model.predict_proba(test.X), model.classes(), test.y);
    };
    const double clean_loss = form == 0 ? loss() : 0;
    CHECK_THAT(detail::comma_list(fit(spoiled).notes), says(detail::concat("row ", row, ",")));
    CHECK(model.score(test.X, test.y) > accuracy - 0.02);
    if (form == 0) CHECK(loss() < clean_loss + 0.05);
  }
}

TEST_CASE("Skewed amounts, rare marks and counts are not wild", "[messy]") {
  Labelled data = clouds(2000, 4, 2, GENERATE(1, 2, 3));
  data.X.col(0) = (3 * data.X.col(0)).array().exp();
  data.X.col(1) = (data.X.col(1).array() > data.X.col(1).maxCoeff() - 0.2).cast<double>() * 5000;
  data.X.col(2) = (4 * data.X.col(2).array().abs()).floor();
  CHECK_THAT(detail::comma_list(Ridge<>().fit(data.X, data.y).notes), !says("wild"));
  CHECK_THAT(detail::comma_list(Ridge<>().fit(data.X.sparseView(), data.y).notes), !says("wild"));
}
