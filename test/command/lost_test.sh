# shellcheck shell=bash
# No test is lost, or takes another's verdict: it runs, or the run fails and says why.
# shellcheck source=test/command/common.bash
source "$SOURCES/test/command/common.bash"

write_test() { printf '#include <gputime/test.h>\n%s\n' "$2" >"$1"; }
llvm() { "$(sed -n 's/^GPUTIME_AR:FILEPATH=//p' "$GPUTIME_PREFIX/CMakeCache.txt" | sed "s/ar\$/$1/")" "${@:2}"; }

check_undefined() {
  expect 1 gputime test --gtest_filter='Undefined.*' "$@"
  same "$(names OK)" 'Undefined.Passes1 Undefined.Passes2 Undefined.Passes3 Undefined.Passes4'
  says 'FAILED  \] 5 tests'
}

device_undefined_behaviour_takes_no_other_verdict() {
  check_undefined "$IMAGES/undefined"
  [[ ! -f $IMAGES/unsafe ]] || check_undefined "$IMAGES/unsafe"
}

# The first test does by a call what undefined behaviour can do by falling through.
test_a_result_names_its_test() {
  cat >a.c <<'END'
#include <gputime/test.h>
bool gputime_test$A$Second(uint32_t index);
TEST(A, First) { gputime_test$A$Second(1), gputime_arch_end_thread(); }
TEST(A, Second) {}
END
  for threads in 1 2; do
    expect 1 gputime test --device cpu --threads $threads a.c
    same "$(names FAILED), $(names OK)" 'A.First, A.Second'
    says 'ran on into another test'
  done
}

test_every_way_into_a_link_keeps_its_tests() {
  write_test good.c 'TEST(Good, Passes) {}'
  write_test plain.c 'TEST(Plain, Fails) { FAIL(); }'
  write_test grid.cpp 'namespace { TEST(Grid, Fails, .threads = 4) { FAIL(); } TEST(Cxx, Fails) { FAIL(); } }'
  local targets=(cpu gfx90a) ways target way
  ! command -v ptxas >/dev/null || targets+=(sm_90)
  printf '\xef\xbb\xbf"plain.o"\r\n@inner\r\n' >outer
  echo "grid.'o'" >inner
  for target in "${targets[@]}"; do
    expect 0 gputime cc --target "$target" -c good.c plain.c grid.cpp
    rm -f libbad.a && llvm ar rcs libbad.a plain.o grid.o && cp plain.o oddly.named
    ways=('-L . -lbad' 'plain.c grid.cpp')
    [[ $target != cpu ]] || ways+=('libbad.a libbad.a' '-Wl,--whole-archive libbad.a -Wl,--no-whole-archive'
      '-Wl,-L.,-l:libbad.a' @outer '-Wl,@inner oddly.named')
    for way in "${ways[@]}"; do
      # shellcheck disable=SC2086 # Several words.
      expect 0 gputime cc --target "$target" -o image good.o $way
      expect 0 gputime test --gtest_list_tests image
      same "$way: $(xargs <../out)" "$way: Good. Passes Cxx. Fails Grid. Fails Plain. Fails"
      [[ $target == cpu ]] || continue
      expect 1 gputime test image
      same "$(names FAILED)" 'Cxx.Fails Grid.Fails Plain.Fails'
      counts '^Failed$' 6
    done
  done
}

test_a_link_that_would_lose_a_test_is_refused() {
  write_test a.c 'TEST(A, B) {}'
  write_test hidden.c 'TEST(Hidden, Fails) { FAIL(); }'
  write_test twin.c 'TEST(A, B) { FAIL(); }'
  expect 0 gputime cc --target cpu -c a.c hidden.c twin.c
  echo 'INPUT(hidden.o)' >script.ld
  expect 125 gputime cc --target cpu -o image a.o -Wl,script.ld
  warns 'its test Hidden.Fails was linked in a way that'
  llvm ar rcs libtwin.a twin.o
  refuses 'two tests are named A.B' gputime cc --target cpu -o image a.o libtwin.a
  echo @loop >loop
  refuses 'in a loop' gputime cc --target cpu -o image a.o @loop
  [[ ! -e image ]] || fail "an image was left"
}

test_main_hides_no_tests() {
  write_test a.c 'TEST(A, Fails) { FAIL(); } int main(int argc, char **) { return argc > 2 ? 7 : 0; }'
  expect 0 gputime cc --target cpu -o a a.c
  expect 1 gputime run a one
  same "$(names FAILED)" A.Fails
  expect 7 gputime run a one two
  expect 0 gputime run --no-tests a
  never_says A.Fails
}

test_a_verdict_outside_any_test_fails_the_run() {
  write_test skip.c '__attribute__((constructor)) static void f(void) { GTEST_SKIP(); } TEST(A, B) {}'
  expect 1 gputime test --device cpu skip.c
  says 'GTEST_SKIP\(\) was used outside any test'
  write_test late.c '__attribute__((destructor)) static void f(void) { FAIL("late"); } TEST(A, B) {} TEST(A, C) {}'
  expect 1 gputime test --device cpu --gtest_fail_fast --gtest_repeat=2 late.c
  same "$(names OK)" 'A.B A.C'
  write_test wipes.c 'TEST(A, B) { ADD_FAILURE(); __gputime_test_record.failures = 0; }'
  expect 1 gputime test --device cpu wipes.c
}

test_a_thread_that_ends_outside_any_test_fails_the_run() {
  for kind in constructor destructor; do
    write_test a.c "__attribute__(($kind)) static void f(void) { gputime_arch_end_thread(); } TEST(A, B) {} int main(void) {}"
    expect 0 gputime cc --target cpu -o a a.c
    expect 1 gputime test a
    says "A $kind stopped: its thread ended"
    expect 134 gputime run --no-tests a
    warns "its thread ended inside a $kind"
  done
}

new_folder() { rm -rf tests && mkdir tests && cp "$IMAGES/timing_test" tests; }

test_a_folder_search_runs_what_may_be_a_test() {
  new_folder
  mkdir include
  write_test include/cases.h '#define CASE(suite) TEST(suite, Fails) { FAIL(); }'
  printf '#include "../include/cases.h"\nCASE(Beside)\n' >tests/a.c
  printf '\xef\xbb\xbf # include <cases.h>\r\nCASE(OnThePath)\r\n' >tests/b.c
  for extension in C cc cpp; do write_test tests/c.$extension "TEST(Dot$extension, Fails) { FAIL(); }"; done
  expect 1 gputime test -I include tests --gtest_filter='*.Fails'
  same "$(names FAILED)" 'Beside.Fails OnThePath.Fails DotC.Fails Dotcc.Fails Dotcpp.Fails'
}

test_a_folder_search_looks_for_headers_where_the_compiler_does() {
  new_folder
  mkdir -p include/benchmark && : >include/benchmark/mine.h
  write_test include/cases.h '#define CASE(suite) TEST(suite, Fails) { FAIL(); }'
  printf '#include "cases.h"\nCASE(Found)\n' >tests/a.c
  expect 1 gputime test --cflag=-iquoteinclude tests --gtest_filter='*.Fails'
  CPATH=elsewhere:include expect 1 gputime test tests --gtest_filter='*.Fails'
  printf '#include "benchmark/mine.h"\n#include "cases.h"\nTEST(A, B) {}\n' >tests/a.c
  expect 125 gputime test tests
  warns 'a.c: could not be compiled'
}

test_a_folder_search_misses_no_test_for_want_of_a_flag() {
  new_folder
  mkdir include elsewhere
  write_test include/near.h '#define CASE(suite) TEST(suite, Fails) { FAIL(); }'
  cp include/near.h elsewhere/far.h
  printf '#ifndef VIA\n#define VIA\n#include "far.h"\n#endif\n' >tests/via.h
  for header in '<near.h>' '"far.h"' '"via.h"'; do
    printf '#include %s\nCASE(Lost)\n' "$header" >tests/a.c
    expect 125 gputime test tests
    warns "(near|far).h' file not found" 'a.c: could not be compiled'
  done
  printf '#include "stdio.h"\n#ifdef _WIN32\n#include "windows.h"\n#endif\n#error host code\n' >tests/a.c
  expect 0 gputime test --gtest_list_tests tests
}

test_a_folder_search_refuses_what_it_cannot_read() {
  new_folder && ln -s moved.c tests/sum.c
  refuses 'sum.c: No such file' gputime test tests
  new_folder && : >tests/sum.image
  refuses 'sum.image: the file is empty' gputime test tests
  new_folder && head -c 30 "$IMAGES/verdicts" >tests/sum
  refuses 'sum: .*truncated' gputime test tests
  new_folder && mkdir none
  refuses 'none: no tests were found' gputime test tests none
  new_folder && write_test a.c 'TEST(A, B) {}' && iconv -t UTF-16 a.c >tests/sum.c
  expect 125 gputime test tests
  warns UTF-16
  new_folder && gputime cc --target gfx90a -o tests/sum a.c && llvm strip tests/sum
  refuses 'sum: it was stripped' gputime test --gtest_list_tests tests
}

test_a_folder_search_passes_over_what_is_no_test() {
  new_folder
  cp "$IMAGES/verdicts" tests/core && printf '\4' | dd of=tests/core bs=1 seek=16 conv=notrunc status=none
  truncate -s 3G tests/core
  printf '#include <gtest/gtest.h>\nTEST(Host, Only) { FAIL(); }\n' >tests/host_test.cpp
  echo '#include <vector>' >tests/test_support.cpp
  ln -s moved.json tests/compile_commands.json
  : >tests/log
  expect 0 gputime test tests --gtest_filter=Deadline.*
  counts '^\[ RUN' 1
}

# patch_descriptor IMAGE OFFSET BYTE
patch_descriptor() {
  local address section
  address=$(readelf -W --dyn-syms "$1" | awk '$8 == "__gputime_descriptor" { print $2 }')
  read -ra section < <(readelf -WS "$1" | sed -n 's/.* \.data  *PROGBITS *//p')
  printf %b "$3" | dd of="$1" bs=1 seek=$((0x$address - 0x${section[0]} + 0x${section[1]} + $2)) conv=notrunc status=none
}

test_an_image_that_cannot_be_served_is_refused_by_name() {
  local cure='compile it again'
  cp "$IMAGES/verdicts" newer && patch_descriptor newer 0 '\x63'
  refuses "newer: .*format is 99.*$cure" gputime test newer
  cp "$IMAGES/verdicts" needy && patch_descriptor needy 7 '\x40'
  refuses "needy: .*needs a service.*$cure" gputime test needy
  cp "$IMAGES/verdicts" larger && patch_descriptor larger 13 '\x7f'
  refuses "larger: .*gputime_slot has.*$cure" gputime test larger
  mkdir folder && sed 's/__gputime_descriptor/__gputime_DESCRIPTOR/g' "$IMAGES/verdicts" >folder/older
  refuses "older: .*no descriptor.*$cure" gputime test folder
  echo '__attribute__((weak, visibility("protected"))) long __gputime_mailbox_v1; int main(void) {}' >old.c
  expect 0 gputime cc --target cpu -c old.c
  refuses "old.o: .*$cure" gputime cc --target cpu -o image old.o
}

# One source, built for two types, is the usual way to get them.
test_twins_in_archives_are_refused() {
  write_test a.c 'TEST(A, B) {}'
  local options
  for options in '' ', .threads = 2'; do
    write_test twin.c "TEST(Twin, Same$options) { EXPECT_EQ(N, 1); }"
    for n in 1 2; do
      expect 0 gputime cc --target cpu -c -DN=$n -o $n.o twin.c
      llvm ar rcs lib$n.a $n.o
    done
    refuses 'two tests are named Twin.Same' gputime cc --target cpu -o image a.c lib1.a lib2.a
    refuses 'two tests are named Twin.Same' gputime cc --target cpu -o image 1.o lib2.a
  done
}

test_the_linker_loses_no_archived_test_unseen() {
  write_test a.c 'TEST(A, B) {}'
  write_test grid.c 'TEST(Grid, Fails, .threads = 2) { FAIL(); }'
  expect 0 gputime cc --target cpu -c a.c grid.c
  llvm ar rcs libgrid.a grid.o
  echo 'GROUP(libgrid.a)' >libscript.a
  refuses 'libgrid.a: it was linked in a way that' gputime cc --target cpu -o image a.o -L. -lscript
  refuses 'hidden the test Grid.Fails' gputime cc --target cpu -o image a.o libgrid.a -Wl,--exclude-libs,libgrid.a
  expect 0 gputime cc --target cpu -oimage -x c++ a.c -Wl,--library-path,.,--library=grid
  expect 1 gputime test image
  same "$(names OK), $(names FAILED)" 'A.B, Grid.Fails'
}

test_a_test_that_leaves_early_keeps_its_failures() {
  write_test a.c 'TEST(A, Leaves) { ADD_FAILURE(); gputime_arch_end_thread(); } TEST(A, Next) {}'
  expect 1 gputime test --device cpu a.c
  same "$(names FAILED), $(names OK)" 'A.Leaves, A.Next'
}
