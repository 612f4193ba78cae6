// Boosted trees in C: their tables, and one loop that walks them.

#include <algorithm>

#include "output/c_header.hpp"

namespace discern::cli {
namespace {

constexpr const char* c_forest_code = R"(
/* Trees test features of one byte. A number's is 0 for a gap, and else 1 plus the cuts below it. */
typedef struct { long input, first_cut, cuts; } @_cut_input;

/* A category, or a pair of them, has `width` features for each key, and then for any other key. */
typedef struct { long input, other, width, first_key, keys, first_bin; } @_keyed_input;

/* A sample goes to next[1] if its feature is above the cut, or is 0 while gaps move. A `next` of
 * 128 and more is a leaf. Both kinds count from the start of their tree. */
typedef struct { uint32_t feature; uint8_t cut, gaps_move, next[2]; } @_split;

typedef struct {
  long number_count, category_count, tree_count, outputs;
  const @_cut_input *numbers;
  const @_real *cuts;
  const @_keyed_input *categories;
  const uint64_t *keys;
  const uint8_t *bins;
  const long *starts;
  const @_split *splits;
  const int16_t *values;
  const @_real *base;
  @_real unit;
} @_forest;

static inline uint64_t @_place(const @_real *level) {
  return !@_is_gap(level) && *level >= 0 && *level < 2e9$ ? (uint64_t)*level + 1 : 0;
}

static inline void @_find_bins(const @_forest *forest, const @_real *x, uint8_t *bins) {
  for (long j = 0; j < forest->number_count; ++j) {
    const @_cut_input *own = forest->numbers + j;
    const long below = @_count_below(forest->cuts + own->first_cut, own->cuts, x[own->input]);
    *bins++ = (uint8_t)(@_is_gap(x + own->input) ? 0 : 1 + below);
  }
  for (long j = 0; j < forest->category_count; ++j) {
    const @_keyed_input *own = forest->categories + j;
    const uint64_t key = @_place(x + own->input) << 32 | @_place(x + own->other);
    const uint64_t *keys = forest->keys + own->first_key;
    long found = 0;
    for (long last = own->keys; found < last;) {
      const long middle = found + (last - found) / 2;
      if (keys[middle] < key) found = middle + 1;
      else last = middle;
    }
    if (found < own->keys && keys[found] != key) found = own->keys;
    for (long k = 0; k < own->width; ++k) *bins++ = forest->bins[own->first_bin + found * own->width + k];
  }
}

/* Two classes have one output f, and their scores are -f and f. */
static inline void @_walk(const @_forest *forest, uint8_t *bins, const @_real *x, @_real *out) {
  int32_t sums[@_class_count] = {0};
  @_find_bins(forest, x, bins);
  for (long tree = 0; tree < forest->tree_count; ++tree) {
    const long start = forest->starts[tree];
    unsigned at = forest->starts[tree + 1] > start ? 0 : 128;
    while (at < 128) {
      const @_split *split = forest->splits + start + at;
      const uint8_t bin = bins[split->feature];
      at = split->next[bin == 0 ? split->gaps_move : bin > split->cut];
    }
    const int16_t *leaf = forest->values + (start + tree + (long)at - 128) * forest->outputs;
    for (long c = 0; c < forest->outputs; ++c) sums[c] += leaf[c];
  }
  for (long c = 0; c < forest->outputs; ++c)
    out[@_class_count - forest->outputs + c] = forest->base[c] + forest->unit * (@_real)sums[c];
  if (forest->outputs < @_class_count) out[0] = -out[1];
}
)";

/// The library lists a tree's splits in the order of their making. This links them.
std::vector<std::string> linked_splits(const Forest& forest) {
  constexpr int first_leaf = 128;
  static_assert(detail::most_tree_leaves <= first_leaf);
  std::vector<std::string> texts;
  for (Index tree = 0; tree < forest.tree_count(); ++tree) {
    const Index start = forest.starts[tree];
    std::vector<int> node_of(forest.starts[tree + 1] - start + 1);  // Of each leaf.
    for (std::size_t leaf = 0; leaf < node_of.size(); ++leaf)
      node_of[leaf] = first_leaf + static_cast<int>(leaf);
    texts.resize(forest.starts[tree + 1]);
    for (int k = static_cast<int>(node_of.size()) - 1; k > 0; --k) {
      const auto& split = forest.splits[start + k - 1];
      texts[start + k - 1] = c_braces(split.feature, +split.cut, +split.gaps_move,
                                      c_braces(node_of[split.leaf], node_of[k]));
      node_of[split.leaf] = k - 1;
    }
  }
  return texts;
}

}  // namespace

void add_c_forest(const std::string& name, const Forest& forest, CWriter& out) {
  std::vector<std::string> numbers, categories;
  std::vector<double> cuts;
  std::vector<std::uint64_t> keys;
  std::vector<int> bins;
  for (const auto& number : forest.numbers) {
    numbers.push_back(c_braces(number.column, cuts.size(), number.cuts.size()));
    for (const double cut : number.cuts) cuts.push_back(out.kept_cut(cut));
  }
  for (const auto& category : forest.categories) {
    categories.push_back(c_braces(category.column, category.other, category.width, keys.size(),
                                  category.keys.size(), bins.size()));
    keys.insert(keys.end(), category.keys.begin(), category.keys.end());
    bins.insert(bins.end(), category.bins.begin(), category.bins.end());
  }
  out.need(c_forest_code);
  out.add_array("@_cut_input", name + "_numbers", numbers, "{0, 0, 0}");
  out.add_reals(name + "_cuts", cuts);
  out.add_array("@_keyed_input", name + "_categories", categories, "{0, 0, 0, 0, 0, 0}");
  out.add_array("uint64_t", name + "_keys", keys);
  out.add_array("uint8_t", name + "_bins", bins);
  out.add_array("long", name + "_starts", forest.starts);
  out.add_array("@_split", name + "_splits", linked_splits(forest), "{0, 0, 0, {0, 0}}");
  out.add_array("int16_t", name + "_values", forest.values);
  out.add_reals(name + "_base", forest.base);
  out.add("static const @_forest @_", name, " = {\n  ", numbers.size(), ", ", categories.size(),
          ", ", forest.tree_count(), ", ", forest.output_count(), ",\n");
  for (const char* table :
       {"numbers", "cuts", "categories", "keys", "bins", "starts", "splits", "values", "base"})
    out.add("  @_", name, "_", table, ",\n");
  out.add("  ", out.real(forest.unit), "\n};\n");
}

}  // namespace discern::cli
