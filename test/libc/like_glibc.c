/* Prints the results of many calls. An image must print what the same source does with glibc. */
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_OF(type, name, ...)               \
  static const type name##s[] = {__VA_ARGS__}; \
  for (const type *name = name##s; name < name##s + sizeof name##s / sizeof *name; name++)

typedef const char *text;

static void characters(void) {
  for (int c = EOF; c < 256; c++)
    printf("%d: %d%d%d%d%d%d%d%d%d%d%d%d %d %d\n", c, !isalnum(c), !isalpha(c), !isblank(c),
           !iscntrl(c), !isdigit(c), !isgraph(c), !islower(c), !isprint(c), !ispunct(c),
           !isspace(c), !isupper(c), !isxdigit(c), tolower(c), toupper(c));
}

static void whole_numbers(void) {
  EACH_OF(text, number, "", " \t\n+12x", "-", "0x", "0XfG", "-0x", "089", "zZ", "- 1", "\xb1",
          "9223372036854775807", "9223372036854775808", "-9223372036854775808",
          "-9223372036854775809", "18446744073709551615", "18446744073709551616",
          "-18446744073709551616", "36893488147419103232") {
    EACH_OF(int, base, 0, 2, 10, 16, 36) {
      char *end;
      errno = 0;
      long value = strtol(*number, &end, *base);
      printf("%s in base %d: %ld %td %d, ", *number, *base, value, end - *number, errno);
      errno = 0;
      unsigned long magnitude = strtoul(*number, &end, *base);
      printf("%lu %td %d\n", magnitude, end - *number, errno);
    }
  }
}

// NOLINTBEGIN(misc-predictable-rand, bugprone-random-generator-seed)
static void random_numbers(void) {
  printf("unseeded %d %ld\n", rand(), lrand48());
  EACH_OF(unsigned, seed, 0, 1, 42, 2147483647, 4000000000) {
    srand(*seed);
    srand48(*seed);
    for (int i = 0; i < 40; i++) rand();
    int number = rand();
    double real = drand48();
    printf("seed %u: %d %a\n", *seed, number, real);
  }
}

static int by_three_bytes(const void *a, const void *b) { return memcmp(a, b, 3); }

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void sorting(void) {
  static int numbers[100];
  EACH_OF(size_t, count, 0, 1, 2, 3, 8, 99, 100) {
    for (size_t i = 0; i < *count; i++) numbers[i] = rand() % 50;
    qsort(numbers, *count, sizeof *numbers, by_value);
    unsigned long hash = 0, found = 0;
    for (size_t i = 0; i < *count; i++) hash = hash * 31 + (unsigned)numbers[i];
    for (int key = -1; key < 51; key++)
      found = found * 2 + !bsearch(&key, numbers, *count, sizeof key, by_value);
    printf("sorted %lx %lx\n", hash, found);
  }
  char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
  qsort(months, 12, 3, by_three_bytes);
  puts(months);
}
// NOLINTEND(misc-predictable-rand, bugprone-random-generator-seed)

static void words(void) {
  char line[32] = ",,One, two,";
  strncat(line, "three four", 5);
  printf("%zu %zu %s\n", strspn(line, ",O"), strcspn(line, "t"), strpbrk(line, "xw"));
  for (char *word = strtok(line, ", "); word; word = strtok(NULL, ", "))
    printf("%s %d %d\n", word, strcasecmp(word, "TWO") < 0, !strncasecmp(word, "oNly", 2));
}

/* The vendors' results may be a few units off in the last place, so these show fewer digits. */
#define SHOW(name, ...) \
  printf(#name " %.12g %.4g\n", (double)name(__VA_ARGS__), (double)name##f(__VA_ARGS__))
#define SHOW_4(a, b, c, d, ...) \
  SHOW(a, __VA_ARGS__), SHOW(b, __VA_ARGS__), SHOW(c, __VA_ARGS__), SHOW(d, __VA_ARGS__)

// NOLINTBEGIN(performance-type-promotion-in-math-fn): both types are meant.
static void mathematics(float x, float y) {
  SHOW_4(sin, cos, tan, atan, y);
  SHOW_4(asin, acos, atanh, erf, x);
  SHOW_4(sinh, cosh, tanh, asinh, y);
  SHOW_4(exp, exp2, exp10, expm1, y);
  SHOW_4(log, log2, log10, log1p, x);
  SHOW_4(cbrt, fabs, logb, ilogb, y);
  SHOW_4(ceil, floor, round, trunc, y);
  SHOW_4(rint, nearbyint, lrint, llround, y);
  SHOW_4(erfc, lgamma, tgamma, acosh, x + 2);
  SHOW_4(atan2, copysign, fdim, hypot, x, y);
  SHOW_4(fmax, fmin, fmod, remainder, y, x);
  SHOW(pow, x, y), SHOW(fma, x, y, y), SHOW(ldexp, x, 7);

  int exponent, quotient;
  double whole, sine, cosine;
  double fraction = frexp(y, &exponent), part = modf(y, &whole), rest = remquo(y, x, &quotient);
  sincos(y, &sine, &cosine);
  printf("%a %d %a %a %a %d %.12g %.12g\n", fraction, exponent, part, whole, rest, quotient % 8,
         sine, cosine);
  printf("%a %a %a %.12Lg\n", sqrt(x), (double)sqrtf(x), nextafter(x, y), expl(y));
  printf("%d %d %d\n", !isnan(sqrt(-x)), !isinf(log(x - x)), fpclassify(x) == FP_NORMAL);

  double complex z = x + y * I, product = z * conj(z + 1), ratio = z / (z + I);
  printf("%.12g %.12g %.12g\n", creal(product), cimag(ratio), cabs(z));
  printf("%d\n", !isinf(cimag(__builtin_complex((double)INFINITY, (double)NAN) * z)));
}
// NOLINTEND(performance-type-promotion-in-math-fn)

int main(void) {
  characters();
  whole_numbers();
  random_numbers();
  sorting();
  words();
  static volatile float inputs[][2] = {{0.3F, 2.5F}, {0.8125F, -7.3F}};
  for (int i = 0; i < 2; i++) mathematics(inputs[i][0], inputs[i][1]);
}
