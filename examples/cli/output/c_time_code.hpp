#pragma once

// The library's rule for a time, from table/written_time.hpp and Timeline, in C. It has only the
// usual spellings, and calls any other unreadable.

namespace discern::cli::c_code {

inline constexpr const char* timeline_type = R"(
/* A time is in days since 1970, or since midnight in a column without dates. `order` is the first
 * letter of the dates' order, if training had one. Zones are in minutes. */
typedef struct {
  char order, has_dates;
  long first_year;
  double first, last, least_zone, most_zone;
} @_timeline;
)";

inline constexpr const char* time_cells = R"(
/* The first of a month from 1 to 13. */
static inline long @_first_of_month(long year, long month) {
  static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  const long leap = year + 400 - (month <= 2);
  return 365 * year + leap / 4 - leap / 100 + leap / 400 + before[month - 1] - 719624;
}

/* Returns how many digits it took. */
static inline int @_take_whole(@_text *text, int most, long *value) {
  int size = 0;
  for (*value = 0; size < most && text->at < text->end && strchr("0123456789", *text->at); ++size)
    *value = 10 * *value + (*text->at++ - '0');
  return size;
}

static inline int @_skip(@_text *text, const char *marks) {
  const char *start = text->at;
  while (text->at < text->end && strchr(marks, *text->at)) ++text->at;
  return text->at > start;
}

/* Takes three or more letters of a month's name. Returns the month, from 1, or 0. */
static inline long @_take_month(@_text *text) {
  static const char *const names[] = {"january", "february", "march", "april", "may", "june",
      "july", "august", "september", "october", "november", "december"};
  for (long k = 0; k < 12; ++k) {
    long size = 0;
    while (size < text->end - text->at && (text->at[size] | 32) == names[k][size]) ++size;
    if (size < 3) continue;
    text->at += size;
    return k + 1;
  }
  return 0;
}

static inline int @_take_date(const @_timeline *line, @_text *text, long *day) {
  long fields[3];
  int sizes[3]; /* 0 for the name of a month. */
  char marks[2] = {0, 0}, order = line->order;
  @_text packed = *text;
  const int is_packed = @_take_whole(&packed, 9, fields) == 8;
  for (int k = 0; k < 3; ++k) {
    sizes[k] = @_take_whole(text, is_packed && k > 0 ? 2 : 4, fields + k);
    if (sizes[k] == 0 && (fields[k] = @_take_month(text)) == 0) return 0;
    if (k < 2 && text->at < text->end) marks[k] = *text->at;
    if (k < 2) @_skip(text, "-/., ");
  }
  if (!is_packed && sizes[0] > 0 && sizes[1] > 0) {
    const int is_full = sizes[0] == 4 || sizes[2] == 4 || sizes[0] + sizes[1] + sizes[2] == 6;
    if (marks[0] != marks[1] || !strchr(is_full ? "-/." : "/", marks[0])) return 0;
  }
  if (sizes[1] == 0 && (order != 'y' || sizes[2] == 4)) order = 'd';
  if (sizes[0] == 4 || sizes[0] == 0) order = sizes[0] == 4 ? 'y' : 'm';
  const int y = order == 'y' ? 0 : 2, m = order == 'm' ? 0 : 1, d = 3 - y - m;
  if (!order || (sizes[y] != 2 && sizes[y] != 4) || sizes[m] > 2 || sizes[d] > 2 || sizes[d] == 0 ||
      fields[m] < 1 || fields[m] > 12 || fields[d] < 1) return 0;
  if (sizes[y] == 2) fields[y] = line->first_year + (fields[y] + 2000 - line->first_year) % 100;
  *day = @_first_of_month(fields[y], fields[m]) + fields[d] - 1;
  return *day < @_first_of_month(fields[y], fields[m] + 1);
}

/* Whether all the text is a time of day. `zone` stays as it is unless the text has one. */
static inline int @_is_clock(@_text text, double *days, double *zone) {
  long hours, minutes, seconds = 0, fraction = 0;
  if (!@_take_whole(&text, 2, &hours) || !@_take(&text, ":")) return 0;
  if (@_take_whole(&text, 2, &minutes) != 2 || minutes > 59) return 0;
  if (@_take(&text, ":")) {
    if (@_take_whole(&text, 2, &seconds) != 2 || seconds > 60) return 0;
    if (@_take(&text, ".") || @_take(&text, ",")) {
      for (int size = @_take_whole(&text, 6, &fraction); size < 6; ++size) fraction *= 10;
      @_skip(&text, "0123456789");
    }
  }
  @_skip(&text, " ");
  if (@_compare(text, "am") == 0 || @_compare(text, "pm") == 0) {
    if (hours > 12) return 0;
    hours = hours % 12 + (@_compare(text, "pm") == 0 ? 12 : 0);
    text.at = text.end;
  }
  *days = ((double)(3600 * hours + 60 * minutes + seconds) + 1e-6 * (double)fraction) / 86400;
  if (@_take(&text, "Z") || @_take(&text, "UTC") || @_take(&text, "GMT")) *zone = 0;
  if (text.at < text.end && strchr("+-", *text.at)) {
    const int sign = @_take_sign(&text);
    if (!@_take_whole(&text, 2, &hours) || hours > 14) return 0;
    @_take(&text, ":");
    @_take_whole(&text, 2, &minutes);
    *zone = (double)(sign * (60 * hours + minutes));
  }
  return text.at == text.end && *days <= 1;
}

static inline int @_read_time(long feature, @_text cell, double *time) {
  const @_timeline *line = @_timelines + feature;
  long day = 0;
  double clock = 0, zone = NAN;
  if (@_spells_gap(cell, 1) || @_is(cell, "NaT") || @_take(&cell, "0000-00-00")) return @_gap;
  if (!strpbrk(cell.at, "0123456789")) return @_rules[feature].words_are_gaps ? @_gap : @_unreadable;
  if (!line->has_dates) return @_is_clock(cell, time, &zone) ? @_known : @_unreadable;
  if (!@_take_date(line, &cell, &day)) return @_unreadable;
  if (cell.at < cell.end &&
      !((@_take(&cell, "T") || @_skip(&cell, " ,")) && @_is_clock(cell, &clock, &zone)))
    return @_unreadable;
  if (day >= @_first_of_month(2999, 1) || day < @_first_of_month(2, 1)) return @_gap;
  *time = (double)day + clock;
  if (!isnan(zone)) *time += (fmin(fmax(zone, line->least_zone), line->most_zone) - zone) / 1440;
  return @_known;
}
)";

inline constexpr const char* time_parts = R"(
static inline double @_filled(double value, double fill) { return isnan(value) ? fill : value; }

/* The days since training's first time, up to its last. */
static inline double @_day_number(const @_timeline *line, double time) {
  return isnan(time) ? time : fmin(fmax(time, line->first), line->last) - line->first;
}

/* The code of a time's hour, weekday or month, whose `period` is 1, 7 or 365 days. */
static inline double @_in_cycle(const @_timeline *line, int period, const double *codes, double time) {
  if (!(fabs(time) < 3e6)) return NAN;
  if (line->last - line->first < 1.1 * period) time = fmin(fmax(time, line->first), line->last);
  const double hours = floor(24 * time + 1e-7);
  const long day = (long)floor(hours / 24);
  if (period < 365) return codes[period == 1 ? (long)hours - 24 * day : (day % 7 + 10) % 7];
  long year = (long)fmax(0, 1968 + (double)day / 365.2425), month = 12;
  while (@_first_of_month(year, 13) <= day) ++year;
  while (month > 1 && @_first_of_month(year, month) > day) --month;
  return codes[month - 1];
}
)";

}  // namespace discern::cli::c_code
