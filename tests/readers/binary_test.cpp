#include <cmath>
#include <cstdint>
#include <numeric>

#include "readers/files.hpp"

namespace {

const Numbers in_rows = {1, 2, 3, 4, 5, 6};  // Three samples of two features.
const Numbers in_columns = {1, 3, 5, 2, 4, 6};

}  // namespace

TEST_CASE_METHOD(Files, "Arrays of any plain type and order are read", "[readers]") {
  using namespace std::string_literals;
  ReadOptions options;
  options.labels_file = write("labels", "\0\0\x08\x01\0\0\0\x03\x07\x08\x07"s);
  const std::string idx = "\0\0\x08\x03\0\0\0\x03\0\0\0\x01\0\0\0\x02\x01\x02\x03\x04\x05\x06"s;
  for (const std::string& bytes :
       {idx, gzipped(idx), npy("<f8", "3, 2", raw(in_rows)),
        npy("<f8", "3, 2", raw(in_columns), true), npy("<f8", "2, 3", raw(in_columns)),
        npy("<f4", "3, 2", raw<float>({1, 2, 3, 4, 5, 6})),
        npy("<f2", "3, 2", raw<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600})),
        npy(">i2", "3, 2", "\0\1\0\2\0\3\0\4\0\5\0\6"s)}) {
    CHECK(parse(bytes, options).values == in_rows);
    CHECK(parse(bytes, options).labels() == Texts{"7", "8", "7"});
    for (std::size_t size = 0; size < bytes.size(); ++size)
      CHECK_THROWS_AS(parse(bytes.substr(0, size), options), DataError);
  }
  CHECK_THROWS_WITH(parse(idx), says("--labels"));
  CHECK_THROWS_WITH(parse(npy("|O", "3,", ""), options), says("Python objects"));
  CHECK_THROWS_WITH(parse(npy("<f8", "3, 1", raw<double>({1, INFINITY, 3})), options),
                    says("sample 2, feature 1"));
  CHECK(marked(parse(npy("<f8", "3, 1", raw<double>({1, NAN, 3})), options).values) ==
        Numbers{1, gap, 3});
  CHECK_THROWS_WITH(parse(npy("<f8", "1000000000, 1000", ""), options), says("cut short"));
}

TEST_CASE_METHOD(Files, "The variables of a .mat file are told apart by their shapes",
                 "[readers]") {
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const Numbers one_hot = {1, 0, 0, 1, 1, 0};
  for (const std::string& bytes :
       {mat({{"fea", 3, 2, in_columns}, {"gnd", 3, 1, {1, 2, 1}}}, version),
        mat({{"Y", 1, 3, {1, 2, 1}}, {"X", 2, 3, in_rows}, {"k", 1, 1, {5}}}, version),
        mat({{"featureMat", 2, 3, in_rows}, {"labelMat", 2, 3, one_hot}}, version)}) {
    CHECK(parse(bytes).values == in_rows);
    CHECK(parse(bytes).labels() == Texts{"1", "2", "1"});
    CHECK_THROWS_AS(parse(bytes.substr(0, bytes.size() - 12)), DataError);
  }
  ReadOptions options;
  const std::string both = mat({{"training_feats", 2, 3, in_rows},
                                {"H_train", 2, 3, one_hot},
                                {"testing_feats", 2, 3, in_columns},
                                {"H_test", 2, 3, one_hot}},
                               version);
  CHECK(parse(both).values == in_rows);
  options.part = Part::test;
  CHECK(parse(both, options).values == in_columns);

  const std::string square =
      mat({{"p", 2, 2, {1, 2, 3, 4}}, {"q", 2, 1, {1, 2}}, {"r", 2, 1, {3, 4}}}, version);
  CHECK_THROWS_WITH(parse(square), says("\"r\" (2 x 1)") && says("--variables"));
  options.variables = {"p", "r"};
  CHECK_THROWS_WITH(parse(square, options), says("--samples-in"));
  options.samples_in = SamplesIn::columns;
  CHECK(parse(square, options).values == Numbers{1, 2, 3, 4});
}

TEST_CASE_METHOD(Files, "A .mat file may have sparse features, and labels of any text",
                 "[readers]") {
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const auto read_with = [&](matvar_t* labels) {
    mat_uint32_t rows[] = {0, 2, 1};
    mat_uint32_t column_starts[] = {0, 2, 3};
    double values[] = {1, 5, 4};
    const mat_sparse_t sparse = {3, rows, 3, column_starts, 3, 3, values};
    const auto samples = parse(
        mat_of({mat_array("X", MAT_C_SPARSE, MAT_T_DOUBLE, {3, 2}, &sparse), labels}, version));
    CHECK(samples.values == Numbers{1, 0, 0, 4, 5, 0});
    return samples.labels();
  };
  const auto utf16 = [](const char* name, std::size_t rows, const std::u16string& units) {
    return mat_array(name, MAT_C_CHAR, MAT_T_UINT16, {rows, units.size() / rows}, units.data());
  };
  const Texts wanted = {"\xC3\xA4z", "b", "\xF0\x9F\x90\x88"};
  CHECK(read_with(utf16("y", 3, {0xE4, 'b', 0xD83D, 'z', ' ', 0xDC08})) == wanted);
  matvar_t* cells[] = {utf16("", 1, {0xE4, 'z'}), utf16("", 1, u"b"), utf16("", 1, u"\U0001F408")};
  CHECK(read_with(mat_array("y", MAT_C_CELL, MAT_T_CELL, {3, 1}, cells)) == wanted);
  if (version == MAT_FT_MAT5) {
    const std::string by_columns =
        "\xC3\xA4"
        "b" +
        wanted[2] + "z  ";
    CHECK(read_with(mat_array("y", MAT_C_CHAR, MAT_T_UTF8, {3, 2}, by_columns.data())) == wanted);
  }
}

TEST_CASE_METHOD(Files, "A .npz file is read, and damage to it is noticed", "[readers]") {
  const std::string bytes = npz({{"X", npy("<f8", "3, 2", raw(in_rows))},
                                 {"y", npy("<U1", "3,", raw<std::uint32_t>({97, 228, 97}))}},
                                GENERATE("compression=deflate", "compression=store", "zip64"));
  CHECK(parse(bytes).labels() == Texts{"a", "\xC3\xA4", "a"});
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ 4);
    try {
      const Numbers values = parse(flipped).values;
      CHECK(values == in_rows);
    } catch (const DataError& error) {
      CHECK_THAT(error.what(), says("data: "));
    }
  }
}

TEST_CASE_METHOD(Files, "Ids in a .npz file are never its labels by accident", "[readers]") {
  const std::string X = npy("<f8", "3, 2", raw(in_rows));
  const std::string ids = npy("<i4", "3,", raw<int>({7, 8, 9}));
  const std::string objects = npy("|O", "3,", "a pickle");
  for (const char* name : {"y", "species"}) {
    CHECK_THROWS_WITH(parse(npz({{"X", X}, {"ids", ids}, {name, objects}})),
                      says(name) && says("cannot be read") && says("astype(str)"));
  }
  CHECK_THROWS_WITH(parse(npz({{"X", X}, {"sample_ids", ids}})), says("no array fits"));
  CHECK(parse(npz({{"X", X}, {"y", ids}, {"notes", objects}})).labels() == Texts{"7", "8", "9"});

  ReadOptions grouped;
  grouped.groups = "site";
  const std::string sites = npy("<i4", "3,", raw<int>({5, 2, 5}));
  CHECK(parse(npz({{"X", X}, {"kind", ids}, {"site", sites}}), grouped).groups ==
        std::vector<int>{0, 1, 0});
}

TEST_CASE_METHOD(Files, "Test arrays are found or named, and are not the training arrays",
                 "[readers]") {
  const auto file_with = [&](const Texts& names) {
    return mat({{names[0].c_str(), 2, 3, in_rows},
                {names[1].c_str(), 1, 3, {1, 2, 1}},
                {names[2].c_str(), 2, 3, in_columns},
                {names[3].c_str(), 1, 3, {2, 2, 1}}});
  };
  for (const Texts& names :
       {Texts{"tr_dat", "trls", "tt_dat", "ttls"}, Texts{"Xtr", "Ytr", "Xte", "Yte"}}) {
    CHECK(load(file_with(names)).summary.has_both_parts);
    ReadOptions flags;
    flags.variables = {names[0], names[1]};
    const Dataset<double> training = load(file_with(names), flags);
    CHECK(training.samples.values == in_rows);
    CHECK(parse(file_with(names), options_for_test(flags, training, "")).values == in_columns);
  }
  const std::string unusual = file_with({"p", "q", "r", "s"});
  ReadOptions flags;
  flags.variables = {"p", "q"};
  const Dataset<double> training = load(unusual, flags);
  CHECK(load(unusual, options_for_test(flags, training, "")).summary.features_variable == "p");
  flags.test_variables = {"r", "s"};
  CHECK(parse(unusual, options_for_test(flags, training, "")).labels() == Texts{"2", "2", "1"});
  CHECK_THROWS_WITH(parse("1,2,1\n", options_for_test(flags, training, "")),
                    says("--test-variables"));
}

TEST_CASE_METHOD(Files, "A .mat file of version 4 is read", "[readers]") {
  const auto matrix = [](const std::string& name, int rows, int columns, const Numbers& values) {
    return raw<int>({0, rows, columns, 0, static_cast<int>(name.size()) + 1}) + name + '\0' +
           raw(values);
  };
  const std::string bytes = matrix("X", 3, 2, in_columns) + matrix("y", 3, 1, {1, 2, 1});
  CHECK(parse(bytes).values == in_rows);
  CHECK(parse(bytes).labels() == Texts{"1", "2", "1"});
  CHECK_THROWS_AS(parse(bytes.substr(0, bytes.size() - 4)), DataError);

  // A sparse matrix has the type 2, and a row for each entry. The last row is its shape.
  std::string sparse = matrix("X", 3, 3, {1, 3, 3, 1, 2, 2, 5, 6, 0});
  sparse[0] = 2;
  CHECK(parse(sparse + matrix("y", 3, 1, {1, 2, 1})).values == Numbers{5, 0, 0, 0, 0, 6});
}

TEST_CASE_METHOD(Files, "A variable that is not wanted does no harm", "[readers]") {
  // MATLAB stores a string as an object: its name, its kind and class, and a reference.
  const auto element = [](int type, std::string bytes) {
    const std::string tag = raw<int>({type, static_cast<int>(bytes.size())});
    bytes.resize((bytes.size() + 7) / 8 * 8);
    return tag + bytes;
  };
  const auto numbers = [&](int kind, int type, int count, const std::string& bytes) {
    return element(14, element(6, raw<int>({kind, 0})) + element(5, raw<int>({count, 1})) +
                           element(1, "") + element(type, bytes));
  };
  const auto object = [&](const std::string& name) {
    return element(14, element(6, raw<int>({17, 0})) + element(1, name) + element(1, "MCOS") +
                           element(1, "string") +
                           numbers(13, 6, 6, raw<std::uint32_t>({0xDD000000, 2, 1, 1, 1, 1})));
  };
  const std::string contents = numbers(9, 2, 3, "abc");
  const std::string X = mat({{"X", 3, 2, in_columns}});
  const std::string y = mat({{"y", 3, 1, {1, 2, 1}}}).substr(128);
  CHECK(parse(X + object("title") + y + contents).labels() == Texts{"1", "2", "1"});
  CHECK_THROWS_WITH(parse(X + object("y") + contents), says("MATLAB object") && says("cellstr"));
  const std::string weights = mat({{"weights", 3, 1, {5, 6, 7}}}).substr(128);
  CHECK_THROWS_WITH(parse(X + weights + object("y") + contents), says("MATLAB object"));

  std::vector<mat_uint32_t> starts(100'001, 1);
  starts[0] = 0;
  mat_uint32_t row = 5;
  double value = 2;
  const mat_sparse_t graph = {1, &row, 1, starts.data(), 100'001, 1, &value};
  const std::string huge =
      mat_of({mat_array("W", MAT_C_SPARSE, MAT_T_DOUBLE, {100'000, 100'000}, &graph)}, MAT_FT_MAT5);
  CHECK(parse(X + huge.substr(128) + y).values == in_rows);
}

TEST_CASE_METHOD(Files, "Images are flattened as their training file's program does it",
                 "[readers]") {
  Numbers pixels(24);
  std::iota(pixels.begin(), pixels.end(), 0);
  const Numbers labels = {1, 2, 1, 2};
  std::size_t shape[] = {3, 2, 4};
  const std::string images =
      mat_of({Mat_VarCreate("X", MAT_C_DOUBLE, MAT_T_DOUBLE, 3, shape, pixels.data(), 0),
              mat_array("y", MAT_C_DOUBLE, MAT_T_DOUBLE, {1, 4}, labels.data())},
             MAT_FT_MAT5);
  const std::string reshaped = mat({{"X", 6, 4, pixels}, {"y", 1, 4, labels}});
  CHECK(parse(images).values == pixels);
  CHECK(parse(reshaped, for_model_of(images, true)).values == pixels);
  ReadOptions later = for_model_of(reshaped, false);
  CHECK(parse(images, later).values == pixels);
  const std::string one_image = npy("<f8", "1, 3, 2", raw<double>({0, 3, 1, 4, 2, 5}));
  CHECK(parse(one_image, later).values == Numbers{0, 1, 2, 3, 4, 5});
  later.expected = plan_from({}, 6);
  CHECK(parse(images, later).values[1] == 3);
}
