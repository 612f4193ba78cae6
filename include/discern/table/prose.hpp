#pragma once

// Tells free text from levels, codes and names.

#include <string>
#include <vector>

#include "discern/table/schema_column.hpp"

namespace discern::detail {

/// How much a column's cells are like sentences.
class Prose {
 public:
  explicit Prose(const Cells& cells) {
    Indices uses(cells.texts().size());
    for (Index row = 0; row < cells.size(); ++row) {
      if (cells.place(row) != Cells::no_text) ++uses[cells.place(row)];
    }
    const Index step = 1 + count(uses) / 1000;
    for (Index t = 0; t < count(uses); ++t) {
      if (is_gap(cells.texts()[t])) continue;
      rows_ += as_double(uses[t]);
      lone_rows_ += uses[t] == 1 ? 1 : 0;
      if (kinds_++ % step == 0) read(cells.texts()[t]);
    }
  }

  /// Whether the cells are several words long, and too varied to be levels. Names and addresses,
  /// which are short and in capitals, do not count.
  bool is_free_text() const {
    if (!has_several_words(2.5) || (words_ <= 5 * texts_ && capitals_ >= 0.7 * words_))
      return false;
    return 10 * lone_rows_ >= rows_ || (words_ >= 5 * texts_ && kinds_ >= 30);
  }

  /// Whether they are phrases of which many come only once, as both names and titles are.
  bool has_varied_phrases() const { return has_several_words(1.5) && 10 * lone_rows_ >= 3 * rows_; }

 private:
  bool has_several_words(double least) const { return texts_ > 0 && words_ >= least * texts_; }

  /// What lies between two spaces is one word, unless it has a digit. In a script without spaces
  /// a word is a few letters.
  void read(std::string_view text) {
    ++texts_;
    while (!text.empty()) {
      std::string_view piece = text.substr(0, text.find_first_of(" \t\r\n"));
      text.remove_prefix(lesser(piece.size() + 1, text.size()));
      double unspaced = 0;
      bool has_letter = false, has_digit = false, is_capital = false;
      while (!piece.empty()) {
        const unsigned c = take_character(piece);
        if (c >= 0x3040 && c <= 0x9FFF) unspaced += 0.5;
        if ((c >= 0xE00 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF)) unspaced += 0.2;
        if (c >= 0xAC00 && c <= 0xD7A3) unspaced += 0.3;
        has_digit = has_digit || (c >= '0' && c <= '9');
        if (has_letter || Letter(c).kind != Letter::Kind::letter) continue;
        has_letter = true;
        is_capital = small_letter(c) != c;
      }
      const double words = greater(unspaced, has_letter && !has_digit ? 1.0 : 0.0);
      words_ += words;
      capitals_ += is_capital ? lesser(words, 1.0) : 0;
    }
  }

  double rows_ = 0, lone_rows_ = 0;
  Index kinds_ = 0;
  double texts_ = 0, words_ = 0, capitals_ = 0;  // In a sample of the different texts.
};

}  // namespace discern::detail
