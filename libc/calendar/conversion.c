#include "conversion.h"

enum { DATE_AND_TIME, US_DATE, ISO_DATE, TIME_OF_12, SHORT_TIME, TIME };

const char __gputime_composites[6][24] = {
    [DATE_AND_TIME] = "%a %b %e %H:%M:%S %Y",
    [US_DATE] = "%m/%d/%y",
    [ISO_DATE] = "%Y-%m-%d",
    [TIME_OF_12] = "%I:%M:%S %p",
    [SHORT_TIME] = "%H:%M",
    [TIME] = "%H:%M:%S",
};

enum { E = MODIFIER_E, O = MODIFIER_O, ZEROS = ZERO_PADDED, SPACES = SPACE_PADDED };

// clang-format off
/* YEARS starts at its origin, 1900. Other runs start at 0, so an origin of 1 skips a word. */
#define SKIPPED(run, origin) ((run) == YEARS ? 0 : (origin))
#define RUN_LENGTH(run) ((run) < YEAR_DAYS ? 100 : 400)

#define NUMBER(QUANTITY, DIGITS, RUN, ORIGIN, TAKES, LEAST, MOST)                          \
  {.kind = KIND_NUMBER, .quantity = (QUANTITY), .width = (DIGITS), .padding = (RUN),       \
   .first_word = (RUN) + SKIPPED(RUN, ORIGIN),                                             \
   .word_count = RUN_LENGTH(RUN) - SKIPPED(RUN, ORIGIN),                                   \
   .origin = (ORIGIN), .modifiers = (TAKES), .least = (LEAST), .most = (MOST)}
#define NAME(QUANTITY, RUN, COUNT, IN_FULL, TAKES)                                         \
  {.kind = KIND_NAME, .quantity = (QUANTITY), .is_full_name = (IN_FULL),                   \
   .first_word = (RUN), .word_count = (IN_FULL) ? 0 : (COUNT),                             \
   .modifiers = (TAKES), .most = (COUNT) - 1}
#define COMPOSITE(INDEX, TAKES) {.kind = KIND_COMPOSITE, .composite = (INDEX), .modifiers = (TAKES)}
#define CHARACTER(C) {.kind = KIND_CHARACTER, .character = (C), .modifiers = E | O}
#define PREFIX(FLAGS, RUN) {.kind = KIND_PREFIX, .flags = (FLAGS), .flag_padding = (RUN)}

const GPUTIME_ARCH_CONSTANT struct conversion __gputime_conversions[128] = {
    /*             quantity     width  run     origin  modifiers  range */
    ['C'] = NUMBER(CENTURY,        2,  ZEROS,     0,    E | O,    0, 0),
    ['d'] = NUMBER(MONTH_DAY,      2,  ZEROS,     0,    O,        1, 31),
    ['e'] = NUMBER(MONTH_DAY,      2,  SPACES,    0,    O,        1, 31),
    ['G'] = NUMBER(ISO_YEAR,       1,  YEARS,     1900, O,        0, 0),
    ['g'] = NUMBER(ISO_SHORT_YEAR, 2,  ZEROS,     0,    O,        0, 99),
    ['H'] = NUMBER(HOUR,           2,  ZEROS,     0,    O,        0, 23),
    ['I'] = NUMBER(HOUR_OF_12,     2,  ZEROS,     0,    O,        1, 12),
    ['j'] = NUMBER(YEAR_DAY,       3,  YEAR_DAYS, 1,    O,        1, 366),
    ['k'] = NUMBER(HOUR,           2,  SPACES,    0,    O,        0, 23),
    ['l'] = NUMBER(HOUR_OF_12,     2,  SPACES,    0,    O,        1, 12),
    ['M'] = NUMBER(MINUTE,         2,  ZEROS,     0,    O,        0, 59),
    ['m'] = NUMBER(MONTH,          2,  ZEROS,     1,    O,        1, 12),
    ['S'] = NUMBER(SECOND,         2,  ZEROS,     0,    O,        0, 61),
    ['U'] = NUMBER(SUNDAY_WEEK,    2,  ZEROS,     0,    O,        0, 53),
    ['u'] = NUMBER(ISO_WEEKDAY,    1,  UNPADDED,  0,    E | O,    1, 7),
    ['V'] = NUMBER(ISO_WEEK,       2,  ZEROS,     0,    O,        0, 53),
    ['W'] = NUMBER(MONDAY_WEEK,    2,  ZEROS,     0,    O,        0, 53),
    ['w'] = NUMBER(WEEKDAY,        1,  UNPADDED,  0,    O,        0, 6),
    ['Y'] = NUMBER(YEAR,           1,  YEARS,     1900, E,        0, 0),
    ['y'] = NUMBER(SHORT_YEAR,     2,  ZEROS,     0,    E | O,    0, 99),

    /*           quantity  run           count  in full  modifiers */
    ['A'] = NAME(WEEKDAY,  WEEKDAYS,        7,  true,    0),
    ['a'] = NAME(WEEKDAY,  WEEKDAYS,        7,  false,   0),
    ['B'] = NAME(MONTH,    MONTHS,          12, true,    O),
    ['b'] = NAME(MONTH,    MONTHS,          12, false,   O),
    ['h'] = NAME(MONTH,    MONTHS,          12, false,   O),
    ['P'] = NAME(HALF_DAY, LOWER_HALF_DAYS, 2,  false,   E | O),
    ['p'] = NAME(HALF_DAY, HALF_DAYS,       2,  false,   E | O),

    /*                format         modifiers */
    ['c'] = COMPOSITE(DATE_AND_TIME, E),
    ['D'] = COMPOSITE(US_DATE,       0),
    ['F'] = COMPOSITE(ISO_DATE,      0),
    ['R'] = COMPOSITE(SHORT_TIME,    E | O),
    ['r'] = COMPOSITE(TIME_OF_12,    E | O),
    ['T'] = COMPOSITE(TIME,          E | O),
    ['X'] = COMPOSITE(TIME,          E),
    ['x'] = COMPOSITE(US_DATE,       E),

    ['n'] = CHARACTER('\n'),
    ['t'] = CHARACTER('\t'),
    ['%'] = CHARACTER('%'),
    ['s'] = {.kind = KIND_EPOCH_SECONDS, .modifiers = E | O},
    ['Z'] = {.kind = KIND_ZONE_NAME, .modifiers = E | O},
    ['z'] = {.kind = KIND_UTC_OFFSET, .width = 4, .padding = ZEROS, .modifiers = E | O},

    ['-'] = PREFIX(PAD, UNPADDED),
    ['_'] = PREFIX(PAD, SPACES),
    ['0'] = PREFIX(PAD, ZEROS), /* Unless a width has begun. */
    ['+'] = PREFIX(PAD | PLUS, ZEROS),
    ['^'] = PREFIX(UPPER, 0),
    ['#'] = PREFIX(SWAP_CASE, 0),
    ['1' ... '9'] = PREFIX(WIDTH, 0),
    ['E'] = PREFIX(E, 0),
    ['O'] = PREFIX(O, 0),
};
// clang-format on
