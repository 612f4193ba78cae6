// Labels that are missing, or that come from a second file.

#include "readers/files.hpp"

TEST_CASE_METHOD(Files, "Labels may come from a second file", "[readers]") {
  ReadOptions options;
  options.drop_incomplete = true;
  for (const std::string& labels : Texts{"x\ny\nz\n", "kind\nx\ny\nz\n", npy("|S1", "3,", "xyz")}) {
    options.labels_file = write("labels", labels);
    CHECK(parse("1,2\n3,\n5,6\n", options).labels() == Texts{"x", "z"});
    CHECK(parse("1,2\n,\n5,6\n", options).labels() == Texts{"x", "z"});
    CHECK_THROWS_WITH(parse("1,2\n", options), says("1 rows, but"));
  }
  CHECK_THROWS_WITH(parse("a,class\n1,7\n3,8\n5,9\n", options), says("--drop-columns class"));
  options.numbers = {"class"};
  CHECK(parse("a,class\n1,7\n3,8\n5,9\n", options).width == 2);
}

TEST_CASE_METHOD(Files, "A missing label is no class, in any spelling or file", "[readers]") {
  const std::string mark = GENERATE("NA", "n/a", "?", "NaN", "null", "None", "<NA>");
  CAPTURE(mark);
  const auto padded = [](std::string text) { return text.append(4 - text.size(), '\0'); };
  const std::string plain = "1,2\n3,4\n5,6\n7,8\n";
  const std::vector<std::pair<std::string, std::string>> files = {
      {"1,2,x\n3,4," + mark + "\n5,6,y\n7,8,x\n", ""},
      {"x 1:1 2:2\n" + mark + " 1:3 2:4\ny 1:5 2:6\nx 1:7 2:8\n", ""},
      {plain, "x\n" + mark + "\ny\nx\n"},
      {"1:1 2:2\n2:4\n1:5 2:6\n1:7 2:8\n", "x\n" + mark + "\ny\nx\n"},
      {plain, npy("|S4", "4,", padded("x") + padded(mark) + padded("y") + padded("x"))}};
  for (const auto& file : files) {
    CAPTURE(file.first, file.second);
    ReadOptions options;
    if (!file.second.empty()) options.labels_file = write("labels", file.second);
    CHECK_THROWS_WITH(parse(file.first, options),
                      says("no label") && says("--not-missing '" + mark + "'"));
    options.drop_incomplete = true;
    const Samples<double> samples = parse(file.first, options);
    CHECK(samples.values == Numbers{1, 2, 5, 6, 7, 8});
    CHECK(samples.labels() == Texts{"x", "y", "x"});
    CHECK(samples.dropped_rows == std::vector<std::size_t>{1});
    options.not_missing = {mark};
    CHECK(parse(file.first, options).labels() == Texts{"x", mark, "y", "x"});
  }
  ReadOptions flags;
  flags.not_missing = {mark};
  CHECK(parse(files[0].first, for_model_of(files[0].first, true, flags)).names.size() == 3);
}

TEST_CASE_METHOD(Files,
                 "A label that is often real is a class, and one that may not be is asked about",
                 "[readers]") {
  CHECK(load("1,+\n2,-\n").summary.warnings.empty());
  CHECK(parse("1,soft\n2,none\n").labels() == Texts{"soft", "none"});
  CHECK_THROWS_WITH(parse("1,soft\n2,-\n3,hard\n"), says("--not-missing '-'"));
  CHECK_THROWS_WITH(parse("5,1\n2,-\n7,2\n"), says("no label"));
}

TEST_CASE_METHOD(Files, "Labels with ids are joined by them", "[readers]") {
  const auto id = [](int i) { return 100 + i * 3; };
  const auto shuffled = [](int i) { return i * 5 % 24; };
  const std::string rows = lines(24, [&](int i) { return concat(id(i), ",", length(i)); });
  const std::string labels =
      lines(24, [&](int i) { return concat(id(shuffled(i)), ",", tree(shuffled(i))); });
  const std::string swapped =
      lines(24, [&](int i) { return concat(tree(shuffled(i)), ";", id(shuffled(i)), ".0"); });
  Texts wanted;
  for (int i = 0; i < 24; ++i) wanted.push_back(tree(i));
  ReadOptions options;
  for (const std::string& list : {labels, "key,kind\n" + labels + "9,ash\n", swapped}) {
    options.labels_file = write("labels", list);
    for (const char* header : {"", "key,len\n", "sample,len\n"}) {
      CAPTURE(list, header);
      const Samples<double> samples = parse(header + rows, options);
      CHECK(samples.labels() == wanted);
      CHECK(samples.width == 1);
    }
  }
  options.labels_file = write("labels", labels);
  CHECK_THROWS_WITH(parse(rows + "7,1\n", options), says("line 25 has the id \"7\""));
  const std::string no_ids = lines(24, [](int i) { return concat(length(i)); });
  CHECK_THROWS_WITH(parse(no_ids, options), says("--in-order"));
  ReadOptions in_order = options;
  in_order.in_order = true;
  CHECK(parse(no_ids, in_order).labels()[2] == tree(shuffled(2)));
  options.labels_file =
      write("labels", ",kind\n" + lines(24, [](int i) { return concat(i, ",", tree(i)); }));
  CHECK(parse(no_ids, options).labels() == wanted);
  options.labels_file = write("labels", labels + "100,elm\n");
  CHECK_THROWS_WITH(parse("103,2\n100,1\n", options), says("\"100\" more than once"));
}

TEST_CASE_METHOD(Files, "The header that pandas gives to labels is not a label", "[readers]") {
  ReadOptions options;
  options.labels_file = write("labels", "0\n0\n1\n1\n");
  options.header = true;
  CHECK(parse("0,1\n5,6\n7,8\n9,9\n", options).labels() == Texts{"0", "1", "1"});
  read_batches<double>(folder / "data", options, [](const Samples<double>& batch) {
    CHECK(batch.labels() == Texts{"0", "1", "1"});
  });
  CHECK(parse("0,1\n5,6\n7,8\n9,9\n1,1\n", options).rows == 4);
}
