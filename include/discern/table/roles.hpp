#pragma once

// Tells a column's role from its name and its cells. docs/tables.md has the rules in words.

#include <optional>
#include <string>
#include <utility>

#include "discern/table/agreement.hpp"
#include "discern/table/learn_times.hpp"
#include "discern/table/profile.hpp"
#include "discern/table/prose.hpp"

namespace discern::detail {

/// Whether the last word of a name is "id", or the name is a usual one for row numbers.
inline bool is_id_name(std::string_view name) {
  if (is_one_of(name, {"id", "index", "unnamed:0", "#", "rownames"}, name_separators)) return true;
  if (name.size() < 3 || !is_one_of(name.substr(name.size() - 2), {"id"})) return false;
  const char before = name[name.size() - 3];
  // "acid" and "PAID" are no ids, so a name in one case needs a known stem.
  return std::string_view(" _-.").find(before) != std::string_view::npos ||
         (before >= 'a' && before <= 'z' && name[name.size() - 2] == 'I') ||
         is_one_of(
             name.substr(0, name.size() - 2),
             {"case", "customer", "employee", "image", "item", "order", "passenger", "patient",
              "product", "record", "row", "sample", "student", "subject", "user", "uu"});
}

/// Whether a column's name suggests that it holds those of people, or their addresses.
inline bool is_personal_name(std::string_view name) {
  const auto ends_with = [&](std::string_view end) {
    return name.size() >= end.size() && is_one_of(name.substr(name.size() - end.size()), {end});
  };
  return ends_with("name") || ends_with("address");
}

inline std::string shown_column(const std::string& name, Index place) {
  return name.empty() ? concat(place + 1) : quoted_text(name);
}

class RoleJudge {
 public:
  struct Verdict {
    Role role;
    const char* reason = "";
  };

  /// `classes` has each row's class, or is empty.
  RoleJudge(const Table& table, Index place, const Profile& profile, const SchemaColumn& column,
            const Indices& classes)
      : table_(table), place_(place), profile_(profile), column_(column), classes_(classes) {}

  Verdict judge() {
    if (profile_.filled() == 0 && kinds().size() == 0) return {Role::left_out, "empty"};
    const bool is_worded = profile_.words > profile_.numbers;
    if (is_worded && holds_times(cells())) return {Role::time};
    if (const std::optional<Verdict> verdict = as_ids()) return *verdict;
    if (is_worded && holds_free_text()) return {Role::words};
    if (holds_numbers()) return as_numbers();
    if (is_nearly_all_different()) return {Role::left_out, nearly_all_different};
    return {Role::category};
  }

 private:
  const Cells& cells() const { return *table_.columns()[place_].cells; }

  // Sorting a column is slow, and most columns of numbers are judged without it.
  const Kinds& kinds() {
    if (!kinds_) kinds_.emplace(cells(), column_, false);
    return *kinds_;
  }

  bool is_nearly_all_different() {
    return profile_.filled() >= 10 && 10 * kinds().size() >= 7 * profile_.filled();
  }

  bool all_differ() { return kinds().size() == table_.rows(); }

  std::optional<Verdict> as_ids() {
    if (profile_.has_fractions && profile_.words == 0) return std::nullopt;
    // Spreadsheets and pandas write the row numbers first, under no name.
    if (place_ == 0 && column_.name.empty() && table_.cols() > 1 &&
        !table_.columns()[1].name.empty() && all_differ())
      return Verdict{Role::left_out, "ids"};
    if (!is_id_name(column_.name)) return std::nullopt;
    if (all_differ()) return Verdict{Role::left_out, "ids"};
    // The id of a shop or a region is a category. That of a patient would be learned by heart.
    const Index ids = kinds().size();
    if (ids >= 10 && (profile_.filled() < 10 * ids || agreement_within(kinds(), classes_) > 0.5))
      return Verdict{Role::group, "ids that repeat"};
    return Verdict{Role::category};
  }

  /// Only the labels can tell short titles from names.
  bool holds_free_text() {
    const Prose prose(cells());
    return prose.is_free_text() || (prose.has_varied_phrases() && !is_personal_name(column_.name) &&
                                    words_tell_classes(cells(), kinds(), classes_));
  }

  /// Whether any words in the column are strays among numbers, and not levels beside them.
  bool holds_numbers() {
    const Profile& p = profile_;
    if (p.numbers == 0 || p.words == 0) return p.numbers > 0;
    const Index distinct_numbers = kinds().size() - p.distinct_words;
    // Such as years of <1, 7 and >20, or diagnoses of 250.83 and V57: all of them come again.
    const bool numbers_recur = p.numbers >= 4 * distinct_numbers;
    const bool words_recur = 2 * p.words >= 3 * p.distinct_words;
    if (numbers_recur && words_recur && (p.distinct_words > 1 || distinct_numbers <= 20))
      return false;
    const bool words_are_few = 10 * p.words <= p.filled() || (p.words == 1 && p.numbers > 1);
    const bool is_measured = p.has_fractions && p.numbers >= p.words;
    // Such as ages, of which many are "unknown". Doors of 2, 3, 4 and "5more" are not like this.
    const bool words_stand_in =
        p.distinct_words <= 5 && distinct_numbers >= greater<Index>(8, 3 * p.distinct_words);
    return words_are_few || is_measured || words_stand_in;
  }

  Verdict as_numbers() {
    const Profile& p = profile_;
    if (p.words > 0) {
      reject("column ", shown(), " has ", quoted_text(cells().texts()[cells().place(p.first_word)]),
             " at row ", p.first_word, ", among numbers; give it the role of numbers to make such ",
             "words gaps, or that of a category");
    }
    if (p.least >= 1e7 && holds_packed_dates(cells())) return {Role::time};
    // Such as the seconds since 1970, which may repeat or have fractions.
    if (p.least >= 1e8 && follows_sorted_classes(values_in(cells(), column_), classes_))
      return {Role::left_out, serial_numbers};
    if (p.has_fractions || p.numbers < table_.rows()) return {Role::number};
    if (p.numbers >= 10 && p.most - p.least + 1 == as_double(p.numbers) && all_differ())
      return {Role::left_out, row_numbers};
    if (p.numbers >= 20 && (p.only_rises || p.only_falls)) return {Role::left_out, serial_numbers};
    return {Role::number};
  }

 public:
  static constexpr const char* row_numbers = "row numbers";
  static constexpr const char* serial_numbers = "serial numbers";
  static constexpr const char* sorted_times = "times that follow the order of the classes";
  static constexpr const char* nearly_all_different = "nearly all different";

  std::string shown() const { return shown_column(column_.name, place_); }

 private:
  const Table& table_;
  Index place_;
  const Profile& profile_;
  const SchemaColumn& column_;
  const Indices& classes_;
  std::optional<Kinds> kinds_;
};

}  // namespace discern::detail
