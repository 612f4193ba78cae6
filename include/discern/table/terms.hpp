#pragma once

// The terms of a text: its words, each pair of neighbouring words, and the runs of 3 to 5 letters
// in each word. A term is known by a hash, its key. Model files hold keys, so none of this may
// change.

#include <cstdint>
#include <string_view>
#include <vector>

#include "discern/core/random.hpp"
#include "discern/table/cells.hpp"

namespace discern::detail {

using TermKey = std::uint64_t;

constexpr bool is_run_of_letters(TermKey key) {
  return (key & 1U) != 0;
}

/// Removes one character of UTF-8 from `text`. A byte that starts none is read as Latin-1.
inline unsigned take_character(std::string_view& text) {
  const unsigned first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) {
    text.remove_prefix(1);
    return first;
  }
  const std::size_t size = first < 0xC2 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  unsigned code = first & (0x7FU >> size);
  std::size_t taken = 1;
  for (; taken < size && taken < text.size() && (text[taken] & 0xC0) == 0x80; ++taken)
    code = code << 6U | (static_cast<unsigned char>(text[taken]) & 63U);
  const bool is_whole = size > 1 && taken == size;
  text.remove_prefix(is_whole ? size : 1);
  return is_whole ? code : first;
}

/// A character in its small form, without an accent of the Latin alphabets.
struct Letter {
  enum class Kind {
    space,   ///< Or punctuation.
    accent,  ///< It belongs to the letter before it.
    letter,  ///< Or a digit.
    word,    ///< By itself, as a Chinese character, an emoji or a question mark is.
  };

  unsigned code;
  Kind kind = Kind::letter;

  explicit Letter(unsigned character) : code(character) {
    const auto in = [this](unsigned first, unsigned last) { return code >= first && code <= last; };
    if (in('a', 'z')) return;
    if (in(0xFF01, 0xFF5E)) code -= 0xFEE0;  // The wide forms of ASCII.
    code = small_letter(code);
    if (code < 0xC0) {
      if (in('a', 'z') || in('0', '9')) return;
      const bool is_sign = code == '?' || code == '!' || in('$', '%') || code == 0xA3;
      kind = is_sign ? Kind::word : Kind::space;
    } else if (code < 0x180) {
      constexpr std::string_view bare =  // From U+00C0 on. A dot leaves the letter as it is.
          "aaaaaa.ceeeeiiii.nooooo ouuuuy..aaaaaa.ceeeeiiii.nooooo ouuuuy.y"
          "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
          "lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
      static_assert(bare.size() == 0x180 - 0xC0);
      if (bare[code - 0xC0] == ' ') kind = Kind::space;
      if (bare[code - 0xC0] != '.') code = static_cast<unsigned char>(bare[code - 0xC0]);
    } else if (in(0x1E00, 0x1EFF)) {
      code |= 1U;  // Vietnamese has its capitals here, each just before its small letter.
    } else if (in(0x300, 0x36F) || in(0x200C, 0x200D) || in(0xFE00, 0xFE0F)) {
      kind = Kind::accent;
    } else if (in(0x2000, 0x206F) || in(0x3000, 0x3003) || in(0x3008, 0x301F) || in(0x964, 0x965) ||
               code == 0x60C || code == 0x6D4 || code == 0xFEFF) {
      kind = Kind::space;
    } else if (in(0x20A0, 0x2BFF) || in(0x3040, 0x9FFF) || code == 0x61F || code >= 0x1F000) {
      kind = Kind::word;
    }
  }
};

/// Reads a text's words one after another.
class TermReader {
 public:
  explicit TermReader(std::string_view text) : rest_(text) {}

  /// The next word, or nothing at the end. It calls `visit(key)` for each run of its letters.
  template <typename Visit>
  std::string_view next(const Visit& visit) {
    const char* start = rest_.data();
    const char* end = start;
    TermKey word = 0;
    runs_[0] = extended(0, ' ');
    size_ = 1;
    while (!rest_.empty()) {
      const std::string_view before = rest_;
      const Letter letter(take_character(rest_));
      if (letter.kind == Letter::Kind::accent && size_ > 1) end = rest_.data();
      if (letter.kind == Letter::Kind::accent) continue;
      if (letter.kind != Letter::Kind::letter && size_ > 1) {
        if (letter.kind == Letter::Kind::word) rest_ = before;
        break;
      }
      if (letter.kind == Letter::Kind::space) continue;
      if (size_ == 1) start = before.data();
      end = rest_.data();
      word = extended(word, letter.code);
      add_to_runs(letter.code, visit);
      if (letter.kind == Letter::Kind::word) break;
    }
    if (size_ == 1) return {};
    add_to_runs(' ', visit);
    last_word_ = word_;
    word_ = scramble(word) << 1U;
    return {start, static_cast<std::size_t>(end - start)};
  }

  std::string_view next() {
    return next([](TermKey /*run*/) {});
  }

  /// The key of the word that `next` gave, and of the pair that it ends, which is 0 for the first.
  TermKey word() const { return word_; }
  TermKey pair() const {
    return last_word_ == 0 ? 0 : scramble(last_word_ * golden_step + word_) << 1U;
  }

 private:
  static TermKey extended(TermKey hash, unsigned code) {
    return ((hash ^ hash >> 29U) + code) * golden_step;
  }

  template <typename Visit>
  void add_to_runs(unsigned code, const Visit& visit) {
    runs_[4] = extended(runs_[3], code);
    runs_[3] = extended(runs_[2], code);
    runs_[2] = extended(runs_[1], code);
    runs_[1] = extended(runs_[0], code);
    runs_[0] = extended(0, code);
    ++size_;
    for (Index k = 2; k < lesser<Index>(size_, 5); ++k) visit(runs_[k] | 1U);
  }

  std::string_view rest_;
  TermKey runs_[5] = {};  // Of the last 1 to 5 letters, with a space at each end of the word.
  Index size_ = 0;
  TermKey word_ = 0, last_word_ = 0;
};

template <typename Visit>
void for_terms(std::string_view text, const Visit& visit) {
  TermReader reader(text);
  while (!reader.next(visit).empty()) {
    visit(reader.word());
    if (reader.pair() != 0) visit(reader.pair());
  }
}

/// Different keys, numbered as they come.
class TermIndex {
 public:
  static constexpr int absent = -1;

  const std::vector<TermKey>& keys() const { return keys_; }

  int find(TermKey key) const { return slots_[slot_of(key)]; }

  /// The number of `key`, which is added if it is new.
  int add(TermKey key) {
    int& slot = slots_[slot_of(key)];
    if (slot != absent) return slot;
    slot = static_cast<int>(keys_.size());
    keys_.push_back(key);
    if (4 * keys_.size() > slots_.size()) grow();
    return static_cast<int>(keys_.size()) - 1;
  }

 private:
  std::size_t slot_of(TermKey key) const {
    std::size_t slot = key * golden_step >> shift_;
    while (slots_[slot] != absent && keys_[slots_[slot]] != key)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void grow() {
    --shift_;
    slots_.assign(2 * slots_.size(), absent);
    for (std::size_t i = 0; i < keys_.size(); ++i) slots_[slot_of(keys_[i])] = static_cast<int>(i);
  }

  std::vector<TermKey> keys_;
  std::vector<int> slots_ = std::vector<int>(16, absent);
  unsigned shift_ = 60;
};

}  // namespace discern::detail
