#pragma once

// The library's rule for a cell, from table/cells.hpp and SchemaColumn::read, in C.

namespace discern::cli::c_code {

inline constexpr const char* texts = R"(
typedef struct { const char *at, *end; } @_text;

static inline @_text @_text_of(const char *string) {
  const @_text text = {string, string + strlen(string)};
  return text;
}

static inline int @_is(@_text text, const char *word) {
  return (size_t)(text.end - text.at) == strlen(word) && memcmp(text.at, word, strlen(word)) == 0;
}

/* These two remove a word from one end of the text, if it is there. */
static inline int @_take(@_text *text, const char *word) {
  const size_t size = strlen(word);
  if ((size_t)(text->end - text->at) < size || memcmp(text->at, word, size) != 0) return 0;
  text->at += size;
  return 1;
}

static inline int @_take_end(@_text *text, const char *word) {
  const size_t size = strlen(word);
  if ((size_t)(text->end - text->at) < size || memcmp(text->end - size, word, size) != 0) return 0;
  text->end -= size;
  return 1;
}

static inline @_text @_trimmed(@_text text) {
  do {
    while (text.at < text.end && strchr(" \t\n\v\f\r", text.at[0])) ++text.at;
    while (text.at < text.end && strchr(" \t\n\v\f\r", text.end[-1])) --text.end;
  } while (@_take(&text, "\302\240") || @_take_end(&text, "\302\240"));
  return text;
}

/* Removes a letter of UTF-8, and gives its small form if it is Latin, Greek or Cyrillic. */
static inline unsigned @_take_letter(@_text *text) {
  unsigned c = (unsigned char)*text->at++;
  if (c >> 5 == 6 && text->at < text->end && (unsigned char)*text->at >> 6 == 2) {
    c = (c & 31) << 6 | ((unsigned char)*text->at++ & 63u);
  } else if (c >= 128) {
    return 0x800 + c;
  }
  if ((c >= 'A' && c <= 'Z') || (c >= 0xC0 && c <= 0xDE && c != 0xD7) ||
      (c >= 0x391 && c <= 0x3AB) || (c >= 0x410 && c <= 0x42F)) return c + 32;
  if (c >= 0x400 && c <= 0x40F) return c + 80;
  if ((c >= 0x100 && c <= 0x12F) || (c >= 0x132 && c <= 0x137) || (c >= 0x14A && c <= 0x177))
    return c | 1;
  return (c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17E) ? c + c % 2 : c;
}

/* As strcmp, in any letter case. */
static inline int @_compare(@_text a, const char *word) {
  @_text b = @_text_of(word);
  while (a.at < a.end && b.at < b.end) {
    const unsigned left = @_take_letter(&a), right = @_take_letter(&b);
    if (left != right) return left < right ? -1 : 1;
  }
  return (a.at < a.end) - (b.at < b.end);
}

static inline int @_spells_gap(@_text cell, int among_numbers) {
  static const char *const words[] = {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n",
                                      "n.a.", "-", ".", "none"};
  for (int i = 0; i < (among_numbers ? 13 : 10); ++i) {
    if (@_compare(cell, words[i]) == 0) return 1;
  }
  return @_is(cell, "None");
}
)";

inline constexpr const char* numbers = R"(
static inline int @_take_sign(@_text *text) {
  if (@_take(text, "+")) return 1;
  return @_take(text, "-") || @_take(text, "\342\210\222") ? -1 : 1;
}

/* A number's first 40 digits, and the power of ten that they are multiplied by. */
typedef struct { char text[64]; int size, any; long power; } @_digits;

static inline long @_take_digits(@_text *text, @_digits *digits, int in_fraction) {
  long taken = 0;
  for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; ++text->at, ++taken) {
    digits->any = 1;
    digits->power += (digits->size == 40) - in_fraction;
    if (digits->size < 40 && (digits->size > 0 || *text->at != '0'))
      digits->text[digits->size++] = *text->at;
  }
  return taken;
}

static inline double @_value_of(@_digits *digits) {
  char *next = digits->text + digits->size;
  const long size = digits->power < 0 ? -digits->power : digits->power;
  if (digits->size == 0) return 0;
  *next++ = 'e';
  *next++ = digits->power < 0 ? '-' : '+';
  for (long unit = 1000000000; unit > 0; unit /= 10) *next++ = (char)('0' + size / unit % 10);
  return strtod(digits->text, NULL); /* Without a decimal mark, the locale has no say. */
}

/* Whether all the text spells a number, such as -1.5e3. If grouped, it may be 12,345.6 too. */
static inline int @_spells_number(@_text text, char decimal_mark, int grouped, double *number) {
  @_digits digits = {{0}, 0, 0, 0}, exponent = {{0}, 0, 0, 0};
  const int sign = @_take_sign(&text);
  grouped = grouped && text.at < text.end && *text.at != '0';
  const long leading = @_take_digits(&text, &digits, 0);
  while (grouped && leading >= 1 && leading <= 3 &&
         (@_take(&text, decimal_mark == '.' ? "," : ".") || @_take(&text, " ") ||
          @_take(&text, "\302\240") || @_take(&text, "\342\200\257") || @_take(&text, "'") ||
          @_take(&text, "\342\200\231"))) {
    if (@_take_digits(&text, &digits, 0) != 3) return 0;
  }
  if (@_take(&text, decimal_mark == '.' ? "." : ",")) @_take_digits(&text, &digits, 1);
  if (@_take(&text, "e") || @_take(&text, "E")) {
    const int direction = @_take_sign(&text);
    if (@_take_digits(&text, &exponent, 0) > 3 || !exponent.any) return 0;
    digits.power += direction * atol(exponent.text);
  }
  if (text.at < text.end || !digits.any) return 0;
  *number = sign * @_value_of(&digits);
  return 1;
}

static inline int @_is_plain_number(@_text cell, double *number) {
  if (@_spells_number(cell, '.', 0, number)) return 1;
  *number = @_compare(cell, "true") == 0;
  return *number > 0 || @_compare(cell, "false") == 0;
}

/* A number as people write it: with a sign of currency or per cent, a decimal comma, thousands set
 * apart, or brackets for a minus. */
static inline int @_read_number(const @_rule *rule, @_text cell, double *number) {
  static const char *const units[] = {"%", "\044", "\342\202\254", "\302\243", "\302\245",
                                      "\342\202\271", "\342\202\251", "\342\202\275"};
  const char *unit = NULL;
  double with_point = 0, with_comma = 0;
  if (@_spells_gap(cell, 1)) return @_gap;
  if (@_is_plain_number(cell, number)) return @_known;
  int sign = @_take_sign(&cell);
  if (cell.end - cell.at > 2 && cell.at[0] == '(' && cell.end[-1] == ')') {
    ++cell.at, --cell.end;
    sign = -1;
  }
  for (int i = 0; i < 8 && !unit; ++i) {
    if (@_take(&cell, units[i]) || @_take_end(&cell, units[i])) unit = units[i];
  }
  int point = @_spells_number(@_trimmed(cell), '.', 1, &with_point);
  int comma = @_spells_number(@_trimmed(cell), ',', 1, &with_comma);
  if (!point && !comma) return rule->words_are_gaps ? @_gap : @_unreadable;
  point = point && rule->decimal_mark != ',';
  comma = comma && rule->decimal_mark != '.';
  if (point && comma ? with_point != with_comma : !point && !comma) return @_unreadable;
  *number = sign * (point ? with_point : with_comma);
  return !unit || strcmp(unit, rule->unit) == 0 ? @_known : @_unreadable;
}
)";

inline constexpr const char* rule_type = R"(
/* What @_read finds in a cell. */
enum { @_known, @_gap, @_new_level, @_unreadable };

/* How a feature's cells are read. A category has `levels` codes, and the next is for new levels.
 * Its levels that are numbers start at `numbers`, and the others lie from `words` to `end`. */
typedef struct {
  char role, decimal_mark, words_are_gaps;
  const char *unit;
  long levels, numbers, words, end;
} @_rule;
)";

inline constexpr const char* level_type = R"(
typedef struct { long code; double number; const char *word; } @_spelling;
)";

inline constexpr const char* levels = R"(
static inline int @_read_level(const @_rule *rule, @_text cell, double *code) {
  double number = 0;
  const int is_number = @_is_plain_number(cell, &number) ||
                        (rule->decimal_mark == ',' && @_spells_number(cell, ',', 0, &number));
  const long end = is_number ? rule->words : rule->end;
  long first = is_number ? rule->numbers : rule->words, found = rule->levels;
  for (long last = end; first < last;) {
    const long middle = first + (last - first) / 2;
    const @_spelling *level = @_spellings + middle;
    if (is_number ? number > level->number : @_compare(cell, level->word) > 0) first = middle + 1;
    else last = middle;
  }
  if (is_number) {
    /* A level that has its word too is a code with more digits than a double keeps. */
    const int is_long = *cell.at != '0' && cell.at + strspn(cell.at, "0123456789") >= cell.end;
    for (long i = first; i < end && found == rule->levels && @_spellings[i].number == number; ++i) {
      if (!is_long || !@_spellings[i].word || @_is(cell, @_spellings[i].word)) found = @_spellings[i].code;
    }
  } else {
    int is_exact = 0;
    for (long i = first; i < end && !is_exact && @_compare(cell, @_spellings[i].word) == 0; ++i) {
      is_exact = @_is(cell, @_spellings[i].word);
      if (is_exact || i == first) found = @_spellings[i].code;
    }
    if (!is_exact && @_spells_gap(cell, 0)) return @_gap;
  }
  *code = (double)found;
  return found < rule->levels ? @_known : @_new_level;
}
)";

inline constexpr const char* read_start = R"(
static inline int @_read_value(long feature, const char *text, @_real *value) {
  const @_rule *rule = @_rules + feature;
  const @_text cell = @_trimmed(@_text_of(text ? text : ""));
  double number = 0;
  int found = )";

inline constexpr const char* read_end = R"(@_read_number(rule, cell, &number);
  *value = (@_real)number;
  if (!@_is_finite(value)) found = @_unreadable;
  if (found == @_gap) *value = @_typical[feature];
  if (found == @_unreadable) *value = INFINITY;
  return found;
}

/* Sets x[feature] from the text of a cell, as the library would read it, and says what it found.
 * After @_unreadable, such as a word among numbers, the sample's answer is @_unknown. */
static inline int @_read(long feature, const char *cell, @_real *x) {
  return @_read_value(feature, cell, x + feature);
}

/* What @_read would put in x[feature]. */
static inline @_real @_level(long feature, const char *cell) {
  @_real value;
  @_read_value(feature, cell, &value);
  return value;
}
)";

}  // namespace discern::cli::c_code
