// Reads the report's charts as an eye would: a mark's place against the ticks gives its value.

#include <cmath>

#include "cli/shell.hpp"

namespace {

struct Mark {
  double x, y;
  std::string text;
};

class Chart {
 public:
  Chart(const std::string& page, const std::string& label) {
    const std::size_t start = page.find("aria-label='" + label + "'");
    REQUIRE(start != std::string::npos);
    svg_ = page.substr(start, page.find("</svg>", start) - start);
  }

  /// The texts with these attributes, and no others.
  std::vector<Mark> texts(const std::string& attributes) const {
    return marks("<text x='([^']*)' y='([^']*)' " + attributes + ">([^<]*)");
  }

  std::vector<Mark> points() const { return marks("<circle cx='([^']*)' cy='([^']*)'()"); }

  /// The text of each is its width and other attributes.
  std::vector<Mark> rectangles() const {
    return marks("<rect x='([^']*)' y='([^']*)' width='([^>]*)");
  }

  double value_up(const Mark& point) const {
    const std::vector<Mark> ticks = texts("text-anchor='end'");
    const double low = std::stod(ticks.at(0).text), high = std::stod(ticks.at(1).text);
    const double baseline_drop = 4;
    return low + (high - low) * (point.y + baseline_drop - ticks[0].y) / (ticks[1].y - ticks[0].y);
  }

  double value_across(const Mark& point) const {
    const std::vector<Mark> ticks = texts("text-anchor='middle'");
    const double low = std::stod(ticks.at(0).text), high = std::stod(ticks.at(1).text);
    return low + (high - low) * (point.x - ticks[0].x) / (ticks[1].x - ticks[0].x);
  }

  /// The area under the last line, as a share of 100 by 100.
  double area() const {
    const std::size_t start = svg_.find('\'', svg_.rfind("<polyline")) + 1;
    double area = 0, x = 0, y = 0;
    for (const std::string& pair : split(svg_.substr(start, svg_.find('\'', start) - start), ' ')) {
      const Mark point{std::stod(pair), std::stod(split(pair, ',').at(1)), ""};
      area += (value_across(point) - x) * (value_up(point) + y) / 2e4;
      x = value_across(point);
      y = value_up(point);
    }
    return area;
  }

  double logarithmic_value_across(const Mark& point) const {
    const std::vector<Mark> ticks = texts("text-anchor='middle'");
    const double low = std::stod(ticks.at(0).text), high = std::stod(ticks.at(1).text);
    return low * std::pow(high / low, (point.x - ticks[0].x) / (ticks[1].x - ticks[0].x));
  }

  std::string tick_below(const Mark& mark) const {
    for (const Mark& tick : texts("text-anchor='middle'")) {
      if (tick.x == mark.x) return tick.text;
    }
    return "none";
  }

  std::string tick_beside(const Mark& mark) const {
    for (const Mark& tick : texts("text-anchor='end'")) {
      if (tick.y == mark.y) return tick.text;
    }
    return "none";
  }

 private:
  std::vector<Mark> marks(const std::string& pattern) const {
    std::vector<Mark> found;
    const std::regex regex(pattern);
    for (std::sregex_iterator at(svg_.begin(), svg_.end(), regex), end; at != end; ++at)
      found.push_back({std::stod((*at)[1]), std::stod((*at)[2]), (*at)[3]});
    return found;
  }

  std::string svg_;
};

Approx as_percent(double fraction) {
  return Approx(100 * fraction).margin(0.051);
}

}  // namespace

TEST_CASE_METHOD(Shell, "The charts of a comparison show its figures", "[cli]") {
  const auto entries = json(
      "discern compare train.csv --folds 2 --methods ridge,dlsr --sweep "
      "lambda=100,1e4,1e6 --json --report r.html");
  const std::string page = read("r.html");
  const Chart by_time(page, "accuracy % against seconds to fit and predict");
  const Chart sweep(page, "accuracy % against lambda");
  REQUIRE(by_time.points().size() == 6);
  REQUIRE(sweep.points().size() == 6);
  for (std::size_t i = 0; i < 6; ++i) {
    const auto& entry = entries[i];
    const double seconds =
        entry["fit_seconds"].get<double>() + entry["predict_seconds"].get<double>();
    CHECK(by_time.value_up(by_time.points()[i]) == as_percent(entry["accuracy"]));
    CHECK(by_time.logarithmic_value_across(by_time.points()[i]) == Approx(seconds).epsilon(0.01));
    CHECK(sweep.value_up(sweep.points()[i]) == as_percent(entry["accuracy"]));
    CHECK(sweep.tick_below(sweep.points()[i]) == entry["lambda"].get<std::string>());
  }
  CHECK_THAT(page, says("Confusion") && says("Convergence") && !says("nan"));
}

TEST_CASE_METHOD(Shell, "Two sweeps give a heat map", "[cli]") {
  const auto entries = json(
      "discern compare train.csv --folds 2 --methods ridge --sweep "
      "lambda=100,1e4,1e6 --sweep intercept=true,false --json --report r.html");
  const Chart map(read("r.html"), "accuracy by lambda and intercept");
  std::map<Texts, double> shown;
  std::map<double, int> lightness;
  const std::vector<Mark> cells = map.texts("text-anchor='middle' fill='[^']*'");
  for (std::size_t i = 0; i < cells.size(); ++i) {
    shown[{map.tick_below(cells[i]), map.tick_beside(cells[i])}] = std::stod(cells[i].text);
    lightness[std::stod(cells[i].text)] =
        std::stoi(matches(map.rectangles().at(i).text, "(\\d+)%\\)").at(0));
  }
  REQUIRE(entries.size() == 6);
  for (const auto& entry : entries) {
    const Texts place = {entry["lambda"].get<std::string>(), entry["intercept"].get<std::string>()};
    CHECK(shown[place] == as_percent(entry["accuracy"]));
  }
  CHECK(lightness.rbegin()->second < lightness.begin()->second - 40);
}

TEST_CASE_METHOD(Shell, "An evaluation's report shows the features that info names", "[cli]") {
  write("shop.csv", shop_table(90, 1));
  const std::string info = ok("discern train shop.csv -o m && discern info m");
  ok("discern evaluate m shop.csv --report r.html");
  const Chart bars(read("r.html"), "importance of the features");
  const Texts names = matches(info, "[0-9]% +(.*)"), shares = matches(info, "([0-9.]+)% ");
  REQUIRE(names.size() == 3);
  for (std::size_t i = 0; i < names.size(); ++i) {
    CHECK(bars.texts("text-anchor='end'").at(i).text == names[i]);
    CHECK(std::stod(bars.rectangles().at(i).text) / std::stod(bars.rectangles()[0].text) ==
          Approx(std::stod(shares[i]) / std::stod(shares[0])).margin(0.001));
  }
}

TEST_CASE_METHOD(Shell, "The curves and the gains agree with the figures", "[cli]") {
  Noise noise;
  std::ostringstream table("x,left\n", std::ios::ate);
  int leavers = 0;
  for (int i = 0; i < 1000; ++i) {
    const bool leaves = noise.below(5) == 0;
    leavers += leaves ? 1 : 0;
    table << noise() + noise() + (leaves ? 0.8 : 0) << (leaves ? ",gone\n" : ",stayed\n");
  }
  write("churn.csv", table.str());
  const auto figures = json(
      "discern train churn.csv -o m --probabilities && "
      "discern evaluate m churn.csv --json --report r.html");
  const std::string page = read("r.html");
  CHECK(Chart(page, "recall % against false positive rate %").area() ==
        Approx(figures["roc_auc"].get<double>()).margin(0.003));
  CHECK(Chart(page, "precision % against recall %").area() ==
        Approx(figures["average_precision"].get<double>()).margin(0.003));

  const Chart calibration(page, "came true % against mean probability %");
  REQUIRE(calibration.points().size() == 10);
  double came_true = 0;
  for (const Mark& point : calibration.points()) {
    CHECK(calibration.value_up(point) == Approx(calibration.value_across(point)).margin(10));
    came_true += calibration.value_up(point);
  }
  CHECK(came_true == Approx(leavers).margin(3));

  const std::string in_best_tenth =
      ok("sort -gr churn.csv | head -100 | grep -c gone | tr -d '\\n'");
  CHECK_THAT(page, says("<summary>gone<") && says("<td>10%</td><td>100</td><td>" + in_best_tenth));
}

TEST_CASE_METHOD(Shell, "Auto's report shows its candidates, and no convergence", "[cli]") {
  write("shop.csv", shop_table(90, 1));
  ok("discern train shop.csv -o m --method auto && discern evaluate m shop.csv --report r.html");
  CHECK_THAT(read("r.html"), says("<h2>Candidates") && !says("Convergence"));
}

TEST_CASE_METHOD(Shell, "Labels and names stay text in HTML, CSV and LaTeX", "[cli]") {
  write("odd.csv", awkward_labels);
  ok("sed -i '1s/x/<b>/' odd.csv; discern train odd.csv -o m --probabilities --folds 2");
  CHECK_THAT(ok("discern evaluate m odd.csv --csv --report r.html"),
             says("\n'=1+1,") && says(R"("a ""b"" \ */)"));
  CHECK_THAT(read("r.html"), says("&lt;script&gt;") && !says("<script"));
  CHECK_THAT(read("r.html"), says("&lt;b&gt;") && !says("<b>"));
  CHECK_THAT(ok("discern evaluate m odd.csv --latex"),
             says(R"(\textbackslash{} {*}/ ??/ 5\% \& \$\_@)"));
  CHECK_THAT(ok("discern predict m odd.csv --probabilities"),
             says("label,<script>alert(1)</script>,'=1+1,"));
}
