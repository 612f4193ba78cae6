#pragma once

// A forest in the model file. docs/trees.md has the layout.

#include "discern/file/sections.hpp"
#include "discern/stages/forest.hpp"

namespace discern::detail {

/// Whole numbers in seven bits a byte, lowest first. The top bit says that more follow.
inline void put_compact(std::string& bytes, std::uint64_t value) {
  for (; value >= 128; value >>= 7U) bytes += static_cast<char>(value | 128U);
  bytes += static_cast<char>(value);
}

inline Index take_compact(std::string_view& bytes, Index least, Index most) {
  std::uint64_t value = 0;
  for (unsigned shift = 0, byte = 128; byte >= 128; shift += 7) {
    require_intact(shift < 63, "a number of the trees is too long");
    byte = static_cast<unsigned char>(take_bytes(bytes, 1)[0]);
    value |= std::uint64_t{byte & 127U} << shift;
  }
  const auto number = static_cast<Index>(value);
  require_intact(number >= least && number <= most, "a number of the trees is out of range");
  return number;
}

inline void write_forest(Writer& writer, const Forest& forest) {
  writer.numbers<double>("base", forest.base);
  writer.real("unit", forest.unit);
  std::string bytes;
  const auto number = [&](auto value) { put_compact(bytes, static_cast<std::uint64_t>(value)); };

  number(forest.numbers.size());
  for (const NumberBins& feature : forest.numbers) {
    number(feature.column);
    number(feature.cuts.size());
    for (const double cut : feature.cuts) put(bytes, cut);
  }
  number(forest.categories.size());
  for (const LevelBins& category : forest.categories) {
    for (const Index size : {category.column, category.other, category.width, count(category.keys)})
      number(size);
    std::uint64_t last = 0;
    for (const std::uint64_t key : category.keys) {
      number((key >> 32U) - (last >> 32U));
      number(key & 0xFFFFFFFFU);
      last = key;
    }
    bytes.append(category.bins.begin(), category.bins.end());
  }
  writer.text("features", bytes);

  bytes.clear();
  for (Index tree = 0; tree < forest.tree_count(); ++tree) {
    number(forest.starts[tree + 1] - forest.starts[tree]);
    for (Index at = forest.starts[tree]; at < forest.starts[tree + 1]; ++at) {
      const TreeSplit& split = forest.splits[at];
      number(2 * Index{split.feature} + split.gaps_move);
      for (const int byte : {+split.leaf, +split.cut, split.share % 256, split.share / 256})
        bytes += static_cast<char>(byte);
    }
  }
  writer.text("splits", bytes);

  bytes.clear();
  for (const int value : forest.values) number(value < 0 ? -2 * value - 1 : 2 * value);
  writer.text("values", bytes);
}

inline void read_forest_features(std::string_view bytes, Forest& forest) {
  const auto size = [&] { return take_compact(bytes, 0, count(bytes)); };
  const auto column = [&] { return take_compact(bytes, 0, forest.column_count - 1); };
  for (Index left = size(); left > 0; --left) {
    NumberBins& feature = forest.numbers.emplace_back();
    feature.column = column();
    for (Index cuts = take_compact(bytes, 0, NumberBins::most_cuts); cuts > 0; --cuts) {
      const auto cut = take<double>(bytes);
      require_intact(std::isfinite(cut) && (feature.cuts.empty() || cut > feature.cuts.back()),
                     "the cuts of a column are out of order");
      feature.cuts.push_back(cut);
    }
  }
  for (Index left = size(); left > 0; --left) {
    LevelBins& category = forest.categories.emplace_back();
    category.column = column();
    category.other = column();
    category.width = take_compact(bytes, 1, count(bytes));
    constexpr Index most_levels = 0x7FFFFFFF;
    for (Index keys = size(), level = 0; keys > 0; --keys) {
      level += take_compact(bytes, 0, most_levels - level);
      const std::uint64_t key = static_cast<std::uint64_t>(level) << 32U |
                                static_cast<std::uint64_t>(take_compact(bytes, 0, most_levels));
      require_intact(category.keys.empty() || key > category.keys.back(),
                     "the levels of a column are out of order");
      category.keys.push_back(key);
    }
    const std::string_view bins = take_bytes(bytes, (category.keys.size() + 1) * category.width);
    category.bins.assign(bins.begin(), bins.end());
  }
}

inline void read_forest_splits(std::string_view bytes, Forest& forest) {
  Index features = count(forest.numbers);
  for (const LevelBins& category : forest.categories) features += category.width;
  const auto byte = [&] { return static_cast<std::uint8_t>(take_bytes(bytes, 1)[0]); };
  while (!bytes.empty()) {
    const Index split_count = take_compact(bytes, 0, most_tree_leaves - 1);
    for (Index k = 1; k <= split_count; ++k) {
      TreeSplit& split = forest.splits.emplace_back();
      const Index test = take_compact(bytes, 0, 2 * features - 1);
      split.feature = static_cast<std::uint32_t>(test / 2);
      split.gaps_move = static_cast<std::uint8_t>(test % 2);
      split.leaf = byte();
      split.cut = byte();
      split.share = byte();
      split.share = static_cast<std::uint16_t>(split.share + 256 * byte());
      require_intact(split.leaf < k && split.cut >= split.gaps_move, "a split is impossible");
    }
    forest.starts.push_back(count(forest.splits));
  }
  require_intact(forest.tree_count() <= most_trees, "there are too many trees");
}

/// Reads a forest that takes `columns` values and scores `classes` classes.
inline Forest read_forest(const Section& section, Index columns, Index classes) {
  Forest forest;
  forest.column_count = columns;
  forest.class_count = classes;
  forest.base = section["base"].numbers<double>();
  forest.unit = section["unit"].real();
  require_intact(classes > 0 && forest.output_count() == (classes == 2 ? 1 : classes),
                 "the trees do not fit the classes");
  for (const double value : forest.base)
    require_intact(std::abs(value) <= 1 && std::abs(forest.unit) <= 1, "a score is out of range");
  read_forest_features(section["features"].text(), forest);
  read_forest_splits(section["splits"].text(), forest);

  const std::string values = section["values"].text();
  for (std::string_view bytes = values; !bytes.empty();) {
    const Index folded = take_compact(bytes, 0, 65535);
    forest.values.push_back(
        static_cast<std::int16_t>(folded % 2 == 0 ? folded / 2 : ~(folded / 2)));
  }
  require_intact(
      count(forest.values) == (count(forest.splits) + forest.tree_count()) * forest.output_count(),
      "the values of the trees do not fit their leaves");
  forest.prepare();
  return forest;
}

}  // namespace discern::detail
