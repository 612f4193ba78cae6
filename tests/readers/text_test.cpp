#include <random>

#include "readers/files.hpp"
#include "readers/table/records.hpp"

namespace {

const std::string clean = "a,b,kind\n1.5,2,x\n-3,4.25,y\n5,6,x\n";
const Numbers clean_values = {1.5, 2, -3, 4.25, 5, 6};

}  // namespace

TEST_CASE_METHOD(Files, "A table as people save it gives the clean file's result", "[readers]") {
  const Texts variants = {
      clean,
      gzipped(clean),
      gzipped(clean.substr(0, 12)) + gzipped(clean.substr(12)),
      packed(clean, ARCHIVE_FILTER_BZIP2),
      packed(clean, ARCHIVE_FILTER_XZ),
      "\xEF\xBB\xBF" + clean,
      "a,b,kind\r\n1.5,2,x\r\n-3,4.25,y\r\n5,6,x",
      "a,b,kind\r1.5,2,x\r-3,4.25,y\r5,6,x\r",
      "a\tb\tkind\n1.5\t2\tx\n-3\t4.25\ty\n5\t6\tx\n",
      "a;b;kind\n1,5;2;x\n-3;4,25;y\n5;6;x\n",
      "\"a\",\"b\",\"kind\"\n\"1,5\",\"2\",\"x\"\n\"-3\",\"4,25\",\"y\"\n5,6,x\n",
      "1.5, 2, x\n\n,,\n-3 ,4.25,y\n+5,6e0,x\n\n",
      "  1.5   2 x\n -3  4.25 y\n  5     6 x\n",
      "Measurements, spring 2024\n\n" + clean,
      "Measurements,,\n,,\n" + clean,
      "sep=;\na;b;kind;\n1.5;2;x;\n-3;4.25;y;\n5;6;x;\n",
      ",a,b,kind\n0,1.5,2,x\n1,-3,4.25,y\n2,5,6,x\n",
      "a,b,kind\nr1,1.5,2,x\nr2,-3,4.25,y\nr3,5,6,x\n",
      "Id,a,b,kind\n7,1.5,2,x\n8,-3,4.25,y\n9,5,6,x\n",
      "a,b,kind\nmm,kg,text\n1.5,2,x\n-3,4.25,y\n5,6,x\n",
      "'1.5','2','x'\n'-3','4.25','y'\n'5','6','x'\n",
      "1.5\t2\tx\n-3\t\t4.25\ty\n5\t6\t\t\tx\n",
      "kind\ta\tb\tnote\nd\tc\tc\ts\nclass\t\t\tmeta\nx\t1.5\t2\tp\ny\t-3\t4.25\tq\nx\t5\t6\tr\n",
      "a\tb\tkind\nc\tc\td\n\t\t\n1.5\t2\tx\n-3\t4.25\ty\n5\t6\tx\n",
      "0,1,label\n1.5,2,x\n-3,4.25,y\n5,6,x\n",
      "a,b,kind\n1.5,2,x\na,b,kind\n-3,4.25,y\n5,6,x\n",
  };
  for (const std::string& text : variants) {
    CAPTURE(text);
    const Samples<double> samples = parse(text);
    CHECK(samples.values == clean_values);
    CHECK(samples.labels() == Texts{"x", "y", "x"});
  }
  CHECK_THAT(read_dataset<double>(write("typo", clean + "7,8,y\n9,9,x.\n")).summary.description,
             says("only one row has the label \"x.\""));
  CHECK(parse("1,1.0\n2,+1\n3,-1\n").labels() == Texts{"1", "1", "-1"});
  CHECK(parse("1,2e5\n2,200000\n3,2E+5\n").names == Texts{"200000"});
}

TEST_CASE_METHOD(Files, "A bad row is named with the flag that gets past it", "[readers]") {
  ReadOptions dropping;
  dropping.drop_incomplete = true;
  const std::map<std::string, std::string> faults = {{"7,y", "line 5 has 2 columns"},
                                                     {"7,8,9,y", "line 5 has 4 columns"},
                                                     {"7,1e999,y", "too large"},
                                                     {"7,8,", "no label"}};
  for (const auto& fault : faults) {
    CHECK_THROWS_WITH(parse(clean + fault.first),
                      says("data: ") && says(fault.second) && says("--drop-incomplete"));
    CHECK(parse(clean + fault.first, dropping).dropped_rows == std::vector<std::size_t>{3});
  }
  CHECK(parse(clean + "7,,y\nNaN,8,y\n7,high,y\n", dropping).dropped_rows ==
        std::vector<std::size_t>{3, 4, 5});
  CHECK_THROWS_WITH(parse("1,x\n2,3,y\n4,5,x\n"), says("line 1 has 2 columns"));
  CHECK_THROWS_WITH(parse(clean + "7,8,\"y\n9,9,x\n"), says("line 5 is never closed"));
  CHECK_THROWS_WITH(parse(gzipped(clean).substr(0, 30)), says("cut short"));
  CHECK_THROWS_WITH(parse(""), says("no rows"));
  CHECK_THROWS_WITH(parse(std::string("PAR1\x15\0PAR1", 10)), says("Parquet") && says("CSV"));
  CHECK_THROWS_WITH(parse(std::string("\xFF\xFE"
                                      "a\0",
                                      4)),
                    says("--encoding UTF-16"));
}

TEST_CASE_METHOD(Files, "What is ambiguous is refused, until a flag decides", "[readers]") {
  ReadOptions options;
  CHECK_THROWS_WITH(parse("1,234\tx\n5,678\ty\n"), says("--decimal"));
  options.decimal_mark = '.';
  CHECK(parse("1,234\tx\n5,678\ty\n", options).values == Numbers{1234, 5678});
  CHECK_THROWS_WITH(parse("1,Cat\n2,cat\n3,dog\n"), says("--label-case"));
  options.label_case = LabelCase::fold;
  CHECK(parse("1,Cat\n2,cat\n3,dog\n", options).labels() == Texts{"Cat", "Cat", "dog"});
  CHECK_THROWS_WITH(parse("label,p,q\n1,0,0\n2,9,0\n"), says("--label-column label"));
  CHECK_THROWS_WITH(parse("kind,p,q\nx,0,0.5\ny,9,1.5\n"),
                    says("measurements") && says("--label-column kind"));
  const std::string mixed = "kind,site,p,sex\nx,north,1,m\ny,south,,f\ny,north,3,f\n";
  options.drop_unusable = true;
  options.label_column = "KIND";
  CHECK(parse(mixed, options).labels() == Texts{"x", "y"});
  options.label_column = "knd";
  CHECK_THROWS_WITH(parse(mixed, options), says("\"kind\", \"site\""));
}

TEST_CASE_METHOD(Files, "Damage to a packed file is noticed", "[readers]") {
  const std::string text = lines(24, [](int i) { return concat(length(i), ",", tree(i)); });
  const Samples<double> whole = parse(text);
  const int filter = GENERATE(ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ);
  std::string bytes = packed(text, filter);
  if (filter == ARCHIVE_FILTER_GZIP) {
    const std::size_t joint = text.find('\n', 100) + 1;
    const std::string first = gzipped(text.substr(0, joint));
    bytes = first + gzipped(text.substr(joint));
    CHECK(parse(bytes + std::string(512, '\0')).values == whole.values);
    for (std::size_t size = first.size() + 1; size < bytes.size(); ++size)
      CHECK_THROWS_WITH(parse(bytes.substr(0, size)), says("cut short"));
  }
  std::size_t refused = 0;
  for (std::size_t i = 12; i < bytes.size(); ++i) {
    CAPTURE(i);
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ 4);
    try {
      const Samples<double> samples = parse(flipped);
      CHECK(samples.values == whole.values);
      CHECK(samples.labels() == whole.labels());
    } catch (const DataError&) {
      ++refused;
    }
  }
  CHECK(refused > bytes.size() / 2);
}

TEST_CASE_METHOD(Files, "A stray quote never joins rows", "[readers]") {
  const auto reviews = [](const char* review, char separator) {
    return lines(24,
                 [&](int i) { return concat(review, separator, length(i), separator, tree(i)); });
  };
  CHECK(parse(reviews("\"Great\" film", '\t')).rows == 24);
  CHECK(parse(reviews("12\" pizza", ',')).rows == 24);
  CHECK(parse(reviews("\"Good, and\n\"\"long\"\"\"", ',')).rows == 24);
  const std::string sound =
      lines(GENERATE(4, 2000), [](int i) { return concat("fine,", i % 5, ",x"); });
  CHECK_THROWS_WITH(parse(sound + "\"odd,1,y\nfine,2,y\n\"odd\",3,y\n"), says("never closed"));
}

TEST_CASE_METHOD(Files, "Thousands may be set apart", "[readers]") {
  for (const char* text :
       {"m;k\n912,00;x\n3 136,50;y\n", "m;k\n912;x\n3\u00A0136,5;y\n", "m;k\n912;x\n3.136,5;y\n",
        "m,k\n912,x\n\"3,136.5\",y\n", "m,k\n912,x\n3'136.5,y\n"}) {
    CAPTURE(text);
    CHECK(parse(text).values == Numbers{912, 3136.5});
  }
  const std::string doubtful = "mass\tw\tkind\n911\t1\tx\n4.680\t2\ty\n";
  CHECK_THROWS_WITH(parse(doubtful), says("\"4.680\"") && says("--decimal"));
  ReadOptions flags;
  flags.decimal_mark = ',';
  const ReadOptions later = for_model_of(doubtful, false, flags);
  CHECK(parse("mass\tw\n980\t12\n4.100\t10\n", later).values == Numbers{980, 12, 4100, 10});
  CHECK(parse("mass,w\n4.100,0.5\n", later).values == Numbers{4.1, 0.5});
  CHECK_THROWS_WITH(parse("mass,w\n4.100,1\n", later), says("--decimal"));
}

TEST_CASE_METHOD(Files, "Text in another encoding is read with its name", "[readers]") {
  const std::string windows = "a,kind\n1,gr\xFCn\n2,rot\n";
  const std::string utf8 = "a,kind\n1,gr\xC3\xBCn\n2,rot\n";
  const Texts labels = {"gr\xC3\xBCn", "rot"};
  CHECK_THROWS_WITH(parse(windows), says("line 2") && says("--encoding"));
  CHECK_THROWS_WITH(parse(windows, for_model_of(utf8, false)), says("--encoding"));
  ReadOptions for_bytes = for_model_of(utf8, true);
  for_bytes.known_labels[0] = "gr\xFCn";
  CHECK(parse(windows, for_bytes).labels() == for_bytes.known_labels);
  CHECK_THROWS_WITH(parse(utf8, for_bytes), says("train with --encoding"));
  CHECK(load(utf8).summary.warnings.empty());

  ReadOptions flags;
  flags.encoding = "cp1252";
  CHECK(parse(windows, flags).labels() == labels);
  CHECK(parse(windows, for_model_of(windows, true, flags)).labels() == labels);
  CHECK(parse("a,kind\n1,rot\n", for_model_of(windows, true, flags)).rows == 1);
  const std::string long_start =
      "a,kind\n" + lines(GENERATE(0, 60'000), [](int) { return std::string("2,rot"); });
  CHECK_THROWS_WITH(parse(long_start + "1,gr\xC3\xBCn\n", for_model_of(windows, true, flags)),
                    says("--encoding UTF-8"));
  for (const char* holds_back : {"cp1258", "cp1255", "TCVN"}) {
    flags.encoding = holds_back;
    CHECK(parse("1,yes\n2,no", flags).labels() == Texts{"yes", "no"});
  }

  // Long enough for a character to be cut by the end of a block.
  const std::string narrow = lines(30'000, [](int i) { return concat(i % 7, ",gr\xFCn"); });
  std::string wide = "\xFF\xFE";
  for (const char c : narrow) wide += {c, '\0'};
  flags.encoding = "UTF-16";
  CHECK(parse(wide, flags).labels() == Texts(30'000, labels[0]));
  flags.encoding = "UTF-8";
  CHECK(parse(lines(60'000, [&](int i) { return concat(i % 7, ",\xE2\x82\xAC"); }), flags)
            .names.size() == 1);
  CHECK_THROWS_WITH(parse(windows, flags), says("line 2 is not in the encoding"));
  flags.encoding = "runes";
  CHECK_THROWS_WITH(parse(utf8, flags), says("\"runes\""));
}

TEST_CASE_METHOD(Files, "Batches add up to the whole file", "[readers]") {
  std::string text;
  for (int i = 0; i < 20'000; ++i)
    text += concat(i % 97, ",v", i / 5000, ",", i % 9 == 8 ? "" : "1", ",c", i / 9000, "\n");
  const Dataset<double> whole = as_read(text);
  Texts cells, labels;
  const FileSummary summary =
      read_batches<double>(folder / "data", {}, [&](const Samples<double>& batch) {
        CHECK(batch.rows < 10'000);
        for (const std::string& cell : cells_of(batch.table)) cells.push_back(cell);
        for (const std::string& label : batch.labels()) labels.push_back(label);
      });
  CHECK(cells.size() == 60'000);
  CHECK(cells == cells_of(whole.samples.table));
  CHECK(labels == whole.samples.labels());
  CHECK(stored_form(summary.plan) == stored_form(whole.summary.plan));
}

TEST_CASE("A line without quotes is split as libcsv would split it", "[readers]") {
  std::mt19937 random(5);
  const auto cells = [](RecordParser& parser, const std::string& line) {
    Texts found;
    const Record* const record = parser.feed(line, 1);
    for (std::size_t k = 0; record != nullptr && k < record->size(); ++k)
      found.emplace_back((*record)[k]);
    return found;
  };
  for (const char separator : {',', '\t', ' '}) {
    Dialect dialect;
    dialect.separator = separator;
    RecordParser parser(dialect);
    for (int trial = 0; trial < 500; ++trial) {
      std::string rest(random() % 8, ' ');
      for (char& c : rest) c = " ,\ta1"[random() % 5];
      CAPTURE(separator, rest);
      REQUIRE(cells(parser, concat('x', separator, rest)) ==
              cells(parser, concat("\"x\"", separator, rest)));
    }
  }
}
