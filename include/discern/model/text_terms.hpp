#pragma once

// The texts of a training column as terms. Each text is read once, and every fold then makes its
// own vocabulary.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "discern/core/kernels/scratch.hpp"
#include "discern/core/sparse_view.hpp"
#include "discern/table/schema_column.hpp"

namespace discern::detail {

/// The terms that some rows keep, and how rare each is among those rows.
struct Vocabulary {
  std::vector<int> terms;       ///< By their numbers in the `TextTerms`.
  std::vector<int> place_of;    ///< The reverse. It is -1 for a term that is not kept.
  std::vector<float> rarities;  ///< Of the kept ones, as are those below.
  std::vector<int> uses;        ///< The rows that have it.
};

/// A row is kept as its tokens, which are words and pairs of words. The terms of a token are found
/// only the first time that it comes.
class TextTerms {
 public:
  /// `cells` must outlive this.
  TextTerms(const Cells& cells, const SchemaColumn& column) {
    std::string digits;
    for (Index row = 0; row < cells.size(); ++row) {
      const std::string_view text = column.text_at(cells, row, digits);
      TermReader reader(text);
      for (auto word = reader.next(); !word.empty(); word = reader.next()) {
        add_token(reader.word(), word, text.data() != digits.data());
        if (reader.pair() != 0) add_token(reader.pair(), {}, false);
      }
      rows_.end_list();
    }
  }

  TermKey key(int term) const { return keys_[term]; }

  /// The word as it was first written. Empty for any other term.
  std::string_view spelling(int term) const { return spellings_[term]; }

  /// The terms that two or more of `rows` have, or the commonest `most` of them. A term of one row
  /// would teach nothing, and may well name a person.
  Vocabulary vocabulary(const Indices& rows, Index most) const;

  /// The features of `rows`. A sample's features do not rise, which only the solver by samples
  /// allows: sorting them would take a good part of the fit's time.
  SparseSamples<float> features(const Indices& rows, const Vocabulary& kept) const;

 private:
  /// Lists of numbers, one after another.
  struct Lists {
    std::vector<int> items;
    Indices starts = {0};

    struct List {
      const int *first, *last;
      const int* begin() const { return first; }
      const int* end() const { return last; }
    };
    List operator[](Index i) const {
      return {items.data() + starts[i], items.data() + starts[i + 1]};
    }
    Index size() const { return count(starts) - 1; }
    void end_list() { starts.push_back(count(items)); }
  };

  void add_token(TermKey key, std::string_view word, bool is_in_cells) {
    rows_.items.push_back(tokens_.add(key));
    if (rows_.items.back() < of_token_.size()) return;
    of_token_.items.push_back(add_term(key, is_in_cells ? word : std::string_view()));
    TermReader(word).next([&](TermKey run) {
      const int place = runs_.add(run);
      if (place == count(of_run_)) of_run_.push_back(add_term(run, {}));
      of_token_.items.push_back(of_run_[place]);
    });
    of_token_.end_list();
  }

  int add_term(TermKey key, std::string_view spelling) {
    keys_.push_back(key);
    spellings_.push_back(spelling);
    return static_cast<int>(keys_.size()) - 1;
  }

  TermIndex tokens_, runs_;
  std::vector<int> of_run_;  // Its number among all the terms.
  std::vector<TermKey> keys_;
  Lists rows_, of_token_;
  std::vector<std::string_view> spellings_;
};

inline Vocabulary TextTerms::vocabulary(const Indices& rows, Index most) const {
  struct Use {
    int rows = 0, last_row = -1;
  };
  std::vector<Use> uses(keys_.size());
  for (int i = 0; i < count(rows); ++i) {
    for (const int token : rows_[rows[i]]) {
      for (const int term : of_token_[token])
        uses[term] = {uses[term].rows + (uses[term].last_row != i ? 1 : 0), i};
    }
  }
  int fewest = 2;
  const auto is_kept = [&](const Use& use) { return use.rows >= fewest; };
  while (std::count_if(uses.begin(), uses.end(), is_kept) > most) fewest += 1 + fewest / 8;
  Vocabulary kept;
  kept.place_of.assign(uses.size(), -1);
  for (int term = 0; term < count(uses); ++term) {
    if (!is_kept(uses[term])) continue;
    kept.place_of[term] = static_cast<int>(kept.terms.size());
    kept.terms.push_back(term);
    kept.uses.push_back(uses[term].rows);
    kept.rarities.push_back(
        static_cast<float>(1 + std::log(as_double(rows.size() + 1) / (uses[term].rows + 1))));
  }
  return kept;
}

inline SparseSamples<float> TextTerms::features(const Indices& rows, const Vocabulary& kept) const {
  // For the tokens' words and pairs, and for their runs of letters: the places in `kept`.
  Lists places[2];
  for (Index token = 0; token < of_token_.size(); ++token) {
    for (const int term : of_token_[token]) {
      if (kept.place_of[term] >= 0)
        places[is_run_of_letters(key(term)) ? 1 : 0].items.push_back(kept.place_of[term]);
    }
    for (Lists& kind : places) kind.end_list();
  }
  Indices most;  // Of each row's entries, as if none of its terms came twice.
  for (const Index row : rows) {
    Index& own = most.emplace_back(0);
    for (const int token : rows_[row]) {
      for (const Lists& kind : places) own += kind.starts[token + 1] - kind.starts[token];
    }
  }
  const Index entries = std::accumulate(most.begin(), most.end(), Index{0});
  require(entries < 2'000'000'000, "a column of text has ", entries,
          " terms; the limit is two billion");

  SparseSamples<float> made{greater<Index>(1, count(kept.terms))};
  made.reserve(entries);
  prefer_large_pages(made.features.data(), entries);
  prefer_large_pages(made.values.data(), entries);
  std::vector<int> times(kept.terms.size());
  int size = 0;
  for (Index i = 0; i < count(rows); ++i) {
    // Long texts repeat most of their terms, and what is never touched takes no memory.
    made.features.resize(size + most[i]);
    made.values.resize(size + most[i]);
    for (const Lists& kind : places) {
      const int first = size;
      for (const int token : rows_[rows[i]]) {
        for (const int place : kind[token]) {
          made.features[size] = place;
          size += times[place]++ == 0 ? 1 : 0;
        }
      }
      float squares = 0;
      for (int k = first; k < size; ++k) {
        const int place = made.features[k];
        const float value = damped_count(std::exchange(times[place], 0)) * kept.rarities[place];
        made.values[k] = value;
        squares += value * value;
      }
      const float factor = to_half_length(squares);
      for (int k = first; k < size; ++k) made.values[k] *= factor;
    }
    made.starts.push_back(size);
  }
  made.features.resize(size);
  made.values.resize(size);
  return made;
}

}  // namespace discern::detail
