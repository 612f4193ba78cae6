// How cells are read, and how a column gets its role.

#include <cstdio>
#include <functional>

#include "support/tables.hpp"

namespace {

/// The schema of one column beside a column of measurements.
SchemaColumn judged(const std::string& name, int rows, const std::function<std::string(int)>& cell,
                    const std::vector<int>& y = {}) {
  Texts cells;
  for (int i = 0; i < rows; ++i) cells.push_back(cell(i));
  Table table;
  table.add(name, cells);
  table.add("x", VectorXd(gaussian(rows, 1, 1)));
  return learn_schema(table, y).columns()[0];
}

std::string number(long value) {
  return std::to_string(value);
}

VectorXd codes_of(const Texts& training, const Texts& later, std::optional<Role> role = {}) {
  Table first, second;
  first.add("c", training, role);
  second.add("c", later);
  return learn_schema(first).encode(second);
}

}  // namespace

TEST_CASE("A number in a cell is the nearest double, however it is printed", "[table]") {
  detail::Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const double value = random.normal_pair().first * std::pow(10, random.below(60) - 30);
    char text[128];
    std::snprintf(text, sizeof text, i % 2 == 0 ? "%.*g" : "%.*f", 1 + i % 25, value);
    CAPTURE(text);
    REQUIRE(detail::spelled_number(text) == std::strtod(text, nullptr));
  }
  for (const char* word :
       {"", "-", ".", "e5", "1e", "1.2.3", "0x10", "inf", "1 2", "12E345", "--1"})
    CHECK_FALSE(detail::spelled_number(word));
}

TEST_CASE("A level is the same in any case, padding or spelling of its number", "[table]") {
  const Texts training = {"oak", "Oak",  "oak",  "2",    "2.0", "00091",
                          "91",  "ЁЛКА", "ёлка", "many", "many"};
  const VectorXd plain = codes_of(training, {"oak", "2", "91", "ёлка", "many"});
  CHECK(plain == Eigen::Vector<double, 5>(3, 0, 1, 4, 2));
  CHECK(codes_of(training, {" OAK\t", "+2.00", "091", "Ёлка", "\xC2\xA0Many\r\n"}) == plain);
  CHECK(codes_of(training, {"elm", "3"}) == Eigen::Vector2d(5, 5));
  CHECK(codes_of(training, {"", "?", "NA", "null"}).array().isNaN().all());
  CHECK(codes_of({"a", "a", "A", "A"}, {"A", "a"}) == Eigen::Vector2d(0, 1));
  CHECK(codes_of({"none", "none", "-", "-"}, {"-", "none"}) == Eigen::Vector2d(0, 1));

  Table table;
  table.not_missing = {"NA"};
  table.add("region", {"NA", "EU", "NA", "EU", "?"});
  CHECK(learn_schema(table).input(0).levels() == Texts{"EU", "NA"});
}

TEST_CASE("Codes with more digits than a double keeps are different levels", "[table]") {
  const std::int64_t code = (std::int64_t{1} << 60) + 1;
  Table table;
  table.add("c", std::vector{code, code, code + 1, code + 1}, Role::category);
  const auto schema = std::make_shared<const Schema>(learn_schema(table));
  Table later;
  later.add("c", Texts{std::to_string(code + 1), std::to_string(code), std::to_string(code + 2)});
  CHECK(schema->encode(later) == Eigen::Vector3d(1, 0, 2));
  Row row(schema);
  row.set("c", code + 1);
  CHECK(row.codes<double>()(0) == 1);
  CHECK(codes_of({"1234567890123456789.0", "1234567890123456789.0"}, {"1234567890123456789"},
                 Role::category)(0) == 0);
  CHECK(codes_of({"1e18", "5", "7"}, {"2000000000000000000"})(0) == 2e18);
}

TEST_CASE("Amounts are numbers, and a doubtful mark is refused", "[table]") {
  const auto values = [](const Texts& cells) { return codes_of(cells, cells); };
  CHECK(values({"$12,345", "-$7.50", "($1,000,000)"}) == Eigen::Vector3d(12345, -7.5, -1e6));
  CHECK(values({"12,5 %", "7%", "1.200,25%"}) == Eigen::Vector3d(12.5, 7, 1200.25));
  CHECK(values({"1 234", "1'000.5", "TRUE"}) == Eigen::Vector3d(1234, 1000.5, 1));
  CHECK_THROWS_WITH(values({"1,234", "5,678", "9"}), says("\"1,234\"") && says("decimal mark"));
  CHECK_THROWS_WITH(values({"1.250", "2.500,75", "9"}), says("decimal mark"));
  CHECK_THROWS_WITH(codes_of({"$1", "$2.5"}, {"£3"}), says("\"£3\"") && says("amounts in $"));
}

TEST_CASE("A role is judged on the whole column", "[table]") {
  const auto scattered = [](int i) { return number(i * 7919L % 1009); };
  CHECK(judged("n", 3000, [&](int i) { return i < 2000 ? "" : scattered(i); }).role ==
        Role::number);
  CHECK(judged("n", 300, [&](int i) { return i == 7 ? "?" : scattered(i); }).takes_gaps);
  CHECK(judged("zip", 30000, [](int i) { return "p" + number(i % 1500); }).levels().size() == 1500);
  CHECK(judged("years", 400, [](int i) {
          return i % 22 == 0 ? "<1" : i % 22 == 21 ? ">20" : number(i % 22);
        }).role == Role::category);
  CHECK(judged("diagnosis", 2000, [](int i) {
          return (i % 150 < 4 ? "V" : "250.") + number(i % 150);
        }).role == Role::category);
  CHECK_THROWS_WITH(judged("n", 300, [&](int i) { return i == 250 ? "1O" : scattered(i); }),
                    says("\"n\" has \"1O\" at row 250"));

  CHECK(judged("n", 50, [](int) { return ""; }).reason == "empty");
  CHECK(judged("n", 50, [](int i) { return number(i * 7 % 50); }).reason == "row numbers");
  CHECK(judged("n", 50, [](Index i) { return number(i * i); }).reason == "serial numbers");
  CHECK(judged("PassengerId", 50, scattered).reason == "ids");
  CHECK(judged("acid", 50, scattered).role == Role::number);
  CHECK(judged("key", 50, [&](int i) { return "k" + scattered(i); }).reason ==
        "nearly all different");
}

TEST_CASE("Ids that repeat are groups, unless they are a category of shops", "[table]") {
  std::vector<int> by_id, by_row;
  for (int i = 0; i < 1200; ++i) {
    by_id.push_back(i % 30 % 4 < 2 ? 1 : 0);
    by_row.push_back(static_cast<int>(detail::Random(i).below(2)));
  }
  CHECK(judged(
            "patient_id", 1200, [](int i) { return number(i % 300); }, by_row)
            .role == Role::group);
  CHECK(judged(
            "patient_id", 1200, [](int i) { return number(i % 30); }, by_id)
            .role == Role::group);
  CHECK(judged(
            "shop_id", 1200, [](int i) { return number(i % 30); }, by_row)
            .role == Role::category);
  std::sort(by_row.begin(), by_row.end());
  CHECK(judged(
            "shop_id", 1200, [](int i) { return number(i % 30); }, by_row)
            .role == Role::category);
}

TEST_CASE("A later table is matched by name, and what does not fit is named", "[table]") {
  const Customers data(60);
  const Schema schema = learn_schema(data.table());
  const auto with = [&](const std::string& town_name, const Texts& ages) {
    Table later;
    later.add("AGE", ages);
    later.add("extra", {1, 2});
    later.add(town_name, {"town 1", "Atlantis"});
    later.add("bill", {"400", "500"});
    later.add("plan", {"monthly", "2"});
    return later;
  };
  const MatrixXd codes = schema.encode(with("Home_Town", {"30", ""}));
  CHECK(codes == MatrixXd{{1, 1, 400, 30}, {0, 6, 500, schema.input(3).typical}});
  const std::vector<ColumnNote> notes = schema.inspect(with("home town", {"30", ""}));
  REQUIRE(notes.size() == 2);
  CHECK_THAT(notes[0].text(), says("\"home town\"") && says("\"Atlantis\""));
  CHECK((notes[1].gaps == 1 && notes[0].is_unusual && notes[1].is_unusual));
  for (const ColumnNote& note : schema.inspect(data.table())) CHECK_FALSE(note.is_unusual);

  CHECK_THROWS_WITH(schema.encode(with("town", {"1", "2"})), says("no column \"home town\""));
  CHECK_THROWS_WITH(schema.encode(with("home town", {"1", "old"})),
                    says("\"age\" has \"old\" at row 1"));
  CHECK_THROWS_WITH(data.table().add("short", {1, 2}), says("2 rows but the table has 60"));
}
