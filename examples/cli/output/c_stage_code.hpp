#pragma once

// The library's stages, and its rule for the answer, in C.

namespace discern::cli::c_code {

inline constexpr const char* kinds_of_values = R"(
/* 0 for a finite number, 1 for an infinite one, and 2 for NAN. -Ofast may remove isnan, but it
 * cannot remove a look at the bits. */
static inline int @_kind_of(const @_real *value) {
  uint64_t bits = 0, infinite = (uint64_t)0x7FF << 53;
  if (sizeof *value == sizeof bits) {
    memcpy(&bits, value, sizeof *value);
  } else {
    uint32_t narrow;
    memcpy(&narrow, value, sizeof narrow);
    bits = (uint64_t)narrow << 32;
    infinite = (uint64_t)0xFF << 56;
  }
  return (bits << 1 >= infinite) + (bits << 1 > infinite);
}

static inline int @_is_finite(const @_real *value) { return @_kind_of(value) == 0; }
static inline int @_is_gap(const @_real *value) { return @_kind_of(value) == 2; }

static inline int @_highest(const @_real *values) {
  int best = 0;
  for (int i = 1; i < @_class_count; ++i) best = values[i] > values[best] ? i : best;
  return best;
}
)";

inline constexpr const char* fill = R"(
static inline void @_fill(const @_real *x, @_real *out) {
  for (long j = 0; j < @_feature_count; ++j) out[j] = @_is_gap(x + j) ? @_typical[j] : x[j];
}
)";

inline constexpr const char* search = R"(
static inline long @_count_below(const @_real *rising, long size, @_real value) {
  long first = 0;
  for (long last = size; first < last;) {
    const long middle = first + (last - first) / 2;
    if (rising[middle] < value) first = middle + 1;
    else last = middle;
  }
  return first;
}
)";

inline constexpr const char* table = R"(
/* The features that an input sets, or -1: one for its value, which is `fill` for a gap, one for
 * each of its levels, one for any other level, and one for a gap. */
typedef struct { long input, value, first_level, levels, other, gap; @_real fill; } @_encoding;

/* With `at`, only the features that are set are written, and `at` has their places. */
static inline long @_put(long feature, @_real value, long size, long *at, @_real *out) {
  if (feature < 0) return size;
  if (at) at[size] = feature;
  out[at ? size : feature] = value;
  return size + 1;
}

/* `level_of` has the level that each feature stands for. Those of one input rise. */
static inline long @_encode(const @_encoding *table, long inputs, const @_real *level_of,
                            const @_real *x, long *at, @_real *out) {
  long size = 0;
  for (const @_encoding *own = table; own < table + inputs; ++own) {
    const @_real *value = x + own->input;
    if (@_is_gap(value)) {
      size = @_put(own->gap, 1, @_put(own->value, own->fill, size, at, out), at, out);
      continue;
    }
    const @_real *levels = level_of + own->first_level;
    const long k = @_count_below(levels, own->levels, *value);
    const long level = k < own->levels && levels[k] == *value ? own->first_level + k : own->other;
    size = @_put(level, 1, @_put(own->value, *value, size, at, out), at, out);
  }
  return size;
}
)";

inline constexpr const char* affine = R"(
/* x has `size` values. With `at`, those are their places among the inputs, and the rest are 0. */
static inline void @_affine(const @_real *weights, const @_real *intercept, long outputs,
                            long inputs, long size, const long *at, const @_real *x, @_real *out) {
  for (long i = 0; i < outputs; ++i) {
    @_real sum = 0;
    for (long j = 0; j < size; ++j) sum += weights[i * inputs + (at ? at[j] : j)] * x[j];
    out[i] = sum + intercept[i];
  }
}
)";

inline constexpr const char* unit = R"(
static inline void @_unit(long size, const @_real *x, @_real *out) {
  @_real largest = 0, squares = 0;
  for (long j = 0; j < size; ++j) largest = fabs$(x[j]) > largest ? fabs$(x[j]) : largest;
  for (long j = 0; j < size && largest > 0; ++j) squares += x[j] / largest * (x[j] / largest);
  const @_real length = largest > 0 ? largest * sqrt$(squares) : 1;
  for (long j = 0; j < size; ++j) out[j] = x[j] / length;
}
)";

inline constexpr const char* rectify = R"(
static inline void @_rectify(long size, const @_real *x, @_real *out) {
  for (long j = 0; j < size; ++j) out[j] = x[j] < 0 ? 0 : x[j];
}
)";

inline constexpr const char* clamp = R"(
/* Without `fills`, a gap stays one. */
static inline void @_clamp(const @_real *low, const @_real *high, const @_real *fills, long size,
                           const long *at, const @_real *x, @_real *out) {
  for (long j = 0; j < size; ++j) {
    const long k = at ? at[j] : j;
    if (@_is_gap(x + j)) out[j] = fills ? fills[k] : x[j];
    else out[j] = x[j] < low[k] ? low[k] : x[j] > high[k] ? high[k] : x[j];
  }
}
)";

inline constexpr const char* curve = R"(
/* Turns scores into logits. They are put on the scale of labels of -1 and +1, and kept in bounds.
 * Each class then has a slope and an offset, and `stretch` adds some of the logit of (1 + f) / 2,
 * which goes on along a straight line past the knee. */
typedef struct {
  int centred;
  @_real scale, shift, bound, stretch, knee;
  const @_real *slopes, *offsets;
} @_curve;

static inline void @_bend(const @_curve *curve, const @_real *scores, @_real *out) {
  const @_real bound = curve->bound, knee = curve->knee;
  @_real mean = 0;
  for (int i = 0; curve->centred && i < @_class_count; ++i) mean += scores[i] / @_class_count;
  for (int i = 0; i < @_class_count; ++i) {
    @_real f = curve->scale * (scores[i] - mean) + curve->shift;
    f = f < -bound ? -bound : f > bound ? bound : f;
    const @_real within = f < -knee ? -knee : f > knee ? knee : f;
    const @_real stretched =
        log$((1 + within) / (1 - within)) / 4 + (f - within) / (2 * (1 - knee * knee));
    out[i] = curve->slopes[i] * f + curve->offsets[i] + curve->stretch * stretched;
  }
}
)";

inline constexpr const char* softmax = R"(
static inline void @_softmax(@_real *values) {
  const @_real largest = values[@_highest(values)];
  @_real total = 0;
  for (int i = 0; i < @_class_count; ++i) total += values[i] = exp$(values[i] - largest);
  for (int i = 0; i < @_class_count; ++i) values[i] /= total;
}
)";

inline constexpr const char* mixture = R"(
/* The weighted mean of the members' probabilities, as logits whose mean is 0. */
typedef struct { void (*logits)(const @_real *, @_real *); @_real weight; } @_member;

static inline void @_mix(const @_member *members, int size, const @_real *x, @_real *out) {
  @_real own[@_class_count], mean = 0;
  for (int i = 0; i < @_class_count; ++i) out[i] = 0;
  for (int m = 0; m < size; ++m) {
    members[m].logits(x, own);
    @_softmax(own);
    for (int i = 0; i < @_class_count; ++i) out[i] += members[m].weight * own[i];
  }
  for (int i = 0; i < @_class_count; ++i) mean += out[i] = log$(out[i] + 1e-30$);
  for (int i = 0; i < @_class_count; ++i) out[i] -= mean / @_class_count;
}
)";

inline constexpr const char* finite_scores = R"(
/* The same, unless a value is infinite, or is a gap that the model cannot take. */
static inline int @_try_scores(const @_real *x, @_real *scores) {
  for (long j = 0; j < @_feature_count; ++j) {
    if (!@_is_finite(x + j) && !(@_takes_gaps && @_is_gap(x + j))) return 0;
  }
  @_scores(x, scores);
  for (int i = 0; i < @_class_count; ++i) {
    if (!@_is_finite(scores + i)) return 0;
  }
  return 1;
}
)";

inline constexpr const char* predict_by_scores = R"(
static inline int @_predict(const @_real *x) {
  @_real scores[@_class_count];
  return @_try_scores(x, scores) ? @_highest(scores) : @_unknown;
}
)";

inline constexpr const char* stranger_test = R"(
/* A stranger's scores point away from the mean scores of the class that it scores highest for. */
static inline int @_is_stranger(const @_real *scores) {
  const @_real *means = @_means + (long)@_highest(scores) * @_class_count;
  @_real both = @_lift * @_lift, own = both, usual = both;
  for (int i = 0; i < @_class_count; ++i) {
    const @_real z = scores[i] - @_centre[i];
    both += z * means[i];
    own += z * z;
    usual += means[i] * means[i];
  }
  return (own > 0 && usual > 0 ? both / (sqrt$(own) * sqrt$(usual)) : 0) < @_least_similarity;
}
)";

inline constexpr const char* probabilities_start = R"(
/* Fills in each label's probability, and returns what @_predict would: the label with the largest
 * cost times probability. For a sample that cannot be scored they are all 0. */
static inline int @_probabilities(const @_real *x, @_real *probabilities) {
  @_real scores[@_class_count], stakes[@_class_count];
  for (int i = 0; i < @_class_count; ++i) probabilities[i] = 0;
  if (!@_try_scores(x, scores)) return @_unknown;
  @_bend(&@_calibration, scores, probabilities);
  for (int i = 0; i < @_class_count; ++i) stakes[i] = probabilities[i] + @_log_costs[i];
  @_softmax(probabilities);
  if (probabilities[@_highest(probabilities)] < @_threshold) return @_unknown;
  return )";

inline constexpr const char* probabilities_end = R"(@_highest(stakes);
}

static inline int @_predict(const @_real *x) {
  @_real probabilities[@_class_count];
  return @_probabilities(x, probabilities);
}
)";

}  // namespace discern::cli::c_code
