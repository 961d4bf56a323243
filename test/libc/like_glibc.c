/* Prints the results of many calls. An image must print what the same source does with glibc. */
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EACH_OF(type, name, ...)               \
  static const type name##s[] = {__VA_ARGS__}; \
  for (const type *name = name##s; name < name##s + sizeof name##s / sizeof *name; name++)

typedef const char *text;

static void characters(void) {
  typedef int (*class)(int);
  EACH_OF(class, is, isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint,
          ispunct, isspace, isupper, isxdigit) {
    char members[258] = "";
    for (int c = EOF; c < 256; c++) members[c + 1] = (*is)(c) ? '1' : '0';
    puts(members);
  }
  unsigned long hash = 0;
  for (int c = EOF; c < 256; c++) hash = hash * 31 + (unsigned)(tolower(c) * 256 + toupper(c));
  printf("cases %lx\n", hash);
}

static void whole_numbers(void) {
  EACH_OF(text, number, "", " \t\n+12x", "-", "0x", "0XfG", "-0x", "089", "zZ", "- 1", "\xb1",
          "9223372036854775807", "9223372036854775808", "-9223372036854775808",
          "-9223372036854775809", "18446744073709551615", "18446744073709551616",
          "-18446744073709551616", "36893488147419103232") {
    EACH_OF(int, base, 0, 2, 10, 16, 36) {
      char *end, *unsigned_end;
      errno = 0;
      long value = strtol(*number, &end, *base);
      int error = errno;
      errno = 0;
      unsigned long magnitude = strtoul(*number, &unsigned_end, *base);
      printf("%s in base %d: %ld %td %d, %lu %td %d\n", *number, *base, value, end - *number, error,
             magnitude, unsigned_end - *number, errno);
    }
  }
}

static void real_numbers(void) {
  EACH_OF(text, number, "", " 1.5e3x", "-0x1.8p1", "1e", ".", "1e999", "1e-400", "nan(1_a) ",
          "-Infinity!", "0.1", "1.00000005960464477539062500001", "2.2250738585072011e-308,7") {
    char *end;
    errno = 0;
    double value = strtod(*number, &end);
    printf("%s: %a %td %d, ", *number, value, end - *number, errno);
    printf("%a\n", (double)strtof(*number, NULL));
  }
}

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion)
static void scanning(void) {
  EACH_OF(text, input, "", "  ", "x", "-7 300 0x1f 2.5 1e3 4% ab]c,defghij", "1 2 3 4 5 6 7",
          "9 8 7 z") {
    struct {
      int i, used;
      unsigned char byte, after_byte;
      long l;
      float f;
      long double big;
      char set[8], two[3], word[4];
    } got = {};
    int count = sscanf(*input, "%d%hhu%li %f%Lg %*d%% %7[]a-c],%2c%3s%n", &got.i, &got.byte, &got.l,
                       &got.f, &got.big, got.set, got.two, got.word, &got.used);
    printf("%d: %d %d %d %ld %g %Lg %s %s %s %d\n", count, got.i, got.byte, got.after_byte, got.l,
           (double)got.f, got.big, got.set, got.two, got.word, got.used);
  }
  /* The test gives the input. */
  int runs = 0;
  char line[6];
  printf("%d ", scanf("%d runs", &runs));
  printf("%d %d\n", runs, getchar());
  while (fgets(line, sizeof line, stdin)) printf("[%s]", line);
  printf("%d\n", getchar());
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

static void errors(void) {
  errno = EOVERFLOW;
  printf("%m, %-12.5m|");
  EACH_OF(int, code, ENOMEM, 0, EILSEQ, -3) puts(strerror(*code));
  printf("%d\n", errno);
  perror("prefix");
  errno = EDOM;
  perror(NULL);
}

static void environment(void) {
  const time_t summer = 1720000000;
  struct tm times[4];
  EACH_OF(text, zone, "EST5EDT,M3.2.0,M11.1.0", "<+0545>-5:45", "UTC0", "EST5EDT,M3.2.0,M11.1.0") {
    setenv("TZ", *zone, 1);
    tzset();
    struct tm *tm = localtime_r(&summer, &times[zone - zones]);
    printf("%s %ld %d %ld\n", tzname[1], timezone, daylight, timelocal(tm) - summer);
  }
  for (int i = 0; i < 4; i++) printf("%d %s\n", times[i].tm_hour, times[i].tm_zone);
  static char entry[] = "TZ=JST-9";
  putenv(entry);
  puts(ctime(&summer));
  unsetenv("TZ");
  printf("%d %s", !getenv("TZ"), ctime(&summer));
  setenv("NEW_NAME", "one", 0);
  setenv("NEW_NAME", "two", 0);
  printf("%s %d\n", getenv("NEW_NAME"), setenv("A=B", "", 1));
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

static int triple(int x) { return x * 3; }

/* A pointer that is null on one path to its call. ptxas 13.0 gets this wrong unless it is helped.
 */
__attribute__((noinline)) static void optional_calls(const volatile char *choices) {
  static int (*volatile chosen)(int) = triple;
  static volatile int result;
  for (int i = 0; choices[i]; i++) {
    int (*function)(int) = NULL, argument = i;
    if (choices[i] == 'y')
      function = chosen, argument = result;
    else
      result = 3;
    result = argument;
    result = function ? function(argument) : chosen(argument + 1);
  }
  printf("%d\n", result);
}

int main(void) {
  optional_calls("nyyny");
  characters();
  whole_numbers();
  real_numbers();
  scanning();
  errors();
  environment();
  random_numbers();
  sorting();
  words();
  static volatile float inputs[][2] = {{0.3F, 2.5F}, {0.8125F, -7.3F}};
  for (int i = 0; i < 2; i++) mathematics(inputs[i][0], inputs[i][1]);
}
