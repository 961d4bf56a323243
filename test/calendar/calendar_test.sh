# shellcheck shell=bash
# The calendar in images, and the loader's part in it.

device_calendar_suite_passes() {
  TZ=EST5EDT,M3.2.0,M11.1.0 expect 0 gputime test "$IMAGES/calendar_test"
  says '^\[  PASSED  \] 9 tests'
}

device_calendar_core_works_in_cuda() {
  [[ -f $IMAGES/core_test ]] || skip "this needs nvcc and an NVIDIA GPU"
  expect 0 gputime test "$IMAGES/core_test"
  says '^\[  PASSED  \] 1 test'
}

# sample_matches_glibc TZ
sample_matches_glibc() {
  local run=(--blocks 2112 --threads 256 "$IMAGES/sample" big) native=(big)
  ! on_host_threads || run=(--blocks 2 --threads 4 "$IMAGES/sample") native=()
  [[ -z ${HSA_SIMULATED-} ]] || run+=(small) native=(small)
  TZ=$1 expect 0 gputime run "${run[@]}"
  counts '^[a-z]+ +[0-9a-f]{16}$' 7
  prints "$(TZ=$1 "$GPUTIME_PREFIX/glibc/sample" "${native[@]}")"
}

device_sample_prints_what_glibc_prints_in_utc() {
  sample_matches_glibc UTC0
}

device_sample_prints_what_glibc_prints_in_real_zones() {
  [[ -f ${TZDIR:-/usr/share/zoneinfo}/America/New_York ]] || skip "there are no zone files"
  sample_matches_glibc America/New_York
  sample_matches_glibc :Australia/Lord_Howe
}

# Debian's files are fat. Slim ones, zic's default, leave all they can to the final rule.
device_sample_prints_what_glibc_prints_from_slim_files() {
  local source=/usr/share/zoneinfo/tzdata.zi zone
  PATH=$PATH:/usr/sbin
  if [[ ! -f $source ]] || ! command -v zic >/dev/null; then skip "this needs zic and $source"; fi
  expect 0 zic -b slim -d slim "$source"
  for zone in America/New_York America/Nuuk Europe/Dublin; do
    TZDIR=$PWD/slim sample_matches_glibc "$zone"
    never_says 'no time zone'
  done
}

device_unknown_zone_gives_utc_and_one_line() {
  TZ=UTC expect 0 gputime run "$IMAGES/sample" small
  local in_utc
  in_utc=$(cat ../out)
  TZ=europe/berlin expect 0 gputime run "$IMAGES/sample" small
  prints "$in_utc"
  warns '^gputime: no time zone "europe/berlin", so local time is UTC'
  same "$(wc -l <../err)" 1
}

device_zone_is_read_only_for_local_time() {
  TZ=Nowhere expect 0 gputime run "$IMAGES/utc_only"
  prints 'Thu Jan  1 00:00:01 1970'
  never_says Nowhere
}

test_ctime_in_utc_goes_past_2038() {
  cat >late.c <<'END'
#include <stdio.h>
#include <time.h>
int main(void) { return fputs(ctime_r(&(time_t){2177452800}, (char[26]){}), stdout) < 0; }
END
  TZ=UTC expect 0 gputime run --device cpu late.c
  prints 'Sat Jan  1 00:00:00 2039'
}

# Before C23 the name was free, and portable programs bring their own.
test_a_program_may_define_timegm() {
  cat >own.c <<'END'
#include <time.h>
time_t timegm(struct tm *tm) { return tm->tm_sec; }
int main(void) { return (int)timegm(gmtime(&(time_t){67})); }
END
  expect 7 gputime run --device cpu own.c
}

test_time_h_gives_its_version() {
  cat >version.c <<'END'
#include <stdio.h>
#include <time.h>
int main(void) { return printf("%ld\n", __STDC_VERSION_TIME_H__) < 0; }
END
  expect 0 gputime run --device cpu version.c
  prints 202311
}

test_strftime_takes_members_that_were_never_set() {
  cat >unset.c <<'END'
#include <stdio.h>
#include <time.h>
int main(int argc, char **argv) {
  struct tm tm;
  if (argc > 1) {
    gmtime_r(&(time_t){time(NULL)}, &tm);
  } else {
    tm.tm_year = 99, tm.tm_mon = 5, tm.tm_mday = 4;
    tm.tm_hour = 1, tm.tm_min = 2, tm.tm_sec = 3;
  }
  char text[32];
  return !strftime(text, sizeof text, "%F %T", &tm) || puts(text) < 0;
}
END
  expect 0 gputime run --device cpu unset.c
  prints '1999-06-04 01:02:03'
}
