#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace discern::detail {

/// Different texts, numbered as they come. Unlike a standard map it finds a view with no copy.
class TextSet {
 public:
  static constexpr int absent = -1;

  const std::vector<std::string>& all() const { return texts_; }

  int find(std::string_view text) const { return slots_.empty() ? absent : slots_[slot_of(text)]; }

  /// The number of `text`, which is added if it is new.
  int add(std::string_view text) {
    if (2 * texts_.size() >= slots_.size()) {
      slots_.assign(slots_.empty() ? 16 : 2 * slots_.size(), absent);
      for (std::size_t i = 0; i < texts_.size(); ++i)
        slots_[slot_of(texts_[i])] = static_cast<int>(i);
    }
    int& slot = slots_[slot_of(text)];
    if (slot == absent) {
      texts_.emplace_back(text);
      slot = static_cast<int>(texts_.size()) - 1;
    }
    return slot;
  }

 private:
  std::size_t slot_of(std::string_view text) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(text) & mask;
    while (slots_[slot] != absent && texts_[slots_[slot]] != text) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<std::string> texts_;
  std::vector<int> slots_;  // A power of two, and at most half full.
};

}  // namespace discern::detail
