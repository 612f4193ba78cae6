#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "discern/core/limits.hpp"
#include "discern/core/options.hpp"
#include "discern/core/random.hpp"
#include "discern/file/sections.hpp"
#include "discern/samples/sample_block.hpp"
#include "discern/samples/tally.hpp"

namespace discern::detail {

/// An accumulator's tallies, by class and fold. Classes are numbered in the order of their coming.
///
/// Copies share their tallies, and a change replaces a tally instead of writing to it. So the
/// accumulator can cheaply change a copy, and keep it only if nothing was thrown.
class TallyTable {
 public:
  static constexpr Index fold_count = 10;

  enum class Layout {
    folds,              ///< A tally for each fold.
    folds_and_classes,  ///< And one for each class, so that the classes can be weighed afterwards.
    classes_by_folds,   ///< One for each class in each fold, so that a class can be dropped.
  };

  explicit TallyTable(Layout layout = Layout::folds) : layout_(layout) {}

  /// Reads what `write` wrote, for `classes` classes.
  TallyTable(const Section& file, Index classes);

  Layout layout() const { return layout_; }
  Index feature_count() const { return features_; }

  /// The total weight of each class.
  std::vector<double> class_weights() const;

  /// Allows for this many features and classes, or throws if that passes a limit.
  void grow(Index features, Index classes);

  /// Both take the `chosen` samples of `data`, whose classes the table already has.
  void add(const TrainingSet<double>& data, const Indices& chosen) {
    change(data, chosen, [&](Tally& tally, const TrainingSet<double>& set, const Indices& own) {
      tally.add(set, own, layout_ == Layout::classes_by_folds);
    });
  }
  void remove(const TrainingSet<double>& data, const Indices& chosen) {
    change(data, chosen, [](Tally& tally, const TrainingSet<double>& set, const Indices& own) {
      tally.remove(set, own);
    });
  }

  /// Adds the samples of `other`, whose class c is class `classes[c]` here.
  void merge(const TallyTable& other, const Indices& classes);

  /// Drops the classes that are not among `kept`, and numbers the others as they stand there.
  /// The tallies that mix classes must have no samples of the dropped ones.
  void keep_classes(const Indices& kept);

  /// The sums for a fit, in which class c has the number `numbers[c]`.
  FoldedSums folded_sums(const Indices& numbers, ClassWeight weighting) const;

  void write(Writer& out) const;

 private:
  static constexpr Index every = -1;
  using Key = std::pair<Index, Index>;  // The class and the fold; one of them may be `every`.

  static Index fold_of(const TrainingSet<double>& data, Index sample, Vector<double>& scratch);

  Tally copy_of(const Key& key) const {
    const auto found = tallies_.find(key);
    return found == tallies_.end() ? Tally() : *found->second;
  }

  void put(const Key& key, Tally tally) {
    if (tally.weight() > 0) {
      tallies_[key] = std::make_shared<const Tally>(std::move(tally));
    } else {
      tallies_.erase(key);
    }
  }

  /// Calls `apply(tally, data, samples)` for each tally that has a share of the `chosen` samples.
  template <typename Apply>
  void change(const TrainingSet<double>& data, const Indices& chosen, const Apply& apply);

  void write_tally(Writer& out, Tally tally, Index classes) const;
  Tally read_tally(std::string_view tag, const Section& in, Index classes);

  Layout layout_;
  Index features_ = 0;
  Index classes_ = 0;
  std::map<Key, std::shared_ptr<const Tally>> tallies_;  // Those that have samples.
};

inline std::vector<double> TallyTable::class_weights() const {
  std::vector<double> weights(classes_);
  for (const auto& [key, tally] : tallies_) {
    if (key.second == every) continue;
    if (key.first != every) weights[key.first] += tally->weight();
    for (Index c = 0; key.first == every && c < tally->sums.class_count(); ++c)
      weights[c] += tally->sums.class_weights(c);
  }
  return weights;
}

inline void TallyTable::grow(Index features, Index classes) {
  constexpr Index most_features = 20'000;  // The ten folds then have `max_entries` entries.
  check_class_count(classes);
  require(features <= most_features, "there are ", features,
          " features; an accumulator's limit is ", most_features);
  if (layout_ == Layout::folds_and_classes)
    check_entries("the sums", features * (fold_count + classes), features);
  features_ = features;
  classes_ = classes;
}

/// The fold depends on the sample or its group alone, and not on its batch, so that copies and
/// relatives meet in one fold, and `remove` finds where a sample went.
inline Index TallyTable::fold_of(const TrainingSet<double>& data, Index sample,
                                 Vector<double>& scratch) {
  if (data.groups.empty()) {
    data.samples.middleCols(sample, 1).copy_to(scratch);
    return static_cast<Index>(hash_sample(scratch.data(), scratch.size()) % fold_count);
  }
  // The sum of the digits deals out 0, 1, 2, ... evenly, and 100, 200, 300, ... too. A hash would
  // often put a few groups in the same fold.
  std::uint64_t digits = 0;
  for (auto rest = static_cast<std::uint64_t>(data.groups[sample]); rest > 0; rest /= fold_count)
    digits += rest % fold_count;
  return static_cast<Index>(digits % fold_count);
}

template <typename Apply>
void TallyTable::change(const TrainingSet<double>& data, const Indices& chosen,
                        const Apply& apply) {
  std::map<Key, Indices> by_key;
  Vector<double> scratch(features_);
  for (const Index i : chosen) {
    const Index own_class = layout_ == Layout::classes_by_folds ? data.classes[i] : every;
    by_key[{own_class, fold_of(data, i, scratch)}].push_back(i);
    if (layout_ == Layout::folds_and_classes) by_key[{data.classes[i], every}].push_back(i);
  }
  const std::vector<std::pair<Key, Indices>> shares(by_key.begin(), by_key.end());
  const TrainingSet<double> one_class{data.samples, Indices(data.classes.size()), 1, data.weights};
  std::vector<Tally> changed(shares.size());
  parallel_for(count(shares), size_product(features_, features_, chosen.size()), [&](Index k) {
    const Key& key = shares[k].first;
    changed[k] = copy_of(key);
    apply(changed[k], key.first == every ? data : one_class, shares[k].second);
  });
  for (Index k = 0; k < count(shares); ++k) put(shares[k].first, std::move(changed[k]));
}

inline void TallyTable::merge(const TallyTable& other, const Indices& classes) {
  for (const auto& [key, theirs] : other.tallies_) {
    const bool mixed = key.first == every;
    const Key own = {mixed ? every : classes[key.first], key.second};
    Tally tally = copy_of(own);
    tally.merge(*theirs, mixed ? classes : Indices{0});
    put(own, std::move(tally));
  }
}

inline void TallyTable::keep_classes(const Indices& kept) {
  Indices number_of(classes_, -1);
  for (Index c = 0; c < count(kept); ++c) number_of[kept[c]] = c;
  for (const auto& [key, tally] : std::exchange(tallies_, {})) {
    if (key.first == every) {
      Tally narrowed = *tally;
      Sums& sums = narrowed.sums;
      sums.grow(0, classes_);
      sums.class_sums = View<double>(sums.class_sums).copy_columns(kept);
      sums.class_weights = to_vector<double>(pick(sums.class_weights, kept));
      put(key, std::move(narrowed));
    } else if (number_of[key.first] >= 0) {
      tallies_[{number_of[key.first], key.second}] = tally;
    }
  }
  classes_ = count(kept);
}

inline FoldedSums TallyTable::folded_sums(const Indices& numbers, ClassWeight weighting) const {
  const bool balanced = weighting == ClassWeight::balanced;
  require(!balanced || layout_ != Layout::folds,
          "class_weight is balanced, so the Accumulator must be made with ClassWeight::balanced");
  const std::vector<double> factors = balancing_factors(class_weights());
  FoldedSums sums{{}, std::vector<Sums>(fold_count)};
  for (Sums& fold : sums.folds) fold.grow(features_, classes_);
  sums.total.grow(features_, classes_);
  for (const auto& [key, tally] : tallies_) {
    const auto [own_class, fold] = key;
    const Indices classes = own_class == every ? numbers : Indices{numbers[own_class]};
    if (fold != every) tally->add_to(sums.folds[fold], classes);
    if (balanced && own_class != every) tally->add_to(sums.total, classes, factors[own_class]);
  }
  if (balanced) return sums;
  Indices classes(classes_);
  std::iota(classes.begin(), classes.end(), 0);
  for (const Sums& fold : sums.folds) sums.total.merge(fold, classes);
  return sums;
}

inline void TallyTable::write(Writer& out) const {
  if (layout_ == Layout::classes_by_folds) {
    out.section("accumulator", [] {});  // This tells the file from a model's.
    out.section("removable", [&] {
      for (Index i = 0; i < classes_ * fold_count; ++i)
        write_tally(out, copy_of({i / fold_count, i % fold_count}), 1);
    });
    return;
  }
  out.section("accumulator", [&] {
    for (Index f = 0; classes_ > 0 && f < fold_count; ++f)
      write_tally(out, copy_of({every, f}), classes_);
  });
  if (layout_ == Layout::folds) return;
  out.section("by_class", [&] {
    for (Index c = 0; c < classes_; ++c) write_tally(out, copy_of({c, every}), 1);
  });
}

inline void TallyTable::write_tally(Writer& out, Tally tally, Index classes) const {
  if (layout_ == Layout::classes_by_folds && tally.weight() == 0) return out.text("empty", "");
  if (tally.held.cols() > 0) {
    tally.held.conservativeResizeLike(Matrix<double>::Zero(features_, tally.held.cols()));
    out.section("held", [&] {
      out.matrix("samples", tally.held);
      out.matrix("weights", to_vector<double>(tally.held_weights));
    });
    return;
  }
  tally.sums.grow(features_, classes);
  out.section("sums", [&] {
    out.matrix("origin", tally.sums.origin);
    out.matrix("class_weights", tally.sums.class_weights);
    out.matrix("class_sums", tally.sums.class_sums);
    out.triangle("products", tally.sums.products);
  });
}

inline TallyTable::TallyTable(const Section& file, Index classes)
    : layout_(file.find("removable")  ? Layout::classes_by_folds
              : file.find("by_class") ? Layout::folds_and_classes
                                      : Layout::folds),
      classes_(classes) {
  if (classes == 0) return;
  const auto read_list = [&](const char* name, Index size, const auto& key_of) {
    Index i = 0;
    file[name].for_each([&](std::string_view tag, const Section& in) {
      require_intact(i < size, "it has too many sums");
      const Key key = key_of(i++);
      put(key, read_tally(tag, in, key.first == every ? classes : 1));
    });
    require_intact(i == size, "some of its sums are missing");
  };
  if (layout_ == Layout::classes_by_folds) {
    read_list("removable", classes * fold_count,
              [](Index i) { return Key(i / fold_count, i % fold_count); });
  } else {
    read_list("accumulator", fold_count, [](Index f) { return Key(every, f); });
  }
  const bool by_class = layout_ == Layout::folds_and_classes;
  if (by_class) read_list("by_class", classes, [](Index c) { return Key(c, every); });
  const std::vector<double> weights = class_weights();
  for (Index c = 0; c < classes; ++c) {
    require_intact(weights[c] > 0 && (!by_class || tallies_.count({c, every}) > 0),
                   "a class has no samples");
  }
}

inline Tally TallyTable::read_tally(std::string_view tag, const Section& in, Index classes) {
  Tally tally;
  const bool removable = layout_ == Layout::classes_by_folds;
  const Index expected = features_ > 0 ? features_ : Section::any;
  if (removable && tag == "empty") return tally;
  if (removable && tag == "held") {
    tally.held = in["samples"].matrix<double>(expected, Section::any);
    features_ = tally.held.rows();
    const Matrix<double> weights = in["weights"].matrix<double>(tally.held.cols(), 1);
    require_intact(weights.minCoeff() > 0, "a weight is not positive");
    tally.held_weights.assign(weights.data(), weights.data() + weights.size());
    return tally;
  }
  Sums& sums = tally.sums;
  sums.origin = in["origin"].matrix<double>(expected, 1);
  features_ = sums.origin.size();
  sums.class_weights = in["class_weights"].matrix<double>(classes, 1);
  sums.class_sums = in["class_sums"].matrix<double>(features_, classes);
  sums.products = in["products"].triangle<double>(features_);
  require_intact(sums.class_weights.minCoeff() >= 0, "a weight is negative");
  return tally;
}

}  // namespace discern::detail
