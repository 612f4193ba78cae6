#pragma once

#include <numeric>

#include "discern/core/types.hpp"

namespace discern::detail {

/// The numbers below `size`, sorted by `less(context, a, b)`. Ties keep their order.
inline Indices order_by(Index size, const void* context, bool (*less)(const void*, Index, Index)) {
  Indices order(size), merged(size);
  std::iota(order.begin(), order.end(), 0);
  for (Index run = 1; run < size; run *= 2) {
    for (Index first = 0; first < size; first += 2 * run) {
      const Index middle = lesser(first + run, size), end = lesser(first + 2 * run, size);
      for (Index k = first, a = first, b = middle; k < end; ++k) {
        const bool from_second = a == middle || (b < end && less(context, order[b], order[a]));
        merged[k] = order[from_second ? b++ : a++];
      }
    }
    order.swap(merged);
  }
  return order;
}

/// The positions of `keys` from the least key up. Unlike std::sort, it compiles only once.
template <typename Keys>
Indices order_of(const Keys& keys) {
  return order_by(count(keys), keys.data(), [](const void* context, Index a, Index b) {
    const auto* const values = static_cast<const typename Keys::value_type*>(context);
    return values[a] < values[b];
  });
}

}  // namespace discern::detail
