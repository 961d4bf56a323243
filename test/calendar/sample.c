/* Standard C that must print the same with glibc and as an image, on any number of threads.
 * Threads draw seeded cases from a counter and add up digests; the last to finish prints. The
 * argument "big" gives enough cases for every thread of a GPU, and "small" few enough to simulate.
 */
#include "random.h"

#include <errno.h>
#include <stdio.h>

#if defined(__NVPTX__) && __clang_major__ < 20 /* It has no standard fence there. */
#define FENCE() __nvvm_membar_gl()
#else
#define FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif

enum { GMTIME, TIMEGM, LOCALTIME, MKTIME, STRFTIME, STRPTIME, CTIME, KINDS };

static uint64_t mix(uint64_t digest, int64_t value) {
  digest ^= (uint64_t)value;
  return next_bits(&digest);
}

static uint64_t mix_text(uint64_t digest, const char *text) {
  for (; text && *text; text++) digest = mix(digest, *text);
  return digest;
}

static uint64_t mix_tm(uint64_t digest, const struct tm *tm) {
  if (!tm) return mix(digest, errno == EOVERFLOW);
  const int64_t fields[] = {tm->tm_sec,  tm->tm_min,  tm->tm_hour, tm->tm_mday,  tm->tm_mon,
                            tm->tm_year, tm->tm_wday, tm->tm_yday, tm->tm_isdst, tm->tm_gmtoff};
  for (int i = 0; i < 10; i++) digest = mix(digest, fields[i]);
  return mix_text(digest, tm->tm_zone);
}

static void digest_case(uint64_t seed, uint64_t digests[KINDS]) {
  time_t time = random_sized(&seed, 30, 58);
  digests[GMTIME] = mix_tm(seed, gmtime(&time));
  struct tm tm = random_tm(&seed, 30);
  digests[TIMEGM] = mix_tm((uint64_t)timegm(&tm), &tm);
  time = random_sized(&seed, 31, 35);
  digests[CTIME] = mix_text(seed, ctime(&time));
  tm = *localtime(&time);
  digests[LOCALTIME] = mix_tm(seed, &tm);

  char text[256];
  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S%z %^a %B %j %G-%V %U %r %Z|%_5d|%-m", &tm);
  digests[STRFTIME] = mix_text(seed, text);
  struct tm parsed = {0};
  const char *rest = strptime(text, "%FT%T%z %a %b", &parsed);
  digests[STRPTIME] = mix_text(mix_tm(seed, &parsed), rest);

  char *unaligned = text + random_below(&seed, 4);
  strftime(unaligned, 128, "%a, %d %b %Y %T %z|%F %c %D %I%p %j|%A %B", &tm);
  digests[STRFTIME] = mix_text(digests[STRFTIME], unaligned);

  /* Noon is in no repeated hour, where glibc's answer would depend on its earlier calls. */
  tm.tm_hour = 12;
  tm.tm_mday += random_below(&seed, 2) * 100;
  tm.tm_isdst = random_below(&seed, 32) ? -1 : random_below(&seed, 2); /* Slow in glibc. */
  digests[MKTIME] = mix_tm((uint64_t)mktime(&tm), &tm);
}

int main(int argc, char **argv) {
  static const char *const names[KINDS] = {"gmtime",   "timegm",   "localtime", "mktime",
                                           "strftime", "strptime", "ctime"};
  static uint64_t drawn;
  static uint64_t finished;
  static uint64_t sums[KINDS];
  uint64_t cases = argc < 2 ? 1 << 14 : *argv[1] == 'b' ? 1 << 20 : 1 << 10;
  for (uint64_t index; (index = __atomic_fetch_add(&drawn, 1, __ATOMIC_RELAXED)) < cases;) {
    uint64_t digests[KINDS];
    digest_case(index, digests);
    for (int i = 0; i < KINDS; i++) __atomic_fetch_add(&sums[i], digests[i], __ATOMIC_RELAXED);
    FENCE();
    if (__atomic_add_fetch(&finished, 1, __ATOMIC_RELAXED) < cases) continue;

    FENCE();
    for (int i = 0; i < KINDS; i++)
      printf("%-9s %016llx\n", names[i],
             (unsigned long long)__atomic_load_n(&sums[i], __ATOMIC_RELAXED));
  }
  return 0;
}
