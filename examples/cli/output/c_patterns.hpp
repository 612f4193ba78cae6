#pragma once

// The C code of an exported header. @ stands for the prefix, and $ for the suffix of float
// constants and functions.

namespace discern::cli::c_patterns {

inline constexpr const char* opening =
    R"(/* A classifier exported by discern. C99; it allocates nothing and has no state.
 *
 *   int i = @_predict(x);   x has @_feature_count values, and @_labels[i] is its label
 *
 * The answer is @_unknown for a sample that is not finite, or is below the model's threshold. */
#ifndef DISCERN_EXPORT_@
#define DISCERN_EXPORT_@

)";

inline constexpr const char* level = R"(
/* What to put in x[feature] for a category whose cell reads `name`. NAN stands for a gap, here
 * and in the other features. */
static inline @_real @_level(long feature, const char *name) {
  long code = 0;
  for (unsigned long i = 0; i < sizeof @_levels / sizeof @_levels[0]; ++i) {
    if (@_levels[i].feature != feature) continue;
    const char *a = @_levels[i].name, *b = name;
    while (*a != 0 && *a == *b) ++a, ++b;
    if (*a == *b) break;
    ++code;
  }
  return (@_real)code;
}
)";

inline constexpr const char* table_type = R"(
/* An input as it is (v) with a number for its gaps, or whether it is a level (l), any other level
 * (o) or a gap (g). */
typedef struct { char kind; long input; @_real number; } @_encoding;
)";

inline constexpr const char* table = R"(
static inline void @_encode(const @_encoding *table, long size, const @_real *x, @_real *out) {
  for (long i = 0; i < size; ++i) {
    const @_real value = x[table[i].input];
    switch (table[i].kind) {
      case 'v': out[i] = isnan(value) ? table[i].number : value; break;
      case 'l': out[i] = value == table[i].number; break;
      case 'g': out[i] = isnan(value) != 0; break;
      default:
        out[i] = !isnan(value);
        for (long j = 0; j < size; ++j) {
          if (table[j].kind == 'l' && table[j].input == table[i].input && value == table[j].number)
            out[i] = 0;
        }
    }
  }
}
)";

inline constexpr const char* affine = R"(
static inline void @_affine(const @_real *weights, const @_real *intercept, long outputs,
                            long inputs, const @_real *x, @_real *out) {
  for (long i = 0; i < outputs; ++i) {
    @_real sum = 0;
    for (long j = 0; j < inputs; ++j) sum += weights[i * inputs + j] * x[j];
    out[i] = sum + intercept[i];
  }
}
)";

inline constexpr const char* unit = R"(
static inline void @_unit(long size, const @_real *x, @_real *out) {
  @_real squares = 0;
  for (long j = 0; j < size; ++j) squares += x[j] * x[j];
  const @_real length = sqrt$(squares);
  for (long j = 0; j < size; ++j) out[j] = squares > 0 ? x[j] / length : x[j];
}
)";

inline constexpr const char* rectify = R"(
static inline void @_rectify(long size, const @_real *x, @_real *out) {
  for (long j = 0; j < size; ++j) out[j] = x[j] < 0 ? 0 : x[j];
}
)";

inline constexpr const char* scores_start = R"(
/* Fills in one score for each label. The highest wins. */
static inline void @_scores(const @_real *x, @_real *scores) {
)";

inline constexpr const char* predict_start = R"(
static inline int @_predict(const @_real *x) {
  @_real scores[@_class_count];
  int best = 0;
  @_scores(x, scores);
  for (int i = 0; i < @_class_count; ++i) {
    if (!(scores[i] - scores[i] <= 0)) return @_unknown;
    if (scores[i] > scores[best]) best = i;
  }
)";

inline constexpr const char* stranger_test =
    R"(  /* A stranger's scores point away from the mean scores of the class that it is given. */
  @_real both = @_lift * @_lift, own = both, usual = both;
  for (int i = 0; i < @_class_count; ++i) {
    const @_real z = scores[i] - @_centre[i], m = @_means[(long)best * @_class_count + i];
    both += z * m;
    own += z * z;
    usual += m * m;
  }
  if ((own * usual > 0 ? both / sqrt$(own * usual) : 0) < @_least_similarity) return @_unknown;
)";

inline constexpr const char* threshold_test =
    R"(  /* The offsets can make another class more probable than the one that scores highest. */
  int likeliest = 0;
  @_real sum = 0;
  for (int i = 0; i < @_class_count; ++i) {
    scores[i] = scores[i] / @_temperature + @_offsets[i];
    if (scores[i] > scores[likeliest]) likeliest = i;
  }
  for (int i = 0; i < @_class_count; ++i) sum += exp$(scores[i] - scores[likeliest]);
  if (exp$(scores[best] - scores[likeliest]) < sum * @_threshold)
    return sum * @_threshold > 1 ? @_unknown : likeliest;
)";

}  // namespace discern::cli::c_patterns
