// Columns of dates and times.

#include <cstdio>

#include "support/shells.hpp"
#include "support/tables.hpp"

namespace {

struct Date {
  int year = 1970, month = 1, day = 1;

  /// Counted out day by day.
  static Date after(int days) {
    Date date;
    while (days-- > 0) date.advance();
    return date;
  }

  void advance() {
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int lengths[] = {31, is_leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (++day <= lengths[month - 1]) return;
    day = 1;
    month = month % 12 + 1;
    year += month == 1 ? 1 : 0;
  }

  /// In `pattern`, Y, M and D are the numbers, y is the year of two digits, and N a month's name.
  std::string written(std::string_view pattern = "Y-M-D") const {
    const auto two = [](int n) { return std::to_string(100 + n % 100).substr(1); };
    std::string text;
    for (const char c : pattern) {
      text += c == 'Y'   ? std::to_string(year)
              : c == 'y' ? two(year)
              : c == 'M' ? two(month)
              : c == 'D' ? two(day)
              : c == 'N' ? std::string(detail::month_names[month - 1].substr(0, 3))
                         : std::string(1, c);
    }
    return text;
  }
};

constexpr int new_year_2024 = 19'723;  // A Monday.

Table table_of_days(const std::vector<int>& days, std::string_view pattern = "Y-M-D") {
  Texts cells;
  for (const int day : days) cells.push_back(Date::after(new_year_2024 + day).written(pattern));
  Table table;
  table.add("sold", cells);
  return table;
}

std::vector<int> random_days(int rows, int span) {
  detail::Random random(3);
  std::vector<int> days(rows);
  for (int& day : days) day = static_cast<int>(random.below(span));
  return days;
}

Table one_column(const Texts& cells, std::optional<Role> role = {}) {
  Table table;
  table.add("sold", cells, role);
  return table;
}

}  // namespace

TEST_CASE("Every day of a century and a half has its number, month and weekday", "[times]") {
  detail::Timeline line;
  line.last = 1e5;
  Date date;
  int wrong = 0;
  for (int day = 0; day < 55'000; ++day, date.advance()) {
    wrong += line.read(date.written()) != day ||
             line.place_in(detail::Timeline::Cycle::month, day + 0.9) != date.month - 1 ||
             line.place_in(detail::Timeline::Cycle::weekday, day) != (day + 3) % 7;
  }
  CHECK(wrong == 0);
  CHECK(line.read("1969-12-31") == -1);
}

TEST_CASE("The usual spellings of a time are one time, and other cells are none", "[times]") {
  const detail::Timeline line;
  const double day = new_year_2024 + 142;
  for (const char* cell :
       {"2024-05-22", "2024/5/22", "2024.05.22", "22.05.2024", "5/22/2024", "22 May 2024",
        "May 22nd, 2024", "22-MAY-24", "22MAY2024", "Wednesday, May 22, 2024", "2024年5月22日",
        "20240522", "2024-W21-3", "2024W213", "2024_05_22"}) {
    CAPTURE(cell);
    CHECK(line.read(cell) == day);
  }
  for (const char* cell :
       {"2024-05-22T18:00", "2024-05-22 18:00:00.000Z", "2024-05-22T18:00:00+02:00",
        "20240522T180000", "5/22/2024 6:00 PM", "Wed, 22 May 2024 18:00:00 GMT",
        "22/May/2024:18:00:00 -0700", "May 22, 2024 at 6:00 p.m. EDT", "2024-05-22T18",
        "5/22/2024 6 PM", "Wed May 22 18:00:00 2024", "Wed May 22 18:00:00 +0000 2024",
        "2024:05:22 18:00:00", "2024-05-22T18:00+02:00[Europe/Paris]"}) {
    CAPTURE(cell);
    CHECK(line.read(cell) == day + 0.75);
  }
  CHECK(line.read("2024-05") == day - 21);
  CHECK(line.read("May 2024") == day - 21);
  CHECK(line.read("2024-Q2") == line.read("2024-04-01"));
  CHECK(line.read("2020-W01") == line.read("2019-12-30"));
  CHECK(line.read("2020-W53-7") == line.read("2021-01-03"));
  CHECK(std::isnan(line.read("9999-12-31").value()));
  for (const char* cell :
       {"2023-02-29", "2024-13-01", "1.2.10", "10-20", "555-123-4567", "May", "2024-05-22 25:00",
        "2024-05-22 or so", "03/04/2024", "10.0.0.1", "12 13 2024", "2019-20", "May May 2024",
        "12:30", "2024-05-22 18", "2024-Q5", "2024-W54", "[1]"}) {
    CAPTURE(cell);
    CHECK_FALSE(line.read(cell));
  }
}

TEST_CASE("A column's dates give the same codes however they are written", "[times]") {
  const std::vector<int> days = random_days(150, 900);
  const Table iso = table_of_days(days);
  const MatrixXd codes = learn_schema(iso).encode(iso);
  CHECK(codes.cols() == 3);
  const char* pattern =
      GENERATE("D/M/Y", "M/D/Y", "D.M.Y", "D-N-y", "N D, Y", "M/D/y", "D/M/y", "y-M-D", "YMD");
  const Table table = table_of_days(days, pattern);
  const Schema schema = learn_schema(table);
  CHECK(schema.encode(table) == codes);
  CHECK(schema.encode(iso) == codes);
  // One row would leave doubt, but training did not.
  CHECK(schema.encode(table_of_days({33}, pattern)) == schema.encode(table_of_days({33})));
}

TEST_CASE("Dates that could be misread are refused by name", "[times]") {
  Table table = table_of_days({1, 2, 33, 34, 64, 65}, "D/M/Y");
  CHECK_THROWS_WITH(learn_schema(table), says("\"sold\"") && says("give the order of its dates"));
  table.set_date_order(0, DateOrder::dmy);
  const Schema schema = learn_schema(table);
  CHECK(schema.encode(table)(5, 0) == 64);
  CHECK(learn_schema(with_roles(table.take({0}), schema)).input(0).timeline.order ==
        DateOrder::dmy);
  for (const char* cell : {"01/13/2024", "soon", "1700000000", "12:30"})
    CHECK_THROWS_WITH(schema.encode(one_column({cell})), says("\"sold\"") && says("31/05/2024"));

  const Table mixed = one_column({"13/01/2024", "14/01/2024", "01/15/2024"});
  CHECK_THROWS_WITH(learn_schema(mixed).encode(mixed), says("01/15/2024"));
  const Schema numbers = learn_schema(one_column({"1.5", "2", "?"}, Role::number));
  CHECK_THROWS_WITH(numbers.encode(table), says("\"sold\"") && says("no times"));
}

TEST_CASE("A word among dates is refused, or a gap if the role is given", "[times]") {
  Texts cells(30, "never");
  for (int day = 0; day < 40; ++day) cells.push_back(Date::after(day).written());
  CHECK_THROWS_WITH(learn_schema(one_column(cells)), says("\"never\"") && says("role of times"));
  CHECK(learn_schema(one_column(cells, Role::time)).input(0).gap_share == 30.0 / 70);
}

TEST_CASE("Years of two digits stay together", "[times]") {
  const int first = GENERATE(1931, 1950, 1975, 1995);
  Texts whole, short_years;
  for (int year = first; year < first + 60; year += 3) {
    whole.push_back(Date{year, 5, 22}.written());
    short_years.push_back(Date{year, 5, 22}.written("M/D/y"));
  }
  Any model("ridge");
  model.fit(one_column(short_years),
            std::vector{0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1});
  CHECK(from_bytes<Any>(bytes_of(model)).schema()->encode(one_column(short_years)) ==
        learn_schema(one_column(whole)).encode(one_column(whole)));
}

TEST_CASE("The days between two dates count, after the end of training too", "[times]") {
  std::vector<int> is_late;
  const auto orders_from = [&](int start) {
    std::vector<int> ordered = random_days(300, 400), shipped;
    is_late.clear();
    for (int i = 0; i < 300; ++i) {
      is_late.push_back(i % 2);
      shipped.push_back((ordered[i] += start) + i % 5 + 8 * is_late.back());
    }
    Table table = table_of_days(ordered);
    table.add(table_of_days(shipped).columns()[0]);
    table.set_name(1, "shipped");
    return table;
  };
  Any model(GENERATE("wcsdlsr", "trees"));
  const Table first = orders_from(0), later = orders_from(800);
  model.fit(first, is_late);
  const auto served = from_bytes<FittedModel<double, int>>(bytes_of(model));
  CHECK(served.predict(later) == is_late);
  Row row = served.row();
  row.set("shipped", "2030-01-12");
  row.set("sold", "2030-01-01");
  CHECK(row.codes<double>().tail(1)(0) == 11);
  CHECK(served.explain(row).reasons.at(0).parts.at(0).name == "days since sold");
}

TEST_CASE("A later time is moved to the zone of training", "[times]") {
  const Schema schema =
      learn_schema(one_column({"2024-01-01T09:00+02:00", "2024-01-09T09:00+02:00",
                               "2024-01-03T20:00+02:00", "2024-01-04T20:00+02:00"}));
  CHECK(schema.encode(one_column({"2024-01-04T07:00Z"})) ==
        schema.encode(one_column({"2024-01-04 09:00"})));
}

TEMPLATE_TEST_CASE("Trends stop at the ends of training, and weeks go on", "[times]", float,
                   double) {
  const std::vector<int> days = random_days(300, 200);
  std::vector<int> is_late, is_weekend;
  for (const int day : days) {
    is_late.push_back(day >= 100 ? 1 : 0);
    is_weekend.push_back(day % 7 >= 5 ? 1 : 0);
  }
  AnyClassifier<TestType, int> model(GENERATE("wcsdlsr", "trees"));
  model.fit(table_of_days(days), is_late);
  CHECK(model.predict(table_of_days({-400, -3, 205, 370, 9000})) == std::vector{0, 0, 1, 1, 1});

  model.fit(table_of_days(days), is_weekend);
  const auto served = from_bytes<FittedModel<TestType, int>>(bytes_of(model));
  const Table later = table_of_days({700, 704, 705, 706});
  CHECK(served.predict(later) == std::vector{0, 0, 1, 1});
  CHECK(model.feature_count() == 1);
  CHECK(model.feature_importances().size() == 1);
  CHECK(model.capabilities().exportable);
  Row row = served.row();
  row.set("sold", "2025-12-06");
  CHECK(served.decision_function(row) == served.decision_function(later.take({2})));
  const Reason reason = served.explain(row).reasons.at(0);
  CHECK(reason.value == "2025-12-06");
  CHECK(reason.parts.at(0).name == "weekday");
}

TEST_CASE("Times that follow a file sorted by class are left out", "[times]") {
  std::vector<int> days(60), sorted(60), mixed(60);
  for (int i = 0; i < 60; ++i) {
    days[i] = i / 2;
    sorted[i] = i / 20;
    mixed[i] = i % 3;
  }
  Table table = table_of_days(days);
  table.add("noise", VectorXd(gaussian(60, 1, 1)));
  table.set_role(0, GENERATE(std::optional<Role>(), std::optional(Role::time)));
  CHECK(learn_schema(table, mixed).columns()[0].role == Role::time);
  Any model("ridge");
  CHECK_THAT(detail::comma_list(model.fit(table, sorted).notes),
             says("left out \"sold\" (times that follow"));
}

TEST_CASE("A sorted file's times are left out only if they give the class away", "[times]") {
  std::vector<int> classes(120), jittered = random_days(120, 7), by_class(120),
                                 apart = random_days(120, 30);
  Cells seconds;
  for (int i = 0; i < 120; ++i) {
    classes[i] = i / 40;
    jittered[i] += i;
    by_class[i] = 3 * (i % 40) + classes[i];
    apart[i] += 30 * classes[i];
    seconds.push(1.7e9 + 0.25 * (i - i % 2));
  }
  const auto role_of = [&](Table table) {
    table.add("noise", VectorXd(gaussian(120, 1, 1)));
    return learn_schema(table, classes).columns()[0].role;
  };
  CHECK(role_of(table_of_days(jittered)) == Role::left_out);
  CHECK(role_of(table_of_days(classes)) == Role::left_out);
  CHECK(role_of(table_of_days(by_class)) == Role::time);
  CHECK(role_of(table_of_days(apart)) == Role::time);
  Table alone = table_of_days(jittered);
  CHECK_THROWS_WITH(learn_schema(alone, classes), says("times that follow"));
  alone.set_role(0, Role::time);
  CHECK(learn_schema(alone, classes).input_count() == 1);
  Table stamps;
  stamps.add("saved", seconds);
  CHECK(role_of(stamps) == Role::left_out);
}

TEST_CASE("A stream of times gives the model of the whole table", "[times]") {
  const std::vector<int> days = random_days(200, 100);
  const Table table = table_of_days(days);
  Labelled codes;
  for (const int day : days) codes.y.push_back(day % 7 == 2 ? 1 : 0);
  const auto schema = std::make_shared<const Schema>(learn_schema(table));
  codes.X = schema->encode(table);
  SampleStream<double, int> stream = stream_of(codes, 70);
  stream.schema = schema;
  Any whole("ridge"), streamed("ridge");
  whole.fit(table, codes.y);
  streamed.fit(stream);
  CHECK(error_of(streamed.decision_function(table), whole.decision_function(table)) < 1e-3);
}
