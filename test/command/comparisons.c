/* Holds the comparisons to a plain sum of integers that are wide enough for any double. */
#include <gputime/test.h>

/* In units of 2^-1074, two's complement, lowest word first. */
#define WORDS 34
typedef struct {
  uint64_t words[WORDS];
} wide;

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  uint64_t x = state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  return (x ^ x >> 27) * 0x94d049bb133111eb >> 1 ^ state << 63;
}

static void add_bit(wide *sum, int bit, bool negative) {
  uint64_t carry = 1ULL << bit % 64;
  for (uint64_t *word = sum->words + bit / 64; carry && word < sum->words + WORDS; word++)
    carry = negative ? __builtin_sub_overflow(*word, carry, word)
                     : __builtin_add_overflow(*word, carry, word);
}

static void add(wide *sum, gputime_value x, bool subtract) {
  bool is_float = x.kind == GPUTIME_KIND_FLOAT,
       negative = x.kind != GPUTIME_KIND_UNSIGNED && x.bits >> (is_float ? 31 : 63);
  uint64_t digits = negative ? -x.bits : x.bits;
  int lowest = 1074;
  if (is_float || x.kind == GPUTIME_KIND_DOUBLE) {
    int width = is_float ? 23 : 52, field = (int)(x.bits >> width) & (is_float ? 0xff : 0x7ff);
    digits = x.bits % (1ULL << width) + (field ? 1ULL << width : 0);
    lowest = (field ?: 1) - 1 + (is_float ? 1074 - 149 : 0);
  }
  for (int bit = 0; bit < 64; bit++)
    if (digits >> bit & 1) add_bit(sum, lowest + bit, negative != subtract);
}

static int sign_of_excess(gputime_value a, gputime_value b, gputime_value c) {
  wide sum = {};
  add(&sum, a, false), add(&sum, b, true), add(&sum, c, true);
  uint64_t any = 0;
  for (int i = 0; i < WORDS; i++) any |= sum.words[i];
  return sum.words[WORDS - 1] >> 63 ? -1 : any != 0;
}

/* A finite number of any kind, within a few last bits of `real` if that kind can come so near. */
static gputime_value number_near(double real) {
  uint64_t kind = random_bits() % 4, nudge = random_bits() % 3;
  gputime_value x = gputime_value_of(real);
  if (kind == 0 && real < 1e38 && real > -1e38) x = gputime_value_of((float)real);
  if (kind == 1 && real < 0x1p63 && real >= -0x1p63) x = gputime_value_of((int64_t)real);
  if (kind == 2 && real < 0x1p64 && real >= 0) x = gputime_value_of((uint64_t)real);
  x.bits += nudge;
  return x;
}

static double random_real(void) {
  static const int CENTRES[] = {1, 1023 - 140, 1023, 1023 + 30, 1980};
  uint64_t field = (uint64_t)CENTRES[random_bits() % 5] + random_bits() % 40 - 1;
  uint64_t fraction = random_bits() >> 12 & ~0ULL << random_bits() % 53;
  return (gputime_pun){.bits = random_bits() << 63 | field << 52 | fraction}.real;
}

#define FIELDS(x) (x).kind, (x).bits, (x).high

TEST(Random, ComparisonsAreExact) {
  int nears = 0, equals = 0;
  for (int run = 0; run < 100000; run++) {
    double x = random_real(), y = random_bits() % 2 ? x : random_real();
    gputime_value a = number_near(x), zero = gputime_value_of(0);
    gputime_value b = number_near(y);
    gputime_value limit = number_near(x < y ? y - x : x - y);
    int sign = sign_of_excess(a, b, zero);
    bool near = sign_of_excess(a, b, limit) <= 0 && sign_of_excess(b, a, limit) <= 0;
    for (unsigned order = GPUTIME_BELOW; order <= GPUTIME_ABOVE; order *= 2)
      ASSERT_EQ(GPUTIME_COMPARISON_FOR(a.kind, b.kind)(FIELDS(a), FIELDS(b), order),
                order == GPUTIME_ORDER(sign, 0));
    ASSERT_EQ(gputime_near(FIELDS(a), FIELDS(b), FIELDS(limit)), near);
    nears += near, equals += !sign;
  }
  EXPECT_NEAR(nears, 50000, 30000);
  EXPECT_GT(equals, 5000);
}
