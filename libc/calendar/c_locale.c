#include "c_locale.h"

// clang-format off
#define NAMES(NAME)                                                                       \
  NAME("Sun", "day"), NAME("Mon", "day"), NAME("Tue", "sday"), NAME("Wed", "nesday"),     \
  NAME("Thu", "rsday"), NAME("Fri", "day"), NAME("Sat", "urday"),                         \
  NAME("Jan", "uary"), NAME("Feb", "ruary"), NAME("Mar", "ch"), NAME("Apr", "il"),        \
  NAME("May", ""), NAME("Jun", "e"), NAME("Jul", "y"), NAME("Aug", "ust"),                \
  NAME("Sep", "tember"), NAME("Oct", "ober"), NAME("Nov", "ember"), NAME("Dec", "ember"), \
  NAME("AM", ""), NAME("PM", ""), NAME("am", ""), NAME("pm", ""), NAME("?", "")
#define START(start, ending) {start}
#define ENDING(start, ending) {ending}

/* Each appends digits to the string `a`. The first ten of a hundred have `pad` for their tens. */
#define TEN(a) \
  {a "0"}, {a "1"}, {a "2"}, {a "3"}, {a "4"}, {a "5"}, {a "6"}, {a "7"}, {a "8"}, {a "9"}
#define PADDED_HUNDRED(a, pad)                                \
  TEN(a pad), TEN(a "1"), TEN(a "2"), TEN(a "3"), TEN(a "4"), \
  TEN(a "5"), TEN(a "6"), TEN(a "7"), TEN(a "8"), TEN(a "9")
#define HUNDRED(a) PADDED_HUNDRED(a, "0")

const union word __gputime_words[WORDS] = {
    NAMES(START),
    [UNPADDED] = PADDED_HUNDRED("", ""),
    [SPACE_PADDED] = PADDED_HUNDRED("", " "),
    [ZERO_PADDED] = HUNDRED(""),
    [YEAR_DAYS] = HUNDRED("0"), HUNDRED("1"), HUNDRED("2"), HUNDRED("3"),
    [YEARS] = HUNDRED("19"), HUNDRED("20"), HUNDRED("21"), HUNDRED("22"),
};
// clang-format on

const union ending __gputime_endings[NO_NAME + 1] = {NAMES(ENDING)};
