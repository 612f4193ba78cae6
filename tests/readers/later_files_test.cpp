// Tables that are read for a model: by its plan, and with one row for each row of data.

#include "readers/files.hpp"

namespace {

const std::string two_features = "a,b,kind\n1,2,x\n-3,4,y\n5,5.5,x\n";
const std::string with_colours = "colour,b,kind\nred,2,x\nblue,4.5,y\nred,6,x\nblue,,y\n";

}  // namespace

TEST_CASE_METHOD(Files, "A table for a model is matched by name, or else by place", "[readers]") {
  CHECK(parse("KIND,B,A\nx,2,1.5\ny,4,-3\n", for_model_of(two_features, true)).values ==
        Numbers{1.5, 2, -3, 4});
  const ReadOptions predicting = for_model_of(two_features, false);
  for (const char* text :
       {"b,a\n2,1\n", "1,2\n", "1,2,\n", "1,2,x\n", "a,b,kind\n1,2,\n", "b,a\nkg,mm\n2,1\n"}) {
    CAPTURE(text);
    CHECK(parse(text, predicting).values == Numbers{1, 2});
  }
  CHECK_THAT(load("1,2\n", predicting).summary.description, says("matched by place"));
  CHECK_THROWS_WITH(parse("a,c\n1,2\n", predicting), says("no column \"b\""));
  CHECK_THROWS_WITH(parse("a,b,a\n1,2,3\n4,5,6\n", for_model_of("a,b,c,kind\n1,2,3,x\n", false)),
                    says("no column \"c\""));
  CHECK_THROWS_WITH(parse("a,b,a,z\n1,2,3,4\n", predicting), says("both named \"a\""));
  CHECK_THROWS_WITH(parse("1,2,3,4\n", predicting), says("4 columns but the model takes 2"));
  CHECK_THROWS_WITH(parse("a,b\n1,2\n", for_model_of(two_features, true)),
                    says("no column of labels"));
}

TEST_CASE_METHOD(Files, "Units, or names that repeat, do not turn off matching by name",
                 "[readers]") {
  CHECK(parse("b,a\nmm,mm\n2,1\n", for_model_of("a,b,kind\nmm,mm,text\n1,2,x\n3,4,y\n", false))
            .values == Numbers{1, 2});
  CHECK(parse("b,a,a\n3,1,2\n", for_model_of("a,a,b,kind\n1,2,3,x\n3,4,5,y\n", false)).values ==
        Numbers{1, 2, 3});
}

TEST_CASE_METHOD(Files, "Later rows may have gaps and new levels", "[readers]") {
  const Dataset<double> data =
      load("b,colour\n1,blue\n,green\n3,RED\n4,\n", for_model_of(with_colours, false));
  CHECK(marked(data.samples.values) == Numbers{0, 1, 2, gap, 1, 3, gap, 4});
  CHECK(parse("green,7\n", for_model_of(with_colours, false)).values == Numbers{2, 7});
  CHECK_THROWS_WITH(parse("1 1:2\n", for_model_of(with_colours, true)), says("needs a table"));
}

TEST_CASE_METHOD(Files, "Only a model with a schema has a value for a gap", "[readers]") {
  ReadOptions predicting = for_model_of(two_features, false);
  CHECK(parse("a,b\n,7\n8,NA\n", predicting).values == Numbers{1, 7, 8, 4});
  CHECK(parse("7,\n", predicting).values == Numbers{7, 4});
  CHECK(parse(npy("<f8", "1, 2", raw<double>({7, NAN})), predicting).values == Numbers{7, 4});
  CHECK_THROWS_WITH(parse("a,b\n1,2\nold,7\n", predicting), says("line 3") && says("--numbers a"));
  predicting.expected->schema.reset();
  CHECK_THROWS_WITH(parse("a,b\n,7\n", predicting), says("line 2") && says("--drop-incomplete"));
}

TEST_CASE_METHOD(Files, "A later file's amounts are read by its own decimal mark", "[readers]") {
  const ReadOptions predicting = for_model_of("cost,b,kind\n\"$1,200\",2.5,x\n$30,1.5,y\n", false);
  CHECK(parse("cost;b\n1.250 $;0,5\n", predicting).values == Numbers{1250, 0.5});
  CHECK(parse("cost,b\n$1.250,0.5\n", predicting).values == Numbers{1.25, 0.5});
}

TEST_CASE_METHOD(Files, "Each row of data has its place among the answers", "[readers]") {
  ReadOptions predicting = for_model_of(two_features, false);
  const std::string text = "a,b\n,\n7,8\n\na,b\n,\n9,9\n";
  CHECK(parse(text, predicting).values == Numbers{1, 4, 7, 8, 1, 4, 9, 9});
  CHECK_THROWS_WITH(parse("#f00,1\n#0f0,2\n#00f\n", for_model_of("#f00,1,x\n#0f0,2,y\n", false)),
                    says("line 3"));
  CHECK_THROWS_WITH(
      parse("pink\nred\nred\nred\nred\n", for_model_of("red,x\nred,x\nblue,y\n", false)),
      says("--header"));
  CHECK(parse("a,b\n-,-\n7,8\n", predicting).values == Numbers{7, 8});
  CHECK(parse("a,b\n-,-\n7,-\n", predicting).values == Numbers{1, 4, 7, 4});
  predicting.drop_incomplete = true;
  CHECK(parse(text, predicting).rows == 2);
  CHECK(parse(text, predicting).dropped_rows == std::vector<std::size_t>{0, 2});
  CHECK(parse("a\n7\n\n\"\"\n9\n\n", for_model_of("a,kind\n1,x\n3,y\n2,x\n", false)).values ==
        Numbers{7, 2, 2, 9});
}

TEST_CASE_METHOD(Files, "What pandas adds to a table is not taken for data", "[readers]") {
  ReadOptions predicting = for_model_of("1.5,2.5,3.5,0\n4.5,5.5,6.5,1\n", false);
  const Numbers values = {7.5, 8.5, 9.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5};
  for (const char* text : {"0,1,2\n7.5,8.5,9.5\n1.5,2.5,3.5\n4.5,5.5,6.5\n",
                           ",0,1,2\n0,7.5,8.5,9.5\n1,1.5,2.5,3.5\n2,4.5,5.5,6.5\n",
                           "0,7.5,8.5,9.5\n1,1.5,2.5,3.5\n2,4.5,5.5,6.5\n"}) {
    CAPTURE(text);
    CHECK(parse(text, predicting).values == values);
  }
  CHECK_THROWS_WITH(parse("0,1,2\n7,8,9\n", predicting), says("--header"));
  // The index is shuffled; or the last feature could be the labels.
  for (const char* text :
       {"40,7.5,8.5,9.5\n17,1.5,2.5,3.5\n", "0,7.5,8.5,1\n1,1.5,2.5,0\n2,4.5,5.5,1\n"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(parse(text, predicting), says("--drop-columns"));
    ReadOptions told = predicting;
    told.drop_columns = {"1"};
    CHECK(parse(text, told).values[0] == 7.5);
  }
}

TEST_CASE_METHOD(Files, "Without names, columns that training left out may be there or not",
                 "[readers]") {
  const std::string rows =
      lines(24, [](int i) { return concat(i, ",", length(i), ",3,", tree(i)); });
  for (const char* text : {"99,1.5,2,ash\n", "1.5,2,ash\n", "99,1.5,2\n", "1.5,2\n"}) {
    CAPTURE(text);
    CHECK(parse(text, for_model_of(rows, false)).values == Numbers{1.5, 2});
  }
}

TEST_CASE("A plan is made from whatever of its entries a model has", "[readers]") {
  const FilePlan first_release = plan_from({{"feature_names", {"a", "b"}},
                                            {"label_name", {"kind"}},
                                            {"column_roles", {"dffl"}},
                                            {"first_index", {"0"}}},
                                           2);
  CHECK(first_release.feature_names == Texts{"a", "b"});
  CHECK(first_release.label_name == "kind");
  CHECK(first_release.roles == "dffl");
  CHECK(first_release.first_index == 0U);

  const FilePlan foreign = plan_from(
      {
          {"feature_names", {"a"}},
          {"column_roles", {"fff"}},
          {"separator", {"??"}},
      },
      2);
  CHECK(stored_form(foreign).empty());
}
