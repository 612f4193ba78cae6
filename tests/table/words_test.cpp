// Columns of free text.

#include <set>

#include "support/shells.hpp"
#include "support/tables.hpp"

namespace {

/// A ticket's team shows in one word of its text, and its urgency in a number.
struct Tickets {
  Texts texts;
  std::vector<double> delays;
  std::vector<int> teams, is_urgent;

  explicit Tickets(int rows, std::uint64_t seed = 1) {
    const Texts filler = {"please", "my", "the", "again", "today", "help", "with", "our", "new"};
    const Texts topics = {"Refund", "invoice", "password", "login", "parcel", "courier"};
    detail::Random random(seed);
    for (int i = 0; i < rows; ++i) {
      const Index topic = random.below(6), place = random.below(6);
      std::string& text = texts.emplace_back();
      for (Index k = 0; k < 6; ++k)
        text += (k == place ? topics[topic] : filler[random.below(9)]) + " ";
      delays.push_back(random.normal_pair().first);
      teams.push_back(static_cast<int>(topic / 2));
      is_urgent.push_back(teams.back() == 0 && delays.back() > -0.5 ? 1 : 0);
    }
  }

  Table table(bool with_delays = false) const {
    Table all;
    all.add("text", texts);
    if (with_delays) all.add("delay", delays);
    return all;
  }
};

std::multiset<detail::TermKey> terms_of(std::string_view text) {
  std::multiset<detail::TermKey> keys;
  detail::for_terms(text, [&](detail::TermKey key) { keys.insert(key); });
  return keys;
}

Role role_beside_a_number(const Texts& cells) {
  Table table;
  table.add("cells", cells);
  table.add("number", VectorXd(gaussian(detail::count(cells), 1, 1)));
  return learn_schema(table).columns()[0].role;
}

}  // namespace

TEST_CASE("A text's terms are its words, their pairs and their runs of letters", "[words]") {
  CHECK(terms_of("cats nap").size() == 2 + 1 + (4 + 3 + 2) + (3 + 2 + 1));
  CHECK(terms_of("cats nap") != terms_of("nap cats"));
  CHECK(terms_of(" Café, CRÈME… Привет") == terms_of("cafe\xCC\x81 creme привет"));
  CHECK(terms_of("caf\xE9") == terms_of("café"));
  CHECK(terms_of("退款ok？") == terms_of("退 款 ok ?"));
  CHECK(terms_of("VIỆT") == terms_of("việt"));
  CHECK(terms_of(" ,. ").empty());
}

TEST_CASE("Free text is told from levels, codes and names", "[words]") {
  const Tickets tickets(60);
  Texts levels, codes, names, chinese;
  const Texts characters = {"我", "要", "退", "款", "快", "递", "密", "码"};
  detail::Random random(1);
  for (int i = 0; i < 60; ++i) {
    const std::string own = {static_cast<char>('a' + i % 26), static_cast<char>('a' + i / 26)};
    levels.push_back(tickets.texts[i % 5]);
    codes.push_back(detail::concat("ab", i, " x", i, " 7-", own));
    names.push_back(detail::concat("Smith", own, ", Mrs. Ann ", i % 3 == 0 ? "van Dyke" : "Mary"));
    chinese.emplace_back();
    for (int k = 0; k < 8; ++k) chinese.back() += characters[random.below(8)];
  }
  CHECK(role_beside_a_number(tickets.texts) == Role::words);
  CHECK(role_beside_a_number(chinese) == Role::words);
  CHECK(role_beside_a_number(levels) == Role::category);
  CHECK(role_beside_a_number(codes) == Role::left_out);
  CHECK(role_beside_a_number(names) == Role::left_out);
}

TEST_CASE("Short titles are text if their words tell the class, and names are not", "[words]") {
  const Texts goods = {"Kettle", "Toaster", "Drill", "Hammer"};
  detail::Random random(2);
  const auto word = [&] {
    return std::string{static_cast<char>('A' + random.below(26)), "aeiou"[random.below(5)], 'n'};
  };
  Texts titles, people;
  std::vector<int> sorted;
  for (int i = 0; i < 300; ++i) {
    sorted.push_back(i / 150);
    titles.push_back(detail::concat(word(), " ", goods[i / 75], " ", word()));
    people.push_back(detail::concat(word(), " ", word()));
  }
  Table table;
  table.add("title", titles);
  table.add("buyer", people);
  table.add("last name", titles);
  const Schema schema = learn_schema(table, sorted);
  CHECK(schema.columns()[0].role == Role::words);
  CHECK(schema.input_count() == 1);
}

TEST_CASE("Every classifier fits a text, alone or beside a number", "[words]") {
  const std::string method = GENERATE(from_range(Any::methods()));
  const bool is_beside = GENERATE(false, true);
  CAPTURE(method, is_beside);
  const Tickets data(150), test(60, 2);
  Any model(method);
  const bool needs_coder = model.capabilities().keeps_samples;
  // Urgency leaves two features, and in a plane any class's atoms code any sample.
  const bool asks_urgency = is_beside && !needs_coder;
  model.fit(data.table(is_beside), asks_urgency ? data.is_urgent : data.teams);
  const Table table = test.table(is_beside);
  CHECK(model.score(table, asks_urgency ? test.is_urgent : test.teams) > (needs_coder ? 0.6 : 0.8));
  CHECK(model.feature_count() == table.cols());

  const std::string bytes = bytes_of(model);
  const MatrixXd scores = model.decision_function(table);
  CHECK(bytes_of(from_bytes<Any>(bytes)) == bytes);
  CHECK_THROWS_WITH(model.stages(), says("\"text\" is free text"));
  if (needs_coder) return;
  const auto served = from_bytes<FittedModel<double, int>>(bytes);
  CHECK(served.decision_function(table) == scores);
  Row row = served.row();
  row.set("text", test.texts[7]);
  if (is_beside) row.set("delay", test.delays[7]);
  CHECK(error_of(served.decision_function(row), scores.row(7)) < 1e-9);
}

TEST_CASE("A text's scores are WCSDLSR's on plainly counted features", "[words]") {
  Tickets data(80);
  data.texts[0] += "xylophone";
  data.texts[1] = "NA";
  std::map<detail::TermKey, double> uses;
  for (const std::string& text : data.texts) {
    const auto keys = terms_of(text == "NA" ? "" : text);
    for (const auto key : std::set(keys.begin(), keys.end())) ++uses[key];
  }
  MatrixXd X = MatrixXd::Zero(80, detail::count(uses));
  for (Index i = 0; i < 80; ++i) {
    const auto keys = terms_of(i == 1 ? "" : data.texts[i]);
    MatrixXd kinds = MatrixXd::Zero(X.cols(), 2);
    Index j = 0;
    for (const auto& [key, rows] : uses) {
      if (rows > 1 && keys.count(key) > 0) {
        kinds(j, detail::is_run_of_letters(key) ? 1 : 0) =
            (1 + std::log(keys.count(key))) * (1 + std::log(81 / (rows + 1)));
      }
      ++j;
    }
    X.row(i) = (kinds.col(0).normalized() + kinds.col(1).normalized()) / std::sqrt(2);
  }
  Any plain("wcsdlsr");
  plain.set("lambda", "0.7");
  plain.set("beta", "0");
  plain.set("tolerance", "1e-9");
  Any model = plain;
  const std::vector<int>& y = GENERATE(false, true) ? data.teams : data.is_urgent;
  plain.fit(X, y);
  CHECK(model.fit(data.table(), y).chosen.at("lambda") == 0.7);
  CHECK(error_of(model.decision_function(data.table()), plain.decision_function(X)) < 1e-3);
}

TEST_CASE("No term of one row, or of rows of weight 0, is stored", "[words]") {
  Tickets data(60);
  data.texts[0] += "Zbyszko Zbyszko";
  data.texts[1] += "Xuxa";
  data.texts[2] += "Xuxa";
  data.teams[2] = 7;
  std::vector<double> weights(60, 1);
  weights[2] = 0;
  Any model(GENERATE("wcsdlsr", "auto"));
  model.fit(data.table(), data.teams, weights);
  CHECK(model.classes().size() == 3);
  for (const char* name : {"Zbyszko", "Xuxa"}) {
    CHECK(bytes_of(model).find(name) == std::string::npos);
    for (const auto key : terms_of(name))
      CHECK(model.schema()->input(0).word_scores->terms.find(key) == detail::TermIndex::absent);
  }
}

TEST_CASE("A text that says nothing does not flatter the estimate, even with copies", "[words]") {
  Tickets data(150);
  detail::Random random(5);
  for (int i = 0; i < 150; ++i) {
    data.teams[i] = static_cast<int>(random.below(2));
    for (int k = 0; k < 8; ++k) data.texts[i] += detail::concat(" w", random.below(300), "x");
  }
  Table table = data.table(GENERATE(false, true));
  table.append(Table(table));
  const std::vector<int> once = data.teams;
  data.teams.insert(data.teams.end(), once.begin(), once.end());
  CHECK(Any("auto").fit(table, data.teams).held_out.value().accuracy < 0.65);
}

TEST_CASE("Reasons and importances name the words", "[words]") {
  const Tickets data(200);
  Any model(GENERATE("wcsdlsr", "auto"));
  model.fit(data.table(true), data.teams);
  Row row = model.row();
  row.set("text", "the parcel, please");
  const Explanation why = model.explain(row);
  CHECK(why.class_index == 2);
  REQUIRE(why.reasons.size() == 2);
  CHECK(why.reasons[0].parts.at(0).name == "parcel");
  CHECK(why.reasons[0].value.substr(0, 6) == "parcel");
  CHECK(model.explain(data.table(true).take({0}))[0].reasons[0].parts.size() > 1);
  CHECK(model.feature_importances()(0) > 0.8);
  CHECK_THAT(model.table_features().at(0).part, says("Refund") && says("invoice"));
}

TEST_CASE("Odd texts are taken, and a stream of them is refused", "[words]") {
  Table table;
  table.add("text", {"a", "42", "", "\xFF\xC3", "b", "c"}, Role::words);
  const std::vector<int> y = {0, 1, 0, 1, 0, 2};
  Any model(GENERATE("wcsdlsr", "auto", "ridge"));
  model.fit(table, y);
  CHECK(from_bytes<Any>(bytes_of(model)).decision_function(table).allFinite());

  const Labelled codes = clouds(6, 1, 2);
  SampleStream<double, int> stream = stream_of(codes, 3);
  stream.schema = std::make_shared<const Schema>(learn_schema(table));
  CHECK_THROWS_WITH(Any("ridge").fit(stream), says("\"text\" is free text"));
}

TEST_CASE("A damaged model of words and times is refused or still answers", "[words]") {
  Table table;
  table.add("text", {"a b", "a", "b", "b a"}, Role::words);
  table.add("sold", {"13/01/2024", "20/01/2024", "15/01/2024", "22/01/2024"});
  Any model("ridge");
  model.fit(table, {0, 1, 0, 1});
  const std::string bytes = bytes_of(model);
  int refused = 0;
  for (std::size_t i = 24; i + 4 < bytes.size(); ++i) {
    std::string body = bytes.substr(24, bytes.size() - 28);
    body[i - 24] = static_cast<char>(body[i - 24] ^ 0x41);
    try {
      const Any loaded = from_bytes<Any>(detail::framed(body));
      loaded.explain(table);
      loaded.table_features();
    } catch (const ModelFileError&) {
      ++refused;
    } catch (const InvalidInput&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}
