// The formats whose rows stay sparse, and ARFF, which has both kinds.

#include "readers/files.hpp"

namespace {

constexpr int hashed = 1 << 24;

}  // namespace

TEST_CASE_METHOD(Files, "LIBSVM files are read, and padded to a model's width", "[readers]") {
  const std::string text = "# made by hand\n+1 1:0.5 3:2 # note\n-1 qid:4 2:-1#note 3:3\n1.0\n";
  CHECK(parse(text).values == Numbers{0.5, 0, 2, 0, -1, 0, 0, 0, 0});
  CHECK(parse(text).labels() == Texts{"1", "-1", "1"});
  CHECK(parse("1 0:7 1:8\nC# 1:9\n").values == Numbers{7, 8, 0, 9});
  CHECK(parse("1 1:4\n", for_model_of(text, true)).values == Numbers{4, 0, 0});
  CHECK(parse("2:4 9:1\n", for_model_of(text, false)).values == Numbers{0, 4, 0});
  CHECK(parse("2 2 2\n1 1:7\n2 2:9\n").values == Numbers{7, 0, 0, 9});
  CHECK_THROWS_WITH(parse("3 2\n1 1:7\n2 2:9\n"), says("promises 3 rows"));
  CHECK_THROWS_WITH(parse(text + "1 2:1 2:3\n"), says("line 5 has the index 2 twice"));
  CHECK_THROWS_WITH(parse(text + "1 2:x\n"), says("line 5") && says("--drop-incomplete"));
  CHECK_THROWS_WITH(parse(concat("1 ", hashed + 1, ":1\n")), says("limit is 16777216"));
}

TEST_CASE_METHOD(Files, "The first index of a LIBSVM file is known, or asked for", "[readers]") {
  ReadOptions later = for_model_of("0,1.5,2,x\n0,3,4,y\n", true);
  CHECK(parse("x 2:5 3:6\n", later).values == Numbers{0, 5, 6});
  CHECK(parse("x 0:4 2:6\n", later).values == Numbers{4, 0, 6});
  CHECK_THROWS_WITH(parse("x 1:5 2:6\n", later), says("--zero-based") && says("--one-based"));
  CHECK(parse("# Column indices are zero-based\nx 1:5 2:6\n", later).values == Numbers{0, 5, 6});
  later.one_based = true;
  CHECK(parse("x 1:5 2:6\n", later).values == Numbers{5, 6, 0});

  later = for_model_of("x 0:1 1:5 2:6\n", true);
  CHECK(parse("x 1:5 2:6\n", later).values == Numbers{0, 5, 6});
  CHECK_THROWS_WITH(parse("x 1:4 2:5 3:6\n", later), says("--one-based"));
  later.one_based = true;
  CHECK(parse("x 1:4 2:5 3:6\n", later).values == Numbers{4, 5, 6});

  ReadOptions flags;
  ReadOptions from_zero = for_model_of("x 1:5 2:6\n", true, flags);
  from_zero.zero_based = true;
  CHECK_THROWS_WITH(parse("x 1:5\n", from_zero), says("taken to start at 1"));
  flags.one_based = true;
  from_zero.expected = for_model_of("x 1:5 2:6\n", true, flags).expected;
  CHECK(parse("x 1:5\n", from_zero).values == Numbers{0, 5});
}

TEST_CASE_METHOD(Files, "Every sparse format gives the same rows, at any width", "[readers]") {
  const auto ints = [](const std::vector<int>& values) {
    return npy("<i4", concat(values.size(), ","), raw(values));
  };
  const auto scipy = [&](const std::string& format, int width,
                         std::map<std::string, std::string> parts, const Numbers& data) {
    parts["format"] = npy("|S3", "", format);
    parts["shape"] = ints({3, width});
    parts["data"] = npy("<f8", concat(data.size(), ","), raw(data));
    parts["y"] = ints({1, 2, 1});
    return npz(parts);
  };
  mat_uint32_t features[] = {0, hashed - 1, 1};
  mat_uint32_t sample_starts[] = {0, 2, 2, 3};
  double values[] = {5, 6, 7};
  const mat_sparse_t by_sample = {3, features, 3, sample_starts, 4, 3, values};
  const double labels[] = {1, 2, 1};
  const std::vector<std::pair<std::string, int>> files = {
      {concat("1 ", hashed, ":6 1:5\n2 3:0\n1 2:7\n"), hashed},
      {scipy("csr", hashed, {{"indptr", ints({0, 2, 2, 3})}, {"indices", ints({hashed - 1, 0, 1})}},
             {6, 5, 7}),
       hashed},
      {scipy("coo", hashed, {{"row", ints({2, 0, 0, 2})}, {"col", ints({1, 0, hashed - 1, 1})}},
             {3, 5, 6, 4}),
       hashed},
      {scipy("csc", 4, {{"indptr", ints({0, 1, 2, 2, 3})}, {"indices", ints({0, 2, 0})}},
             {5, 7, 6}),
       4},
      {mat_of({mat_array("X", MAT_C_SPARSE, MAT_T_DOUBLE, {hashed, 3}, &by_sample),
               mat_array("y", MAT_C_DOUBLE, MAT_T_DOUBLE, {1, 3}, labels)},
              MAT_FT_MAT5),
       hashed},
      {"@relation r\n@attribute kind {1,2}\n@attribute a real\n@attribute class real\n"
       "@attribute c real\n@attribute d real\n@data\n{1 5, 4 6}\n{0 2}\n1,0,7,0,0\n",
       4}};
  for (const auto& file : files) {
    CAPTURE(&file - files.data());
    const Samples<double> samples = as_read(file.first).samples;
    CHECK(samples.width == static_cast<std::size_t>(file.second));
    CHECK(samples.row_starts == std::vector<int>{0, 2, 2, 3});
    CHECK(samples.columns == std::vector<int>{0, file.second - 1, 1});
    CHECK(samples.values == Numbers{5, 6, 7});
    CHECK(samples.labels() == Texts{"1", "2", "1"});
  }
  CHECK_THROWS_WITH(parse(files[0].first), says("the limit is 1000000"));
  CHECK_THROWS_WITH(
      parse(scipy("csr", 4, {{"indptr", ints({0, 1, 1, 1})}, {"indices", ints({4})}}, {1})),
      says("damaged"));
  CHECK_THROWS_WITH(parse(scipy("dia", 4, {{"offsets", ints({0})}}, {1})), says("tocsr()"));
  CHECK_THROWS_WITH(
      parse(npz(
          {{"shape", ints({1, 1})}, {"data", ints({1})}, {"row", ints({0})}, {"col", ints({0})}})),
      says("--labels"));
}

TEST_CASE_METHOD(Files, "Batches of sparse rows add up to the whole file", "[readers]") {
  const Samples<double> whole = as_read(lines(20'000, [](int i) {
                                  return concat(i % 3, " 1:", i, " ", 2 + i * 800, ":1");
                                })).samples;
  Samples<double> sum;
  sum.row_starts = {0};
  read_batches<double>(folder / "data", {}, [&](const Samples<double>& batch) {
    CHECK(batch.rows < 10'000);
    for (std::size_t row = 1; row <= batch.rows; ++row)
      sum.row_starts.push_back(batch.row_starts[row] + static_cast<int>(sum.values.size()));
    sum.values.insert(sum.values.end(), batch.values.begin(), batch.values.end());
    sum.columns.insert(sum.columns.end(), batch.columns.begin(), batch.columns.end());
    sum.width = batch.width;
  });
  CHECK(sum.width == whole.width);
  CHECK(sum.row_starts == whole.row_starts);
  CHECK(sum.columns == whole.columns);
  CHECK(sum.values == whole.values);
}

TEST_CASE_METHOD(Files, "ARFF is read by its declarations", "[readers]") {
  const std::string header =
      "% A comment\n@RELATION 'some trees'\n\n@ATTRIBUTE 'leaf length'\tREAL % in mm\n"
      "@attribute soil{3, 'wet, \\'sandy\\''}\n@attribute kind {none,\"NA\"}\n@DATA\n";
  for (const char* rows : {"1.5,3,none\n% more\n?, 'wet, \\'sandy\\'', NA % odd\n0\t?\tnone\n",
                           "{0 1.5}\n{0 ?, 1 \"wet, 'sandy'\", 2 NA}\n{1 ?}\n"}) {
    CAPTURE(rows);
    const Dataset<double> data = load(header + rows);
    CHECK(marked(data.samples.values) == Numbers{1.5, 0, gap, 0, 0, gap});
    CHECK(cells_of(as_read(header + rows).samples.table) ==
          Texts{"1.5", "3", "?", "wet, 'sandy'", "0", "?"});
    CHECK(data.samples.labels() == Texts{"none", "NA", "none"});
    CHECK(data.summary.plan.feature_names == Texts{"leaf length", "soil"});
  }
  CHECK(parse("soil,leaf_length\n3,2\n", for_model_of(header + "1,3,none\n", false)).values ==
        Numbers{2, 0});
  CHECK_THROWS_WITH(parse(header + "1,3,?\n"), says("line 8") && says("no label"));
  CHECK_THROWS_WITH(parse(header + "1,3\n"), says("line 8 has 2 columns"));
  CHECK_THROWS_WITH(parse(header + "1,3,none,{2}\n"), says("weight"));
  CHECK_THROWS_WITH(parse(header + "{2 NA, 0 1}\n"), says("indices must rise"));
  CHECK_THROWS_WITH(parse(header + "{0 1\n"), says("line 8"));
  CHECK_THROWS_WITH(parse("@relation r\n@attribute bag relational\n"), says("\"relational\""));
}

TEST_CASE_METHOD(Files, "The classes of an ARFF file are those that it declares", "[readers]") {
  const auto labels = [&](const std::string& declared, const std::string& rows) {
    return parse("@relation r\n@attribute x real\n@attribute c {" + declared + "}\n@data\n" + rows)
        .labels();
  };
  CHECK(labels("250,250.0,1", "1,250\n2,250.0\n3,1.0\n") == Texts{"250", "250.0", "1"});
  CHECK(labels("a,b",
               "1,a\n2,b% gepr\xFC"
               "ft\n") == Texts{"a", "b"});
  CHECK_THROWS_WITH(labels("a,b", "1,a\n2,b {5}\n"), says("weight"));
  for (const char* rows : {"1,a\n2,c\n", "{1 a}\n{1 c}\n"})
    CHECK_THROWS_WITH(labels("a,b", rows), says("line 6 has \"c\"") && says("declare"));
}
