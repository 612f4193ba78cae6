#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "discern/table/terms.hpp"

namespace discern::detail {

/// A term's value in a text is this times its rarity, before the text is scaled.
inline float damped_count(int times) {
  return times == 1 ? 1 : 1 + std::log(static_cast<float>(times));
}

/// A text's words and pairs are scaled to one length, and its runs of letters to the same. This is
/// the factor for either, so that together they have length 1.
inline float to_half_length(float squares) {
  return 1 / std::sqrt(2 * squares + 1e-20F);
}

/// A linear model of a text's terms. It gives a score for each class, or for the second of two.
struct WordScores {
  TermIndex terms;
  std::vector<float> rarities;  ///< The inverse document frequency of each term.
  /// A column for each term, so that a text reads a few runs of memory, and last the intercepts.
  Matrix<float> weights;

  /// Memory that `score` uses again.
  struct Scratch {
    struct Entry {
      int term, times;
      float value;
    };
    std::vector<Entry> entries;
    std::vector<int> places;  // In `entries`, by a hash of the term's number.
    std::vector<float> scores;

    std::size_t slot_of(int term) const {
      std::size_t slot = static_cast<std::size_t>(term) * 40'503U & (places.size() - 1);
      while (places[slot] >= 0 && entries[places[slot]].term != term)
        slot = (slot + 1) & (places.size() - 1);
      return slot;
    }

    void tally(int term) {
      int& place = places[slot_of(term)];
      if (place < 0) {
        place = static_cast<int>(entries.size());
        entries.push_back({term, 0, 0});
      }
      ++entries[place].times;
    }
  };

  Index size() const { return weights.rows(); }

  /// Fills `scratch.scores`.
  void score(std::string_view text, Scratch& scratch) const {
    weigh(text, scratch);
    const float* const intercepts = &weights(0, weights.cols() - 1);
    scratch.scores.assign(intercepts, intercepts + size());
    Eigen::Map<Vector<float>> scores(scratch.scores.data(), size());
    for (const Scratch::Entry& entry : scratch.entries)
      scores += entry.value * Eigen::Map<const Vector<float>>(&weights(0, entry.term), size());
  }

  /// Calls `use(word, effect)` with what each word of `text` adds to a class's score. A pair of
  /// words counts half for each.
  template <typename Use>
  void for_effects(std::string_view text, Index class_index, const Use& use) const {
    Scratch scratch;
    weigh(text, scratch);
    const float sign = size() == 1 && class_index == 0 ? -1 : 1;
    const Index row = size() == 1 ? 0 : class_index;
    const auto effect_of = [&](TermKey key) -> double {
      const int term = terms.find(key);
      if (term == TermIndex::absent) return 0;
      const Scratch::Entry& entry = scratch.entries[scratch.places[scratch.slot_of(term)]];
      return sign * weights(row, term) * entry.value / static_cast<float>(entry.times);
    };
    TermReader reader(text);
    std::string_view last;
    while (true) {
      double runs = 0;
      const std::string_view word = reader.next([&](TermKey run) { runs += effect_of(run); });
      if (word.empty()) return;
      const double half = last.empty() ? 0 : effect_of(reader.pair()) / 2;
      if (!last.empty()) use(last, half);
      use(word, runs + effect_of(reader.word()) + half);
      last = word;
    }
  }

 private:
  /// Fills `scratch.entries` with the text's known terms.
  void weigh(std::string_view text, Scratch& scratch) const {
    std::size_t slots = 16;  // A byte gives at most four terms.
    while (slots <= 2 * lesser(4 * text.size(), rarities.size())) slots *= 2;
    scratch.places.assign(slots, -1);
    scratch.entries.clear();
    for_terms(text, [&](TermKey key) {
      if (const int term = terms.find(key); term != TermIndex::absent) scratch.tally(term);
    });
    const auto kind_of = [&](int term) { return is_run_of_letters(terms.keys()[term]) ? 1 : 0; };
    float squares[2] = {};
    for (Scratch::Entry& entry : scratch.entries) {
      entry.value = damped_count(entry.times) * rarities[entry.term];
      squares[kind_of(entry.term)] += entry.value * entry.value;
    }
    const float factors[] = {to_half_length(squares[0]), to_half_length(squares[1])};
    for (Scratch::Entry& entry : scratch.entries) entry.value *= factors[kind_of(entry.term)];
  }
};

}  // namespace discern::detail
