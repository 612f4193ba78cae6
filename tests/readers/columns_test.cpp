// A training table: what each column is for, and the cells that the library gets.

#include <random>

#include "readers/files.hpp"

namespace {

/// A table of 24 rows whose first column is `cell(i)`, before a measurement and the label.
template <class Cell>
std::string table_with(const std::string& name, const Cell& cell) {
  return name + ",len,kind\n" +
         lines(24, [&](int i) { return concat(cell(i), ",", length(i), ",", tree(i)); });
}

}  // namespace

TEST_CASE_METHOD(Files, "The library gets every column, and each cell that is no number as text",
                 "[readers]") {
  ReadOptions flags;
  flags.drop_columns = {"skip"};
  const discern::Table table =
      as_read("site;skip;p;kind\nnorth;a;1,5;x\nnone;b;;y\n?;c;NA;x\n2,5;d;3 %;y\n", flags)
          .samples.table;
  CHECK(cells_of(table) == Texts{"north", "1.5", "none", "", "?", "NA", "2.5", "3 %"});
  CHECK(table.decimal_mark == ',');
  CHECK(table.columns().at(1).name == "skip");
  CHECK(table.columns().at(3).name == "kind");
}

TEST_CASE_METHOD(Files, "A table of nothing but words has a header only if one stands out",
                 "[readers]") {
  const std::string rows = lines(24, [](int i) {
    return concat(i % 2 == 0 ? "very low" : "high", ",", Texts{"5more", "2", "3"}[i % 3], ",",
                  tree(i));
  });
  for (const std::string heading : {"", "price,doors,kind\n", "Cars, 1997\n\nprice,doors,kind\n"}) {
    CAPTURE(heading);
    const Dataset<double> data = load(heading + rows);
    CHECK(data.samples.rows == 24);
    CHECK(levels_of(data, 1) == Texts{"2", "3", "5more"});
    CHECK(data.summary.plan.feature_name(1) == (heading.empty() ? "column 2" : "doors"));
  }
  CHECK_THROWS_WITH(parse("p,q\nr,s\nt,u\n"), says("--header"));
}

TEST_CASE_METHOD(Files, "The plan knows which columns the schema leaves out", "[readers]") {
  const Texts tables = {
      table_with("first", [](int i) { return concat("Person ", i % 22); }),
      table_with("first",
                 [](int i) { return i % 3 == 0 ? concat("K ", i) : concat(7000 + i * 5); }),
      table_with("first", [](int i) { return i + 1; }),
      table_with("first", [](int i) { return i * 5 % 24 + 100; }),
      table_with("first", [](int) { return ""; }),
      table_with("firstId", [](int i) { return i * i * 37 % 1009; })};
  for (const std::string& text : tables) {
    CAPTURE(text);
    const FilePlan plan = load(text).summary.plan;
    CHECK(plan.roles == "dfl");
    CHECK(plan.feature_names == Texts{"len"});
  }
  CHECK(load(tables[2].substr(tables[2].find('\n'))).summary.plan.roles == "dfl");
  CHECK(load(table_with("acid", [](int i) { return i * i * 37 % 1009; })).summary.plan.roles ==
        "ffl");
  const std::string arff =
      "@relation r\n@attribute no real\n@attribute id real\n@attribute kind {ash,elm,oak}\n@data\n";
  CHECK(load(arff + lines(24, [](int i) { return concat(i * i, ",", i, ",", tree(i)); }))
            .summary.plan.roles == "fdl");

  ReadOptions flags;
  flags.numbers = {"first"};
  CHECK(load(tables[2], flags).summary.plan.roles == "ffl");
  flags = {};
  flags.drop_unusable = true;
  CHECK(parse(tables[1], flags).rows == 24);
}

TEST_CASE_METHOD(Files, "Stray words among numbers are an error, until a flag says what they are",
                 "[readers]") {
  const std::string text = GENERATE(
      table_with("age", [](int i) { return i == 5 || i == 9 ? "old" : concat(length(i)); }),
      table_with("age",
                 [](int i) { return i % 4 == 1 && i > 1 ? "old" : concat(20 + i * 7 % 31); }));
  CHECK_THROWS_WITH(parse(text), says("\"old\" at row 5"));
  ReadOptions flags;
  flags.numbers = {"age"};
  CHECK(marked(parse(text, flags).values)[10] == gap);
  CHECK(marked(parse("age,len\nyoung,1\n", for_model_of(text, false, flags)).values) ==
        Numbers{gap, 1});
  flags = {};
  flags.categories = {"1"};
  CHECK(levels_of(load(text, flags), 0).back() == "old");
  flags.categories = {"height"};
  CHECK_THROWS_WITH(parse(text, flags), says("--categories names \"height\""));
}

TEST_CASE_METHOD(Files, "A column's type may show only after the first rows", "[readers]") {
  const auto late = [](const char* early, const char* cell) {
    return "a,b,kind\n" + lines(1500, [&](int i) {
             return concat(i % 5, ",", i < 1400 ? early : cell, ",", tree(i));
           });
  };
  CHECK(levels_of(load(late("", "red")), 1) == Texts{"red"});
  CHECK(parse(late("", "2.5")).values.back() == 2.5);
  CHECK(levels_of(load(late("1", "red")), 1) == Texts{"1", "red"});
  const std::string named = late("", "2.5");
  CHECK(parse(named.substr(named.find('\n'))).width == 2);
}

TEST_CASE_METHOD(Files, "A class that is dropped is named, and advice picks no measurements",
                 "[readers]") {
  const std::string text =
      table_with("w", [](int i) { return i < 8 ? "heavy" : concat(length(i)); });
  ReadOptions flags;
  flags.drop_incomplete = true;
  CHECK_THAT(warnings_of(load(text, flags).summary),
             says("every row was left out of the classes \"ash\""));
  CHECK_THROWS_WITH(parse("p,q,r\n1.5,7,0.5\n2.5,9,1.5\n3.5,8,0.25\n"),
                    says("with --label-column,"));
}

TEST_CASE_METHOD(Files, "A row of totals is no sample, and ages are hardly classes", "[readers]") {
  const std::string text = table_with("PASSENGERID", [](int i) { return i * i * 37 % 1009; });
  CHECK(load(text).summary.plan.roles == "dfl");
  CHECK_THROWS_WITH(parse(text + "Total,282,oak\n"), says("last line, 26") && says("totals"));
  CHECK(parse(table_with("loss", [](int i) { return i % 2 == 0 ? "partial" : "total"; })).rows ==
        24);
  const std::string ages =
      "kind,age\n" + lines(90, [](int i) { return concat(tree(i), ",", 20 + i % 30); });
  CHECK_THROWS_WITH(parse(ages), says("--label-column age or --label-column kind"));
  CHECK_THROWS_WITH(parse("Class,p,happy\nEco,1,y\nFirst,2,n\n"),
                    says("--label-column happy or --label-column Class"));
}

TEST_CASE_METHOD(Files, "Groups and kept cells go with their rows", "[readers]") {
  const std::string text = "who,p,kind\nann,1,x\nbob,,y\ncy,3,y\nann,4,x\n";
  ReadOptions flags;
  flags.groups = "who";
  flags.keep_columns = {"kind", "1"};
  flags.drop_incomplete = true;
  const Dataset<double> data = load(text, flags);
  CHECK(data.samples.values == Numbers{1, 3, 4});
  CHECK(data.samples.groups == std::vector<int>{0, 1, 0});
  CHECK(data.summary.kept_names == Texts{"kind", "who"});
  CHECK(data.samples.kept == Texts{"x", "ann", "y", "bob", "y", "cy", "x", "ann"});
  flags.groups = write("groups", "7\n8\n8\n9\n").string();
  CHECK(parse(text, flags).groups == std::vector<int>{0, 1, 2});
  flags.groups = "whom";
  CHECK_THROWS_WITH(parse(text, flags), says("--groups names \"whom\""));
}

TEST_CASE_METHOD(Files, "A flag with no effect on the format is not passed over in silence",
                 "[readers]") {
  ReadOptions flags;
  flags.header = true;
  CHECK_THAT(warnings_of(load("1 1:2 2:3\n", flags).summary), says("--header has no effect"));
  flags.drop_columns = {"2"};
  CHECK_THROWS_WITH(parse("1 1:2 2:3\n", flags), says("--drop-columns needs a table"));
  flags = {};
  flags.samples_in = SamplesIn::columns;
  CHECK_THROWS_WITH(parse("1,2,3\n", flags), says("--samples-in columns needs an array"));
  flags = {};
  flags.categories = {"2"};
  CHECK_THROWS_WITH(parse("1 1:2 2:3\n", flags), says("--categories needs a table"));
}

TEST_CASE_METHOD(Files, "Random tables give back their cells in any dialect", "[readers]") {
  std::mt19937 random(7);
  const Texts words = {"red", "light blue", "a,b;c", "5more"};
  for (int trial = 0; trial < 200; ++trial) {
    const char separator = ",;\t|"[random() % 4];
    const bool has_header = random() % 2 == 0;
    std::vector<bool> is_category(1 + random() % 5);
    std::string text;
    for (std::size_t j = 0; j < is_category.size(); ++j) {
      is_category[j] = random() % 2 == 0;
      if (has_header) text += concat("f", j, separator);
    }
    if (has_header) text += "kind\n";
    Texts cells;
    for (int i = 0; i < 48; ++i) {
      for (const bool category : is_category) {
        std::string cell = category ? words[random() % words.size()] : concat(random() % 50, ".5");
        if (random() % 8 == 0) cell.clear();
        cells.push_back(cell);
        if (!category && separator == ';') std::replace(cell.begin(), cell.end(), '.', ',');
        text += (cell == words[2] ? '"' + cell + '"' : cell) + separator;
      }
      text += tree(i) + "\n";
    }
    CAPTURE(text);
    REQUIRE(cells_of(as_read(text).samples.table) == cells);
    const Dataset<double> data = load(text);
    REQUIRE(marked(parse(text, for_model_of(text, false)).values) == marked(data.samples.values));
  }
}

TEST_CASE_METHOD(Files, "A table of words with no header loses no row unasked", "[readers]") {
  std::mt19937 random(11);
  for (int trial = 0; trial < 100; ++trial) {
    const std::size_t kinds = 2 + random() % 4;
    const bool is_noisy = random() % 2 == 0;
    const std::string text = lines(60, [&](int) {
      const std::size_t kind = random() % kinds;
      return concat("sign ", is_noisy ? random() % kinds : kind, ",act ", kind);
    });
    CAPTURE(text);
    try {
      CHECK(parse(text).rows == 60);
    } catch (const DataError& error) {
      CHECK_THAT(error.what(), says("--header no"));
    }
  }
}

TEST_CASE_METHOD(Files, "Only a cell that the model would read makes a row incomplete",
                 "[readers]") {
  ReadOptions flags;
  flags.drop_incomplete = true;
  const std::string text = "name,doors,price,kind\n" + lines(40, [](int i) {
                             return concat(i % 2 == 0 ? "" : concat("Car ", i), ",",
                                           i == 4 ? "?" : Texts{"2", "4", "5more"}[i % 3], ",",
                                           i == 7   ? "ask"
                                           : i == 9 ? "-"
                                                    : concat("$", 900 + i * 7 % 40),
                                           ",", tree(i));
                           });
  CHECK(parse(text, flags).dropped_rows == std::vector<std::size_t>{4, 7, 9});
  CHECK(parse("doors,price\n5more,$12\n", for_model_of(text, false, flags)).values ==
        Numbers{2, 12});
}
